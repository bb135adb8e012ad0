import json
import tracemalloc
from dataclasses import asdict

import pandas as pd
import pytest

from tests.readers.samples import LABELS, TABLE, TEXTS, as_csv, warned
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import stream_corpus
from topic_kernels.readers.reading import Form

LINES = ["Warm bread, fresh daily", "", '"A late goal, at last', "Salt, pepper and oil"]
ONE_COLUMN = pd.DataFrame({"text": LINES})


def streamed(path, field="texts", preferred=(), **options):
    batches = stream_corpus(
        path, ReadOptions(**options), batch_size=3, form=Form("text", preferred)
    )
    return [item for batch in batches for item in getattr(batch, field)]


SAVED = {
    "header.csv": ONE_COLUMN.to_csv(index=False),
    "no header.csv": ONE_COLUMN.to_csv(index=False, header=False),
    "unquoted.csv": "\n".join(["text", *LINES]),
    "title.csv": "Export\n\n" + ONE_COLUMN.to_csv(index=False),
    "unquoted, no header.csv": "\n".join(LINES),
    "empty column.csv": ONE_COLUMN.assign(**{"": ""}).to_csv(index=False),
    "index.csv": ONE_COLUMN.to_csv(),
    "lines.txt": "\r\n".join(LINES) + "\r\n\r\n",
    "a.jsonl": ONE_COLUMN.to_json(orient="records", lines=True),
    "a.parquet": ONE_COLUMN.to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_one_row_for_each_text_even_an_empty_one(save, name):
    assert streamed(save(SAVED[name], name)) == LINES


@pytest.mark.parametrize("header", [True, False])
def test_a_spreadsheet_of_one_column(tmp_path, header):
    ONE_COLUMN.to_excel(tmp_path / "a.xlsx", index=False, header=header)
    assert streamed(tmp_path / "a.xlsx") == LINES


@pytest.mark.parametrize(
    "lines",
    [
        ["just this, and nothing else"],
        ["bread"],
        ["", "an empty line came first"],
        ["Review, please, this short text", "Another one, with commas, too"],
        ["It cost 1,000 pounds in all", "No comma in this one", "Nor in this"],
        ["今天天气很好", "我们赢了比赛"],
    ],
)
@pytest.mark.parametrize("name", ["new.txt", "new.csv"])
def test_a_few_bare_texts(save, lines, name):
    assert streamed(save("\n".join(lines) + "\n", name)) == lines


def test_batches_are_in_order_and_numbered_throughout(save):
    batches = list(stream_corpus(save(as_csv([*TABLE, []])), batch_size=3))
    assert [batch.ids for batch in batches] == [list("123"), list("456"), list("78")]
    assert [label for batch in batches for label in batch.labels] == LABELS
    assert batches[-1].origin.blank_rows == 1


def test_the_columns_of_training_are_taken_if_present(save):
    path = save(as_csv([["text", "Remark"], *zip(TEXTS, TEXTS[::-1], strict=True)]))
    assert streamed(path, preferred=["remark"]) == TEXTS[::-1]
    assert streamed(path, preferred=["title", "selftext"]) == TEXTS
    assert streamed(path, preferred=["column 2"]) == TEXTS
    assert streamed(path, preferred=["remark"], text_column=1) == TEXTS
    [batch] = stream_corpus(path, batch_size=9, form=Form("text", ["title", "text"]))
    assert warned(batch, "'title', which this table lacks")


def test_doubt_about_labels_does_not_stop_a_prediction(save):
    rows = [["text", "desk", "area"], *zip(TEXTS, LABELS, LABELS, strict=True)]
    assert streamed(save(as_csv(rows))) == TEXTS


@pytest.mark.parametrize("ids", ["aabcdeaf", "aaaabbbb"])
def test_repeated_ids_are_passed_on_as_typed(save, ids):
    path = save(as_csv([["id", "text"], *zip(ids, TEXTS, strict=True)]))
    batches = stream_corpus(path, batch_size=4, form=Form("text", ["text"]))
    assert ["".join(batch.typed_ids()) for batch in batches] == [ids[:4], ids[4:]]
    assert streamed(path) == TEXTS


def test_folders_and_counts_come_in_batches_too(save, tmp_path):
    for number, text in enumerate(TEXTS):
        save(text, f"new/{number}.txt")
    assert streamed(tmp_path / "new") == TEXTS
    path, labels = save("1 0:1\n" * 8, "a.ldac"), save("\n".join(LABELS), "labels.txt")
    assert streamed(path, "labels", labels=str(labels)) == LABELS


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_memory_does_not_grow_with_the_file(save, name):
    def peak(rows):
        text = "word " * 200
        line = f"{text}\n" if name == "a.csv" else f'{{"text": "{text}"}}\n'
        path = save(line * rows, name)
        tracemalloc.start()
        try:
            assert sum(map(len, stream_corpus(path, batch_size=100))) == rows
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(12_000) < 1.3 * peak(3000)


def test_options_survive_a_config_file():
    options = ReadOptions(text_column=("title", 3), delimiter="tab", encoding="Latin-1")
    assert ReadOptions(**json.loads(json.dumps(asdict(options)))) == options
