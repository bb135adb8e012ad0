"""Sentence embeddings from a pretrained transformer, run on the ONNX runtime."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from topic_kernels import storage
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.features.base import Features
from topic_kernels.registry import look
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array
from topic_kernels.utils.compiled import thread_count
from topic_kernels.utils.files import cached_path, keep, sha256
from topic_kernels.utils.progress import progress

MOST_TOKENS = 8192  # some tokenisers state no limit of their own

# From a text's vectors, tokens x dimensions. Its scale does not matter.
POOLINGS: dict[str, Callable[[Array], Array]] = {
    "mean": lambda tokens: tokens.sum(axis=0),
    "mean_sqrt_len": lambda tokens: tokens.sum(axis=0),
    "weightedmean": lambda tokens: np.arange(1, len(tokens) + 1) @ tokens,
    "max": lambda tokens: tokens.max(axis=0),
    "cls": lambda tokens: tokens[0],
    "lasttoken": lambda tokens: tokens[-1],
}


def embeddings_are_installed() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub")))


def folder_of(model: str, file: str, revision: str | None = None) -> Path:
    """The folder of that name, or else the local copy from the hub, downloaded if there is none."""
    if not embeddings_are_installed():
        raise InputError(
            "Embeddings need an extra. Install it: pip install 'topic-kernels[embeddings]'"
        )
    needed = [file, "config.json", "tokenizer.json", "tokenizer_config.json"]
    try:
        folder = Path(model) if Path(model).is_dir() else _from_hub(model, needed, revision)
    except (OSError, ValueError) as error:
        raise InputError(
            f"{model!r} is no folder, and could not be fetched from the Hugging Face hub "
            f"({error}). Check the name and the connection, or give a folder."
        ) from error
    for name in needed:
        if not (folder / name).is_file():
            raise InputError(
                f"{model} has no {name}. Give a sentence transformer that was exported to ONNX, "
                "and name its ONNX file with the option `file`."
            )
    return folder


def _from_hub(model: str, needed: list[str], revision: str | None = None) -> Path:
    from huggingface_hub import snapshot_download

    patterns = ["*.json", *needed]
    fetched = partial(snapshot_download, model, revision=revision, allow_patterns=patterns)
    with suppress(OSError):
        folder = Path(fetched(local_files_only=True))
        if all((folder / name).is_file() for name in needed):
            return folder
    return Path(fetched())


_CONFIG_FILES = ["modules.json", "sentence_bert_config.json", "1_Pooling/config.json"]


class Reading(NamedTuple):
    """How a transformer reads a text. With no `length`, the tokeniser's own limit holds."""

    pooling: str
    length: int | None
    prefix: str = ""
    lowercase: bool = False


# By the name of an export's original. The default needs no second download, even as a folder.
_READINGS = {"sentence-transformers/all-MiniLM-L6-v2": Reading("mean", 256)}


def reading_of(folder: Path, on_hub: str | None = None) -> Reading:
    """From sentence-transformers' config, which is never guessed. `on_hub` names the folder there.

    An export to ONNX may lack that config, but it names its original, which has it.
    """
    original, source = _config(folder, "config.json").get("_name_or_path"), folder
    has_config = any((folder / name).is_file() for name in _CONFIG_FILES)
    if original in _READINGS and not _pooling_config(folder):
        return _READINGS[original]
    try:
        if on_hub and has_config:  # a broken download may have left only some of the files
            source = _from_hub(on_hub, _CONFIG_FILES, folder.name)
        elif on_hub and original:
            source = _from_hub(original, _CONFIG_FILES)
    except (OSError, ValueError) as error:
        raise InputError(
            f"The config of {on_hub} could not be fetched from the Hugging Face hub ({error}). "
            "Check the connection, or give a folder."
        ) from error
    if not _pooling_config(source):
        raise InputError(
            f"{folder} does not say how its tokens are pooled. Give a folder that also holds the "
            "transformer's 1_Pooling/config.json and sentence_bert_config.json."
        )
    return settings_of(source)


def _pooling_config(folder: Path) -> Any:
    paths = [one["path"] for one in _config(folder, "modules.json") if "Pooling" in one["type"]]
    return _config(folder, f"{paths[0] if paths else '1_Pooling'}/config.json")


def settings_of(folder: Path) -> Reading:
    """What the folder's own files say, as sentence-transformers reads them."""
    modules = {one["type"].rpartition(".")[2] for one in _config(folder, "modules.json")}
    if others := modules - {"Transformer", "Pooling", "Normalize"}:
        raise InputError(f"{folder} has a {min(others)} layer, which is not run. Choose another.")
    pooling = _pooling_config(folder)
    flags = [
        key.removeprefix("pooling_mode_")
        for key in pooling
        if key.startswith("pooling_mode_") and pooling[key]
    ]
    modes = np.atleast_1d(
        pooling.get("pooling_mode") or flags or ([] if pooling else "mean")
    ).tolist()
    modes = [mode.removesuffix("_tokens").removesuffix("_token") for mode in modes]
    about, bert = (
        _config(folder, f"{name}.json")
        for name in ("config_sentence_transformers", "sentence_bert_config")
    )
    prefix = about.get("prompts", {}).get(about.get("default_prompt_name"), "")
    if (
        len(modes) != 1
        or modes[0] not in POOLINGS
        or (prefix and pooling.get("include_prompt") is False)
    ):
        raise InputError(
            f"{folder} pools its tokens by {pooling}, which is not supported. Choose a transformer "
            f"with one of these: {', '.join(POOLINGS)}."
        )
    return Reading(modes[0], bert.get("max_seq_length"), prefix, bert.get("do_lower_case", False))


def embed(folder: Path, file: str, texts: Sequence[str], pooling: str, length: int | None) -> Array:
    """A vector of unit length for each text, of which at most `length` tokens are read.

    Each text runs alone. No work then goes to padding, and a quantized transformer, which scales
    its numbers to the batch, gives a text the same vector in any company.
    """
    session, tokenizer = _loaded(folder, file, length)
    inputs = [one.name for one in session.get_inputs()]

    def vector(text: str) -> Array:
        tokens = tokenizer.encode(text)
        given = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        outputs = session.run(None, {name: np.array([given[name]], np.int64) for name in inputs})
        return POOLINGS[pooling](outputs[0][0])

    rows = np.empty((len(texts), _config(folder, "config.json")["hidden_size"]), np.float32)
    pool = ThreadPoolExecutor(thread_count())
    with progress("Embedding the texts", len(texts)) as advance, pool:
        for row, found in enumerate(pool.map(vector, texts)):
            rows[row] = found
            advance(1)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@cache
def _loaded(folder: Path, file: str, length: int | None) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the threads take a text each
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    own_limit = _config(folder, "tokenizer_config.json").get("model_max_length", MOST_TOKENS)
    tokenizer.enable_truncation(length or int(min(own_limit, MOST_TOKENS)))
    tokenizer.no_padding()
    return onnxruntime.InferenceSession(folder / file, options, ["CPUExecutionProvider"]), tokenizer


def _config(folder: Path, name: str) -> Any:
    return json.loads((folder / name).read_bytes()) if (folder / name).is_file() else {}


DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers' model, exported to ONNX
QUANTIZED = "onnx/model_quantized.onnx"  # twice as fast, and measured for the default model alone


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
        pooling, length, prefix, lowercase: from the transformer's own config, unless a prefix
            was given.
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
    def named(
        cls,
        model: str = DEFAULT_MODEL,
        file: str | None = None,
        revision: str | None = None,
        prefix: str | None = None,
    ) -> Self:
        """`revision` is a branch, tag or commit on the hub. `prefix` goes before every text."""
        for name, value in ("revision", revision), ("prefix", prefix):
            if not isinstance(value, str | None):
                raise InputError(f"The embeddings' {name} is {value!r}. Write it in quotes.")
        if (is_own := Path(model).is_dir()) and revision:
            raise InputError(f"{model} is a folder, which has no revisions. Leave out `revision`.")
        file = file or (QUANTIZED if model == DEFAULT_MODEL else "onnx/model.onnx")
        folder = folder_of(model, file, revision)
        reading = reading_of(folder, None if is_own else model)
        return cls(
            str(folder.resolve()) if is_own else model,
            file,
            None if is_own else folder.name,
            _digest(folder, file),
            *(reading if prefix is None else reading._replace(prefix=prefix)),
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
    folder = folder_of(own.model, own.file, own.revision)
    if own.digest not in (None, _digest(folder, own.file)):
        raise InputError(
            f"The transformer in {folder} is not the one that the model was trained with. "
            "Put those weights back, or train the model again."
        )
    prepared = [own.prefix + (text.lower() if own.lowercase else text) for text in texts]
    pooling = own.pooling or settings_of(folder).pooling
    return embed(folder, own.file, prepared, pooling, own.length)


def _digest(folder: Path, file: str) -> str:
    paths = (folder / file, folder / "tokenizer.json")
    return "".join(_file_hash(path, path.stat().st_mtime_ns)[:32] for path in paths)


@cache
def _file_hash(path: Path, _written: int) -> str:
    return sha256(path)


EMBEDDINGS = Features(
    "embeddings",
    reads="texts",
    options=("model", "file", "revision", "prefix"),
    learn=lambda view: SentenceEmbeddings.named(**view.spec.options).fit(view.corpus),
    blank=lambda view: view.corpus.empty(),
    relearns=False,
    installed=embeddings_are_installed,
    **look("Sentence embeddings", "#009E73", "P"),
)
