"""The classifier that a protocol asks for, and how its predictions are scored."""

from typing import Any

import numpy as np
from sklearn import metrics

from topic_kernels.arrays import Array
from topic_kernels.study.baselines import LinearTfidf, Majority, NaiveBayes
from topic_kernels.study.names import terms_of
from topic_kernels.svm.estimators import KernelSVC, KernelSVCCV

_WORD_BASELINES = {"naive-bayes": NaiveBayes, "tfidf-linear": LinearTfidf}
_SHARED = ("multiclass", "class_weight", "scale", "approximate", "landmarks", "memory_gb")


def make_classifier(kernel: str, tuning: str, protocol: dict[str, Any], seed: int) -> Any:
    if kernel == "majority":
        return Majority()
    if kernel in _WORD_BASELINES:
        balanced = protocol["class_weight"] == "balanced"
        folds = protocol["folds"] if tuning == "tuned" else None
        return _WORD_BASELINES[kernel](balanced, folds, protocol["scoring"], seed)
    shared = {key: protocol[key] for key in _SHARED}
    shared.update(diagnostics=protocol["diagnostics"], random_state=seed)
    name = "+".join(term for term, _ in terms_of(kernel))
    if tuning == "tuned":
        return KernelSVCCV(
            name,
            param_grid=protocol["grid"].get(kernel),
            cv=protocol["folds"],
            scoring=protocol["scoring"],
            solver=protocol["solver"],
            search_rows=protocol["search_rows"],
            **shared,
        )
    is_tmk = name in ("tmk", "tmk-sqrt", "tmk-unscaled")
    return KernelSVC(name, sigma2=protocol["default_width"] if is_tmk else None, **shared)


def fit_classifier(classifier: Any, rows: Any, labels: Array, groups: Array) -> Any:
    """Fit, keeping the repeats of a document in one fold of any search."""
    if isinstance(classifier, KernelSVC):
        return classifier.fit(rows, labels)
    return classifier.fit(rows, labels, groups=groups)


def accuracy_measures(truth: Array, predicted: Array) -> dict[str, float]:
    codes = np.unique(np.concatenate([truth, predicted]), return_inverse=True)[1].reshape(2, -1)
    _, recall, f1, support = metrics.precision_recall_fscore_support(*codes, zero_division=0)
    return {
        "accuracy": float(np.mean(truth == predicted)),
        "macro_f1": float(f1.mean()),
        "balanced_accuracy": float(recall[support > 0].mean()),
    }


def detection_measures(truth: Array, predicted: Array, confidence: Array) -> dict[str, float]:
    """For one class against the rest: masks of that class, and scores that rise with it."""
    return {
        "f1": float(metrics.f1_score(truth, predicted, zero_division=0)),
        "average_precision": float(metrics.average_precision_score(truth, confidence)),
    }
