"""The pages of `tmk topics` and `tmk evaluate`, in a browser on a phone's screen."""

from pathlib import Path

import pandas as pd
import pytest

from tests.report.test_browser import browser  # noqa: F401
from topic_kernels.data import builtin

MARKUP = '"><img src=x onerror=alert(1)>' + "w" * 200


@pytest.fixture
def visit(browser, tmk):  # noqa: F811
    """Any error, or request for another file, fails the test."""
    corpus = builtin.planted(per_class=15, separation=1)
    labels = pd.Series(corpus.labels).replace("class1", MARKUP)
    table = pd.DataFrame({"text": [f"{MARKUP} {text}" for text in corpus.texts], "label": labels})
    table[::2].to_csv("train.csv", index=False)
    table[1::2].to_csv("test.csv", index=False)
    page, troubles = browser.new_page(viewport={"width": 360, "height": 740}), []

    def opened(folder):
        address = Path(folder, "report.html").absolute().as_uri()
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on(
            "request",
            lambda request: request.url.startswith(address) or troubles.append(request.url),
        )
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator("img").count() == 0
        return page

    yield opened
    page.close()
    assert not troubles


def test_the_map_highlights_a_class_and_answers_the_keyboard(tmk, visit):
    tmk("topics train.csv --out t --topics 4 --chains 2 --cores 1")
    page = visit("t")
    page.select_option("#map select", label="class2")
    assert page.locator("circle:not(.dimmed)").count() == 7
    page.locator(".map").press("ArrowRight")
    assert "labelled class2" in page.inner_text("#chosen .small")
    assert page.inner_text("#chosen .text").startswith(MARKUP)


def test_a_document_is_found_by_search_and_held_by_a_click(tmk, visit):
    table = pd.read_csv("train.csv")
    table.loc[3, "text"] += " and so on" * 200 + " Quokka"
    table.to_csv("train.csv", index=False)
    tmk("topics train.csv --out t --topics 4 --chains 2 --cores 1")
    page = visit("t")
    page.fill("#map input", "quokka")
    assert page.locator("circle:not(.dimmed)").count() == page.locator(".matches li").count() == 1
    assert page.inner_text("#chosen .text").endswith("Quokka")

    page.click("#topic-1 [data-show]")
    assert "topic 1 " in page.inner_text("#chosen a")
    page.select_option("#map select", "")
    page.click(".map", position={"x": 5, "y": 5})
    held = page.inner_text("#chosen")
    page.hover(".map", position={"x": 280, "y": 280})
    assert page.inner_text("#chosen") == held


def test_an_address_opens_its_topic(tmk, visit):
    tmk("topics train.csv --out t --topics 4 --chains 2 --cores 1")
    page = visit("t")
    page.evaluate("location.hash = 'topic-3'")
    page.reload()
    assert page.locator(".topic[open]").get_attribute("id") == "topic-3"


def test_the_evaluation_counts_every_row_in_its_matrix(tmk, visit):
    tmk("train train.csv --out model --kernel naive-bayes")
    tmk("evaluate model test.csv --out e")
    page = visit("e")
    cells = page.locator(".matrix td").all_text_contents()
    assert sum(int(cell or 0) for cell in cells) == 30
    assert page.locator("#reliability circle").count() > 0
    assert MARKUP in page.inner_text("#mistakes")
