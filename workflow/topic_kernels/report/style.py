"""How a kernel is named and drawn, the same in every table, figure and page.

Colours come from Okabe and Ito's and Paul Tol's schemes for colour-blind readers. A marker always
goes with them, so that no figure rests on colour alone.
"""

import zlib
from typing import NamedTuple

from topic_kernels.study.names import terms_of


class Look(NamedTuple):
    title: str
    colour: str
    marker: str  # in matplotlib's notation


_LOOKS = {
    "tmk": Look("TMK", "#D55E00", "o"),
    "rbf": Look("RBF", "#0072B2", "s"),
    "linear": Look("Linear", "#009E73", "^"),
    "poly": Look("Polynomial", "#E69F00", "D"),
    "sigmoid": Look("Sigmoid", "#CC79A7", "v"),
    "tmk-sqrt": Look("TMK (square root)", "#993404", "h"),
    "tmk-unscaled": Look("TMK (unscaled rows)", "#EE8866", "p"),
    "fisher": Look("Fisher", "#332288", "P"),
    "fisher-identity": Look("Fisher (identity metric)", "#8877CC", "<"),
    "fisher-information": Look("Fisher (unnormalised)", "#225555", ">"),
    "fisher-hlda": Look("Fisher (hLDA)", "#56B4E9", "d"),
    "fisher-plsi": Look("Fisher (pLSI)", "#AA4499", "X"),
    "tfidf": Look("TF-IDF", "#999933", "*"),
    "tfidf-linear": Look("TF-IDF (linear SVM)", "#6B6B1F", "*"),
    "symmetric-kl": Look("Symmetric KL", "#CC6677", "<"),
    "hellinger": Look("Hellinger", "#44AA99", ">"),
    "chi2": Look("Chi-squared", "#117733", "p"),
    "intersection": Look("Intersection", "#6699CC", "H"),
    "inverse-multiquadric": Look("Inverse multiquadric", "#004488", "d"),
    "power": Look("Power", "#997700", "X"),
    "spline": Look("Spline", "#994455", "P"),
    "cauchy": Look("Cauchy", "#33BBEE", "h"),
    "laplacian": Look("Laplacian", "#225522", "<"),
    "exponential": Look("Exponential", "#EE3377", ">"),
    "naive-bayes": Look("Naive Bayes", "#444444", "8"),
    "majority": Look("Majority class", "#888888", "."),
    "tmk+tfidf": Look("TMK + TF-IDF", "#882255", "H"),
    "fisher+tfidf": Look("Fisher + TF-IDF", "#111111", ">"),
}
# For other sums. No kernel above has one of these colours.
_SPARE_COLOURS = ("#663333", "#666633", "#222255", "#CC3311", "#009988", "#7B3294", "#B8860B")
_SPARE_MARKERS = "<>dphXP"


def kernel_title(name: str) -> str:
    """The name that readers see.

    >>> kernel_title("poly"), kernel_title("tmk+rbf@raw")
    ('Polynomial', 'TMK + RBF on raw')
    """
    return " + ".join(
        (_LOOKS[term].title if term in _LOOKS else term) + (f" on {view}" if view else "")
        for term, view in terms_of(name)
    )


def kernel_colour(name: str) -> str:
    """A colour as #RRGGBB, which depends on the name alone."""
    return _look(name).colour


def kernel_marker(name: str) -> str:
    return _look(name).marker


def _look(name: str) -> Look:
    if name in _LOOKS:
        return _LOOKS[name]
    marker, colour = divmod(zlib.crc32(name.encode()), len(_SPARE_COLOURS))
    return Look(name, _SPARE_COLOURS[colour], _SPARE_MARKERS[marker % len(_SPARE_MARKERS)])
