"""How a method is named and drawn, the same in every table, figure and page.

Each entry of the registries has its own title, colour and marker. The colours come from Okabe and
Ito's and Paul Tol's schemes for colour-blind readers, and a marker always goes with them.
"""

import zlib

from topic_kernels.classifiers.registry import CLASSIFIERS
from topic_kernels.classifiers.ridge.entries import AUTO
from topic_kernels.kernels.registry import KERNELS
from topic_kernels.registry import Entry, look

# Sums are no entries. Those that the studies draw together get looks that stay apart.
_SUMS = {
    "tmk+tfidf": look("", "#882255", "H"),
    "fisher+tfidf": look("", "#111111", ">"),
    "ridge/tmk": look("TMK (ridge)", "#993404", "D"),
    "ridge/cosine": look("Cosine (ridge)", "#0072B2", "s"),
    "tmk+cosine@words": look("TMK + words", "#882255", "H"),
    "ridge/tmk+cosine@words": look("TMK + words (ridge)", "#332288", "P"),
}
# For whatever has no colour of its own. No built-in entry has one of these.
_SPARE_COLOURS = ("#663333", "#666633", "#222255", "#CC3311", "#009988", "#7B3294", "#B8860B")
_SPARE_MARKERS = "<>dphXP"


def kernel_title(name: str) -> str:
    """The name that readers see.

    >>> kernel_title("poly"), kernel_title("tmk+rbf@raw"), kernel_title("svm/tmk")
    ('Polynomial', 'TMK + RBF on raw', 'TMK (SVM)')
    """
    if name in _SUMS and _entry(name).title:
        return _entry(name).title
    classifier, _, kernel = name.rpartition("/")
    if classifier == AUTO.name:  # its kernel follows from the corpus
        return AUTO.title
    terms = [term.partition("@") for term in kernel.split("+")]
    title = " + ".join(_title(term) + (f" on {view}" if view else "") for term, _, view in terms)
    return f"{title} ({_title(classifier)})" if classifier else title


def kernel_colour(name: str) -> str:
    """A colour as #RRGGBB, which depends on the name alone."""
    return _entry(name).colour or _SPARE_COLOURS[_hash(name) % len(_SPARE_COLOURS)]


def kernel_marker(name: str) -> str:
    spare = _hash(name) // len(_SPARE_COLOURS) % len(_SPARE_MARKERS)
    return _entry(name).marker or _SPARE_MARKERS[spare]


def _title(name: str) -> str:
    return _entry(name).title or name


def _entry(name: str) -> Entry:
    for registry in (KERNELS, CLASSIFIERS):
        if name in registry:
            return registry[name]
    return Entry(name, **_SUMS[name]) if name in _SUMS else Entry(name)


def _hash(name: str) -> int:
    return zlib.crc32(name.encode())
