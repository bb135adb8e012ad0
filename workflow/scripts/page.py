from typing import Any

from topic_kernels.report.page.build import Contents, write_report
from topic_kernels.report.results import Results
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    contents, results = Contents(**snakemake.params.contents), Results(**snakemake.params.results)
    write_report(snakemake.params.config, contents, results, snakemake.output[0])
