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


def test_a_search_is_a_heat_map_with_its_peak_in_bold(visit, papers):
    table = visit(papers).locator(".heat").first
    assert table.locator("td.strong").all_inner_texts() == ["74.0"]
    assert table.locator("tbody tr").nth(1).inner_text().split() == ["1", "46.5", "51.0", "69.0"]


def test_the_figure_of_a_claims_readings_can_be_read_on_a_phone(visit, papers):
    options = visit(papers).locator("#claim-best-default-reddit .options")
    readings = pd.read_csv(Path(papers.run, "readings.csv")).query("claim == 'best-default-reddit'")
    row = options.locator(".option", has_text="one-vs-one")
    counts = map(int, row.locator(".bar i").all_inner_texts())
    assert sum(counts) == (readings["multiclass"] == "one-vs-one").sum()
    assert float(row.evaluate("row => getComputedStyle(row).fontSize")[:-2]) >= 12
    assert options.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_tables_download_and_pictures_load(visit, papers):
    page = visit(papers)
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
    assert page.locator(".heat").count() == 5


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
    page.evaluate("location.hash = 'claim-like-hellinger-reddit'")
    page.locator("#claim-like-hellinger-reddit table").wait_for()
    assert 0 <= page.locator("#claim-like-hellinger-reddit").bounding_box()["y"] < 600


def test_a_figure_enlarges_by_keyboard_and_stays_on_the_screen(visit, papers):
    page = visit(papers)
    before = page.locator("#figure-figure8 img").bounding_box()["width"]
    page.locator("#figure-figure8 button").press("Enter")
    assert page.locator("dialog img").bounding_box()["width"] > 2 * before
    page.keyboard.press("Escape")

    page.set_viewport_size({"width": 1280, "height": 800})
    page.locator("#figure-leads button").click()
    box = page.locator("dialog[open] img").bounding_box()
    assert 0 <= box["x"] <= 1280 - box["width"] < 100
    assert 0 <= box["y"] <= 800 - box["height"]


def squeezed(text):
    return re.sub(r"\s", "", text)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs `pdftotext` on the PATH")
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_print_has_every_figure_and_every_table_to_its_last_column(paper, visit, papers):
    page = visit(papers)
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = false)")
    command = ["pdftotext", "-raw", "-enc", "UTF-8", "-", "-"]
    done = subprocess.run(command, input=page.pdf(format=paper), capture_output=True, check=True)
    text = done.stdout.decode()
    printed = squeezed(text)
    for name in papers.plan.tables:
        sheet = json.loads(Path(papers.run, "cache", "tables", f"{name}.json").read_bytes())
        for row in sheet["rows"]:
            cells = "".join(cell["text"] + cell["published"] for cell in row[1:])
            assert squeezed(cells) in printed, name
    for figure in papers.plan.figures.values():
        assert squeezed(figure.caption)[:40] in printed, figure.title
    assert all(squeezed(claim.statement) in printed for claim in papers.plan.claims.values())
    headings = set(map(squeezed, page.locator("h2, h3").all_text_contents()))
    last_lines = [sheet.splitlines()[-1] for sheet in text.split("\f") if sheet.strip()]
    assert not headings & set(map(squeezed, last_lines))
