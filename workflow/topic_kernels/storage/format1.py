"""Rewrites the tree of a format 1 file, which held each object's attributes, as format 2.

The names here are those of release 0.1.0. They never follow changes to the code.
"""

from collections.abc import Callable
from typing import Any

# Rewrites a format 1 `TrainedModel` as a `Method`. Both are trees, and no object is made here.

Fields = dict[str, Any]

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


def method_from_trained_model(old: Fields) -> tuple[str, Fields]:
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
    return "Method", {
        **{name: old[name] for name in ("features", "kernel", "release")},
        "intake": _object("Intake", **{name: old[name] for name in _INTAKE}),
        "specs": _dict(specs),
        "learned": _dict(learned),
        "inputs": {"tuple": inputs},
        "classifier": classifier,
        "report": report,
    }


def _input(term: str, features: str, words: str) -> Fields:
    kernel, _, view = term.partition("@")
    if kernel in (*_BASELINES, "tfidf"):
        named = "" if kernel in _BASELINES else kernel
        return _object("Input", kernel=named, features=words, needs="counts")
    needs = "distributions" if kernel in _ON_DISTRIBUTIONS else "vectors"
    if kernel.startswith("fisher"):
        needs = "fisher"
    return _object("Input", kernel=kernel, features=view or features, needs=needs)


def _spec(entry: Fields) -> Fields:
    shared = {"options": entry["options"], "context": entry["context"]}
    if "model" in entry:
        return _object("FeatureSpec", kind="topics", models={"tuple": entry["model"]}, **shared)
    if "of" in entry:
        return _object("FeatureSpec", kind=entry["take"], parts={"tuple": [entry["of"]]}, **shared)
    blocks = _items(entry["blocks"])
    parts, weights = {"tuple": list(blocks)}, {"tuple": list(blocks.values())}
    return _object("FeatureSpec", kind="blocks", parts=parts, weights=weights, **shared)


def _object(name: str, /, **fields: Any) -> Fields:
    return {"class": name, "fields": fields}


def _dict(items: Fields) -> Fields:
    return {"dict": [list(pair) for pair in items.items()]}


def _items(node: Fields) -> Fields:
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
# For classes whose fields have changed by more than their spelling: the new class and fields.
_CHANGES: dict[str, Callable[[Fields], tuple[str, Fields]]] = {
    "TrainedModel": method_from_trained_model,
}


def migrated(node: Any) -> Any:
    match node:
        case list():
            return [migrated(item) for item in node]
        case {"class": name, "state": dict(state)}:
            return _converted(name, {key: migrated(item) for key, item in state.items()})
        case dict():
            return {key: migrated(item) for key, item in node.items()}
    return node


def _converted(name: str, state: Fields) -> dict[str, Any]:
    if name not in _ESTIMATORS | _OTHERS:  # a user's class, which stores its attributes as they are
        return {"class": name, "fields": state}
    settings = {key: state[key] for key in state if name in _ESTIMATORS and key == key.strip("_")}
    fields = {key.strip("_"): state[key] for key in state if key not in settings}
    if name in _CHANGES:
        name, fields = _CHANGES[name](fields)
    return {"class": name, "settings": settings, "fields": fields}
