import pytest

from topic_kernels.data.benchmarks import BENCHMARKS
from topic_kernels.data.download import Sources
from topic_kernels.data.loaders import LOADERS
from topic_kernels.errors import InputError
from topic_kernels.study.config import PROJECT


@pytest.mark.parametrize("name", [*BENCHMARKS, "reuters-modapte"])
def test_each_has_its_published_counts_and_its_own_split(name, mirror, tmp_path):
    loader = LOADERS[name]
    corpus = loader.imported()(
        Sources.of(loader.source, PROJECT / "config/sources.csv", tmp_path, mirror).fetch()
    )
    assert corpus.labels.labelled.all()
    assert corpus.labels.several == loader.several_labels
    assert corpus.given_test().sum() == (BENCHMARKS[name].test if name in BENCHMARKS else 3019)


def test_a_file_that_is_cut_short_is_refused(tmp_path):
    files = [tmp_path / "train.txt", tmp_path / "test.txt"]
    for file in files:
        file.write_text("earn\tprofits rose\n")
    with pytest.raises(InputError, match=r"found \(1, 1, 1\) training rows"):
        LOADERS["r8"].imported()(files)
