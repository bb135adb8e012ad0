"""Checks on a topic model's parameters and input, made before any native code sees them."""

from numbers import Integral, Real

from topic_kernels.arrays import Sparse
from topic_kernels.errors import InputError

MAX_TOPICS = 10_000
MAX_TABLE_ENTRIES = 10**9
MAX_STEPS = 10**7
# tomotopy samples in single precision and numbers its topics in 16 bits.
CONCENTRATIONS = (1e-5, 1e3)


def check_whole(name: str, value: object, least: int = 1, most: int = MAX_STEPS) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise InputError(f"{name} is {value!r}. Give a whole number from {least} to {most:,}.")


def check_concentration(name: str, value: object) -> float:
    least, most = CONCENTRATIONS
    if isinstance(value, Real) and not isinstance(value, bool) and least <= float(value) <= most:
        return float(value)
    raise InputError(f"{name} is {value!r}. Give a number from {least:g} to {most:g}.")


def check_topic_count(name: str, value: object, counts: Sparse) -> int:
    n_topics = check_whole(name, value, most=MAX_TOPICS)
    if n_topics * sum(counts.shape) > MAX_TABLE_ENTRIES:
        raise InputError(
            f"{n_topics:,} topics for {counts.shape[0]:,} documents and {counts.shape[1]:,} words "
            f"need over {MAX_TABLE_ENTRIES:,} numbers. Lower {name}, or prune the vocabulary."
        )
    return n_topics


def check_has_words(counts: Sparse) -> None:
    if counts.nnz == 0:
        raise InputError(
            f"All {counts.shape[0]:,} documents are empty, so there are no topics to learn. "
            "Check the text, and that stop words and pruning leave some words."
        )
