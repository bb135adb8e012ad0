"""Whether the documents of `tmk topics --suggest N` train a better classifier than N random ones.

Run `python -m tests.benchmarks.suggestions FILE` on a labelled file of texts.
"""

import sys

import numpy as np
from scipy import stats
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

from topic_kernels import KernelRidgeClassifierCV
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.model.presets import pruning_for, topic_counts_for
from topic_kernels.readers.read import read_corpus
from topic_kernels.report.exploration.geometry import varied_rows
from topic_kernels.report.exploration.survey import survey_corpus

DRAWS = 10
TESTED = 1500


def measure(survey):
    """Each draw sets documents aside to test on, and chooses from the others in both ways."""
    labels = survey.corpus.labels
    tfidf = TfidfTransformer(sublinear_tf=True).fit_transform(survey.corpus.counted())
    methods = {
        "ridge on topics": (KernelRidgeClassifierCV(kernel="tmk"), survey.positions),
        "linear SVM on TF-IDF": (LinearSVC(random_state=0), tfidf),
    }
    for count in (50, 100, 200, 500):
        scores = {name: [] for name in methods}
        for draw in range(DRAWS):
            test, pool = np.split(
                np.random.default_rng(draw).permutation(survey.distinct), [TESTED]
            )
            choices = varied_rows(survey.positions, pool, count, draw), pool[:count]
            for name, (model, X) in methods.items():
                fits = (model.fit(X[rows], labels[rows]) for rows in choices)
                scores[name].append([100 * fit.score(X[test], labels[test]) for fit in fits])
        for name, pairs in scores.items():
            varied, random = np.transpose(pairs)
            low, high = stats.ttest_rel(varied, random).confidence_interval()
            means = f"suggested {varied.mean():.1f}, random {random.mean():.1f}"
            print(f"{count}, {name}: {means}; lead {low:+.1f} to {high:+.1f}", flush=True)


if __name__ == "__main__":
    corpus = count_corpus(read_corpus(sys.argv[1]), Tokenizer())
    size = len(corpus)
    measure(survey_corpus(corpus, topic_counts_for(size)[0], 4, pruning_for(corpus, size), seed=0))
