import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from tests.readers.samples import LABELS, ROWS, TABLE, TEXTS, pairs, warned
from topic_kernels.errors import InputError

FRAME = pd.DataFrame({"text": TEXTS, "label": LABELS})
JSONL = FRAME.to_json(orient="records", lines=True, force_ascii=False)


def workbook(edit=lambda sheet: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    edit(sheet)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def with_sheet_edited(content, old, new):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(stream, "w") as target:
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return stream.getvalue()


SAVED = {
    "a.jsonl": JSONL,
    "blank lines.jsonl": JSONL.replace("\n", "\r\n\r\n").encode("utf-16"),
    "a.jsonl.gz": gzip.compress(JSONL.encode()),
    "lines.json": JSONL,
    "no ending": JSONL,
    "array.jsonl": FRAME.to_json(orient="records"),
    "records.json": FRAME.to_json(orient="records", indent=2),
    "columns.json": FRAME.to_json(),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "wrapped.json": json.dumps({"version": 1, "data": FRAME.to_dict("records")}),
    "a.parquet": FRAME.to_parquet(),
    "categories.parquet.gz": gzip.compress(FRAME.astype({"label": "category"}).to_parquet()),
    "a.xlsx": workbook(data=TABLE),
    "misnamed.csv": workbook(data=TABLE),
    "no header.xlsx": workbook(data=ROWS),
    "title.xlsx": workbook(data=[["Survey"], [], *([None, *row] for row in TABLE)]),
    "cover.xlsx": workbook(cover=[["About this file"]], data=TABLE),
    "wrong range.xlsx": with_sheet_edited(workbook(data=TABLE), b'"A1:B9"', b'"A1:A2"'),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_corpus(read, name):
    assert pairs(read(SAVED[name], name)) == ROWS


def test_json_values_stay_as_typed(read):
    lines = [
        '{"text": "no label on the first"}',
        '{"text": null, "label": 1.10}',
        '{"label": "NA", "text": "half \\ud83d"}',
        '{"text": ["in", "tokens"], "label": 7, "meta": {"source": "x"}}',
    ]
    corpus = read("\n".join(lines), "a.jsonl", missing_label="")
    assert corpus.labels.tolist() == ["", "1.10", "NA", "7"]
    assert corpus.texts[1:] == ["", "half \ufffd", "in; tokens"]
    assert corpus.origin.columns == ["text", "label", "meta.source"]


def test_whole_labels_with_gaps_do_not_become_fractions(read):
    frame = pd.DataFrame({"text": ["one", None, "three"], "label": [1, None, 2]})
    assert pairs(read(frame.to_parquet(), "a.parquet")) == [["one", "1"], ["", ""], ["three", "2"]]


def test_spreadsheet_labels_are_read_as_shown(read):
    def pad(sheet):
        sheet["B2"].number_format = "00"

    rows = [TABLE[0], *zip(TEXTS, [1, 2.0, True, "NA", "007"], strict=False)]
    corpus = read(workbook(pad, data=rows), "a.xlsx", missing_label="")
    assert corpus.labels.tolist() == ["01", "2", "TRUE", "NA", "007"]


def test_a_formula_gives_its_saved_result(read):
    content = workbook(data=[*TABLE[:3], ["a computed label", "=1+2"], TABLE[3]])
    saved = with_sheet_edited(content, b"<f>1+2</f><v />", b"<f>1+2</f><v>3</v>")
    assert read(saved, "a.xlsx").labels.tolist() == ["food", "sport", "3", "food"]


def test_choosing_a_sheet(read):
    content = workbook(Train=TABLE, Extra=TABLE[:3])
    assert warned(read(content, "a.xlsx"), "not 'Extra'. Choose with --sheet")
    assert len(read(content, "a.xlsx", sheet="extra")) == len(read(content, "a.xlsx", sheet=2)) == 2
    with pytest.raises(InputError, match=r"no sheet 'Test'.*'Train', 'Extra'"):
        read(content, "a.xlsx", sheet="Test")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", JSONL + '{"text": "cut', "line 9, character 10: not valid JSON"),
        ("a.jsonl", JSONL + "null", "line 9: expected a record"),
        ("a.json", '{"name": "x"}', "no one list of documents"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xlsx", SAVED["a.xlsx"][:-200], "damaged"),
        ("a.xlsx", with_sheet_edited(SAVED["a.xlsx"], b"</sheetData>", b"<"), "damaged"),
        ("a.xlsx", workbook(data=[]), "is empty"),
        ("a.parquet", SAVED["a.parquet"][:-50], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_refusals(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name)
