"""Rewrites the tree of an older file in the next format. No object is made here.

The names here are those of the old releases. They never follow changes to the code.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from topic_kernels.utils.digests import digests

# From format 1, which held each object's attributes, to format 2.

Node = dict[str, Any]

_INTAKE = (
    *("kind", "format", "first_index", "tokenizer", "text_columns", "vocabulary"),
    *("context_column", "context_vocabulary"),
)
_BASELINES = ("majority", "naive-bayes", "tfidf-linear")
_BASELINE_FIELDS = ("classes", "shares", "columns", "weighting", "weights", "intercepts")
_ON_DISTRIBUTIONS = (
    *("tmk", "tmk-sqrt", "tmk-unscaled"),
    *("symmetric-kl", "hellinger", "chi2", "intersection"),
)


def _method_from_trained_model(old: Node) -> Node:
    specs = {name: _spec(_items(entry)) for name, entry in _items(old["entries"]).items()}
    learned = _items(old["fits"])
    words = "raw"
    if old["ngram_vocabulary"]:
        words, longest = f"{old['ngrams']} grams", old["ngrams"]
        specs[words] = _object("FeatureSpec", kind="ngrams", options=_dict({"longest": longest}))
        counted = {"tokenizer": old["tokenizer"], "vocabulary": old["ngram_vocabulary"]}
        learned[words] = _object("Ngrams", **counted, longest=longest)
    inputs = [_input(term, old["features"], words) for term in old["kernel"].split("+")]
    parts = [spec["fields"].get("parts", {"tuple": []})["tuple"] for spec in specs.values()]
    for name in {one["fields"]["features"] for one in inputs}.union(*parts) - specs.keys():
        specs[name] = _object("FeatureSpec", kind=name)  # raw or context, which had no entry

    classifier, fitted = old["classifier"], old["classifier"]["fields"]
    report = _object(
        "FitReport",
        params=fitted.get("params", _dict({})),
        converged=fitted.get("converged"),
        approximate=fitted.get("approximate", False),
        cv_score=fitted.get("best_score"),
        measures=fitted.get("diagnostics", _dict({})),
    )
    if old["kernel"] in _BASELINES:
        kept = {name: fitted[name] for name in _BASELINE_FIELDS if name in fitted}
        classifier = _object(classifier["class"], **kept)
    return {
        **{name: old[name] for name in ("features", "kernel", "release")},
        "intake": _object("Intake", **{name: old[name] for name in _INTAKE}),
        "specs": _dict(specs),
        "learned": _dict(learned),
        "inputs": {"tuple": inputs},
        "classifier": classifier,
        "report": report,
    }


def _input(term: str, features: str, words: str) -> Node:
    kernel, _, view = term.partition("@")
    if kernel in (*_BASELINES, "tfidf"):
        named = "" if kernel in _BASELINES else kernel
        return _object("Input", kernel=named, features=words, needs="counts")
    needs = "distributions" if kernel in _ON_DISTRIBUTIONS else "vectors"
    if kernel.startswith("fisher"):
        needs = "fisher"
    return _object("Input", kernel=kernel, features=view or features, needs=needs)


def _spec(entry: Node) -> Node:
    shared = {"options": entry["options"], "context": entry["context"]}
    if "model" in entry:
        return _object("FeatureSpec", kind="topics", models={"tuple": entry["model"]}, **shared)
    if "of" in entry:
        return _object("FeatureSpec", kind=entry["take"], parts={"tuple": [entry["of"]]}, **shared)
    blocks = _items(entry["blocks"])
    parts, weights = {"tuple": list(blocks)}, {"tuple": list(blocks.values())}
    return _object("FeatureSpec", kind="blocks", parts=parts, weights=weights, **shared)


def _object(name: str, /, **fields: Any) -> Node:
    return {"class": name, "fields": fields}


def _dict(items: Node) -> Node:
    return {"dict": [list(pair) for pair in items.items()]}


def _items(node: Node) -> Node:
    return dict(node["dict"])


_ESTIMATORS = {
    *("LDA", "HDP", "DirectHDP", "HLDA", "PLSI", "MC2"),
    *("FisherScores", "TMKFeatures", "KernelSVC", "KernelSVCCV"),
}
_OTHERS = {
    *("Corpus", "Tokenizer", "ClusterPosterior", "FisherRows", "FisherMetric", "Machine"),
    *("UnscaledVectors", "UnscaledMeasures", "UnitSum", "RangeScaling", "SplineScaling"),
    *("TfidfWeighting", "Views", "CalibratedViews", "SumPreparation", "TopicFit"),
    *("Majority", "NaiveBayes", "LinearTfidf", "TrainedModel"),
}


def from_format_1(node: Any) -> Any:
    match node:
        case list():
            return [from_format_1(item) for item in node]
        case {"class": name, "state": dict(state)}:
            return _converted(name, {key: from_format_1(item) for key, item in state.items()})
        case dict():
            return {key: from_format_1(item) for key, item in node.items()}
    return node


def _converted(name: str, state: Node) -> dict[str, Any]:
    if name not in _ESTIMATORS | _OTHERS:  # a user's class, which stores its attributes as they are
        return {"class": name, "fields": state}
    settings = {key: state[key] for key in state if name in _ESTIMATORS and key == key.strip("_")}
    fields = {key.strip("_"): state[key] for key in state if key not in settings}
    if name == "TrainedModel":
        name, fields = "Method", _method_from_trained_model(fields)
    return {"class": name, "settings": settings, "fields": fields}


# From format 2 to format 3.

_REFITTED = ("KernelSVC", "Majority", "NaiveBayes", "LinearTfidf")
_ORIGIN = (
    *("format", "encoding", "delimiter", "sheet", "columns", "text_columns", "label_column"),
    *("id_column", "context_column", "first_index", "blank_rows", "skipped_files", "hidden"),
    *("warnings", "classes_set_aside"),
)
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"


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


def _with_fields(node: Node, **added: Any) -> Node:
    """An estimator that was not fitted has no fields, and gains none."""
    return node | {"fields": node["fields"] | added} if node["fields"] else node


# By the class's name in format 2. Each gets a node whose own fields are migrated already.
_CHANGES: dict[str, Callable[[Node], Node]] = {
    "Corpus": _corpus,
    "Intake": _intake,
    # It had one loss and one label a row, and did not note how many rows it left out.
    "KernelRidgeClassifierCV": partial(
        _with_fields, loss="squared", n_left_out=None, rule=None, form=None
    ),
    "Method": _method,
    "WordTfidf": partial(_tfidf, [rf"[\w--{_UNSPACED}]+|\X", f"(?=({_UNSPACED}{{2}}))"], []),
    "CharacterTfidf": partial(_tfidf, [".+"], [3, 4, 5]),
    "Ngrams": _ngrams,
    "TopicClassifier": partial(_with_fields, form=None),  # it took one label a row
    "TopicEnsemble": _ensemble,
}


def from_format_2(node: Any) -> Any:
    if isinstance(node, list):
        return [from_format_2(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: from_format_2(item) for key, item in node.items()}
    match node:
        case {"class": str(name), "fields": dict()} if name in _CHANGES:
            return _CHANGES[name](node)
    return node
