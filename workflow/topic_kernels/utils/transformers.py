"""The scikit-learn base of every transformer of counts or proportions."""

from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags


class NonNegativeTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags
