from pathlib import Path
from typing import Any

from topic_kernels.stages import collect
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    names = list(snakemake.output.keys())
    collect.run(snakemake.params.folders, names, Path(snakemake.output.scores).parent)
