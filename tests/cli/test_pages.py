"""The pages of `tmk topics`, `evaluate` and `compare`, in a browser on a phone's screen."""

from pathlib import Path

import pandas as pd
import pytest
import yaml

from tests.report.test_browser import browser  # noqa: F401
from topic_kernels.data import builtin

expect = pytest.importorskip("playwright.sync_api").expect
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


def test_search_finds_whole_words_and_phrases_and_marks_them(tmk, visit):
    table = pd.concat([pd.read_csv("train.csv"), pd.read_csv("test.csv")], ignore_index=True)
    table.loc[0, "text"] += " and so on" * 200 + " The Café is late. Cafe\u0301 <b>goal</b>"
    table.loc[1, "text"] += " A cafeteria, and a late\ngoal in C++ at 今天天气很好"
    table.to_csv("all.csv", index=False)
    tmk("topics all.csv --out t --topics 4 --chains 2 --cores 1")
    page = visit("t")
    for words, documents, marks in [
        ("cafe*", 2, None),
        ("late goal", 2, None),
        ('"late goal"', 1, ["late\ngoal"]),
        ("c++", 1, ["C++"]),
        ("天气", 1, ["天气"]),
        ("<b>", 1, ["<b>"]),
        ("CAFÈ", 1, ["Café", "Café"]),
    ]:
        page.fill("#map input", words)
        assert page.locator(".matches li:has(mark)").count() == documents
        assert marks in (None, page.locator("#chosen mark").all_text_contents())
    page.click(".matches button")
    expect(page.locator("#chosen mark").first).to_be_in_viewport()

    page.fill("#map input", "caf")
    assert page.inner_text("#chosen").strip() == "No document matches."
    assert page.locator("circle.chosen, circle:not(.dimmed), .matches li").count() == 0

    page.fill("#map input", "onerror")
    listed = page.locator(".matches li").all_text_contents()
    page.click("text=Next")
    listed += page.locator(".matches li").all_text_contents()
    assert len(listed) == len({line.partition(":")[0] for line in listed}) == 60
    assert page.is_disabled("text=Next")

    page.click("#topic-1 [data-document]")
    expect(page.locator("#chosen")).to_be_in_viewport(ratio=0.99)
    for word in page.locator(".map span").all():
        box = word.bounding_box()
        middle = {"clientX": box["x"] + box["width"] / 2, "clientY": box["y"] + box["height"] / 2}
        page.dispatch_event(".map", "click", middle)
        assert (
            page.get_attribute("#chosen a", "href") == f"#topic-{word.get_attribute('data-topic')}"
        )
    assert page.locator(".map span").count() > 1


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

    whole = page.locator(".whole").first
    texts = pd.read_csv("test.csv")["text"].tolist()
    assert whole.locator("p").inner_text() in texts
    whole.locator("summary").click()
    assert whole.inner_text().strip().endswith("…")


def test_compare_gives_one_method_under_one_name_and_its_command_can_be_copied(tmk, visit):
    """The config ranks by another measure than usual, and leaves a method out of the ranking."""
    run = {
        "dataset": "data",
        "features": "raw",
        "kernels": ["tfidf-linear", "naive-bayes", "majority"],
    }
    board = {
        "kind": "leaderboard",
        "title": "Ranks",
        "experiments": ["compare"],
        "measure": "accuracy",
    }
    config = {
        "results": ".",
        "datasets": {"data": {"path": "../train.csv"}},
        "protocol": {"sampling": "folds", "splits": 2, "tunings": ["tuned"]},
        "experiments": {"compare": {"runs": [run]}},
        "tables": {"ranks": board | {"where": {"kernel": "majority"}}, "all": board},
        "headline": "all",
        "report": {"recommend": "ranks"},
    }
    Path("s").mkdir()
    Path("s/config.yaml").write_text(yaml.safe_dump(config))
    tmk("compare train.csv --out s --cores 1")
    command = Path("s/train.txt").read_text().strip()
    assert command.endswith("--kernel majority")

    page = visit("s")
    assert "We recommend Majority class." in page.inner_text(".advice")
    assert "Recommended" in page.locator("#table-ranks tr", has_text="Majority class").inner_text()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click(".copy")
    expect(page.locator(".copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == command
