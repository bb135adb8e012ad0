"""Scores under another reading: each fit that it changes gives way to the one made under it."""

from functools import cached_property

import pandas as pd

from topic_kernels.study.matching import Method
from topic_kernels.study.readings import Reading, Specification, variant_under, within
from topic_kernels.study.schema.readings import ALL_CHANGES

_METHOD = ["experiment", "dataset", "features", "kernel", "method", "tuning", "variant"]
_FIT = ["dataset", "method", "tuning", "train_size", "split"]


class Reread:
    """Some rows of scores as written, and the same fits under every reading that was run.

    Args:
        written: the rows, from `with_derived`.
        scores: all the run's rows, among which the other fits are looked for.
    """

    def __init__(
        self, written: pd.DataFrame, scores: pd.DataFrame, specification: Specification
    ) -> None:
        self.written, self.specification = written, specification
        self.scores = scores[scores["dataset"].isin(written["dataset"])]
        groups = written.groupby(_METHOD, sort=False)
        self.methods: list[Method] = [dict(zip(_METHOD, key, strict=True)) for key, _ in groups]
        self._method_of_row = groups.ngroup().tolist()
        self._changes = [specification.changes_to([method]) for method in self.methods]

    @cached_property
    def changes(self) -> Reading:
        """Every option that would change one of the rows."""
        return self.specification.changes_to(self.methods)

    def named(self, name: str) -> Reading:
        """A named reading, without the options that change none of the rows."""
        return within(self.specification.reading(name), self.changes)

    def readings(self) -> list[Reading]:
        """Those that the run has all the fits for, beginning with the one as written."""
        every = self.specification.readings_of(self.methods, [ALL_CHANGES])
        return [reading for reading in every if self.labels(reading) is not None]

    def under(self, reading: Reading) -> pd.DataFrame | None:
        """The rows under their written names, or None if the run lacks one of the fits."""
        labels = self.labels(reading)
        if labels is None:
            return None
        rows = self.scores.loc[labels].set_axis(self.written.index)
        return rows.assign(experiment=self.written["experiment"], variant=self.written["variant"])

    def labels(self, reading: Reading) -> list[int] | None:
        """For each row, the label in `scores` of its fit under the reading."""
        variants = [
            variant_under(own, method) if (own := within(reading, changes)) else None
            for method, changes in zip(self.methods, self._changes, strict=True)
        ]
        labels = []
        for (label, *fit), method in zip(self._fits, self._method_of_row, strict=True):
            found = self._stored.get((*fit, variants[method])) if variants[method] else label
            if found is None:
                return None
            labels.append(found)
        return labels

    @cached_property
    def _fits(self) -> list[tuple[int, ...]]:
        return list(self.written[_FIT].itertuples(name=None))

    @cached_property
    def _stored(self) -> dict[tuple[object, ...], int]:
        """Of a fit that two experiments hold, the first, which may have measured more."""
        rows = self.scores[[*_FIT, "variant"]].drop_duplicates()
        return dict(zip(rows.itertuples(index=False, name=None), rows.index, strict=True))
