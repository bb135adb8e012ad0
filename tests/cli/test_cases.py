"""Invented files, each of which stands for a kind of real one, with its right result."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import topic_kernels
from topic_kernels import load_model
from topic_kernels.data.catalog import load_dataset
from topic_kernels.model.task import Task
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import read_corpus

CASES = Path(__file__).parents[1] / "cases"
THREE = {"baking": 10, "bikes": 10, "garden": 10}


@pytest.fixture(autouse=True)
def cases(tmp_path):
    shutil.copytree(CASES, tmp_path, dirs_exist_ok=True)


def inspected(tmk, line):
    return json.loads(tmk(f"inspect {line} --json"))


def evaluated(tmk, train, test, method="--kernel tfidf-linear"):
    tmk(f"train {train} --out model.tmk {method}")
    return json.loads(tmk(f"evaluate model.tmk {test} --json"))


def printed_commands(tmk):
    return re.findall(r"^  tmk (.*)", tmk.said, re.MULTILINE)


def test_texts_that_differ_by_a_stop_word_are_distinct(tmk):
    assert inspected(tmk, "stop_words_train.csv")["repeated"] == 0
    summary = evaluated(tmk, "stop_words_train.csv", "stop_words_test.csv")
    assert (summary["scored"], summary["in_training"]) == (13, 1)


@pytest.mark.slow
def test_compare_scores_a_given_test_set_whole(tmk):
    tmk("compare stop_words_train.csv --test stop_words_test.csv --out study --cores 1")
    tested = pd.read_csv("study/scores.csv").dropna(subset="test_repeats")
    assert {*zip(tested["test_size"], tested["test_repeats"], strict=True)} == {(13, 1)}
    for path in Path("study").rglob("*.npz"):
        with zipfile.ZipFile(path) as archive:
            assert not any(b"parcel is" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize(("name", "rows"), [("short_intents.csv", 24), ("emoji_only.csv", 40)])
def test_only_a_blank_text_is_empty(tmk, name, rows):
    assert inspected(tmk, name)["empty"] == 0
    entry = {"path": name, "options": {}, "text": {}, "min_class_size": 1}
    assert Task.of(load_dataset(name, entry, [], 0), name).usable.sum() == rows
    assert evaluated(tmk, name, name, method="")["scored"] == rows


@pytest.mark.slow
def test_near_repeats_do_not_vouch_for_each_other(tmk):
    tmk("train near_repeats.csv --out model.tmk")
    model = load_model("model.tmk")
    assert model.report.cv_score < 1 / len(model.classes_) + 0.2


def test_columns_of_other_names_are_refused(tmk):
    tmk("train columns_train.csv --out model.tmk")
    for command in ("evaluate", "predict"):
        message = tmk(f"{command} model.tmk columns_test.csv", fails=True)
        assert "'weight'" in message
        assert "'weight_kg'" in message


@pytest.mark.parametrize("kind", ["float", "capital"])
def test_labels_match_by_meaning(tmk, kind):
    summary = evaluated(tmk, f"{kind}_labels_train.csv", f"{kind}_labels_test.csv")
    assert summary["accuracy"] > 0.95


def test_a_test_file_with_no_known_label_is_refused(tmk):
    tmk("train capital_labels_train.csv --out model.tmk --kernel naive-bayes")
    assert "numbers the classes" in tmk("evaluate model.tmk float_labels_test.csv", fails=True)


@pytest.mark.slow
def test_a_partition_is_honoured_by_the_commands_that_train_prints(tmk):
    tmk("train split_column.csv --out model.tmk --kernel naive-bayes")
    assert "45 documents" in tmk.said
    assert "15 more are marked as test" in tmk.said
    evaluate, predict = printed_commands(tmk)
    assert json.loads(tmk(f"{evaluate} --json"))["scored"] == 15
    [labelling] = printed_commands(tmk)
    for command in (predict, labelling):
        tmk(command.replace("NEW", "split_column.csv"))
    assert json.loads(tmk(f"{evaluate} --json --split all"))["scored"] == 60


@pytest.mark.slow
def test_a_model_gives_no_rare_word_away(tmk):
    tmk("train secret.csv --out model.tmk")
    with zipfile.ZipFile("model.tmk") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    for word in ("locker", "qwzx", "zorvath", "quillimane"):
        assert not any(word.encode(code) in content for code in ("utf-8", "utf-32-le"))


def label_suggestions(tmk, data, truth):
    """Type the labels as a user would, and run the command that `topics` printed."""
    tmk(f"topics {data} --out topics --suggest 12")
    *_, train = printed_commands(tmk)
    rows = pd.read_csv("topics/to-label.csv", dtype=str)
    assert rows["label"].isna().all()
    rows.assign(label=[truth[name.lstrip("'")] for name in rows["id"]]).to_csv(
        "topics/to-label.csv", index=False
    )
    tmk(train)
    return load_model("model.tmk")


@pytest.mark.slow
def test_our_own_files_come_back_exactly(tmk):
    given = pd.read_csv("at_signs.csv")
    truth = dict(zip(given["id"], given["label"], strict=True))
    model = label_suggestions(tmk, "at_signs.csv --no-labels", truth)
    back = read_corpus("topics/to-label.csv")
    assert given.set_index("id")["text"][back.ids].tolist() == back.texts
    assert back.labels.tolist() == [truth[name] for name in back.ids]
    assert np.isin(back.hashes(), model.training_hashes).all()


@pytest.mark.slow
def test_an_encoding_does_not_spill_onto_our_own_file(tmk):
    corpus = read_corpus("cp1251.csv")
    names = {"a": "спорт", "b": "нефть"}
    truth = {name: names[label] for name, label in zip(corpus.ids, corpus.labels, strict=True)}
    model = label_suggestions(tmk, "cp1251.csv --encoding cp1251 --no-labels", truth)
    assert model.predict(corpus.texts).tolist() == list(truth.values())


@pytest.mark.slow
def test_a_guessed_column_never_fills_the_rows_to_label(tmk):
    truth = {str(row): ("garden", "bikes", "baking")[row % 3] for row in range(99)}
    model = label_suggestions(tmk, "metadata_only.csv", truth)
    assert set(model.classes_) <= set(THREE)
    assert inspected(tmk, "metadata_only.csv --no-labels")["classes"] == {}


def test_the_language_is_found_and_named(tmk):
    tmk("topics german.csv --out topics")
    assert "German stop words" in tmk.said
    topics = json.loads(Path("topics/topics.json").read_text(encoding="utf-8"))["topics"]
    assert not {"der", "und", "auf"} & {word for topic in topics for word in topic["words"]}


@pytest.mark.parametrize(
    ("name", "code"),
    [("cp1251", "cp1251"), ("cp1250", "cp1250"), ("shift_jis", "cp932"), ("chinese_gbk", "gbk")],
)
def test_other_code_pages_read_as_utf_8_would(tmp_path, name, code):
    saved, clean = tmp_path / f"{name}.csv", tmp_path / "clean.csv"
    clean.write_bytes(saved.read_bytes().decode(code).encode())
    read, expected = read_corpus(saved), read_corpus(clean)
    assert (read.texts, read.labels.tolist()) == (expected.texts, expected.labels.tolist())
    assert not read.origin.warnings


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("one_bad_byte.csv", "line 15"),
        ("error_cells.xlsx", "row 5: the label is a spreadsheet's error"),
        ("typo_label.csv", "--missing-label 'NA'"),
        ("references.ris", "list of references"),
        ("rasa_nlu.yml", "YAML"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(tmk, name, place):
    assert place in tmk(f"train {name} --out model.tmk", fails=True)
    assert not Path("model.tmk").exists()


@pytest.mark.parametrize(
    ("line", "classes", "note"),
    [
        ("typo_label.csv --missing-label NA", 4, "gadren for garden"),
        ("conflicting_repeats.csv", 3, "15 texts have two labels"),
        ("minus_one.csv", 4, "--missing-label -1"),
    ],
)
def test_a_doubt_about_labels_is_named(tmk, line, classes, note):
    assert len(inspected(tmk, line)["classes"]) == classes
    assert note in tmk.said


@pytest.mark.parametrize(
    ("name", "sizes", "unlabelled"),
    [
        ("class_names.parquet", [15, 15, 15], 15),
        ("merged_labels.xlsx", [10, 10, 10], 0),
        ("orange_three_headers.tab", [10, 10, 10], 0),
        ("prodigy_accept_reject.jsonl", [10, 20], 0),
        ("prodigy_two_labels.jsonl", [6, 6], 18),
        ("label_studio.json", [10, 10, 10], 0),
        ("number_then_text.txt", [10, 10, 10], 0),
        ("code_then_text.txt", [4, 4, 4, 6, 6, 6], 0),
        ("japanese_long_labels.csv", [12, 12, 12], 0),
    ],
)
def test_an_export_is_read_as_what_it_is(name, sizes, unlabelled):
    corpus = read_corpus(CASES / name)
    assert sorted(corpus.labels.sizes().values()) == sizes
    assert (~corpus.labels.labelled).sum() == unlabelled


@pytest.mark.parametrize("name", ["number_then_text.txt", "code_then_text.txt"])
def test_a_first_field_that_is_the_label_leaves_the_text(name):
    corpus = read_corpus(CASES / name)
    lines = [f"{label} {text}" for label, text in zip(corpus.labels, corpus.texts, strict=True)]
    assert lines == (CASES / name).read_text().splitlines()


def test_a_hub_s_numbers_get_their_names():
    assert read_corpus(CASES / "class_names.parquet").labels.sizes().keys() == THREE.keys()


def test_the_keys_of_a_json_file_are_a_partition():
    path = CASES / "splits_of_pairs.json"
    assert np.bincount(read_corpus(path).given_test()).tolist() == [21, 9]
    assert not read_corpus(path, ReadOptions(split="all")).given_test().any()


def test_an_unwritable_place_is_refused_before_training(tmk):
    message = tmk("train german.csv --out secret.csv/model.tmk", fails=True)
    assert "cannot be written" in message
    assert "Training" not in message


def test_a_reply_does_not_give_the_label_away(tmk):
    reviews = Path(__file__).parents[1] / "readers" / "cases" / "review_with_reply.csv"
    table = pd.read_csv(reviews)
    table[:30].to_csv("train.csv", index=False)
    table[30:].to_csv("test.csv", index=False)
    assert evaluated(tmk, "train.csv", "test.csv")["accuracy"] < 0.6


@pytest.mark.parametrize(
    "twice", ["--labels a --labels b", "--header --no-header", "--json --json"]
)
def test_an_option_that_is_given_twice_is_refused(tmk, twice):
    assert "is given 2 times" in tmk(f"inspect one_hot.csv {twice}", fails=True)


def test_each_repeat_of_the_label_column_counts(tmk):
    summary = inspected(tmk, "one_hot.csv --label-column garden --label-column bikes")
    assert list(summary["classes"]) == ["bikes", "garden"]


@pytest.mark.slow
def test_train_and_predict_import_nothing_of_the_studies(tmp_path):
    program = (
        "import sys; from topic_kernels.cli.main import tmk; "
        "tmk('train secret.csv --out m.tmk --cores 1'.split(), standalone_mode=False); "
        "tmk('predict m.tmk secret.csv --out p.csv'.split(), standalone_mode=False); "
        "print(*sys.modules)"
    )
    folder = Path(topic_kernels.__file__).parents[1]
    printed = subprocess.check_output(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": folder},
        text=True,
    )
    packages = set(re.findall(r"\btopic_kernels\.(\w+)", printed))
    assert "model" in packages
    assert packages.isdisjoint({"study", "analysis", "runner"})
