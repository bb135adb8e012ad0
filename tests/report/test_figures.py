"""Figures drawn from made-up results, and read back from their artists and their files."""

import json
import pickle
import subprocess
import sys
from dataclasses import replace
from itertools import combinations, product
from typing import get_args

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from matplotlib.text import Text
from pydantic import TypeAdapter

from tests.report.invented import entry_of
from topic_kernels.analysis.ranking import Ranking, rank_kernels
from topic_kernels.analysis.statistics import corrected_estimate
from topic_kernels.analysis.surfaces import mean_surface
from topic_kernels.errors import InputError
from topic_kernels.kernels.registry import KERNELS
from topic_kernels.model.names import kernel_colour, kernel_title
from topic_kernels.report.figures import canvas
from topic_kernels.report.figures.diagnostics import confusion_counts
from topic_kernels.report.figures.draw import KINDS, draw_figure
from topic_kernels.report.figures.topics import pack
from topic_kernels.report.figures.tree import main_paths
from topic_kernels.runner.layout import Layout
from topic_kernels.study.config import PROJECT, read_yaml, resolve
from topic_kernels.study.plan import make_plan
from topic_kernels.study.records import KEY, read_records, write_records
from topic_kernels.study.schema.base import Score
from topic_kernels.study.schema.figures import FigureEntry
from topic_kernels.utils.files import write_json

PAPERS = read_yaml(PROJECT / "config/figures.yaml")["figures"]
CURVES = {name: PAPERS.pop(name) for name in list(PAPERS) if name.startswith("specification")}
AWKWARD = ["$5 to $10", r"$\frac{", "_private", "<b>&amp;", "two\nlines", "long " * 60 + "end"]


def made_up_records(runs):
    rng = np.random.default_rng(0)
    scores, surfaces = [], []
    for run in runs:
        for arm, size, split in product(run.arms, run.sampling.train, [0, 1]):
            kernel, tuning = arm.kernel, arm.tuning
            key = vars(run) | vars(arm) | {"train_size": size or 1, "split": split}
            key = {name: key[name] for name in KEY}
            measures = [*get_args(Score), "loo_bound", "radius_margin_bound"]
            facts = {"test_size": 50, "train_per_class": size, "dimension": len(run.features)}
            facts["params"] = json.dumps({"sigma2": 0.25 if "median" in run.experiment else 50})
            facts["approximate"] = run.settings.approximate is True
            scores.append(key | facts | {name: rng.uniform(0.5, 0.9) for name in measures})
            # Each split has a scale of its own, and the second setting is the best at C = 4.
            grid = [{}] if kernel == "linear" else [{"sigma2": w * (1 + 2 * split)} for w in (4, 1)]
            for (setting, params), C in product(enumerate(grid * (tuning == "tuned")), (0.25, 4.0)):
                point = {"C": C, "setting": setting, "params": json.dumps(params)}
                surfaces.append(key | point | {"score": 0.5 + 0.1 * (setting + (C > 1) + split)})
    scores = pd.DataFrame(scores)
    seconds = {name: rng.uniform(0.1, 9, len(scores)) for name in ("fit_seconds", "test_seconds")}
    return {
        "scores": [scores],
        "costs": [scores[KEY].assign(**seconds)],
        "surfaces": [pd.DataFrame(surfaces)],
    }


def made_up_topics(words=("sea", "sky", "sand"), labels=("coast", "forest")):
    weights = [0.5 / (1 + rank) for rank in range(len(words))]
    topic = {"words": list(words), "weights": weights}
    return {
        "n_topics": 4,
        "trace": [[1, -9.0], [5, -7.5], [9, -7.0]],
        "topics": [topic | {"share": (k + 1) / 10, "coherence": -k} for k in range(4)],
        "examples": [{"label": label, "proportions": [0.1, 0.6, 0.3, 0]} for label in labels],
        "tree": {"parents": [-1, 0, 1, 1], "documents": [9, 9, 4, 5]},
    }


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """The results of a whole run of the papers' config, with made-up numbers."""
    folder = tmp_path_factory.mktemp("made up")
    config = resolve({"extras": True, "results": str(folder)})
    plan = make_plan(config)
    results = Layout(plan).results()
    write_records(
        folder, **made_up_records(r for r in plan.config.runs if r.experiment != "specification")
    )
    for path in (path for paths in results.topic_files.values() for path in paths):
        write_json(path, made_up_topics())
    digits = {"image_shape": [2, 2], "class_means": {"0": [0, 1, 1, 0], "1": [1, 0, 0, 1]}}
    write_json(results.dataset_files["mnist"], digits)
    return results


@pytest.fixture
def results(stored):
    return replace(stored)


def filled(entry):
    return entry_of("figures", **entry)


def drawn(entry, results, *paths):
    return draw_figure(filled(entry), results, paths)


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_text()]


def assert_on_the_page(figure):
    ink, page = figure.get_tightbbox(), figure.bbox_inches.padded(0.03)
    assert page.contains(*ink.min), ink
    assert page.contains(*ink.max), ink
    titles = [panel.get_title(side) for panel in figure.axes for side in ("left", "center")]
    assert len(set(filter(None, titles))) == len(list(filter(None, titles)))


@pytest.mark.slow
@pytest.mark.parametrize("name", PAPERS)
def test_each_of_the_papers_figures_fits_its_page_and_names_stand_ins(name, results):
    entry = filled(PAPERS[name])
    figure = drawn(PAPERS[name], results)
    assert_on_the_page(figure)
    rows = results.scores[results.scores["experiment"].isin(entry.experiments)]
    if entry.kind == "curves" and "dataset" in entry.where:
        rows = rows[rows["dataset"].isin(np.atleast_1d(entry.where["dataset"]))]
    data = {*rows["dataset"], *(key.split("/")[0] for key in entry.topics)}
    assert ("(stand-in)" in " ".join(texts(figure))) == bool(data & {"reddit", "nuswide"})


@pytest.mark.parametrize("name", CURVES)
def test_a_specification_curve_has_each_readings_effect_in_order(name, papers):
    results = papers.report_job().results
    figure = drawn(CURVES[name], results)
    assert_on_the_page(figure)
    effects = results.readings.set_index("claim").loc[CURVES[name]["claims"][0], "effect"]
    dots = max(figure.axes[0].collections, key=lambda one: len(one.get_offsets()))
    np.testing.assert_allclose(dots.get_offsets()[:, 1], 100 * np.sort(effects))


def test_the_schema_the_code_and_the_toy_run_have_the_same_kinds():
    toy = read_yaml(PROJECT / "config/toy/figures.yaml")["figures"]
    assert (
        set(TypeAdapter(FigureEntry).json_schema()["discriminator"]["mapping"])
        == set(KINDS)
        == {entry["kind"] for entry in toy.values()}
    )


def test_curves_show_means_and_deviations_in_the_kernels_colours(results):
    tuned = drawn(PAPERS["figure5b"], results).axes[1]
    rows = results.scores.query("experiment == 'figure5b' and tuning == 'tuned'")
    for (line, _, [bars]), kernel in zip(tuned.containers, ["tmk", "rbf", "linear"], strict=True):
        sizes = rows[rows["kernel"] == kernel].groupby("train_size")["accuracy"]
        np.testing.assert_allclose(line.get_ydata().astype(float), 100 * sizes.mean())
        np.testing.assert_allclose(np.ptp(bars.get_segments(), axis=1)[:, 1], 200 * sizes.std())
        assert to_hex(line.get_color()) == kernel_colour(kernel).lower()


def test_one_kernel_on_two_features_gets_two_lines(results):
    legend = texts(drawn(PAPERS["fisher-curves"] | {"also": []}, results).legends[0])
    assert {"Linear, Posterior Dirichlet", "Linear, Gamma score", "Majority class"} <= set(legend)


@pytest.mark.parametrize("name", ["figure5a", "figure8", "leads"])
def test_a_fit_that_did_not_converge_is_marked_and_explained(name, results):
    results.scores["converged"] = results.scores["kernel"] != "tmk"
    *marked, note = sorted(
        (text for text in texts(drawn(PAPERS[name], results)) if "†" in text), key=len
    )
    assert marked
    assert "did not converge" in note


def test_traces_show_every_chain(results, tmp_path):
    write_json(tmp_path / "chain.json", made_up_topics() | {"n_topics": 9})
    [first, *_] = results.topic_files["nuswide/mc2"]
    results.topic_files = {
        "nuswide/mc2": [first, tmp_path / "chain.json"],
        "nuswide/mc2-tags": [first],
    }
    entry = {"kind": "traces", "topics": ["nuswide/mc2", "nuswide/mc2-tags"]}
    several, single = drawn(entry, results).axes
    assert (len(several.lines), len(single.lines)) == (2, 1)
    assert several.get_title("left").endswith("MC2 without tags: 4 to 9 topics")


def test_empty_topics_are_counted_and_not_drawn(results, tmp_path):
    fit = made_up_topics()
    fit["topics"][0] |= {"words": [], "weights": []}
    write_json(tmp_path / "fit.json", fit)
    results.topic_files = {"reddit/lda50": [tmp_path / "fit.json"]}
    figure = drawn(PAPERS["figure3"], results)
    assert figure.get_suptitle().endswith("of 4 topics (1 empty)")
    assert "Topic 1" not in texts(figure)


def test_bars_are_the_means_of_their_own_features(results):
    default = drawn(PAPERS["figure8"], results).axes[0]
    rows = results.scores.query(
        "experiment == 'figure8' and tuning == 'default' and kernel == 'tmk'"
    )
    means = 100 * rows.groupby("features")["accuracy"].mean()
    assert [bar.get_height() for bar in default.patches[:2]] == pytest.approx(list(means))


def test_the_leaderboard_is_sorted_and_has_corrected_intervals(results):
    entry = {"kind": "leaderboard", "experiments": ["figure5b"], "measure": "macro_f1"}
    panel = drawn(entry | {"where": {"tuning": "tuned"}}, results).axes[0]
    rows = results.scores.query(
        "experiment == 'figure5b' and tuning == 'tuned' and train_size == 400"
    )
    kernels = rows.groupby("kernel")["macro_f1"]
    order = kernels.mean().sort_values(ascending=False).index
    titles = [label.get_text() for label in panel.get_yticklabels()]
    assert titles == [f"{kernel_title(kernel)} on 50 LDA topics" for kernel in order]
    interval = np.clip(corrected_estimate(kernels.get_group(order[0]), 50 / 400).interval(), 0, 1)
    np.testing.assert_allclose(panel.lines[0].get_xdata(), 100 * interval)


def test_a_surface_is_the_mean_over_splits_in_order_of_its_parameter(results):
    where = {"experiment": "table2", "kernel": "tmk"}
    surface = mean_surface(results, where)
    np.testing.assert_allclose(surface.scores, [[0.65, 0.75], [0.55, 0.65]])
    assert (surface.labels, surface.peak) == (["σ² 2", "σ² 8"], (0, 1))
    assert surface.axis()[1] == pytest.approx([0.5, 1.5])
    assert mean_surface(results, where | {"kernel": "linear"}).scores.shape == (1, 2)
    with pytest.raises(InputError, match="Name one train_size"):
        mean_surface(results, where | {"experiment": "figure5b"})


def test_surfaces_share_their_accuracy_axis_and_mark_their_peaks(results):
    *panels, _ = drawn(PAPERS["figure11"], results).axes
    assert len({panel.get_zlim() for panel in panels}) == 1
    rbf, linear = (np.ravel(panel.lines[0].get_data_3d()) for panel in panels[:2])
    assert (rbf, linear) == (pytest.approx([2, 0.5, 75]), pytest.approx([2, 0, 65]))


def test_ranks_match_a_worked_example():
    ranking = rank_kernels(pd.DataFrame([[0.9, 0.8, 0.7, 0.6]] * 14, columns=list("abcd")))
    assert ranking.ranks.to_dict() == {"a": 1, "b": 2, "c": 3, "d": 4}
    assert ranking.difference == pytest.approx(1.25, abs=0.005)  # Demšar's, for 4 on 14
    assert ranking.p_value == pytest.approx(4.01e-9, rel=0.01)  # chi-squared 42, 3 degrees
    assert ranking.cliques() == [(1, 2), (2, 3), (3, 4)]
    assert rank_kernels(pd.DataFrame(np.ones((3, 3)))).p_value == 1
    assert Ranking(ranking.ranks, 0.2, 1.25).cliques() == [(1, 4)]


def test_a_kernel_that_is_missing_on_a_data_set_is_named_and_ranked_apart(results):
    page = " ".join(texts(drawn(PAPERS["critical-difference"], results))).replace("\n", " ")
    assert "(a) 10 kernels on 6 data sets" in page
    assert "(b) 12 kernels on 4 data sets" in page
    assert "all of these: TF-IDF; TMK + TF-IDF." in page


def with_predictions(results, labels):
    """Tuned RBF is the best on table2, and takes every class for the next."""
    scores = results.scores
    scores.loc[(scores["kernel"] == "rbf") & (scores["tuning"] == "tuned"), "macro_f1"] = 1.0
    rows = scores.query("experiment == 'table2'")[KEY]
    rows = rows.merge(pd.DataFrame({"label": labels, "next": np.roll(labels, -1)}), how="cross")
    best = (rows["kernel"] == "rbf") & (rows["tuning"] == "tuned")
    results.predictions = rows.assign(predicted=rows["next"].where(best, rows["label"]))
    return {"kind": "confusion", "experiments": ["table2"], "measure": "macro_f1"}


@pytest.mark.parametrize("classes", [2, 12, 100])
def test_the_confusion_matrix_is_the_best_methods_and_its_labels_do_not_overlap(classes, results):
    figure = drawn(with_predictions(results, [str(n) for n in range(classes)]), results)
    panel = figure.axes[0]
    np.testing.assert_allclose(panel.images[0].get_array(), 100 * np.roll(np.eye(classes), 1, 1))
    assert_on_the_page(figure)
    boxes = [label.get_window_extent() for label in panel.get_yticklabels()]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_small_classes_are_joined_and_not_dropped():
    labels = list("aaabbcd")
    counts = confusion_counts(pd.DataFrame({"label": labels, "predicted": labels[::-1]}), most=3)
    assert list(counts) == ["a", "b", "(2 other classes)"]
    assert counts.to_numpy().tolist() == [[0, 1, 2], [1, 1, 0], [2, 0, 0]]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["bars", "clouds", "proportions", "tree", "confusion"])
def test_awkward_words_and_labels_stay_text(kind, results, tmp_path):
    write_json(tmp_path / "fit.json", made_up_topics(AWKWARD, AWKWARD))
    results.topic_files = {"reddit/lda50": [tmp_path / "fit.json"]}
    results.names = results.names | {"features": {"lda50": {"title": "W" * 200}}}
    entry = {"kind": "top-words", "view": kind} if kind in ("bars", "clouds") else {"kind": kind}
    if kind == "confusion":
        entry = with_predictions(results, AWKWARD)
    figure = drawn(entry | {"topics": ["reddit/lda50"]}, results, tmp_path / "figure.pdf")
    assert r"$\frac{" in " ".join(texts(figure))
    assert not any(text.get_parse_math() for text in figure.findobj(Text) if "$" in text.get_text())
    assert_on_the_page(figure)


def test_a_missing_letter_comes_from_another_font_or_gives_one_warning(
    results, tmp_path, monkeypatch
):
    spare = "STIXGeneral"  # comes with matplotlib, and has a letter that our font lacks
    letter = chr(max(canvas._letters_of(spare) - canvas._letters_of(canvas.FONT)))
    monkeypatch.setattr(canvas, "_families", lambda: [canvas.FONT, spare])
    monkeypatch.setattr(canvas, "_family_with", canvas._family_with.__wrapped__)
    write_json(tmp_path / "fit.json", made_up_topics([letter, "漢字"]))
    results.topic_files = {"reddit/lda50": [tmp_path / "fit.json"]}
    with pytest.warns(UserWarning, match="No installed font has 2") as caught:
        drawn(PAPERS["figure3"], results, tmp_path / "a.png", tmp_path / "a.pdf")
    assert len(caught) == 1
    assert spare.encode() in (tmp_path / "a.pdf").read_bytes()


@given(st.lists(st.tuples(st.floats(0.1, 3), st.floats(0.1, 1)), min_size=1, max_size=12))
def test_the_words_of_a_cloud_never_overlap(sizes):
    boxes = np.array(sizes)
    centres = pack(boxes, 1.5)
    for a, b in combinations(range(len(boxes)), 2):
        assert (np.abs(centres[a] - centres[b]) > (boxes[a] + boxes[b]) / 2 - 1e-6).any()


def test_the_tree_keeps_the_largest_paths_with_siblings_together():
    parents, documents = [-1, 0, 0, 1, 2, 1, 2], [20, 8, 12, 7, 9, 1, 3]
    assert main_paths(parents, documents, most=3) == [[0, 2, 4], [0, 2, 6], [0, 1, 3]]


def test_class_means_are_not_passed_off_as_samples(results):
    assert "mean image" in drawn(PAPERS["figure9"], results).get_suptitle()


@pytest.mark.slow
def test_files_repeat_in_another_process_whatever_the_users_style(results, tmp_path):
    entry = filled(PAPERS["figure5a"])
    here, there = ([tmp_path / f"{name}.{end}" for end in ("pdf", "png")] for name in "ab")
    with mpl.rc_context({"axes.facecolor": "red", "text.usetex": True}):
        draw_figure(entry, results, here)
    script = (
        "import pickle, sys; from topic_kernels.report.figures.draw import draw_figure;"
        "draw_figure(*pickle.load(sys.stdin.buffer), sys.argv[1:])"
    )
    given_as = pickle.dumps([entry, replace(results)])
    subprocess.run([sys.executable, "-c", script, *there], input=given_as, check=True)
    assert [path.read_bytes() for path in here] == [path.read_bytes() for path in there]
    assert b"/FontFile2" in here[0].read_bytes()
    assert b"/Type3" not in here[0].read_bytes()


def test_nothing_is_left_when_one_file_cannot_be_written(results, tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(OSError, match="taken"):
        drawn(PAPERS["figure9"], results, tmp_path / "a.pdf", tmp_path / "taken" / "a.png")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("figure8", {"where": {"kernel": "tkm"}}, "No results match"),
        ("figure4", {"classes": ["coats"]}, "Did you mean 'coast'"),
        ("critical-difference", {"where": {}}, "Pick one tuning"),
        ("critical-difference", {"experiments": ["table2"]}, "two or more data sets"),
    ],
)
def test_an_entry_that_cannot_be_drawn_says_why(name, change, message, results):
    with pytest.raises(InputError, match=message):
        drawn(PAPERS[name] | change, results)


def test_a_measure_that_was_not_recorded_is_named(results):
    results.scores = read_records(results.folders, "scores").drop(columns="loo_bound")
    with pytest.raises(InputError, match="needs loo_bound"):
        drawn(PAPERS["fisher-bounds"], results)


@pytest.mark.parametrize(
    ("entry", "message"),
    [({"kind": "plates", "model": ["lda"]}, "Did you mean 'models'"), ({"kind": "tree"}, "topics")],
)
def test_the_schema_refuses_a_misspelt_or_missing_key(entry, message):
    with pytest.raises(InputError, match=message):
        resolve({"figures": {"mine": entry}})


def test_every_kernel_has_a_title_and_a_colour_of_its_own():
    names = [*KERNELS, "majority", "naive-bayes", "tfidf-linear"]
    assert all(kernel_title(name) != name for name in names)
    names += ["tmk+tfidf", "fisher+tfidf", "tmk+rbf@raw"]
    assert len(set(map(kernel_colour, names))) == len(set(map(kernel_title, names))) == len(names)
