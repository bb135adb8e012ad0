"""A parameter search's cross-validated scores, averaged over the splits."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from topic_kernels.analysis.results import Results, select
from topic_kernels.errors import InputError
from topic_kernels.study.records import KEY
from topic_kernels.utils.arrays import Floats

_SYMBOLS = {"sigma2": "σ²", "gamma": "γ"}


def parameter_title(name: str) -> str:
    """A kernel's parameter as the papers write it."""
    return _SYMBOLS.get(name, name)


@dataclass(frozen=True, eq=False)
class Surface:
    """Scores over C and the kernel's own settings.

    Attributes:
        C: ascending.
        parameters: the kernel's parameters that the grid varies: none, one or several.
        labels: each setting in words, such as "σ² 0.25" or "degree 2, coef0 0.5".
        values: each setting's value, ascending, where one parameter varies; otherwise its number.
            A grid follows each split's scale, so a value is the median over the splits.
        scores: settings x C, in 0..1.
    """

    C: Floats
    parameters: list[str]
    labels: list[str]
    values: Floats
    scores: Floats

    @property
    def peak(self) -> tuple[int, int]:
        """The row and column of the best score."""
        return divmod(int(np.nanargmax(self.scores)), len(self.C))

    @property
    def c_ticks(self) -> list[str]:
        """A label for each value of log₂ C."""
        return [tick(place) for place in np.log2(self.C)]

    def axis(self) -> tuple[str, Floats] | None:
        """The title of a numeric axis and the settings' places on it, if one parameter varies."""
        if len(self.parameters) != 1:
            return None
        [name] = self.parameters
        if name in ("degree", "coef0") or self.values.min() <= 0:
            return name, self.values
        if name == "sigma2":
            return "log₂ σ", np.log2(self.values) / 2
        return f"log₂ {parameter_title(name)}", np.log2(self.values)

    def ticks(self) -> tuple[str, list[str]]:
        """The title of the settings' axis, and a label for each setting."""
        if axis := self.axis():
            return axis[0], [tick(place) for place in axis[1]]
        if not self.parameters:
            return "no parameter", [""]
        # "degree 2, coef0 0" is said as "2, 0" under the title "degree, coef0".
        values = [[part.split()[-1] for part in label.split(", ")] for label in self.labels]
        labels = [", ".join(setting).replace("-", "−") for setting in values]
        return ", ".join(map(parameter_title, self.parameters)), labels


def tick(place: float) -> str:
    """A place on an axis, with one decimal at most."""
    return f"{place:z.1f}".removesuffix(".0").replace("-", "−")


def mean_surface(results: Results, where: dict[str, Any]) -> Surface:
    """The mean over splits of the one search that `where` picks from the stored surfaces."""
    rows = select(results.surfaces, where)
    for column in KEY:
        # The folds of one cross-validation differ a little in size.
        searches = rows.groupby("split") if column == "train_size" else rows
        if column != "split" and np.max(searches[column].nunique()) > 1:
            choices = ", ".join(map(str, rows[column].unique()))
            raise InputError(f"{where} matches several searches. Name one {column} of: {choices}.")
    return surface_of(rows)


def surface_of(rows: pd.DataFrame) -> Surface:
    """From the rows of one search in surfaces.parquet."""
    grids = rows.drop_duplicates(["split", "setting"])
    points = pd.DataFrame([json.loads(text) for text in grids["params"]], index=grids["setting"])
    settings = points.groupby(level=0).median()
    varied = [str(name) for name in settings if settings[name].nunique() > 1]
    settings = settings[varied].sort_values(varied)
    scores = rows.groupby(["setting", "C"])["score"].mean().unstack().loc[settings.index]
    return Surface(
        C=scores.columns.to_numpy(float),
        parameters=varied,
        labels=[
            ", ".join(f"{parameter_title(name)} {point[name]:.3g}" for name in varied)
            for _, point in settings.iterrows()
        ],
        values=np.array(settings[varied[0]] if len(varied) == 1 else range(len(settings)), float),
        scores=scores.to_numpy(float),
    )
