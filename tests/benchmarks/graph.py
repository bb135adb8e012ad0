"""The time and memory of the graph of neighbours, at 8,000 and 80,000 documents.

Run as `TMK_MIRROR=DIR python -m tests.benchmarks.graph`. The documents are synthetic: each draws
the counts of a Reddit post anew. The topics are fitted beforehand, and are not counted.
"""

import time
import tracemalloc

import numpy as np

from tests.benchmarks.posts import reddit
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.labels import Labels
from topic_kernels.model.default import features_named, pruning_for
from topic_kernels.model.smoothing import _graph_of

if __name__ == "__main__":
    posts = count_corpus(reddit(), Tokenizer())
    specs = features_named("lda100", posts)
    learned = FeatureSet(posts, specs, pruning=pruning_for(posts)).fit().learned
    print("| Documents | Graph (CPU s) | All neighbours (CPU s) | Peak (MB) |\n|--:|--:|--:|--:|")
    for n in 8000, 80_000:
        counts = posts.counted()[np.arange(n) % len(posts)]
        counts.data = np.random.default_rng(0).poisson(counts.data)
        corpus = Corpus(list(map(str, range(n))), Labels.none(n), counts)
        features = FeatureSet(corpus, specs, learned)
        assert len(features["lda100"].rows) == n
        tracemalloc.start()
        began = time.process_time()
        graph, _, _ = _graph_of(features, "lda100")
        built = time.process_time()
        graph.links(features, np.arange(n))
        seconds, peak = time.process_time() - built, tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        print(f"| {n:,} | {built - began:.1f} | {seconds:.1f} | {peak:.0f} |", flush=True)
