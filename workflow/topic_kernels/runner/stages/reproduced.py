"""Say of each published number whether it reproduces."""

from topic_kernels.analysis.reproduction import reproduction
from topic_kernels.analysis.results import Results
from topic_kernels.study.folder import RunFolder
from topic_kernels.utils.spreadsheet import write_csv


def run(folder: RunFolder, results: Results) -> None:
    write_csv(folder.path / "reproduced.csv", reproduction(results))
