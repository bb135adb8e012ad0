"""Sentence embeddings from a pretrained transformer, run by fastembed on the ONNX runtime."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import numpy as np
from platformdirs import user_cache_path

from topic_kernels.arrays import Array
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.features.base import Features, View
from topic_kernels.files import atomic, sha256
from topic_kernels.kernels.blocks import thread_count
from topic_kernels.progress import progress
from topic_kernels.registry import look
from topic_kernels.storage import storable

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers' model, exported to ONNX
BATCH_TEXTS = 32


def embeddings_are_installed() -> bool:
    return find_spec("fastembed") is not None


@storable("model", "file")
class SentenceEmbeddings:
    """A vector of unit length for each text. It needs `pip install topic-kernels[embeddings]`.

    Nothing is learned from the texts. The transformer reads only a text's beginning, up to its
    own limit of tokens. A stored model holds the transformer's name, and not its weights.

    Args:
        model: a name on the Hugging Face hub, which is downloaded on first use, or a folder.
        file: the ONNX file within it. The tokeniser's files lie at the top.
    """

    def __init__(self, model: str = DEFAULT_MODEL, file: str = "onnx/model.onnx") -> None:
        self.model = str(Path(model).resolve()) if Path(model).is_dir() else model
        self.file = file

    def fit(self, corpus: Corpus) -> Self:
        """Cache the corpus's vectors. Only one that is trained on is likely to be seen again."""
        rows = self.transform(corpus)
        with atomic(self._cached(corpus)) as scratch, scratch.open("wb") as stream:
            np.save(stream, rows)
        return self

    def transform(self, corpus: Corpus) -> Array:
        """An array, texts x dimensions."""
        path = self._cached(corpus)
        return np.load(path) if path.is_file() else self._embedded(corpus.texts or [])

    def _cached(self, corpus: Corpus) -> Path:
        key = json.dumps([_weights_digest(self.model, self.file), corpus.texts])
        name = hashlib.sha256(key.encode()).hexdigest()[:32]
        return user_cache_path("topic-kernels") / "embeddings" / f"{name}.npy"

    def _embedded(self, texts: Sequence[str]) -> Array:
        encoder = _encoder(self.model, self.file)
        rows = np.empty((len(texts), encoder.embedding_size), np.float32)
        order = np.argsort([len(text) for text in texts])  # a batch is padded to its longest text
        vectors = encoder.embed([texts[row] for row in order], batch_size=BATCH_TEXTS)
        with progress("Embedding the texts", len(texts)) as advance:
            for row, vector in zip(order, vectors, strict=True):
                rows[row] = vector
                advance(1)
        return rows


@cache
def _weights_digest(model: str, file: str) -> str:
    return sha256(_folder(model, file) / file)


@cache
def _folder(model: str, file: str) -> Path:
    if not embeddings_are_installed():
        raise InputError(
            "Embeddings need an extra. Install it: pip install 'topic-kernels[embeddings]'"
        )
    from huggingface_hub import snapshot_download

    folder = Path(model)
    if not folder.is_dir():
        try:
            folder = Path(snapshot_download(model, allow_patterns=["*.json", file]))
        except (OSError, ValueError) as error:
            raise InputError(
                f"{model!r} is no folder, and could not be fetched from the Hugging Face hub "
                f"({error}). Check the name and the connection, or give a folder."
            ) from error
    for needed in (file, "config.json", "tokenizer.json", "tokenizer_config.json"):
        if not (folder / needed).is_file():
            raise InputError(
                f"{model} has no {needed}. Give a sentence transformer that was exported to "
                f"ONNX, such as {DEFAULT_MODEL}, and name its ONNX file with the option `file`."
            )
    return folder


@cache
def _encoder(model: str, file: str) -> Any:
    folder = _folder(model, file)
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    pooling = folder / "1_Pooling" / "config.json"
    first_token = pooling.is_file() and json.loads(pooling.read_bytes())["pooling_mode_cls_token"]
    name = f"topic-kernels/{model}/{file}"
    TextEmbedding.add_custom_model(
        name,
        pooling=PoolingType.CLS if first_token else PoolingType.MEAN,
        normalization=True,
        sources=ModelSource(hf=model),
        dim=json.loads((folder / "config.json").read_bytes())["hidden_size"],
        model_file=file,
    )
    return TextEmbedding(
        name,
        cache_dir=str(folder),
        specific_model_path=str(folder),
        threads=thread_count(),  # ONNX would take every core, whatever the job was given
    )


def _without_text(view: View) -> Array:
    return np.array([not text.strip() for text in view.corpus.texts or []], dtype=bool)


EMBEDDINGS = Features(
    "embeddings",
    reads="texts",
    options=("model", "file"),
    learn=lambda view: SentenceEmbeddings(**view.spec.options).fit(view.corpus),
    blank=_without_text,
    relearns=False,
    installed=embeddings_are_installed,
    **look("Sentence embeddings", "#009E73", "P"),
)
