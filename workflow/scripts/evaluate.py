from pathlib import Path
from typing import Any

from topic_kernels.stages import evaluate
from topic_kernels.study.job import logged

snakemake: Any

with logged(snakemake):
    fits = Path(snakemake.config["results"], "cache", "topics")
    evaluate.run(
        snakemake.params.job, snakemake.input.corpus, fits, Path(snakemake.output.scores).parent
    )
