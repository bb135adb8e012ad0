"""Join the jobs' records into the run's."""

from collections.abc import Sequence
from pathlib import Path

from topic_kernels.study.records import read_records, write_records


def run(folders: Sequence[str], names: Sequence[str], run_folder: Path) -> None:
    for name in names:
        write_records(run_folder, **{name: [read_records(folders, name)]})
