import gzip
import io
import tarfile
import zipfile

import pytest

from tests.readers.samples import ROWS, TABLE, as_csv, pairs, warned
from topic_kernels.errors import InputError
from topic_kernels.readers import sources
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import input_files, read_corpus

DOCUMENTS = {
    "sport/1.txt": "a late goal".encode("utf-16"),
    "food/1.txt": "warm café bread\r\n".encode("cp1252"),
    "food/more/2": b"salted soup",
    "sport/2.txt.gz": gzip.compress(b"the final match"),
    "sport/3.txt": b"",
}
CLUTTER = {
    ".DS_Store": b"\0\1",
    "food/._1.txt": b"fork",
    ".git/config": b"settings",
    "README.md": b"about",
    "food/photo": bytes(range(256)),
}
EXPECTED = [
    ["warm café bread", "food"],
    ["salted soup", "food"],
    ["a late goal", "sport"],
    ["the final match", "sport"],
    ["", "sport"],
]


def as_zip(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def as_tar(files, mode="w:gz"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=mode) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return stream.getvalue()


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


@pytest.fixture
def folder(save, tmp_path):
    for name, content in under("corpus", DOCUMENTS | CLUTTER).items():
        save(content, name)
    return tmp_path / "corpus"


def test_a_folder_for_each_class(folder):
    (folder / "food" / "loop").symlink_to(folder)
    corpus = read_corpus(folder)
    assert pairs(corpus) == EXPECTED
    assert corpus.ids == sorted(DOCUMENTS)
    assert corpus.origin.skipped_files == len(CLUTTER)
    assert warned(corpus, "food/photo")


@pytest.mark.parametrize("pack", [as_zip, as_tar])
@pytest.mark.parametrize("wrapper", [".", "corpus", "a/b"])
def test_an_archive_reads_like_its_folder(read, tmp_path, pack, wrapper):
    corpus = read(pack(under(wrapper, DOCUMENTS | CLUTTER) | {"__MACOSX/x": b"x"}), "packed")
    assert pairs(corpus) == EXPECTED
    assert corpus.ids == sorted(DOCUMENTS)
    assert [path.name for path in tmp_path.iterdir()] == ["packed"]


@pytest.mark.parametrize("pack", [as_zip, as_tar])
def test_an_archive_of_one_table_is_that_table(read, pack):
    assert pairs(read(pack({"x/data.csv": as_csv(TABLE).encode(), "README": b"hi"}), "a")) == ROWS


def test_training_and_test_folders_are_not_classes(read):
    corpus = read(as_zip(under("train", DOCUMENTS) | under("test", DOCUMENTS)), "a.zip")
    assert pairs(corpus) == EXPECTED * 2
    assert corpus.given_test().tolist() == [name.startswith("test/") for name in corpus.ids]


def test_loose_files_are_unlabelled_or_labelled_by_id(read, save):
    content = as_zip({"a.txt": b"one", "b.txt": b"two"})
    with pytest.raises(InputError, match="one for each class"):
        read(content, "a.zip")
    labels = save("file,label\nb.txt,y\na.txt,x\n", "labels.csv")
    assert pairs(read(content, "a.zip", labels=str(labels))) == [["one", "x"], ["two", "y"]]


def test_a_link_in_an_archive_is_not_followed(read, save):
    stream = io.BytesIO(as_tar(DOCUMENTS, "w"))
    with tarfile.open(fileobj=stream, mode="a") as archive:
        link = tarfile.TarInfo("food/link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(save("outside", "outside.txt"))
        archive.addfile(link)
    corpus = read(stream.getvalue(), "a.tar")
    assert pairs(corpus) == EXPECTED
    assert warned(corpus, "food/link.txt")


def test_input_files(folder):
    files = input_files(folder, ReadOptions(labels="labels.txt"))
    assert {path.name for path in files} == {
        *("1.txt", "2", "2.txt.gz", "3.txt", "README.md", "photo", "labels.txt")
    }
    assert input_files(folder / "README.md") == [folder / "README.md"]


@pytest.mark.parametrize("cut", [1024, 1100, 1540])
def test_a_tar_file_cut_short_is_refused(read, cut):
    with pytest.raises(InputError, match="cut short"):
        read(as_tar(DOCUMENTS, "w")[:cut], "a.tar")


def test_a_missing_path_and_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_corpus(tmp_path / "missing.csv")
    with pytest.raises(InputError, match="no text files"):
        read_corpus(tmp_path)


BLOATED = {"a/1.txt": b"a " * 500_000, "b/1.txt": b"b"}


@pytest.mark.parametrize(
    ("limit", "value", "content", "message"),
    [
        ("ALWAYS_UNPACKED", 1000, as_zip(BLOATED), "times its size"),
        ("ALWAYS_UNPACKED", 1000, as_tar(BLOATED), "times its size"),
        ("ALWAYS_UNPACKED", 1000, gzip.compress(BLOATED["a/1.txt"]), "times its size"),
        ("MAX_BYTES", 100, as_csv(TABLE), "GiB, the limit"),
        ("MAX_FILES", 3, as_zip(DOCUMENTS), "over 3 files"),
        ("MAX_FILES", 3, as_tar(DOCUMENTS), "over 3 files"),
        ("MAX_DOCUMENT_CHARACTERS", 1000, as_zip(BLOATED), "a/1.txt is over 1,000 characters"),
        ("MAX_DOCUMENT_CHARACTERS", 30, as_csv(TABLE), "line 2 is over 30 characters"),
        ("MAX_LABEL_CHARACTERS", 4, as_csv(TABLE), "'sport' is over 4 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_limits(read, monkeypatch, limit, value, content, message):
    monkeypatch.setattr(sources, limit, value)
    with pytest.raises(InputError, match=message):
        read(content)
