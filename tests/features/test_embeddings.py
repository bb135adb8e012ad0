"""Sentence embeddings, with the real all-MiniLM-L6-v2. Its first use downloads 90 MB."""

import numpy as np
import pytest

from topic_kernels import Corpus, InputError
from topic_kernels.features import embeddings
from topic_kernels.features.embeddings import DEFAULT_MODEL, SentenceEmbeddings

SENTENCES = ["A man is eating some food at noon.", "Shares fell.", "Someone has lunch.", ""]
TEXTS = Corpus(list("abcd"), np.full(4, ""), texts=SENTENCES)
needs_extra = pytest.mark.skipif(
    not embeddings.embeddings_are_installed(), reason="needs topic-kernels[embeddings]"
)


@needs_extra
def test_a_paraphrase_is_near_although_it_shares_no_word():
    rows = SentenceEmbeddings().transform(TEXTS)
    assert rows.shape == (4, 384)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-5)
    assert rows[0] @ rows[2] > 0.5 > 0.2 > rows[0] @ rows[1]
    np.testing.assert_allclose(
        SentenceEmbeddings().transform(TEXTS.take([1])), rows[1:2], atol=1e-5
    )


@needs_extra
def test_a_folder_serves_too_and_a_corpus_is_embedded_once(tmp_path, monkeypatch):
    folder = embeddings._folder(DEFAULT_MODEL, "onnx/model.onnx")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    first = SentenceEmbeddings(str(folder)).fit(TEXTS).transform(TEXTS)
    SentenceEmbeddings().fit(TEXTS.take([0, 1]))
    assert len(list(tmp_path.rglob("*.npy"))) == 2
    monkeypatch.delattr(embeddings, "_encoder")
    np.testing.assert_array_equal(SentenceEmbeddings().transform(TEXTS), first)


@needs_extra
def test_the_transformer_keeps_to_the_threads_that_it_is_given(tmp_path, monkeypatch):
    model = tmp_path / "model"
    model.symlink_to(embeddings._folder(DEFAULT_MODEL, "onnx/model.onnx"))
    monkeypatch.setattr(embeddings, "thread_count", lambda: 1)
    session = embeddings._encoder(str(model), "onnx/model.onnx").model.model
    assert session.get_session_options().intra_op_num_threads == 1


@needs_extra
def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"has no onnx/model\.onnx"):
        SentenceEmbeddings(str(tmp_path)).transform(TEXTS)


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setattr(embeddings, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"pip install 'topic-kernels\[embeddings\]'"):
        SentenceEmbeddings("any/model").transform(TEXTS)
