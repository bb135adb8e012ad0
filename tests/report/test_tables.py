import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len
from sklearn.metrics import precision_recall_fscore_support

from tests.report.invented import PLACE, entry_of, results_of, splits
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.ranking import rank_methods
from topic_kernels.analysis.statistics import corrected_estimate
from topic_kernels.errors import InputError
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, latex, markdown, tabular
from topic_kernels.report.tables.write import make_table, write_table
from topic_kernels.study.records import KEY
from topic_kernels.utils.spreadsheet import write_csv

TMK, RBF = splits([0.80, 0.82, 0.84]), splits([0.70, 0.71, 0.75], kernel="rbf")
HEADER = "experiment,dataset,features,kernel,tuning,train_size,measure,value,deviation\n"
SIDES = {"a": {"kernel": "tmk"}, "b": {"kernel": "rbf"}}


def table(kind, results, **options):
    return make_table(entry_of("tables", kind=kind, **{"experiments": ["e"]} | options), results)


def texts(sheet):
    return [[cell.text for cell in row] for row in sheet.rows]


@pytest.fixture
def published(tmp_path):
    path = tmp_path / "published.csv"
    rows = ["e,d,,tmk,,,accuracy,0.5810,0.0215", "e,d,,rbf,,,accuracy,0.5,"]
    path.write_text(HEADER + "\n".join([*rows, "e,d,,poly,,,accuracy,0.55,"]))
    return path


def test_scores_stand_beside_the_published_figure_of_their_own_data_set(published, tmp_path):
    results = results_of(TMK, RBF, splits([0.6, 0.6], dataset="other"), published=published)
    entry = entry_of(
        "tables", kind="scores", experiments=["e"], columns=["dataset"], mark_best="kernel"
    )
    assert make_table(entry, results).sheet.rows == [
        [Cell("TMK"), Cell("82.0 ± 2.0", "58.10 ± 2.15", strong=True), Cell("60.0 ± 0.0")],
        [Cell("RBF"), Cell("72.0 ± 2.6", "50"), Cell("")],
    ]
    write_table("t", entry, results, tmp_path)
    stored = pd.read_csv(tmp_path / "tables" / "t.csv")
    assert stored.loc[0, ["mean", "deviation", "published"]].tolist() == [0.82, 0.02, 0.581]


def test_the_best_cost_is_the_lowest():
    results = results_of(TMK.assign(vc_estimate=1234.5), RBF.assign(vc_estimate=2.0))
    sheet = table("scores", results, measure="vc_estimate", mark_best="kernel").sheet
    assert [row[1] for row in sheet.rows] == [Cell("1,234 ± 0"), Cell("2.00 ± 0.00", strong=True)]


@pytest.mark.parametrize(("statistic", "shown"), [("geometric-mean", "10.0"), ("least", "1.00")])
def test_other_statistics_of_the_splits(statistic, shown):
    results = results_of(TMK.assign(vc_estimate=[1.0, 10.0, 100.0]))
    sheet = table("scores", results, measure="vc_estimate", statistic=statistic).sheet
    assert texts(sheet) == [["TMK", shown]]


def test_a_fit_that_did_not_converge_is_marked_and_explained():
    results = results_of(TMK.assign(converged=True), RBF.assign(converged=[True, False, True]))
    sheet = table("scores", results).sheet
    assert texts(sheet) == [["TMK", "82.0 ± 2.0"], ["RBF", "72.0 ± 2.6†"]]
    assert sheet.notes[-1].startswith("†")


def test_chains_are_scored_on_their_own_splits_and_an_old_run_has_one():
    scores = splits([0.1] * 4, chain=[0, 1, 0, 1], held_out_accuracy=[0.9, 0.7, 0.8, 0.6])
    assert texts(table("chains", results_of(scores)).sheet) == [
        ["TMK", "2", "4", "75.0", "14.1", "65.0, 85.0"]
    ]
    assert texts(table("chains", results_of(TMK)).sheet) == [["TMK", "1", "3", "82.0", "82.0"]]


def test_unlike_scores_are_never_averaged():
    with pytest.raises(InputError, match=r"more than one tuning \(tuned, default\)"):
        table("scores", results_of(TMK, TMK.assign(tuning="default")))


def test_folds_of_unequal_size_make_one_mean():
    folds = TMK.assign(train_size=[99, 100, 100])
    assert texts(table("scores", results_of(folds)).sheet) == [["TMK", "82.0 ± 2.0"]]
    assert rank_methods(folds, "accuracy")["splits"].tolist() == [3]


def test_data_that_is_not_real_is_named_even_when_it_is_no_axis():
    notes = table("scores", results_of(TMK, standing="synthetic")).sheet.notes
    assert "The data set is D (synthetic)." in notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kernel,value\ntmk,0.5", "no column 'experiment'"),
        (HEADER + "e,,,,,,accuracy,58%,", "line 2: give value and deviation as numbers"),
        (HEADER + "e,,,,,,acuracy,0.5,", "line 2: the measure must be one of"),
    ],
)
def test_bad_published_figures_are_refused(published, text, message):
    published.write_text(text)
    with pytest.raises(InputError, match=message):
        table("scores", results_of(TMK, published=published))


def test_the_headline_finds_our_best_baseline_and_theirs(published):
    results = results_of(TMK, RBF, splits([0.1] * 3, kernel="poly"), published=published)
    sheet = table("headline", results, a=SIDES["a"], b={"kernel": ["poly", "rbf"]}).sheet
    [row] = sheet.rows
    assert [cell.text for cell in row[:5]] == ["Tuned", "D", "58.10", "55 Polynomial", "82.0"]
    assert row[5].text == "72.0 RBF"


def test_differences_pair_splits_across_experiments():
    results = results_of(TMK, RBF.assign(experiment="f")[::-1], splits([0] * 3, kernel="poly"))
    rival = {"experiment": "f", "kernel": "rbf"}
    data, sheet = table("differences", results, experiments=["e", "f"], a=SIDES["a"], b=rival)
    interval = corrected_estimate([0.10, 0.11, 0.09], 0.25).interval()
    assert data.loc[0, ["difference", "low", "high"]].tolist() == pytest.approx([0.1, *interval])
    assert sheet.rows[0][3] == Cell("+10.0", strong=True)


def test_differences_refuse_scores_from_other_splits():
    with pytest.raises(InputError, match="same sampling"):
        table("differences", results_of(TMK, RBF.assign(test_size=50)), **SIDES)


def test_the_best_is_chosen_by_cross_validation_and_not_by_the_test_rows():
    results = results_of(TMK.assign(cv_score=[0.9, 0.1, 0.1]), RBF.assign(cv_score=0.5))
    [found] = table("best", results, b={"kernel": "tmk"}).data.to_dict("records")
    assert (found["a"], found["b"]) == pytest.approx((np.mean([0.80, 0.71, 0.75]), 0.82))
    assert (found["most_chosen"], found["times_chosen"]) == ("raw/rbf", 2)


def test_search_health_counts_edges_and_capped_fits():
    tuned = TMK.assign(edges=["C", "", "C sigma2"], converged=[True, True, False])
    results = results_of(tuned, TMK.assign(tuning="default", edges="", converged=True))
    results.surfaces = tuned[KEY].merge(pd.DataFrame({"converged": [True] * 3 + [False]}), "cross")
    assert texts(table("search", results).sheet) == [
        ["TMK", "3", "4", "66.7", "C", "25.0", "6", "1"]
    ]


def test_ranking_puts_the_best_first_with_intervals_inside_the_scale():
    scores = pd.concat([RBF, splits([0.7, 1.0, 1.0], kernel="tfidf"), TMK], ignore_index=True)
    ranked = rank_methods(scores, "accuracy")
    assert ranked["kernel"].tolist() == ["tfidf", "tmk", "rbf"]
    assert ranked["difference"].tolist() == pytest.approx([0, -0.08, -0.18])
    assert ranked.loc[0, "high"] == 1
    assert rank_methods(scores, "error")["kernel"].tolist() == ["tfidf", "tmk", "rbf"]


def test_per_class_scores_are_the_winners_and_agree_with_scikit_learn():
    truth, answers = ["01", "01", "NA", "NA", "NA", "z"], ["01", "NA", "NA", "NA", "01", "NA"]
    results = results_of(RBF, TMK)
    winner = pd.DataFrame(PLACE | {"label": truth, "predicted": answers})
    results.predictions = pd.concat([winner, winner.assign(kernel="rbf", predicted="z")])
    data = table("per-class", results).data
    expected = precision_recall_fscore_support(truth, answers, zero_division=np.nan)
    np.testing.assert_allclose(data[["precision", "recall", "f1", "tested"]].T, expected)
    assert data["label"].tolist() == ["01", "NA", "z"]


def test_numbers_round_to_no_false_sign():
    assert MEASURES["accuracy"].number(-1e-5, signed=True) == "0.0"
    assert MEASURES["accuracy"].interval(-0.012, 0.034, signed=True) == "−1.2 to +3.4"


def test_published_figures_keep_their_digits_and_name_another_unit():
    assert MEASURES["kernel_evaluations"].as_published("70.0e3", "0.5e3") == "70.0 ± 0.5"
    time = MEASURES["train_cpu_seconds"]
    assert (time.number(0.0025), time.as_published("233.5", "")) == ("2.50", "233.5 s")


def test_a_spreadsheet_runs_nothing_and_numbers_stay_numbers(tmp_path):
    write_csv(tmp_path / "t.csv", pd.DataFrame({"label": ["=1+1", " @x", "a-b"], "mean": -0.5}))
    assert (tmp_path / "t.csv").read_text() == "label,mean\n'=1+1,-0.5\n' @x,-0.5\na-b,-0.5\n"


AWKWARD = Sheet.of(
    ["Class"],
    [Column("A", "50% & up"), Column("B", "50% & up")],
    [["a|b\n<i>_c_", Cell("1.0", "2", strong=True), "−3"], [r"[\x] 日本語 $#", "10.0 ± 1", ""]],
)


def test_markdown_is_aligned_and_keeps_text_as_text():
    grid = [line for line in markdown("T", "", AWKWARD).splitlines() if line.startswith("|")]
    assert len(grid) == 4
    assert len({cell_len(line) for line in grid}) == 1
    assert grid[2].startswith(r"| a\|b \<i\>\_c\_ ")
    assert "**1.0** [2]" in grid[2]


def test_a_caption_in_latex_is_used_as_it_is_while_the_cells_stay_escaped():
    source = latex("one", "R&D", "", AWKWARD, r"At $\sigma^2 = K$")
    assert "\\caption{At $\\sigma^2 = K$}\n\\label{tab:one}" in source
    assert tabular(AWKWARD).strip() in source
    assert tabular(AWKWARD).startswith(r"\begin{tabular}")


def test_latex_is_escaped_and_spans_its_groups():
    source = latex("one", "Table 1. R&D", "", AWKWARD)
    assert r"\caption{R\&D. Published" in source
    assert r"\multicolumn{2}{c}{50\% \& up} \\" + "\n" + r"\cmidrule(lr){2-3}" in source
    assert r"{[}\textbackslash{}x{]} 日本語 \$\# & 10.0 $\pm$ 1 &  \\" in source
