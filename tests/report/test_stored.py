import pytest

from topic_kernels.errors import InputError
from topic_kernels.report.stored import leave_out_missing
from topic_kernels.study.config import PROJECT, resolve
from topic_kernels.study.plan import make_plan
from topic_kernels.utils.files import write_json

FORMAT_1 = PROJECT / "tests" / "report" / "format1"


def trimmed(stored=FORMAT_1, **outputs):
    """A config with a kernel and an experiment that the stored run does not have."""
    runs = {"runs": [{"dataset": "labelme", "features": "hdp"}]}
    config = {
        "datasets": {"labelme": {"loader": "labelme"}},
        "features": {"hdp": {"model": "hdp"}},
        "experiments": {"table2": runs | {"kernels": ["tmk", "rbf", "chi2"]}, "new": runs},
    }
    config = resolve(config | outputs | {"redraw_from": str(stored)})
    plan = make_plan(config)
    leave_out_missing(plan)
    return plan, plan.left_out


def test_what_the_run_lacks_is_named_and_a_table_keeps_the_methods_that_there_are():
    table = {"kind": "scores", "experiments": ["table2"]}
    tables = {
        "some": table | {"where": {"kernel": ["tmk", "chi2"]}},
        "none": table | {"where": {"kernel": "chi2"}},
        "newer": table | {"experiments": ["table2", "new"]},
        "unmeasured": table | {"measure": "held_out_accuracy"},
    }
    plan, notes = trimmed(tables=tables)
    assert list(plan.tables) == ["some"]
    assert notes == [
        "The stored run does not have these experiments: new.",
        "The stored run's table2 does not have chi2 on hdp of labelme.",
        "These tables cannot be drawn from it: none, newer, unmeasured.",
    ]


def test_a_claim_needs_every_one_of_its_rivals():
    claim = {"statement": "s", "where": {"experiment": "table2"}, "test": "greater"}
    claim["a"] = {"kernel": "tmk"}
    rivals = {"kept": ["rbf"], "lost": ["rbf", "chi2"]}
    plan, _ = trimmed(claims={name: claim | {"b": {"kernel": b}} for name, b in rivals.items()})
    assert list(plan.claims) == ["kept"]


@pytest.mark.parametrize(("version", "message"), [(1, "scores.csv .* missing"), (99, "Upgrade")])
def test_a_folder_that_cannot_be_read_is_refused(tmp_path, version, message):
    write_json(tmp_path / "provenance.json", {"format_version": version})
    with pytest.raises(InputError, match=message):
        trimmed(tmp_path)
