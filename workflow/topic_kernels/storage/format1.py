"""Rewrites the tree of a format 1 file, which held each object's attributes, as format 2.

The names here are those of release 0.1.0. They never follow changes to the code.
"""

from collections.abc import Callable
from typing import Any

from topic_kernels.storage.format1_models import method_from_trained_model

Fields = dict[str, Any]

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
            return _object(name, {key: migrated(item) for key, item in state.items()})
        case dict():
            return {key: migrated(item) for key, item in node.items()}
    return node


def _object(name: str, state: Fields) -> dict[str, Any]:
    if name not in _ESTIMATORS | _OTHERS:  # a user's class, which stores its attributes as they are
        return {"class": name, "fields": state}
    settings = {key: state[key] for key in state if name in _ESTIMATORS and key == key.strip("_")}
    fields = {key.strip("_"): state[key] for key in state if key not in settings}
    if name in _CHANGES:
        name, fields = _CHANGES[name](fields)
    return {"class": name, "settings": settings, "fields": fields}
