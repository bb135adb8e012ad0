"""KernelSVCCV: its scores, its folds and its choice."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, GroupKFold

from topic_kernels.errors import InputError
from topic_kernels.kernels import training
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.svm import search
from topic_kernels.svm.estimators import KernelSVC, KernelSVCCV
from topic_kernels.utils.folds import make_folds, stratified_sample

GRID = {"C": [0.5, 4, 32], "sigma2": [0.1, 0.5]}


def even_folds(y, groups=None, n_folds=3, seed=0):
    return make_folds(n_folds, np.unique(y), y, groups, seed, len(y))[1]


def fold_scores(results):
    return np.array([results[f"split{fold}_test_score"] for fold in range(3)])


@pytest.mark.parametrize("solver", ["smo", "libsvm"])
@pytest.mark.parametrize(
    ("sizes", "scoring", "options"),
    [
        ((40, 30, 20), "accuracy", {}),
        ((40, 30, 8), "f1_macro", {"multiclass": "ovr", "class_weight": {2: 4}}),
        ((70, 15), "balanced_accuracy", {"class_weight": {1: 5}}),
    ],
)
def test_results_are_those_of_grid_search(proportions, sizes, scoring, options, solver):
    X, y = proportions(*sizes)
    ours = KernelSVCCV(param_grid=GRID, scoring=scoring, solver=solver, **options).fit(X, y)
    folds = even_folds(y)
    peer = GridSearchCV(KernelSVC(**options), GRID, cv=folds, scoring=scoring).fit(X, y)
    assert ours.cv_results_["params"] == peer.cv_results_["params"]
    for key in set(ours.cv_results_) - {"params", "converged"}:
        np.testing.assert_allclose(ours.cv_results_[key], peer.cv_results_[key], err_msg=key)
    assert ours.best_score_ == pytest.approx(peer.best_score_)
    direct = KernelSVC(**ours.best_params_, **options).fit(X, y)
    np.testing.assert_array_equal(ours.decision_function(X), direct.decision_function(X))


@pytest.mark.parametrize(
    ("kernel", "multiclass", "axes"),
    [
        ("tmk", "ovo", {"sigma2": [0.25, 2]}),
        ("tmk", "ovr", {"sigma2": [0.5]}),
        ("linear", "ovo", {}),
        ("poly", "ovo", {"degree": [3], "coef0": [0.5]}),
        ("sigmoid", "ovo", {"gamma": [0.03], "coef0": [-1, 0]}),
    ],
)
def test_fold_accuracy_is_libsvms_on_real_data(livejournal, kernel, multiclass, axes):
    ours, theirs = (
        KernelSVCCV(kernel, param_grid=axes, multiclass=multiclass, solver=solver)
        .fit(*livejournal[:2])
        .cv_results_
        for solver in ("smo", "libsvm")
    )
    differences = np.abs(fold_scores(ours) - fold_scores(theirs))
    assert differences.mean() < 0.001
    assert differences.max() <= (0.01 if kernel == "sigmoid" else 0.005)  # it has local optima


@pytest.mark.parametrize("solver", ["smo", "libsvm"])
def test_a_saturated_kernel_is_scored_as_the_final_fit_would_be(proportions, solver):
    X, y = proportions(30, 30, 30)
    axes = {"C": [1], "gamma": [0.1], "coef0": [12]}  # every value rounds to 1 in single precision
    ours = KernelSVCCV("sigmoid", param_grid=axes, solver=solver).fit(X, y)
    peer = GridSearchCV(KernelSVC("sigmoid"), axes, cv=even_folds(y)).fit(X, y)
    assert peer.best_score_ > 0.5
    assert ours.best_score_ == pytest.approx(peer.best_score_, abs=0.05)


def test_an_axis_replaces_only_its_default(proportions):
    X, y = proportions(20, 20)
    default = KernelSVCCV("poly").fit(X, y).param_grid_
    changed = KernelSVCCV("poly", param_grid={"C": [4, 1, 4]}, kernel_params={"degree": 2})
    assert changed.fit(X, y).param_grid_ == default | {"C": [1, 4], "degree": [2]}


def results_of(axes, scores):
    scores = np.array(scores, dtype=float).reshape(-1, 1)
    return search.tabulate(axes, scores, np.ones(scores.shape, dtype=bool))


@pytest.mark.parametrize(("name", "smoothest"), [("sigma2", 3), ("gamma", 1), ("degree", 1)])
def test_ties_go_to_the_simpler_model(name, smoothest):
    results = results_of({"C": [1, 2, 3], name: [1, 2, 3]}, [0] * 3 + [1] * 6)
    assert results["params"][search.choose(results)] == {"C": 2, name: smoothest}


@pytest.mark.parametrize(
    ("scores", "expected"),
    [([3, 2, 1], ["C"]), ([1, 2, 3], ["C"]), ([2, 2, 1], []), ([1, 2, 1], []), ([1, 2], [])],
)
def test_an_edge_must_beat_the_interior(scores, expected):
    axes = {"C": list(range(len(scores)))}
    assert search.edges(axes, results_of(axes, scores)) == expected


@pytest.mark.parametrize("search_rows", [None, 30])
def test_the_pairwise_part_is_computed_once(proportions, search_rows):
    tmk, sizes = get_kernel("tmk"), []
    spy = replace(tmk, pairwise=lambda X, Y: sizes.append(len(X)) or tmk.pairwise(X, Y))
    KernelSVCCV(spy, search_rows=search_rows).fit(*proportions(40, 40))
    # The check of symmetry reads every second row.
    assert [size for size in sizes if size > training.PROBE_ROWS] == [40, 80]


def test_search_rows_searches_a_sample_and_fits_everything(proportions):
    X, y = proportions(150, 100, 5)
    model = KernelSVCCV(param_grid=GRID, search_rows=60).fit(X, y)
    sample = stratified_sample(y, 60, seed=0)
    assert np.bincount(y[sample]).tolist() == [33, 22, 5]
    alone = KernelSVCCV(param_grid=GRID).fit(X[sample], y[sample])
    np.testing.assert_array_equal(fold_scores(model.cv_results_), fold_scores(alone.cv_results_))
    assert len(model.best_estimator_.machine_.support) > 60


@pytest.mark.parametrize("cv", [3, GroupKFold(3)])
@pytest.mark.parametrize("size", [120, 70])
def test_a_group_stays_in_one_fold(cv, size):
    names = np.random.default_rng(0).integers(40, size=120)
    sample, folds = make_folds(cv, np.arange(2), names % 2, names.astype(str), 0, size)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(size))
    for train, test in folds:
        assert not set(names[sample[train]]) & set(names[sample[test]])


@pytest.mark.parametrize("n_folds", [3, 7])
@pytest.mark.parametrize("sizes", [(100,) * 8, (100, 101, 100, 102, 11, 11)])
@pytest.mark.parametrize("repeats", [False, True])
def test_no_fold_makes_a_class_larger_than_its_equal(proportions, sizes, n_folds, repeats):
    _, y = proportions(*sizes)
    groups = np.arange(len(y))
    if repeats:  # five copies of one document, and a pair of copies whose labels differ
        groups[np.flatnonzero(y == 0)[:5]] = -1
        groups[[np.argmax(y == 1), np.argmax(y == 2)]] = -2
    for fold, (_, test) in enumerate(even_folds(y, groups, n_folds)):
        assert np.bincount(y[test]).tolist() == [len(range(fold, n, n_folds)) for n in sizes]


def test_a_sample_keeps_equal_classes_equal():
    y = np.arange(900) % 3
    assert np.bincount(y[stratified_sample(y, 200, seed=0)]).tolist() == [66] * 3
    assert len(stratified_sample(y, 2, seed=0)) == 2


def test_a_tiny_c_is_not_decided_by_one_row(proportions):
    model = KernelSVCCV(param_grid={"C": [1e-4], "sigma2": [1]}).fit(*proportions(*[100] * 4))
    assert model.best_score_ > 0.6  # scikit-learn's uneven stratified folds give 0.51


def test_repeated_rows_do_not_inflate_a_grouped_score(proportions):
    X, y = proportions(40, 40)
    X, y = np.tile(X, (3, 1)), np.tile(np.random.default_rng(0).permutation(y), 3)
    assert KernelSVCCV().fit(X, y).best_score_ > 0.85
    assert KernelSVCCV().fit(X, y, groups=np.arange(240) % 80).best_score_ < 0.7


def test_index_pairs_and_seeds(proportions):
    X, y = proportions(30, 30)
    pairs = even_folds(y, seed=5)
    given, same, other = (
        fold_scores(KernelSVCCV(**options).fit(X, y).cv_results_)
        for options in ({"cv": pairs}, {"random_state": 5}, {"random_state": 6})
    )
    assert (given == same).all()
    assert (given != other).any()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("solver", ["smo", "libsvm"])
def test_capped_points_are_recorded(proportions, solver):
    model = KernelSVCCV("linear", param_grid={"C": [1e-3, 1e4]}, max_iter=200, solver=solver)
    assert model.fit(*proportions(60, 60)).cv_results_["converged"].tolist() == [True, False]


@pytest.mark.parametrize(
    ("options", "groups", "message"),
    [
        ({"cv": 5}, None, "Class 'rare' has 4 row"),
        ({"cv": 1}, None, "too few folds"),
        ({"cv": "three"}, None, "cv must be"),
        ({"cv": []}, None, "no folds"),
        ({"cv": [(range(20), range(20, 24))]}, None, "Fold 1 has no training row of class 'rare'"),
        ({"search_rows": 4}, None, "Raise search_rows"),
        ({}, [*range(21), 20, 20, 20], "Class 'rare' has 1 distinct group"),
        ({}, [1, 2], "one group a row"),
        ({"param_grid": {"gamma": [1]}}, None, "no parameter 'gamma'"),
        ({"param_grid": {"C": []}}, None, "no value for C"),
        ({"param_grid": {"C": [1, 0]}}, None, "C must be a positive"),
        ({"param_grid": [{"C": [1]}]}, None, "one dictionary"),
        ({"param_grid": GRID, "kernel_params": {"sigma2": 1}}, None, "sigma2 is in both"),
        ({"scoring": "f1"}, None, "f1_macro"),
        ({"solver": "fast"}, None, "libsvm"),
    ],
)
def test_bad_searches_are_refused(proportions, options, groups, message):
    X, _ = proportions(20, 4)
    with pytest.raises(InputError, match=message):
        KernelSVCCV(**options).fit(X, ["common"] * 20 + ["rare"] * 4, groups)


@pytest.mark.parametrize("kernel", ["tmk", "tmk+rbf+linear"])
def test_scores_do_not_depend_on_the_size_of_blocks(proportions, monkeypatch, kernel):
    X, y = proportions(30, 20, 25)
    whole = KernelSVCCV(kernel).fit(X, y)
    monkeypatch.setattr(training, "BLOCK_CELLS", 500)
    monkeypatch.setattr(search, "DECISION_CELLS", 300)
    in_blocks = KernelSVCCV(kernel).fit(X, y)
    np.testing.assert_allclose(fold_scores(in_blocks.cv_results_), fold_scores(whole.cv_results_))


def test_folds_may_overlap_and_repeat_rows(proportions):
    X, y = proportions(30, 30, 30)
    rng = np.random.default_rng(0)
    cv = [(rng.integers(90, size=70), rng.permutation(90)[:40]) for _ in range(3)]
    ours = KernelSVCCV(param_grid=GRID, cv=cv).fit(X, y)
    peer = GridSearchCV(KernelSVC(), GRID, cv=cv).fit(X, y)
    np.testing.assert_allclose(fold_scores(ours.cv_results_), fold_scores(peer.cv_results_))
