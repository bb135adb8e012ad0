"""A method's lead in accuracy over the best of its rivals, on each data set."""

import pandas as pd

from topic_kernels.analysis.convergence import converged
from topic_kernels.analysis.estimates import difference
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import CELL, beside, pick, scores_of
from topic_kernels.errors import InputError
from topic_kernels.study.schema.report import LeadEntry


def find_leads(entry: LeadEntry, results: Results) -> pd.DataFrame:
    """A row for each method `a` and training size, on the data sets where some of `b` ran.

    It sets the method against its most accurate `rival`, a kernel. Accuracies lie in 0..1. `low`
    and `high` are the 95% interval of `lead`. They are also those of a claim that the method beats
    these rivals, so that a lead is the same number wherever it is shown.
    """
    scores = scores_of(entry, results)
    ours, rivals, leads = pick(scores, entry.a), pick(scores, entry.b), []
    for _, own in ours.groupby(CELL, sort=False):
        first = own.iloc[0]
        there = rivals[rivals["dataset"] == first["dataset"]]
        there = there[there["train_size"] == first["train_size"]]
        # Where the rivals read several kinds of features, the method meets them on its own.
        alike = there[there["features"] == first["features"]]
        if len(there):
            leads.append(_lead(own, alike if len(alike) else there, entry.measure))
    if not leads:
        raise InputError("`a` and `b` ran on no common data set. Check them against `experiments`.")
    return pd.DataFrame(leads)


def _lead(own: pd.DataFrame, rivals: pd.DataFrame, measure: str) -> dict[str, object]:
    pairs = [beside(own, one, ["split"], measure) for _, one in rivals.groupby(CELL, sort=False)]
    gaps = [difference(a, b, measure) for a, b in pairs]
    gap, (a, b) = min(zip(gaps, pairs, strict=True), key=lambda one: one[0].mean)
    first, (ours, theirs), (low, high) = a.iloc[0], gap.parts, gap.interval()
    return {
        **{key: first.get(key) for key in ("dataset", "features", "kernel", "train_per_class")},
        "rival": b["kernel"].iloc[0],
        "ours": ours,
        "theirs": theirs,
        "lead": gap.mean,
        "low": low,
        "high": high,
        "converged": converged(a) and converged(b),
    }
