from typing import Any

from topic_kernels.report.results import Results
from topic_kernels.report.tables.write import write_table
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    results = Results(**snakemake.params.results)
    for name, entry in snakemake.params.entries.items():
        write_table(name, entry, results, snakemake.config["results"])
