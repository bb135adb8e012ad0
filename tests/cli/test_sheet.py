"""The sheet is hours of work: it survives spreadsheets, slips, and data that is sorted or grows."""

import codecs
import re
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from topic_kernels import InputError, ReadOptions, read_corpus
from topic_kernels.readers.label_file import draws_of

CASES, SHEETS = Path(__file__).parents[1] / "cases", Path(__file__).parent / "sheets"
MODEL = Path(__file__).parent / "stored" / "format1-naive-bayes.tmk"
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопярстувшжыз")
SUGGEST = "suggest posts.csv --out labels.csv --count 60"
SHARES = "shares posts.csv --labels labels.csv --out shares"


def read(name, **options):
    return pd.read_csv(name, dtype=str, keep_default_na=False, **options)


GROWN = read(CASES / "grown_after.csv")
TRUTH = read(CASES / "grown_truth.csv").set_index("id")["label"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CASES / "grown_before.csv", "posts.csv")


def type_labels(truth=TRUTH):
    rows = read("labels.csv")
    rows.assign(label=rows["id"].map(truth)).to_csv("labels.csv", index=False)


def labelled(sheet="labels.csv"):
    return read_corpus("posts.csv", ReadOptions(labels=sheet), keep_cells=True)


def labels_by_text(corpus):
    return {text: label for text, label in zip(corpus.texts, corpus.labels, strict=True) if label}


def write(texts, rows, **columns):
    """Posts without ids, and a sheet that labels some of them by their row numbers."""
    posts = pd.DataFrame({"text": texts, **columns})
    posts.to_csv("posts.csv", index=False)
    sheet = posts.iloc[list(rows)].assign(label=[f"c{row % 2}" for row in rows], chosen="", round=1)
    sheet.insert(0, "id", np.add(rows, 1))
    sheet.to_csv("labels.csv", index=False)
    return posts, sheet


def texts_in(script):
    texts = GROWN["text"][:40].str.lower()
    return list(texts.str.translate(CYRILLIC) if script == "cyrillic" else texts)


@pytest.mark.parametrize("script", ["latin", "cyrillic"])
@pytest.mark.parametrize("change", ["sorted", "last rows shifted", "first row deleted"])
def test_labels_follow_their_documents(script, change):
    posts, sheet = write(texts_in(script), range(1, 40, 3))
    {
        "sorted": posts.sort_values("text"),
        "last rows shifted": posts.drop(index=35),
        "first row deleted": posts[1:],
    }[change].to_csv("posts.csv", index=False)
    assert labels_by_text(labelled()) == dict(sheet[["text", "label"]].to_numpy())


@pytest.mark.parametrize("script", ["latin", "cyrillic"])
def test_labels_for_other_documents_are_refused(script):
    posts, _ = write(texts_in(script), range(10))
    posts[1:].to_csv("posts.csv", index=False)
    with pytest.raises(InputError, match="line 2: the sheet has other texts than the data"):
        labelled()
    posts[:9].to_csv("posts.csv", index=False)
    with pytest.raises(InputError, match="line 11: the sheet has ids that match no document"):
        labelled()


def test_texts_of_one_template_are_told_apart():
    texts = [f"Dear customer, thank you for writing to us about order {n}." for n in range(20)]
    posts, sheet = write(texts, range(10))
    posts[::-1].to_csv("posts.csv", index=False)
    assert labels_by_text(labelled()) == dict(sheet[["text", "label"]].to_numpy())
    posts[10:].to_csv("posts.csv", index=False)
    with pytest.raises(InputError, match="other texts"):
        labelled()


def test_a_repeated_text_is_followed_by_its_other_columns_or_refused():
    texts, desks = ["same words", "other words", "same words", "third"], ["a", "a", "b", "b"]
    posts, sheet = write(texts, [0, 1], desk=desks)
    posts[::-1].to_csv("posts.csv", index=False)
    assert labelled().labels.tolist() == ["", "", "c1", "c0"]
    sheet.assign(desk="?").to_csv("labels.csv", index=False)
    with pytest.raises(InputError, match="could be any of the documents '2', '4'"):
        labelled()
    write(["same words", "same words", "a", "b"], [0, 1])[0][::-1].to_csv("posts.csv", index=False)
    with pytest.raises(InputError, match="could be any of the documents '3', '4'"):
        labelled()


@pytest.mark.parametrize("script", ["latin", "cyrillic"])
@pytest.mark.parametrize(
    "garble",
    [
        lambda text: text.encode("ascii", "replace").decode(),
        lambda text: text.encode().decode("mac_roman"),
        lambda text: f"  {text.upper()}\n",
    ],
)
def test_a_sheet_whose_texts_were_garbled_still_fits(script, garble):
    _, sheet = write([f"{text} é" for text in texts_in(script)], range(10))
    sheet.assign(text=sheet["text"].map(garble)).to_csv("labels.csv", index=False)
    assert labels_by_text(labelled()) == dict(sheet[["text", "label"]].to_numpy())


def test_a_mended_slip_in_a_text_keeps_its_label():
    posts, _ = write(texts_in("latin"), range(10))
    posts.loc[3, "text"] = "x" + posts.loc[3, "text"][1:]
    posts.to_csv("posts.csv", index=False)
    corpus = labelled()
    assert corpus.labels[3] == "c1"
    assert "slightly other texts than the data for the ids '4'" in corpus.origin.warnings[0]


@pytest.mark.parametrize("rounded", [lambda name: f"{name[:15]}0000", lambda _: "1.76E+18"])
def test_long_ids_and_accents_survive_a_spreadsheet(tmk, rounded):
    shutil.copy(CASES / "long_ids.csv", "posts.csv")
    tmk(SUGGEST.replace("60", "20"))
    assert Path("labels.csv").read_bytes().startswith(codecs.BOM_UTF8)
    rows = read("labels.csv").assign(label=["a", "b"] * 10)
    assert rows["text"].str.endswith("Très élégant.").all()
    saved = rows.assign(id=rows["id"].map(rounded), postcode=rows["postcode"].str.lstrip("0"))
    saved.to_csv("labels.csv", index=False, encoding="cp1252")
    tmk(SUGGEST.replace("60", "20"))
    corpus = labelled()
    found = {name: label for name, label in zip(corpus.ids, corpus.labels, strict=True) if label}
    assert found == dict(rows[["id", "label"]].to_numpy())
    assert read("labels.csv", encoding="cp1252")["text"].nunique() == 40
    assert not corpus.origin.warnings


def test_ids_alone_find_their_rows_without_leading_zeros_but_not_if_rounded_alike():
    Path("posts.csv").write_text(f"id,text\n007,a b\n{10**17 + 1},c d\n{10**17 + 2},e f\n")
    Path("labels.csv").write_text("id,label,chosen\n7,x,\n")
    assert labelled().labels.tolist() == ["x", "", ""]
    Path("labels.csv").write_text(f"id,label,chosen\n{10**17},x,\n")
    with pytest.raises(InputError, match="or more than one"):
        labelled()


def test_a_workbook_has_text_cells_and_keeps_what_was_added_to_it(tmk):
    posts = read(CASES / "long_ids.csv")
    posts.assign(text="=1+1 \x07" + posts["text"]).to_csv("posts.csv", index=False)
    tmk("suggest posts.csv --out labels.xlsx --count 20")
    book = openpyxl.load_workbook("labels.xlsx")
    rows = list(book.active.iter_rows(min_row=2))
    assert {cell.number_format for row in rows for cell in row} == {"@"}
    assert {cell.data_type for row in rows for cell in row if cell.value} == {"s"}
    typed = {row[0].value: f"0{number % 2}" for number, row in enumerate(rows)}
    assert set(typed) < set(posts["id"])
    for row in rows:
        row[2].value = typed[row[0].value]
    book.active["J3"], book.create_sheet("codebook")["A1"] = "a note", "00 means gardens"
    book.save("labels.xlsx")
    tmk("suggest posts.csv --out labels.xlsx --count 20")
    book, corpus = openpyxl.load_workbook("labels.xlsx"), labelled("labels.xlsx")
    assert (book.active.max_row, book.active["J3"].value) == (41, "a note")
    assert book["codebook"]["A1"].value == "00 means gardens"
    assert {n: label for n, label in zip(corpus.ids, corpus.labels, strict=True) if label} == typed
    book.active["C2"] = "=A2"
    book.save("labels.xlsx")
    assert "cell C2" in tmk("suggest posts.csv --out labels.xlsx", fails=True)


@pytest.mark.parametrize("closed_later", [False, True])
@pytest.mark.parametrize("line", [SUGGEST, SHARES, "train labels.csv --out model.tmk"])
def test_a_stray_quote_is_refused_at_its_line(tmk, line, closed_later):
    lines = (SHEETS / "release-one-round.csv").read_text().splitlines()
    lines[9] = re.sub(",(bikes|garden),", r',"\1,', lines[9])
    lines[30] = re.sub(",(bikes|garden),", r',\1",' if closed_later else r",\1,", lines[30])
    Path("labels.csv").write_text(typed := "\n".join(lines))
    assert "labels.csv, line 10: a quote" in tmk(line, fails=True)
    assert Path("labels.csv").read_text() == typed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "line",
    [
        f"predict '{MODEL}' posts.csv --out kept/labelled.csv",
        "train posts.csv --out kept/labelled.csv",
        f"shares posts.csv --labels '{SHEETS / 'release-one-round.csv'}' --out kept",
    ],
)
def test_no_command_writes_over_a_sheet(tmk, line, encoding):
    Path("kept").mkdir()
    Path("kept/shares.csv").touch()
    sheet = Path("kept/labelled.csv")
    read(SHEETS / "release-one-round.csv").to_csv(sheet, index=False, sep=";", encoding=encoding)
    before = sheet.read_bytes()
    assert re.search("is a sheet of labels|is not a model", tmk(line, fails=True))
    assert sheet.read_bytes() == before


def test_a_header_in_capitals_is_still_a_sheets(tmk):
    read(SHEETS / "release-one-round.csv").rename(columns=str.upper).to_csv(
        "labels.csv", index=False
    )
    tmk(SUGGEST)
    assert list(read("labels.csv")) == ["ID", "TEXT", "LABEL", "CHOSEN", "ROUND", "drawn_from"]
    assert [draw.round for draw in draws_of(labelled())] == [1, 2]


def test_a_link_stays_a_link_and_a_private_sheet_stays_private(tmk):
    Path("elsewhere").mkdir()
    real = Path(shutil.copy(SHEETS / "release-one-round.csv", "elsewhere/real.csv"))
    real.chmod(0o600)
    Path("labels.csv").symlink_to(real)
    tmk(SUGGEST)
    assert Path("labels.csv").is_symlink()
    assert (len(read(real)), real.stat().st_mode & 0o777) == (120, 0o600)


@pytest.mark.slow
def test_sheets_of_the_release_open_whole_and_take_more_rounds(tmk):
    old = read(shutil.copy(SHEETS / "release-two-rounds.csv", "labels.csv"))
    tmk(SHARES)
    shares = pd.read_csv("shares/shares.csv")
    assert shares["random_labels"].tolist() == [51, 51]
    assert shares["share"].tolist() == pytest.approx([0.499, 0.501], abs=0.01)
    tmk(SUGGEST)
    kept = old.columns.drop("chosen")
    assert read("labels.csv")[kept].head(90).equals(old[kept])
    assert all(draw.pool.all() for draw in draws_of(labelled()))
    shutil.copy(CASES / "long_ids.csv", "posts.csv")
    shutil.copy(SHEETS / "release-unlabelled.csv", "labels.csv")
    tmk(SUGGEST.replace("60", "8"))
    assert read("labels.csv")["id"].nunique() == 20


@pytest.mark.parametrize("made_by", ["this version", "the release"])
@pytest.mark.slow
def test_a_grown_corpus_has_no_interval_until_a_round_has_drawn_from_it(tmk, made_by):
    if made_by == "the release":
        shutil.copy(SHEETS / "release-one-round.csv", "labels.csv")
    else:
        tmk(SUGGEST)
        type_labels()
    GROWN.assign(part=["old"] * 200 + ["new"] * 200).to_csv("posts.csv", index=False)
    tmk(f"{SHARES} --by part")
    has_interval = read("shares/shares.csv").groupby("group")["low"].max() != ""
    assert not has_interval[["", "new"]].any()
    assert has_interval["old"] or made_by == "the release"  # whose last rows may be new too
    [command] = re.findall(r"or add a round:\n  tmk (.*)", tmk.said)
    tmk(command.replace("100", "60"))
    assert (read("labels.csv")["id"][60:].astype(int) > 200).mean() > 0.8
    type_labels()
    tmk(f"{SHARES} --by part")
    shares = pd.read_csv("shares/shares.csv")
    truth = [0.5, 0.25, 0.25, 1, 0, 0, 0, 0.5, 0.5]
    assert ((shares["low"] <= truth) & (truth <= shares["high"])).all()
    assert shares["share"].tolist() == pytest.approx(truth, abs=0.05)
    assert "from round 2 on count towards 'baking'" in tmk.said


def test_a_rounds_pool_is_found_however_the_data_grew(tmk):
    def pool(posts, sheet="labels.csv"):
        posts.to_csv("posts.csv", index=False)
        corpus = labelled(sheet)
        found = [set(np.array(corpus.ids)[draw.pool]) for draw in draws_of(corpus)]
        return found, corpus.origin.warnings

    tmk(SUGGEST)
    type_labels()
    old, shuffled = set(GROWN["id"][:200]), GROWN.sample(frac=1, random_state=0)
    gone = min(old - set(read("labels.csv")["id"]))
    assert pool(shuffled[shuffled["id"] != gone]) == ([old - {gone}], [])
    assert pool(shuffled, shutil.copy("labels.csv", "renamed.csv")) == ([old], [])
    Path("labels.rounds.npz").unlink()
    assert pool(GROWN) == pool(GROWN[::-1]) == ([old], [])
    found, [warning] = pool(shuffled)
    assert not found
    assert "do not count as random" in warning
