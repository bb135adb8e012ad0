"""Sentence embeddings, with the real all-MiniLM-L6-v2. Its first use downloads 90 MB."""

import numpy as np
import pytest

from topic_kernels import InputError
from topic_kernels.features import sentence_embeddings as embeddings
from topic_kernels.features.sentence_embeddings import DEFAULT_MODEL, SentenceEmbeddings

TEXTS = ["A man is eating some food at noon.", "Shares fell.", "Someone has lunch.", ""]
needs_extra = pytest.mark.skipif(
    not embeddings.embeddings_are_installed(), reason="needs topic-kernels[embeddings]"
)


@needs_extra
def test_a_paraphrase_is_near_although_it_shares_no_word():
    rows = SentenceEmbeddings().transform(TEXTS)
    assert rows.shape == (4, 384)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-5)
    assert rows[0] @ rows[2] > 0.5 > 0.2 > rows[0] @ rows[1]
    np.testing.assert_allclose(SentenceEmbeddings().transform(TEXTS[1:2]), rows[1:2], atol=1e-5)


@needs_extra
def test_a_folder_serves_too_and_a_corpus_is_embedded_once(tmp_path, monkeypatch):
    folder = embeddings._folder(DEFAULT_MODEL, "onnx/model.onnx")
    first = SentenceEmbeddings(str(folder)).transform(TEXTS, tmp_path)
    SentenceEmbeddings().transform(TEXTS[:2], tmp_path)
    assert len(list(tmp_path.iterdir())) == 2
    monkeypatch.delattr(embeddings, "_encoder")
    np.testing.assert_array_equal(SentenceEmbeddings().transform(TEXTS, tmp_path), first)


@needs_extra
def test_the_transformer_keeps_to_the_threads_that_it_is_given(tmp_path, monkeypatch):
    model = tmp_path / "model"
    model.symlink_to(embeddings._folder(DEFAULT_MODEL, "onnx/model.onnx"))
    monkeypatch.setattr("topic_kernels.kernels.blocks.thread_count", lambda: 1)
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
