"""Write the report."""

from topic_kernels.report.page.build import Contents, write_report
from topic_kernels.report.results import Results
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.jobs import ReportJob


def run(job: ReportJob, folder: RunFolder) -> None:
    [stored] = job.results["folders"]
    contents = Contents(run=str(folder.path), stored=stored, **job.entries)
    write_report(job.config, contents, Results(**job.results), folder.path / "report.html")
