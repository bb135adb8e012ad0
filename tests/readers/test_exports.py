"""Exports of surveys, databases and labelling tools: read right or asked about, never guessed."""

import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from tests.readers.samples import LABELS, ROWS, TEXTS, as_csv, pairs, warned
from topic_kernels.errors import InputError
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import read_corpus, stream_corpus
from topic_kernels.readers.reading import Form

CASES = Path(__file__).parent / "cases"
WEEKEND = "Please tell us, in your own words, what you did last weekend"
ANSWERS = [f"{text} on day {day}" for day in "ab" for text in TEXTS]


def case(name, need_labels=False, **options):
    return read_corpus(CASES / name, ReadOptions(**options), need_labels=need_labels)


def offered(refusal):
    """The options that a refusal offers, as a shell would split them."""
    lines = re.findall(r"^  (--.*)", str(refusal.value), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def labelled(cells):
    return as_csv([["text", "label"], *zip(TEXTS, cells * 8, strict=False)])


@pytest.mark.parametrize(
    ("name", "documents", "texts"),
    [
        ("region_and_date.csv", 60, ["text"]),
        ("tweets.csv", 60, ["full_text"]),
        ("google_forms.csv", 40, [f"{WEEKEND} and how it went."]),
        ("tagged_table.txt", 40, ["TI", "AB"]),
        ("qualtrics_three_headers.csv", 40, ["Q2"]),
        ("surveymonkey_two_headers.csv", 40, ["What did you do last weekend, and how did it go?"]),
    ],
)
def test_a_column_that_is_merely_short_and_repeated_is_not_the_label(name, documents, texts):
    corpus = case(name)
    assert (len(corpus), corpus.origin.text_columns) == (documents, texts)
    assert (corpus.labels.labelled.sum(), corpus.empty().sum()) == (0, 0)
    with pytest.raises(InputError, match="has no labels"):
        case(name, need_labels=True)


def test_a_command_that_needs_labels_offers_the_candidates_with_their_values():
    with pytest.raises(InputError, match="'South', 'North', 'West'") as refusal:
        case("region_and_date.csv", need_labels=True)
    assert offered(refusal) == [["--label-column", "region"]]
    assert case("region_and_date.csv", True, label_column="region").labels[0] == "South"


@pytest.mark.parametrize("name", ["Sales desk", "-x", "it's $(here); #1", "a\x1b[0m", "x" * 99])
def test_an_offered_option_can_be_pasted_whatever_the_name(read, name):
    content = as_csv([["id", "text", name], *([n, *row] for n, row in enumerate(ROWS))])
    with pytest.raises(InputError) as refusal:
        read(content)
    [[_, column]] = offered(refusal)
    assert pairs(read(content, label_column=column)) == ROWS


def test_a_reply_is_not_joined_to_the_review():
    corpus = case("review_with_reply.csv", need_labels=True)
    assert (corpus.origin.text_columns, corpus.origin.label_column) == (["content"], "label")


def test_a_tracker_gives_its_summary_and_description():
    corpus = case("tracker_export.csv")
    assert corpus.origin.text_columns == ["Summary", "Description"]
    assert (len(corpus), corpus.empty().sum()) == (60, 0)


@pytest.mark.parametrize(
    "header",
    [
        "complaint,response",
        "question,answer",
        "title,notes",
        "title,reply_text",
        "review,message",
        "a,b",
    ],
)
def test_texts_are_joined_only_when_named_title_and_body(read, header):
    content = as_csv([header.split(","), *zip(TEXTS, TEXTS[::-1], strict=True)])
    with pytest.raises(InputError, match="could be the text") as refusal:
        read(content, need_labels=False)
    assert offered(refusal) == [["--text-column", name] for name in header.split(",")]


@pytest.mark.parametrize(
    ("header", "texts"),
    [("job_title,text", 1), ("review_title,text", 2), ("Email Subject,Email Body", 2)],
)
def test_a_title_of_something_else_is_not_joined(read, header, texts):
    content = as_csv([header.split(","), *zip(TEXTS, TEXTS[::-1], strict=True)])
    assert read(content, need_labels=False).origin.text_columns == header.split(",")[-texts:]


def test_flags_beside_other_columns_are_labels_only_by_option(read):
    frame = pd.DataFrame({"text": TEXTS, "arts": [1, 1, 0, 0] * 2, "sport": [1, 0] * 4})
    content = frame.assign(likes=range(10, 90, 10)).to_csv(index=False)
    with pytest.raises(InputError, match="add the option of each"):
        read(content)
    sets = read(content, label_column=["arts", "sport"]).labels.sets()
    assert sets == [["arts", "sport"], ["arts"], ["sport"], []] * 2


def test_it_asks_which_question_is_the_text():
    with pytest.raises(InputError, match="Please tell us") as refusal:
        case("questions_as_header.csv")
    assert offered(refusal) == [["--text-column", "1"], ["--text-column", "2"]]
    for column in ("1", "2", f"{WEEKEND}."):
        assert len(case("questions_as_header.csv", text_column=column)) == 40


@pytest.mark.parametrize("question", ["What did you do last weekend?", f"{WEEKEND}."])
def test_it_asks_whether_a_lone_question_is_the_header(read, question):
    content = as_csv([[question], *zip(ANSWERS)])
    with pytest.raises(InputError, match=r"--header.*--no-header"):
        read(content, need_labels=False)
    assert read(content, need_labels=False, header=True).texts == ANSWERS
    assert read(content, need_labels=False, header=False).texts == [question, *ANSWERS]


def test_a_question_beside_its_label_is_a_document(read):
    rows = [["What did you bake?", "food"], *map(list, zip(ANSWERS, LABELS * 2, strict=True))]
    assert pairs(read(as_csv(rows))) == rows


@pytest.mark.parametrize("name", ["qualtrics_three_headers.csv", "surveymonkey_two_headers.csv"])
def test_further_headers_in_a_workbook(tmp_path, name):
    grid = pd.read_csv(CASES / name, header=None, dtype=str)
    grid = grid[~grid[0].str.contains("ImportId", na=False)]  # Qualtrics leaves it out of XLSX
    grid.to_excel(tmp_path / "a.xlsx", header=False, index=False)
    assert read_corpus(tmp_path / "a.xlsx", need_labels=False).texts == case(name).texts


def test_questions_under_a_row_of_codes_are_a_header_too(read):
    rows = [["Q1", "Q2"], ["How old are you?", "What did you do?"], *enumerate(ANSWERS, 20)]
    corpus = read(as_csv(rows), need_labels=False)
    assert corpus.texts == ANSWERS
    assert warned(corpus, "rows of the header were left out (line 2)")


@pytest.mark.parametrize(
    "content",
    [
        (CASES / "tagged_records.txt").read_text(),
        "Provider: a library\n\n" + "TY  - JOUR\nAU  - Hesk, D\nTI  - Roses\nER  -\n" * 3,
        "\nPMID- 1\nTI  - Roses\nAB  - On roses\n",
        "%A Hesk, D\n%T Roses\n%X On roses\n\n" * 3,
    ],
    ids=["RefWorks", "RIS", "MEDLINE", "EndNote"],
)
def test_tagged_records_are_refused_by_name(read, content):
    with pytest.raises(InputError, match=r"a list of references.*Export a table"):
        read(content, "export.txt", need_labels=False)


@pytest.mark.parametrize(
    "rows",
    [
        [["text"], *([f"{text}\nand a second line"] for text in TEXTS)],
        [["text", "label"], *([f"milk,eggs\n{text}", label] for text, label in ROWS)],
        [["label", "text"], *([label, f"{text}\none,two\nsix,ten"] for text, label in ROWS)],
    ],
)
def test_valid_csv_with_line_breaks_gets_no_warning(read, rows):
    corpus = read(as_csv(rows), need_labels=False)
    assert (len(corpus), corpus.origin.warnings) == (8, [])


@pytest.mark.parametrize("name", ["choices_in_cells.csv", "hash_joined.csv", "unquoted_lists.csv"])
def test_lists_of_labels_in_the_spellings_of_labelling_tools(name):
    labels = case(name, need_labels=True).labels
    assert (len(labels), list(labels.sizes())) == (60, ["baking", "bikes", "garden"])
    assert sorted(map(len, labels.sets())) == [1] * 45 + [2] * 15


@pytest.mark.parametrize(
    "cells",
    [["{a,b}", "{a}"], ["('a', 'b')", "('a',)"], ["['a' 'b']", "['a']"], ["a#b", "a", "b"]],
)
def test_other_spellings_of_lists(read, cells):
    assert read(labelled(cells)).labels.sets()[:2] == [["a", "b"], ["a"]]


def test_label_studio_s_choices_in_json(read):
    records = [
        {"text": TEXTS[0], "topic": {"choices": ["a", "b"]}},
        {"text": TEXTS[1], "topic": "a"},
    ]
    assert read(json.dumps(records), "a.json").labels.sets() == [["a", "b"], ["a"]]


def test_a_list_of_0_and_1_has_a_label_in_each_place():
    path = CASES / "multi_hot_lists.jsonl"
    ticks = [json.loads(line)["labels"] for line in path.read_text().splitlines()]
    corpus = read_corpus(path)
    assert corpus.labels.indicator("012").toarray().tolist() == ticks
    batches = stream_corpus(path, batch_size=7, form=Form.of(corpus), need_labels=True)
    assert [row for batch in batches for row in batch.labels.sets()] == corpus.labels.sets()


def test_lists_of_numbered_classes_are_not_places(read):
    assert read(labelled(["[0, 1]", "[1]"])).labels.sets()[:2] == [["0", "1"], ["1"]]


@pytest.mark.parametrize("cells", [["C#", "F#", "C", "Java"], ["[deleted]", "kept"], ["#a", "#b"]])
def test_a_mark_in_a_name_cuts_nothing(read, cells):
    assert read(labelled(cells)).labels.tolist() == (cells * 8)[:8]


def test_it_asks_where_a_hash_could_be_either(read):
    content = labelled(["C#", "Java", "Java#Go", "C##Go", "Go"])
    with pytest.raises(InputError, match=r"'C#'.*--several-labels all.*--several-labels whole"):
        read(content)
    assert read(content, several_labels="all").labels.sizes() == {"C#": 3, "Go": 4, "Java": 4}
    assert len(read(content, several_labels="whole").labels.sizes()) == 5


SPAN = {"start": 0, "end": 3, "labels": ["THING"]}
SPANS = {
    "doccano.jsonl": (CASES / "span_annotations.jsonl").read_text(),
    "doccano.csv": labelled(['[[0, 3, "THING"]]', "[]"]),
    "studio.csv": labelled([json.dumps([SPAN])]),
    "studio.json": json.dumps(
        [{"data": {"text": TEXTS[0]}, "annotations": [{"result": [{"value": SPAN}]}]}]
    ),
    "prodigy.jsonl": json.dumps({"text": TEXTS[0], "spans": [SPAN], "answer": "accept"}),
}


@pytest.mark.parametrize("name", SPANS)
def test_labels_of_spans_are_refused_and_their_texts_can_be_read(read, save, name):
    with pytest.raises(InputError, match=r"mark spans.*--no-labels"):
        read(SPANS[name], name, need_labels=False)
    texts = read(SPANS[name], name, need_labels=False, no_labels=True).texts
    [batch] = stream_corpus(save(SPANS[name], name), batch_size=99, form=Form("text", ["text"]))
    assert batch.texts == texts


def test_an_empty_list_means_none_also_beside_single_labels(read, save):
    content = labelled(["arts, fine", "sport", "[]", ""])
    labels = read(content).labels
    assert labels.sets()[:4] == [["arts, fine"], ["sport"], [], []]
    assert labels.written().tolist() == ["arts, fine", "sport", "[]", ""] * 2
    assert read(content, several_labels="whole").labels.tolist()[2:4] == ["[]", ""]
    form = Form("text", ["text"], "label", classes=["arts, fine", "sport"])
    [batch] = stream_corpus(save(content), batch_size=9, form=form, need_labels=True)
    assert batch.labels.labelled.tolist() == [True, True, True, False] * 2


def test_notes_above_a_single_column_are_no_documents(read):
    content = as_csv([["# Exported: 2024"], ["# Source: a shop"], ["text"], *zip(TEXTS)])
    assert read(content, need_labels=False).texts == TEXTS


def test_a_column_that_never_varies_is_not_the_label(read):
    content = as_csv([["text", "state"], *([text, "checked"] for text in TEXTS)])
    assert not read(content, need_labels=False).labels.labelled.any()


def test_a_stray_full_stop_in_a_label_is_named_however_small_the_class(read):
    assert warned(read(labelled(["food", "sport", "food", "sport."])), "sport. for sport")


@pytest.mark.parametrize("content", ["id,label\n", "id,label\n1,\n2,\n"])
def test_a_file_of_labels_that_has_none_is_named(read, save, content):
    with pytest.raises(InputError, match=r"labels\.csv has no labels"):
        read(as_csv(zip(TEXTS)), labels=str(save(content, "labels.csv")))
