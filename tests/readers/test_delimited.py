import bz2
import csv
import gzip
import io
import lzma

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.readers.samples import ROWS, TABLE, as_csv, pairs, warned
from topic_kernels.corpus import Origin
from topic_kernels.errors import InputError

CLEAN = as_csv(TABLE)
SAVED = {
    "clean": CLEAN,
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "semicolons": as_csv(TABLE, delimiter=";"),
    "tabs": as_csv(TABLE, delimiter="\t"),
    "pipes": as_csv(TABLE, delimiter="|"),
    "declared delimiter": "sep=;\n" + as_csv(TABLE, delimiter=";"),
    "all quoted": as_csv(TABLE, quoting=csv.QUOTE_ALL),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "cr, with line feeds in texts": as_csv(TABLE, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no final newline": CLEAN.rstrip(),
    "no header": as_csv(ROWS),
    "no header, label first": as_csv(row[::-1] for row in ROWS),
    "title": "Survey of 2024\n\n" + CLEAN,
    "padded title": "Survey,\n,\n" + CLEAN,
    "title and no header": "Survey of 2024\n\n" + as_csv(ROWS),
    "untidy header": as_csv([[" TEXT ", "Label  "], *ROWS]),
    "unfamiliar header": as_csv([["Wortlaut", "Rubrik"], *ROWS]),
    "repeated header": as_csv([*TABLE[:4], TABLE[0], *TABLE[4:]]),
    "blank rows": as_csv([[], *TABLE[:4], [], ["", ""], *TABLE[4:], []]),
    "empty columns": as_csv(["", *row, ""] for row in TABLE),
    "spaces after commas": as_csv([text, f" {label} "] for text, label in TABLE),
    "spaces around quotes": as_csv(TABLE, quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "padding zeros": CLEAN.replace("today", "today\0\0"),
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("name", ["data.csv", "data.txt"])
@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_corpus(read, way, name):
    corpus = read(SAVED[way], name)
    assert pairs(corpus) == ROWS
    assert corpus.ids == list("12345678")


def test_the_record_says_what_was_understood(read):
    corpus = read(as_csv([*TABLE[:3], [], *TABLE[3:]], delimiter=";").encode("utf-16"))
    assert corpus.values is None
    assert corpus.origin == Origin(
        format="csv",
        encoding="utf-16",
        delimiter=";",
        columns=["text", "label"],
        text_columns=["text"],
        label_column="label",
        blank_rows=1,
    )


def test_a_very_long_field(read):
    rows = [["word, and\n" * 40_000 + "end", "long"], *ROWS]
    assert pairs(read(as_csv([TABLE[0], *rows]))) == rows


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "strays",
    [
        {1: '"never closed at all'},
        {7: '"opened on the last row'},
        {1: '"opened on this row', 2: '"and opened once more'},
        {0: '"Quoted" and then some more', 3: 'a 5" nail in it'},
    ],
)
def test_unbalanced_quotes_never_merge_rows(read, delimiter, order, strays):
    rows = [[strays.get(n, f"plain text number {n} here"), "ab"[n % 2]] for n in range(8)]
    corpus = read("".join(delimiter.join(row[::order]) + "\n" for row in [TABLE[0], *rows]))
    assert pairs(corpus) == rows
    assert warned(corpus, "quote")


cells = st.text('ab ,;\t"\n', max_size=12).map(lambda text: f"some words {text}".strip())
raw_cells = st.text('ab "', min_size=1, max_size=5).map(str.strip)
reusing_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@settings(reusing_folder, max_examples=25, derandomize=True, deadline=None)
@given(st.lists(cells, min_size=1, max_size=6), st.sampled_from(",;\t"), st.sampled_from([1, -1]))
def test_standard_csv_is_read_exactly(read, texts, delimiter, order):
    rows = ROWS + [[text, "xy"[n % 2]] for n, text in enumerate(texts)]
    content = as_csv((row[::order] for row in [TABLE[0], *rows]), delimiter=delimiter)
    assert pairs(read(content)) == rows


@settings(reusing_folder, max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(raw_cells, min_size=2, max_size=8), st.sampled_from(",\t"), st.sampled_from([1, -1])
)
def test_raw_quotes_lose_no_row_without_a_word(read, texts, delimiter, order):
    rows = [TABLE[0], *([text, "xy"[n % 2]] for n, text in enumerate(texts))]
    content = "".join(delimiter.join(row[::order]) + "\n" for row in rows)
    try:
        corpus = read(content, need_labels=False)
        said = " ".join(corpus.origin.warnings)
        kept = corpus.labels.tolist() == [row[1] for row in rows[1:]]
    except InputError as refusal:
        said, kept = str(refusal), False
    if not (kept or "--quotes none" in said):  # then it is valid CSV, with a line break in a cell
        parsed = list(csv.reader(io.StringIO(content), strict=True))[1:]
        assert (delimiter, len(corpus)) == (",", len(parsed))
    assert pairs(read(content, quotes="none")) == rows[1:]


def test_quoted_lines_that_could_be_rows_are_reported_and_can_be_settled(read):
    content = 'label,text\na,"one, with a comma"\nb,two\na,three\nb,"four\nb,more\na,five"\nb,six\n'
    assert len(read(content)) == 5
    assert warned(read(content), "line 5")
    assert read(content, quotes="standard").origin.warnings == []


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_two_stray_quotes_that_make_valid_csv_are_reported(read, delimiter):
    rows = [[f"plain text number {n} here", "ab"[n % 2]] for n in range(8)]
    rows[1][0], rows[4][0] = '"opened on this row', 'closed rows later 12"'
    content = "".join(delimiter.join(row) + "\n" for row in [TABLE[0], *rows])
    assert len(read(content)) == 5
    assert warned(read(content), "(line 3), and was read as one. If they are rows, give --quotes n")
    assert pairs(read(content, quotes="none")) == rows


@pytest.mark.parametrize(
    ("line", "text"), [('"late, and quoted"', "late, and quoted"), ('"late and', '"late and')]
)
def test_a_first_quote_far_down_the_file_is_seen(read, line, text):
    content = "text,label\n" + f"{'plain words ' * 100},a\n" * 3000 + f"{line},b\nthe end,a\n"
    assert read(content).texts[-2:] == [text, "the end"]


@pytest.mark.parametrize("start", ["BMW", "ID3", "MZ", "OTTO", "\x0c\x03"])
def test_text_that_starts_like_a_binary_format_is_text(read, start):
    lines = [f"{start} and more words", "at the café"]
    assert read("\n".join(lines), "a.txt", False).texts == [line.strip() for line in lines]


def test_a_short_row_is_kept_and_reported(read):
    corpus = read(CLEAN + "no label on this one\n")
    assert pairs(corpus)[-1] == ["no label on this one", ""]
    assert warned(corpus, "line 11")


def test_a_label_that_is_also_a_column_name_is_not_a_header(read):
    rows = [[text, "review" if label == "food" else "news"] for text, label in ROWS]
    assert pairs(read(as_csv(rows))) == rows


def test_the_header_can_be_stated(read):
    assert len(read(CLEAN, header=False)) == 9
    assert len(read(as_csv(ROWS), header=True)) == 7


def test_another_code_page_is_found_or_named(read):
    content = "text,label\nхороший свежий хлеб,еда\nбыстрый точный удар,спорт\n".encode("cp1251")
    for encoding in (None, "cp1251"):
        assert read(content, encoding=encoding).labels.tolist() == ["еда", "спорт"]


def test_windows_1252_is_noticed_late_in_a_file(read):
    content = "text,label\n" + f"{'plain words ' * 5000},a\n" * 20 + "at the café,b\n"
    assert read(content.encode("cp1252")).texts[-1] == "at the café"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        (",\n,\n", {}, "is empty"),
        ("text,label\n", {}, "no documents"),
        (CLEAN + "one, two, three,food\n", {}, "line 11: 4 cells"),
        (as_csv(ROWS) + "one, two, three,food\n", {}, "line 10: 4 cells"),
        ("text,label\na, b, c, d, e, f, g,x\nsome words,y\n", {}, "line 2: 8 cells"),
        (CLEAN + '"a "b" c\nd",food\n', {}, "line 11: a quote"),
        (CLEAN + '"open,food\n', {"quotes": "standard"}, "line 11: a quote"),
        (CLEAN + '"He said "no", and left",food\n', {}, "line 11: a quote"),
        (CLEAN.encode() + b"bad \xff byte,food\n", {"encoding": "utf-8"}, "line 11 is not utf-8"),
        (gzip.compress(CLEAN.encode())[:-20], {}, "damaged or cut short"),
        (bytes(range(256)) * 4, {}, "neither text nor"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), {}, "Save it as XLSX"),
        (CLEAN, {"sheet": 2}, "--sheet does not apply"),
        (CLEAN, {"format": "cvs"}, "Did you mean 'csv'"),
        (CLEAN, {"encoding": "klingon"}, "--encoding"),
        (CLEAN, {"delimiter": "::"}, "--delimiter"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_refusals(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_an_unquoted_carriage_return_does_not_split_a_row(read):
    assert pairs(read(CLEAN + "first half\rsecond half,food\n"))[-1] == [
        "first half second half",
        "food",
    ]


def test_a_quoted_list_is_one_text_although_its_lines_have_two_cells(read):
    rows = [["eggs,milk\n" * 3000 + "end", "long"], *ROWS]
    assert pairs(read(as_csv([TABLE[0], *rows]))) == rows


@pytest.mark.parametrize("name", ["data.csv", "data.txt"])
def test_texts_of_many_lines_do_not_hide_the_table(read, name):
    rows = [[label, "a line, and more\n" * 70 + text] for text, label in ROWS]
    content = as_csv([["Rubrik", "Wortlaut"], *rows], delimiter=";")
    assert pairs(read(content, name)) == [row[::-1] for row in rows]
