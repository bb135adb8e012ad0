from typing import Any

from topic_kernels.report.figures.draw import draw_figure
from topic_kernels.report.results import Results
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    results = Results(**snakemake.params.results)
    draw_figure(snakemake.params.entry, results, list(snakemake.output))
