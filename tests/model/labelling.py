"""Rounds of labelling in which the true labels stand in for the person."""

from dataclasses import replace

import numpy as np
from scipy.stats import binomtest

from topic_kernels.labels import Labels
from topic_kernels.model.shares import shares_of
from topic_kernels.scores import measures_of


def with_seed(learner, seed):
    """Other draws, on the same features."""
    return replace(learner, seed=seed)


def label_rounds(learner, truth, rounds):
    """`rounds` has the count and the number of random rows of each. Gives `chosen` and answers."""
    chosen, answers = np.full(len(truth), ""), None
    for count, n_random in rounds:
        chosen = learner.next_round(chosen, chosen != "", answers, count, n_random)
        answers = learner.answers(Labels(np.where(chosen != "", truth, "")))
    return chosen, answers


def intervals(chosen, answers, truth, rows):
    """For each class among `rows`: whether it is covered, the width, and that of Wilson's.

    A class that no label has named gets no interval, and counts as not covered.
    """
    names = np.unique(truth)
    mask, drawn = truth[rows, None] == answers.classes, chosen[rows] == "random"
    found = shares_of(answers.probabilities[rows], mask, chosen[rows] != "", drawn)
    found = found.set_axis(answers.classes).reindex(names)
    shares = (truth[rows, None] == names).mean(axis=0)
    hits = (truth[rows][drawn, None] == names).sum(axis=0)
    plain = [np.ptp(binomtest(one, drawn.sum()).proportion_ci(method="wilson")) for one in hits]
    covered = (found["low"] - 1e-9 <= shares) & (shares <= found["high"] + 1e-9)
    return np.array([covered, found["high"] - found["low"], plain], dtype=float)


def score_on(rows, answers, truth, measure):
    return measures_of(truth[rows], answers.predictions.labels[rows], None)[measure]
