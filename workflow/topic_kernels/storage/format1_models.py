"""Rewrites a format 1 `TrainedModel` as a `Method`. Both are trees, and no object is made here."""

from typing import Any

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
