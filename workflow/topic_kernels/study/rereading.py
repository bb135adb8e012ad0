"""The runs of an experiment that fits other experiments' methods again, under other readings."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from topic_kernels.features.base import FeatureSpec
from topic_kernels.study.matching import matching, method_of
from topic_kernels.study.readings import Specification, variant_under
from topic_kernels.study.runs import Arm, Run
from topic_kernels.study.schema.protocol import Rereading


def reread(
    experiment: str,
    origin: Run,
    rereadings: list[Rereading],
    specification: Specification,
    settings: Mapping[str, Any],
    specs: Mapping[str, FeatureSpec],
) -> Iterator[Run]:
    """The run `origin` under the readings asked for, unless they change none of its methods.

    `settings` are the experiment's own keys of the protocol, and `specs` the config's features.
    """
    known = dict(specs)
    arms: list[Arm] = []
    for arm in origin.arms:
        method = method_of(origin, arm)
        under = [name for one in rereadings if matching([method], one.where) for name in one.under]
        arm = replace(arm, settings=replace(arm.settings, **settings))
        for reading in filter(None, specification.readings_of([method], under)):
            changed = specification.applied(reading, arm, known)
            arms.append(replace(changed, variant=variant_under(reading, method)))
    if arms:
        yield replace(
            origin,
            experiment=experiment,
            variant=".".join(filter(None, [origin.experiment, origin.variant])),
            rereads=origin.experiment,
            arms=arms,
            derived={name: spec for name, spec in known.items() if name not in specs},
        )
