"""Readings: the ways to fill in what a source leaves open, and what each does to a method."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, TypeAlias

from topic_kernels.features.base import FeatureSpec
from topic_kernels.study.jobs import Arm, Run
from topic_kernels.study.matching import MethodColumns, matching, method_of
from topic_kernels.study.schema.protocol import (
    ALL_CHANGES,
    AS_WRITTEN,
    ONE_CHANGE,
    Choice,
    Diagnosis,
    Option,
    Rereading,
    Tolerance,
)

# The (choice, option) pairs that depart from the experiments as written, in the config's order.
Reading: TypeAlias = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Specification:
    """The config's `choices`, `readings`, `tolerance` and `diagnoses`."""

    choices: dict[str, Choice] = field(default_factory=dict)
    named: dict[str, dict[str, str]] = field(default_factory=dict)
    tolerance: Tolerance = field(default_factory=Tolerance)
    diagnoses: dict[str, Diagnosis] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [AS_WRITTEN, *self.named]

    def reading(self, name: str) -> Reading:
        given = {} if name == AS_WRITTEN else self.named[name]
        pairs = ((one, given.get(one, choice.written)) for one, choice in self.choices.items())
        return tuple(pair for pair in pairs if pair[1] != self.choices[pair[0]].written)

    def changes_to(self, methods: list[MethodColumns]) -> Reading:
        """Every option that would change one of the methods."""
        return tuple(
            (name, option)
            for name, choice in self.choices.items()
            for option, entry in list(choice.options.items())[1:]
            if any(matching(methods, where) for where in entry.where)
        )

    def readings_of(self, methods: list[MethodColumns], under: Iterable[str]) -> list[Reading]:
        """The readings that the names `under` stand for, as far as these methods can tell."""
        changes, found = self.changes_to(methods), list[Reading]()
        for name in under:
            if name == ALL_CHANGES:
                found += _combinations(changes)
            elif name == ONE_CHANGE:
                found += [(change,) for change in changes]
            else:
                found.append(within(self.reading(name), changes))
        return list(dict.fromkeys(found))

    def applied(self, reading: Reading, arm: Arm, specs: dict[str, FeatureSpec]) -> Arm:
        """What is fitted for `arm` under a reading. Features that it derives join `specs`."""
        for choice, name in reading:
            option = self.choices[choice].options[name]
            arm = replace(
                arm,
                fitted_features=_swapped(arm.fitted_features, option, f"{choice}={name}", specs),
                fitted_kernel=option.kernels.get(arm.fitted_kernel, arm.fitted_kernel),
                settings=replace(arm.settings, **option.protocol.fitting()),
            )
        # A config gives a grid and asks for a spectrum under the kernel's written name.
        grid, spectrum = arm.settings.grid, arm.settings.spectrum
        own_grid = {arm.fitted_kernel: grid[arm.kernel]} if arm.kernel in grid else {}
        own_spectrum = [arm.fitted_kernel] if arm.kernel in spectrum else []
        return replace(arm, settings=replace(arm.settings, grid=own_grid, spectrum=own_spectrum))

    def reread(
        self, origin: Run, asked: list[Rereading], specs: dict[str, FeatureSpec], **settings: Any
    ) -> Run:
        """The run `origin` under the readings asked for, with only the methods that they change.

        `specs` are the config's features, and `settings` the rereading experiment's own keys.
        """
        known, arms = dict(specs), list[Arm]()
        for arm in origin.arms:
            method = method_of(origin, arm)
            under = [name for one in asked if matching([method], one.where) for name in one.under]
            arm = replace(arm, settings=replace(arm.settings, **settings))
            for reading in filter(None, self.readings_of([method], under)):
                changed = self.applied(reading, arm, known)
                arms.append(replace(changed, variant=variant_under(reading, method)))
        return replace(
            origin,
            variant=".".join(filter(None, [origin.experiment, origin.variant])),
            rereads=origin.experiment,
            arms=arms,
            derived={name: spec for name, spec in known.items() if name not in specs},
        )


def within(reading: Reading, changes: Reading) -> Reading:
    return tuple(change for change in reading if change in changes)


def spelled(reading: Reading) -> str:
    return " ".join(f"{choice}={option}" for choice, option in reading)


def variant_under(reading: Reading, method: Mapping[str, str]) -> str:
    """The `variant` in scores.csv of a method that was fitted again. Stored runs rely on it."""
    return " ".join(filter(None, [method["experiment"], method["variant"], spelled(reading)]))


def _combinations(changes: Reading) -> Iterator[Reading]:
    by_choice: dict[str, list[Reading]] = {}
    for change in changes:
        by_choice.setdefault(change[0], [()]).append((change,))
    return (sum(parts, ()) for parts in product(*by_choice.values()))


def _swapped(name: str, option: Option, suffix: str, specs: dict[str, FeatureSpec]) -> str:
    """The features `name` with the option's replacements, however deep among their parts."""
    if name in option.features or name not in specs:
        return option.features.get(name, name)
    parts = tuple(_swapped(part, option, suffix, specs) for part in specs[name].parts)
    if parts == specs[name].parts:
        return name
    specs[f"{name} {suffix}"] = replace(specs[name], parts=parts)
    return f"{name} {suffix}"
