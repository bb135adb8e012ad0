"""Record what produced the run."""

from topic_kernels.analysis.results import Results
from topic_kernels.runner.provenance import provenance
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.schema.study import Config
from topic_kernels.utils.files import write_json


def run(folder: RunFolder, config: Config, results: Results, jobs: list[str]) -> None:
    write_json(folder.path / "provenance.json", provenance(config, results, jobs))
