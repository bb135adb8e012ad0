"""Data that needs no download: synthetic corpora with planted topics, and small digits."""

from itertools import product

import numpy as np
from scipy import sparse
from sklearn.datasets import load_digits

from topic_kernels.corpus import Corpus
from topic_kernels.data.checks import numbered
from topic_kernels.labels import Labels

TAGS_PER_CLASS = 4
_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]


def planted(
    *,
    classes: int = 4,
    per_class: int = 80,
    topics: int = 8,
    words: int = 300,
    length: int = 40,
    separation: float = 1.0,
    tags: int = 0,
    seed: int = 0,
) -> Corpus:
    """Texts of made-up words, drawn from LDA. Each class favours its own share of the topics.

    Args:
        length: mean words in a document.
        separation: how much of a document's Dirichlet prior goes to its class's topics.
        tags: context tags on each document, most of them its class's own.
    """
    random = np.random.default_rng(seed)
    spellings = random.choice(len(_SYLLABLES) ** 3, words, replace=False)
    syllables = np.column_stack(np.unravel_index(spellings, (len(_SYLLABLES),) * 3))
    lexicon = np.array(["".join(_SYLLABLES[index] for index in word) for word in syllables])
    topic_words = random.dirichlet(np.full(words, 0.05), topics)
    codes = np.repeat(np.arange(classes), per_class)
    texts = []
    for code in codes:
        prior = 0.25 + separation * (np.arange(topics) % classes == code)
        mixture = random.dirichlet(prior) @ topic_words
        texts.append(" ".join(random.choice(lexicon, 1 + random.poisson(length - 1), p=mixture)))
    owners = np.repeat(np.arange(classes), TAGS_PER_CLASS)
    odds = np.where(owners == codes[:, None], 3.0 * classes, 1.0)
    context = random.multinomial(tags, odds / odds.sum(axis=1, keepdims=True)).astype(np.int32)
    return Corpus(
        ids=numbered("", len(codes)),
        labels=Labels(np.array(numbered("class", classes))[codes]),
        texts=texts,
        context=sparse.csr_array(context) if tags else None,
        context_vocabulary=numbered("tag", len(owners)) if tags else [],
        tasks={"class1": np.where(codes == 0, "class1", "not class1")},
    )


def planted_sets(*, classes: int = 4, documents: int = 200, seed: int = 0) -> Corpus:
    """Texts with up to three labels. Each joins a planted text for each of its labels."""
    parts = planted(classes=classes, per_class=documents, length=15, separation=4, seed=seed)
    texts, names = np.reshape(parts.texts or [], (classes, -1)), numbered("class", classes)
    random, odds = np.random.default_rng(seed), 0.7 ** np.arange(classes)
    sizes = random.integers(1, min(classes, 3) + 1, documents)
    chosen = [random.choice(classes, size, False, odds / odds.sum()) for size in sizes]
    return Corpus(
        ids=numbered("", documents),
        labels=Labels.of_sets([names[code] for code in codes] for codes in chosen),
        texts=[" ".join(texts[codes, row]) for row, codes in enumerate(chosen)],
    )


def digits() -> Corpus:
    """The 1,797 8 x 8 digits (Alpaydin and Kaynak) that scikit-learn bundles."""
    pixels, labels = load_digits(return_X_y=True)
    return Corpus(
        ids=numbered("", len(labels)),
        labels=Labels(labels.astype(str)),
        values=sparse.csr_array(pixels / 16),
        kind="vectors",
        vocabulary=numbered("pixel", 64),
        tasks={"part": np.where(np.arange(len(labels)) < 1200, "train", "test")},
        image_shape=[8, 8],
    )
