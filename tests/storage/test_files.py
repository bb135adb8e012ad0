import json

import numpy as np
import pytest
from scipy import sparse

from topic_kernels import storage
from topic_kernels.corpus import Corpus, FurtherFile, Origin
from topic_kernels.errors import InputError
from topic_kernels.utils.files import atomic

ORIGIN = Origin("csv", columns=["text"], test=FurtherFile("test.csv", 3, 1))


@pytest.fixture
def stored(tmp_path):
    counts = sparse.csr_array([[1, 0], [0, 2]])
    corpus = Corpus(["=1", "é"], np.array(["NA", "01"]), counts, origin=ORIGIN)
    storage.save(tmp_path / "corpus.npz", "corpus", corpus)
    return tmp_path / "corpus.npz"


def rewrite(path, change):
    with np.load(path) as archive:
        arrays = dict(archive)
    header = json.dumps(change(json.loads(arrays["header"].tobytes()))).encode()
    np.savez(path, **arrays | {"header": np.frombuffer(header, np.uint8)})


def test_a_corpus_comes_back_whole(stored):
    corpus = storage.load(stored, "corpus")
    assert (corpus.ids, corpus.labels.tolist()) == (["=1", "é"], ["NA", "01"])
    assert corpus.values.toarray().tolist() == [[1, 0], [0, 2]]
    assert corpus.origin == ORIGIN
    assert corpus.labels.sizes() == {"01": 1, "NA": 1}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": storage.FORMAT_VERSION + 1}, "newer than this release"),
        ({"kind": "model"}, "holds a model, not a corpus"),
        ({"value": {"class": "Popen", "fields": {}}}, "not a class of topic-kernels"),
        ({"value": {"class": "Corpus", "fields": {"ids": []}}}, "is damaged"),
    ],
)
def test_another_kind_of_file_is_refused_by_name(stored, change, message):
    rewrite(stored, lambda header: header | change)
    with pytest.raises(InputError, match=rf"corpus\.npz.*{message}"):
        storage.load(stored, "corpus")


@pytest.mark.parametrize("length", [0, 10, 500, -30])
def test_a_truncated_file_is_refused_by_name(stored, length):
    stored.write_bytes(stored.read_bytes()[:length])
    with pytest.raises(InputError, match=r"corpus\.npz is damaged"):
        storage.load(stored, "corpus")


def test_a_failed_write_leaves_the_old_file(stored):
    def write_and_fail():
        with atomic(stored) as scratch:
            scratch.write_text("half")
            raise OSError("disk full")

    before = stored.read_bytes()
    with pytest.raises(OSError, match="disk full"):
        write_and_fail()
    assert (list(stored.parent.iterdir()), stored.read_bytes()) == ([stored], before)
