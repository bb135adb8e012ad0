import gzip
import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from tests.readers.samples import as_csv, warned
from topic_kernels.errors import InputError
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import read_corpus

COUNTS = [[1, 0, 2, 0], [0, 0, 0, 0], [0, 5, 0, 1]]
TRIPLES = "3 2 5\n1 1 1\n3 4 1\n1 3 2\n"
LDAC = "2 0:1 2:2\n0\n\n2 3:1 1:5\n"
BANNER = "%%MatrixMarket matrix coordinate"
THETA = np.array([[0.125, 0.25, 0.625], [0.5, 0.5, 0], [0.25, 0.7, 0.05], [0.9, 0.04, 0.06]] * 2)
LABELS = ["a", "b"] * 4
FRAME = pd.DataFrame(THETA).assign(label=LABELS)


def written(write, *args, **kwargs):
    stream = io.BytesIO()
    write(stream, *args, **kwargs)
    return stream.getvalue()


COUNT_FILES = {
    "ldac": LDAC,
    "libsvm": "# a comment\n+1 1:1 3:2 # another\n-1\n+1 qid:4 2:5 4:1\n",
    "libsvm from 0": "a 0:1 2:2\nb\na 1:5 3:1\n",
    "uci": gzip.compress(f"3\n4\n4\n{TRIPLES}".replace("\n", "\r\n").encode()),
    "mtx": f"{BANNER} integer general\n% note\n3 4 4\n{TRIPLES}",
    "mtx of reals": f"{BANNER} real general\n3 4 4      \n{TRIPLES.strip()}.0 ",
    "npz": written(sparse.save_npz, sparse.csc_array(COUNTS)),
    "mat": written(savemat, {"fea": sparse.csc_array(COUNTS, dtype=float)}),
}


@pytest.mark.parametrize("name", COUNT_FILES)
def test_counts_with_labels_and_vocabulary(read, save, name):
    labels, words = save("EU\n01\nEU\n", "labels.txt"), save("a\nb\nc\nd\n", "words.txt")
    corpus = read(COUNT_FILES[name], "data.txt", labels=str(labels), vocabulary=str(words))
    assert (corpus.kind, corpus.origin.format) == ("counts", name.split()[0])
    assert corpus.values.toarray().tolist() == COUNTS
    assert corpus.labels.tolist() == ["EU", "01", "EU"]
    assert corpus.vocabulary == list("abcd")


def test_libsvm_has_its_own_labels_and_names_words_by_their_numbers(read):
    corpus = read(COUNT_FILES["libsvm"], "data")
    assert corpus.labels.tolist() == ["+1", "-1", "+1"]
    assert corpus.vocabulary == list("1234")
    assert read(COUNT_FILES["libsvm"], "data", first_index=0).vocabulary == list("01234")


def test_unused_last_words_widen_the_counts(read, save):
    corpus = read(LDAC, "a.ldac", False, vocabulary=str(save("a\nb\nc\nd\ne\n", "words.txt")))
    assert corpus.values.toarray().tolist() == [[*row, 0] for row in COUNTS]


def test_documents_in_columns(read, save):
    labels = str(save("a\nb\na\nb\n", "labels.txt"))
    with pytest.raises(InputError, match="--transpose"):
        read(COUNT_FILES["mtx"], labels=labels)
    corpus = read(COUNT_FILES["mtx"], labels=labels, transpose=True)
    assert corpus.values.T.toarray().tolist() == COUNTS


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("x\r\ny\r\nx\r\n\r\n".encode("utf-16"), "x|y|x"),
        ("Label\nx\ny\nx", "x|y|x"),
        ("y\nn\nn\n", "y|n|n"),
        ("x\n\ny\n", "x||y"),
        ("x\n\ny\n\nx\n", "x|y|x"),
        ('arts, fine\n"arts, folk"\narts, fine\n', "arts, fine|arts, folk|arts, fine"),
        ("id;label\n3;z\n1;x\n2;y\n", "x|y|z"),
        ("3\tz\n1\tx\n", "x||z"),
        (",label\n0,x\n1,y\n2,z\n", "x|y|z"),
        (pd.DataFrame({"label": list("xyz")}).to_parquet(), "x|y|z"),
    ],
    ids=range(10),
)
def test_files_of_labels(read, save, content, labels):
    corpus = read(LDAC, "a.ldac", labels=str(save(content, "labels.txt")))
    assert corpus.labels.tolist() == labels.split("|")


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("labels", "a\nb\n", "2 labels, but there are 3 documents"),
        ("labels", "label\na\nb\n", "2 labels, but there are 3 documents"),
        ("labels", "id,label\np,a\nq,b\nr,a\n", "has the ids 'p'"),
        ("labels", "id,label\n0,a\n1,b\n2,a\n", "has the ids '0'"),
        ("labels", "id,label\n1,a\n1,b\n", "two labels"),
        ("vocabulary", "a\nb\n", "2 words, but the data has 4"),
        ("vocabulary", "a\nb\na\nc\n", "lines 1 and 3"),
    ],
)
def test_side_files_that_do_not_fit(read, save, option, content, message):
    with pytest.raises(InputError, match=message):
        read(LDAC, "a.ldac", **{option: str(save(content, "side.txt"))})


def doc_topics(fields):
    return "".join(
        "\t".join([str(n), f"file:/in/{LABELS[n]}/{n}.txt", *map(str, fields(row))]) + "\n"
        for n, row in enumerate(THETA.tolist())
    )


def ranked(row):
    return [x for topic in np.argsort(row)[::-1] for x in (topic, row[topic])]


PROPORTION_FILES = {
    "a.csv": FRAME.to_csv(index=False),
    "index.csv": FRAME.to_csv(),
    "no header.csv": FRAME.to_csv(index=False, header=False),
    "no header, index.csv": FRAME.to_csv(header=False),
    "decimal commas.csv": FRAME.to_csv(index=False, sep=";", decimal=","),
    "bare decimal commas.csv": FRAME.to_csv(index=False, header=False, sep=";", decimal=","),
    "quoted decimal commas.csv": FRAME.to_csv(index=False, decimal=","),
    "percentages.csv": FRAME.to_csv(index=False, float_format=lambda x: f"{x:.1%}"),
    "spaces.txt": FRAME.to_csv(index=False, header=False, sep=" "),
    "a.xlsx": written(FRAME.to_excel, index=False),
    "a.parquet": FRAME.rename(columns=str).to_parquet(),
    "a.npz": written(np.savez, X=THETA, y=LABELS, topics=np.eye(3)),
    "unnamed.npz": written(np.savez_compressed, THETA, LABELS),
    "a.mat": written(savemat, {"theta": THETA, "labels": LABELS}),
    "cells.mat": written(savemat, {"xx": THETA, "yy": np.array(LABELS, dtype=object)}),
    "mallet.txt": doc_topics(list),
    "old mallet.txt": "#doc name topic proportion ...\n" + doc_topics(ranked),
}


@pytest.mark.parametrize("name", PROPORTION_FILES)
def test_ready_made_proportions(read, name):
    corpus = read(PROPORTION_FILES[name], name)
    assert corpus.kind == "proportions"
    np.testing.assert_allclose(corpus.values, THETA)
    assert corpus.labels.tolist() == LABELS


@pytest.mark.parametrize("write", [np.save, np.savetxt])
def test_a_bare_matrix(read, write):
    np.testing.assert_allclose(read(written(write, THETA), "theta", False).values, THETA)


def test_whole_labels_beside_proportions_are_not_a_feature(read):
    corpus = read(FRAME.assign(label=[1, 2] * 4).to_csv(index=False, header=False))
    assert corpus.labels.tolist() == ["1", "2"] * 4
    np.testing.assert_allclose(corpus.values, THETA)


def test_other_numbers_are_vectors_unless_called_counts(read):
    content = as_csv([[*"abcd", "label"], *([*row, "x"] for row in COUNTS)])
    assert read(content).kind == "vectors"
    assert read(content, content="counts").values.toarray().tolist() == COUNTS
    assert read("a 1:0.5 2:-2\nb 2:1.5\n", "a.svm").values.tolist() == [[0.5, -2], [0, 1.5]]


def test_numbers_beside_a_text(read):
    frame = pd.DataFrame(np.hstack([THETA, THETA]) / 2).add_prefix("t").assign(label=LABELS)
    content = frame.assign(title=[f"some words of title {n}" for n in range(8)]).to_csv(index=False)
    assert warned(read(content), "--content features")
    assert read(content, content="features").values.shape == (8, 6)


def test_a_doubtful_decimal_mark_is_not_guessed(read):
    content = "p;q;label\n1,500;2,250;a\n3,125;1,000;b\n"
    with pytest.raises(InputError, match=r"1,000.*--decimal"):
        read(content)
    assert read(content, decimal=",").values[0].tolist() == [1.5, 2.25]
    assert read(content, decimal=".").values[0].tolist() == [1500, 2250]


REFUSED = {
    "line 2 starts with '3'": ("a.ldac", "1 0:1\n3 0:1 1:1\n"),
    "line 2: '-1'": ("a.svm", "a 1:1\nb -1:2\n"),
    "the limits are": ("a.svm", "a 1:1\nb 2000000000:2\n"),
    "not counts": ("a.ldac", "1 0:-1\n"),
    "Expected another 1 lines": ("a.txt", f"3\n4\n5\n{TRIPLES}"),
    "Line 4: Row index out of bounds": ("a.txt", f"2\n4\n4\n{TRIPLES}"),
    "cut short": ("a.mtx", f"{BANNER} real general\n3 4 5\n{TRIPLES}"),
    "header promises": ("a.mtx", f"{BANNER} real general\n3 4 99999999999\n{TRIPLES}"),
    "line 3, '2': '' is not a number": ("a.csv", FRAME.to_csv().replace(",0.0,", ",,")),
    "document 2: a value is missing": ("a.npz", written(np.savez, np.where(THETA, THETA, np.nan))),
    "Python objects": ("a.npz", written(np.savez, X=THETA, y=np.array(LABELS, dtype=object))),
    "Choose with --variable": ("a.npz", written(np.savez, train=THETA, test=THETA)),
    "Choose with --label-column": ("a.npz", written(np.savez, X=THETA, y=LABELS, label=LABELS)),
    "has 3 entries": ("a.npz", written(np.savez, X=THETA, y=LABELS[:3])),
    "Save it with -v7": ("a.mat", b"MATLAB 7.3 MAT-file" + bytes(500)),
    "line 9: expected a document's number": ("a.txt", "#doc name\n" + doc_topics(list)[:-6]),
    "has no labels.*--labels": ("a.ldac", LDAC),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(read, message):
    name, content = REFUSED[message]
    with pytest.raises(InputError, match=message):
        read(content, name)


def test_the_authors_own_features(mirror):
    path = mirror / "livejournal" / "LiveJournalData.mat"
    corpus = read_corpus(path, ReadOptions(variable="xxTrain", label_column="yyTrain"))
    assert (corpus.kind, corpus.values.shape) == ("proportions", (1000, 50))
    assert corpus.summary()["classes"] == {str(label): 100 for label in range(1, 11)}


def test_a_year_beside_proportions_is_not_a_topic(read):
    corpus = read(FRAME.assign(year=range(2001, 2009)).to_csv(index=False))
    np.testing.assert_allclose(corpus.values, THETA)
    assert warned(corpus, "left out: 'year'")


def test_an_unused_topic_is_not_a_label(read):
    assert read("0.5,0.5,0\n0.25,0.75,0\n0.1,0.9,0\n", need_labels=False).values.shape == (3, 3)


@pytest.mark.slow
@pytest.mark.parametrize("element_type", [0, 14, 19])
def test_a_mat_file_that_crashes_its_parser_is_refused(read, element_type):
    content = bytearray(COUNT_FILES["mat"])
    content[content.index(b"fea\0") + 4] = element_type  # none of them is a type of number
    with pytest.raises(InputError, match=r"a\.mat.*damaged"):
        read(bytes(content), "a.mat")


def test_a_mat_file_is_never_parsed_in_the_callers_process(read, monkeypatch):
    monkeypatch.delattr("scipy.io.matlab._mio.mat_reader_factory")  # both parsers call it
    assert read(COUNT_FILES["mat"], "a.mat", False).values.toarray().tolist() == COUNTS


def test_the_surer_name_of_a_variable_wins_whatever_their_order(read):
    content = written(np.savez, X=THETA, topic=THETA.argmax(axis=1), y=LABELS)
    assert read(content, "a.npz").labels.tolist() == LABELS


@pytest.mark.parametrize("index", [[7, 2, 5, 0, 1, 3, 6, 4], [0, 1, 2, 3] * 2])
def test_the_index_that_pandas_writes_to_parquet_is_no_feature(read, index):
    frame = pd.DataFrame(THETA - 1, index, list("abc")).assign(label=LABELS)
    assert read(written(frame.to_parquet), "a.parquet").vocabulary == list("abc")


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("y.npy", written(np.save, LABELS), None),
        ("y.npz", written(np.savez, desk=LABELS, weight=np.arange(8)), "desk"),
        ("y.csv", "\n".join(["desk", *LABELS]), "desk"),
    ],
    ids=["npy", "npz", "csv"],
)
def test_labels_in_an_array_or_under_any_header(read, save, name, content, column):
    labels = str(save(content, name))
    corpus = read(written(np.save, THETA), "X.npy", labels=labels, label_column=column)
    assert corpus.labels.tolist() == LABELS
