"""LabelMe's scene images as bags of object tags, from the SIFT Flow label maps."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import numpy as np
from scipy import ndimage, sparse
from scipy.io import loadmat

from topic_kernels.arrays import Array
from topic_kernels.corpus import Corpus
from topic_kernels.data.checks import expect, members, reading
from topic_kernels.labels import Labels

SCENES = {
    "coast": 360,
    "forest": 328,
    "highway": 260,
    "insidecity": 308,
    "mountain": 374,
    "opencountry": 410,
    "street": 292,
    "tallbuilding": 356,
}
REGIONS = 35_517
_OCTAVE_MATRIX = re.compile(
    rb"# name: S\s+# type: [^\n]*\n(?:# ndims: 2\s+(\d+) (\d+)|# rows: (\d+)\s+# columns: (\d+))"
)


def load(files: Sequence[Path], tags: int = 30) -> Corpus:
    """A token for each 4-connected region of the `tags` objects found in most images."""
    [archive] = files
    corpus = read_archive(archive)
    counts = corpus.counted()
    expect(archive, "images by scene", corpus.labels.sizes(), SCENES)
    expect(archive, "regions", int(counts.sum()), REGIONS)
    kept = np.sort(np.argsort(-(counts > 0).sum(axis=0), kind="stable")[:tags])
    vocabulary = [corpus.vocabulary[column] for column in kept]
    return Corpus(corpus.ids, corpus.labels, counts[:, kept], vocabulary=vocabulary)


def read_archive(archive: Path) -> Corpus:
    names: list[str] = []
    regions: dict[str, Counter[int]] = {}
    with reading(archive, "an archive of SIFT Flow label maps"):
        for member, content in members(archive, _is_label_file):
            stem = PurePosixPath(member).stem
            if stem == "classes":
                names = _object_names(content)
            else:
                regions[stem] = _count_regions(_label_map(content))
        if not names or not regions:
            raise ValueError("it has no SemanticLabels folder with classes.mat and label maps")
    ids = sorted(regions)
    counts = [[regions[image][label] for label in range(1, len(names) + 1)] for image in ids]
    labels = Labels([image.split("_")[0] for image in ids])
    return Corpus(ids, labels, sparse.csr_array(np.array(counts, np.int32)), vocabulary=names)


def _is_label_file(member: str) -> bool:
    path = PurePosixPath(member)
    return "SemanticLabels" in path.parts and path.suffix == ".mat" and path.name[0] != "."


def _object_names(content: bytes) -> list[str]:
    if content.startswith(b"#"):
        return re.findall(r"# length: \d+\r?\n([^\r\n]*)", content.decode("latin-1"))
    return [str(name) for name in loadmat(io.BytesIO(content), squeeze_me=True)["names"]]


def _label_map(content: bytes) -> Array:
    if not content.startswith(b"#"):
        return loadmat(io.BytesIO(content))["S"].astype(np.intp)
    header = _OCTAVE_MATRIX.search(content)
    if not header:
        raise ValueError("a label map has no matrix S")
    body = content[header.end() :].partition(b"#")[0]
    cells = np.fromstring(body, dtype=np.intp, sep=" ")
    if header[1]:  # Octave writes integer matrices by column, and real ones by row
        return cells.reshape((int(header[1]), int(header[2])), order="F")
    return cells.reshape((int(header[3]), int(header[4])))


def _count_regions(label_map: Array) -> Counter[int]:
    boxes = enumerate(ndimage.find_objects(label_map), start=1)
    return Counter({tag: ndimage.label(label_map[box] == tag)[1] for tag, box in boxes if box})
