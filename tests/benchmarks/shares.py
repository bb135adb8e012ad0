"""Rounds of labelling on real corpora: `python -m tests.benchmarks.shares [DRAWS]`.

It prints the tables of docs/labelling.md, and fails if a figure misses its target.
"""

import sys

import numpy as np

from tests.benchmarks.texts import reddit, shuffled, stories
from tests.model.labelling import intervals, label_rounds, score_on, with_seed
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.labels import Labels
from topic_kernels.model.rounds import Learner

DOCUMENTS = 2000
CORPORA = {
    "Reuters stories": stories,
    "Reddit posts, unequal classes": lambda: reddit(slice(2, None, 12), skew=0.65),
}
AS_SUGGESTED = [(150, 75), (150, 75)]
UNCERTAIN, RANDOM = [(100, 100), *[(50, 0)] * 4], [(300, 300)]
DRAWS_OF_UNCERTAIN = 10


def prepared(pairs):
    texts, labels = (part[:DOCUMENTS] for part in shuffled(pairs))
    corpus = Corpus(list(map(str, range(len(texts)))), Labels.none(len(texts)), texts=texts)
    learner = Learner.of(count_corpus(corpus, Tokenizer()), 0, 1)
    lengths = np.array(list(map(len, texts)))
    return learner, np.array(labels), lengths < np.quantile(lengths, 1 / 3)


def figures(pairs, draws):
    learner, truth, short = prepared(pairs)
    whole, group, gaps, gains = [], [], [], []
    for seed in range(draws):
        chosen, answers = label_rounds(with_seed(learner, seed), truth, AS_SUGGESTED)
        whole.append(intervals(chosen, answers, truth, np.ones(len(truth), bool)))
        group.append(intervals(chosen, answers, truth, short))
        told, real = (
            score_on(one, answers, truth, "accuracy") for one in (chosen == "random", ...)
        )
        gaps.append(told - real)
    for seed in range(DRAWS_OF_UNCERTAIN):
        both = [label_rounds(with_seed(learner, seed), truth, one) for one in (UNCERTAIN, RANDOM)]
        unseen = np.all([chosen == "" for chosen, _ in both], axis=0)
        ours, theirs = (score_on(unseen, answers, truth, "macro_f1") for _, answers in both)
        gains.append(ours - theirs)
    covered, width, plain = np.nanmean(whole, axis=0)
    rarest = np.unique(truth, return_counts=True)[1].min() / len(truth)
    in_group = np.mean(group, axis=0)[0].min()
    return rarest, covered.min(), in_group, width.sum() / plain.sum(), np.mean(gaps), np.mean(gains)


def main(draws=200):
    print(
        "| Corpus | Rarest class (%) | Least coverage | The same in a group | Width against "
        "Wilson's | Error of the estimated accuracy | Gain in macro F1 |\n|---" + "|--:" * 6 + "|"
    )
    met = True
    for name, pairs in CORPORA.items():
        rarest, whole, group, width, gap, gain = figures(pairs(), draws)
        cells = f"{100 * rarest:.1f} | {whole:.3f} | {group:.3f} | {width:.2f} | {100 * gap:+.1f}"
        print(f"| {name} | {cells} | {100 * gain:+.1f} |", flush=True)
        met &= min(whole, group) >= 0.93 and width <= 0.7 and gain >= 0.04
    return int(not met)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
