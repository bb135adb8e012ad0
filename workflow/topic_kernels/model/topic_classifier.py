"""The default classifier as a scikit-learn estimator of texts."""

from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted

from topic_kernels.classifiers.ridge.estimator import SeveralLabelsMixin
from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.errors import InputError
from topic_kernels.features.embeddings import DEFAULT_MODEL
from topic_kernels.label_sets import LabelSets
from topic_kernels.labels import Labels, encode_labels
from topic_kernels.model.default import choice_of, default_recipe, with_class_weight
from topic_kernels.model.input_schema import as_texts
from topic_kernels.model.training import fit_labels, learn_features, trainable
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Floats


@storable(classes="classes_", method="method_", form="form_")
class TopicClassifier(SeveralLabelsMixin, BaseEstimator):
    """Classifies texts as `tmk train` does by default.

    It is kernel ridge on four views: the Topic Model Kernel on an ensemble of topic models, and
    TF-IDF of words, of pairs of words and of character n-grams. The views' weights, the loss and
    the penalty are chosen by leaving out training rows. The topics also learn from unlabelled
    texts, which helps most when labels are few.

    Args:
        stop_words: what the topics ignore: a language, a list of words, "none", or "auto" for
            the language of the texts.
        class_weight: None aims at plain accuracy, and "balanced" weighs all classes alike.
        embeddings: True adds a sentence transformer as a view. A name on the Hugging Face hub, or
            a folder, adds that one.
        n_jobs: how many chains to fit at once; -1 uses every core. It never changes the result.
        random_state: a whole number, or a `RandomState` to draw one from.

    Attributes:
        classes_: the labels, sorted.
        method_: the fitted `Method`, whose labels are those of `classes_` as text.
        summary_: what it chose, and how accurate it seems.

    >>> texts = ["the cat purrs", "a cat naps", "shares fell today", "shares rose"]
    >>> model = TopicClassifier().fit(texts, ["pets", "pets", "money", "money"])
    >>> model.predict(["my cat"]).tolist()
    ['pets']
    """

    def __init__(
        self,
        *,
        stop_words: Any = "auto",
        class_weight: str | None = None,
        embeddings: bool | str = False,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.stop_words = stop_words
        self.class_weight = class_weight
        self.embeddings = embeddings
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, unlabelled: Any = None) -> Self:
        """Learn from n texts `X` with n labels `y`, and from any number of `unlabelled` texts.

        For several labels a text, `y` is an indicator matrix, or has a list of labels for each.
        """
        if self.class_weight not in (None, "balanced"):
            raise InputError(f'class_weight is {self.class_weight!r}. Give None or "balanced".')
        texts, more = as_texts(X, []), [] if unlabelled is None else as_texts(unlabelled, [])
        sets = LabelSets.of(y)
        classes, codes = (sets.classes, sets.mask) if sets else encode_labels(y)
        if len(codes) != len(texts):
            raise InputError(f"There are {len(texts):,} texts, but {len(codes):,} labels.")
        names = [str(label) for label in classes]
        if UNLABELLED in names or len(set(names)) < len(names):
            raise InputError(
                "A label is empty, or two labels are written alike. Give each class its own "
                "label, and pass texts without one as `unlabelled`."
            )
        labels = np.append(Labels.chosen(np.array(names), codes), Labels.none(len(more)))
        tokenizer = Tokenizer(self.stop_words)
        corpus = Corpus(
            [str(row) for row in range(len(labels))], Labels(labels), texts=texts + more
        )
        corpus = count_corpus(corpus, tokenizer)
        task = trainable(corpus, "The training set")
        transformer = DEFAULT_MODEL if self.embeddings is True else str(self.embeddings or "")
        recipe = with_class_weight(default_recipe(corpus, transformer), self.class_weight)
        given = self.random_state or 0
        seed = int(given.randint(2**31) if isinstance(given, np.random.RandomState) else given)
        features = learn_features(corpus, recipe, seed=seed, n_jobs=self.n_jobs)
        self.method_ = fit_labels(features, recipe, task)
        self.classes_ = classes if sets else classes[np.isin(names, self.method_.classes_)]
        self.form_ = sets.form if sets else None
        return self

    @property
    def summary_(self) -> str:
        return choice_of(self.method_)

    def predict(self, X: Any) -> Any:
        """The likeliest label of each text, of shape (n,); or its labels, in the form of `y`."""
        check_is_fitted(self, "method_")
        if not self.form_:
            return self.classes_[self.predict_proba(X).argmax(axis=1)]
        given = Labels(self.method_.predictions(X).labels).indicator(map(str, self.classes_))
        return LabelSets(self.classes_, given.toarray() > 0, self.form_).as_given()

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities of shape (n, classes), in the order of `classes_`."""
        check_is_fitted(self, "method_")
        known = pd.DataFrame(self.method_.predict_proba(X), columns=self.method_.classes_)
        return known.reindex(columns=list(map(str, self.classes_)), fill_value=0.0).to_numpy()

    def save(self, path: str | Path) -> None:
        """Write a model for `load_model` and `tmk predict`, which give labels as text."""
        check_is_fitted(self, "method_")
        self.method_.save(path)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags = ClassifierTags(multi_label=True)
        return tags
