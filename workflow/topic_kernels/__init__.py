"""Classify documents and images by their topic-model features.

The public names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topic_kernels.classifiers.base import Classifier as Classifier
    from topic_kernels.classifiers.base import FitReport as FitReport
    from topic_kernels.classifiers.registry import register_classifier as register_classifier
    from topic_kernels.classifiers.ridge.estimator import (
        KernelRidgeClassifierCV as KernelRidgeClassifierCV,
    )
    from topic_kernels.corpus import Corpus as Corpus
    from topic_kernels.errors import InputError as InputError
    from topic_kernels.features.base import Features as Features
    from topic_kernels.features.blocks import combine_features as combine_features
    from topic_kernels.features.registry import register_features as register_features
    from topic_kernels.kernels.approximation import TMKFeatures as TMKFeatures
    from topic_kernels.kernels.base import Kernel as Kernel
    from topic_kernels.kernels.divergence import js_divergence as js_divergence
    from topic_kernels.kernels.divergence import topic_model_kernel as topic_model_kernel
    from topic_kernels.kernels.registry import register_kernel as register_kernel
    from topic_kernels.kernels.sums import Views as Views
    from topic_kernels.model.method import Method as Method
    from topic_kernels.model.method import load_model as load_model
    from topic_kernels.model.topic_classifier import TopicClassifier as TopicClassifier
    from topic_kernels.readers.options import ReadOptions as ReadOptions
    from topic_kernels.readers.read import read_corpus as read_corpus
    from topic_kernels.scores import Scores as Scores
    from topic_kernels.svm.estimators import KernelSVC as KernelSVC
    from topic_kernels.svm.estimators import KernelSVCCV as KernelSVCCV
    from topic_kernels.topics.direct_hdp import DirectHDP as DirectHDP
    from topic_kernels.topics.ensemble import TopicEnsemble as TopicEnsemble
    from topic_kernels.topics.fisher import FisherScores as FisherScores
    from topic_kernels.topics.hdp import HDP as HDP
    from topic_kernels.topics.hlda import HLDA as HLDA
    from topic_kernels.topics.lda import LDA as LDA
    from topic_kernels.topics.mc2 import MC2 as MC2
    from topic_kernels.topics.plsi import PLSI as PLSI
    from topic_kernels.topics.ragged import from_gensim as from_gensim

__version__ = "0.1.0"

_HOMES = {
    "Corpus": "corpus",
    "InputError": "errors",
    "Kernel": "kernels.base",
    "register_kernel": "kernels.registry",
    "js_divergence": "kernels.divergence",
    "topic_model_kernel": "kernels.divergence",
    "KernelSVC": "svm.estimators",
    "KernelSVCCV": "svm.estimators",
    "KernelRidgeClassifierCV": "classifiers.ridge.estimator",
    "TopicClassifier": "model.topic_classifier",
    "TMKFeatures": "kernels.approximation",
    "Views": "kernels.sums",
    "LDA": "topics.lda",
    "HDP": "topics.hdp",
    "DirectHDP": "topics.direct_hdp",
    "HLDA": "topics.hlda",
    "PLSI": "topics.plsi",
    "MC2": "topics.mc2",
    "TopicEnsemble": "topics.ensemble",
    "FisherScores": "topics.fisher",
    "from_gensim": "topics.ragged",
    "combine_features": "features.blocks",
    "Features": "features.base",
    "register_features": "features.registry",
    "Classifier": "classifiers.base",
    "FitReport": "classifiers.base",
    "Scores": "scores",
    "register_classifier": "classifiers.registry",
    "Method": "model.method",
    "load_model": "model.method",
    "read_corpus": "readers.read",
    "ReadOptions": "readers.options",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
