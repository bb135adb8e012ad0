import numpy as np
import pandas as pd
import pytest

from tests.report.invented import answered, entry_of, results_of, splits
from topic_kernels.analysis.claims import COLUMNS, judge
from topic_kernels.analysis.robustness import write_verdicts
from topic_kernels.analysis.statistics import corrected_estimate
from topic_kernels.errors import InputError
from topic_kernels.study.config import resolve
from topic_kernels.study.plan import make_plan

BASE = np.linspace(0.5, 0.8, 10)  # splits differ far more than methods do, so pairing matters
NOISE = np.resize([0.002, -0.002], 10)


def claim(test, **more):
    sides = {"a": {"kernel": "tmk"}, "b": {"kernel": "rbf"}, "where": {"experiment": "e"}}
    if test in ("rises", "never-below"):
        sides = {"where": sides["where"]}
    return entry_of("claims", statement="It is so", test=test, **sides | more)


def judged(entry, *methods):
    return judge({"it": entry}, results_of(*methods))[0]


def leading_by(lead, kernel="rbf"):
    return splits(BASE - lead, kernel=kernel)


@pytest.mark.parametrize(
    ("test", "lead", "verdict"),
    [
        ("greater", 0.02 + NOISE, "supported"),
        ("greater", -0.02 + NOISE, "contradicted"),
        ("greater", 0.001 + NOISE, "inconclusive"),
        ("greater", 0, "inconclusive"),
        ("greater", 0.01, "supported"),
        ("less", -0.02 + NOISE, "supported"),
        ("less", 0.02 + NOISE, "contradicted"),
        ("equivalent", NOISE, "supported"),
        ("equivalent", 0, "supported"),
        ("equivalent", 20 * NOISE, "inconclusive"),
        ("equivalent", 0.03 + NOISE, "contradicted"),
        ("equivalent", -0.03 + NOISE, "contradicted"),
        ("not-less", -0.005 + NOISE, "supported"),
        ("not-less", 0.05 + NOISE, "supported"),
        ("not-less", -0.01 + NOISE, "inconclusive"),
        ("not-less", -0.02 + NOISE, "contradicted"),
    ],
)
def test_verdicts(test, lead, verdict):
    margin = {"margin": 0.01} if test in ("equivalent", "not-less") else {}
    found = judged(claim(test, **margin), splits(BASE), leading_by(lead).iloc[::-1])
    assert found.verdict == verdict
    assert found.deciding.effect == pytest.approx(np.mean(lead))


def test_the_weakest_comparison_decides_support_and_needs_no_adjustment():
    entry = claim("greater", b={"kernel": ["rbf", "linear"]})
    found = judged(
        entry, splits(BASE), leading_by(0.1 + NOISE), leading_by(0.004 + NOISE, "linear")
    )
    assert (found.verdict, found.deciding.name) == ("supported", "TMK against Linear")
    assert found.p == pytest.approx(2 * corrected_estimate(0.004 + NOISE, 0.25).p_above())


def test_the_effect_is_the_lead_over_the_best_rival_though_another_is_less_sure():
    entry = claim("greater", b={"kernel": ["rbf", "linear"]})
    rivals = leading_by(0.01 + NOISE), leading_by(0.02 + 20 * NOISE, "linear")
    found = judged(entry, splits(BASE), *rivals)
    assert (found.deciding.name, found.deciding.effect) == ("TMK against RBF", pytest.approx(0.01))
    assert found.p == pytest.approx(2 * corrected_estimate(0.02 + 20 * NOISE, 0.25).p_above())


def test_one_failure_contradicts_after_adjusting_for_the_chances():
    entry = claim("greater", b={"kernel": ["rbf", "linear"]})
    rivals = leading_by(0.1 + NOISE), leading_by(-0.004 + NOISE, "linear")
    found = judged(entry, splits(BASE), *rivals)
    assert (found.verdict, found.deciding.name) == ("contradicted", "TMK against Linear")
    assert found.p == pytest.approx(4 * corrected_estimate(-0.004 + NOISE, 0.25).p_below())


def test_a_list_in_where_makes_a_comparison_for_each_value():
    entry = claim("greater", where={"experiment": "e", "dataset": ["d", "other"]})
    other = splits(BASE, dataset="other"), splits(BASE + 0.02, kernel="rbf", dataset="other")
    found = judged(entry, splits(BASE), leading_by(0.3), *other)
    assert (found.verdict, found.deciding.name) == ("contradicted", "TMK against RBF, OTHER")


@pytest.mark.parametrize(
    ("lead", "leaning", "agreeing"),
    [(0.001 + NOISE, "for", 5), (-0.001 + NOISE, "against", 5), (0, "neither", 0)],
)
def test_an_inconclusive_claim_still_says_which_way_it_leans(lead, leaning, agreeing):
    found = judged(claim("greater"), splits(BASE), leading_by(lead))
    assert (found.verdict, found.deciding.leaning) == ("inconclusive", leaning)
    assert (found.deciding.agreeing, found.deciding.splits) == (agreeing, 10)


def test_holm_spans_the_claims():
    results, entry = results_of(splits(BASE), leading_by(0.0035 + NOISE)), claim("greater")
    [alone], [among, *_] = (judge(dict.fromkeys(names, entry), results) for names in ("a", "abcd"))
    assert (alone.verdict, among.verdict) == ("supported", "inconclusive")
    assert among.p == pytest.approx(4 * alone.p)


def test_a_ratio_is_the_geometric_mean():
    entry = claim("less", measure="vc_estimate", ratio=True)
    ours = splits(BASE, vc_estimate=10**BASE * np.resize([0.4, 0.1], 10))
    found = judged(entry, ours, splits(BASE, kernel="rbf", vc_estimate=10**BASE))
    assert (found.verdict, found.deciding.effect) == ("supported", pytest.approx(0.2))


@pytest.mark.parametrize(("steps", "verdict"), [("xyz", "supported"), ("zyx", "contradicted")])
def test_rising_follows_the_order_of_the_steps(steps, verdict):
    gains = {"y": 0.01, "z": 0.06 + NOISE, "x": 0}
    methods = (splits(BASE + gain, features=name) for name, gain in gains.items())
    found = judged(claim("rises", along={"features": list(steps)}), *methods)
    assert (found.verdict, abs(found.deciding.effect)) == (verdict, pytest.approx(0.03))


@pytest.mark.parametrize(("steps", "verdict"), [("xyz", "supported"), ("zyx", "contradicted")])
def test_a_lead_shrinks_whatever_the_two_methods_gain(steps, verdict):
    leads = {"x": 0.05, "y": 0.02, "z": 0.01 + NOISE}
    ours = [splits(BASE + 0.1 * n, features=name) for n, name in enumerate(leads)]
    theirs = [
        own.assign(kernel="rbf", accuracy=own["accuracy"] - lead)
        for own, lead in zip(ours, leads.values(), strict=True)
    ]
    found = judged(claim("shrinks", along={"features": list(steps)}), *ours, *theirs)
    assert (found.verdict, abs(found.deciding.effect)) == (verdict, pytest.approx(0.02))


@pytest.mark.parametrize(("least", "verdict"), [(-1e-15, "supported"), (-1e-3, "contradicted")])
def test_one_value_below_the_threshold_refutes(least, verdict):
    entry = claim("never-below", measure="min_eigenvalue", threshold=-1e-10)
    found = judged(entry, splits(BASE[:3], min_eigenvalue=[0.1, least, np.nan]))
    assert (found.verdict, found.deciding.effect) == (verdict, least)


@pytest.mark.slow
def test_equal_methods_rarely_get_any_verdict_and_a_planted_lead_gets_one():
    """Scores are drawn with the correlation between splits that their overlap implies."""
    random, runs, correlation = np.random.default_rng(0), 60, 25 / (25 + 100)
    shared, own = random.normal(size=(runs, 1)), random.normal(size=(runs, 10))
    noise = 0.01 * (np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own)
    entry = claim("greater")

    def verdicts(lead):
        return [judged(entry, splits(BASE), leading_by(lead + run)).verdict for run in noise]

    assert verdicts(0).count("inconclusive") >= 0.88 * runs
    assert verdicts(0.025).count("supported") >= 0.9 * runs


@pytest.mark.parametrize(
    ("entry", "extra", "message"),
    [
        ({"test": "greater", "b": {"kernel": "poly"}}, {}, "No results match"),
        ({"test": "greater", "measure": "vc_estimate"}, {}, "vc_estimate was not recorded"),
        ({"test": "greater"}, {"tuning": "default"}, "no accuracy of `b` on the same split"),
        ({"test": "rises", "along": {"features": ["raw", "x"]}}, {}, "more than one kernel"),
    ],
)
def test_a_claim_that_does_not_fit_the_scores_is_refused_by_name(entry, extra, message):
    methods = splits(BASE), leading_by(0.1), splits(BASE, **extra or {"kernel": "chi2"})
    with pytest.raises(InputError, match=f"claims.it: .*{message}"):
        judged(claim(**entry), *methods)


def test_a_test_needs_its_settings():
    with pytest.raises(ValueError, match="margin"):
        claim("equivalent")


def test_the_file_marks_stand_in_data_and_keeps_its_header_when_empty(tmp_path):
    results, path = (
        results_of(splits(BASE), leading_by(0.02), standing="stand-in"),
        tmp_path / "claims.csv",
    )
    write_verdicts({"it": claim("greater")}, results, path.parent)
    [row] = pd.read_csv(path).to_dict("records")
    assert (row["claim"], row["verdict"], row["data"]) == ("it", "supported", "stand-in")
    assert (row["effect"], row["deciding"]) == (0.02, "TMK against RBF")
    write_verdicts({}, results, path.parent)
    assert path.read_text().startswith(",".join(COLUMNS))


def test_claims_of_another_family_never_change_a_verdict():
    results, entry = results_of(splits(BASE), leading_by(0.0035 + NOISE)), claim("greater")
    extras = dict.fromkeys("bcde", claim("greater", family="extra"))
    main, extra, *_ = judge({"a": entry} | extras, results)
    assert (main.verdict, main.p, main.family_size) == ("supported", main.p_unadjusted, 1)
    assert (extra.verdict, extra.family_size) == ("inconclusive", 4)
    assert "if it stood alone, but it is one of 4" in extra.outlook


LABELS = np.arange(1000) % 2


def wrong_on(rows, **columns):
    predicted = LABELS.copy()
    predicted[rows] = 1 - LABELS[rows]
    return answered(predicted, LABELS, **columns)


def test_a_verdict_uses_the_held_out_documents_and_not_just_the_test_rows():
    ours, rival = wrong_on(slice(100)), wrong_on(slice(130), kernel="rbf")
    found = judged(claim("greater"), ours, rival)
    assert (found.verdict, found.outlook, found.method) == ("supported", "", "TMK")
    means = found.deciding.a_mean, found.deciding.b_mean
    assert means == pytest.approx((0.90, 0.87), abs=0.002)
    old = judged(claim("greater"), *(rows.drop(columns="answers") for rows in (ours, rival)))
    assert (old.verdict, old.settled_by) == ("inconclusive", "a new run")
    assert "format 1" in old.deciding.basis


def test_a_slope_counts_each_document_once():
    steps = [wrong_on(slice(n), features=name) for name, n in zip("xyz", (90, 80, 30), strict=True)]
    slope = judged(claim("rises", along={"features": list("xyz")}), *steps).deciding
    ends = judged(claim("greater", a={"features": "z"}, b={"features": "x"}), *steps).deciding
    assert (2 * slope.low, 2 * slope.high) == pytest.approx((ends.low, ends.high))


def test_a_lead_that_the_documents_leave_in_doubt_needs_more_data():
    found = judged(claim("greater"), wrong_on(slice(100)), wrong_on(slice(100, 205), kernel="rbf"))
    assert (found.verdict, found.settled_by) == ("inconclusive", "more data")
    assert found.outlook.startswith(
        "For TMK against RBF, the data rule out a difference below −2.3 or above +3.4 points."
    )


def costing(seconds, kernel="tmk", share=0.001, **columns):
    return wrong_on([], count=10, kernel=kernel, fit_seconds=seconds, train_share=share, **columns)


@pytest.mark.parametrize(("share", "settled_by"), [(0.001, "more splits"), (0.5, "more data")])
def test_more_splits_help_only_where_they_share_few_rows(share, settled_by):
    ours = costing(1.0, share=share, vc_estimate=9.5 + np.resize([1, -1], 10))
    rival = costing(1.0, "rbf", share, vc_estimate=10.0)
    found = judged(claim("less", measure="vc_estimate"), ours, rival)
    assert found.settled_by == settled_by
    assert found.splits_needed == {"more splits": 30, "more data": None}[settled_by]


@pytest.mark.parametrize("ratio", [True, False])
@pytest.mark.parametrize(
    ("seconds", "verdict"),
    [(0.6, "supported"), (0.7, "inconclusive"), (1.4, "inconclusive"), (1.6, "contradicted")],
)
def test_a_claim_about_time_needs_a_margin_either_way(seconds, verdict, ratio):
    entry = claim("less", measure="fit_seconds", ratio=ratio)
    found = judged(entry, costing(seconds + NOISE), costing(1.0, "rbf"))
    assert (found.verdict, np.isnan(found.p)) == (verdict, True)
    assert found.settled_by == ("neither" if verdict == "inconclusive" else "")


@pytest.mark.parametrize("seed", range(5))
def test_a_busy_machine_changes_neither_a_verdict_on_time_nor_any_other(seed):
    load = np.random.default_rng(seed).uniform(1, 3, size=(2, 10))
    claims = {"time": claim("less", measure="fit_seconds", ratio=True)}
    claims["vc"] = claim("less", measure="vc_estimate")
    ours = costing(6 * load[0], vc_estimate=9 + np.resize([1, -1], 10))
    time, vc = judge(claims, results_of(ours, costing(load[1], "rbf", vc_estimate=10.0)))
    assert time.verdict == "contradicted"
    assert vc.p == vc.p_unadjusted


def test_one_close_split_leaves_a_race_open():
    seconds = np.array([0.1] * 9 + [0.9])
    entry = claim("less", measure="fit_seconds", ratio=True)
    assert judged(entry, costing(seconds), costing(1.0, "rbf")).verdict == "inconclusive"


def test_a_fit_that_did_not_converge_is_recorded_with_the_verdict(tmp_path):
    rival = leading_by(0.02).assign(converged=BASE > 0.5)
    write_verdicts({"it": claim("greater")}, results_of(splits(BASE), rival), tmp_path)
    assert pd.read_csv(tmp_path / "claims.csv")["converged"].tolist() == [False]


def test_a_claim_about_an_extra_experiment_is_of_the_extra_family():
    runs = {"runs": [{"dataset": "d", "features": "raw"}]}
    claims = {
        name: claim("greater", where={"experiment": name}, family=None).plain() for name in "ef"
    }
    config = {"datasets": {"d": {"loader": "digits"}}, "extras": True, "claims": claims}
    plan = make_plan(resolve(config | {"experiments": {"e": runs, "f": runs | {"extra": True}}}))
    assert [entry.family for entry in plan.claims.values()] == ["main", "extra"]
