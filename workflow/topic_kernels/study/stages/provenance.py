"""Record what produced the run."""

from topic_kernels.files import write_json
from topic_kernels.report.provenance import provenance
from topic_kernels.report.results import Results
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.schema.study import Config


def run(folder: RunFolder, config: Config, results: Results, jobs: list[str]) -> None:
    write_json(folder.path / "provenance.json", provenance(config, results, jobs))
