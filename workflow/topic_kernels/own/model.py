"""A trained classifier, from a user's rows to labels, in one file of arrays and JSON."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from topic_kernels import __version__, storage
from topic_kernels.arrays import Array, Floats, Matrix
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import Tokenizer, count_words, word_counter
from topic_kernels.errors import InputError
from topic_kernels.seeds import derive_seed
from topic_kernels.storage import storable
from topic_kernels.study.classifiers import fit_classifier, make_classifier
from topic_kernels.study.features import FeatureSet, reads_words
from topic_kernels.study.fitting import TopicFit, fit_topics
from topic_kernels.study.names import ingredients_of_run
from topic_kernels.study.splits import Task
from topic_kernels.topics.catalog import import_models


class Predictions(NamedTuple):
    """`margins` are the winning class's lead; `unknown` marks rows with nothing the model knows."""

    labels: Array
    margins: Floats
    unknown: Array


@storable(
    "release",
    "kind",
    "format",
    "first_index",
    "tokenizer",
    "text_columns",
    "context_column",
    "vocabulary",
    "context_vocabulary",
    "ngrams",
    "ngram_vocabulary",
    "features",
    "kernel",
    "entries",
    "fits",
    "classifier",
)
@dataclass(eq=False)
class TrainedModel:
    """Everything that prediction needs.

    Attributes:
        first_index: the number of the first column, if the training file was LibSVM's.
        tokenizer: None if the training rows were numbers.
        ngram_vocabulary: what TF-IDF and naive Bayes count, if longer than single words.
        entries: the config's entries for `features` and its parts, whose topic models are `fits`.
    """

    release: str
    kind: str
    format: str | None
    first_index: int | None
    tokenizer: Tokenizer | None
    text_columns: list[str]
    context_column: str | None
    vocabulary: list[str]
    context_vocabulary: list[str]
    ngrams: int
    ngram_vocabulary: list[str]
    features: str
    kernel: str
    entries: dict[str, Any]
    fits: dict[str, TopicFit]
    classifier: Any

    def save(self, path: Path) -> None:
        storage.save(path, "model", self, compress=True)

    @classmethod
    def load(cls, path: Path) -> "TrainedModel":
        import_models()
        model = storage.load(path, "model")
        if not isinstance(model, cls) or vars(model).keys() != cls.__annotations__.keys():
            raise InputError(f"{path} is damaged: parts of the model are missing. Train it again.")
        return model

    def predictor(self) -> Callable[[Corpus], Predictions]:
        """A function of one batch of rows. The vocabulary is indexed once, for all batches."""
        count = count_ngrams = None
        if self.tokenizer:
            count = word_counter(self.tokenizer, self.vocabulary)
            if self.ngram_vocabulary:
                count_ngrams = word_counter(
                    self.tokenizer, self.ngram_vocabulary, ngrams=self.ngrams
                )

        def predict(batch: Corpus) -> Predictions:
            if (batch.texts is None) != (count is None):
                trained, given = ("texts", "numbers") if count else ("numbers", "texts")
                raise InputError(
                    f"The model was trained on {trained}, but these rows read as {given}. "
                    "Check the file, or say what it holds with --content."
                )
            texts = batch.texts or []
            values = count(texts) if count else self._numbers(batch)
            return self._predict(batch, values, count_ngrams(texts) if count_ngrams else None)

        return predict

    def _predict(self, batch: Corpus, values: Matrix, words: Matrix | None) -> Predictions:
        corpus = replace(batch, values=values, context=self._context(batch))
        fits = {name: fit.applied_to(corpus) for name, fit in self.fits.items()}
        unknown = corpus.empty()
        if fits and not reads_words(self.kernel):
            unknown = np.all([fit.counts(corpus).sum(axis=1) == 0 for fit in fits.values()], axis=0)
        features = FeatureSet(corpus, self.entries, fits, words, fill_empty=True)
        rows = features.rows(self.kernel, self.features)
        labels, margins = self.classifier.predict_with_margin(rows)
        return Predictions(labels, margins, unknown)

    def _numbers(self, batch: Corpus) -> Matrix:
        """The batch's columns in the model's order: by name where names can be trusted."""
        values, names, wanted = batch.counted(), batch.vocabulary, self.vocabulary
        numbered = [_is_numbering(names), _is_numbering(wanted)]
        # Formats differ in where they start counting, so numbers are names only within one.
        comparable = (
            batch.notes.get("format") == self.format if all(numbered) else not any(numbered)
        )
        omits_zeros = sparse.issparse(values) or batch.notes.get("format") == "libsvm"
        open_ended = omits_zeros and (all(numbered) or self.kind == "counts")
        if not (comparable and (open_ended or set(names) >= set(wanted))):
            if len(names) != len(wanted) and not (omits_zeros and numbered[0]):
                raise InputError(
                    f"The model was trained on {len(wanted)} columns, but these rows have "
                    f"{len(names)}. Give the same columns, and the same --vocabulary if any."
                )
            if not all(numbered):
                warnings.warn(
                    "The columns are not named as in training: matched by order.", stacklevel=2
                )
            values, names = values[:, : len(wanted)], wanted[: len(names)]
        aligned = _aligned(values, names, wanted)
        return aligned if sparse.issparse(values) or self.kind == "counts" else aligned.toarray()

    def _context(self, batch: Corpus) -> Matrix | None:
        if not self.context_vocabulary:
            return None
        if batch.context is None:
            return sparse.csr_array((len(batch), len(self.context_vocabulary)), dtype=np.int32)
        return _aligned(batch.context, batch.context_vocabulary, self.context_vocabulary)


def train(
    corpus: Corpus, config: dict[str, Any], dataset: str, run: dict[str, Any]
) -> tuple[TrainedModel, float | None]:
    """Fit a run's first kernel to every labelled row. Also returns the search's best score."""
    entry, kernel, seed = config["datasets"][dataset], run["kernels"][0], config["seed"]
    task = Task.of(corpus, entry["title"], repeats=entry["repeats"])
    tokenizer = None if corpus.texts is None else Tokenizer(**entry["text"])
    entries = ingredients_of_run(run, config["features"])
    fits = {
        name: fit_topics(corpus, part, entry["pruning"], derive_seed(seed, "topics", dataset, name))
        for name, part in entries.items()
        if "model" in part
    }
    words, ngram_vocabulary = None, list[str]()
    if tokenizer and corpus.texts and run["ngrams"] > 1 and reads_words(kernel):
        words, ngram_vocabulary = count_words(corpus.texts, tokenizer, ngrams=run["ngrams"])
    rows = np.flatnonzero(task.usable)
    features = FeatureSet(corpus, entries, fits, words).rows(kernel, run["features"])
    classifier = make_classifier(kernel, run["tunings"][-1], run, derive_seed(seed, "search"))
    fit_classifier(classifier, features[rows], task.labels[rows], task.groups[rows])
    uses_context = run["features"] == "context" or any(
        part["context"] or "context" in part.get("blocks", ()) for part in entries.values()
    )
    model = TrainedModel(
        release=__version__,
        kind=corpus.kind,
        format=corpus.notes.get("format"),
        first_index=corpus.notes.get("first_index"),
        tokenizer=tokenizer,
        text_columns=corpus.notes.get("text_columns") or [],
        context_column=corpus.notes.get("context_column") if uses_context else None,
        vocabulary=corpus.vocabulary,
        context_vocabulary=corpus.context_vocabulary if uses_context else [],
        ngrams=run["ngrams"],
        ngram_vocabulary=ngram_vocabulary,
        features=run["features"],
        kernel=kernel,
        entries=entries,
        fits={
            name: replace(fit, ids=[], proportions=np.empty((0, 0))) for name, fit in fits.items()
        },
        classifier=getattr(classifier, "best_estimator_", classifier),
    )
    return model, getattr(classifier, "best_score_", None)


def _is_numbering(names: list[str]) -> bool:
    return any(names == [str(first + n) for n in range(len(names))] for first in (0, 1))


def _aligned(values: Matrix, names: list[str], wanted: list[str]) -> Matrix:
    """The `wanted` columns, with zeros for those that are not among `names`."""
    if names == wanted:
        return sparse.csr_array(values)
    place = {name: column for column, name in enumerate(names)}
    blank = sparse.csr_array((values.shape[0], 1), dtype=values.dtype)
    padded = sparse.hstack([sparse.csr_array(values), blank], format="csr")
    return padded[:, [place.get(name, len(names)) for name in wanted]]
