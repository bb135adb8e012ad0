"""Corpora drawn from a known population, to count how often an interval holds the truth.

Four classes are Gaussian clouds. Two nearest-mean classifiers each see the documents through their
own noise. A topic chain is played by a fresh draw of that noise, at a level of its own. The splits,
the stored evidence and the intervals are the library's.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tests.study.splitting import make_splits
from topic_kernels.analysis.estimates import difference, estimate
from topic_kernels.labels import Labels
from topic_kernels.model.task import Task
from topic_kernels.study.evidence import Answers, Pool
from topic_kernels.study.splits import Sampling

CLASSES, DIMENSION = 4, 8
NOISE = 0.3  # of the first method
CHAIN_LUCK = 0.25  # the deviation of the logarithm of a chain's noise level


@dataclass(frozen=True)
class Scenario:
    """`train` is per class for "per-class" sampling, and in all for "total" and "given"."""

    sizes: tuple[int, ...] = (150,) * CLASSES
    sampling: str = "per-class"
    train: int | None = 40
    splits: int = 10
    chains: tuple[int, int] = (0, 0)
    rival_noise: float = NOISE
    separation: float = 2.2
    measure: str = "accuracy"
    alone: bool = False  # estimate the first method's own score, and not the difference


def simulate(scenario, corpora, seed=0):
    """The truth, and the coverage, half-width and power of the new and of the old interval."""
    random = np.random.default_rng(seed)
    truth = _truth(scenario, random, draws=2 * corpora)
    intervals = {"new": [], "old": []}
    for number in range(corpora):
        sides = _scores(scenario, random, seed=number)
        as_format_1 = [rows.drop(columns=["answers", "train_share", "chain"]) for rows in sides]
        for name, (a, b) in {"new": sides, "old": as_format_1}.items():
            measure = scenario.measure
            found = estimate(a, measure) if scenario.alone else difference(a, b, measure)
            intervals[name].append(found.interval())
    summary = {"truth": truth}
    for name, ends in intervals.items():
        low, high = np.transpose(ends)
        summary[name] = {
            "coverage": np.mean((low <= truth) & (truth <= high)),
            "half_width": np.mean(high - low) / 2,
            "power": np.mean((low > 0) | (high < 0)),
        }
    return summary


def _draw(scenario, sizes, random):
    labels = np.repeat(np.arange(CLASSES), sizes)
    centres = scenario.separation * np.eye(CLASSES, DIMENSION)
    return centres[labels] + random.normal(size=(len(labels), DIMENSION)), labels


def _views(scenario, points, random):
    """For each method, the points as each of its chains sees them."""
    views = []
    for noise, chains in zip((NOISE, scenario.rival_noise), scenario.chains, strict=True):
        levels = noise * np.exp(CHAIN_LUCK * random.normal(size=chains)) if chains else [noise]
        views.append([points + level * random.normal(size=points.shape) for level in levels])
    return views


def _fit_and_predict(points, labels, train):
    """Every row's predicted class, and a measure of the training rows alone."""
    members = np.eye(CLASSES)[labels[train]]
    means = members.T @ points[train] / np.maximum(members.sum(axis=0), 1)[:, None]
    predicted = np.argmax(points @ means.T - (means**2).sum(axis=1) / 2, axis=1)
    return predicted, np.mean((points[train] - means[labels[train]]) ** 2)


def _score(measure, labels, predicted, spread):
    if measure == "macro_f1":
        counts = np.eye(CLASSES)[labels].T @ np.eye(CLASSES)[predicted]
        return np.mean(2 * counts.diagonal() / (counts.sum(axis=0) + counts.sum(axis=1)))
    return np.mean(labels == predicted) if measure == "accuracy" else spread


def _scores(scenario, random, seed):
    """Both methods' rows of scores on one new corpus."""
    sizes = np.array(scenario.sizes)
    if scenario.sampling != "per-class":  # the classes' shares are then part of the corpus's luck
        sizes = np.maximum(random.multinomial(sizes.sum(), sizes / sizes.sum()), scenario.splits)
    points, labels = _draw(scenario, sizes, random)
    everyone = np.arange(len(labels))
    given_test = random.permutation(len(labels)) >= (scenario.train or 0)
    task = Task("simulated", labels, everyone >= 0, everyone, given_test)
    protocol = Sampling(scenario.sampling, (scenario.train,), scenario.train, scenario.splits)
    splits, pool = list(make_splits(task, protocol, seed)), Pool.of(task, scenario.sampling, seed)
    sides = []
    for views, chains in zip(_views(scenario, points, random), scenario.chains, strict=True):
        rows = []
        for split in splits:
            chain = split.number % len(views)
            predicted, spread = _fit_and_predict(views[chain], labels, split.train)
            record, columns = pool.record(split, predicted[pool.held_out(split)])
            score = _score(scenario.measure, labels[split.test], predicted[split.test], spread)
            rows.append(
                {scenario.measure: score, "answers": Answers(**record), **columns}
                | {"train_size": len(split.train), "test_size": len(split.test)}
                | {"chain": chain if chains else np.nan}
            )
        sides.append(pd.DataFrame(rows))
    return sides


def _truth(scenario, random, draws):
    """The mean over new training sets, new chains and new test sets of 2,000 documents."""
    if scenario.rival_noise == NOISE and not scenario.alone:
        return 0.0
    shares = np.array(scenario.sizes) / sum(scenario.sizes)
    train = CLASSES * scenario.train if scenario.sampling == "per-class" else scenario.train
    if scenario.sampling == "per-class":
        shares = np.full(CLASSES, 1 / CLASSES)
    if scenario.sampling == "folds":
        train = sum(scenario.sizes) * (1 - 1 / scenario.splits)
    values = []
    for _ in range(draws):
        parts = [_draw(scenario, np.rint(n * shares).astype(int), random) for n in (train, 2000)]
        points, labels = map(np.concatenate, zip(*parts, strict=True))
        trained = np.arange(len(labels)) < len(parts[0][1])
        scores = []
        for views in _views(scenario, points, random):
            predicted, spread = _fit_and_predict(views[0], labels, trained)
            scores.append(_score(scenario.measure, labels[~trained], predicted[~trained], spread))
        values.append(scores[0] if scenario.alone else scores[0] - scores[1])
    return float(np.mean(values))


def simulate_several_labels(rival_noise, documents, corpora, seed=0):
    """The same for the difference in micro F1 over five folds, where rows have sets of labels."""
    random, names = np.random.default_rng(seed), np.array(list("abcdef"))
    shares = np.array([0.5, 0.3, 0.15, 0.08, 0.04, 0.02])

    def draw(n):
        truth = random.random((n, len(shares))) < shares
        points = 2.5 * truth + random.normal(size=truth.shape)
        return truth, [
            points + one * random.normal(size=truth.shape) for one in (NOISE, rival_noise)
        ]

    def answers(points, truth, train):
        """A label is given beyond the midpoint of its two means, shifted by its rarity."""
        sizes = truth[train].sum(axis=0)
        means = (points * truth)[train].sum(axis=0) / np.maximum(sizes, 1)
        return points > means / 2 + np.log(len(train) / (sizes + 1)) / 2.5

    gaps, train = [], np.arange(documents * 4 // 5)
    for _ in range(corpora * (rival_noise != NOISE)):
        truth, views = draw(len(train) + 2000)
        ours, theirs = (
            2 * (given & truth)[len(train) :].sum() / (given + 1 * truth)[len(train) :].sum()
            for given in (answers(points, truth, train) for points in views)
        )
        gaps.append(ours - theirs)
    gap, intervals, everyone = np.mean(gaps or 0.0), [], np.arange(documents)
    for number in range(corpora):
        truth, views = draw(documents)
        task = Task("simulated", Labels.chosen(names, truth), everyone >= 0, everyone)
        pool, sides = Pool.of(task, "folds", number), [[], []]
        for split in make_splits(task, Sampling("folds", (None,), None, 5), number):
            for rows, points in zip(sides, views, strict=True):
                given = answers(points, truth, split.train)[pool.held_out(split)]
                rows.append(
                    {"answers": Answers(**pool.record(split, Labels.chosen(names, given))[0])}
                    | {"test_size": len(split.test)}
                )
        intervals.append(difference(*map(pd.DataFrame, sides), "micro_f1").interval())
    low, high = np.transpose(intervals)
    return {
        "truth": gap,
        "coverage": np.mean((low <= gap) & (gap <= high)),
        "half_width": np.mean(high - low) / 2,
        "power": np.mean((low > 0) | (high < 0)),
    }
