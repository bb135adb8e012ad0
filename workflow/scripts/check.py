from typing import Any

from topic_kernels.stages import check
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    check.run(snakemake.params.splittings, snakemake.input.corpus, snakemake.output[0])
