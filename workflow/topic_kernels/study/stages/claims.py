"""Give each claim its verdict."""

from topic_kernels.report.claims import write_claims
from topic_kernels.report.results import Results
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.schema.claims import Claim


def run(folder: RunFolder, claims: dict[str, Claim], results: Results) -> None:
    write_claims(claims, results, folder.path / "claims.csv")
