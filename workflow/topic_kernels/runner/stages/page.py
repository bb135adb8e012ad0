"""Write the report."""

from topic_kernels.analysis.results import Results
from topic_kernels.report.page.build import Contents, write_report
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.schema.study import Config


def run(folder: RunFolder, config: Config, contents: Contents, results: Results) -> None:
    write_report(config, contents, results, folder.path / "report.html")
