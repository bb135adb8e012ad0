"""In every kind of figure, a mark lies at its own label."""

import numpy as np
import pytest
from matplotlib.patches import Circle, FancyBboxPatch

from tests.report.test_figures import (  # noqa: F401
    CURVES,
    PAPERS,
    drawn,
    filled,
    made_up_topics,
    results,
    stored,
    with_predictions,
)
from topic_kernels.analysis.leads import find_leads
from topic_kernels.model.names import kernel_colour, kernel_title
from topic_kernels.report.figures.draw import KINDS
from topic_kernels.utils.files import write_json

# ruff: noqa: F811


def labelled(axis):
    """The place of each of an axis's labels."""
    texts = [label.get_text() for label in axis.get_ticklabels()]
    return dict(zip(texts, axis.get_ticklocs(), strict=True))


def points(panel, marker=None):
    """Where the panel's single marks are."""
    lines = [line for line in panel.lines if marker in (None, line.get_marker())]
    return {y: x for line in lines if len(line.get_xydata()) == 1 for x, y in line.get_xydata()}


def with_distinct_words(results, folder):
    fit = made_up_topics()
    for number, topic in enumerate(fit["topics"], start=1):
        topic["words"] = [f"{word}{number}" for word in topic["words"]]
    write_json(folder / "fit.json", fit)
    results.topic_files = {"reddit/lda50": [folder / "fit.json"]}
    return {"topics": ["reddit/lda50"]}


def test_every_kind_has_a_test_here():
    assert {f"test_{kind.replace('-', '_')}" for kind in KINDS} <= set(globals())


def test_bars(results):
    entry = {"kind": "bars", "experiments": ["table1", "figure8"], "panels": "dataset"}
    figure = drawn(entry | {"where": {"tuning": "tuned"}}, results)
    rows = results.scores.query("experiment in ['table1', 'figure8'] and tuning == 'tuned'")
    for panel, (_, part) in zip(figure.axes, rows.groupby("dataset", sort=False), strict=True):
        for kernel, own in part.groupby("kernel"):
            tick = labelled(panel.xaxis)[kernel_title(kernel)]
            bars = [bar for bar in panel.patches if abs(bar.get_center()[0] - tick) < 0.5]
            means = 100 * own.groupby("features")["accuracy"].mean()
            assert np.mean([bar.get_center()[0] for bar in bars]) == pytest.approx(tick)
            assert sorted(bar.get_height() for bar in bars) == pytest.approx(sorted(means))


def test_curves(results):
    results.scores = results.scores.query("not (kernel == 'tmk' and train_per_class == 25)")
    panel = drawn(PAPERS["figure5b"], results).axes[1]
    rows = results.scores.query(
        "experiment == 'figure5b' and tuning == 'tuned' and kernel == 'tmk'"
    )
    heights = dict(panel.containers[0][0].get_xydata())
    for size, mean in rows.groupby("train_per_class")["accuracy"].mean().items():
        assert heights[labelled(panel.xaxis)[f"{size:.0f}"]] == pytest.approx(100 * mean)


def test_leaderboard(results):
    entry = {"kind": "leaderboard", "experiments": ["table2"], "where": {"tuning": "tuned"}}
    panel = drawn(entry | {"measure": "accuracy"}, results).axes[0]
    rows = results.scores.query("experiment == 'table2' and tuning == 'tuned'")
    places = {text.partition(" on ")[0]: place for text, place in labelled(panel.yaxis).items()}
    for kernel, mean in rows.groupby("kernel")["accuracy"].mean().items():
        assert points(panel)[places[kernel_title(kernel)]] == pytest.approx(100 * mean)


def test_leads(results):
    figure = drawn(PAPERS["leads"], results)
    for panel, entry in zip(figure.axes, filled(PAPERS["leads"]).leads, strict=True):
        leads = find_leads(entry, results)
        names = [label.get_text() for label in panel.get_yticklabels()]
        for place, lead in enumerate(leads.itertuples()):
            assert names[place].startswith(results.dataset_title(lead.dataset))
            assert points(panel)[place] == pytest.approx(100 * lead.lead)
        assert sum("with tags" in name for name in names) == 1


def test_lead_curves(results):
    figure = drawn(PAPERS["geometry"], results)
    [panel] = [one for one in figure.axes if one.get_title("left") == "R8"]
    rows = results.scores.query("experiment == 'geometry' and dataset == 'r8'")
    means = 100 * rows.pivot_table("accuracy", "train_per_class", "kernel")
    [line] = [one for one in panel.lines if one.get_color() == kernel_colour("hellinger")]
    for size, lead in (means["hellinger"] - means["tmk"]).items():
        assert dict(line.get_xydata())[labelled(panel.xaxis)[f"{size:.0f}"]] == pytest.approx(lead)


def test_widths(results):
    shape, accuracy = drawn(PAPERS["widths"], results).axes
    ends = {line.get_color(): line.get_ydata()[-1] for line in shape.lines}
    assert list(ends.values()) == pytest.approx([2 ** (-1 / 50), 2**-4])
    leads = find_leads(filled(PAPERS["widths"]).leads[1], results).set_index("dataset")["lead"]
    assert points(accuracy)[labelled(accuracy.yaxis)["Reuters"]] == 100 * leads["reuters"]


def test_published_numbers_lie_across_the_curves_of_their_reading(results):
    tuned = drawn(PAPERS["training-sizes"], results).axes[1]
    levels = {one.get_color(): one.get_ydata()[0] for one in tuned.lines if one.get_zorder() == 1}
    assert levels[kernel_colour("tmk")] == pytest.approx(58.7)
    rows = results.scores.query(
        "dataset == 'livejournal' and kernel == 'tmk' and tuning == 'tuned'"
    )
    means = rows[rows["experiment"].str.endswith("as-released")].groupby("train_per_class")
    heights = tuned.containers[0][0].get_ydata().astype(float)
    assert heights == pytest.approx(100 * means["accuracy"].mean().to_numpy())


def test_specification(papers):
    judged, entry = papers.report_job().results, CURVES["specification-default"]
    curve, options = drawn(entry, judged).axes[:2]
    dots = dict(max(curve.collections, key=lambda one: len(one.get_offsets())).get_offsets())
    marks = np.vstack([one.get_offsets() for one in options.collections])
    taken = marks[marks[:, 1] == labelled(options.yaxis)["one-vs-rest"], 0]
    rows = judged.readings[judged.readings["claim"] == entry["claims"][0]]
    effects = 100 * rows.loc[rows["multiclass"] == "one-vs-rest", "effect"]
    assert [dots[place] for place in taken] == pytest.approx(sorted(effects))


def test_confusion(results):
    panel = drawn(with_predictions(results, ["b", "c", "a"]), results).axes[0]
    rows = {text[0]: int(place) for text, place in labelled(panel.yaxis).items()}
    for label, given in ("bc", "ca", "ab"):
        assert panel.images[0].get_array()[rows[label], int(labelled(panel.xaxis)[given])] == 100


def test_bounds(results):
    entry = PAPERS["fisher-bounds"] | {"where": {"tuning": "tuned", "features": "lda50"}}
    figure = drawn(entry, results)
    rows = results.scores.query("experiment == 'fisher' and features == 'lda50'")
    tasks = rows[rows["train_size"] == 2000].groupby("dataset", sort=False)
    for panel, (_, task) in zip(figure.axes, tasks, strict=True):
        for kernel, mean in task.groupby("kernel")["loo_bound"].mean().items():
            place = labelled(figure.axes[0].yaxis)[kernel_title(kernel)]
            assert points(panel, "s")[place] == pytest.approx(100 * mean)


def test_time(results):
    panel = drawn(PAPERS["landmarks"] | {"labels": {}}, results).axes[0]
    rows = results.scores.query("experiment == 'landmarks'").groupby("variant")
    marks = dict(np.vstack([one[0].get_xydata() for one in panel.containers]))
    assert len(panel.texts) == len(rows)
    for label in panel.texts:
        own = rows.get_group(label.get_text())
        assert label.xy[0] == pytest.approx(own["fit_seconds"].median())
        assert marks[label.xy[0]] == pytest.approx(100 * own["accuracy"].mean())


def test_critical_difference(results):
    page = drawn(PAPERS["new-data-ranks"], results).axes[0]
    ticks = {int(t.get_text()): t.get_position()[0] for t in page.texts if t.get_text().isdigit()}
    named = [text for text in page.texts if "  " in text.get_text()]
    leaders = [line.get_xydata() for line in page.lines if len(line.get_xydata()) == 3]
    assert len(named) == len(ticks) == 6
    for text in named:
        x, y = text.get_position()
        [start] = [one[0, 0] for one in leaders if np.allclose(one[2], (x, y), atol=0.1)]
        rank = np.interp(start, list(ticks.values()), list(ticks))
        assert rank == pytest.approx(float(text.get_text().split()[-1]), abs=0.006)


def test_surfaces(results):
    entry = {"kind": "surfaces", "view": "heatmap", "experiments": ["table2"]}
    panel = drawn(entry | {"where": {"kernel": "tmk"}}, results).axes[0]
    cells = {text.get_position(): text.get_text() for text in panel.texts}
    across, up = labelled(panel.xaxis), labelled(panel.yaxis)
    assert (cells[across["2"], up["0.5"]], cells[across["−2"], up["1.5"]]) == ("75", "55")


def test_top_words(results, tmp_path):
    entry = {"kind": "top-words", "view": "bars", **with_distinct_words(results, tmp_path)}
    page = drawn(entry, results).axes[0]
    places = {text.get_text(): text.get_position() for text in page.texts}
    bars = [path.get_extents() for one in page.collections for path in one.get_paths()]
    for number in range(1, 5):
        first, second = (
            [b for b in bars if b.contains(*places[f"{w}{number}"])] for w in ("sea", "sky")
        )
        assert first[0].x0 == pytest.approx(places[f"Topic {number}"][0])
        assert second[0].width == pytest.approx(first[0].width / 2)


def test_proportions(results, tmp_path):
    panel = drawn({"kind": "proportions", **with_distinct_words(results, tmp_path)}, results).axes[
        0
    ]
    heights = {round(bar.get_center()[0]): bar.get_height() for bar in panel.patches}
    *numbers, key = panel.texts
    assert heights == {1: 0.1, 2: 0.6, 3: 0.3, 4: 0}
    assert all(one.xy == (int(one.get_text()), heights[one.xy[0]]) for one in numbers)
    assert key.get_text().startswith("2: sea2")


def test_tree(results, tmp_path):
    page = drawn({"kind": "tree", **with_distinct_words(results, tmp_path)}, results).axes[0]
    boxes = [one.get_bbox() for one in page.patches if isinstance(one, FancyBboxPatch)]
    held = [[t.get_text() for t in page.texts if box.contains(*t.get_position())] for box in boxes]
    counts = {words[:4]: count for words, count in held}
    assert counts == {"sea1": "9", "sea2": "9", "sea3": "4", "sea4": "5"}


def test_traces(results, tmp_path):
    results.topic_files = {}
    for name, level in (("mc2", -3.0), ("mc2-tags", -5.0)):
        write_json(tmp_path / name, made_up_topics() | {"trace": [[1, level], [2, level]]})
        results.topic_files[f"nuswide/{name}"] = [tmp_path / name]
    [panel] = drawn(
        {"kind": "traces", "topics": [*results.topic_files], "together": 2}, results
    ).axes
    levels = {line.get_label().partition(":")[0]: line.get_ydata()[0] for line in panel.lines}
    assert levels == {"MC2 without tags": -3, "MC2 with tags": -5}


def test_images(results):
    page = drawn(PAPERS["figure9"] | {"classes": ["1", "0"]}, results).axes[0]
    assert len(page.images) == 2
    for image in page.images:
        left, right, *_ = image.get_extent()
        [label] = [text for text in page.texts if left < text.get_position()[0] < right]
        assert image.get_array()[0, 0] == int(label.get_text())


def test_plates(results):
    page = drawn(PAPERS["figure2"], results).axes[0]
    symbols = {tuple(text.get_position()): text.get_text() for text in page.texts}
    circles = [one for one in page.patches if isinstance(one, Circle)]
    shaded = {symbols[tuple(c.center)] for c in circles if c.get_facecolor() != (1, 1, 1, 1)}
    assert shaded == {"$x_j$", "$w_{ji}$"}
