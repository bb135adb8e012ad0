"""Picking a figure's scores, and naming and styling the methods that they belong to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from topic_kernels.analysis import convergence
from topic_kernels.analysis.ranking import method_titles, rank_methods
from topic_kernels.analysis.results import Results, select
from topic_kernels.analysis.selection import (
    METHOD,
    Names,
    at_largest_size,
    under_reading,
    with_derived,
)
from topic_kernels.errors import InputError
from topic_kernels.model.names import kernel_colour, kernel_marker, kernel_title
from topic_kernels.report.figures.canvas import (
    MUTED,
    data_title,
    features_title,
    heading,
    shortened,
)
from topic_kernels.study.records import KEY
from topic_kernels.study.schema.figures import FigureOfScores

_SETTING = ("dataset", "features", "tuning")
_DASHES = ("-", "--", "-.", ":")


@dataclass(frozen=True, eq=False)
class Series:
    """One method's rows. `detail` sets it apart from its twins, which have the same kernel."""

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


def reread(entry: FigureOfScores, rows: pd.DataFrame, results: Results) -> pd.DataFrame:
    """The rows under the entry's reading, if it names one."""
    for name in entry.readings[:1]:
        scores = with_derived(results.scores)
        return under_reading(scores.loc[rows.index], scores, name, results.specification)
    return rows


def methods(rows: pd.DataFrame, results: Results, but: Sequence[str] = ()) -> list[Series]:
    """The rows by method, whatever their columns `but`."""
    columns = [column for column in METHOD[1:] if column not in but]
    found = []
    for kernel, family in rows.groupby("kernel", sort=False):
        named = [column for column in columns if family[column].nunique() > 1]
        if not family.duplicated([column for column in KEY if column != "experiment"]).any():
            named = [column for column in named if column != "experiment"]
        for twin, (_, own) in enumerate(family.groupby(["kernel", *named], sort=False)):
            details = [value_title(results, column, own[column].iloc[0]) for column in named]
            found.append(Series(str(kernel), ", ".join(filter(None, details)), twin, own))
    return found


def ranked(entry: FigureOfScores, results: Results) -> pd.DataFrame:
    """`rank_methods` of the entry's scores, with each method's `title` as the tables give it."""
    rows = at_largest_size(chosen(entry, results.scores, [entry.measure]))
    board = rank_methods(rows, entry.measure)
    return board.assign(title=[shortened(one, 60) for one in method_titles(board, Names(results))])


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
    named = [one for one in dict.fromkeys([column, "features"]) if rows[one].nunique() > 1]
    return [(common_title(part, results, named), part) for part in parts]


def explain_marks(figure: Figure, rows: pd.DataFrame) -> None:
    """If a fit among the rows did not converge, say in the top right corner what its mark means."""
    if not convergence.converged(rows):
        top, text = 1 - 0.06 / figure.get_figheight(), convergence.FIGURE_NOTE
        figure.text(0.99, top, text, ha="right", va="top", fontsize=7, color=MUTED)
