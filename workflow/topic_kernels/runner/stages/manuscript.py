"""Write the article."""

from topic_kernels.analysis.results import Results
from topic_kernels.report.manuscript import write_manuscript
from topic_kernels.report.page.build import Contents
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.schema.study import Config


def run(
    folder: RunFolder, config: Config, contents: Contents, results: Results, sources: str | None
) -> None:
    write_manuscript(config, contents, results, sources, folder.path / "manuscript.pdf")
