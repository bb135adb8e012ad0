"""The article, typeset from invented scores and read back from its PDF."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.report.pages import OWN, reported
from topic_kernels.errors import InputError
from topic_kernels.report.manuscript import write_manuscript
from topic_kernels.report.prose import OBJECTION, Prose
from topic_kernels.study.config import PROJECT, read_yaml, resolve
from topic_kernels.study.schema.report import MENTION, Formula, statements

pytestmark = pytest.mark.slow
TYPST = '#panic("x") *bold* _a_ $x$ @nobody <label> // and \\ more'
needs_reader = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs `pdftotext`")


def typeset(layout):
    path = Path(layout.run, "manuscript.pdf")
    sources = next(iter(layout.jobs["manuscript"].inputs["bibliography"]), None)
    write_manuscript(*layout.report_job(), sources, path)
    return path


def letters(text):
    """Without what typesetting changes: spaces, hyphens, quotes and the pages' numbers."""
    return re.sub(r"\n\d+\n\f|[\s\u00ad'’-]", "", text)


def printed(path):
    command = ["pdftotext", "-raw", "-enc", "UTF-8", path, "-"]
    return letters(subprocess.run(command, capture_output=True, check=True).stdout.decode())


def own_article(*paragraphs, show=()):
    section = {"title": "All", "paragraphs": list(paragraphs), "show": list(show)}
    return {"article": {"title": "Mine", "author": "The project", "sections": [section]}}


@needs_reader
def test_it_has_the_reports_findings_every_claim_and_every_statement(papers):
    text, (config, _, results) = printed(typeset(papers)), papers.report_job()
    for finding in Prose(config, results).findings():
        assert all(letters(" ".join(one)) in text for one in (finding.title, *finding.text))
    assert letters(OBJECTION) in text
    for claim in config.claims.values():
        assert claim.family != "main" or letters(claim.statement) in text
    for statement in statements_of(config.article):
        longest = max(re.split(r"\{[\w.]+\}|@[\w-]+", statement.text), key=len)
        assert letters(longest)[:30] in text or letters(longest)[-30:] in text


def test_the_same_run_gives_the_same_file(papers):
    assert typeset(papers).read_bytes() == typeset(papers).read_bytes()


def statements_of(article):
    paragraphs = [article.summary, *(one for part in article.sections for one in part.paragraphs)]
    return [one for some in paragraphs if not isinstance(some, Formula) for one in statements(some)]


def test_every_source_is_cited():
    article = resolve({}).article
    cited = MENTION.findall(" ".join(one.text for one in statements_of(article)))
    assert set(read_yaml(PROJECT / article.bibliography)) <= set(cited)


def test_a_character_that_no_font_has_is_refused_and_never_drawn_as_a_box(tmp_path):
    layout = reported(OWN | own_article("σ² is fine, and \U0010fffd is not."), tmp_path)
    with pytest.raises(InputError, match=r"no installed font has.*10fffd"):
        typeset(layout)
    assert not list(Path(layout.run).glob("*.pdf"))


@needs_reader
def test_a_run_without_findings_has_no_essay_and_its_text_stays_text(tmp_path):
    config = OWN | {"notice": TYPST, "datasets": {"d": {"loader": "planted", "title": TYPST}}}
    layout = reported(config | own_article("See @table-ranks.", show=["table-ranks"]), tmp_path)
    text = printed(typeset(layout))
    assert "Whatwefound" not in text
    assert "SeeTable1." in text
    assert text.count(letters(TYPST)) == 2


@needs_reader
def test_a_paragraph_about_what_did_not_run_is_left_out(tmp_path):
    tables = {"tables": {"later": OWN["tables"]["ranks"] | {"extra": True}}}
    article = own_article("Kept.", "Dropped with @table-later.", show=["table-later"])
    text = printed(typeset(reported(OWN | tables | article, tmp_path)))
    assert ("Kept" in text, "Dropped" in text) == (True, False)


def test_an_unknown_source_is_named_and_leaves_no_file(tmp_path):
    layout = reported(OWN | own_article("As @nobody says."), tmp_path)
    with pytest.raises(InputError, match="nobody"):
        typeset(layout)
    assert not list(Path(layout.run).glob("*.pdf"))


@pytest.mark.parametrize("paragraph", ["It is {nothing}.", "See @table-ranks."])
def test_a_name_that_leads_nowhere_is_refused_before_the_run(paragraph):
    with pytest.raises(InputError, match=r"article\.sections\.0"):
        resolve(OWN | own_article(paragraph))
