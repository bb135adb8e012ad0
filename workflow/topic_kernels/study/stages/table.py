"""Write tables as CSV, Markdown and LaTeX."""

from topic_kernels.report.results import Results
from topic_kernels.report.tables.write import write_table
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.jobs import ReportJob


def run(job: ReportJob, folder: RunFolder) -> None:
    results = Results(**job.results)
    for name, entry in job.entries["tables"].items():
        write_table(name, entry, results, folder.path)
