"""How many sweeps are enough, by held-out likelihood. No label is read.

    python -m tests.benchmarks.sweeps CORPORA [CASE ...]

CORPORA is the folder in which a run of `make paper` stored its corpora.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from tests.topics.synthetic import fitted
from topic_kernels import storage
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import frequent_columns
from topic_kernels.topics.gibbs import Chain, normalised
from topic_kernels.topics.hdp import HDP
from topic_kernels.topics.lda import LDA
from topic_kernels.topics.mc2 import MC2, DirectHDP
from topic_kernels.topics.quality import held_out_likelihood

CHECKPOINTS = (1, 50, 100, 150, 200, 400, 1000)
HELD_OUT = 1000  # documents
COMPARED_AT = 200  # the sweep at which the seeds are compared, and all but the first stop


def lda(n_topics):
    """One chain, read at each checkpoint. A fit of that many sweeps gives the same topics."""

    def models(counts, checkpoints, seed):
        settings = LDA()
        chain = Chain("LDA", counts, k=n_topics, alpha=settings.alpha, eta=settings.eta, seed=seed)
        for sweeps in np.diff(checkpoints, prepend=0):
            chain.model.train(int(sweeps), workers=1)
            yield fitted(normalised(chain.word_counts(range(n_topics)) + settings.eta))

    return models


def hdp(counts, checkpoints, seed):
    model = HDP(random_state=seed)
    chain = model._start(counts)
    for sweeps in np.diff(checkpoints, prepend=0):
        chain.model.train(int(sweeps), workers=1)
        model._read(chain)
        yield fitted(model.components_, model.prior_)


def direct_hdp(counts, checkpoints, seed):
    model = DirectHDP(random_state=seed)
    sampler = model._start(counts, sparse.csr_array((counts.shape[0], 0)))
    for sweeps in np.diff(checkpoints, prepend=0):
        for _ in range(sweeps):
            sampler.sweep_topics()
        model._read_topics(sampler)
        yield fitted(model.components_, model.prior_)


def mc2(counts, checkpoints, seed):
    """A fit for each checkpoint, since a fit's first stage is a share of its sweeps."""
    return (MC2(sweeps=sweeps, random_state=seed).fit(counts) for sweeps in checkpoints)


@dataclass(frozen=True)
class Case:
    corpus: str
    models: Callable[..., Iterator]
    documents: int | None = None
    checkpoints: tuple[int, ...] = CHECKPOINTS
    seeds: int = 3
    pruned: bool = True


CASES = {
    "reddit-200": Case("reddit", lda(20), documents=200),
    "reddit-1200": Case("reddit", lda(50), documents=1200),
    "reuters": Case("reuters", lda(20)),
    "reddit": Case("reddit", lda(50)),
    "nuswide-direct-hdp": Case("nuswide", direct_hdp, checkpoints=CHECKPOINTS[:-1], pruned=False),
    "nuswide-hdp": Case("nuswide", hdp, checkpoints=CHECKPOINTS[:-2], seeds=1, pruned=False),
    "nuswide-mc2": Case("nuswide", mc2, checkpoints=CHECKPOINTS[1:-1], seeds=2, pruned=False),
    "labelme-direct-hdp": Case("labelme", direct_hdp, pruned=False),
    "labelme-hdp": Case("labelme", hdp, pruned=False),
}


def split(corpus: Corpus, case: Case):
    """Counts to fit and counts to judge, over the words that the workflow would keep."""
    order = np.random.default_rng(0).permutation(len(corpus))
    judged, seen = corpus.counted()[order[:HELD_OUT]], corpus.counted()[order[HELD_OUT:]]
    seen = seen[: case.documents]
    if not case.pruned:
        return seen, judged
    words = frequent_columns(seen, min_documents=5, max_share=0.5)
    return seen[:, words], judged[:, words]


def row(name: str, folder: Path) -> str:
    case = CASES[name]
    seen, judged = split(storage.load(folder / f"{case.corpus}.npz", "corpus"), case)

    def curve(seed, checkpoints):
        models = case.models(seen, checkpoints, seed)
        return dict(zip(checkpoints, (held_out_likelihood(m, judged) for m in models), strict=True))

    first = curve(0, case.checkpoints)
    others = [curve(seed, [COMPARED_AT])[COMPARED_AT] for seed in range(1, case.seeds)]
    spread = f"{np.std([first[COMPARED_AT], *others], ddof=1):.3f}" if others else ""
    cells = [f"{first[sweeps]:.3f}" if sweeps in first else "" for sweeps in CHECKPOINTS]
    return f"| {name} | {' | '.join(cells)} | {spread} |"


if __name__ == "__main__":
    print(f"| Case | {' | '.join(map(str, CHECKPOINTS))} | Between seeds |")
    print("|---|" + "--:|" * (len(CHECKPOINTS) + 1))
    for name in sys.argv[2:] or CASES:
        print(row(name, Path(sys.argv[1])), flush=True)
