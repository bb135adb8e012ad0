"""A small written corpus, and ways to save and compare it."""

import csv
import io

TEXTS = [
    "The café serves warm bread, every morning",
    "Our team won the final match yesterday",
    'She said "add more salt" to the soup',
    "The striker scored twice; fans cheered loudly",
    "Roast the peppers until\nthey turn soft",
    "=A late goal decided the whole season",
    "Crème brûlée needs a very hot torch",
    "The coach praised his young goalkeeper today",
]
LABELS = ["food", "sport"] * 4
ROWS = [list(pair) for pair in zip(TEXTS, LABELS, strict=True)]
TABLE = [["text", "label"], *ROWS]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def pairs(corpus):
    return [list(pair) for pair in zip(corpus.texts, corpus.labels.tolist(), strict=True)]


def warned(corpus, words):
    return any(words in warning for warning in corpus.origin.warnings)
