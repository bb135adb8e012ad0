"""The image data sets: LabelMe as bags of object tags, ten NUS-WIDE concepts, and MNIST."""

import gzip
import io
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import numpy as np
from scipy import ndimage, sparse
from scipy.io import loadmat

from topic_kernels.corpus import Corpus
from topic_kernels.data.checks import expect, members, named, numbered, reading
from topic_kernels.errors import InputError
from topic_kernels.labels import Labels
from topic_kernels.utils.arrays import Array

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


def load_labelme(files: Sequence[Path], tags: int = 30) -> Corpus:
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


PER_CONCEPT = 800
DISTINCT_IMAGES = 7_704


def load_nuswide(files: Sequence[Path], per_class: int = 205, seed: int = 0) -> Corpus:
    """SIFT counts as content and tags as context, for a seeded sample of each concept."""
    corpus = read_images(files)
    expect(files[0].parent, "distinct images", len(corpus), DISTINCT_IMAGES)
    random = np.random.default_rng(seed)
    chosen = []
    for concept in np.unique(corpus.labels):
        rows = np.flatnonzero(corpus.labels == concept)
        if len(rows) < per_class:
            raise InputError(f"NUS-WIDE has {len(rows)} images of {concept}. Lower per_class.")
        chosen.append(random.permutation(rows)[:per_class])
    return corpus.take(np.sort(np.concatenate(chosen)))


def read_images(files: Sequence[Path]) -> Corpus:
    """Every image that occurs once. One that occurs twice may have two concepts, so both go."""
    content, context, concepts = [], [], []
    for path in sorted(files):
        with reading(path, "a pair of NUS-WIDE concepts"):
            stored = loadmat(path)
            content.append(stored["co_image_fea"].astype(np.int32))
            context.append(stored["co_text_fea"].astype(np.int32))
        expect(path, "images and SIFT words", content[-1].shape, (2 * PER_CONCEPT, 500))
        expect(path, "images and tags", context[-1].shape, (2 * PER_CONCEPT, 1000))
        # The files do not say so: the first half is inferred to be the name's first concept.
        concepts += path.stem.split("-")
    corpus = Corpus(
        ids=[name for concept in concepts for name in numbered(f"{concept}-", PER_CONCEPT)],
        labels=Labels(np.repeat(concepts, PER_CONCEPT)),
        values=sparse.csr_array(np.vstack(content)),
        vocabulary=numbered("sift", 500),
        context=sparse.csr_array(np.vstack(context)),
        context_vocabulary=numbered("tag", 1000),
    )
    copies = corpus.copies()
    return corpus.take(np.flatnonzero(np.bincount(copies)[copies] == 1))


PARTS = {"train": ("train", 60_000), "test": ("t10k", 10_000)}
SIDE = 28


def load_mnist(files: Sequence[Path], full_ink: float = 1) -> Corpus:
    images, labels, ids = [], [], []
    for part, (prefix, count) in PARTS.items():
        pixels = read_idx(named(files, f"{prefix}-images-idx3-ubyte.gz"), (count, SIDE, SIDE))
        images.append(sparse.csr_array(pixels.reshape(count, -1)))
        labels.append(read_idx(named(files, f"{prefix}-labels-idx1-ubyte.gz"), (count,)))
        ids += numbered(f"{part}-", count)
    return Corpus(
        ids=ids,
        labels=Labels(np.concatenate(labels).astype(str)),
        values=sparse.vstack(images, format="csr").astype(np.float32) / np.float32(255 / full_ink),
        kind="vectors",
        vocabulary=numbered("pixel", SIDE * SIDE),
        tasks={"part": np.repeat(list(PARTS), [count for _, count in PARTS.values()])},
        image_shape=[SIDE, SIDE],
    )


def read_idx(path: Path, shape: tuple[int, ...]) -> Array:
    with reading(path, "a gzipped IDX file of bytes"):
        content = gzip.decompress(path.read_bytes())
        if content[:3] != b"\0\0\x08":
            raise ValueError("wrong magic number")
        sizes = tuple(np.frombuffer(content, ">u4", count=content[3], offset=4).tolist())
        expect(path, "entries", sizes, shape)
        return np.frombuffer(content, np.uint8, offset=4 + 4 * len(shape)).reshape(shape)
