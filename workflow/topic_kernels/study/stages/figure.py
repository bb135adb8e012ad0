"""Draw figures as PDF and PNG."""

from topic_kernels.report.figures.draw import draw_figure
from topic_kernels.report.results import Results
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.jobs import ReportJob


def run(job: ReportJob, folder: RunFolder) -> None:
    results = Results(**job.results)
    for name, entry in job.entries["figures"].items():
        files = [f"{folder.path}/figures/{name}.{ending}" for ending in ("pdf", "png")]
        draw_figure(entry, results, files)
