"""What random rows say of a corpus, by prediction-powered inference (Angelopoulos et al. 2023).

With p a document's probability of a class, y whether it has the class, and w one over its chance
of having been drawn,

    share = the mean of λ p over all documents + the w-weighted mean of y - λ p over the drawn ones.

The second term corrects the classifier's mistakes, so the share is right on average whatever the
classifier is. docs/labelling.md gives the variance, and how well the intervals cover.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtrit

from topic_kernels.labels import Labels
from topic_kernels.model.default import FEWEST_LEFT_OUT
from topic_kernels.readers.label_file import Draw
from topic_kernels.scores import ClassCounts, f1_interval, indicators, share_interval
from topic_kernels.utils.arrays import Array, Floats

FEWEST_DRAWN = 5  # in a group, for an interval
MOST_UNREACHED = 0.01  # so small a part of a group may be out of every round's reach
UNSEEN_MISTAKES = 2  # added to those in the sample, as Bonett and Price (2012) add two pairs
STANDS_OUT = 1.5  # the squared standard errors from which a group's correction is its own
MOST_WEIGHT = 1.5  # of the predictions. Over 1, it makes up for probabilities that are too timid.


def chances_of(draws: Sequence[Draw], usable: Array, since: float = 0) -> Floats:
    """Each row's chance of being drawn in round `since` or later, and of being `usable` then."""
    chances, is_open = np.zeros(len(usable)), np.ones(len(usable), bool)
    for draw in draws:
        if draw.round >= since:
            rate = int(np.sum(draw.rows & usable)) / max(int(np.sum(draw.pool & is_open)), 1)
            chances[draw.pool] += (1 - chances[draw.pool]) * min(rate, 1)
        is_open &= ~draw.rows
    return chances


def drawn_rows(draws: Sequence[Draw], rows: int) -> Array:
    return np.any([np.zeros(rows, bool), *(draw.rows for draw in draws)], axis=0)


class Estimate(NamedTuple):
    """A sum over documents, for each class.

    Attributes:
        variance: from the luck of the draw. It is NaN where the sample says nothing of it.
        freedom: the degrees of freedom of that variance.
        slack: how far the rows that no round could draw might move the value.
    """

    value: Floats
    variance: Floats
    freedom: Floats
    slack: Floats

    def half_width(self) -> Floats:
        return stdtrit(self.freedom, 0.975) * np.sqrt(self.variance) + self.slack

    def less(self, other: "Estimate") -> "Estimate":
        """The difference from an estimate for other rows, with Welch's degrees of freedom."""
        variance = self.variance + other.variance
        parts = self.variance**2 / self.freedom + other.variance**2 / other.freedom
        freedom = np.divide(variance**2, parts, out=self.freedom.copy(), where=parts > 0)
        return Estimate(self.value - other.value, variance, freedom, self.slack + other.slack)


@dataclass(frozen=True)
class Sample:
    """The evidence on a corpus. Every array is documents x classes.

    Attributes:
        probabilities: each from a fit that left the document out.
        truth, known: whether a document has the class, and whether a person's label settles that.
        drawn, chances: the known ones that were drawn at random, and each one's chance of that.
        first_rounds: for each class alone, the first round that counts towards it.
    """

    probabilities: Floats
    truth: Array
    known: Array
    drawn: Array
    chances: Floats
    first_rounds: Floats

    @classmethod
    def of(
        cls,
        probabilities: Floats,
        truth: Array,
        labelled: Array,
        draws: Sequence[Draw],
        rounds: Floats,
    ) -> Self:
        """`rounds` has the round in which each row was labelled, or NaN."""
        firsts = np.zeros(truth.shape[1])
        if not labelled.all():
            firsts = _first_rounds(probabilities, truth, labelled, draws, rounds)
        known = labelled[:, None] & ~(rounds[:, None] < firsts)
        by_round = {one: chances_of(draws, labelled & ~(rounds < one), one) for one in set(firsts)}
        chances = np.column_stack([by_round[first] for first in firsts])
        drawn = known & drawn_rows(draws, len(truth))[:, None] & (chances > 0)
        return cls(probabilities, truth, known, drawn, chances, firsts)

    @cached_property
    def weights(self) -> Floats:
        return np.divide(1, self.chances, out=np.zeros(self.truth.shape), where=self.chances > 0)

    @cached_property
    def predictions(self) -> Floats:
        """The probabilities, times the weight that makes them fit best (PPI++), and corrected.

        The weight is the slope of y on p. It starts from 1, with the say of one labelled row.
        """
        weights = self.weights * self.drawn
        weights = _ratio(weights * self.drawn.sum(axis=0), weights.sum(axis=0))
        centred = self.probabilities - _mean(self.probabilities, weights)
        fit, spread = (np.sum(weights * centred * one, axis=0) for one in (self.truth, centred))
        slope = np.clip((fit + 1) / (spread + 1), 0, MOST_WEIGHT)
        return slope * centred + _mean(self.truth, weights)

    def bounds(self, rows: Array) -> tuple[Floats, Floats]:
        """The least and the most that the labels allow these rows' shares to be."""
        least = (self.truth[rows] & self.known[rows]).mean(axis=0)
        return least, least + (~self.known[rows]).mean(axis=0)

    def unreached(self, rows: Array) -> Array:
        """A mask, rows x classes, of those without a label that no round could draw."""
        return (self.chances[rows] == 0) & ~self.known[rows]

    def estimate(
        self, rows: Array, factors: Floats | None = None, *, corrected: bool = True
    ) -> Estimate:
        """The sum of `factors` times y over some rows; by default, their shares.

        It rests on these rows' own labels, unless it is not to be `corrected` by them.
        """
        size = int(rows.sum())
        factors = (np.full(size, 1 / size) if factors is None else factors)[:, None]
        p, truth, known = self.probabilities[rows], self.truth[rows], self.known[rows]
        is_exact = known.all(axis=0)
        sampled = (self.chances[rows] > 0) & ~is_exact
        drawn, weights = self.drawn[rows] & sampled, self.weights[rows] * sampled
        n = drawn.sum(axis=0)
        weights = _ratio(weights * sampled.sum(axis=0), np.sum(weights * drawn, axis=0))
        errors = truth - self.predictions[rows]
        correction = _mean(errors, weights * drawn)
        values = np.where(sampled, self.predictions[rows], np.where(known, truth, p))
        if corrected:
            values = values + sampled * correction + weights * drawn * (errors - correction)

        # The larger of what the sample shows and what the probabilities expect, for in a small
        # sample a rare class may well have no mistake at all.
        costs = factors**2 * np.maximum(weights - 1, 0)
        seen = np.sum(drawn * weights * costs * (errors - correction) ** 2, axis=0)
        seen = _ratio(seen * n, n - 1) + UNSEEN_MISTAKES * _mean(weights * costs, sampled)
        variance = np.maximum(seen, np.sum(costs * p * (1 - p), axis=0))
        variance = np.where((n < 2) & sampled.any(axis=0), np.abs(factors).sum() ** 2, variance)
        unreached = self.unreached(rows)
        too_few = (self.drawn[rows].any(axis=1).sum() < FEWEST_DRAWN) & ~is_exact
        variance[too_few | (unreached.mean(axis=0) > MOST_UNREACHED)] = np.nan
        freedom = np.where(is_exact, size, n - 1).clip(1).astype(float)
        slack = np.sum(np.abs(factors) * unreached, axis=0)
        return Estimate(np.sum(factors * values, axis=0), variance, freedom, slack)

    def shares(self, groups: Sequence[Array]) -> tuple[Floats, Floats, Floats]:
        """Each group's share of each class, and the ends of its interval, as groups x classes.

        A group's own correction is unbiased but noisy, so it is shrunk towards the common one, as
        far as the groups' corrections agree (Fay and Herriot 1979). The interval is not shrunk.
        """
        own = [self.estimate(rows) for rows in groups]
        common = np.array([self.estimate(rows, corrected=False).value for rows in groups])
        direct, variances = np.swapaxes([(one.value, one.variance) for one in own], 0, 1)
        least, most = np.swapaxes([self.bounds(rows) for rows in groups], 0, 1)
        halves, centres = np.array([one.half_width() for one in own]), direct.clip(least, most)
        low, high = np.maximum(centres - halves, least), np.minimum(centres + halves, most)
        sizes = np.array([[rows.sum()] for rows in groups])
        shares = common + _shrunk(direct - common, np.nan_to_num(variances), sizes)
        if np.all(self.truth[self.known.any(axis=1)].sum(axis=1) == 1):  # they must add up to 1
            shares = shares.clip(least, most) / shares.clip(least, most).sum(axis=1, keepdims=True)
        return shares.clip(np.fmax(low, least), np.fmin(high, most)), low, high

    def more_to_halve(self) -> int | None:
        """How many more random labels would halve the whole corpus's intervals, on average.

        It takes the classifier's rate of mistakes to stay as it is. None if there is no interval.
        """
        total = len(self.truth)
        now = self.estimate(np.ones(total, bool)).half_width()
        if not (shown := now > 0).any():
            return None
        weights, p = (self.weights * self.drawn)[:, shown], self.probabilities[:, shown]
        mistakes = _mean((self.truth - self.predictions)[:, shown] ** 2, weights)
        most = min(4 * int(self.drawn.any(axis=1).sum()), total - 1)
        more = np.arange(most)
        n = (_worth(weights) + more[:, None]).clip(2, total)
        spread = np.maximum(mistakes + UNSEEN_MISTAKES / n, np.mean(p * (1 - p), axis=0))
        halves = np.mean(stdtrit(n - 1, 0.975) * np.sqrt((1 / n - 1 / total) * spread), axis=1)
        return int(more[halves > halves[0] / 2].max(initial=0)) + 1


def _shrunk(gaps: Floats, variances: Floats, sizes: Array) -> Floats:
    """The groups' own corrections, as groups x classes, less what is likely to be noise.

    The variance between groups is what their spread has beyond their own. A group that stands far
    from the rest gets a larger one, since the classifier may be wrong in that group alone.
    """
    is_judged, precisions = variances > 0, _ratio(1, variances)
    squares = precisions * (gaps - _mean(gaps, precisions)) ** 2  # in units of a group's variance
    common = _ratio(np.sum(squares - is_judged, axis=0), precisions.sum(axis=0))
    between = np.maximum(common * precisions, squares - STANDS_OUT).clip(0)
    centre = _mean(gaps, precisions / (1 + between)) * is_judged.mean(axis=0)
    shrunk = is_judged * (centre + (gaps - centre) * between / (1 + between))
    # What the groups then lack of the whole's share belongs mostly to those that stand out.
    lacking = np.sum(sizes * (gaps - shrunk) * is_judged, axis=0)
    doubt = np.sum(sizes**2 * variances * (1 + between), axis=0)
    return shrunk + lacking * _ratio(sizes * variances * between, doubt)


def _first_rounds(
    probabilities: Floats, truth: Array, labelled: Array, draws: Sequence[Draw], rounds: Floats
) -> Floats:
    """The round from which each class's labels can be believed.

    Before a class was first used, its documents were given other labels. So a class starts with
    that round, and so do the classes whose earlier rows look most like it.
    """
    used = np.where(truth & ~np.isnan(rounds[:, None]), rounds[:, None], np.inf).min(axis=0)
    firsts = np.where(np.isfinite(used), used, 0)
    if np.any(truth[labelled].sum(axis=1) > 1):  # then one label does not take another's place
        return firsts
    restarted = firsts.copy()
    for late, first in enumerate(firsts):
        before = chances_of([draw for draw in draws if draw.round < first], labelled) > 0
        # A class of new documents alone hid in no other. And without later rows from the same
        # pools, the earlier ones are all that there is.
        if truth[before, late].any() and chances_of(draws, labelled, first)[before].all():
            # The classifier has learnt the earlier labels, so only the order of these sums tells.
            likeness = probabilities[rounds < first, late] @ truth[rounds < first]
            alike = likeness > likeness.max() / 2
            restarted[alike] = restarted[alike].clip(first)
    return restarted


def _ratio(above: Array | float, below: Array) -> Floats:
    """Zero where `below` is not positive."""
    return above / np.where(below > 0, below, np.inf)


def _mean(values: Array, weights: Array) -> Floats:
    return _ratio(np.sum(values * weights, axis=0), weights.sum(axis=0))


def _worth(weights: Floats) -> Floats:
    """How many rows of equal weight these are worth (Kish 1965)."""
    return _ratio(weights.sum(axis=0) ** 2, np.sum(weights**2, axis=0))


class RandomRows(NamedTuple):
    """What the random rows say of a classifier that left them out. Other rows would mislead.

    Attributes:
        drawn, skipped, scored: the random rows, those without a label, and those that were scored.
        measure: "accuracy", or for sets of labels "micro F1".
        score: its value and its 95% interval, or None if too few rows were scored.
    """

    drawn: int
    skipped: int
    scored: int
    measure: str
    score: tuple[float, float, float] | None

    @classmethod
    def of(cls, labels: Labels, given: Array, left_out: Array, draws: Sequence[Draw]) -> Self:
        """`given` has an answer for each row of the corpus, of which those `left_out` count."""
        drawn, usable = drawn_rows(draws, len(labels)), left_out & labels.labelled
        rows, score = drawn & usable, None
        weights = 1 / chances_of(draws, usable)[rows]
        worth = float(_worth(weights))
        if rows.sum() >= FEWEST_LEFT_OUT:
            _, true, predicted = indicators(labels[rows], given[rows])
            times = weights * (round(worth) + 1e-9) / weights.sum()  # a bootstrap takes whole rows
            value = min(ClassCounts.of_sets(true, predicted, times).micro_f1(), 1)
            score = value, *share_interval(value, worth)
            if labels.several:
                score = value, *f1_interval(true, predicted, times, micro=True)
        skipped, measure = drawn & ~labels.labelled, "micro F1" if labels.several else "accuracy"
        return cls(int(drawn.sum()), int(skipped.sum()), int(rows.sum()), measure, score)

    def on_accuracy(self) -> str:
        if self.score is None:
            return (
                "Too few random rows are labelled to estimate its accuracy, and the others are no "
                "fair test."
            )
        score, low, high = self.score
        return (
            f"On the {self.scored:,} random rows, each left out of training in turn, its "
            f"{self.measure} is {score:.1%} (95% interval {low:.0%} to {high:.0%})."
        )

    def on_skipped(self) -> str:
        """A sentence on the random rows without a label, or "" if there are none."""
        if self.skipped in (0, self.drawn):
            return ""
        return (
            f"{self.skipped:,} of the {self.drawn:,} random rows have no label. The estimates hold "
            "only if those are like the rest, and could otherwise be out by "
            f"{100 * self.skipped / self.drawn:.0f} points. Label them too."
        )
