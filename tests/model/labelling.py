"""Rounds of labelling in which the true labels stand in for the person."""

from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax, stdtrit

from topic_kernels.labels import Labels
from topic_kernels.model.groups import Grouping
from topic_kernels.model.rounds import draw_rows
from topic_kernels.model.sampling import Sample, drawn_rows
from topic_kernels.model.shares import beyond_chance, compare_groups
from topic_kernels.scores import measures_of


class Simulation:
    """The record of some rounds on a corpus of `size` documents."""

    def __init__(self, size, seed):
        self.rounds, self.draws, self.seed = np.full(size, np.nan), [], seed
        self.number = 0

    @property
    def labelled(self):
        return ~np.isnan(self.rounds)

    @property
    def drawn(self):
        return drawn_rows(self.draws, len(self.rounds))

    def draw(self, count, pool=None):
        """Start a round, with `count` random rows of the pool or of the whole corpus."""
        self.number += 1
        pool = np.ones(len(self.rounds), bool) if pool is None else pool
        seed = 100 * self.seed + self.number
        self.draws += draw_rows(pool, self.labelled, self.draws, count, self.number, seed)
        return self.add(self.drawn)

    def add(self, rows):
        self.rounds[rows] = np.fmin(self.rounds[rows], self.number)
        return self

    def sample(self, probabilities, typed):
        """`typed` is a mask, documents x classes, of the label that each row would be given."""
        labelled = self.labelled
        return Sample.of(
            probabilities, typed & labelled[:, None], labelled, self.draws, self.rounds
        )


def label_rounds(learner, truth, rounds, seed, at_first=None):
    """`rounds` has the count and the number of random rows of each, and each ends with a fit.

    `at_first` are the labels that the first round gets, if they are not the true ones.
    """
    simulation, answers = Simulation(len(truth), seed), None
    learner, everyone = replace(learner, features=copy(learner.features)), np.ones(len(truth), bool)
    learner.features.seed = seed  # for the rounds and the folds; the topics stay as fitted
    for count, n_random in rounds:
        taken = simulation.draw(n_random).labelled
        simulation.add(learner.chosen_rows(taken, everyone, everyone, answers, count - n_random))
        typed = truth if at_first is None else np.where(simulation.rounds == 1, at_first, truth)
        answers = learner.answers(Labels(np.where(simulation.labelled, typed, "")))
    return simulation, answers


def score_on(rows, answers, truth, measure):
    return measures_of(truth[rows], answers.predictions.labels[rows], None)[measure]


class Fit(NamedTuple):
    """A classifier's left-out probabilities, the true classes, and the rows chosen as uncertain."""

    probabilities: np.ndarray
    truth: np.ndarray
    uncertain: np.ndarray

    def take(self, rows):
        return Fit(*(part[rows] for part in self))

    def redrawn(self, seed, count=150):
        """The same classifier and uncertain rows, with other random ones."""
        simulation = Simulation(len(self.truth), seed).draw(count).add(self.uncertain)
        return simulation, simulation.sample(self.probabilities, self.truth)

    def wrong_in(self, rows, seed=0):
        """With the largest class taken for the second in half of some rows, and as sure as ever."""
        first, second = np.argsort(-self.truth.sum(axis=0))[:2]
        wrong = rows & (np.random.default_rng(seed).random(len(rows)) < 0.5)
        probabilities = self.probabilities.copy()
        probabilities[wrong, second] += probabilities[wrong, first]
        probabilities[wrong, first] = 0
        return self._replace(probabilities=probabilities)

    def blind_to_the_rarest(self, rows):
        """With no idea, in some rows, of the rarest class."""
        probabilities = self.probabilities.copy()
        probabilities[rows, self.truth.sum(axis=0).argmin()] *= 0.01
        return self._replace(probabilities=probabilities / probabilities.sum(axis=1, keepdims=True))


def invented_fit(codes, shares, seed, separation=2.8):
    """The true probabilities of a synthetic classifier, which sees each class through noise."""
    truth = np.eye(len(shares), dtype=bool)[codes]
    seen = separation * truth + np.random.default_rng(seed).normal(size=truth.shape)
    probabilities = softmax(separation * seen + np.log(shares), axis=1)
    return Fit(probabilities, truth, np.zeros(len(codes), bool))


def grouping_of(codes, dated=False):
    names = [str(code) for code in range(codes.max() + 1)]
    times = {name: int(name) for name in names} if dated else {}
    return Grouping("g", names, codes, "month" if dated else None, times)


def unshrunk_shares(probabilities, truth, labelled, drawn):
    """The plain estimator, which corrects each group by its own random rows, all weighed alike."""
    errors, n = (truth - probabilities)[drawn], drawn.sum()
    least = truth[labelled].sum(axis=0) / len(truth)
    most = least + np.mean(~labelled)
    share = (probabilities.mean(axis=0) + errors.mean(axis=0)).clip(least, most)
    expected = (probabilities * (1 - probabilities)).mean(axis=0)
    variance = (1 - n / len(truth)) * np.maximum(errors.var(axis=0, ddof=1), expected) / n
    half = stdtrit(n - 1, 0.975) * np.sqrt(variance)
    return share, np.maximum(share - half, least), np.minimum(share + half, most)


def wilsons_width(share, n, z=1.96):
    return 2 * z * np.sqrt(share * (1 - share) / n + (z / 2 / n) ** 2) / (1 + z**2 / n)


def holds(low, high, truth):
    return (low - 1e-9 <= truth) & (truth <= high + 1e-9)


def drifting(truth, groups=6, seed=0):
    """Equal groups, along which every other class becomes commoner."""
    leaning = truth @ (np.arange(truth.shape[1]) % 2)
    order = np.argsort(leaning + 2 * np.random.default_rng(seed).normal(size=len(truth)))
    return np.argsort(order) * groups // len(truth)


def in_groups(fits, codes, draws):
    """The errors and the coverage of our estimator and the plain one, as groups x classes."""
    members = [codes == code for code in np.unique(codes)]
    real, found = np.array([fits[0].truth[rows].mean(axis=0) for rows in members]), []
    for seed in range(draws):
        fit = fits[seed % len(fits)]
        simulation, sample = fit.redrawn(seed)
        parts = fit.probabilities, fit.truth, simulation.labelled, simulation.drawn
        plain = [unshrunk_shares(*(part[rows] for part in parts)) for rows in members]
        for share, low, high in (sample.shares(members), np.swapaxes(plain, 0, 1)):
            assert holds(low, high, share).all()
            found.append([abs(share - real), holds(low, high, real), high - low])
    names = ["error", "coverage", "width", "plain_error", "plain_coverage", "plain_width"]
    return dict(zip(names, np.reshape(found, (draws, 6, *real.shape)).mean(axis=0), strict=True))


def changes_of(fit, groupings, seed):
    """Every difference and trend in one draw, and those that a report would name."""
    classes = np.arange(fit.truth.shape[1])
    changes = compare_groups(fit.redrawn(seed)[1], classes, groupings)[1]
    return changes, beyond_chance(changes)


def false_alarms(fits, draws, wrong_in_one=False):
    """How often a report names a change among 2 groups and 6 months that are dealt at random."""
    named = []
    for seed in range(draws):
        fit, generator = fits[seed % len(fits)], np.random.default_rng([seed, 1])
        sides, months = (generator.integers(n, size=len(fit.truth)) for n in (2, 6))
        fit = fit.wrong_in(months == 5) if wrong_in_one else fit
        groupings = [grouping_of(sides), grouping_of(months, dated=True)]
        named.append(len(changes_of(fit, groupings, seed)[1]) > 0)
    return np.mean(named)


def true_changes(fits, codes, draws):
    """The least coverage of a class's differences and of its trend, and how often any is named."""
    truth, covered, named = fits[0].truth, [], []
    real = [
        truth[codes == one].mean(axis=0) - truth[codes != one].mean(axis=0) for one in set(codes)
    ]
    real = np.array([*real, np.polyfit(codes, truth.astype(float), 1)[0]])
    for seed in range(draws):
        changes, sure = changes_of(fits[seed % len(fits)], [grouping_of(codes, dated=True)], seed)
        low, high = (changes[end].to_numpy().reshape(real.shape) for end in ("low", "high"))
        covered.append(holds(low, high, real))
        named.append(len(sure) > 0)
    coverage = np.mean(covered, axis=0)
    return coverage[:-1].mean(axis=0).min(), coverage[-1].min(), np.mean(named)


def after_rounds(fits, rounds, draws, rows=None, at_first=None):
    """Each class's bias and coverage among some rows, by our estimator and the plain one.

    `rounds` has the number of random rows and the pool of each. `at_first` is a mask of the labels
    that the first round gets, if they are not the true ones.
    """
    truth, found = fits[0].truth, []
    rows = np.ones(len(truth), bool) if rows is None else rows
    for seed in range(draws):
        simulation = Simulation(len(truth), seed)
        for count, pool in rounds:
            simulation.draw(count, pool)
        typed = (
            truth
            if at_first is None
            else np.where(simulation.rounds[:, None] == 1, at_first, truth)
        )
        probabilities = fits[seed % len(fits)].probabilities
        sample = simulation.sample(probabilities, typed)
        share, low, high = np.array(sample.shares([rows] if rows.all() else [rows, ~rows]))[:, 0]
        real = truth[rows].mean(axis=0)
        parts = probabilities, typed, simulation.labelled, simulation.drawn
        plain, *ends = unshrunk_shares(*(part[rows] for part in parts))
        ours = share - real, holds(low, high, real), ~np.isnan(low), high - low
        found.append([*ours, plain - real, holds(*ends, real)])
    names = ["bias", "held", "given", "width", "plain_bias", "plain_coverage"]
    means = dict(zip(names, np.mean(found, axis=0), strict=True))
    return means | {"coverage": means["held"] / means["given"]}
