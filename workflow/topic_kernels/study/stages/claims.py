"""Give each claim its verdict."""

from topic_kernels.report.claims import write_claims
from topic_kernels.report.results import Results
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.jobs import ReportJob


def run(job: ReportJob, folder: RunFolder) -> None:
    write_claims(job.entries["claims"], Results(**job.results), folder.path / "claims.csv")
