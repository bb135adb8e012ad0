"""Which classes a file may hold, and the named fields that each saves and restores."""

import dataclasses
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple, TypeVar, overload

from topic_kernels.errors import InputError

# The package's storable classes, by module. A file names only the class, so code is free to move.
HOMES = {
    "corpus": ["Corpus", "Origin", "FurtherFile"],
    "data.text": ["Tokenizer"],
    "data.words": ["Splitter"],
    "topics.lda": ["LDA"],
    "topics.hdp": ["HDP"],
    "topics.mc2": ["DirectHDP", "MC2", "ClusterPosterior"],
    "topics.hlda": ["HLDA"],
    "topics.plsi": ["PLSI"],
    "topics.ensemble": ["TopicEnsemble"],
    "features.terms": ["TermCounter", "TermTfidf", "Lsa"],
    "features.embeddings": ["SentenceEmbeddings"],
    "topics.fisher": ["FisherScores"],
    "kernels.approximation": ["TMKFeatures"],
    "kernels.fisher": ["FisherRows", "FisherMetric"],
    "kernels.preparations": [
        *("UnscaledVectors", "UnscaledMeasures", "UnitSum", "UnitLength"),
        *("RangeScaling", "UnitRange", "SplineScaling", "TfidfWeighting"),
    ],
    "kernels.sums": ["Views", "CalibratedViews", "SumPreparation"],
    "model.topic_classifier": ["TopicClassifier"],
    "classifiers.ridge.terms": ["Part"],
    "classifiers.ridge.estimator": ["KernelRidgeClassifierCV"],
    "svm.machine": ["Machine"],
    "svm.estimators": ["KernelSVC", "KernelSVCCV"],
    "features.base": ["FeatureSpec"],
    "features.topic_fit": ["TopicFit"],
    "classifiers.base": ["FitReport"],
    "classifiers.words": ["Majority", "NaiveBayes", "LinearTfidf"],
    "model.input_schema": ["InputSchema"],
    "classifiers.calibration": ["Calibration", "LabelRule"],
    "model.explanation": ["Neighbours"],
    "model.smoothing": ["Graph", "Smoothing"],
    "model.recipe": ["Input"],
    "model.method": ["Method"],
}
_HOME_OF = {name: f"topic_kernels.{home}" for home, names in HOMES.items() for name in names}
_ESTIMATOR_FIELDS = {"n_features_in": "n_features_in_", "feature_names_in": "feature_names_in_"}

_Class = TypeVar("_Class", bound=type)


class Declaration(NamedTuple):
    """A storable class, and the attribute behind each field; None if it stores all that it has."""

    cls: Any
    attributes: dict[str, str] | None

    @property
    def has_settings(self) -> bool:
        """Whether it is an estimator, whose constructor's arguments are stored too."""
        return self.attributes is not None and hasattr(self.cls, "get_params")

    def fields_of(self, instance: Any) -> dict[str, Any]:
        held = vars(instance)
        if self.attributes is None:
            return dict(held)
        return {field: held[name] for field, name in self.attributes.items() if name in held}

    def restored(self, settings: dict[str, Any], fields: dict[str, Any]) -> Any:
        """An instance. Settings and fields that the file is too old to have take their defaults."""
        instance = self.cls(**settings) if self.has_settings else object.__new__(self.cls)
        if self.attributes is not None:
            if unknown := fields.keys() - self.attributes.keys():
                raise InputError(
                    f"The file's {self.cls.__name__} has a field {min(unknown)!r}, which this "
                    "release does not know. Upgrade topic-kernels to open it."
                )
            fields = {self.attributes[field]: value for field, value in fields.items()}
        vars(instance).update(fields)
        if self.attributes is not None and dataclasses.is_dataclass(self.cls):
            for field in dataclasses.fields(self.cls):
                if field.name not in vars(instance):
                    vars(instance)[field.name] = _default(field)
        return instance


_DECLARED: dict[str, Declaration] = {}


@overload
def storable(cls: _Class, /) -> _Class: ...
@overload
def storable(*same: str, **renamed: str) -> Callable[[_Class], _Class]: ...
def storable(*same: Any, **renamed: str) -> Any:
    """Mark a class as one that `save` and `load` handle.

    `@storable("size", topics="components_")` stores the field `size` from the attribute of that
    name, and the field `topics` from `components_`. The fields' names are the format, and the
    attributes are free to change. An estimator's constructor arguments are stored as well.
    A bare `@storable` stores every attribute under its own name.

    Values may be arrays, sparse matrices, JSON values, containers and other storable objects.
    """
    if same and isinstance(same[0], type):
        return _declared(same[0], None)

    def declare(cls: _Class) -> _Class:
        inherited = _ESTIMATOR_FIELDS if hasattr(cls, "get_params") else {}
        return _declared(cls, {name: name for name in same} | renamed | inherited)

    return declare


def fitted(*fields: str) -> dict[str, str]:
    """For `storable`: fields whose attributes add scikit-learn's trailing underscore."""
    return {field: f"{field}_" for field in fields}


def _declared(cls: _Class, attributes: dict[str, str] | None) -> _Class:
    """A file names only the class, so two of one name would open each other's files."""
    name = cls.__name__
    if name in _HOME_OF and cls.__module__ != _HOME_OF[name]:
        raise InputError(
            f"The @storable class {name} in {cls.__module__} has the name of one of topic-kernels' "
            "own, and a stored file could not tell them apart. Give your class another name."
        )
    _DECLARED[name] = Declaration(cls, attributes)
    return cls


def declaration_of(value: object) -> Declaration | None:
    declaration = _DECLARED.get(type(value).__name__)
    return declaration if declaration and declaration.cls is type(value) else None


def declaration_named(name: str) -> Declaration:
    if name in _HOME_OF:
        import_module(_HOME_OF[name])
    if name not in _DECLARED:
        raise InputError(
            f"The file holds a {name!r}, which is not a class of topic-kernels. If it is your own "
            "@storable class, import it first. Otherwise upgrade topic-kernels."
        )
    return _DECLARED[name]


def _default(field: dataclasses.Field[Any]) -> Any:
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    if field.default is dataclasses.MISSING:
        raise ValueError(f"{field.name} is missing")
    return field.default
