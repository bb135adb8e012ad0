"""The findings take their numbers and their direction from the run."""

from dataclasses import replace

import numpy as np
import pytest

from tests.report.invented import entry_of, results_of, splits
from topic_kernels.analysis.leads import Lead, find_leads, in_words, short_answer
from topic_kernels.errors import InputError
from topic_kernels.report.page.advice import advice
from topic_kernels.report.page.findings import as_markdown, findings
from topic_kernels.report.page.prose import Prose
from topic_kernels.report.reference import with_current_quotations
from topic_kernels.study.schema.report import LeadEntry, Verbs


def answered(papers, verdict, across, without=()):
    """The papers' findings, if every claim had these two answers, and an effect of two points."""
    results = replace(papers.jobs["page"][2])
    claims = results.claims[~results.claims.index.str.startswith(without)]
    results.claims = claims.assign(verdict=verdict, across_readings=across, effect=0.02)
    results.claims = results.claims.assign(readings=4, depends_on="multiclass")
    results.scores = results.scores.query("experiment == 'table1'")
    return findings(Prose(papers.plan.config, results))


@pytest.mark.parametrize(
    ("verdict", "across", "tuned", "hellinger", "words"),
    [
        ("supported", "holds", "Yes.", "Yes.", "it holds on LiveJournal"),
        ("contradicted", "fails", "No.", "No.", "it fails on LiveJournal"),
        ("inconclusive", "undecided", *["This run cannot tell."] * 2, "it is undecided on"),
        ("contradicted", "depends", "That depends on the reading.", "No.", "the multiclass scheme"),
    ],
)
def test_a_finding_says_what_its_verdicts_say(papers, verdict, across, tuned, hellinger, words):
    found = answered(papers, verdict, across)
    assert (found[1].answer, found[4].answer) == (tuned, hellinger)
    assert words in found[1].text
    assert "on Reddit (+2.0)" in found[1].text


def test_a_run_without_an_experiment_says_what_it_can(papers):
    found = answered(papers, "supported", "holds", without=("like-", "few-labels-beats-emb"))
    assert (found[4].answer, found[4].numbers) == ("", None)
    assert "does not include" in found[4].text
    assert "LSA" in found[6].text
    assert "embeddings" not in found[6].text


def test_a_readme_quotes_the_pages_own_sentences(papers, tmp_path):
    found = answered(papers, "supported", "holds")
    (tmp_path / "findings.md").write_text(as_markdown(found, "Small print."), encoding="utf-8")
    quoted = with_current_quotations("<!-- quote findings -->\nstale\n<!-- end -->", tmp_path)
    assert "stale" not in quoted
    assert all(one.text in " ".join(quoted.split()) for one in found)


def lead(size, name="A", mark=""):
    return Lead(name, "", 0.5 + size, 0.5, size - 0.01, size + 0.01, mark, "crossed")


@pytest.mark.parametrize(
    ("sizes", "answer"),
    [
        ([0.1, 0.1, 0], "Mostly."),
        ([0.1, 0], "On some data."),
        ([0.1, -0.1], "That depends on the data."),
        ([0, -0.1], "No."),
        ([0.005, -0.005], "Not measurably."),
    ],
)
def test_a_lead_counts_only_beyond_its_interval(sizes, answer):
    assert short_answer([lead(size) for size in sizes]) == answer


def test_few_data_sets_are_named_and_many_are_counted():
    leads = [lead(0.02), lead(0.04), lead(0.03), lead(-0.1, "D (stand-in)", "†"), lead(0, "E")]
    assert in_words(leads, Verbs()) == (
        "leads by 2.0 to 4.0 points on three of the five data sets, "
        "trails by 10.0 points† on D (stand-in), and shows no measurable difference on E"
    )
    both = in_words([lead(0.1), lead(0.02, "B")], Verbs())
    assert both == "leads by 10.0 points on A and 2.0 points on B"
    assert in_words([lead(0.02), *[lead(0)] * 3], Verbs()).endswith("on the other three data sets")
    assert (
        in_words([lead(0)] * 3, Verbs(level="gains nothing"))
        == "gains nothing on any of the three data sets"
    )


def test_to_lead_is_to_lead_every_rival():
    steady, erratic = splits([0.7] * 3, kernel="rbf"), splits([0.4, 0.8, 0.8], kernel="poly")
    results = results_of(splits([0.8] * 3), steady, erratic, splits([0.1] * 3, dataset="other"))
    entry = {"experiments": ["e"], "a": {"kernel": "tmk"}, "b": {"kernel": ["rbf", "poly"]}}
    [found] = find_leads(LeadEntry(title="", **entry), results)
    assert (found.rival, found.size, found.side) == ("RBF", pytest.approx(0.1), "level")
    with pytest.raises(InputError, match="no common data set"):
        find_leads(LeadEntry(title="", **entry | {"a": {"dataset": "other"}}), results)


@pytest.mark.parametrize(("guess", "warned"), [(0.5, False), (0.8, True)])
def test_the_advice_names_a_method_and_warns_when_guessing_does_as_well(guess, warned):
    scores = np.array([0.0, 0.02, -0.02, 0.01])
    results = results_of(splits(0.81 + scores), splits(guess - scores, kernel="majority"))
    found = advice(
        entry_of("tables", kind="leaderboard", experiments=["e"]), results, "tmk train x"
    )
    assert ("No method is clearly better" in found["text"]) == warned
    if not warned:
        assert found["method"] == "TMK"
        assert found["command"] == "tmk train x --features raw --kernel tmk"
        assert found["text"].startswith("Its accuracy is 81.2%, with a 95% interval from")
