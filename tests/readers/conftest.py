import pytest

from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import read_corpus


@pytest.fixture
def save(tmp_path):
    """Write text or bytes under a name, and return the path."""

    def write(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    """Save text or bytes, and read them back as a corpus."""

    def save_and_read(content, /, name="data.csv", need_labels=True, **options):
        return read_corpus(save(content, name), ReadOptions(**options), need_labels=need_labels)

    return save_and_read
