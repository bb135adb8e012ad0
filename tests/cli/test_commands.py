import csv
import io
import json
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from topic_kernels import __version__
from topic_kernels.cli import predicting, workflow
from topic_kernels.cli.options import as_typed
from topic_kernels.data import builtin
from topic_kernels.model.method import load_model

LABELS = {"class1": "None", "class2": "01", "class3": "=1+1", "class4": "-1"}
STORED = Path(__file__).parent / "stored"


@pytest.fixture
def posts(tmp_path):
    corpus = builtin.planted(per_class=30, separation=4, tags=2)
    tags = [
        " ".join(np.array(corpus.context_vocabulary)[row > 0]) for row in corpus.context.toarray()
    ]
    table = pd.DataFrame({"text": corpus.texts, "label": pd.Series(corpus.labels).map(LABELS)})
    table.assign(tags=tags).to_csv(tmp_path / "posts.csv", index=False)
    return table


def rows_of(printed):
    return list(csv.DictReader(io.StringIO(printed)))


def share_right(printed, labels):
    return np.mean([row["predicted"] for row in rows_of(printed)] == np.asarray(labels))


def test_help_and_version_load_nothing_heavy(tmk):
    assert __version__ in tmk("--version")
    for command in ("", "inspect", "compare", "train", "predict", "run"):
        assert "Examples:" in tmk(f"{command} --help")
    probe = "import sys, topic_kernels.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"numpy", "pandas", "snakemake", "matplotlib"} & set(loaded)


def test_inspect_counts_every_kind_of_row(tmk):
    Path("few.csv").write_text("text,label\nred fox,NA\nred fox,NA\n,01\nblue jay,\nblue fox,01\n")
    found = json.loads(tmk("inspect few.csv --json"))
    assert (found["documents"], found["classes"]) == (5, {"01": 2, "NA": 2})
    assert [found[key] for key in ("empty", "unlabelled", "repeated", "vocabulary")] == [1, 1, 1, 4]
    assert "label column    label" in tmk("inspect few.csv")


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--kernel fisher+tfidf",
        "--kernel tfidf-linear",
        "--kernel naive-bayes",
        "--features raw --kernel hellinger",
        "--features mc2 --context-column tags",
    ],
)
@pytest.mark.slow
def test_a_row_gets_one_answer_in_any_batch(tmk, posts, monkeypatch, options):
    tmk(f"train posts.csv --out model {options}")
    texts = pd.DataFrame({"id": range(122), "text": [*posts["text"], "", "wholly unheard"]})
    texts.to_csv("new.csv", index=False)
    together = tmk("predict model new.csv --verbatim")
    monkeypatch.setattr(predicting, "BATCH_ROWS", 1)
    texts.tail(9).to_csv("last.csv", index=False)
    assert rows_of(tmk("predict model last.csv --verbatim")) == rows_of(together)[-9:]
    assert [row["id"] for row in rows_of(together) if row["flag"]] == ["120", "121"]
    assert share_right(together, [*posts["label"], "", ""]) > 0.85
    with zipfile.ZipFile("model") as archive, np.load("model", allow_pickle=False) as arrays:
        assert all(arrays[name[:-4]].dtype != object for name in archive.namelist())


def test_labels_stay_as_typed_and_never_run_as_formulas(tmk, posts):
    tmk("train posts.csv --out model --kernel naive-bayes")
    tmk("predict model posts.csv --out out.csv")
    predicted = {row["predicted"] for row in rows_of(Path("out.csv").read_text())}
    assert predicted == {"None", "01", "'=1+1", "-1"}


def test_proportions_are_matched_by_column_name(tmk):
    random = np.random.default_rng(0)
    codes = np.arange(60) % 3
    table = pd.DataFrame([random.dirichlet(1 + 9 * np.eye(3)[code]) for code in codes])
    table = table.add_prefix("topic").assign(label=np.array(list("abc"))[codes])
    table.to_csv("shares.csv", index=False)
    table.iloc[:, ::-1].to_csv("reordered.csv", index=False)
    table.drop(columns="topic2").to_csv("narrow.csv", index=False)
    tmk("train shares.csv --out model")
    assert share_right(tmk("predict model reordered.csv"), table["label"]) > 0.9
    assert "missing: 'topic2'" in tmk("predict model narrow.csv --out x.csv", fails=True)
    assert not Path("x.csv").exists()


def test_a_feature_may_be_named_like_a_label(tmk):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(60, 3)), columns=["goal", "pasta", "type"])
    table.to_csv("new.csv", index=False)
    labels = np.where(table["type"] > 0, "up", "down")
    table.assign(label=labels).to_csv("signed.csv", index=False)
    tmk("train signed.csv --out model")
    assert share_right(tmk("predict model new.csv"), labels) > 0.9
    assert "Negative" in tmk("train signed.csv --out model --kernel naive-bayes", fails=True)


@pytest.mark.parametrize("naming", ["", "--vocabulary words.txt"])
def test_counts_line_up_whatever_their_format_counts_from(tmk, naming):
    codes = np.arange(40) % 4
    Path("y.txt").write_text("".join(f"c{code}\n" for code in codes))
    Path("words.txt").write_text("a\nb\n2\nd\n")
    Path("a.ldac").write_text("".join(f"1 {code}:{n + 1}\n" for n, code in enumerate(codes)))
    Path("a.svm").write_text("".join(f"x {code + 1}:3\n" for code in codes[:3]))
    tmk(f"train a.ldac --labels y.txt --out model --kernel naive-bayes {naming}")
    assert share_right(tmk("predict model a.svm"), ["c0", "c1", "c2"]) == 1


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(("value", "options"), [("", "--vocabulary words"), (".5", "")])
def test_a_libsvm_row_that_omits_the_end_columns_is_read_as_in_training(tmk, first, value, options):
    lines = [f"{'abc'[n % 3]} {first + n % 3}:{9 + n}{value}\n" for n in range(30)]
    Path("all").write_text("".join(lines))
    Path("one").write_text(lines[1])
    Path("words").write_text("x\ny\nz\n")
    tmk(f"train all --out model --features raw --kernel linear {options}")
    assert rows_of(tmk(f"predict model one {options}"))[0]["predicted"] == "b"


def test_a_hidden_class_folder_is_named(tmk):
    for folder in (".NET", "Java"):
        Path("posts", folder).mkdir(parents=True)
        Path("posts", folder, "1.txt").write_text("some words")
    tmk("inspect posts")
    assert "hidden files and folders were skipped: .NET" in tmk.said


@pytest.mark.parametrize("setting", ["--config a=1", "--config=a=1", "-C a=1", "-Ca=1"])
def test_a_seed_joins_the_users_other_settings(tmk, monkeypatch, setting):
    monkeypatch.setattr(workflow, "SNAKEMAKE", ["sh", "-c", 'echo "$@" > called', "sh"])
    tmk(f"run --seed 3 {setting}")
    assert "--config seed=3 a=1 " in Path("called").read_text()


def test_train_lays_its_flags_over_a_config(tmk, posts):
    Path("study").mkdir()
    Path("study/stop.txt").write_text("bababa\n")
    Path("study/config.yaml").write_text("""
        datasets: {mine: {path: x, options: {text_column: tags}, text: {stop_words: stop.txt}}}
        experiments:
          one:
            runs:
              - {dataset: mine, features: raw, kernels: [hellinger]}
              - {dataset: mine, features: raw, kernels: [hellinger], variant: b, multiclass: ovr}
    """)
    flags = "--label-column label --no-character-ngrams --variant b --tuning default"
    tmk(f"train posts.csv --out model --config study/config.yaml {flags}")
    model = load_model(Path("model"))
    assert (model.schema.text_columns, model.schema.tokenizer.stop_words) == (["tags"], ("bababa",))
    assert (model.classifier.multiclass, model.classifier.C) == ("ovr", 1)


def test_small_classes_are_refused_or_set_aside(tmk, posts):
    rare = pd.DataFrame({"text": ["odd cat", "odd dog"], "label": "rare"})
    pd.concat([posts, rare]).to_csv("rare.csv", index=False)
    message = tmk("compare rare.csv --out study", fails=True)
    assert "'rare' has 2" in message
    assert "--min-class-size 4" in message
    assert not Path("study").exists()
    found = json.loads(tmk("inspect rare.csv --min-class-size 4 --json"))
    assert (found["classes_set_aside"], found["unlabelled"]) == (["rare"], 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("inspect nowhere.csv", "nowhere.csv"),
        ("train posts.csv --out posts.csv", "is not a model"),
        ("train posts.csv --out model --kernel tkm", "Did you mean 'tmk'"),
        ("train posts.csv --out model --features lda", "Unknown --features 'lda'"),
        ("train posts.csv --out model --label-column kind", "kind"),
        ("train posts.csv --out posts.csv/model --kernel majority", "posts.csv"),
        ("train one.csv --out model", "only one class"),
        ("predict posts.csv posts.csv", "posts.csv is damaged, or is not a topic-kernels model"),
        ("predict model posts.csv --out posts.csv", "would be overwritten"),
        ("predict model posts.csv --out labels.xlsx", "ends in .csv"),
        ("train posts.csv --out model --config one.csv", "not a config"),
        ("compare posts.csv --out .", "holds something else"),
    ],
)
def test_bad_input_gets_a_message_and_changes_nothing(tmk, posts, tmp_path, line, message):
    posts.assign(label="same").to_csv("one.csv", index=False)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in tmk(line, fails=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_printed_command_keeps_text_as_text():
    typed = as_typed({"text_column": ("a b", "$(x)"), "header": False, "sheet": None})
    assert shlex.split(typed) == ["--text-column", "a b", "--text-column", "$(x)", "--no-header"]


@pytest.mark.parametrize("model", sorted(STORED.glob("*.tmk")), ids=lambda path: path.stem)
def test_models_of_every_released_format_still_answer_alike(tmk, model):
    now = pd.read_csv(io.StringIO(tmk(f"predict '{model}' '{STORED / 'texts.csv'}'")))
    pd.testing.assert_frame_equal(now, pd.read_csv(model.with_suffix(".csv")), atol=2e-4)
