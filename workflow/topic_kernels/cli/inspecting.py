"""Reading a user's corpus for a command, and saying what was understood."""

import json
from typing import Any

import click

from topic_kernels.cli.options import Request, dataset_entry
from topic_kernels.corpus import Corpus, Origin
from topic_kernels.data.catalog import load_dataset
from topic_kernels.data.text import AUTO
from topic_kernels.utils.progress import progress

_CHOICES = (
    "format",
    "encoding",
    "sheet",
    "text_columns",
    "label_column",
    "label_columns",
    "id_column",
    "context_column",
)
_COUNTS = ("documents", "vocabulary", "tokens", "empty", "unlabelled", "repeated", "blank_rows")
_MORE = ("delimiter", "columns", "partition", "test_rows", "stop_words")
SHOWN_CLASSES = 50


def say(message: str) -> None:
    click.echo(message, err=True)


def say_choices(name: str, origin: Origin) -> None:
    chosen = {key: getattr(origin, key) for key in _CHOICES}
    facts = [f"{key.replace('_', ' ')} {shown(value)}" for key, value in chosen.items() if value]
    say(f"Reading {name}: {'; '.join(facts)}.")


def say_warnings(origin: Origin) -> None:
    for warning in origin.warnings:
        say(f"Note: {warning}")
    if blank := origin.blank_rows:
        say(f"Note: {blank:,} blank rows were left out, and are not counted in row numbers.")
    if origin.hidden:
        say(f"Note: hidden files and folders were skipped: {shown(origin.hidden)}.")
    if small := origin.classes_set_aside:
        say(f"Note: set aside as too small: {shown(small[:SHOWN_CLASSES])} ({len(small)} in all).")


def read_dataset(entry: dict[str, Any], *, need_labels: bool, keep_cells: bool = False) -> Corpus:
    with progress(f"Reading {entry['title']}"):
        corpus = load_dataset(
            entry["title"], entry, [], seed=0, need_labels=need_labels, keep_cells=keep_cells
        )
    say_choices(entry["title"], corpus.origin)
    say_warnings(corpus.origin)
    if corpus.tokenizer and entry["text"].get("stop_words", AUTO) == AUTO:
        say(f"The topics ignore {corpus.tokenizer.language.title()} stop words. See --stop-words.")
    return corpus


def read_labelled(entry: dict[str, Any]) -> Corpus:
    corpus = read_dataset(entry, need_labels=True)
    summary, added = corpus.summary(), corpus.origin.added
    more = added.rows if added else 0
    say(f"{len(corpus) - more:,} documents in {len(summary['classes'])} classes.")
    if counts := summary.get("labels_per_row"):
        say(f"A row can have several labels: {_per_row(counts)}. See --several-labels.")
    if left_out := corpus.origin.test_left_out:
        say(
            f"{left_out:,} more are marked as test by {corpus.origin.partition}, and are not "
            "trained on. Give --split all to use them too."
        )
    if added:
        columns = f" (text columns {shown(added.text_columns)})" if added.text_columns else ""
        say(f"{added.file}{columns} adds {more:,} documents, without labels.")
    if summary["empty"] or summary["unlabelled"] > more:
        say(
            f"Note: {summary['empty']:,} empty and {summary['unlabelled'] - more:,} unlabelled "
            "documents are not used to train or test a classifier."
        )
    if summary["repeated"]:
        say(f"Note: {summary['repeated']:,} repeats stay with their originals in any split.")
    _say_conflicts(corpus, summary["conflicting"])
    return corpus


def _per_row(counts: dict[str, float]) -> str:
    return "{mean:.2f} on average, at most {most}, and none in {none:,} rows".format(**counts)


def _say_conflicts(corpus: Corpus, count: int) -> None:
    if count:
        what = "rows" if corpus.texts is None else "texts"
        say(f"Note: {count:,} {what} have two labels or more, in different rows. Check them.")


def inspect_data(request: Request, as_json: bool) -> None:
    entry = dataset_entry(request.data, request.flags)
    with progress(f"Reading {entry['title']}"):
        corpus = load_dataset(entry["title"], entry, [], seed=0, need_labels=False)
    say_warnings(corpus.origin)
    summary = corpus.summary()
    _say_conflicts(corpus, summary["conflicting"])
    if as_json:
        click.echo(json.dumps(summary, indent=1))
        return
    facts = {key: summary[key] for key in (*_CHOICES, *_MORE) if summary.get(key)}
    facts |= {key: summary[key] for key in ("kind", *_COUNTS) if summary.get(key) is not None}
    if "labels_per_row" in summary:
        facts["several_labels"] = _per_row(summary["labels_per_row"])
    for key, value in (facts | {"classes": len(summary["classes"])}).items():
        click.echo(f"{key.replace('_', ' '):<16}{shown(value)}")
    classes = sorted(summary["classes"].items(), key=lambda pair: -pair[1])
    for label, count in classes[:SHOWN_CLASSES]:
        click.echo(f"{count:>14,}  {shown(label)}")
    if len(classes) > SHOWN_CLASSES:
        click.echo(f"{'':16}and {len(classes) - SHOWN_CLASSES:,} more, which --json lists")
    if len(classes) > 1 or summary["kind"] == "counts":
        command = "tmk compare" if len(classes) > 1 else "tmk topics"
        say(f"Nothing was written. If this is right, go on with {command} and the same options.")


def shown(value: Any) -> str:
    """A count, a name or a list of names, as it is safe to print."""
    if isinstance(value, list):
        first, more = ", ".join(map(shown, value[:SHOWN_CLASSES])), len(value) - SHOWN_CLASSES
        return f"{first} and {more:,} more" if more > 0 else first
    if isinstance(value, int):
        return f"{value:,}"
    return value if value.isprintable() and value.strip() else repr(value)
