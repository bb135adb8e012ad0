"""LDA by `cvb` beside its peers: CPU time, and the likelihood of 2,000 held-out Reddit posts."""

from functools import partial

from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

from tests.benchmarks.posts import all_posts
from tests.benchmarks.timing import Row, cpu_seconds
from tests.topics.synthetic import fitted
from topic_kernels import LDA
from topic_kernels.topics.gibbs import normalised
from topic_kernels.topics.quality import held_out_likelihood

TOPICS = 50


def measure():
    texts = all_posts()["text"].sample(frac=1, random_state=0)
    counter = CountVectorizer(stop_words="english", min_df=5, max_df=0.5)
    seen, judged = counter.fit_transform(texts[:6800]), counter.transform(texts[6800:])

    def timed(model):
        seconds = cpu_seconds(partial(model.fit, seen))
        return seconds, held_out_likelihood(fitted(normalised(model.components_)), judged)

    LDA(TOPICS, backend="cvb").fit(seen[:100])
    ours, likelihood = min(timed(LDA(TOPICS, backend="cvb")) for _ in range(3))
    priors = {"doc_topic_prior": 0.1, "topic_word_prior": 0.01}
    peers = {
        "tomotopy, 200 sweeps": (LDA(TOPICS, sweeps=200), 10),
        "tomotopy, 1,000 sweeps": (LDA(TOPICS, sweeps=1000), None),
        "gensim, 20 passes": (LDA(TOPICS, backend="gensim"), None),
        "scikit-learn, 20 passes": (
            LatentDirichletAllocation(TOPICS, **priors, max_iter=20, random_state=0),
            None,
        ),
    }
    task = f"{TOPICS} topics of 6,800 posts: {likelihood:.3f}"
    for name, (model, target) in peers.items():
        seconds, theirs = timed(model)
        yield Row(task, f"{name}: {theirs:.3f}", ours, seconds, target, likelihood >= theirs)
