"""The entries under `claims`, by their `test`. docs/claims.md explains the tests."""

import math
from typing import Annotated, ClassVar, Literal

from pydantic import Field, PositiveFloat

from topic_kernels.study.schema.base import (
    Column,
    Distinct,
    Measure,
    Model,
    Selection,
    WithExperiment,
    listed,
)

Steps = Annotated[Distinct[str | int], Field(min_length=2)]


class BaseClaim(Model):
    """Each test has an `allowed_range` of effects, which for a `ratio` are logarithms."""

    statement: str
    source: str = ""
    family: str | None = None
    where: WithExperiment[Selection]
    measure: Measure = "accuracy"
    ratio: bool = False
    datasets: ClassVar[list[str]] = []
    topics: ClassVar[list[str]] = []
    plain_scale: ClassVar = "difference"

    @property
    def experiments(self) -> list[str]:
        return listed(self.where["experiment"])

    @property
    def scale(self) -> str:
        """What kind of number the effect is."""
        return "ratio" if self.ratio else self.plain_scale


class ClaimOfSides(BaseClaim):
    a: Selection
    b: Selection


class OrderClaim(ClaimOfSides):
    """`a` is greater, or less, than `b`."""

    test: Literal["greater", "less"]

    @property
    def allowed_range(self) -> tuple[float, float]:
        return (0.0, math.inf) if self.test == "greater" else (-math.inf, 0.0)


class MarginClaim(ClaimOfSides):
    """`a` is within `margin` of `b`, or is not less than `b` by more than `margin`."""

    test: Literal["equivalent", "not-less"]
    margin: PositiveFloat

    @property
    def allowed_range(self) -> tuple[float, float]:
        return -self.margin, self.margin if self.test == "equivalent" else math.inf


class RisingClaim(BaseClaim):
    """The measure rises `along` one column's values, in their order."""

    test: Literal["rises"]
    along: dict[Column, Steps] = Field(min_length=1, max_length=1)
    allowed_range: ClassVar = (0.0, math.inf)
    plain_scale: ClassVar = "slope"


class ShrinkingClaim(ClaimOfSides):
    """The lead of `a` over `b` falls `along` one column's values, in their order."""

    test: Literal["shrinks"]
    along: dict[Column, Steps] = Field(min_length=1, max_length=1)
    allowed_range: ClassVar = (-math.inf, 0.0)
    plain_scale: ClassVar = "slope"


class FloorClaim(BaseClaim):
    """No fit's measure is below `threshold`."""

    test: Literal["never-below"]
    threshold: float
    scale: ClassVar[str] = "minimum"

    @property
    def allowed_range(self) -> tuple[float, float]:
        return self.threshold, math.inf


Claim = Annotated[
    OrderClaim | MarginClaim | RisingClaim | ShrinkingClaim | FloorClaim,
    Field(discriminator="test"),
]
