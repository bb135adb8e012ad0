import pandas as pd
import pytest

from tests.study.test_evaluation import JOB, corpus, plan_of, run  # noqa: F401
from topic_kernels.errors import InputError
from topic_kernels.study.config import resolve
from topic_kernels.study.plan import make_plan

CHOICES = {
    "form": {
        "options": {
            "plain": {},
            "root": {"where": {"kernel": "tmk"}, "kernels": {"tmk": "tmk-sqrt"}},
        }
    },
    "scheme": {"options": {"pairs": {}, "rest": {"protocol": {"multiclass": "ovr"}}}},
    "estimate": {"options": {"fold-in": {}, "sample": {"features": {"lda": "last"}}}},
}
AGAIN = "again/toy/lda.trial"


def rereading(under, **changes):
    config = {
        "features": {"last": {"of": "lda", "take": "sample"}},
        "choices": CHOICES,
        "readings": {"theirs": {"form": "root", "scheme": "rest", "estimate": "sample"}},
        "experiments": {"again": {"rereads": [{"where": {"experiment": "trial"}, "under": under}]}},
    }
    return plan_of(
        config | changes, kernels=["tmk", "rbf"], tunings=["default"], topics_see_test=True
    )


@pytest.mark.parametrize(
    ("under", "tmk", "rbf"), [("theirs", 1, 1), ("one-change", 3, 2), ("all-changes", 7, 3)]
)
def test_a_method_is_fitted_once_for_each_reading_that_changes_it(under, tmk, rbf):
    arms = rereading(under).evaluations[AGAIN].run.arms
    assert [arm.kernel for arm in arms] == ["tmk"] * tmk + ["rbf"] * rbf
    assert len({(arm.kernel, arm.variant) for arm in arms}) == tmk + rbf


def test_readings_share_their_chains():
    assert list(rereading("all-changes").topics) == list(plan_of(topics_see_test=True).topics)


def test_a_reading_scores_what_the_same_settings_score_when_written_out(corpus):  # noqa: F811
    reread = run(corpus, rereading("theirs"), AGAIN)
    written_out = {
        "features": {"last": {"of": "lda", "take": "sample"}},
        "experiments": {"trial": {"runs": [{"dataset": "toy", "features": "last"}]}},
    }
    protocol = {"tunings": ["default"], "topics_see_test": True, "multiclass": "ovr"}
    plan = plan_of(written_out, kernels=["tmk-sqrt", "rbf"], **protocol)
    direct = run(corpus, plan, "trial/toy/last")
    for table, column in (("scores", "accuracy"), ("predictions", "predicted")):
        pd.testing.assert_series_equal(reread[table][column], direct[table][column])
    assert list(reread["scores"]["variant"][:2]) == [
        "trial form=root scheme=rest estimate=sample",
        "trial scheme=rest estimate=sample",
    ]


def option(**changed):
    return {"choices": CHOICES | {"own": {"options": {"first": {}, "second": changed}}}}


@pytest.mark.parametrize(
    ("under", "changes", "message"),
    [
        ("their", {}, "Did you mean 'theirs'"),
        ("theirs", {"readings": {"theirs": {"from": "root"}}}, "Did you mean 'form'"),
        ("theirs", {"readings": {"theirs": {"form": "roots"}}}, "Did you mean 'root'"),
        ("theirs", option(), "Mend 'second'"),
        ("theirs", option(protocol={"train": 5}), "train"),
        ("one-change", option(kernels={"tmk": "tmk-sqr"}), "Did you mean 'tmk-sqrt'"),
        ("one-change", option(features={"lda": "lats"}), "'lats'"),
    ],
)
def test_a_mistake_in_a_reading_is_refused_by_name(under, changes, message):
    with pytest.raises(InputError, match=message):
        rereading(under, **changes)


def test_the_authors_program_is_read_as_a_whole():
    jobs = make_plan(resolve({})).evaluations
    arms = {(arm.kernel, arm.tuning): arm for arm in jobs["as-released/mnist/raw.table3"].run.arms}
    tmk, rbf = arms["tmk", "tuned"], arms["rbf", "default"]
    assert (tmk.fitted_kernel, tmk.settings.multiclass) == ("tmk-sqrt-unscaled", "ovr")
    assert tmk.settings.grid[tmk.fitted_kernel]["sigma2"] == [1, 4, 16, 64, 256]
    assert (rbf.fitted_kernel, rbf.settings.multiclass, rbf.settings.scale) == ("rbf", "ovr", True)
