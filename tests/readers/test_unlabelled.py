"""Adding documents without labels to a user's corpus."""

import pytest

from topic_kernels import InputError
from topic_kernels.cli.options import dataset_entry
from topic_kernels.data.catalog import load_dataset
from topic_kernels.data.own_files import fingerprints

TABLE = "label,body\na,cats purr all day\nb,dogs bark all night\n"


def load(folder, files, **flags):
    for name, content in files.items():
        (folder / name).write_text(content)
    labelled, more = (folder / name for name in files)
    entry = dataset_entry(labelled, {"unlabelled": str(more), **flags})
    return load_dataset("data", entry, [], seed=0)


@pytest.mark.parametrize(
    "more",
    [
        {"more.txt": "owls hoot\ncats nap\n"},
        {"more.csv": "body\nowls hoot\ncats nap\n"},
        {"more.csv": "label,body,note\na,owls hoot,a far longer text\nc,cats nap,so is this one\n"},
    ],
)
def test_texts_are_added_and_their_labels_ignored(tmp_path, more):
    corpus = load(tmp_path, {"data.csv": TABLE, **more}, label_column="label", text_column=("2",))
    assert corpus.labels.tolist() == ["a", "b", "", ""]
    assert corpus.texts[2:] == ["owls hoot", "cats nap"]
    assert "owls" in corpus.vocabulary


def test_counts_keep_their_columns(tmp_path):
    files = {"data.libsvm": "1 1:2 3:1\n2 2:4\n", "more.libsvm": "0 2:5 3:1 9:7\n"}
    corpus = load(tmp_path, files, content="counts")
    assert corpus.values.toarray().tolist() == [[2, 0, 1], [0, 4, 0], [0, 5, 1]]


def test_vectors_cannot_use_them(tmp_path):
    files = {"data.libsvm": "1 1:-0.5\n2 2:0.3\n", "more.libsvm": "0 2:0.1\n"}
    with pytest.raises(InputError, match="Leave out --unlabelled"):
        load(tmp_path, files)


def test_a_change_to_them_is_noticed(tmp_path):
    entry = {"unlabelled": str(tmp_path), "options": {}, "text": {"stop_words": "none"}}
    before = fingerprints(entry)
    (tmp_path / "new.txt").write_text("owls hoot")
    assert fingerprints(entry) != before
