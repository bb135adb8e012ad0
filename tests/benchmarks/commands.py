"""Time and memory of the tmk commands on the Reddit posts, and on ten times as many.

Run as `TMK_MIRROR=DIR python -m tests.benchmarks.commands [TIMES ...]`. Copies after the first
resample each post's words. They are synthetic and leak across folds: only their cost is of use.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from topic_kernels.data import reddit
from topic_kernels.study.config import PROJECT

COMMANDS = {
    "compare": ["compare", "posts.csv", "--out", "study"],
    "train": ["train", "posts.csv", "--out", "model.tmk"],
    "predict": ["predict", "model.tmk", "posts.csv"],
}


def posts(times):
    files = list(Path(os.environ["TMK_MIRROR"], "reddit").glob("*.csv"))
    corpus = reddit.load(files, PROJECT / "config" / "reddit-communities.csv")
    random, texts = np.random.default_rng(0), list(corpus.texts)
    for words in [text.split() for text in corpus.texts] * (times - 1):
        texts.append(" ".join(words[i] for i in random.integers(len(words), size=len(words))))
    return pd.DataFrame({"text": texts, "category": np.tile(corpus.labels, times)})


def cost(arguments, folder):
    """Wall seconds, CPU seconds, and the peak gigabytes of the largest process."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "topic_kernels", *arguments]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"tmk {arguments[0]} failed.")
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


if __name__ == "__main__":
    print("| Command | Posts | Wall (s) | CPU (s) | Peak (GB) |\n|---|--:|--:|--:|--:|")
    for times in map(int, sys.argv[1:] or (1, 10)):
        with tempfile.TemporaryDirectory() as folder:
            table = posts(times)
            rows = len(table)
            table.to_csv(Path(folder, "posts.csv"), index=False)
            for name, arguments in COMMANDS.items():
                wall, cpu, peak = cost(arguments, folder)
                print(f"| {name} | {rows:,} | {wall:.0f} | {cpu:.0f} | {peak:.2f} |", flush=True)
