"""Rounds of labelling, the accuracy on their random rows, and the shares."""

import io
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.report.test_browser import browser  # noqa: F401
from topic_kernels import InputError, ReadOptions, read_corpus
from topic_kernels.data.builtin import planted, planted_sets
from topic_kernels.features.embeddings import DEFAULT_MODEL
from topic_kernels.model import rounds
from topic_kernels.model.default import default_recipe
from topic_kernels.model.groups import groupings_of
from topic_kernels.model.shares import estimate_shares
from topic_kernels.model.sheet import LabelSheet
from topic_kernels.topics import cvb

CORPUS = planted(classes=3, per_class=70, separation=2)
TRUTH = dict(zip(CORPUS.ids, CORPUS.labels.tolist(), strict=True))
SUGGEST = "suggest posts.csv --out labels.csv --count 30"
SHARES = "shares posts.csv --labels labels.csv --out shares"
HOSTILE = "=<script>alert(1)</script>"


@pytest.fixture(autouse=True)
def posts(tmp_path):
    days = pd.date_range("2024-01-01", periods=len(CORPUS), freq="6h").strftime("%d/%m/%Y")
    table = pd.DataFrame({"id": CORPUS.ids, "text": CORPUS.texts, "date": days})
    table["desk"] = np.tile(["nörd", HOSTILE], len(CORPUS) // 2)
    table.to_csv(tmp_path / "posts.csv", index=False)
    return table


def read(name, **options):
    return pd.read_csv(name, dtype=str, keep_default_na=False, **options)


def type_labels(truth=TRUTH):
    rows = read("labels.csv")
    rows.assign(label=rows["id"].map(truth)).to_csv("labels.csv", index=False)


def test_rounds_keep_what_a_spreadsheet_saved_and_reuse_the_topics(tmk, monkeypatch):
    tmk(SUGGEST)
    first = read("labels.csv")
    assert list(first) == ["id", "text", "label", "chosen", "round", "date", "desk", "drawn_from"]
    assert first["chosen"].value_counts().to_dict() == {"random": 15, "varied": 15}
    assert set(first["desk"]) == {"nörd", f"'{HOSTILE}"}
    typed = first.assign(label=first["id"].map(TRUTH), note=' sure; "très"\nsûr ')
    typed = typed.sort_values("text")[["note", *first]]
    typed.to_csv("labels.csv", index=False, sep=";", encoding="cp1252")
    monkeypatch.delattr(cvb, "fit")
    tmk(SUGGEST)
    second = read("labels.csv", sep=";", encoding="cp1252")
    kept = list(typed.columns.drop(["chosen", "drawn_from"]))
    assert second[kept].head(30).to_numpy().tolist() == typed[kept].to_numpy().tolist()
    assert second["chosen"][30:].value_counts().to_dict() == {"random": 15, "uncertain": 15}
    assert second["id"].is_unique
    assert "On the 15 random rows" in tmk.said
    second.assign(label=second["id"].map(TRUTH)).to_csv("labels.csv", index=False)
    tmk(SUGGEST)
    assert re.search(r"About \d+ more random labels would halve", tmk.said)
    assert "moved it by" not in tmk.said


def test_a_file_that_is_saved_meanwhile_or_is_not_ours_is_left_alone(tmk, monkeypatch):
    Path("labels.csv").write_text("name,note\na,b\n")
    assert "not a file of rows to label" in tmk(SUGGEST, fails=True)
    Path("labels.csv").unlink()
    rows_to_label = rounds._rows_to_label

    def while_someone_saves(*given):
        Path("labels.csv").write_text("typed")
        return rows_to_label(*given)

    monkeypatch.setattr(rounds, "_rows_to_label", while_someone_saves)
    assert "was saved while" in tmk(SUGGEST, fails=True)
    assert Path("labels.csv").read_text() == "typed"


@pytest.mark.slow
def test_train_scores_the_random_rows_alone_and_names_those_that_were_skipped(tmk):
    tmk(SUGGEST)
    type_labels()
    rows = read("labels.csv")
    rows.loc[rows.index[rows["chosen"] == "random"][:3], "label"] = ""
    rows.to_csv("labels.csv", index=False)
    for line in "posts.csv --labels labels.csv", "labels.csv":
        tmk(f"train {line} --out model.tmk")
        assert "On the 12 random rows" in tmk.said
        assert "3 of the 15 random rows have no label" in tmk.said


@pytest.mark.slow
def test_shares_by_group_and_by_month(tmk, posts):
    for _ in range(2):
        tmk(SUGGEST)
        type_labels()
    tmk(f"{SHARES} --by desk")
    assert "more random labels would halve" in tmk.said
    shares = pd.read_csv("shares/shares.csv", keep_default_na=False)
    assert set(shares["group"]) == {"", "nörd", f"'{HOSTILE}"}
    assert shares["share"].between(shares["low"], shares["high"]).all()
    whole = shares[shares["group"] == ""]
    assert whole["share"].to_numpy() == pytest.approx(1 / 3, abs=0.15)
    assert "<script>alert" not in Path("shares/report.html").read_text(encoding="utf-8")
    labelled = read("shares/labelled.csv")
    assert list(labelled) == [*posts, "label", "labelled_by", "probability"]
    assert labelled["labelled_by"].value_counts().to_dict() == {"model": 150, "person": 60}
    assert (labelled["label"] == CORPUS.labels).mean() > 0.8
    tmk(f"{SHARES} --by date")
    assert set(read("shares/shares.csv")["group"]) == {"", "2024-01", "2024-02"}
    posts.assign(date=["03/04/2024", "05/06/2024"] * 105).to_csv("posts.csv", index=False)
    assert "--date-order" in tmk(f"{SHARES} --by date", fails=True)
    tmk(f"{SHARES} --by date --date-order mdy")
    assert set(read("shares/shares.csv")["group"]) == {"", "2024-03", "2024-05"}


def test_labels_of_unknown_origin_get_an_interval_only_if_declared_random(tmk):
    assert "fewer than two classes" in tmk("shares posts.csv --out shares", fails=True)
    pd.DataFrame([*TRUTH.items()][::5], columns=["id", "label"]).to_csv("labels.csv", index=False)
    tmk(SHARES)
    assert pd.read_csv("shares/shares.csv")["low"].isna().all()
    tmk(f"{SHARES} --labels-are-random")
    assert pd.read_csv("shares/shares.csv")["low"].notna().all()


@pytest.mark.slow
def test_shares_of_several_labels(tmk):
    corpus = planted_sets()
    pd.DataFrame({"id": corpus.ids, "text": corpus.texts}).to_csv("posts.csv", index=False)
    for _ in range(2):
        tmk(SUGGEST)
        type_labels(dict(zip(corpus.ids, corpus.labels.shown(), strict=True)))
    tmk(SHARES)
    shares = pd.read_csv("shares/shares.csv", index_col="class")["share"]
    truth = {name: size / len(corpus) for name, size in corpus.labels.sizes().items()}
    assert shares.to_dict() == pytest.approx(truth, abs=0.15)


def test_predict_keeps_the_columns_of_its_input(tmk, posts):
    posts.assign(label=CORPUS.labels).to_csv("known.csv", index=False)
    tmk("train known.csv --out model.tmk --kernel naive-bayes")
    posts.assign(score="007").to_csv("new.csv", index=False)
    answers = read(io.StringIO(tmk("predict model.tmk new.csv --keep-columns --verbatim")))
    assert list(answers) == [*posts, "score", "predicted", "score (2)", "flag"]
    assert answers[list(posts)].to_numpy().tolist() == posts.to_numpy().tolist()
    assert set(answers["score"]) == {"007"}
    Path("new.csv").write_text("text,a,a,flag\nsome words,1,2,3\n")
    header = tmk("predict model.tmk new.csv --keep-columns").splitlines()[0]
    assert header == "text,a,a,flag,id,predicted,score,flag (2)"


@pytest.mark.slow
def test_a_class_typed_as_none_keeps_its_part_of_the_corpus(tmk):
    for _ in range(2):
        tmk(SUGGEST)
        type_labels({name: label.replace("class3", "[]") for name, label in TRUTH.items()})
    tmk(SHARES)
    shares = pd.read_csv("shares/shares.csv", index_col="class")["share"]
    assert shares.to_dict() == pytest.approx({"class1": 1 / 3, "class2": 1 / 3}, abs=0.08)
    labelled = read("shares/labelled.csv")
    assert set(labelled["labelled_by"][labelled["label"] == "[]"]) == {"person", "model"}
    assert (labelled["label"] != "").all()


@pytest.mark.slow
def test_labels_in_the_data_come_into_a_new_sheet_and_their_column_keeps_its_name(tmk, posts):
    labels = np.where(np.arange(len(posts)) % 5, "", np.char.replace(CORPUS.labels, "class3", "[]"))
    posts.assign(label=labels).to_csv("posts.csv", index=False)
    tmk(SUGGEST)
    assert read("labels.csv")["label"].value_counts()["[]"] == 14
    tmk("shares posts.csv --out shares")
    labelled = read("shares/labelled.csv")
    assert labelled["label"].tolist() == labels.tolist()
    assert (labelled["label (2)"] != "").all()
    assert "tmk suggest posts.csv --out to-label.csv --count 100 --all-random" in tmk.said


@pytest.mark.slow
def test_one_class_beside_none_has_a_share(tmk):
    tmk(SUGGEST)
    type_labels({name: "yes" if label == "class1" else "[]" for name, label in TRUTH.items()})
    tmk(SHARES)
    row = pd.read_csv("shares/shares.csv", index_col="class").loc["yes"]
    assert row["low"] < 1 / 3 < row["high"] < 0.7


@pytest.mark.slow
def test_each_grouping_is_compared_and_the_sure_changes_are_named(tmk, posts):
    posts.assign(desk=["North", "north ", "NORTH", "North", "south"] * 42).to_csv(
        "posts.csv", index=False
    )
    tmk(f"{SUGGEST.replace('30', '90')} --all-random")
    type_labels()
    printed = tmk(f"{SHARES} --by desk --by date --period week")
    shares, differences, trends = (
        pd.read_csv(f"shares/{name}.csv") for name in ("shares", "differences", "trends")
    )
    assert list(differences) == ["by", "group", "class", "difference", "low", "high"]
    assert list(trends) == ["by", "class", "slope", "low", "high"]
    groups = shares.groupby("by")["group"].unique().map(list).to_dict()
    assert groups == {"desk": ["North", "south"], "date": [f"2024-W0{n}" for n in range(1, 9)]}
    north, south = (shares["share"][shares["group"] == one].to_numpy() for one in groups["desk"])
    assert differences["difference"][:3].to_numpy() == pytest.approx(north - south, abs=1e-5)
    slopes = np.polyfit(
        np.arange(210) // 28, CORPUS.labels[:, None] == np.unique(CORPUS.labels), 1
    )[0]
    assert ((trends["low"] < slopes) & (slopes < trends["high"])).all()
    assert "desk = North: 168 documents" in printed
    assert re.search(r"“class1” falls by \d+\.\d points a week", printed)
    assert "where desk is" not in printed
    assert "need a column of dates" in tmk(
        f"{SHARES} --by desk --by desk --period week", fails=True
    )


@pytest.mark.slow
def test_a_round_within_one_group_does_not_tilt_the_whole(tmk):
    tmk(SUGGEST)
    type_labels()
    tmk(f"{SUGGEST} --all-random --within date=2024-02")
    type_labels()
    assert read("labels.csv")["date"][30:].str.endswith("/02/2024").all()
    tmk(f"{SHARES} --by date")
    shares = pd.read_csv("shares/shares.csv").head(3)
    assert ((shares["low"] < 1 / 3) & (shares["high"] > 1 / 3)).all()
    assert shares["share"].to_numpy() == pytest.approx(1 / 3, abs=0.08)
    assert "one of '2024-01', '2024-02'" in tmk(f"{SUGGEST} --within date=2024-05", fails=True)
    assert "COLUMN=VALUE" in tmk(f"{SUGGEST} --within desk", fails=True)
    assert "--within" in tmk(f"{SUGGEST} --within desk=a --within desk=b", fails=True) + tmk.said


@pytest.mark.slow
def test_the_command_for_a_group_without_an_interval_gives_it_one(tmk, posts):
    posts.assign(desk=["it's small"] * 20 + ["large"] * 190).to_csv("posts.csv", index=False)
    tmk(f"{SUGGEST} --text-column text")
    type_labels()
    tmk(f"{SHARES} --by desk --text-column text")
    assert pd.read_csv("shares/shares.csv")["low"].isna().sum() == 3
    [command] = re.findall(r"tmk (.* --within .*)", tmk.said)
    assert command.endswith("--text-column text")
    tmk(command)
    type_labels()
    tmk(f"{SHARES} --by desk")
    assert pd.read_csv("shares/shares.csv")["low"].notna().all()


@pytest.mark.slow
def test_a_class_that_the_model_cannot_find_is_named(tmk):
    tmk(SUGGEST.replace("30", "90"))
    type_labels(TRUTH | dict.fromkeys(read("labels.csv")["id"][::7], "arbitrary"))
    printed = tmk(SHARES)
    recall = {
        name: int(one) for one, name in re.findall(r"(?m)^ +\d+ +(\d+) +\d* +(\w+)$", printed)
    }
    assert recall.pop("arbitrary") < 30 < min(recall.values())
    assert "These classes need more labels: 'arbitrary'." in tmk.said


@pytest.mark.slow
def test_embeddings_are_one_more_view_and_later_commands_keep_them(tmk, monkeypatch):
    asked = []

    def recipe(corpus, embeddings):
        asked.append(embeddings)
        return default_recipe(corpus)

    monkeypatch.setattr(rounds, "default_recipe", recipe)
    tmk(f"{SUGGEST} --embeddings")
    type_labels()
    assert tmk.said.count("--embeddings") == 3
    tmk(f"{SHARES} --embeddings own/model")
    assert asked == [DEFAULT_MODEL, "own/model"]


def test_rounds_and_shares_can_be_called_from_python(tmk):
    def posts(**options):
        return read_corpus("posts.csv", ReadOptions(**options), need_labels=False, keep_cells=True)

    done = rounds.add_round(posts(), LabelSheet.at("labels.csv"), 40)
    assert done.added == {"random": 20, "varied": 20}
    type_labels()
    with pytest.raises(InputError, match="lacks the rounds"):
        rounds.add_round(posts(), LabelSheet.at("labels.csv"))
    corpus = posts(labels="labels.csv")
    shares = estimate_shares(corpus, groupings_of(corpus, ["date"]), n_jobs=1)
    tmk(f"{SHARES} --by date")
    assert pd.read_csv("shares/shares.csv")["share"].tolist() == pytest.approx(
        shares.table["share"].tolist(), abs=1e-5
    )


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_opens_with_the_changes_and_draws_time_in_order(tmk, posts, browser, width):  # noqa: F811
    markup = '"><img src=x onerror=alert(1)>' + "w" * 100
    months = np.repeat(["Nov 2023", "Dec 2023", "Jan 2024", "Apr 2024", "May 2024"], 42)
    posts.assign(date=months).rename(columns={"desk": markup}).to_csv("posts.csv", index=False)
    tmk(f"{SUGGEST.replace('30', '90')} --all-random")
    type_labels({name: label.replace("class2", markup) for name, label in TRUTH.items()})
    tmk(f"{SHARES} --by date --by {shlex.quote(markup)} --text-column text")
    shares = pd.read_csv("shares/shares.csv")
    page, troubles = browser.new_page(viewport={"width": width, "height": 740}), []
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", lambda error: troubles.append(error))
    page.goto(Path("shares/report.html").absolute().as_uri())
    first = page.locator("main > section").first
    assert "“class1” falls by" in first.inner_text()
    assert first.locator("li").first.bounding_box()["y"] < 300
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("img").count() == 0

    chart = page.locator("#by-1 figure", has_text="Share of class1, by month")
    points = [
        [float(one.get_attribute(at)) for at in ("cx", "cy")]
        for one in chart.locator("circle").all()
    ]
    across, down = np.transpose(points)
    assert np.diff(across) / np.diff(across)[0] == pytest.approx([1, 1, 3, 1], abs=0.01)
    drawn = shares[(shares["by"] == "date") & (shares["class"] == "class1")]
    levels = chart.locator(".level").all()
    heights = [float(one.get_attribute("y")) for one in levels]
    marks = [float(one.text_content().rstrip("%")) / 100 for one in levels]
    assert np.interp(drawn["share"], marks, heights) == pytest.approx(down, abs=0.1)
    assert chart.locator(".time").first.text_content() == "2023-11"
    assert chart.locator(".drawn").all_text_contents() == list(map(str, drawn["random_labels"]))
    assert len(set(page.locator("#by-1 .level").all_text_contents())) == 3
    assert len(set(page.locator("#by-2 .scale").all_text_contents())) == 1
    assert "random labels" in page.locator("#by-2 tbody th").first.inner_text()
    command = page.locator(".command").last.inner_text()
    page.close()
    assert not troubles
    assert command.endswith("--text-column text")
    tmk(command.removeprefix("tmk "))
