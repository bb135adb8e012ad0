from typing import Any

from topic_kernels.report.claims import write_claims
from topic_kernels.report.results import Results
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    write_claims(snakemake.params.claims, Results(**snakemake.params.results), snakemake.output[0])
