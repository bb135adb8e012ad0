"""A corpus that is being labelled: what its labels say of every row, and what to label next."""

import math
import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from topic_kernels import storage
from topic_kernels.classifiers.calibration import Calibration
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import AUTO, Tokenizer, count_corpus
from topic_kernels.errors import InputError
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.labels import Labels
from topic_kernels.model.default import NAME, default_recipe, pruning_for
from topic_kernels.model.method import Predictions
from topic_kernels.model.recipe import Recipe
from topic_kernels.model.sampling import FEWEST_DRAWN, RandomRows, Sample, chances_of, drawn_rows
from topic_kernels.model.sheet import LabelSheet
from topic_kernels.model.task import Task
from topic_kernels.model.training import fit_labels, learn_features
from topic_kernels.readers.label_file import (
    DRAWN_FROM,
    GIVEN,
    RANDOM,
    UNCERTAIN,
    VARIED,
    Draw,
    draws_of,
    population,
    round_numbers,
)
from topic_kernels.utils.arrays import Array, Floats, Indices, Matrix
from topic_kernels.utils.digests import derive_seed
from topic_kernels.utils.files import cached_path, keep
from topic_kernels.utils.source import code_digest
from topic_kernels.utils.spreadsheet import distinct_names

MOST_CLUSTERED = 10_000


def varied_rows(positions: Matrix, candidates: Indices, count: int, seed: int) -> Indices:
    """`count` of the candidate rows: the most central of each of as many clusters of k-means."""
    if count >= len(candidates):
        return candidates
    most = max(MOST_CLUSTERED, 2 * count)
    rows = np.sort(np.random.default_rng(seed).permutation(candidates)[:most])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        clusters = KMeans(count, n_init=1, random_state=seed)
        distances = clusters.fit_transform(positions[rows]).min(axis=1)
    central_first = np.argsort(distances, kind="stable")
    chosen = central_first[np.unique(clusters.labels_[central_first], return_index=True)[1]]
    # Documents that coincide can leave clusters empty. Other documents then make up the number.
    return rows[np.concatenate([chosen, np.setdiff1d(central_first, chosen)])[:count]]


def counted_corpus(corpus: Corpus) -> Corpus:
    """The corpus as the rounds take it: with its words counted, and without guessed labels."""
    if corpus.origin.labels_guessed:  # such a column is likelier one of groups
        corpus = replace(corpus, labels=Labels.none(len(corpus)))
    if len(corpus.labels.sizes()) == 1:  # then having no label is the second class
        corpus = replace(corpus, labels=Labels(corpus.labels.written()))
    return count_corpus(corpus, Tokenizer(stop_words=AUTO)) if corpus.values is None else corpus


@dataclass(frozen=True)
class Answers:
    """A label and probabilities for every row, each from a fit that did not see the row's label.

    `trusted` marks the rows of which that is true. Only a very large corpus of numbers has others.
    """

    classes: Array
    predictions: Predictions
    trusted: Array

    @property
    def probabilities(self) -> Floats:
        assert self.predictions.probabilities is not None
        return self.predictions.probabilities

    def on_random_rows(self, labels: Labels, draws: Sequence[Draw]) -> RandomRows:
        return RandomRows.of(labels, self.predictions.labels, self.trusted, draws)

    def sample(self, corpus: Corpus, draws: Sequence[Draw]) -> Sample:
        """These answers and the corpus's labels, as evidence on the rows of its `population`."""
        counted = population(corpus)
        labels = Labels(corpus.labels[counted])
        truth, rounds = labels.indicator(self.classes).toarray() > 0, round_numbers(corpus)[counted]
        draws = [Draw(n, pool[counted], (rows & self.trusted)[counted]) for n, pool, rows in draws]
        return Sample.of(self.probabilities[counted], truth, labels.labelled, draws, rounds)


@dataclass(frozen=True)
class Learner:
    """The default classifier's features of a corpus. No label is read, so all rounds share them."""

    recipe: Recipe
    features: FeatureSet
    task: Task

    @classmethod
    def of(
        cls, corpus: Corpus, seed: int, n_jobs: int | None, embeddings: str | None = None
    ) -> Self:
        """Topics and embeddings are kept in the user's cache, so later rounds reuse them."""
        corpus = replace(corpus, labels=Labels.none(len(corpus)))
        recipe, pruning = default_recipe(corpus, embeddings), pruning_for(corpus)
        specs = {name: asdict(recipe.specs[name]) for name in recipe.topic_models}
        about = [corpus.ids, corpus.hashes().tolist(), corpus.vocabulary, specs, pruning, seed]
        path = cached_path("topics", [*about, code_digest("topic_kernels.topics.lda")])
        topics = {}
        with suppress(InputError):
            topics = storage.load(path, "topics")
        features = learn_features(corpus, recipe, seed=seed, learned=topics, n_jobs=n_jobs)
        if specs and not topics:
            topics = {name: features.learned[name] for name in specs}
            keep(path, lambda file: storage.save(file, "topics", topics))
        return cls(recipe, features, Task.of(corpus, NAME))

    def answers(self, labels: Labels) -> Answers | None:
        """What a fit to these labels says, or None while they name fewer than two classes."""
        corpus = self.features.corpus
        task = replace(self.task, labels=labels, usable=labels.labelled & population(corpus))
        if len(task.class_sizes()) < 2:
            return None
        method = fit_labels(self.features, self.recipe, task, to_store=False, leave_out_all=True)
        scores, trusted = method.scores_of(self.features), ~task.usable
        if method.left_out:
            rows, own = method.left_out
            trusted[rows] = True
            for whole, part in zip(scores, own, strict=True):
                whole[rows] = part
        given = Labels.chosen(method.classes_, scores.winners)
        predictions = Predictions(
            given, scores.margins, corpus.empty(), Calibration().probabilities(scores)
        )
        return Answers(method.classes_, predictions, trusted)

    def chosen_rows(
        self, taken: Array, wanted: Array, first: Array, answers: Answers | None, count: int
    ) -> Indices:
        """`count` rows that are `wanted`, and neither `taken` nor repeats of one that is.

        With `answers` they are the most uncertain, and those marked `first` go before all others.
        Without, they are as varied as can be.
        """
        copies = self.task.groups
        rows = np.flatnonzero(wanted & ~np.isin(copies, copies[taken]))
        rows = np.sort(rows[np.unique(copies[rows], return_index=True)[1]])
        if answers:
            return rows[np.lexsort((answers.predictions.margins[rows], ~first[rows]))[:count]]
        seed = derive_seed(self.features.seed, "round", int(taken.sum()))
        view = self.recipe.inputs[0]
        positions: Any = view.rows(self.features)
        if view.needs in ("distributions", "counts"):  # so that Euclidean distance means something
            positions = positions**0.5
        return varied_rows(positions, rows, count, seed) if count else rows[:0]


def draw_rows(
    counted: Array, in_sheet: Array, earlier: Sequence[Draw], count: int, number: int, seed: int
) -> list[Draw]:
    """The draws of round `number`, which bring `count` new rows from among those `counted`.

    Rows that earlier rounds could hardly draw, such as a new month's, catch up first. A draw may
    fall on a row that is in the sheet already. It then counts as drawn, or the random rows would
    lack the uncertain ones, and be too easy.
    """
    chances = chances_of(earlier, np.ones(len(counted), bool))
    behind = counted & (chances == 0)
    if not behind.any():
        behind = counted & (chances < chances[counted].mean() / 2)
    pools = [(counted, count)]
    if behind.any() and (ahead := counted & ~behind).any():
        part = behind.sum() / counted.sum()
        lag = (chances[ahead].mean() - chances[behind].mean()) * behind.sum()
        wanted = max(lag + max(count - lag, 0) * part, 2 * FEWEST_DRAWN)
        # The others keep a few, for a class that is first used now is not known in earlier rounds.
        kept = min(count // 4, math.ceil(count * (1 - part)))
        pools = [(behind, min(round(wanted), count - kept)), (ahead, count)]
    draws, generator, added = [], np.random.default_rng(seed), 0
    for pool, until in pools:
        order = generator.permutation(np.flatnonzero(pool & ~drawn_rows(earlier, len(pool))))
        is_new, rows = ~in_sheet[order], np.zeros(len(pool), bool)
        rows[order[np.cumsum(is_new) - is_new < until - added]] = True
        added += int(np.sum(rows & ~in_sheet))
        if rows.any():
            draws.append(Draw(number, pool, rows))
    return draws


class Round(NamedTuple):
    """What `add_round` did.

    Attributes:
        added: how many rows were added, by the way in which they were chosen.
        redrawn: how many earlier rows the draw fell on.
        of_new_documents: how many added rows no earlier round could have drawn.
        labels, random_rows: the labels so far, and what the random ones say of their classifier.
        more_to_halve: as `Sample.more_to_halve` gave it before this round.
    """

    added: dict[str, int]
    redrawn: int
    of_new_documents: int
    labels: int
    random_rows: RandomRows | None
    more_to_halve: int | None


def add_round(
    corpus: Corpus,
    sheet: LabelSheet,
    count: int = 100,
    *,
    all_random: bool = False,
    within: Array | None = None,
    embeddings: str | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Round:
    """Add `count` rows to the sheet and save it, as `tmk suggest` does.

    Args:
        corpus: read with `keep_cells`, and with the sheet as its `labels` if that has any rows.
        all_random: whether to draw all of them at random, and not half.
        within: a mask of the rows to choose from, such as `groups.rows_within` gives.
        embeddings: the name of a sentence transformer, to add to the classifier's views.
    """
    corpus = counted_corpus(corpus)
    labels, in_file = corpus.labels, corpus.chosen() != ""
    if not in_file[list(sheet.places(corpus).values())].all():
        raise InputError(f"The corpus lacks the rounds of {sheet.path}. Read it with those labels.")
    if not sheet.rows:
        in_file = np.zeros(len(corpus), bool)
        if labels.labelled[population(corpus)].all():  # the chosen rows then come with theirs
            labels = Labels.none(len(corpus))
    counted = population(corpus) if within is None else population(corpus) & within
    taken, earlier = in_file | labels.labelled, draws_of(corpus) if sheet.rows else []
    if not (counted & ~taken).any():
        raise InputError(f"No row is left to suggest: each is empty, or in {sheet.path} already.")
    number = 1 + int(np.nanmax([0, *round_numbers(corpus), *(draw.round for draw in earlier)]))

    learner = Learner.of(corpus, seed, n_jobs, embeddings)
    answers, round_seed = learner.answers(labels), derive_seed(seed, "round", int(taken.sum()))
    n_random = count if all_random else math.ceil(count / 2)
    draws = draw_rows(counted, taken, earlier, n_random, number, round_seed)
    drawn = drawn_rows(draws, len(corpus))
    unseen = (chances_of(earlier, np.ones(len(corpus), bool)) == 0) & bool(earlier)
    others = learner.chosen_rows(
        taken | drawn, counted, unseen, answers, count - int(np.sum(drawn & ~taken))
    )
    chosen = np.where(drawn, RANDOM, np.where(taken, GIVEN, "")).astype(object)
    chosen[others] = UNCERTAIN if answers else VARIED

    # Shuffled, so that someone who labels only the first rows still labels some of each kind.
    new = np.random.default_rng(seed).permutation(np.flatnonzero((chosen != "") & ~in_file))
    new = new[np.argsort(~taken[new], kind="stable")]
    sheet.add(corpus, new, _rows_to_label(corpus, new, chosen, number), [*earlier, *draws])
    added = (chosen != "") & ~taken
    return Round(
        added=dict(Counter(chosen[added]).most_common()),
        redrawn=int(np.sum(drawn & in_file)),
        of_new_documents=int(np.sum(added & unseen)),
        labels=int(labels.labelled.sum()),
        random_rows=answers.on_random_rows(labels, earlier) if answers else None,
        more_to_halve=answers.sample(corpus, earlier).more_to_halve() if answers else None,
    )


def _rows_to_label(corpus: Corpus, rows: Indices, chosen: Array, number: int) -> pd.DataFrame:
    some, origin, given = corpus.take(rows), corpus.origin, chosen[rows] == GIVEN
    table = pd.DataFrame({"id": some.ids} | ({"text": some.texts} if some.texts else {}))
    table = table.assign(label=some.labels.written(), chosen=np.where(given, "", chosen[rows]))
    table["round"] = np.where(given, number - 1, number)
    if some.cells is None or origin.format in ("folder", "archive"):
        return table
    shown = [origin.id_column, *origin.text_columns]
    shown += [] if origin.labels_guessed else [origin.label_column, *origin.label_columns]
    others = some.cells.drop(columns=list(filter(None, shown)), errors="ignore")
    names = distinct_names(others.columns, [*table.columns, "text", DRAWN_FROM])
    return table.join(others.set_axis(names, axis=1))
