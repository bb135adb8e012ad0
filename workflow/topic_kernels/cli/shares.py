"""tmk shares: each class's share of a corpus, and of its groups, from a few labels."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
import pandas as pd

from topic_kernels.cli.inspecting import read_dataset, say
from topic_kernels.cli.options import dataset_entry, input_paths
from topic_kernels.cli.outputs import check_folder_target
from topic_kernels.cli.random_rows import accuracy_on, skipped_rows
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, unknown
from topic_kernels.labels import UNLABELLED, Labels
from topic_kernels.model.rounds import Answers, Learner, population
from topic_kernels.model.shares import FEWEST_DRAWN, groups_of, more_to_halve, shares_of
from topic_kernels.readers.label_file import GIVEN, RANDOM
from topic_kernels.report.page.render import write_page
from topic_kernels.utils.arrays import Array
from topic_kernels.utils.files import atomic_files
from topic_kernels.utils.progress import progress
from topic_kernels.utils.spreadsheet import beside, write_csv

SHARES, LABELLED, PAGE = "shares.csv", "labelled.csv", "report.html"
COLUMNS = ["group", "class", "share", "low", "high", "documents", "random_labels"]


class Grouping(NamedTuple):
    by: str | None
    period: str | None
    date_order: str | None


def estimate_shares(
    data: Path,
    out: Path,
    flags: dict[str, Any],
    grouping: Grouping,
    *,
    labels_are_random: bool,
    seed: int,
    cores: int | None,
) -> None:
    check_folder_target(out, input_paths(data, flags=flags), [SHARES, LABELLED, PAGE])
    entry = dataset_entry(data, flags)
    corpus = read_dataset(entry, need_labels=False, keep_cells=True)
    if corpus.origin.labels_guessed:  # it is likelier a column of groups
        corpus = replace(corpus, labels=Labels.none(len(corpus)))
    counted, labels, groups = population(corpus), corpus.labels, _groups(corpus, data, grouping)
    source = flags["labels"] or data
    if len(Labels(labels[counted]).sizes()) < 2:
        raise InputError(
            f"{source} has labels of fewer than two classes. Label some rows of each, as tmk "
            "suggest chooses them, and give that file to --labels."
        )
    drawn = counted & (corpus.chosen() == RANDOM)
    if labels_are_random:
        if not np.isin(corpus.chosen()[labels.labelled], ("", GIVEN, RANDOM)).all():
            raise InputError(
                f"{source} says that some labelled rows were not drawn at random. Leave out "
                "--labels-are-random: its random rows are found without it."
            )
        drawn |= counted & labels.labelled
    with progress("Estimating the shares"):
        learner = Learner.of(replace(corpus, labels=Labels.none(len(corpus))), seed, cores or -1)
        answers = learner.answers(labels)
    assert answers
    sample = drawn & labels.labelled & answers.trusted
    table = _shares(corpus, answers, sample, groups)
    notes = _notes(corpus, answers, drawn, sample, table)
    with atomic_files(out, [SHARES, LABELLED, PAGE]) as files:
        write_csv(files[SHARES], table)
        write_csv(files[LABELLED], beside(corpus.cells, _labelled(corpus, answers)))
        write_page(
            files[PAGE],
            "shares.html",
            title=f"The share of each class in {entry['title']}",
            whole=table[table["group"] == ""]
            .sort_values("share", ascending=False)
            .to_dict("records"),
            groups=table[table["group"] != ""].to_dict("records"),
            by=grouping.by,
            labels=int(np.sum(counted & labels.labelled)),
            several=labels.several,
            notes=notes,
        )
    click.echo(_as_text(table[table["group"] == ""]))
    for note in notes:
        say(note)
    say(f"Wrote {out / PAGE}, {out / SHARES} and {out / LABELLED}.")


def _groups(corpus: Corpus, data: Path, grouping: Grouping) -> Array | None:
    by, period, order = grouping
    if by is None:
        if period or order:
            raise InputError("--period and --date-order need a column of dates. Name it with --by.")
        return None
    if corpus.cells is None:
        raise InputError(f"{data} is no table, so it has no column {by!r}. Leave out --by.")
    if by not in corpus.cells:
        raise unknown(f"column of {data}:", by, corpus.cells.columns)
    return groups_of(corpus.cells[by], f"{data}, column {by!r}", period, order).to_numpy()


def _shares(corpus: Corpus, answers: Answers, sample: Array, groups: Array | None) -> pd.DataFrame:
    counted = population(corpus)
    known = Labels(np.where(counted, corpus.labels, UNLABELLED))
    truth, parts = known.indicator(answers.classes).toarray() > 0, []
    members = {"": counted}
    if groups is not None:
        members |= {name: counted & (groups == name) for name in np.unique(groups[counted])}
    for name, rows in members.items():
        shares = shares_of(
            answers.probabilities[rows], truth[rows], known.labelled[rows], sample[rows]
        )
        about = {"group": name, "class": answers.classes, "documents": rows.sum()}
        parts.append(shares.assign(**about, random_labels=sample[rows].sum()))
    return pd.concat(parts, ignore_index=True)[COLUMNS]


def _labelled(corpus: Corpus, answers: Answers) -> pd.DataFrame:
    """An empty row gets no label from the model."""
    by_person, by_model = corpus.labels.labelled, ~corpus.labels.labelled & ~corpus.empty()
    sides = [by_person, by_model]
    return pd.DataFrame(
        {
            "id": corpus.typed_ids(),
            "label": np.select(
                sides, [corpus.labels.shown(), Labels(answers.predictions.labels).shown()], ""
            ),
            "labelled_by": np.select(sides, ["person", "model"], ""),
            "probability": np.where(by_model, answers.probabilities.max(axis=1), np.nan),
        }
    )


def _notes(
    corpus: Corpus, answers: Answers, drawn: Array, sample: Array, table: pd.DataFrame
) -> list[str]:
    counted, n, notes = population(corpus), int(sample.sum()), []
    if corpus.labels.labelled[counted].all():
        notes.append("Every document has a label, so the shares are exact.")
    elif n < FEWEST_DRAWN:
        notes.append(
            "There are no intervals, since the labelled rows are not known to be a random sample. "
            "The shares are the classifier's guesses, and can be far out. Draw some rows with tmk "
            "suggest, or if these were drawn at random, give --labels-are-random."
        )
    else:
        accuracy = accuracy_on(corpus.labels[sample], answers.predictions.labels[sample])
        notes += [
            f"The intervals allow for the classifier's mistakes. {accuracy}",
            f"About {more_to_halve(n, int(counted.sum())):,} more random labels would halve them. "
            "Draw those with tmk suggest --all-random.",
            skipped_rows(drawn, corpus.labels.labelled),
        ]
        if bare := table.loc[table["low"].isna(), "group"].nunique():
            notes.append(
                f"Groups with fewer than {FEWEST_DRAWN} random labels: {bare:,}. They have no "
                "intervals, and their shares are the classifier's guesses."
            )
    if left := int(np.sum(~counted)):
        notes.append(
            f"Rows that are empty or marked as a test set: {left:,}. They are not counted."
        )
    return list(filter(None, notes))


def _as_text(table: pd.DataFrame) -> str:
    lines = [f"{'Share (%)':>10}{'95% interval':>16}  Class"]
    for name, share, low, high in table[["class", "share", "low", "high"]].to_numpy():
        ends = "" if np.isnan(low) else f"{100 * low:.1f} to {100 * high:.1f}"
        lines.append(
            f"{100 * share:>10.1f}{ends:>16}  {name if name.isprintable() else repr(name)}"
        )
    return "\n".join(lines)
