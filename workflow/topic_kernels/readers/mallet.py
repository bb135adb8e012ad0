"""MALLET's doc-topics file: a number, a name, and every proportion or pairs of topic and share."""

from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

import numpy as np
from scipy import sparse

from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.errors import InputError
from topic_kernels.readers.labels import label_array, unique_ids
from topic_kernels.readers.matrices import matrix_corpus
from topic_kernels.readers.notes import Notes
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.sources import TextFile


def read_mallet(file: TextFile, options: ReadOptions, notes: Notes) -> Corpus:
    ids, starts = [], [0]
    topics: list[int] = []
    shares: list[float] = []
    width = None
    for number, line in enumerate(file.lines(), 1):
        if line.startswith("#") or not line.strip():
            notes.blank_rows += not line.strip()
            continue
        try:
            _, name, *rest = line.strip().split("\t" if "\t" in line else None)
            rest = [field.replace(",", ".") for field in rest]  # Java writes in the user's locale
            if _are_pairs(rest):
                topics += map(int, rest[::2])
                shares += map(float, rest[1::2])
            elif len(rest) == (width := width or len(rest)):
                topics += range(len(rest))
                shares += map(float, rest)
            else:
                raise ValueError(rest)
        except ValueError:
            raise InputError(
                f"{file.name}, line {number}: expected a document's number, its name and a "
                "proportion for each topic. Correct it, or check --format."
            ) from None
        ids.append(name)
        starts.append(len(topics))
    shape = (len(ids), max(topics, default=-1) + 1)
    values = sparse.csr_array((np.array(shares), np.array(topics, int), starts), shape=shape)
    corpus = matrix_corpus(file.name, values, "features", first_index=0)
    return replace(
        corpus, ids=unique_ids(ids, notes), labels=label_array(file.name, map(_folder, ids))
    )


def _are_pairs(fields: list[str]) -> bool:
    topics, shares = fields[::2], fields[1::2]
    return (
        len(topics) == len(shares) == len(set(topics))
        and all(topic.isdecimal() and len(topic) < 7 for topic in topics)
        and not any(share.isdecimal() for share in shares[:1])
    )


def _folder(name: str) -> str:
    """`import-dir` names each document by its path, and labels it by its folder."""
    return unquote(PurePosixPath(name).parent.name) if name.startswith("file:") else UNLABELLED
