"""Picking a figure's scores, and naming and styling the methods that they belong to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from topic_kernels.analysis import convergence
from topic_kernels.analysis.ranking import rank_methods
from topic_kernels.analysis.results import Results, select
from topic_kernels.errors import InputError
from topic_kernels.model.names import kernel_colour, kernel_marker, kernel_title
from topic_kernels.model.recipe import reads_words
from topic_kernels.report.figures.canvas import (
    MUTED,
    data_title,
    features_title,
    heading,
    shortened,
)
from topic_kernels.study.records import KEY
from topic_kernels.study.schema.figures import FigureOfScores

# What one score a split is a score of.
METHOD = ["kernel", "features", "tuning", "variant", "experiment", "dataset"]
_SETTING = ("dataset", "features", "tuning")
_DASHES = ("-", "--", "-.", ":")


@dataclass(frozen=True, eq=False)
class Method:
    """A kernel's rows. `detail` sets it apart from its twins, the methods with the same kernel."""

    kernel: str
    detail: str
    twin: int
    rows: pd.DataFrame

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [shortened(kernel_title(self.kernel), 40), self.detail]))

    @property
    def marked_title(self) -> str:
        """The title, with a mark if one of its fits did not converge."""
        return self.title + convergence.mark(self.rows)

    def within(self, part: pd.DataFrame) -> pd.DataFrame:
        """Its rows in one panel."""
        return self.rows[self.rows.index.isin(part.index)]

    @property
    def style(self) -> dict[str, Any]:
        """Twins share the kernel's colour and marker, and differ in dashes and filling."""
        colour = kernel_colour(self.kernel)
        return {
            "color": colour,
            "marker": kernel_marker(self.kernel),
            "markerfacecolor": "white" if self.twin % 2 else colour,
            "markeredgewidth": 0.8,
            "linestyle": _DASHES[self.twin % len(_DASHES)],
        }


def chosen(entry: FigureOfScores, table: pd.DataFrame, needs: Sequence[str] = ()) -> pd.DataFrame:
    """The entry's rows that have the columns `needs`, in the order of the entry's lists."""
    rows = select(select(table, {"experiment": entry.experiments}), entry.where)
    for column in needs:
        if column not in rows or rows[column].isna().all():
            raise InputError(
                f"The figure {entry.title!r} needs {column}, which was not recorded in "
                f"{', '.join(entry.experiments)}. Change the figure, or that protocol."
            )
    given = [("experiment", entry.experiments), *entry.where.items()]
    orders: dict[str, list[Any]] = {
        column: order for column, order in given if isinstance(order, list)
    }
    return rows.dropna(subset=list(needs)).sort_values(
        list(orders), key=lambda column: column.map(orders[str(column.name)].index), kind="stable"
    )


def at_largest_size(rows: pd.DataFrame) -> pd.DataFrame:
    """Of a method's several training sizes, the largest. Folds may differ in size, and stay."""
    largest = rows.groupby([*METHOD, "split"])["train_size"].transform("max")
    return rows[rows["train_size"] == largest]


def methods(
    rows: pd.DataFrame, results: Results, but: Sequence[str] = (), name_features: bool = False
) -> list[Method]:
    """The rows by method, whatever their columns `but`."""
    columns = [column for column in METHOD[1:] if column not in but]
    found = []
    for kernel, family in rows.groupby("kernel", sort=False):
        named = [column for column in columns if family[column].nunique() > 1]
        if not family.duplicated([column for column in KEY if column != "experiment"]).any():
            named = [column for column in named if column != "experiment"]
        if name_features and "features" not in named and not reads_words(kernel):
            named.insert(0, "features")
        for twin, (_, own) in enumerate(family.groupby(["kernel", *named], sort=False)):
            details = [value_title(results, column, own[column].iloc[0]) for column in named]
            found.append(Method(str(kernel), ", ".join(filter(None, details)), twin, own))
    return found


def ranked(entry: FigureOfScores, results: Results) -> list[tuple[Method, pd.Series]]:
    """The entry's methods, best first, each with its row of `rank_methods`."""
    rows = at_largest_size(chosen(entry, results.scores, [entry.measure]))
    found = methods(rows, results, name_features=True)
    by_key = {tuple(method.rows[METHOD].iloc[0]): method for method in found}
    board = rank_methods(rows, entry.measure)
    return [(by_key[tuple(row[METHOD])], row) for _, row in board.iterrows()]


def value_title(results: Results, column: str, value: str) -> str:
    if column == "dataset":
        return data_title(results, value)
    if column == "features":
        return features_title(results, value)
    return f"{value} parameters" if column == "tuning" else value


def common_title(rows: pd.DataFrame, results: Results, columns: Sequence[str] = _SETTING) -> str:
    """The data set, features and tuning, as far as all the rows share them."""
    shared = [column for column in columns if rows[column].nunique() == 1]
    title = ", ".join(value_title(results, column, rows[column].iloc[0]) for column in shared)
    return title.capitalize() if shared == ["tuning"] else title


def by_panel(
    figure: Figure, rows: pd.DataFrame, results: Results, column: str
) -> list[tuple[str, pd.DataFrame]]:
    """Each panel's title and rows. What they all share becomes the figure's heading."""
    parts = [part for _, part in rows.groupby(column, sort=False)]
    if shared := common_title(rows, results):
        heading(figure, shared)
    if len(parts) == 1:
        return [("", rows)]
    return [(common_title(part, results, [column]), part) for part in parts]


def explain_marks(figure: Figure, rows: pd.DataFrame) -> None:
    """If a fit among the rows did not converge, say in the top right corner what its mark means."""
    if mark := convergence.mark(rows):
        top = 1 - 0.06 / figure.get_figheight()
        text = f"{mark} Some of these fits did not converge."
        figure.text(0.99, top, text, ha="right", va="top", fontsize=7, color=MUTED)


def percent(rows: pd.DataFrame, measure: str) -> tuple[float, float]:
    """The mean over splits and their standard deviation, which is 0 for a single split."""
    values = 100 * rows[measure]
    return values.mean(), values.std() if len(values) > 1 else 0.0
