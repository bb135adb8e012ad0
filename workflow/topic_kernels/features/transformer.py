"""A pretrained sentence transformer: finding its files, reading its config, and running it."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from topic_kernels.arrays import Array
from topic_kernels.errors import InputError
from topic_kernels.kernels.blocks import thread_count
from topic_kernels.progress import progress

BATCH_TEXTS = 16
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

    wanted: dict[str, Any] = {"revision": revision, "allow_patterns": ["*.json", *needed]}
    with suppress(OSError):
        folder = Path(snapshot_download(model, local_files_only=True, **wanted))
        if all((folder / name).is_file() for name in needed):
            return folder
    return Path(snapshot_download(model, **wanted))


def original_of(folder: Path) -> Path:
    """An export to ONNX may lack sentence-transformers' config, but it names where it came from."""
    if not any(
        (folder / name).exists()
        for name in ("modules.json", "sentence_bert_config.json", "1_Pooling")
    ):
        with suppress(OSError, ValueError, KeyError):
            return _from_hub(_config(folder, "config.json")["_name_or_path"], ["modules.json"])
    return folder


def settings_of(folder: Path) -> dict[str, Any]:
    """Its `pooling`, `length`, `prefix` and `lowercase`, as sentence-transformers reads them."""
    modules = {one["type"].rpartition(".")[2]: one for one in _config(folder, "modules.json")}
    if others := modules.keys() - {"Transformer", "Pooling", "Normalize"}:
        raise InputError(f"{folder} has a {min(others)} layer, which is not run. Choose another.")
    pooling = _config(folder, f"{modules.get('Pooling', {}).get('path', '1_Pooling')}/config.json")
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
    length, lowercase = bert.get("max_seq_length"), bert.get("do_lower_case", False)
    return {"pooling": modes[0], "length": length, "prefix": prefix, "lowercase": lowercase}


def embed(folder: Path, file: str, texts: Sequence[str], pooling: str, length: int | None) -> Array:
    """A vector of unit length for each text, of which at most `length` tokens are read."""
    session, tokenizer = _loaded(folder, file, length)
    order = np.argsort([len(text) for text in texts])  # a batch is padded to its longest text
    rows = np.empty((len(texts), _config(folder, "config.json")["hidden_size"]), np.float32)
    with progress("Embedding the texts", len(texts)) as advance:
        for top in range(0, len(texts), BATCH_TEXTS):
            batch = order[top : top + BATCH_TEXTS]
            encoded = tokenizer.encode_batch([texts[row] for row in batch])
            ids, mask, types = np.array(
                [[e.ids, e.attention_mask, e.type_ids] for e in encoded]
            ).swapaxes(0, 1)
            given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}
            vectors = session.run(None, {one.name: given[one.name] for one in session.get_inputs()})
            for row, tokens, real in zip(batch, vectors[0], mask, strict=True):
                rows[row] = POOLINGS[pooling](tokens[real > 0])
            advance(len(batch))
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@cache
def _loaded(folder: Path, file: str, length: int | None) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count()  # or it takes every core, whatever it was given
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    own_limit = _config(folder, "tokenizer_config.json").get("model_max_length", MOST_TOKENS)
    tokenizer.enable_truncation(length or int(min(own_limit, MOST_TOKENS)))
    tokenizer.enable_padding(pad_id=_config(folder, "config.json").get("pad_token_id") or 0)
    return onnxruntime.InferenceSession(folder / file, options, ["CPUExecutionProvider"]), tokenizer


def _config(folder: Path, name: str) -> Any:
    return json.loads((folder / name).read_bytes()) if (folder / name).is_file() else {}
