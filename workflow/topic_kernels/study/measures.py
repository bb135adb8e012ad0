"""How a fit's predictions on its test rows are scored."""

import numpy as np
from sklearn.metrics import average_precision_score

from topic_kernels.arrays import Array, Floats

MARGIN_DECIMALS = 9  # equal documents must tie, whichever block their margins were computed in


def measures_of(
    truth: Array, predicted: Array, margins: Floats, positive: str | None = None
) -> dict[str, float]:
    """Accuracy, macro F1 and balanced accuracy; for a `positive` class, its F1 and precision."""
    names, codes = np.unique(np.concatenate([truth, predicted]), return_inverse=True)
    true, given = codes.reshape(2, -1)
    hits, support, answers = (
        np.bincount(some, minlength=len(names)) for some in (true[true == given], true, given)
    )
    f1 = 2 * hits / (support + answers)
    measures = {
        "accuracy": float(np.mean(true == given)),
        "macro_f1": float(f1.mean()),
        "balanced_accuracy": float((hits[support > 0] / support[support > 0]).mean()),
    }
    if positive is not None:
        confidence = np.where(predicted == positive, margins, -margins).round(MARGIN_DECIMALS)
        measures["f1"] = float(f1[names == positive].sum())
        measures["average_precision"] = float(
            average_precision_score(truth == positive, confidence)
        )
    return measures
