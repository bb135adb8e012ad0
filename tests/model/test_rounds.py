from dataclasses import replace

import numpy as np
import pytest

from tests.model.labelling import intervals, label_rounds, score_on, with_seed
from topic_kernels.data.builtin import planted
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.labels import Labels
from topic_kernels.model.rounds import Learner
from topic_kernels.model.shares import shares_of
from topic_kernels.utils import files


@pytest.fixture
def corpus(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "user_cache_path", lambda name: tmp_path)
    whole = planted(classes=3, per_class=220, length=15, separation=2).take(range(500))
    return count_corpus(whole, Tokenizer())


def learner_of(corpus):
    return Learner.of(replace(corpus, labels=Labels.none(len(corpus)), texts=None), 0, 1)


def test_intervals_cover_and_random_rows_tell_the_accuracy(corpus):
    learner, truth, found, gaps = learner_of(corpus), np.asarray(corpus.labels), [], []
    for seed in range(30):
        chosen, answers = label_rounds(with_seed(learner, seed), truth, [(40, 40), (60, 20)])
        found.append(intervals(chosen, answers, truth, np.arange(len(truth))))
        told, real = (
            score_on(one, answers, truth, "accuracy") for one in (chosen == "random", ...)
        )
        gaps.append(told - real)
    covered, width, plain = np.mean(found, axis=0)
    assert covered.min() >= 0.9
    assert width.mean() < 0.9 * plain.mean()
    assert np.mean(gaps) == pytest.approx(0, abs=0.03)


def test_a_row_that_was_chosen_already_is_as_likely_to_be_drawn_as_any(corpus):
    learner, before = learner_of(corpus), np.where(np.arange(500) < 200, "uncertain", "")
    drawn = [
        with_seed(learner, seed).next_round(before, before != "", None, 30, 30) == "random"
        for seed in range(100)
    ]
    chances = np.mean(drawn, axis=0)
    assert chances[:200].mean() == pytest.approx(chances[200:].mean(), abs=0.01)


def test_the_sample_corrects_a_classifier_that_is_biased():
    generator = np.random.default_rng(0)
    truth = generator.random((20_000, 1)) < 0.12
    chances, drawn = np.where(truth, 0.9, 0.13), generator.random(20_000) < 0.02
    [(share, low, high)] = shares_of(chances, truth, drawn, drawn).to_numpy()
    assert share == pytest.approx(chances.mean() + (truth - chances)[drawn].mean())
    assert low < truth.mean() < high < chances.mean()
