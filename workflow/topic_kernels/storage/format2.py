"""Rewrites the tree of a format 2 file as format 3. No object is made here."""

from collections.abc import Callable
from typing import Any

Node = dict[str, Any]

_REFITTED = ("KernelSVC", "Majority", "NaiveBayes", "LinearTfidf")


def _with_calibration(method: Node) -> Node:
    """Ridge, which gives logits, had no calibration. A user's classifier gave only margins."""
    fields = method["fields"]
    if fields["classifier"]["class"] == "KernelRidgeClassifierCV":
        softmax = {"step": 0.0, "slope": 1.0, "knee": None}
        fields["calibration"] = {"class": "Calibration", "fields": softmax}
    elif fields.get("calibration") and fields["classifier"]["class"] not in _REFITTED:
        fields["calibration"]["fields"]["margin_only"] = True
    return method


# By the class's name in format 2. Each gets a node whose own fields are migrated already.
_CHANGES: dict[str, Callable[[Node], Node]] = {"Method": _with_calibration}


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
