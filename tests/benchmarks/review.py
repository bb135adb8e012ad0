"""`tmk review` against cleanlab, on real corpora: `python -m tests.benchmarks.review [DRAWS]`.

It prints the tables of docs/review.md, and fails if too few wrong labels come first. It needs
`pip install cleanlab`.
"""

import sys

import numpy as np
from cleanlab.rank import get_label_quality_scores
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from tests.benchmarks.texts import reddit, shuffled, stories
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.labels import Labels
from topic_kernels.model.review import doubted_rows, twin_classes, unlike_rows
from topic_kernels.model.rounds import Learner

DOCUMENTS, LABELLED, WRONG = 1500, 400, 20
CORPORA = {"Reuters stories": stories, "Reddit posts": lambda: reddit(slice(2, None, 12), 0.85)}


def wrong_labels_found(learner, words, truth, rows, random):
    """The share of the wrong labels in as many first rows: ours, and cleanlab's in two ways."""
    labels, wrong = np.where(np.isin(np.arange(len(truth)), rows), truth, ""), rows[:WRONG]
    labels[wrong] = [random.choice(np.setdiff1d(truth[rows], truth[row])) for row in wrong]
    answers = learner.answers(Labels(labels))
    firsts = [doubted_rows(Labels(labels), answers, answers.trusted)]
    codes = np.searchsorted(answers.classes, labels[rows])
    folds = KFold(5, shuffle=True, random_state=0)
    usual = cross_val_predict(
        LogisticRegression(C=10), words[rows], codes, cv=folds, method="predict_proba"
    )
    for chances in (answers.probabilities[rows], usual):
        firsts.append(rows[np.argsort(get_label_quality_scores(codes, chances), kind="stable")])
    false_twins = bool(twin_classes(Labels(labels), answers, answers.trusted))
    return [*(np.isin(first[:WRONG], wrong).mean() for first in firsts), false_twins]


def changed_class_found(learner, truth, rows, random):
    """One of the five largest classes is renamed halfway, or else is never labelled."""
    names, sizes = np.unique(truth, return_counts=True)
    changed = random.choice(names[np.argsort(-sizes)[:5]])
    is_labelled, places = np.isin(np.arange(len(truth)), rows), np.arange(len(truth))
    later = np.isin(places, rows[LABELLED // 2 :]) & (truth == changed)
    labels = Labels(np.where(later, "renamed", np.where(is_labelled, truth, "")))
    answers = learner.answers(labels)
    named = {changed, "renamed"} in map(set, twin_classes(labels, answers, answers.trusted))

    labels = Labels(np.where(is_labelled & (truth != changed), truth, ""))
    answers = learner.answers(labels)
    listed = unlike_rows(labels, answers, answers.trusted)
    return [named, np.mean(truth[listed] == changed), np.mean(truth[~labels.labelled] == changed)]


def figures(pairs, draws):
    texts, truth = (part[:DOCUMENTS] for part in shuffled(pairs))
    corpus = Corpus(list(map(str, range(len(texts)))), Labels.none(len(texts)), texts=texts)
    learner, truth = Learner.of(count_corpus(corpus, Tokenizer()), 0, 1), np.array(truth)
    words, found = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(texts), []
    for random in map(np.random.default_rng, range(draws)):
        rows = random.permutation(len(texts))[:LABELLED]
        wrong = wrong_labels_found(learner, words, truth, rows, random)
        found.append(wrong + changed_class_found(learner, truth, rows, random))
    return np.mean(found, axis=0)


def main(draws=10):
    print(
        "| Corpus | Wrong labels found | cleanlab, same probabilities | cleanlab, logistic "
        "regression | False twins | Renamed class named | Unseen class in the list | In all "
        "unlabelled rows |\n|---" + "|--:" * 7 + "|"
    )
    missed = False
    for name, pairs in CORPORA.items():
        found = figures(pairs(), draws)
        print(f"| {name} | " + " | ".join(f"{100 * one:.0f}" for one in found) + " |", flush=True)
        missed |= found[0] < 0.45
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
