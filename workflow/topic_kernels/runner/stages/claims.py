"""Give each claim its verdict, as written and across the readings."""

from topic_kernels.analysis.results import Results
from topic_kernels.analysis.robustness import write_verdicts
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.schema.claims import Claim


def run(folder: RunFolder, claims: dict[str, Claim], results: Results) -> None:
    write_verdicts(claims, results, folder.path)
