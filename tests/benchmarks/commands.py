"""Time and memory of train and predict on the Reddit posts, and on ten times as many.

Run as `TMK_MIRROR=DIR python -m tests.benchmarks.commands [TIMES ...]`. Copies after the first
resample each post's words. They are synthetic and leak across folds: only their cost is of use.
"""

import sys

import numpy as np
import pandas as pd

from tests.benchmarks.posts import all_posts
from tests.benchmarks.release import TMK, cost, fresh_copies

COMMANDS = {
    "train": ["train", "posts.csv", "--out", "model.tmk"],
    "predict": ["predict", "model.tmk", "posts.csv"],
}


def posts(times):
    real = all_posts()
    random, texts = np.random.default_rng(0), list(real["text"])
    for words in [text.split() for text in real["text"]] * (times - 1):
        texts.append(" ".join(words[i] for i in random.integers(len(words), size=len(words))))
    return pd.DataFrame({"text": texts, "category": np.tile(real["category"], times)})


if __name__ == "__main__":
    print("| Command | Posts | Wall (s) | CPU (s) | Peak (GB) |\n|---|--:|--:|--:|--:|")
    for times in map(int, sys.argv[1:] or (1, 10)):
        with fresh_copies() as (copy, _):
            table = posts(times)
            rows = len(table)
            table.to_csv(copy / "posts.csv", index=False)
            for name, arguments in COMMANDS.items():
                wall, cpu, peak = cost(copy, *TMK, *arguments)
                print(f"| {name} | {rows:,} | {wall:.0f} | {cpu:.0f} | {peak:.2f} |", flush=True)
