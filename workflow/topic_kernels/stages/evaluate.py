"""Score one run of an experiment."""

from pathlib import Path
from typing import Any

from topic_kernels import storage
from topic_kernels.study.evaluation import evaluate
from topic_kernels.topics.catalog import import_models


def run(job: dict[str, Any], corpus_file: str, fits_folder: Path, folder: Path) -> None:
    import_models()
    corpus = storage.load(corpus_file, "corpus")
    evaluation = evaluate(
        job, corpus, lambda key: storage.load(fits_folder / f"{key}.npz", "topic model")
    )
    evaluation.write(folder)
