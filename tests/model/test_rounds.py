"""The draws and the estimator, in simulation. All classifiers here but one are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from tests.model import labelling
from tests.model.labelling import Fit, Simulation, after_rounds, holds, in_groups
from topic_kernels.data.builtin import planted
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.labels import Labels
from topic_kernels.model.rounds import Learner
from topic_kernels.model.sampling import RandomRows, chances_of
from topic_kernels.utils import files

pytestmark = pytest.mark.slow

SIZE, SHARES = 1800, [0.5, 0.3, 0.14, 0.06]
ROWS = np.arange(SIZE)
CODES = np.random.default_rng(0).choice(4, SIZE, p=SHARES)
FITS = [labelling.invented_fit(CODES, SHARES, seed) for seed in range(3)]
GROUPS = labelling.drifting(FITS[0].truth)


def test_with_a_real_classifier_intervals_cover_and_random_rows_tell_the_accuracy(
    monkeypatch, tmp_path
):
    monkeypatch.setattr(files, "user_cache_path", lambda name: tmp_path)
    whole = planted(classes=3, per_class=220, length=15, separation=2).take(range(480))
    learner = Learner.of(replace(count_corpus(whole, Tokenizer()), texts=None), 0, 1)
    truth, found, gaps = np.asarray(whole.labels), [], []
    for seed in range(30):
        simulation, answers = labelling.label_rounds(learner, truth, [(40, 40), (60, 20)], seed)
        mask, drawn = truth[:, None] == answers.classes, simulation.drawn
        _, [low], [high] = simulation.sample(answers.probabilities, mask).shares([truth != ""])
        wilson = labelling.wilsons_width(mask[drawn].mean(axis=0), drawn.sum())
        found.append([holds(low, high, mask.mean(axis=0)), high - low, wilson])
        told, real = (labelling.score_on(one, answers, truth, "accuracy") for one in (drawn, ...))
        gaps.append(told - real)
    covered, width, plain = np.mean(found, axis=0)
    assert covered.min() >= 0.9
    assert width.mean() < 0.9 * plain.mean()
    assert np.mean(gaps) == pytest.approx(0, abs=0.03)


def test_a_row_that_was_chosen_already_is_as_likely_to_be_drawn_as_any():
    drawn = [Simulation(500, seed).add(np.arange(200)).draw(30).drawn for seed in range(100)]
    chances = np.mean(drawn, axis=0)
    assert chances[:200].mean() == pytest.approx(chances[200:].mean(), abs=0.01)


def test_the_recorded_chances_are_how_often_rows_are_drawn():
    pools = [ROWS < 900, ROWS % 3 == 0, None]
    runs = [Simulation(SIZE, seed) for seed in range(60)]
    for simulation in runs:
        for pool in pools:
            simulation.draw(90, pool)
    told = np.mean([chances_of(one.draws, ROWS >= 0) for one in runs], axis=0)
    seen = np.mean([one.drawn for one in runs], axis=0)
    for rows in (pools[0] & pools[1], pools[0] & ~pools[1], ~pools[0] & pools[1], ~pools[0]):
        assert told[rows].mean() == pytest.approx(seen[rows].mean(), abs=0.01)


def test_the_sample_corrects_a_classifier_that_is_biased():
    truth = np.random.default_rng(0).random((20_000, 1)) < 0.12
    chances = np.where(truth, 0.9, 0.13)
    _, sample = Fit(chances, truth, np.zeros(20_000, bool)).redrawn(0, 400)
    [[share]], [[low]], [[high]] = sample.shares([np.ones(20_000, bool)])
    assert share == pytest.approx(truth.mean(), abs=0.003)
    assert low < truth.mean() < high < chances.mean()


def test_a_classifier_that_knows_nothing_is_given_no_weight():
    noise = FITS[0]._replace(probabilities=FITS[0].probabilities[::-1])
    found = in_groups([noise], 0 * ROWS, 100)
    assert found["error"].mean() < 0.85 * found["plain_error"].mean()


def test_shrinking_cuts_the_error_in_groups_and_intervals_still_cover():
    found = in_groups(FITS, GROUPS, 60)
    assert found["error"].mean() < 0.65 * found["plain_error"].mean()
    assert found["coverage"].min() >= 0.93


def test_a_group_in_which_the_classifier_is_wrong_keeps_its_own_correction():
    found = in_groups([fit.wrong_in(GROUPS == 2) for fit in FITS], GROUPS, 100)
    assert found["error"].mean() < found["plain_error"].mean()
    assert found["error"][2, 0] < 0.1  # half of this class, a share of 0.25, is misread there
    assert found["coverage"].min() >= 0.93


def test_a_rare_class_that_the_classifier_misses_in_one_group_is_covered():
    found = in_groups([fit.blind_to_the_rarest(GROUPS == 5) for fit in FITS], GROUPS, 100)
    assert found["plain_coverage"][5, 3] < 0.9
    assert found["coverage"].min() >= 0.93


def test_a_grown_corpus_is_weighed_by_what_each_round_could_draw():
    fits = [fit.take(np.argsort(GROUPS, kind="stable")) for fit in FITS]
    fits = [fit.wrong_in(ROWS >= 1200) for fit in fits]
    sample = Simulation(SIZE, 0).draw(100, ROWS < 1200).sample(*fits[0][:2])
    _, lows, _ = sample.shares([ROWS < 1200, ROWS >= 1200, ROWS >= 0])
    assert np.isnan(lows).all(axis=1).tolist() == [False, True, True]
    rounds, new = [(150, ROWS < 1200), (30, None)], ROWS >= 1200
    found = after_rounds(fits, rounds, 100)
    assert np.abs(found["bias"]).max() < 0.01 < np.abs(found["plain_bias"]).max()
    assert found["coverage"].min() >= 0.92
    found = after_rounds(fits, rounds, 100, new)
    misread = (fits[0].probabilities - fits[0].truth)[new].mean(axis=0)
    assert np.abs(found["bias"]).max() < np.abs(misread).max() / 2  # shrinking keeps a part
    assert found["coverage"].min() >= 0.92


def test_a_class_that_was_first_used_later_is_estimated_from_later_rounds():
    at_first = np.eye(4, dtype=bool)[np.where(CODES == 3, 1, CODES)]
    found = after_rounds(FITS, [(150, None), (100, None)], 100, at_first=at_first)
    assert found["plain_bias"][3] < -0.02
    assert np.abs(found["bias"]).max() < 0.005  # for the class that had taken its documents, too
    assert found["coverage"].min() >= 0.93


def test_the_accuracy_allows_for_a_round_within_one_group():
    simulation = Simulation(SIZE, 0).draw(100).draw(200, ROWS < 300)
    labels, given = Labels(np.where(simulation.labelled, "a", "")), np.where(ROWS < 300, "b", "a")
    score, low, high = RandomRows.of(labels, given, ROWS >= 0, simulation.draws).score
    assert low < 5 / 6 < high
    assert score == pytest.approx(5 / 6, abs=0.03)
    sets = Labels.of_sets([one] if one else None for one in labels)
    found = RandomRows.of(sets, Labels.of_sets(given[:, None]), ROWS >= 0, simulation.draws)
    assert found.score == pytest.approx((score, low, high), abs=0.02)


def test_changes_are_covered_and_found_and_false_alarms_are_few():
    differences, trends, named = labelling.true_changes(FITS, GROUPS, 20)
    assert min(differences, trends) >= 0.9
    assert named > 0.8
    assert labelling.false_alarms(FITS, 40) <= 0.05


def test_a_fully_labelled_corpus_names_no_difference_that_luck_could_give():
    exact = [fit._replace(uncertain=ROWS >= 0) for fit in FITS]
    changes, named = labelling.changes_of(exact[0], [labelling.grouping_of(ROWS % 2)], 0)
    assert changes["low"].tolist() == pytest.approx(changes["high"].tolist())
    assert named.empty
    share, difference = np.mean(CODES == 0), changes["change"][0]
    z = difference / np.sqrt(share * (1 - share) * 4 / SIZE)
    assert changes["p"][0] == pytest.approx(2 * norm.sf(abs(z)), abs=0.01)


def test_as_many_more_labels_as_it_says_halve_an_interval():
    more = round(np.mean([FITS[0].redrawn(seed, 100)[1].more_to_halve() for seed in range(10)]))
    before, after = (
        after_rounds(FITS, [(count, None)], 20)["width"].mean() for count in (100, 100 + more)
    )
    assert after / before == pytest.approx(0.5, abs=0.05)
