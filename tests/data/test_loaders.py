import gzip
import io
import tarfile
import zipfile

import numpy as np
import pytest
from scipy.io import savemat

from topic_kernels.data import builtin, reuters
from topic_kernels.data.download import read_manifest
from topic_kernels.data.images import load_labelme, load_mnist, load_nuswide, read_archive, read_idx
from topic_kernels.data.posts import load_livejournal, load_reddit
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.errors import InputError
from topic_kernels.study.config import PROJECT

SGML = """<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" NEWID="2">
<TOPICS><D>tea</D><D>tea</D></TOPICS><PLACES><D>kenya</D><D>uk</D></PLACES>
<TEXT>&#2;<TITLE>TEA &lt;UP></TITLE><DATELINE>NOWHERE</DATELINE><BODY>Leaves grew.
 Reuter
&#3;</BODY></TEXT></REUTERS>
<REUTERS TOPICS="NO" NEWID="3">
<TOPICS></TOPICS><TEXT TYPE="BRIEF">&#2;***<TITLE>ONLY A TITLE</TITLE>Filler.</TEXT></REUTERS>
<REUTERS TOPICS="NO" NEWID="4">
<TOPICS></TOPICS><TEXT TYPE="UNPROC">&#2;no parts at all&#3;</TEXT></REUTERS>
"""
# Two regions of object 1 that touch only at a corner, and one of object 2.
LABEL_MAP = np.array([[1, 0, 2, 2], [0, 1, 1, 2], [0, 0, 0, 0]], dtype=np.uint16)


def matlab(**variables):
    stream = io.BytesIO()
    savemat(stream, variables)
    return stream.getvalue()


def octave_files():
    cell = "# name: <cell-element>\n# type: sq_string\n# elements: 1\n# length: 3\n{}\n\n"
    cells = "".join(f" {value}\n" for value in LABEL_MAP.ravel(order="F"))
    return {
        "classes": f"# name: names\n{cell.format('sea')}{cell.format('sky')}".encode(),
        "labels/coast_1": f"# name: S\n# type: uint16 matrix\n# ndims: 2\n 3 4\n{cells}\n".encode(),
    }


def binary_files():
    names = np.array(["sea", "sky"], dtype=object)
    return {"classes": matlab(names=names), "labels/coast_1": matlab(S=LABEL_MAP)}


def pack(path, files):
    files = {f"any/SemanticLabels/{name}.mat": content for name, content in files.items()}
    files["any/GeoLabels/coast_1.mat"] = b"another labelling, which is not read"
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    else:
        with tarfile.open(path, "w:gz") as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return path


def test_reuters_stories_of_every_shape():
    assert [story[:4] for story in reuters.parse(SGML)] == [
        (2, ["tea"], ["kenya", "uk"], "TEA <UP>\nLeaves grew."),
        (3, [], [], "ONLY A TITLE"),
        (4, [], [], "no parts at all"),
    ]


@pytest.mark.parametrize(("length", "message"), [(300, "part.sgm is cut short"), (None, "21578")])
def test_incomplete_reuters_is_refused(tmp_path, length, message):
    (tmp_path / "part.sgm").write_text(SGML[:length])
    with pytest.raises(InputError, match=message):
        reuters.load([tmp_path / "part.sgm"])


@pytest.mark.parametrize("files", [octave_files, binary_files])
@pytest.mark.parametrize("name", ["maps.zip", "maps.tar.gz"])
def test_labelme_counts_regions_in_any_packing(tmp_path, files, name):
    corpus = read_archive(pack(tmp_path / name, files()))
    assert (corpus.ids, corpus.labels.tolist()) == (["coast_1"], ["coast"])
    assert corpus.vocabulary == ["sea", "sky"]
    assert corpus.values.toarray().tolist() == [[2, 1]]


@pytest.mark.parametrize("name", ["maps.zip", "maps.tar.gz"])
@pytest.mark.parametrize("share", [0.5, 1])
def test_a_truncated_or_incomplete_labelme_archive_is_named(tmp_path, name, share):
    path = pack(tmp_path / name, octave_files())
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match=name):
        load_labelme([path])


def test_idx_is_read_and_damage_is_named(tmp_path):
    path = tmp_path / "digits.gz"
    content = b"\0\0\x08\x02\0\0\0\x02\0\0\0\x03" + bytes(range(6))
    path.write_bytes(gzip.compress(content))
    assert read_idx(path, (2, 3)).tolist() == [[0, 1, 2], [3, 4, 5]]
    for damaged in (gzip.compress(content)[:-9], gzip.compress(content[:-1]), b"<html>"):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=r"digits\.gz"):
            read_idx(path, (2, 3))


@pytest.mark.parametrize("load", [load_livejournal, load_nuswide])
@pytest.mark.parametrize("content", [b"", b"<html>" * 50, matlab(other=LABEL_MAP)], ids=range(3))
def test_a_wrong_matlab_file_is_named(tmp_path, load, content):
    (tmp_path / "a-b.mat").write_bytes(content)
    with pytest.raises(InputError, match=r"a-b\.mat"):
        load([tmp_path / "a-b.mat"])


def test_reddit_takes_the_first_long_posts(tmp_path):
    (tmp_path / "map.csv").write_text("subreddit,category\ntea,drink\n")
    posts = tmp_path / "tea.csv"
    posts.write_text('id,title,selftext\na,Short,no\nb,Milk &amp; tea,"one\ntwo"\nc,Late,x y\n')
    corpus = load_reddit([posts], tmp_path / "map.csv", per_community=1, min_words=2)
    assert (corpus.ids, corpus.texts) == (["tea/b"], ["Milk & tea\none\ntwo"])
    with pytest.raises(InputError, match=r"tea\.csv: found 2 posts"):
        load_reddit([posts], tmp_path / "map.csv", per_community=3, min_words=2)


def test_planted_texts_follow_their_seed():
    assert builtin.planted(seed=1).texts == builtin.planted(seed=1).texts != builtin.planted().texts


class TestPublishedCounts:
    @pytest.fixture
    def files(self, mirror):
        def files(dataset):
            for edition in read_manifest(PROJECT / "config" / "sources.csv", dataset):
                paths = [mirror / dataset / source.file for source in edition]
                if all(path.is_file() for path in paths):
                    return paths
            pytest.skip(f"{dataset} is not in the mirror")

        return files

    def test_livejournal(self, files):
        corpus = load_livejournal(files("livejournal"))
        assert corpus.summary()["repeated"] == 4
        assert np.allclose(corpus.values.sum(axis=1), 1)

    def test_reddit(self, files):
        corpus = load_reddit(files("reddit"), PROJECT / "config" / "reddit-communities.csv")
        summary = count_corpus(corpus, Tokenizer()).summary()
        assert list(summary["classes"].values()) == [880] * 10
        assert 55_000 < summary["vocabulary"] < 66_000

    def test_reuters(self, files):
        sizes = np.unique(reuters.load(files("reuters")).labels, return_counts=True)[1]
        assert sorted(sizes) == [116, 143, 158, 161, 285, 307, 362, 408, 2362, 3945]
        tasks = reuters.load_first(files("reuters")).tasks
        positives = {task: (labels == task).sum() for task, labels in tasks.items()}
        assert positives == {"earn": 1795, "grain": 250, "usa": 4955}

    def test_labelme(self, files):
        summary = load_labelme(files("labelme")).summary()
        assert (summary["tokens"], summary["vocabulary"], summary["empty"]) == (35_375, 30, 2)

    def test_nuswide(self, files):
        corpus = load_nuswide(files("nuswide"), seed=1)
        assert list(corpus.summary()["classes"].values()) == [205] * 10
        assert corpus.values.sum() / len(corpus) == pytest.approx(427, abs=10)
        assert corpus.context.sum() / len(corpus) == pytest.approx(11.6, abs=0.7)
        assert corpus.ids != load_nuswide(files("nuswide"), seed=2).ids

    def test_mnist(self, files):
        corpus = load_mnist(files("mnist"))
        assert (corpus.values.shape, corpus.values.max()) == ((70_000, 784), pytest.approx(1))
        assert (corpus.tasks["part"] == "test").sum() == 10_000
