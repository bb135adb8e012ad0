"""Say of each published number whether it reproduces."""

from topic_kernels.report.reproduction import reproduction
from topic_kernels.report.results import Results
from topic_kernels.spreadsheet import write_csv
from topic_kernels.study.folder import RunFolder


def run(folder: RunFolder, results: Results) -> None:
    write_csv(folder.path / "reproduced.csv", reproduction(results))
