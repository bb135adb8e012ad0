from typing import Any

from topic_kernels.report.results import Results
from topic_kernels.report.tables.write import write_table
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    results, run = Results(**snakemake.params.results), snakemake.config["results"]
    write_table(snakemake.wildcards.table, snakemake.params.entry, results, run)
