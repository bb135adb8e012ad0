"""Classify documents and images by their topic-model features.

The public names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topic_kernels.corpus import Corpus as Corpus

__version__ = "0.1.0"

_HOMES = {
    "Corpus": "corpus",
    "InputError": "errors",
    "js_divergence": "kernels.divergence",
    "topic_model_kernel": "kernels.divergence",
    "KernelSVC": "svm.estimators",
    "KernelSVCCV": "svm.estimators",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
