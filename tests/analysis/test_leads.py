import pytest

from tests.report.invented import entry_of, results_of, splits
from topic_kernels.analysis.claims import judge
from topic_kernels.analysis.leads import find_leads
from topic_kernels.errors import InputError
from topic_kernels.study.schema.report import LeadEntry

SIDES = {"a": {"kernel": "tmk"}, "b": {"kernel": ["rbf", "poly"]}}


def leads(results, **changes):
    return find_leads(LeadEntry(title="", experiments=["e"], **SIDES | changes), results)


def test_a_lead_is_over_the_best_rival_and_is_the_effect_of_the_claim_to_beat_them():
    steady, erratic = (
        splits([0.7, 0.69, 0.71], kernel="rbf"),
        splits([0.4, 0.8, 0.8], kernel="poly"),
    )
    results = results_of(splits([0.8] * 3), steady, erratic, splits([0.1] * 3, dataset="other"))
    [lead] = leads(results).itertuples()
    assert (lead.rival, lead.lead) == ("rbf", pytest.approx(0.1))
    where = {"experiment": "e", "dataset": "d"}
    claim = entry_of("claims", statement="", test="greater", where=where, **SIDES)
    shown = judge({"it": claim}, results)[0].deciding
    assert (shown.effect, shown.low, shown.high) == (lead.lead, lead.low, lead.high)
    with pytest.raises(InputError, match="no common data set"):
        leads(results, a={"dataset": "other"})


def test_a_method_meets_its_rivals_on_its_own_features_and_training_size():
    places = [{"features": "x"}, {"features": "y"}, {"features": "y", "train_size": 500}]
    methods = [
        splits([level + lead] * 3, kernel=kernel, **place)
        for place, level, size in zip(places, (0.9, 0.5, 0.7), (0.01, 0.02, 0.03), strict=True)
        for kernel, lead in (("tmk", size), ("rbf", 0))
    ]
    assert list(leads(results_of(*methods))["lead"]) == pytest.approx([0.01, 0.02, 0.03])
