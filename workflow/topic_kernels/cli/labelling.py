"""tmk suggest and tmk shares: rounds of labelling, and what the labels say of the whole corpus."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
import pandas as pd

from topic_kernels.cli.inspecting import read_dataset, say
from topic_kernels.cli.options import Request, as_argument, as_typed, dataset_entry
from topic_kernels.cli.outputs import check_folder_target
from topic_kernels.errors import listed, shortened
from topic_kernels.model.groups import groupings_of, rows_within
from topic_kernels.model.input_schema import naming_rows
from topic_kernels.model.rounds import Round, add_round
from topic_kernels.model.sampling import FEWEST_DRAWN
from topic_kernels.model.shares import Shares, estimate_shares
from topic_kernels.model.sheet import LabelSheet
from topic_kernels.readers.label_file import population
from topic_kernels.report.page.render import write_page
from topic_kernels.utils.files import atomic_files
from topic_kernels.utils.progress import progress
from topic_kernels.utils.spreadsheet import write_csv

FILES = ["shares.csv", "differences.csv", "trends.csv", "labelled.csv", "report.html"]
SHOWN_GROUPS, SHOWN_CHANGES = 40, 10
_HALVING = "About {:,} more random labels would halve the intervals of the whole corpus's shares."
_OF_OWN_LABELS = {"labels": None, "label_column": None, "no_labels": None}


def suggest_rows(
    request: Request,
    out: Path,
    count: int,
    *,
    all_random: bool = False,
    within: str | None = None,
    date_order: str | None = None,
) -> None:
    data, flags = request.data, request.flags
    sheet, with_sheet = LabelSheet.at(out), {**flags, **_OF_OWN_LABELS, "labels": str(out)}
    entry = dataset_entry(data, with_sheet if sheet.rows else flags)
    corpus = read_dataset(entry, need_labels=False, keep_cells=True)
    is_labelled = corpus.labels.labelled[population(corpus)].all()
    if is_labelled and not (sheet.rows or corpus.origin.labels_guessed):
        say("Note: every document has a label already, so the suggested ones come with theirs.")
    with naming_rows(data):
        keep_case = flags["label_case"] == "keep"
        group = rows_within(corpus, within, date_order, keep_case) if within is not None else None
    with progress("Choosing rows"):
        done = add_round(
            corpus, sheet, count, all_random=all_random, within=group, **request.fitting()
        )
    _say_round(done, out, count)
    source, typed = as_argument(data), _typed(request, labels=str(out))
    say(f"Next, type a label into each new row of {out}. Then ask for more, or go on:")
    say(f"  {_suggestion(request, out, f'--count {count}')}")
    say(f"  tmk shares {source} --out shares {typed}")
    say(f"  tmk train {source} --out model.tmk {typed}")


def _say_round(done: Round, out: Path, count: int) -> None:
    if rows := done.random_rows:
        say(f"A classifier was trained on the {done.labels:,} labels so far. {rows.on_accuracy()}")
        if done.more_to_halve:
            say(_HALVING.format(done.more_to_halve))
        if rows.on_skipped():
            say(rows.on_skipped())
    added, kinds = sum(done.added.values()), (f"{n:,} {kind}" for kind, n in done.added.items())
    say(f"Added {added:,} rows to {out}: {', '.join(kinds)}.")
    if done.of_new_documents:
        say(f"{done.of_new_documents:,} of them are documents that no earlier round could draw.")
    if added < count:
        say("Note: no more distinct documents are left to suggest.")
    if done.redrawn:
        say(f"Note: the draw also fell on {done.redrawn:,} earlier rows, now marked random.")


def _typed(request: Request, labels: str | None = None) -> str:
    """What a later command must repeat to get the same classifier, with these `labels`."""
    flags = {**request.flags, **_OF_OWN_LABELS, "labels": labels, "seed": request.seed or None}
    return as_typed(flags | {"embeddings": request.embeddings == "" or request.embeddings})


def _suggestion(request: Request, sheet: Path, *more: str) -> str:
    """The whole command that adds a round to this sheet."""
    parts = ["tmk suggest", as_argument(request.data), "--out", as_argument(sheet), *more]
    return " ".join(filter(None, [*parts, _typed(request)]))


class Note(NamedTuple):
    """Something to know of the shares, and the `tmk suggest` that would mend it."""

    text: str
    command: str = ""
    is_warning: bool = False


def report_shares(
    request: Request, out: Path, by: tuple[str, ...], labels_are_random: bool, **dates: Any
) -> None:
    data, flags = request.data, request.flags
    check_folder_target(out, request.inputs(), FILES)
    entry = dataset_entry(data, flags)
    corpus = read_dataset(entry, need_labels=False, keep_cells=True)
    with naming_rows(data):
        groupings = groupings_of(corpus, by, **dates, keep_case=flags["label_case"] == "keep")
    with naming_rows(flags["labels"] or data), progress("Estimating the shares"):
        shares = estimate_shares(
            corpus, groupings, labels_are_random=labels_are_random, **request.fitting()
        )
    if flags["labels"] and (corpus.chosen() != "").any():
        sheet, own = Path(str(flags["labels"])), ""
    else:  # a new sheet starts from the labels that there are
        sheet = Path("to-label.csv")
        own = as_typed({name: flags[name] for name in _OF_OWN_LABELS})
    notes = [
        note._replace(command=note.command and _suggestion(request, sheet, note.command, own))
        for note in _notes(shares, dates["date_order"])
    ]
    changes = [_in_words(change) for _, change in shares.changes.iterrows()]
    tables = shares.table, shares.differences, shares.trends, shares.labelled
    with atomic_files(out, FILES) as files:
        for name, table in zip(FILES, tables, strict=False):
            write_csv(files[name], table)
        write_page(
            files["report.html"],
            "shares.html",
            title=f"The share of each class in {entry['title']}",
            shares=shares,
            groupings=groupings,
            changes=changes,
            notes=notes,
            several=corpus.labels.several,
        )
    _print_tables(shares)
    if shares.comparisons:
        found = "these are beyond chance:" if changes else "none is beyond chance."
        click.echo(f"\nOf {shares.comparisons:,} differences and trends, {found}")
    for change in changes[:SHOWN_CHANGES]:
        click.echo(f"  {change}")
    if changes[SHOWN_CHANGES:]:
        click.echo(f"  The page has {len(changes) - SHOWN_CHANGES:,} more.")
    for note in notes:
        say(f"{note.text}\n  {note.command}" if note.command else note.text)
    say(f"Wrote {out / FILES[-1]}, and beside it {', '.join(FILES[:-2])} and {FILES[-2]}.")


def _notes(shares: Shares, date_order: str | None) -> Iterator[Note]:
    documents, classes = int(shares.table["documents"].iloc[0]), shares.classes
    if shares.labels == documents:
        yield Note("Every document has a label, so the shares are exact.")
    elif shares.random_rows.scored < FEWEST_DRAWN:
        text = (
            "There are no intervals, since too few labelled rows are known to be a random sample. "
            "The shares are the classifier's guesses, and can be far out. If you drew these rows "
            "at random, give --labels-are-random. Otherwise, draw some and label them:"
        )
        yield Note(text, "--count 100 --all-random", is_warning=True)
    else:
        yield from _on_intervals(shares, documents, date_order)
    if len(weak := classes[classes["needs_labels"]]):
        text = (
            f"These classes need more labels: {listed(weak['class'].tolist(), shown=20)}. In "
            "labelled.csv the model may miss them, or give them wrongly. Add a round:"
        )
        yield Note(text, "--count 100")
    if shares.uncounted:
        text = f"{shares.uncounted:,} rows are empty or marked as a test set, and are not counted."
        yield Note(text)


def _on_intervals(shares: Shares, documents: int, date_order: str | None) -> Iterator[Note]:
    table, rows = shares.table, shares.random_rows
    if shares.unreached:
        text = (
            f"No labelled round could draw {shares.unreached:,} of the {documents:,} documents. "
            "A share that rests on them is the classifier's guess, and has no interval. "
            "Label any rows that are waiting in the sheet, or add a round:"
        )
        yield Note(text, "--count 100", is_warning=True)
    for first, late in shares.classes.groupby("first_round"):
        text = (
            f"Only the labels from round {first:.0f} on count towards "
            f"{listed(late['class'].tolist(), shown=20)}. A class was first used in that round, "
            "and its earlier documents may have been given other labels."
        )
        if late["miss_rows"].any():
            text += " Those rounds could not draw every document, so add one that can:"
        yield Note(text, "--count 100" if late["miss_rows"].any() else "")
    yield Note(f"The intervals allow for the classifier's mistakes. {rows.on_accuracy()}")
    if rows.on_skipped():
        yield Note(rows.on_skipped(), is_warning=True)
    if more := shares.more_to_halve:
        yield Note(_HALVING.format(more), f"--count {more} --all-random")
    bare = table[table["low"].isna() & (table["random_labels"] < FEWEST_DRAWN)]
    if len(bare := bare.drop_duplicates(["by", "group"])) and not shares.unreached:
        largest = bare.loc[bare["documents"].idxmax()]
        within = shlex.quote(f"{largest['by']}={largest['group']}")
        order = as_typed({"date_order": date_order})
        text = (
            f"Groups with fewer than {FEWEST_DRAWN} random labels have no intervals, and there are "
            f"{len(bare):,}. To draw rows from the largest of them:"
        )
        yield Note(text, f"--count 20 --all-random --within {within} {order}".strip())


def _in_words(change: pd.Series) -> str:
    name, by, group = (_shown(str(change[key])) for key in ("class", "by", "group"))
    size, low, high = (100 * abs(change[key]) for key in ("change", "low", "high"))
    is_up, digits = change["change"] > 0, 1 if size >= 1 else 2 if size >= 0.1 else 3
    ends = f"(95% interval {min(low, high):.{digits}f} to {max(low, high):.{digits}f})"
    if pd.notna(change["period"]):
        moves = "rises" if is_up else "falls"
        return f"“{name}” {moves} by {size:.{digits}f} points a {change['period']} {ends}."
    side = "higher" if is_up else "lower"
    return (
        f"“{name}” is {size:.{digits}f} points {side} where {by} is {group} than elsewhere {ends}."
    )


def _print_tables(shares: Shares) -> None:
    lines = [f"{'Share (%)':>10}{'95% interval':>16}  Class"]
    for by, groups in shares.table.groupby("by", sort=False):
        parts = list(groups.groupby("group", sort=False))
        for group, rows in parts[:SHOWN_GROUPS]:
            if by:
                documents, labels = rows[["documents", "random_labels"]].iloc[0]
                name = f"{_shown(str(by))} = {_shown(str(group))}"
                lines.append(f"\n{name}: {documents:,} documents, {labels:,} random labels")
            for name, share, low, high in rows[["class", "share", "low", "high"]].to_numpy():
                ends = "" if np.isnan(low) else f"{_percent(low)} to {_percent(high)}"
                lines.append(f"{_percent(share):>10}{ends:>16}  {_shown(name)}")
        if parts[SHOWN_GROUPS:]:
            lines.append(f"\n{FILES[0]} has {len(parts) - SHOWN_GROUPS:,} more groups.")
    if shares.classes["gave"].any():
        lines.append("\nHow good the model's labels in labelled.csv are:")
        lines.append(f"{'Labels':>10}{'Recall (%)':>16}{'Precision (%)':>16}  Class")
        for row in shares.classes.to_dict("records"):
            scores = f"{_percent(row['recall'], 0):>16}{_percent(row['precision'], 0):>16}"
            lines.append(f"{row['labels']:>10,}{scores}  {_shown(row['class'])}")
    click.echo("\n".join(lines))


def _percent(share: float, digits: int = 1) -> str:
    return "" if np.isnan(share) else f"{100 * share:.{digits}f}"


def _shown(name: str) -> str:
    return shortened(name if name.isprintable() else repr(name), 80)
