"""What `tmk predict` imports, which is most of its time."""

import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from topic_kernels.data.stop_words import published_stop_words

STORED = Path(__file__).parent / "stored"


def printed(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.check_output(command, text=True).splitlines()[-1]


@pytest.mark.parametrize("trained_now", [False, True])
def test_predict_leaves_out_the_libraries_that_only_fitting_needs(tmk, tmp_path, trained_now):
    model = STORED / "format1-lda-tmk.tmk"
    if trained_now:
        model, lines = tmp_path / "default.tmk", ["apple pear plum,fruit", "oak elm ash,tree"]
        rows = [f"row{number} {line}" for number in range(10) for line in lines]
        (tmp_path / "few.csv").write_text("\n".join(["text,label", *rows]))
        tmk("train few.csv --out default.tmk")
    script = """
import atexit, sys
from topic_kernels.cli.main import main
slow = {"pandas", "scipy.stats", "scipy.optimize", "sklearn.metrics", "tomotopy", "matplotlib"}
atexit.register(lambda: print(sorted(slow & set(sys.modules))))
main()
"""
    assert printed(script, "predict", model, STORED / "texts.csv") == "[]"


def test_a_postponed_library_works_when_it_is_used_after_all():
    script = """
import sys
from topic_kernels.startup import import_scikit_learn
import_scikit_learn()
assert not {"pandas", "scipy.stats"} & set(sys.modules)
from sklearn.impute import SimpleImputer
import pandas as pd
table = pd.DataFrame({"a": [7, 7, 1, None]})
print(SimpleImputer(strategy="most_frequent").fit_transform(table).sum())
"""
    assert printed(script) == "22.0"


def test_the_english_stop_words_read_without_scikit_learn_are_its_public_list():
    assert {word for word in published_stop_words("en") if "'" not in word} == ENGLISH_STOP_WORDS
