import numpy as np
import pandas as pd
import pytest

from tests.report.invented import answered, entry_of, results_of, splits
from topic_kernels.analysis.convergence import NOTE
from topic_kernels.analysis.ranking import rank_methods, recommended
from topic_kernels.report.page.advice import advice
from topic_kernels.report.tables.write import make_table


def method(size, mistakes, **columns):
    labels = np.arange(size) % 3
    predicted = np.where(np.isin(np.arange(size), mistakes), (labels + 1) % 3, labels)
    return answered(predicted, labels, "folds", **columns)


def board(*methods):
    entry = entry_of("tables", kind="leaderboard", experiments=["e"], measure="macro_f1")
    sheet = make_table(entry, results_of(*methods)).sheet
    return [[cell.text for cell in row] for row in sheet.rows], sheet.notes


def test_perfect_scores_on_thirty_documents_tie_and_the_simplest_is_recommended():
    rows, _ = board(
        method(30, [], features="lda10", kernel="tmk+tfidf"),
        method(30, [], features="lda10", kernel="tmk"),
        method(30, [], kernel="linear"),
        method(30, range(20), kernel="majority"),
    )
    assert [row[1] for row in rows] == ["1 (tie)"] * 3 + ["4"]
    assert [row[-1] for row in rows] == ["Recommended", "Best", "Best", "Worse"]
    assert rows[0][:4] == ["Linear", "1 (tie)", "100.0", "88.4 to 100.0"]
    assert rows[1][-2] == "−11.6 to +11.6"


def test_a_simpler_method_is_recommended_only_within_one_standard_error():
    best = method(900, range(90), features="lda10")
    for mistakes, standing, features in [(93, "equal", "raw"), (114, "unclear", "lda10")]:
        simple = method(900, range(100, 100 + mistakes), kernel="linear")
        ranked = rank_methods(pd.concat([best, simple], ignore_index=True), "macro_f1")
        assert (ranked["standing"][1], recommended(ranked)["features"]) == (standing, features)


def test_guessing_is_not_recommended_over_its_equals_but_the_table_warns():
    rows, notes = board(
        method(30, range(20), kernel="majority"),
        method(30, range(20), features="lda10", converged=False),
    )
    assert (rows[0][0], rows[0][2][-1], rows[0][-1]) == ("TMK on lda10", "†", "Recommended")
    assert notes[0].startswith("No method is clearly better")
    assert notes[-1] == NOTE


@pytest.mark.parametrize(("guess", "warned"), [(0.5, False), (0.8, True)])
def test_the_advice_names_a_method_and_warns_when_guessing_does_as_well(guess, warned):
    scores = np.array([0.0, 0.02, -0.02, 0.01])
    results = results_of(splits(0.81 + scores), splits(guess - scores, kernel="majority"))
    found = advice(
        entry_of("tables", kind="leaderboard", experiments=["e"]), results, "tmk train x"
    )
    assert ("No method is clearly better" in found["text"]) == warned
    if not warned:
        assert found["method"] == "TMK"
        assert found["command"] == "tmk train x --features raw --kernel tmk"
        assert found["text"].startswith("Its accuracy is 81.2%, with a 95% interval from")
