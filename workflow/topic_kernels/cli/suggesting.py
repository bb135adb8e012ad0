"""tmk suggest: add a round of rows to the file that a person labels."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topic_kernels.cli.inspecting import read_dataset, say
from topic_kernels.cli.label_sheet import LabelSheet
from topic_kernels.cli.options import as_argument, as_typed, dataset_entry
from topic_kernels.cli.random_rows import accuracy_on, score_of, skipped_rows
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.labels import UNLABELLED, Labels
from topic_kernels.model.default import FEWEST_LEFT_OUT
from topic_kernels.model.rounds import Answers, Learner, population
from topic_kernels.readers.label_file import GIVEN, RANDOM
from topic_kernels.utils.arrays import Array, Indices
from topic_kernels.utils.progress import progress
from topic_kernels.utils.spreadsheet import distinct_names

_OF_OWN_LABELS = {"labels": None, "label_column": None, "no_labels": None}


def suggest_rows(
    data: Path,
    out: Path,
    flags: dict[str, Any],
    *,
    count: int,
    all_random: bool = False,
    seed: int,
    cores: int | None,
) -> None:
    sheet, labelled_flags = LabelSheet.at(out), flags | _OF_OWN_LABELS | {"labels": str(out)}
    entry = dataset_entry(data, labelled_flags if sheet.rows else flags)
    corpus = read_dataset(entry, need_labels=False, keep_cells=True)
    if corpus.origin.labels_guessed:
        corpus = replace(corpus, labels=Labels.none(len(corpus)))
    labels, before = corpus.labels, corpus.chosen().astype(object)
    if labels.labelled[population(corpus)].all() and not sheet.rows:
        say("Note: every document has a label already, so the suggested ones come with theirs.")
        labels = Labels.none(len(corpus))
    in_file = before != ""
    before[labels.labelled & ~in_file] = GIVEN
    if not (population(corpus) & (before == "")).any():
        raise InputError(
            f"No row of {data} is left to suggest: each is empty, or in {out} already."
        )

    with progress("Choosing rows"):
        learner = Learner.of(replace(corpus, labels=Labels.none(len(corpus))), seed, cores or -1)
        answers = learner.answers(labels)
        chosen = learner.next_round(
            before, labels.labelled, answers, count, count if all_random else -(-count // 2)
        )
        rounds = pd.to_numeric(pd.Series(corpus.tasks.get("round", before)), errors="coerce")
        sentences = (
            _progress(learner, answers, corpus, rounds.fillna(0).to_numpy()) if answers else []
        )
    new = np.flatnonzero((chosen != "") & ~in_file)
    # Shuffled, so that someone who labels only the first rows still labels some of each kind.
    new = np.random.default_rng(seed).permutation(new)
    new = new[np.argsort(before[new] != GIVEN, kind="stable")]
    redrawn = np.flatnonzero(in_file & (chosen != before))
    table = _rows_to_label(corpus, new, chosen, int(rounds.fillna(0).max()) + 1)
    sheet.add(table, {corpus.ids[row] for row in redrawn})
    sheet.save()

    for sentence in filter(None, sentences):
        say(sentence)
    _say_added(out, chosen[(chosen != "") & (before == "")], count, len(redrawn))
    source, typed = as_argument(data), as_typed(flags | _OF_OWN_LABELS)
    say(f"Next, type a label into each new row of {out}. Then ask for more, or go on:")
    say(f"  tmk suggest {source} --out {as_argument(out)} --count {count} {typed}".rstrip())
    say(f"  tmk shares {source} --out shares {as_typed(labelled_flags)}")
    say(f"  tmk train {source} --out model.tmk {as_typed(labelled_flags)}")


def _progress(learner: Learner, answers: Answers, corpus: Corpus, rounds: Array) -> list[str]:
    """The accuracy now, and on the same random rows without the last round's labels."""
    labels, drawn = corpus.labels, corpus.chosen() == RANDOM
    rows = drawn & labels.labelled & answers.trusted
    now = accuracy_on(labels[rows], answers.predictions.labels[rows])
    sentences = [f"A classifier was trained on the {labels.labelled.sum():,} labels so far. {now}"]
    earlier = labels.labelled & (rounds < rounds[labels.labelled].max())
    then = learner.answers(Labels(np.where(earlier, labels, UNLABELLED)))
    if then and rows.sum() >= FEWEST_LEFT_OUT:
        was, score = (
            score_of(labels[rows], one.predictions.labels[rows]) for one in (then, answers)
        )
        sentences.append(
            f"Before the last round it was {was:.1%} on the same rows, so that round moved it by "
            f"{100 * (score - was):+.1f} points. When rounds stop moving it, you can stop."
        )
    return [*sentences, skipped_rows(drawn, labels.labelled)]


def _rows_to_label(corpus: Corpus, rows: Indices, chosen: Array, number: int) -> pd.DataFrame:
    some, origin = corpus.take(rows), corpus.origin
    labels = some.labels.shown()
    if corpus.labels.several:
        labels = np.where(some.labels.labelled & (labels == ""), "[]", labels)
    table = pd.DataFrame({"id": some.ids} | ({"text": some.texts} if some.texts else {}))
    given = chosen[rows] == GIVEN
    table = table.assign(label=labels, chosen=np.where(given, "", chosen[rows]))
    table["round"] = np.where(given, number - 1, number)
    if some.cells is None or origin.format in ("folder", "archive"):
        return table
    shown = [origin.id_column, *origin.text_columns]
    shown += [] if origin.labels_guessed else [origin.label_column, *origin.label_columns]
    others = some.cells.drop(columns=list(filter(None, shown)), errors="ignore")
    others = others.set_axis(distinct_names(others.columns, [*table.columns, "text"]), axis=1)
    return table.join(others)


def _say_added(out: Path, added: Array, count: int, redrawn: int) -> None:
    kinds = ", ".join(f"{n:,} {kind}" for kind, n in pd.Series(added).value_counts().items())
    say(f"Added {len(added):,} rows to {out}: {kinds}.")
    if len(added) < count:
        say("Note: no more distinct documents are left to suggest.")
    if redrawn:
        say(f"Note: the draw also fell on {redrawn:,} earlier rows, which are now marked random.")
