"""tmk topics and tmk review: a look at a corpus before it has labels, and at its labels after."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from topic_kernels.cli.inspecting import read_dataset, say
from topic_kernels.cli.labelling import suggest_rows
from topic_kernels.cli.options import Request, as_argument, as_typed, dataset_entry
from topic_kernels.cli.outputs import check_folder_target, check_sheet_target
from topic_kernels.errors import InputError, excerpt
from topic_kernels.features.embeddings import SentenceEmbeddings
from topic_kernels.model.input_schema import naming_rows
from topic_kernels.model.review import LABEL, review_labels
from topic_kernels.model.sheet import LabelSheet
from topic_kernels.model.survey import Survey, map_of, survey_corpus
from topic_kernels.report.page.topics import write_topics_page
from topic_kernels.utils.files import atomic_files, write_json
from topic_kernels.utils.progress import progress
from topic_kernels.utils.spreadsheet import write_csv

SUMMARY, PAGE, PROPORTIONS = "topics.json", "report.html", "proportions.csv"
SUGGESTIONS = "to-label.csv"


def explore_topics(
    request: Request, out: Path, n_topics: int | None, chains: int, suggest: int | None
) -> None:
    data, flags, fitting = request.data, request.flags, request.fitting()
    seed, embeddings = fitting["seed"], fitting["embeddings"]
    names = [SUMMARY, PAGE, PROPORTIONS]
    check_folder_target(out, request.inputs(), names)
    if suggest:
        check_sheet_target(out / SUGGESTIONS, request.inputs())
        LabelSheet.at(out / SUGGESTIONS)  # refused now, if it is some other file
    entry = dataset_entry(data, flags)
    corpus = read_dataset(entry, need_labels=False)
    if corpus.kind != "counts":
        raise InputError(
            f"{entry['title']} holds {corpus.kind}, but topics need texts or word counts. "
            "Check --text-column, or say what the file holds with --content."
        )
    if embeddings and corpus.texts is None:
        raise InputError(
            f"{data} holds no texts, which a transformer needs. Leave out --embeddings."
        )
    transformer = SentenceEmbeddings.named(embeddings) if embeddings else None
    say(f"Finding the topics of {len(corpus):,} documents.")
    with naming_rows(data):
        survey = survey_corpus(corpus, n_topics, chains, seed, fitting["n_jobs"])
    if wordless := len(corpus) - len(survey.worded):
        say(f"Note: {wordless:,} documents have none of the model's words: their topics are equal.")

    chart = map_of(survey, seed, transformer)
    with progress("Writing the results"), atomic_files(out, names) as files:
        write_topics_page(files[PAGE], survey, chart, entry["title"], seed)
        write_csv(files[PROPORTIONS], _proportions(survey))
        write_json(files[SUMMARY], _summary(survey))
    say(f"Wrote {', '.join(str(out / name) for name in names[1:])} and {out / SUMMARY}.")
    if suggest:
        suggest_rows(request, out / SUGGESTIONS, suggest)
    elif corpus.labels.labelled.any() and not corpus.origin.labels_guessed:
        say("Next, open the page, or train a classifier:")
        say(f"  tmk train {as_argument(data)} --out model.tmk {as_typed(flags)}".rstrip())
    else:
        say("Next, open the page. Add --suggest 100 to get 100 documents to label first.")


def _proportions(survey: Survey) -> pd.DataFrame:
    table = pd.DataFrame(survey.proportions, columns=[f"topic_{t.number}" for t in survey.topics])
    table.insert(0, "id", survey.corpus.typed_ids())
    return table


def _summary(survey: Survey) -> dict[str, object]:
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


def review_data(request: Request, out: Path) -> None:
    corpus = read_dataset(dataset_entry(request.data, request.flags), need_labels=True)
    source = request.flags["labels"] or request.data
    with naming_rows(source), progress("Reviewing the labels"):
        rows, twins = review_labels(corpus, **request.fitting())
    write_csv(out, rows)
    doubted = int((rows["reason"] == LABEL).sum())
    say(f"Wrote {out}, with the most doubtful rows first.")
    say(f"Labels that the others contradict: {doubted:,} of {corpus.labels.labelled.sum():,}.")
    if unlike := len(rows) - doubted:
        say(f"After them come unlabelled documents that are unlike every class: {unlike:,}.")
    for first, second in twins:
        say(
            f"Note: {excerpt(first)} and {excerpt(second)} cannot be told apart. If one was "
            "renamed to the other, give all of their rows one name."
        )
    say(f"No label was changed. Read from the top, and correct any that is wrong in {source}.")
