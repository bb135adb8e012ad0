"""The authors' released LDA features of 2,000 LiveJournal posts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from topic_kernels.corpus import Corpus
from topic_kernels.data.checks import expect, numbered, reading
from topic_kernels.labels import Labels


def load(files: Sequence[Path]) -> Corpus:
    [path] = files
    with reading(path, "the authors' LiveJournal features"):
        stored = loadmat(path)
        values = np.vstack([stored["xxTrain"], stored["xxTest"]])
        labels = np.vstack([stored["yyTrain"], stored["yyTest"]]).ravel()
    expect(path, "rows and topics", values.shape, (2000, 50))
    expect(path, "rows by class", np.bincount(labels)[1:].tolist(), [200] * 10)
    return Corpus(
        ids=numbered("train-", 1000) + numbered("test-", 1000),
        labels=Labels([f"{label:02d}" for label in labels]),
        values=values,
        kind="proportions",
        vocabulary=numbered("topic ", 50),
        tasks={"part": np.repeat(["train", "test"], 1000)},
    )
