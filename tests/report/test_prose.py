"""The authors' text against the reference run: its numbers are filled, and its guards hold."""

import re
from dataclasses import replace

import pytest

from topic_kernels.errors import InputError
from topic_kernels.report.prose import OBJECTION, Prose, as_markdown
from topic_kernels.runner.layout import Layout
from topic_kernels.study.config import PROJECT, resolve
from topic_kernels.study.plan import make_plan
from topic_kernels.study.schema.report import Formula, Statement, statements

pytestmark = pytest.mark.slow
REFERENCE = str(PROJECT / "results" / "reference")


@pytest.fixture(scope="module")
def prose():
    config = resolve({"extras": True, "redraw_from": REFERENCE, "results": REFERENCE})
    _, contents, results = Layout(make_plan(config)).report_job()
    return Prose(config, results, [one.id for one in contents.exhibits])


def changed(prose, scores):
    results = replace(prose.results)
    results.scores = scores
    return Prose(prose.config, results, prose.shown)


def all_statements(config):
    report, article = config.report, config.article
    remarks = [remark for section in report.sections for remark in section.remarks]
    passages = [*report.findings, *report.sections, *remarks, *report.deviations, *report.terms]
    paragraphs = [report.introduction, report.findings_note, article.summary]
    paragraphs += [one.title for one in report.findings] + [one.text for one in passages]
    paragraphs += [one for section in article.sections for one in section.paragraphs]
    return [one for some in paragraphs if not isinstance(some, Formula) for one in statements(some)]


def test_the_reference_bears_out_every_statement(prose):
    for statement in all_statements(prose.config):
        said = prose.say(statement)
        assert said, f"the reference lacks a number of: {statement.text}"
        assert not said[0].objection, said[0]


def test_no_number_is_typed_and_every_name_is_used(prose):
    written = all_statements(prose.config)
    names = r"\{[\w.]+\}|@[\w-]+|MC2|R8|Banking77|20 Newsgroups|Reuters-21578|σ²"
    names += r"|(section|equations?|Table) [\d.]+( and \d)?"
    assert not re.findall(r".{,30}\d", re.sub(names, "", " ".join(one.text for one in written)))
    assert set().union(*(one.names for one in written)) == set(prose.config.report.names)


def test_the_readme_has_the_findings_in_at_most_300_words(prose):
    findings = as_markdown(prose.findings(), prose.say(prose.config.report.findings_note))
    assert findings in (PROJECT / "README.md").read_text(encoding="utf-8")
    assert len(prose.findings()) == len(prose.config.report.findings)
    assert len(findings.split()) <= 300


def test_a_changed_result_trips_its_guard_and_the_verdicts_stand_beside_it(prose):
    scores = prose.results.scores
    on_reuters = (scores["experiment"] == "table1") & (scores["dataset"] == "reuters")
    swapped = scores["kernel"].mask(
        on_reuters, scores["kernel"].replace({"tmk": "rbf", "rbf": "tmk"})
    )
    what, wins, _, reproduces, *_ = changed(prose, scores.assign(kernel=swapped)).findings()
    assert wins.title.objection.startswith(OBJECTION)
    assert "Tuned TMK beats the four baselines on Reuters: supported." in wins.title.objection
    means = scores[on_reuters].groupby(["tuning", "kernel"])["held_out_accuracy"].mean()["tuned"]
    assert f"by −{100 * (means['tmk'] - means['rbf']):.1f} to " in wins.text[0].text
    assert OBJECTION in as_markdown([wins], [])
    assert not any(one.objection for one in (what.title, reproduces.title, *reproduces.text))


def test_a_statement_is_left_out_if_the_run_lacks_what_it_needs(prose):
    paragraph = ["Always.", "It is {majority_usa}.", "See @figure-absent.", "After {splits}."]
    assert [one.text for one in prose.say(paragraph)] == ["Always.", "It is 61.9.", "After 10."]
    without = changed(prose, prose.results.scores.query("experiment != 'fisher'"))
    assert [one.text for one in without.say(paragraph)] == ["Always.", "After 10."]


def test_a_lead_in_the_text_is_its_claims_effect(prose):
    [said] = prose.say("{tuned.reuters.lead} {untuned.lead.least} {tuned.count} {tuned.datasets}")
    effects = 100 * prose.results.claims["effect"]
    tuned, untuned = effects["best-tuned-reuters"], -effects["best-default-livejournal"]
    assert said.text == f"{tuned:.1f} −{untuned:.1f} 7 6"


@pytest.mark.parametrize("text", ["{tuned.laed}", "{tuned.lead.lest}"])
def test_a_misspelt_part_of_a_name_is_refused(prose, text):
    with pytest.raises(InputError, match="cannot be worked out"):
        prose.say(text)
    with pytest.raises(InputError, match="cannot be worked out"):
        prose.say(Statement(text="", guard=f"{text.strip('{}')} > 0"))


@pytest.mark.parametrize(
    ("guard", "message"), [("tuend > 0", "'tuned'"), ("1 >", "cannot be read")]
)
def test_a_mistaken_guard_is_refused_before_the_run(guard, message):
    with pytest.raises(InputError, match=message):
        resolve({"report": {"introduction": {"text": "It is so.", "guard": guard}}})
