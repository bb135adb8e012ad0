from typing import Any

from topic_kernels.report.figures.draw import draw_figure
from topic_kernels.report.results import Results
from topic_kernels.report.tables.write import write_table
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    results, run = Results(**snakemake.params.results), snakemake.config["results"]
    for name, entry in snakemake.params.tables.items():
        write_table(name, entry, results, run)
    for name, entry in snakemake.params.figures.items():
        draw_figure(entry, results, [f"{run}/figures/{name}.{end}" for end in ("pdf", "png")])
