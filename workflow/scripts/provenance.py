from typing import Any

from topic_kernels.files import write_json
from topic_kernels.report.provenance import provenance
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    record = provenance(snakemake.config, snakemake.params.results, snakemake.params.jobs)
    write_json(snakemake.output[0], record)
