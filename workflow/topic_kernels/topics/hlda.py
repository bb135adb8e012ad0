"""Hierarchical LDA: a tree of topics under the nested Chinese restaurant process."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from topic_kernels.errors import InputError
from topic_kernels.storage import fitted, storable
from topic_kernels.topics.base import MAX_TOPICS, TOPIC_FIELDS, TopicModel, check_whole
from topic_kernels.topics.gibbs import Chain, normalised
from topic_kernels.topics.inference import fold_in, lower_bound, mean_field
from topic_kernels.utils.arrays import Floats, Indices, Matrix, Sparse

MAX_DEPTH = 10
SHORTLIST = 8  # paths on which a document's bound is computed


@storable(**TOPIC_FIELDS, **fitted("parents", "levels", "node_documents", "level_prior"))
@dataclass(eq=False, repr=False, kw_only=True)
class HLDA(TopicModel):
    """Hierarchical LDA (Blei, Griffiths, Jordan and Tenenbaum 2003), by tomotopy's sampler.

    A document draws a path from the root to a leaf under a nested Chinese restaurant process,
    proportions over the path's levels from Dirichlet(alpha), and its words from the topics on
    the path. `transform` has a column for each node, and is zero off the document's path.

    Args:
        depth: the levels of the tree, the root included.
        sweeps: Gibbs sweeps.
        alpha: the prior weight of each level in a document.
        gamma: the weight of a new branch; a larger one gives a wider tree.
        eta: the prior weight of each word in a topic; a smaller one gives sharper topics.
        random_state: the seed.

    Attributes:
        components_: the live nodes' topics, depth first, with larger branches before smaller.
        parents_: the index of each node's parent, or -1 for the root.
        levels_: each node's level, 0 for the root.
        node_documents_: how many of the fitted documents pass through each node.
        level_prior_: the Dirichlet parameter over a path's levels.
        prior_: alpha times each node's share of the documents.

    Examples:
        >>> counts = np.kron(np.eye(2), np.full((10, 5), 4))
        >>> model = HLDA(depth=2, sweeps=50).fit(counts)
        >>> model.levels_[model.paths(counts[:1])].tolist()
        [[0, 1]]
    """

    depth: int = 3
    sweeps: int = 200
    alpha: float = 1.0
    gamma: float = 1.0
    eta: float = 0.1
    random_state: Any = 0

    def paths(self, X: Matrix) -> Indices:
        """Each document's nodes from the root to a leaf, as a documents x depth array."""
        return self._place(self.checked_counts(X))

    def _fit(self, counts: Sparse) -> None:
        sweeps = check_whole("sweeps", self.sweeps)
        depth = check_whole("depth", self.depth, 2, MAX_DEPTH)
        alpha, eta = self._concentration("alpha"), self._concentration("eta")
        gamma = self._concentration("gamma")
        _check_tree(counts, depth, gamma)
        chain = Chain(
            "HLDA", counts, depth=depth, alpha=alpha, gamma=gamma, eta=eta, seed=self._seed()
        )
        self.trace_ = chain.run(sweeps)

        # The public `paths` raises in tomotopy 0.14.
        sampled = np.array([document._path for document in chain.model.docs], dtype=np.intp)
        sizes = np.bincount(sampled.ravel())
        routes = sorted(
            np.unique(sampled, axis=0).tolist(), key=lambda r: [(-sizes[n], n) for n in r]
        )
        live = list(dict.fromkeys(node for route in routes for node in route))
        index = np.empty(len(sizes), dtype=np.intp)
        index[live] = np.arange(len(live))
        paths = index[sampled]

        self.parents_ = np.full(len(live), -1, dtype=np.intp)
        self.parents_[paths[:, 1:]] = paths[:, :-1]
        self.levels_ = np.zeros(len(live), dtype=np.intp)
        self.levels_[paths] = np.arange(depth)
        self.node_documents_ = sizes[live]
        self.components_ = normalised(chain.word_counts(live) + eta)
        self.level_prior_ = np.full(depth, alpha)
        self.prior_ = alpha * self.node_documents_ / len(paths)
        assigned = chain.topic_counts(len(sizes))[:, live]
        assigned[chain.filled[:, None], paths] += alpha
        assigned[chain.lengths == 0] = self.prior_
        self.sample_proportions_ = normalised(assigned)

    def _proportions(self, counts: Sparse) -> Floats:
        proportions = np.zeros((counts.shape[0], self.n_topics_))
        for path, rows in rows_by_path(self._place(counts)):
            shares = fold_in(counts[rows], self.components_[path], self.level_prior_)
            proportions[np.ix_(rows, path)] = shares
        proportions[np.diff(counts.indptr) == 0] = self.prior_ / self.prior_.sum()
        return proportions

    def _routes(self) -> Indices:
        """Every path from the root to a leaf."""
        nodes = [np.flatnonzero(self.levels_ == self.levels_.max())]
        while len(nodes) < len(self.level_prior_):
            nodes.append(self.parents_[nodes[-1]])
        return np.column_stack(nodes[::-1])

    def _place(self, counts: Sparse) -> Indices:
        """The path with the best log share of documents plus mean-field bound on the words.

        Paths are shortlisted by their likelihood when the levels have equal shares.
        """
        routes = self._routes()
        log_shares = np.log(self.node_documents_[routes[:, -1]] / self.node_documents_[0])
        blends = np.log([self.components_[route].mean(axis=0) for route in routes])
        rough = counts @ blends.T + log_shares
        shortlist = np.argsort(-rough, axis=1, kind="stable")[:, :SHORTLIST]
        scores = np.full(rough.shape, -np.inf)
        for leaf in np.unique(shortlist):
            rows = np.flatnonzero((shortlist == leaf).any(axis=1))
            problem = counts[rows], self.components_[routes[leaf]], self.level_prior_
            scores[rows, leaf] = log_shares[leaf] + lower_bound(*problem, mean_field(*problem))
        return routes[scores.argmax(axis=1)]


def _check_tree(counts: Sparse, depth: int, gamma: float) -> None:
    """tomotopy crashes on a lone document, and numbers its nodes in 16 bits."""
    documents = np.count_nonzero(np.diff(counts.indptr))
    if documents == 1:
        raise InputError("hLDA cannot grow a tree from 1 sample. Give two or more with words.")
    widths = [1.0]
    for _ in range(depth - 1):  # a restaurant with n customers has about this many tables
        tables = 1 + gamma * np.log1p((documents / widths[-1] - 1) / gamma)
        widths.append(min(float(documents), widths[-1] * tables))
    if sum(widths) > MAX_TOPICS:
        raise InputError(
            f"depth={depth} and gamma={gamma:g} would grow about {sum(widths):,.0f} nodes, and "
            f"the limit is {MAX_TOPICS:,}. Lower one of them."
        )


def rows_by_path(paths: Indices) -> list[tuple[Indices, Indices]]:
    """Each distinct path, with the rows that are on it."""
    return [(path, np.flatnonzero(paths[:, -1] == path[-1])) for path in np.unique(paths, axis=0)]
