"""All the features of one corpus, each made once, whichever method asks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from topic_kernels.corpus import Corpus
from topic_kernels.data.text import WordLimits
from topic_kernels.features.base import FeatureSpec, View
from topic_kernels.features.registry import FEATURES
from topic_kernels.features.topic_fit import fit_topics, topic_seed
from topic_kernels.features.topics import fisher_rows
from topic_kernels.kernels.base import Rows
from topic_kernels.topics.ensemble import fit_chains
from topic_kernels.utils.arrays import Indices


@dataclass(eq=False)
class FeatureSet:
    """The views of a corpus, by name.

    Attributes:
        specs: every set of features that may be asked for.
        learned: what some of them have learned already, such as topic models fitted by other jobs.
            The rest learn from the rows `seen` when they are first asked for.
        name, seed: the corpus's name in the config, and the master seed.
        pruning, seen: as for a `View`.
    """

    corpus: Corpus
    specs: Mapping[str, FeatureSpec]
    learned: Mapping[str, Any] = field(default_factory=dict)
    pruning: WordLimits = field(default_factory=WordLimits)
    seen: Indices | None = None
    name: str = ""
    seed: int = 0
    _views: dict[str, View] = field(default_factory=dict, init=False)
    _fisher_rows: dict[str, Rows] = field(default_factory=dict, init=False)

    def __getitem__(self, name: str) -> View:
        if name not in self._views:
            spec = self.specs[name]
            kind, parts = FEATURES[spec.kind], [self[part] for part in spec.parts]
            seed = self._seed_of(name)
            view = View(name, kind, spec, self.corpus, parts, self.pruning, self.seen, seed)
            if name in self.learned:
                view.learned = self.learned[name]
            elif view.kind.learn:
                view.learned = view.kind.learn(view)
            self._views[name] = view
        return self._views[name]

    def fit(self, n_jobs: int | None = None) -> Self:
        """Learn all that is not learned yet, with the topic models on up to `n_jobs` cores."""
        chains = [name for name in self.specs if self.specs[name].models]
        chains = [name for name in chains if name not in self.learned and name not in self._views]
        chains.sort(key=lambda name: -self.specs[name].options.get("n_topics", 0))  # slowest first
        counted = replace(self.corpus, texts=None)
        jobs = [
            partial(
                fit_topics, counted, self.specs[name], self.pruning, self._seed_of(name), self.seen
            )
            for name in chains
        ]
        fits = fit_chains(jobs, counted.counted(), n_jobs)
        self.learned = {**self.learned, **dict(zip(chains, fits, strict=True))}
        self.learned = {name: self[name].learned for name in self.specs}
        return self

    def fisher_rows(self, name: str) -> Rows:
        if name not in self._fisher_rows:
            self._fisher_rows[name] = fisher_rows(self[name])
        return self._fisher_rows[name]

    def with_topics(self, fits: Mapping[str, Any], seen: Indices | None) -> Self:
        """The same features under other topic models. Views that stay the same are kept."""

        def stays(view: View) -> bool:
            relearns = view.kind.learn and view.kind.relearns and seen is not self.seen
            return view.name not in fits and not relearns and all(map(stays, view.parts))

        other = replace(self, learned=fits, seen=seen)
        other._views = {name: view for name, view in self._views.items() if stays(view)}
        return other

    def _seed_of(self, name: str) -> int:
        return topic_seed(self.seed, self.name, name)


def ingredients(names: Iterable[str], specs: Mapping[str, FeatureSpec]) -> dict[str, FeatureSpec]:
    """The features `names`, and all that they are made from."""
    found: dict[str, FeatureSpec] = {}
    for name in names:
        found |= {name: specs[name]} | ingredients(specs[name].parts, specs)
    return found
