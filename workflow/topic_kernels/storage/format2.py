"""Rewrites the tree of a format 2 file as format 3. No object is made here."""

from collections.abc import Callable
from functools import partial
from typing import Any

from topic_kernels.utils.digests import digests

Node = dict[str, Any]

_REFITTED = ("KernelSVC", "Majority", "NaiveBayes", "LinearTfidf")
_ORIGIN = (
    *("format", "encoding", "delimiter", "sheet", "columns", "text_columns", "label_column"),
    *("id_column", "context_column", "first_index", "blank_rows", "skipped_files", "hidden"),
    *("warnings", "classes_set_aside"),
)
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"


def _object(name: str, /, **fields: Any) -> Node:
    return {"class": name, "fields": fields}


def _tfidf(patterns: list[str], runs: list[int], node: Node) -> Node:
    """Its class stood for a way of splitting texts, which is now spelt out."""
    old = node["fields"]
    terms, repairs = old["terms"].split("\n"), {"tuple": [{"tuple": ["’", "'"]}]}
    finder = _object(
        "Splitter", patterns={"tuple": patterns}, repairs=repairs, runs={"tuple": runs}
    )
    limits = {name: old[name] for name in ("min_documents", "max_terms")}
    return _object(
        "TermTfidf",
        counter=_object("TermCounter", finder=finder, digests=digests(terms), **limits),
        weighting=_object("TfidfWeighting", n_columns=len(terms), idf=old["idf"]),
    )


def _ngrams(node: Node) -> Node:
    old = node["fields"]
    terms = digests(old["vocabulary"])
    return _object("TermCounter", finder=old["tokenizer"], longest=old["longest"], digests=terms)


def _corpus(node: Node) -> Node:
    """Its dictionary of notes becomes an `Origin`."""
    fields = dict(node["fields"])
    notes = dict(fields.pop("notes")["dict"])
    origin = {key: notes[key] for key in _ORIGIN if key in notes}
    if "test" in notes:
        origin["test"] = {"class": "FurtherFile", "fields": dict(notes["test"]["dict"])}
    if "added" in notes:
        old = dict(notes["added"]["dict"])
        added = dict.fromkeys(["rows", "unlabelled"], old["documents"])
        added |= {"file": old["file"], "text_columns": old["columns"] or []}
        origin["added"] = {"class": "FurtherFile", "fields": added}
    fields["labels"] = {"labels": fields["labels"]}
    fields["origin"] = {"class": "Origin", "fields": origin}
    return {"class": "Corpus", "fields": fields | {"image_shape": notes.get("image_shape")}}


def _intake(node: Node) -> Node:
    fields = {name: value for name, value in node["fields"].items() if name != "format"}
    return {"class": "InputSchema", "fields": fields}


def _method(method: Node) -> Node:
    """Ridge, which gives logits, had no calibration. A user's classifier gave only margins."""
    fields = method["fields"]
    fields["schema"] = fields.pop("intake")
    if fields["classifier"]["class"] == "KernelRidgeClassifierCV":
        softmax = {"step": 0.0, "slope": 1.0, "knee": None}
        fields["calibration"] = {"class": "Calibration", "fields": softmax}
    elif fields.get("calibration") and fields["classifier"]["class"] not in _REFITTED:
        fields["calibration"]["fields"]["margin_only"] = True
    return method


def _ensemble(node: Node) -> Node:
    """It had one back end, which is no longer the default."""
    return node | {"settings": node["settings"] | {"backend": "tomotopy"}}


def _ridge(node: Node) -> Node:
    """It had one loss and one label a row, and did not note how many rows it left out."""
    added = (
        {"loss": "squared", "n_left_out": None, "rule": None, "form": None}
        if node["fields"]
        else {}
    )
    return node | {"fields": node["fields"] | added}


def _topic_classifier(node: Node) -> Node:
    """It took one label a row."""
    return node | {"fields": node["fields"] | ({"form": None} if node["fields"] else {})}


# By the class's name in format 2. Each gets a node whose own fields are migrated already.
_CHANGES: dict[str, Callable[[Node], Node]] = {
    "Corpus": _corpus,
    "Intake": _intake,
    "KernelRidgeClassifierCV": _ridge,
    "Method": _method,
    "WordTfidf": partial(_tfidf, [rf"[\w--{_UNSPACED}]+|\X", f"(?=({_UNSPACED}{{2}}))"], []),
    "CharacterTfidf": partial(_tfidf, [".+"], [3, 4, 5]),
    "Ngrams": _ngrams,
    "TopicClassifier": _topic_classifier,
    "TopicEnsemble": _ensemble,
}


def migrated(node: Any) -> Any:
    if isinstance(node, list):
        return [migrated(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: migrated(item) for key, item in node.items()}
    match node:
        case {"class": str(name), "fields": dict()} if name in _CHANGES:
            return _CHANGES[name](node)
    return node
