"""Sentence embeddings from a pretrained transformer, run on the ONNX runtime."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

from topic_kernels import storage
from topic_kernels.arrays import Array
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.features import transformer
from topic_kernels.features.base import Features
from topic_kernels.files import sha256
from topic_kernels.registry import look
from topic_kernels.storage import storable
from topic_kernels.user_cache import cached_path, keep

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers' model, exported to ONNX


@storable("model", "file", "revision", "digest", "pooling", "length", "prefix", "lowercase")
@dataclass(frozen=True)
class SentenceEmbeddings:
    """A vector of unit length for each text. It needs `pip install topic-kernels[embeddings]`.

    Nothing is learned from the texts. A stored model holds these fields, and not the weights. One
    of format 2 has only the first two.

    Attributes:
        model: a name on the Hugging Face hub, which is downloaded on first use, or a folder.
        file: the ONNX file within it. The tokeniser's files lie at the top.
        revision, digest: the hub's commit, and a hash of the weights and the tokeniser.
        pooling, length, prefix, lowercase: from the transformer's own config.
    """

    model: str
    file: str
    revision: str | None = None
    digest: str | None = None
    pooling: str | None = None
    length: int | None = None
    prefix: str = ""
    lowercase: bool = False

    @classmethod
    def named(cls, model: str = DEFAULT_MODEL, file: str = "onnx/model.onnx") -> Self:
        folder, is_own = transformer.folder_of(model, file), Path(model).is_dir()
        return cls(
            str(folder.resolve()) if is_own else model,
            file,
            None if is_own else folder.name,
            _digest(folder, file),
            **transformer.settings_of(transformer.original_of(folder)),
        )

    def fit(self, corpus: Corpus) -> Self:
        """Cache the corpus's vectors. Only one that is trained on is likely to be seen again."""
        rows = self.transform(corpus)
        keep(self._cached(corpus), lambda path: storage.save(path, "embeddings", rows))
        return self

    def transform(self, corpus: Corpus) -> Array:
        """An array, texts x dimensions."""
        with suppress(InputError):
            return storage.load(self._cached(corpus), "embeddings")
        return _embedded(self, tuple(corpus.texts or ()))

    def _cached(self, corpus: Corpus) -> Path:
        settings = asdict(self) | {"model": None, "revision": None}
        return cached_path("embeddings", [settings, corpus.texts])


@lru_cache(maxsize=1)  # where no cache can be written, a corpus is still embedded only once
def _embedded(own: SentenceEmbeddings, texts: tuple[str, ...]) -> Array:
    folder = transformer.folder_of(own.model, own.file, own.revision)
    if own.digest not in (None, _digest(folder, own.file)):
        raise InputError(
            f"The transformer in {folder} is not the one that the model was trained with. "
            "Put those weights back, or train the model again."
        )
    prepared = [own.prefix + (text.lower() if own.lowercase else text) for text in texts]
    pooling = own.pooling or transformer.settings_of(folder)["pooling"]
    return transformer.embed(folder, own.file, prepared, pooling, own.length)


def _digest(folder: Path, file: str) -> str:
    paths = (folder / file, folder / "tokenizer.json")
    return "".join(_file_hash(path, path.stat().st_mtime_ns)[:32] for path in paths)


@cache
def _file_hash(path: Path, _written: int) -> str:
    return sha256(path)


EMBEDDINGS = Features(
    "embeddings",
    reads="texts",
    options=("model", "file"),
    learn=lambda view: SentenceEmbeddings.named(**view.spec.options).fit(view.corpus),
    blank=lambda view: view.corpus.empty(),
    relearns=False,
    installed=transformer.embeddings_are_installed,
    **look("Sentence embeddings", "#009E73", "P"),
)
