"""What a run refuses before its first job, although only the data can tell."""

import warnings
from contextlib import suppress
from pathlib import Path

from topic_kernels.data.loaders import LOADERS
from topic_kernels.errors import InputError
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import read_corpus
from topic_kernels.study.jobs import CorpusJob
from topic_kernels.study.layout import Layout


def check_methods_suit_labels(layout: Layout) -> None:
    """A data set is only read if some method of it takes just one label a row."""
    if layout.plan.config.redraw_from:
        return
    limited = {
        job.corpus: recipe
        for job in layout.plan.evaluations.values()
        for recipe in job.recipes()
        if not (recipe.takes_several_labels or job.splitting.task)
    }
    for name, recipe in limited.items():
        recipe.check_labels(_has_several_labels(layout.jobs[f"corpus/{name}"][0]), name)


def _has_several_labels(job: CorpusJob) -> bool:
    if "loader" in job.loading:
        return LOADERS[job.loading["loader"]].several_labels
    with suppress(InputError), warnings.catch_warnings(action="ignore"):  # its own job will tell
        options = ReadOptions(**job.loading["options"])
        return read_corpus(Path(job.loading["path"]), options).labels.several
    return False
