"""Write a table as CSV, Markdown and LaTeX."""

from topic_kernels.analysis.results import Results
from topic_kernels.report.tables.write import write_table
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.schema.tables import TableEntry


def run(folder: RunFolder, name: str, entry: TableEntry, results: Results) -> None:
    write_table(name, entry, results, folder.path)
