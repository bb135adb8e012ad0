"""The Reddit posts (a stand-in corpus) as tables for the commands."""

import os
import sys
from pathlib import Path

import pandas as pd

from tests.benchmarks.release import CHECKOUT
from topic_kernels.data.posts import load_reddit


def mirrored(dataset):
    """The files of a data set, which these benchmarks never download."""
    if "TMK_MIRROR" not in os.environ:
        sys.exit(f"This benchmark needs TMK_MIRROR, a folder with {dataset}/ in it.")
    return sorted(Path(os.environ["TMK_MIRROR"], dataset).iterdir())


def reddit():
    files = [path for path in mirrored("reddit") if path.suffix == ".csv"]
    return load_reddit(files, CHECKOUT / "config" / "reddit-communities.csv")


def all_posts():
    corpus = reddit()
    return pd.DataFrame({"text": corpus.texts, "category": corpus.labels, "id": corpus.ids})
