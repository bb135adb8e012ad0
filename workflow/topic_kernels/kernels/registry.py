"""Every kernel, by the name that configs and estimators use."""

from topic_kernels.errors import unknown
from topic_kernels.kernels import fisher, standard
from topic_kernels.kernels.base import Kernel
from topic_kernels.kernels.sums import weighted_sum

_KERNELS = {**standard.KERNELS, **fisher.KERNELS}


def kernel_names() -> list[str]:
    """The registered names. Any of them can also be joined by "+" into a weighted sum."""
    return list(_KERNELS)


def get_kernel(name: str) -> Kernel:
    """The kernel of this name, or the weighted sum that a name such as "tmk+tfidf" stands for.

    >>> get_kernel("tmk").needs, get_kernel("tmk+tfidf").needs
    ('distributions', 'views')
    """
    if isinstance(name, str) and "+" in name:
        return weighted_sum([get_kernel(term.strip()) for term in name.split("+")])
    if not isinstance(name, str) or name not in _KERNELS:
        raise unknown("kernel", name, _KERNELS)
    return _KERNELS[name]
