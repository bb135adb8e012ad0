"""Whether the scores that an entry of the config selects are among those of some methods."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from topic_kernels.study.jobs import Arm, Run
from topic_kernels.study.schema.base import Output, listed
from topic_kernels.study.schema.claims import BaseClaim
from topic_kernels.study.schema.report import LeadEntry, Number

Entry = Output | BaseClaim | LeadEntry | Number
Where = Mapping[Any, Any]
# What is known of some rows of scores.csv. A column that it lacks matches any value.
MethodColumns = dict[str, Any]


def method_of(run: Run, arm: Arm) -> MethodColumns:
    return (
        {"experiment": run.experiment, "dataset": run.dataset, "features": run.features}
        | {"kernel": arm.kernel, "method": f"{run.features}/{arm.kernel}", "tuning": arm.tuning}
        | {"variant": arm.variant, "multiclass": arm.settings.multiclass}
    )


def methods_of(runs: Iterable[Run]) -> list[MethodColumns]:
    """What the runs will score."""
    return [
        method_of(run, arm)
        | {"train_per_class": size if run.sampling.kind in ("per-class", "pool") else None}
        for run in runs
        for arm, size in product(run.arms, run.sampling.train)
    ]


def selections_of(entry: Entry) -> dict[str, list[Where]]:
    """The selections that an entry has, by their key."""
    keys = (key for key in ("where", "a", "b", "along") if getattr(entry, key, None))
    return {key: listed(getattr(entry, key)) for key in keys}


def combinations(where: Where) -> Iterator[dict[str, Any]]:
    """A selection for each way of taking one value from each of its lists."""
    for values in product(*map(listed, where.values())):
        yield dict(zip(where, values, strict=True))


def matching(methods: list[MethodColumns], where: Where) -> list[MethodColumns]:
    for column, wanted in where.items():
        values = listed(wanted)
        methods = [one for one in methods if column not in one or one[column] in values]
    return methods


def unmatched(entry: Entry, methods: list[MethodColumns]) -> Where | None:
    """The first selection that the entry needs, and that none of the methods meets."""
    return next((one for one, among in _needs(entry, methods) if not matching(among, one)), None)


def _needs(
    entry: Entry, methods: list[MethodColumns]
) -> Iterator[tuple[Where, list[MethodColumns]]]:
    """A table or a figure shows those of a list that there are, but a claim needs them all."""
    yield from (({"experiment": name}, methods) for name in entry.experiments)
    methods = matching(methods, {"experiment": entry.experiments})
    selections = selections_of(entry)
    places = selections.pop("where", [{}])
    sides = [side for some in selections.values() for side in some]
    if isinstance(entry, BaseClaim):
        for place in combinations(entry.where):
            among = matching(methods, place)
            yield place, methods
            yield from ((place | one, among) for side in sides for one in combinations(side))
    elif entry.experiments:
        yield from ((place, methods) for place in places)
        among = [method for place in places for method in matching(methods, place)]
        yield from ((side, among) for side in sides)
