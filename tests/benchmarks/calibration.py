"""How well the probabilities of trained models hold on new Reddit posts and Reuters stories.

Run as `TMK_MIRROR=DIR python -m tests.benchmarks.calibration`. It fails if an expected calibration
error is over 0.05.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from tests.benchmarks.posts import all_posts
from tests.benchmarks.texts import stories

TRAINING_ROWS, TEST_ROWS = 2000, 4000
LARGEST_ERROR = 0.05
METHODS = {
    "The default": [],
    "SVM, TMK on 50 topics": ["--features", "lda50", "--kernel", "tmk"],
    "SVM, Fisher kernel of LDA": ["--features", "lda50", "--kernel", "fisher"],
    "Linear SVM on TF-IDF": ["--features", "raw", "--kernel", "tfidf-linear"],
    "Naive Bayes": ["--features", "raw", "--kernel", "naive-bayes"],
}


def tmk(folder, *arguments):
    command = [sys.executable, "-m", "topic_kernels", *arguments]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout


def errors(name, table):
    table = table.drop_duplicates("text").sample(frac=1, random_state=0)
    with tempfile.TemporaryDirectory() as folder:
        table[:TRAINING_ROWS].to_csv(Path(folder, "train.csv"), index=False)
        table[TRAINING_ROWS:][:TEST_ROWS].to_csv(Path(folder, "test.csv"), index=False)
        for method, options in METHODS.items():
            tmk(folder, "train", "train.csv", "--out", "model.tmk", *options)
            scores = json.loads(tmk(folder, "evaluate", "model.tmk", "test.csv", "--json"))
            error = scores["calibration_error"]
            print(
                f"| {name} | {method} | {100 * scores['accuracy']:.1f} | {error:.3f} |", flush=True
            )
            yield error


if __name__ == "__main__":
    print("| Corpus | Method | Accuracy (%) | Calibration error |\n|---|---|--:|--:|")
    found = [
        *errors("Reddit (stand-in)", all_posts()[["text", "category"]]),
        *errors("Reuters", pd.DataFrame(stories(), columns=["text", "category"])),
    ]
    sys.exit(int(max(found) > LARGEST_ERROR))
