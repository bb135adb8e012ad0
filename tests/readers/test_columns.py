import csv

import pandas as pd
import pytest

from tests.readers.samples import LABELS, ROWS, TABLE, TEXTS, as_csv, pairs, warned
from topic_kernels.errors import InputError
from topic_kernels.readers.read import read_corpus

CELLS = {
    "T": TEXTS,
    "U": TEXTS[::-1],
    "L": LABELS,
    "G": ["north", "north", "south", "south"] * 2,
    "I": [f"k{n}x" for n in range(8)],
    "N": [str(n) for n in range(8)],
    "B": ["0", "1"] * 4,
    "D": ["2024-01-01", "2024-01-02"] * 4,
}


def table(header, kinds):
    rows = list(zip(*(CELLS[kind] for kind in kinds), strict=True))
    return as_csv([header.split(","), *rows] if header else rows)


@pytest.mark.parametrize(
    ("header", "kinds", "texts", "label", "id_"),
    [
        ("id,title,selftext,subreddit,category", "IUTGL", ["title", "selftext"], "category", "id"),
        ("category,text", "LT", ["text"], "category", None),
        (",text,label", "NTB", ["text"], "label", "column 1"),
        ("text,label,label_text", "TBL", ["text"], "label", None),
        ("review_id,reviewText,sentiment", "ITL", ["reviewText"], "sentiment", "review_id"),
        ("complaint,desk", "TL", ["complaint"], "desk", None),
        ("topic,body,class", "UTL", ["body"], "class", None),
        ("subject,text", "LT", ["text"], "subject", None),
        ("headline,story_txt,class", "UTB", ["headline", "story_txt"], "class", None),
        ("Class Index,Title,Description", "BUT", ["Title", "Description"], "Class Index", None),
        ("", "ITL", ["column 2"], "column 3", "column 1"),
        ("", "BT", ["column 2"], "column 1", None),
    ],
)
def test_ordinary_exports_need_no_options(read, header, kinds, texts, label, id_):
    origin = read(table(header, kinds)).origin
    assert (origin.text_columns, origin.label_column, origin.id_column) == (texts, label, id_)


@pytest.mark.parametrize(
    ("header", "kinds", "options", "message"),
    [
        ("text,desk,region", "TLG", {}, "--label-column desk .*\n  --label-column region"),
        ("when,complaint,desk", "DTL", {}, "--label-column desk"),
        ("text,department,rating", "TGB", {}, "--label-column rating .*\n.*column department"),
        ("text,label,class", "TLG", {}, "--label-column"),
        ("id,text", "IT", {}, "no labels.*--label-column"),
        ("text,label", "TL", {"text_column": "txt"}, "no column 'txt'.*'text', 'label'"),
        ("text,label", "TL", {"label_column": 3}, "position from 1 to 2"),
        ("text,label", "TL", {"text_column": 2, "label_column": 2}, "give the answer away"),
    ],
)
def test_real_doubt_names_the_option(read, header, kinds, options, message):
    with pytest.raises(InputError, match=message):
        read(table(header, kinds), **options)


def test_a_plausible_rival_is_mentioned(read):
    corpus = read(table("text,notes,label,topic", "TULG"))
    assert pairs(corpus) == ROWS
    assert warned(corpus, "not 'notes'. Choose with --text-column")
    assert corpus.origin.label_column == "label"


def test_columns_by_name_in_any_case_or_by_position(read):
    corpus = read(table("One,Two,Desk,Area", "TULG"), text_column=["two", "1"], label_column=4)
    assert corpus.texts[0] == f"{TEXTS[-1]}\n{TEXTS[0]}"
    assert corpus.labels.tolist() == CELLS["G"]


def test_labels_stay_as_typed_and_unlabelled_rows_stay(read):
    labels = ["NA", "None", "01", "1", "null", "", "1.50", "nan"]
    corpus = read(as_csv([TABLE[0], *zip(TEXTS, labels, strict=True)]), missing_label="")
    assert corpus.labels.tolist() == labels


def test_labels_that_differ_in_case(read):
    content = as_csv([TABLE[0], [TEXTS[0], "Food"], *ROWS[1:]])
    assert read(content).labels.tolist() == LABELS
    assert warned(read(content), "food / Food")
    assert read(content, label_case="keep").labels[0] == "Food"


def test_labels_that_look_alike_are_reported(read):
    assert warned(read(as_csv([*TABLE, *ROWS, ["one more text", "food."]])), "food. for food")


def test_repeated_ids_lose_no_rows(read):
    ids = ["a", "b", "a", "a#2", "", "c", "d", "e"]
    corpus = read(as_csv([*row, name] for row, name in zip(TABLE, ["ID", *ids], strict=True)))
    assert corpus.ids == ["a", "b", "a#3", "a#2", "row 5", "c", "d", "e"]
    assert pairs(corpus) == ROWS
    assert warned(corpus, "ids repeat")


@pytest.mark.parametrize(
    ("tags", "words"),
    [
        (["Sea; new-york", "", "sea"], ["new-york", "sea"]),
        (["sea sand", "", "sea"], ["sand", "sea"]),
    ],
)
def test_context_tags(read, tags, words):
    rows = ([*row, cell] for row, cell in zip(TABLE, ["tags", *tags], strict=False))
    corpus = read(as_csv(rows), context_column="tags")
    assert corpus.context_vocabulary == words
    assert corpus.context.toarray().tolist() == [[1, 1], [0, 0], [0, 1]]


def test_a_column_of_tags_may_be_empty(read):
    content = pd.DataFrame({"text": TEXTS, "label": LABELS, "tags": ""}).to_parquet()
    assert read(content, "a.parquet", context_column="tags").context.shape == (8, 0)


def test_a_table_sorted_by_class(read):
    rows = [[f"a text of several words, number {n}", "ab"[n >= 1100]] for n in range(1200)]
    assert pairs(read(as_csv(rows))) == rows


def test_real_posts_are_read_as_the_csv_module_reads_them(mirror):
    for path in sorted((mirror / "reddit").glob("*.csv"))[:5]:
        corpus = read_corpus(path, need_labels=False)
        with path.open(encoding="utf-8") as stream:
            posts = list(csv.DictReader(stream))
        assert corpus.ids == [post["id"] for post in posts]
        assert [text.split() for text in corpus.texts] == [
            f"{post['title']} {post['selftext']}".split() for post in posts
        ]


def test_long_class_names_under_a_known_name_are_labels(read):
    desks = {label: f"letters about {label} and all that goes with it" for label in LABELS}
    rows = [[text, desks[label]] for text, label in ROWS * 2]
    assert pairs(read(as_csv([["complaint", "category"], *rows]))) == rows


@pytest.mark.parametrize("header", [[["Email body", "Spam", "Urgent"]], []])
@pytest.mark.parametrize("first", [0, 3])
def test_answers_that_are_also_column_names_make_no_header(read, header, first):
    answers = [
        ["no", "no"] if n % 4 == first else ["yes", "no" if n % 2 else "yes"] for n in range(8)
    ]
    rows = [[text, *pair] for text, pair in zip(TEXTS, answers, strict=True)]
    assert read(as_csv(header + rows), label_column=2).texts == TEXTS


@pytest.mark.parametrize("title", ["Title:,Survey 2024", "Survey,March 2024", "Survey, 2nd round"])
def test_a_row_as_wide_as_the_table_is_never_dropped_as_a_title(read, title):
    content = f"{title}\n{as_csv(TABLE)}"
    with pytest.raises(InputError, match=r"line 2 looks like the header.*--no-header"):
        read(content)
    assert pairs(read(content, text_column=1, label_column=2, header=False))[1:] == TABLE


def test_short_texts_are_found_by_name_beside_columns_of_numbers(read):
    rows = [[f"cheap item{n}", LABELS[n], 3 * n, n * n] for n in range(8)]
    assert read(as_csv([["text", "label", "clicks", "views"], *rows])).texts[0] == "cheap item0"


def test_a_surer_name_wins_over_a_weaker_one(read):
    assert read(table("text,subreddit,sentiment", "TGB")).origin.label_column == "sentiment"


@pytest.mark.parametrize(
    "lines",
    [
        ["Revenue was 1,500 dollars in the last quarter of the year"],
        ["The price of oil rose to 1,500 dollars on Monday morning"],
        ["Hello, the bread was stale again today", "Hello, what a goal that was last night"],
    ],
)
def test_a_few_lines_of_text_are_not_cut_at_their_commas(read, lines):
    assert read("\n".join(lines), "new.txt", need_labels=False).texts == lines
