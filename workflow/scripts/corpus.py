from typing import Any

from topic_kernels.stages import corpus
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    corpus.run(
        snakemake.wildcards.corpus,
        snakemake.params.job,
        snakemake.params.manifest,
        snakemake.config["downloads"],
        snakemake.config["mirror"],
        snakemake.output.corpus,
        snakemake.output.summary,
    )
