"""How kernels, features and records are named. Planning reads this, so it imports no numerics."""

from typing import Any

# Not kernels, but listed among them so that they meet the same splits.
BASELINES = ("majority", "naive-bayes", "tfidf-linear")
BUILT_IN_FEATURES = ("raw", "context")
RECORD_FILES = {
    "scores": "scores.csv",
    "costs": "costs.csv",
    "surfaces": "surfaces.parquet",
    "predictions": "predictions.parquet",
}


def terms_of(kernel: str) -> list[tuple[str, str]]:
    """Each term of a sum, with the features that it names ("" for the run's own).

    >>> terms_of("tmk+rbf@raw")
    [('tmk', ''), ('rbf', 'raw')]
    """
    return [(name, view) for name, _, view in (term.partition("@") for term in kernel.split("+"))]


def ingredients(name: str, entries: dict[str, Any]) -> dict[str, Any]:
    """The entries that the features `name` are made from, its own included."""
    if name in BUILT_IN_FEATURES:
        return {}
    found = {name: entries[name]}
    for part in parts_of(entries[name]):
        found |= ingredients(part, entries)
    return found


def ingredients_of_run(run: dict[str, Any], entries: dict[str, Any]) -> dict[str, Any]:
    """The entries behind a run's features, and behind the other views that its kernels name."""
    views = [view for kernel in run["kernels"] for _, view in terms_of(kernel) if view]
    found: dict[str, Any] = {}
    for name in (run["features"], *views):
        found |= ingredients(name, entries)
    return found


def parts_of(entry: dict[str, Any]) -> list[str]:
    return [entry["of"]] if "of" in entry else list(entry.get("blocks", ()))
