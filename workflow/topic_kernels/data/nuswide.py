"""Ten NUS-WIDE concepts: a stand-in for the paper's 13 animals."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.io import loadmat

from topic_kernels.corpus import Corpus
from topic_kernels.data.checks import expect, numbered, reading
from topic_kernels.errors import InputError
from topic_kernels.labels import Labels

PER_CONCEPT = 800
DISTINCT_IMAGES = 7_704


def load(files: Sequence[Path], per_class: int = 205, seed: int = 0) -> Corpus:
    """SIFT counts as content and tags as context, for a seeded sample of each concept."""
    corpus = read_images(files)
    expect(files[0].parent, "distinct images", len(corpus), DISTINCT_IMAGES)
    random = np.random.default_rng(seed)
    chosen = []
    for concept in np.unique(corpus.labels):
        rows = np.flatnonzero(corpus.labels == concept)
        if len(rows) < per_class:
            raise InputError(f"NUS-WIDE has {len(rows)} images of {concept}. Lower per_class.")
        chosen.append(random.permutation(rows)[:per_class])
    return corpus.take(np.sort(np.concatenate(chosen)))


def read_images(files: Sequence[Path]) -> Corpus:
    """Every image that occurs once. One that occurs twice may have two concepts, so both go."""
    content, context, concepts = [], [], []
    for path in sorted(files):
        with reading(path, "a pair of NUS-WIDE concepts"):
            stored = loadmat(path)
            content.append(stored["co_image_fea"].astype(np.int32))
            context.append(stored["co_text_fea"].astype(np.int32))
        expect(path, "images and SIFT words", content[-1].shape, (2 * PER_CONCEPT, 500))
        expect(path, "images and tags", context[-1].shape, (2 * PER_CONCEPT, 1000))
        # The files do not say so: the first half is inferred to be the name's first concept.
        concepts += path.stem.split("-")
    corpus = Corpus(
        ids=[name for concept in concepts for name in numbered(f"{concept}-", PER_CONCEPT)],
        labels=Labels(np.repeat(concepts, PER_CONCEPT)),
        values=sparse.csr_array(np.vstack(content)),
        vocabulary=numbered("sift", 500),
        context=sparse.csr_array(np.vstack(context)),
        context_vocabulary=numbered("tag", 1000),
    )
    copies = corpus.copies()
    return corpus.take(np.flatnonzero(np.bincount(copies)[copies] == 1))
