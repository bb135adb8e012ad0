from pathlib import Path

import pytest

from topic_kernels import storage
from topic_kernels.corpus import FurtherFile
from topic_kernels.data.catalog import load_dataset
from topic_kernels.errors import InputError


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(files, **options):
        for name, content in files.items():
            Path(name).write_text(content)
        train, test = files
        entry = {"path": train, "test": test, "options": options, "text": {}, "min_class_size": 1}
        return load_dataset("data", entry, [], seed=0)

    return load


def test_the_test_file_is_read_by_the_columns_of_training(load):
    corpus = load(
        {
            "a.csv": "text,label,desk\nred fox,x,north\nblue jay,y,south\n",
            "b.tsv": "desk\tlabel\ttext\nsouth\tx\tblue fox\n\tx\tno desk\nwest\ty\tgrey owl\n",
        },
        label_column="desk",
    )
    assert corpus.labels.tolist() == ["north", "south", "south", "west"]
    assert corpus.tasks["part"].tolist() == ["train", "train", "test", "test"]
    read = corpus.origin.test
    assert (read.rows, read.unlabelled, read.of_unknown_classes) == (3, 1, 1)


def test_numbers_are_matched_by_column(load):
    corpus = load({"a.csv": "p,q,label\n.5,-1,x\n2,3,y\n", "b.csv": "q,p,label\n7.5,8,x\n"})
    assert corpus.values.tolist() == [[0.5, -1], [2, 3], [8, 7.5]]
    corpus = load({"a.svm": "x 0:1 2:3\ny 1:2\n", "b.svm": "y 1:5\n"})
    assert corpus.values.toarray()[-1].tolist() == [0, 5, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("p,q\n1.5,2\n", "has no labels"),
        ("p,q,label\n1.5,2,z\n", "No label of b.csv"),
        ("p,r,label\n1.5,2,x\n", "missing: 'q'. These are unknown: 'r'"),
    ],
)
def test_a_test_file_that_does_not_fit_is_refused(load, content, message):
    with pytest.raises(InputError, match=message):
        load({"a.csv": "p,q,label\n.5,-1,x\n2,3,y\n", "b.csv": content})


def test_a_corpus_of_format_2_keeps_its_record():
    """Release a8f788b stored it, from five training rows, three test rows and one unlabelled."""
    corpus = storage.load(Path(__file__).parent / "stored" / "format2-corpus.npz", "corpus")
    assert corpus.labels.sizes() == {"x": 3, "y": 2}
    assert (corpus.origin.label_column, corpus.origin.classes_set_aside) == ("label", ["w", "z"])
    assert corpus.origin.test == FurtherFile("b.csv", rows=3, unlabelled=1, of_unknown_classes=1)
    assert corpus.origin.added == FurtherFile("c.csv", 1, 1, text_columns=["text"])
    assert corpus.summary()["test"]["rows"] == 3
