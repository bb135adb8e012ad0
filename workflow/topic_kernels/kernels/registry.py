"""Every kernel, by the name that configs and estimators use."""

from topic_kernels.errors import InputError
from topic_kernels.kernels import fisher, standard
from topic_kernels.kernels.base import Kernel
from topic_kernels.kernels.sums import weighted_sum
from topic_kernels.registry import Registry

KERNELS = Registry[Kernel]("kernel", *standard.KERNELS, *fisher.KERNELS.values())


def register_kernel(kernel: Kernel) -> Kernel:
    """Make a `Kernel` of your own known by its name, and return it.

    The name then works in `KernelSVC`, in sums and in stored models. A stored model holds only the
    name, so register the kernel again before loading the model in another program.
    """
    if not isinstance(kernel, Kernel):
        raise InputError(f"{kernel!r} is not a Kernel. Give Kernel(name, pairwise=function).")
    return KERNELS.add(kernel)


def kernel_names() -> list[str]:
    """The registered names. Any of them can also be joined by "+" into a weighted sum."""
    return list(KERNELS)


def get_kernel(name: str) -> Kernel:
    """The kernel of this name, or the weighted sum that a name such as "tmk+tfidf" stands for.

    >>> get_kernel("tmk").needs, get_kernel("tmk+tfidf").needs
    ('distributions', 'views')
    """
    if isinstance(name, str) and "+" in name:
        return weighted_sum([KERNELS[term.strip()] for term in name.split("+")])
    return KERNELS[name]
