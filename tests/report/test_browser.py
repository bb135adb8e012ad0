"""The page in a browser: on a phone, by keyboard, in dark mode and on paper."""

import base64
import json
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from tests.report.pages import MARKUP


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
    assert readout.inner_text() == "Peak: 74.0% at log₂ C = 3 and log₂ σ = 0"

    box, before = canvas.bounding_box(), canvas.evaluate("canvas => canvas.toDataURL()")
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + 45, box["y"] + 5)
    page.mouse.up()
    assert readout.inner_text().startswith("Peak")
    assert canvas.evaluate("canvas => canvas.toDataURL()") != before

    canvas.hover()
    assert readout.inner_text() == "51.0% at log₂ C = 1 and log₂ σ = 1"
    canvas.press("ArrowRight")
    canvas.press("ArrowUp")
    assert readout.inner_text() == "64.0% at log₂ C = 3 and log₂ σ = 2"


def test_verdicts_filter_and_tables_download(visit, papers):
    page = visit(papers)
    page.click("#verdicts .tally .supported")
    verdicts = pd.read_csv(Path(papers.run, "claims.csv")).query("family == 'main'")["verdict"]
    shown = page.locator("#verdicts .claim:visible").count()
    assert shown == (verdicts == "supported").sum() < len(verdicts)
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


def test_a_phone_keeps_the_contents_and_the_headings_in_reach(visit, papers):
    page = visit(papers)
    box = page.locator("#table-fisher .scroll")
    box.scroll_into_view_if_needed()
    cue = page.locator("#table-fisher .more")
    cue.get_by_text(re.compile(r"↓ \d+ more rows")).wait_for()
    box.evaluate("box => box.scrollTo(25, 300)")
    assert box.locator("thead").bounding_box()["y"] == pytest.approx(box.bounding_box()["y"], abs=1)
    first, second = box.locator("tbody tr:has(td)").first.locator("td").all()[:2]
    page.wait_for_selector("#table-fisher .covered", state="attached")
    assert "covered" in first.get_attribute("class")
    assert "covered" not in second.get_attribute("class")

    box.evaluate("box => box.scrollTo(1e4, 1e4)")
    page.wait_for_selector("#table-fisher .more:empty", state="attached")

    page.click(".to-contents")
    page.click("nav a[href='#verdicts']")
    assert 0 <= page.locator("#verdicts h2").bounding_box()["y"] < 100
    assert page.locator("nav").is_hidden()


def test_a_link_opens_what_is_folded(visit, papers):
    page = visit(papers)
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = false)")
    page.click("a[href='#evidence-like-hellinger-reddit']")
    assert 0 <= page.locator("#evidence-like-hellinger-reddit").bounding_box()["y"] < 600


def test_a_figure_enlarges_by_keyboard(visit, papers):
    page = visit(papers)
    image = page.locator("#figure-figure8 img")
    before = image.bounding_box()["width"]
    page.locator("#figure-figure8 button").press("Enter")
    assert image.bounding_box()["width"] > 2 * before


def test_the_surface_follows_a_switch_to_dark_mode(visit, papers):
    page = visit(papers)
    before = page.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    page.emulate_media(color_scheme="dark")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.locator("canvas").evaluate("canvas => canvas.toDataURL()") != before


def squeezed(text):
    return re.sub(r"\s", "", text)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs `pdftotext` on the PATH")
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_print_has_every_open_table_to_its_last_column(paper, visit, papers):
    page = visit(papers)
    page.evaluate("document.querySelectorAll('.record').forEach(one => one.open = false)")
    command = ["pdftotext", "-raw", "-enc", "UTF-8", "-", "-"]
    done = subprocess.run(command, input=page.pdf(format=paper), capture_output=True, check=True)
    text = done.stdout.decode()
    printed = squeezed(text)
    for name in papers.plan.tables:
        sheet = json.loads(Path(papers.run, "cache", "tables", f"{name}.json").read_bytes())
        for row in sheet["rows"]:
            cells = "".join(cell["text"] + cell["published"] for cell in row[1:])
            assert squeezed(cells) in printed, name
    assert printed.count("Theclaimholdsif") == len(papers.plan.claims)
    headings = set(map(squeezed, page.locator("h2, h3").all_text_contents()))
    last_lines = [sheet.splitlines()[-1] for sheet in text.split("\f") if sheet.strip()]
    assert not headings & set(map(squeezed, last_lines))
