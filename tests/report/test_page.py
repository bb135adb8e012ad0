"""The papers' own config on invented scores, and a user's, through to a browser."""

import base64
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from tests.report.invented import stored_run
from topic_kernels.errors import InputError
from topic_kernels.files import write_json
from topic_kernels.report.claims import write_claims
from topic_kernels.report.page.build import Contents, arrange, write_report
from topic_kernels.report.page.prose import Prose
from topic_kernels.report.published import Published
from topic_kernels.report.results import Results
from topic_kernels.report.stored import read_provenance
from topic_kernels.report.tables.write import write_table

MARKUP = "</script><b id=leak>{{ 7 * 7 }} & co</b>"
OWN = {
    "title": MARKUP,
    "notice": MARKUP,
    "datasets": {"d": {"loader": "planted", "title": MARKUP, "note": MARKUP + "w" * 200}},
    "features": {"lda": {"model": "lda"}},
    "experiments": {"e": {"runs": [{"dataset": "d", "features": "lda"}]}},
    "tables": {
        "ranks": {"kind": "leaderboard", "experiments": ["e"], "caption": MARKUP},
        "words": {"kind": "top-words", "topics": ["d/lda"]},
    },
}


def reported(config, folder):
    layout = stored_run(config, folder)
    plan, run, results = layout.plan, Path(layout.run), Results(**layout.results())
    for name, entry in plan.tables.items():
        write_table(name, entry, results, run)
    (run / "figures").mkdir()
    for name in plan.figures:
        Image.new("RGB", (700, 20)).save(run / "figures" / f"{name}.png", dpi=(100, 100))
    write_claims(plan.claims, results, run / "claims.csv")
    contents = Contents(layout.run, layout.stored, plan.tables, plan.figures, plan.claims)
    write_report(layout.config, contents, results, run / "report.html")
    return layout


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    return reported({"extras": True}, tmp_path_factory.mktemp("papers"))


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    return reported(OWN, tmp_path_factory.mktemp("own"))


def test_every_claim_and_output_of_the_papers_has_its_place(papers):
    page = Path(papers.run, "report.html").read_text(encoding="utf-8")
    for section in ("claim", "table", "figure"):
        shown = re.findall(f'id="{section}-([^"]+)"', page)
        assert sorted(shown) == sorted(papers.config[f"{section}s"])
    assert "More results" not in page
    assert "partly stand-in data" in page
    assert page.index('id="verdicts"') < page.index("<figure")
    for kind, count in (("Table", 5), ("Figure", 11)):
        numbers = [int(n) for n in re.findall(rf'class="label">{kind} (\d+)', page)]
        assert numbers == sorted(numbers)
        assert set(numbers) == set(range(1, count + 1))


def test_every_published_figure_is_shown(papers):
    tables = [pd.read_csv(Path(papers.run, "tables", f"{name}.csv")) for name in papers.plan.tables]
    shown = pd.concat(table for table in tables if "published" in table).dropna(subset="published")
    for row in Published(papers.results()["published_file"]).rows:
        alike = shown[(shown["dataset"] == row["dataset"]) & (shown["kernel"] == row["kernel"])]
        assert (
            float(row["value"]) in alike.loc[alike["measure"] == row["measure"], "published"].array
        )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs `pdflatex` on the PATH")
def test_every_table_compiles_as_latex(papers, own, tmp_path):
    files = [file for run in (papers, own) for file in Path(run.run, "tables").glob("*.tex")]
    body = r"\clearpage".join(file.read_text(encoding="utf-8") for file in files)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "all.tex").write_text(preamble + body + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout
    assert f"({len(files)} pages" in done.stdout


def test_no_number_in_the_papers_prose_is_typed(papers):
    report = papers.config["report"]
    remarks = [remark for section in report["sections"] for remark in section.get("remarks", ())]
    texts = [one.get("text", "") for one in (*report["sections"], *remarks, *report["deviations"])]
    names = r"\{\w+\}|MC2|(section|equations?|Table) [\d.]+( and \d)?"
    assert not re.findall(r"\d+", re.sub(names, "", " ".join([report["introduction"], *texts])))


def test_prose_takes_its_numbers_from_the_run(papers):
    results = Results(**papers.results())
    prose = Prose(papers.config, results)
    rows = results.scores.query(
        "kernel == 'majority' and dataset == 'reuters-usa' and train_size == 2000"
    ).query("tuning == 'default'")
    expected = f"{100 * rows['accuracy'].mean():.1f}, 61.9, 10"
    assert prose.fill("{majority_usa}, {slides_usa}, {splits}") == expected
    with pytest.raises(InputError, match="Did you mean 'splits'"):
        prose.fill("{split}")
    results.scores = results.scores.query("experiment != 'fisher'")
    assert prose.fill("It is {majority_usa}.") == ""


def test_sections_skip_what_is_absent_and_lose_nothing():
    outputs = [("table", "a-more"), ("table", "a-own"), ("figure", "a"), ("table", "ab")]
    assert arrange([{"show": ["absent", "a"]}, {"show": ["a-own"]}], outputs) == [
        [("figure", "a"), ("table", "a-more")],
        [("table", "a-own")],
        [("table", "ab")],
    ]


def test_a_newer_or_missing_run_is_refused(tmp_path):
    with pytest.raises(InputError, match="missing or damaged"):
        read_provenance(tmp_path / "provenance.json")
    write_json(tmp_path / "provenance.json", {"format_version": 99})
    with pytest.raises(InputError, match=r"has format 99.*Upgrade"):
        read_provenance(tmp_path / "provenance.json")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs `chromium` on the PATH")
    with playwright.sync_playwright() as driver:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield driver.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser):
    """Open a report on a phone's screen. Any error, or request for another file, fails the test."""
    page, troubles = browser.new_page(viewport={"width": 360, "height": 740}), []

    def opened(layout):
        address = Path(layout.run, "report.html").as_uri()
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda request: request.url == address or troubles.append(request.url))
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        return page

    yield opened
    page.close()
    assert [trouble for trouble in troubles if not str(trouble).startswith("data:")] == []


def test_the_surface_turns_and_answers_the_pointer(visit, papers):
    page = visit(papers)
    canvas, readout = page.locator("canvas"), page.locator("output")
    canvas.scroll_into_view_if_needed()
    assert readout.inner_text() == "Peak: 74.0% at C 8, σ² 1"

    box, before = canvas.bounding_box(), canvas.evaluate("canvas => canvas.toDataURL()")
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + 45, box["y"] + 5)
    page.mouse.up()
    assert readout.inner_text().startswith("Peak")
    assert canvas.evaluate("canvas => canvas.toDataURL()") != before

    canvas.hover()
    assert readout.inner_text() == "51.0% at C 2, σ² 4"


def test_verdicts_filter_and_tables_download(visit, papers):
    page = visit(papers)
    page.click(".tally .supported")
    verdicts = pd.read_csv(Path(papers.run, "claims.csv"))["verdict"]
    assert page.locator(".claim:visible").count() == (verdicts == "supported").sum() < len(verdicts)
    address = page.get_attribute("#table-table1 .download", "href")
    stored = Path(papers.run, "tables", "table1.csv").read_bytes()
    assert base64.b64decode(address.partition(",")[2]) == stored
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_a_users_config_needs_no_report_section_and_its_text_stays_text(visit, own):
    page = visit(own)
    assert page.inner_text("h1") == page.inner_text(".notice") == MARKUP
    assert page.inner_text("#table-words tbody td:last-child") == "=cat, <b>dog</b>"
    assert page.locator("#leak, #verdicts").count() == 0
    assert page.locator("#table-ranks tbody tr").count() == 10
    assert page.locator(".kernels button").count() == 5
