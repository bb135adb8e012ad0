from typing import Any

from topic_kernels.stages import topics
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    topics.run(
        snakemake.params.job,
        snakemake.params.splittings,
        snakemake.input.corpus,
        snakemake.output.fit,
        snakemake.output.summary,
    )
