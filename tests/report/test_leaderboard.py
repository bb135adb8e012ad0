import numpy as np
import pandas as pd

from tests.report.invented import answered, entry_of, results_of
from topic_kernels.analysis.convergence import NOTE
from topic_kernels.analysis.ranking import rank_methods, recommended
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
