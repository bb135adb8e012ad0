"""What the files of particular programs mean: our own, Orange's, Prodigy's and Label Studio's."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from topic_kernels.readers.label_file import is_label_file
from topic_kernels.readers.table import Table
from topic_kernels.utils.spreadsheet import unescape_formula

Record = dict[str, Any]

_ORANGE_TYPE = re.compile(r"[dcst]|discrete|continuous|string|time|text|")
_ORANGE_FLAGS = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S*)( |$))*")


def is_our_own(columns: list[str]) -> bool:
    """Whether a table starts as those do that `tmk` writes."""
    if is_label_file(columns):
        return True
    return columns[0] == "id" and columns[1:2] in (["label"], ["predicted"], ["topic_1"])


def as_meant(table: Table) -> Table:
    """Without the apostrophes by which we guard spreadsheets, or Orange's further header rows."""
    if is_our_own(table.columns):
        rows = ((number, list(map(unescape_formula, cells))) for number, cells in table.rows)
        return replace(table, rows=rows)
    top = list(islice(table.rows, 2))
    types, flags = [cells for _, cells in top] if len(top) == 2 else ([], [])
    typed = sum(bool(_ORANGE_TYPE.fullmatch(cell)) for cell in types)
    is_orange = any(len(cell) > 1 for cell in flags) and all(map(_ORANGE_FLAGS.fullmatch, flags))
    if not (is_orange and table.has_header and typed >= max(2, len(types) / 2)):
        return replace(table, rows=chain(top, table.rows))
    marked = [n for n, cell in enumerate(flags) if {"class", "c"} & set(cell.split())]
    return replace(table, label=marked[0] if len(marked) == 1 else None)


def record_reader(records: Iterable[Any]) -> Callable[[Any], Any]:
    """How to read each record of a file that has these."""
    offered = set()
    for record in records:
        if not isinstance(record, dict):
            return _as_it_is
        if isinstance(record.get("annotations"), list) and isinstance(record.get("data"), dict):
            return _label_studio
        if record.get("answer") not in ("accept", "reject", "ignore"):
            return _as_it_is
        offered.add(str(record.get("label")))
    return lambda record: _prodigy(record, yes_or_no=len(offered) == 1)


def _as_it_is(record: Any) -> Any:
    return record


def _prodigy(record: Record, *, yes_or_no: bool) -> Record:
    """To reject one of several labels does not say which is right."""
    answer, label = record["answer"], record.get("accept", record.get("label"))
    if yes_or_no and "accept" not in record:
        label = {"accept": label or "accept", "reject": f"not {label}" if label else "reject"}.get(
            answer
        )
    elif answer != "accept":
        label = None
    kept = {key: value for key, value in record.items() if key not in ("answer", "accept")}
    return kept | {"label": label}


def _label_studio(task: Record) -> Record:
    """Annotators who disagree give a row several labels."""
    choices = (
        choice
        for annotation in task.get("annotations", ())
        if not annotation.get("was_cancelled")
        for result in annotation.get("result", ())
        for choice in result.get("value", {}).get("choices", ())
    )
    return {
        "id": task.get("id"),
        **task.get("data", {}),
        "label": [*dict.fromkeys(choices)] or None,
    }
