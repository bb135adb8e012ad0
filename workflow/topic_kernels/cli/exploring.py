"""tmk topics: describe a corpus without labels, and suggest what to label first."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topic_kernels.arrays import Indices
from topic_kernels.cli.inspecting import read_dataset, say
from topic_kernels.cli.options import as_argument, as_typed, dataset_entry, input_paths
from topic_kernels.cli.outputs import check_folder_target
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.files import atomic_files, read_json, sha256, write_json
from topic_kernels.labels import Labels
from topic_kernels.model.presets import pruning_for, topic_counts_for
from topic_kernels.progress import progress
from topic_kernels.report.exploration.geometry import varied_rows
from topic_kernels.report.exploration.page import write_topics_page
from topic_kernels.report.exploration.survey import Survey, survey_corpus
from topic_kernels.seeds import derive_seed
from topic_kernels.spreadsheet import write_csv

SUMMARY, PAGE, PROPORTIONS = "topics.json", "report.html", "proportions.csv"
SUGGESTIONS = "to-label.csv"


def explore_topics(
    data: Path,
    out: Path,
    flags: dict[str, Any],
    *,
    n_topics: int | None,
    chains: int,
    suggest: int | None,
    seed: int,
    cores: int | None,
) -> None:
    names = [SUMMARY, PAGE, PROPORTIONS, *([SUGGESTIONS] if suggest else [])]
    check_folder_target(out, input_paths(data, flags=flags), names)
    if suggest:
        _refuse_typed_labels(out)
    entry = dataset_entry(data, flags)
    corpus = _read_counts(entry)
    corpus = replace(corpus, labels=Labels(corpus.labels.shown()))
    known = Labels.none(len(corpus)) if corpus.origin.labels_guessed else corpus.labels
    documents = int((~corpus.all_zero()).sum())
    n_topics = n_topics or topic_counts_for(documents)[0]
    say(f"Finding {n_topics} topics in {len(corpus):,} documents.")
    try:
        pruning = pruning_for(corpus, documents)
        survey = survey_corpus(corpus, n_topics, chains, pruning, seed, cores or -1)
    except InputError as problem:
        raise InputError(f"{data}: {problem}") from problem
    if wordless := len(corpus) - len(survey.worded):
        say(f"Note: {wordless:,} documents have none of the model's words: their topics are equal.")

    with progress("Writing the results"), atomic_files(out, names) as files:
        write_topics_page(files[PAGE], survey, entry["title"], seed)
        write_csv(files[PROPORTIONS], _proportions(survey))
        summary = _summary(survey)
        if suggest:
            write_csv(
                files[SUGGESTIONS],
                _to_label(replace(corpus, labels=known), _suggested(survey, known, suggest, seed)),
            )
            summary["suggestions_sha256"] = sha256(files[SUGGESTIONS])
            _refuse_typed_labels(out)  # they may have been saved while the topics were fitted
        write_json(files[SUMMARY], summary)
    say(f"Wrote {', '.join(str(out / name) for name in names[1:])} and {out / SUMMARY}.")
    say(_next_step(data, out, known, flags, suggested=bool(suggest)))


def _read_counts(entry: dict[str, Any]) -> Corpus:
    corpus = read_dataset(entry, need_labels=False)
    if corpus.kind != "counts":
        raise InputError(
            f"{entry['title']} holds {corpus.kind}, but topics need texts or word counts. "
            "Check --text-column, or say what the file holds with --content."
        )
    return corpus


def _refuse_typed_labels(out: Path) -> None:
    if not (out / SUGGESTIONS).exists():
        return
    try:
        written = read_json(out / SUMMARY)["suggestions_sha256"]
    except (OSError, ValueError, LookupError):
        written = None
    if sha256(out / SUGGESTIONS) != written:
        raise InputError(
            f"{out / SUGGESTIONS} may hold labels that you typed, and would be overwritten. "
            "Move it away, or give --out another folder."
        )


def _proportions(survey: Survey) -> pd.DataFrame:
    table = pd.DataFrame(survey.proportions, columns=[f"topic_{t.number}" for t in survey.topics])
    table.insert(0, "id", survey.corpus.typed_ids())
    return table


def _summary(survey: Survey) -> dict[str, Any]:
    ids = survey.corpus.typed_ids()
    return {
        "documents": len(ids),
        "without_words": len(ids) - len(survey.worded),
        "chains": survey.chains,
        "topics": [
            asdict(topic) | {"typical": [ids[row] for row in topic.typical]}
            for topic in survey.topics
        ],
    }


def _suggested(survey: Survey, known: Labels, count: int, seed: int) -> Indices:
    """Unlabelled documents, unless there are none. A given test set is left alone."""
    corpus, copies = survey.corpus, survey.corpus.copies()
    candidates = np.setdiff1d(survey.distinct, copies[known.labelled | corpus.given_test()])
    if not len(candidates):
        say("Note: every document has a label already, so the suggested ones come with theirs.")
        candidates = survey.distinct
    if len(candidates) < count:
        say(f"Note: only {len(candidates):,} distinct documents can be suggested.")
    return varied_rows(survey.positions, candidates, count, derive_seed(seed, "suggestions"))


def _to_label(corpus: Corpus, rows: Indices) -> pd.DataFrame:
    chosen = corpus.take(rows)
    table = pd.DataFrame({"id": chosen.ids, "label": chosen.labels})
    return table if chosen.texts is None else table.assign(text=chosen.texts)


def _next_step(
    data: Path, out: Path, known: Labels, flags: dict[str, Any], *, suggested: bool
) -> str:
    labelled = known.labelled
    train = f"tmk train {as_argument(data)} --out model.tmk {as_typed(flags)}".strip()
    if labelled.all() or (labelled.any() and not suggested):
        return f"Next, open the page, or train a classifier:\n  {train}"
    if not suggested:
        return "Next, open the page. Add --suggest 100 to get 100 documents to label first."
    to_label = out / SUGGESTIONS
    if labelled.any():
        return f"Next, label the documents of {to_label} in {data}, and run:\n  {train}"
    more = as_typed(flags | {"labels": to_label, "label_column": None, "no_labels": None})
    train = f"tmk train {as_argument(data)} --out model.tmk {more}"
    return f"Next, type a label for each row of {to_label}, and run:\n  {train}"
