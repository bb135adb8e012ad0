"""Sentence embeddings, with the real all-MiniLM-L6-v2. Its first use downloads 113 MB."""

import json
from dataclasses import replace
from threading import get_ident

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from topic_kernels import Corpus, InputError, TopicClassifier, load_model, storage
from topic_kernels.cli.main import tmk
from topic_kernels.features import embeddings
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.embeddings import DEFAULT_MODEL, SentenceEmbeddings
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.utils import files

SENTENCES = ["A man is eating some food at noon.", "Shares fell.", "Someone has lunch.", ""]
TEXTS = Corpus(list("abcd"), np.full(4, ""), texts=SENTENCES)
ONNX = "onnx/model.onnx"


@pytest.fixture
def default(tmp_path, monkeypatch):
    if not embeddings.embeddings_are_installed():
        pytest.skip("needs topic-kernels[embeddings]")
    monkeypatch.setattr(files, "user_cache_path", lambda name: tmp_path / name)
    embeddings._embedded.cache_clear()
    return SentenceEmbeddings.named()


def configured(folder, **files):
    for name, content in files.items():
        path = folder / ("1_Pooling/config.json" if name == "pooling" else f"{name}.json")
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(content))
    return folder


@pytest.mark.slow
def test_a_paraphrase_is_near_although_it_shares_no_word(default):
    rows = default.transform(TEXTS)
    assert rows.shape == (4, 384)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-5)
    assert rows[0] @ rows[2] > 0.5 > 0.2 > rows[0] @ rows[1]
    np.testing.assert_array_equal(default.transform(TEXTS.take([1])), rows[1:2])


@pytest.mark.slow
def test_the_default_reads_as_many_tokens_as_its_config_says(default):
    texts = ["cat " * 260 + "dog " * 200, "cat " * 260]
    first, second = default.transform(Corpus(["a", "b"], np.full(2, ""), texts=texts))
    assert default.length == 256
    np.testing.assert_allclose(first, second, atol=1e-5)


@pytest.mark.slow
def test_other_weights_are_refused(default):
    with pytest.raises(InputError, match="not the one that the model was trained with"):
        replace(default, digest="0" * 64).transform(TEXTS)


@pytest.mark.slow
def test_a_stored_model_does_not_ask_the_hub(default, monkeypatch):
    import huggingface_hub

    download, asked = huggingface_hub.snapshot_download, []
    monkeypatch.setattr(
        huggingface_hub,
        "snapshot_download",
        lambda *given, **more: asked.append(more) or download(*given, **more),
    )
    default.transform(TEXTS)
    assert [(one["local_files_only"], one["revision"]) for one in asked] == [
        (True, default.revision)
    ]


@pytest.mark.slow
def test_a_model_of_format_2_still_embeds(default):
    old = SentenceEmbeddings(DEFAULT_MODEL, ONNX).transform(TEXTS)
    np.testing.assert_allclose(old, SentenceEmbeddings.named(file=ONNX).transform(TEXTS), atol=1e-5)
    cosines = (old * default.transform(TEXTS)).sum(axis=1)  # new models take quantized weights
    assert 0.97 < cosines.min() <= cosines.max() < 0.9999


@pytest.mark.slow
def test_the_cache_is_private_bounded_and_keyed_by_the_settings(default, tmp_path, monkeypatch):
    first = default.fit(TEXTS).transform(TEXTS)
    [kept] = tmp_path.rglob("*.cached")
    assert kept.stat().st_mode & 0o077 == kept.parent.stat().st_mode & 0o077 == 0
    monkeypatch.setattr(files, "CACHE_BYTES", kept.stat().st_size)
    other = replace(default, pooling="cls").fit(TEXTS)
    assert not np.allclose(other.transform(TEXTS), first, atol=1e-3)
    assert len(list(tmp_path.rglob("*.cached"))) == 1
    monkeypatch.delattr(embeddings, "_embedded")
    assert other.transform(TEXTS).shape == first.shape


@pytest.mark.slow
def test_a_cache_that_cannot_be_written_is_no_failure(default, tmp_path):
    (tmp_path / "topic-kernels").touch()
    assert default.fit(TEXTS).transform(TEXTS).shape == (4, 384)


@pytest.mark.slow
def test_the_transformer_keeps_to_the_threads_that_it_is_given(default, monkeypatch):
    used, pooled = set(), embeddings.POOLINGS["mean"]
    monkeypatch.setattr(embeddings, "thread_count", lambda: 1)
    monkeypatch.setitem(embeddings.POOLINGS, "mean", lambda t: used.add(get_ident()) or pooled(t))
    default.transform(TEXTS)
    folder = embeddings.folder_of(default.model, default.file)
    session, _ = embeddings._loaded(folder, default.file, default.length)
    assert session.get_session_options().intra_op_num_threads == len(used) == 1


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [({"pooling_mode": "mean"}, "mean"), ({"pooling_mode_cls_token": True}, "cls")],
)
def test_settings_follow_the_transformer_s_config(tmp_path, pooling, expected):
    folder = configured(
        tmp_path,
        pooling=pooling,
        sentence_bert_config={"max_seq_length": 128},
        config_sentence_transformers={"prompts": {"q": "query: "}, "default_prompt_name": "q"},
    )
    assert embeddings.reading_of(folder) == (expected, 128, "query: ", False)


@pytest.fixture
def hub(monkeypatch):
    """Stands in for the hub: it has the folders that a test puts here, and is otherwise down."""
    huggingface_hub, folders, asked = pytest.importorskip("huggingface_hub"), {}, []

    def download(model, **_):
        asked.append(model)
        if model not in folders:
            raise ConnectionError("unreachable")
        return folders[model]

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return folders, asked


@pytest.mark.slow
def test_an_export_is_read_as_its_original_says_or_not_at_all(hub, tmp_path_factory):
    export = configured(tmp_path_factory.mktemp("export"), config={"_name_or_path": "some/one"})
    with pytest.raises(InputError, match="its/export could not be fetched"):
        embeddings.reading_of(export, "its/export")
    hub[0]["some/one"] = configured(
        tmp_path_factory.mktemp("original"),
        modules=[{"type": "models.Pooling", "path": "1_Pooling"}],
        pooling={"pooling_mode": "cls"},
        sentence_bert_config={"max_seq_length": 64},
    )
    assert embeddings.reading_of(export, "its/export")[:2] == ("cls", 64)
    hub[1].clear()
    with pytest.raises(InputError, match=r"does not say how its tokens are pooled\. Give a folder"):
        embeddings.reading_of(export)
    assert hub[1] == []
    half = configured(tmp_path_factory.mktemp("half"), pooling={"pooling_mode": "cls"})
    with pytest.raises(InputError, match="could not be fetched"):
        embeddings.reading_of(half, "half/downloaded")


@pytest.mark.slow
def test_a_local_copy_gives_the_same_vectors_and_never_asks_the_hub(default, request):
    folder, expected = embeddings.folder_of(default.model, default.file), default.transform(TEXTS)
    _, asked = request.getfixturevalue("hub")
    own = SentenceEmbeddings.named(str(folder), default.file)
    assert (own.pooling, own.length) == (default.pooling, default.length)
    np.testing.assert_array_equal(own.transform(TEXTS), expected)
    assert asked == []
    with pytest.raises(InputError, match="a folder, which has no revisions"):
        SentenceEmbeddings.named(str(folder), revision="main")


@pytest.mark.slow
def test_a_config_s_revision_and_prefix_are_used_and_stored(default, tmp_path):
    options = {"revision": default.revision, "prefix": "query: "}
    assert set(options) <= set(embeddings.EMBEDDINGS.options)
    view = FeatureSet(TEXTS, {"own": FeatureSpec("embeddings", options)})["own"]
    storage.save(tmp_path / "view", "model", view.learned)
    assert storage.load(tmp_path / "view", "model") == replace(default, prefix="query: ")
    spelt_out = replace(TEXTS, texts=[f"query: {text}" for text in SENTENCES])
    np.testing.assert_array_equal(view.rows, default.transform(spelt_out))
    with pytest.raises(InputError, match="Write it in quotes"):
        SentenceEmbeddings.named(revision=1234567)


def test_an_unknown_pooling_is_refused(tmp_path):
    with pytest.raises(InputError, match="not supported"):
        embeddings.settings_of(configured(tmp_path, pooling={"pooling_mode": "attention"}))


@pytest.mark.usefixtures("default")
@pytest.mark.slow
def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"has no onnx/model\.onnx"):
        SentenceEmbeddings.named(str(tmp_path))


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setattr(embeddings, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"pip install 'topic-kernels\[embeddings\]'"):
        SentenceEmbeddings.named("any/model")


@pytest.mark.slow
def test_embeddings_join_the_default_s_views(default, tmp_path):
    texts = ["my dog barks", "a kitten purrs", "the horse neighs", "a parrot squawks"]
    texts += ["shares fell today", "the bank raised rates", "profits are up", "bonds were sold"]
    labels, new = ["pets"] * 4 + ["money"] * 4, ["hamster", "inflation", "puppy", "dividend"]
    TopicClassifier(embeddings=True).fit(texts, labels).save(tmp_path / "python.tmk")
    pd.DataFrame({"text": texts, "label": labels}).to_csv(tmp_path / "posts.csv", index=False)
    command = ["train", str(tmp_path / "posts.csv"), "--out", str(tmp_path / "typed.tmk")]
    assert "and embeddings at" in CliRunner().invoke(tmk, [*command, "--embeddings"]).stderr
    for name in "python.tmk", "typed.tmk":
        assert load_model(tmp_path / name).predict(new).tolist() == ["pets", "money"] * 2
    refused = CliRunner().invoke(tmk, [*command, "--embeddings", "--kernel", "rbf"])
    assert "--embeddings adds a view to the default" in str(refused.exception)
