"""Record what produced the run."""

from topic_kernels.files import write_json
from topic_kernels.report.provenance import provenance
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.jobs import ReportJob


def run(job: ReportJob, folder: RunFolder) -> None:
    record = provenance(job.config, job.results, job.entries["jobs"])
    write_json(folder.path / "provenance.json", record)
