"""Join the jobs' records into the run's."""

from topic_kernels.study.folder import JOINED_RECORDS, RunFolder
from topic_kernels.study.records import read_records, write_records


def run(folder: RunFolder, evaluations: list[str]) -> None:
    for name in JOINED_RECORDS:
        write_records(folder.path, **{name: [read_records(evaluations, name)]})
