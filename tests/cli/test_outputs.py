import shutil
from pathlib import Path

import pytest

from topic_kernels.cli.outputs import check_folder_target
from topic_kernels.errors import InputError

MODEL = Path(__file__).parent / "stored" / "format1-naive-bayes.tmk"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def files(tmp_path):
    for name in ("m.tmk", "other.tmk", "model.csv"):
        shutil.copy(MODEL, tmp_path / name)
    (tmp_path / "folder").mkdir()
    for name in ("folder/a.txt", "outside.txt", "labels.txt", "older.csv"):
        (tmp_path / name).write_text("some words\n")
    (tmp_path / "folder" / "b.txt").symlink_to(tmp_path / "outside.txt")
    (tmp_path / "alias").symlink_to(tmp_path / "folder")
    return contents(tmp_path)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("predict m.tmk folder --out folder/a.txt", "is an input"),
        ("predict m.tmk folder --out alias/a.txt", "is an input"),
        ("predict m.tmk folder --out outside.txt", "is an input"),
        ("predict m.tmk folder --labels labels.txt --out labels.txt", "is an input"),
        ("predict m.tmk folder --out m.tmk", "is an input"),
        ("predict m.tmk folder --out other.tmk", "is a model"),
        ("predict m.tmk folder --out model.csv", "is a model"),
        ("train m.tmk --out m.tmk", "is an input"),
        ("train folder --out folder/a.txt", "is not a model"),
    ],
)
def test_no_input_or_model_is_replaced(tmk, files, tmp_path, line, message):
    assert message in tmk(line, fails=True)
    assert contents(tmp_path) == files


def test_an_earlier_table_is_replaced(tmk, files):
    tmk("predict m.tmk folder --out older.csv")
    assert Path("older.csv").read_text().startswith("id,predicted")


@pytest.mark.parametrize(
    ("out", "data", "writes", "message"),
    [
        ("older.csv", "labels.txt", ["mine.json"], "is a file"),
        ("alias/new", "folder", ["mine.json"], "is inside"),
        (".", "older.csv", ["labels.txt", "older.csv"], "is an input"),
        (".", "folder/a.txt", ["labels.txt", "folder"], "is an input"),
        (".", "older.csv", ["labels.txt", "model.csv"], "is a model"),
        (".", "labels.txt", ["mine.json", "older.csv"], "holds something else"),
    ],
)
def test_a_folder_is_refused_if_something_would_be_lost(
    tmp_path, files, out, data, writes, message
):
    with pytest.raises(InputError, match=message):
        check_folder_target(tmp_path / out, [tmp_path / data], writes)
