"""The toy run from a fresh clone, compilation included, against the release's."""

from tests.benchmarks.release import RELEASE, SNAKEMAKE, cost, fresh_copies
from tests.benchmarks.timing import Row


def measure():
    with fresh_copies() as copies:
        seconds = [cost(copy, *SNAKEMAKE, "--configfile", "config/toy.yaml").cpu for copy in copies]
    yield Row("The toy run from a fresh clone (CPU)", RELEASE, *seconds, 2)
