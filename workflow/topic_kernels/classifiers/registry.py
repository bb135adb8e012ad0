"""Every classifier, by the name that configs use."""

from topic_kernels.classifiers import svm, words
from topic_kernels.classifiers.base import Classifier
from topic_kernels.classifiers.ridge.entries import AUTO, RIDGE
from topic_kernels.registry import Registry

CLASSIFIERS = Registry[Classifier](
    "classifier",
    svm.SVM,
    RIDGE,
    AUTO,
    words.MAJORITY,
    words.NAIVE_BAYES,
    words.LINEAR_TFIDF,
)


def register_classifier(classifier: Classifier) -> Classifier:
    """Make a `Classifier` of your own known by its name, and return it."""
    return CLASSIFIERS.add(classifier)
