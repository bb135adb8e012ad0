from typing import Any

from topic_kernels.stages import download
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake, progress=True):
    download.run(
        snakemake.wildcards.source,
        snakemake.input.manifest,
        snakemake.config["downloads"],
        snakemake.config["mirror"],
        snakemake.output[0],
    )
