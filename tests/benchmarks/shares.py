"""Rounds of labelling on real corpora: `python -m tests.benchmarks.shares [DRAWS]`.

It prints the tables of docs/labelling.md, and fails if a figure misses its target. A few
classifiers are fitted to each corpus, and then the random rows are drawn again many times.
"""

import sys
from collections import defaultdict

import numpy as np

from tests.benchmarks.texts import categories, posts, reddit, shuffled, stories
from tests.model import labelling
from tests.model.labelling import Fit, after_rounds, holds, in_groups, label_rounds, score_on
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.labels import Labels
from topic_kernels.model.rounds import Learner
from topic_kernels.model.shares import class_scores

DOCUMENTS, FITS = 2000, 3
CORPORA = {
    "Reuters stories": stories,
    "Reddit posts": lambda: reddit(slice(2, None, 12), skew=0.65),
    "Reddit titles": lambda: [
        (title, categories()[name])
        for name in [*categories()][::2]
        for title, _ in posts(name)[:45]
    ],
}
AS_SUGGESTED = [(150, 75), (150, 75)]
UNCERTAIN, RANDOM = [(100, 100), (100, 0), (100, 0)], [(300, 300)]
LEAST_COVERAGE, MOST_ERROR, MOST_FALSE_ALARMS = 0.93, 0.65, 0.05


class Trial:
    """One corpus. Each method gives some rows of a table, and notes the targets that it misses."""

    def __init__(self, pairs, draws):
        texts, labels = (part[:DOCUMENTS] for part in shuffled(pairs))
        corpus = Corpus(list(map(str, range(len(texts)))), Labels.none(len(texts)), texts=texts)
        self.learner = Learner.of(count_corpus(corpus, Tokenizer()), 0, 1)
        self.labels, self.draws, self.missed = np.array(labels), draws, []
        self.classes = np.unique(self.labels)
        self.truth = self.labels[:, None] == self.classes
        self.runs = self.fitted(AS_SUGGESTED)
        self.fits = list(map(self.fit_of, self.runs))
        self.groups = labelling.drifting(self.truth)
        self.lengths = np.argsort(np.argsort(list(map(len, texts)))) * 6 // len(texts)

    def fitted(self, rounds, at_first=None):
        seeds = range(10_000, 10_000 + FITS)  # apart from those of the draws
        return [label_rounds(self.learner, self.labels, rounds, one, at_first) for one in seeds]

    def fit_of(self, run):
        simulation, answers = run
        probabilities = np.zeros(self.truth.shape)
        probabilities[:, np.searchsorted(self.classes, answers.classes)] = answers.probabilities
        return Fit(probabilities, self.truth, simulation.labelled & ~simulation.drawn)

    def covers(self, coverage):
        if np.min(coverage) < LEAST_COVERAGE:
            self.missed.append("coverage")
        return f"{np.min(coverage):.3f}"

    def whole(self):
        found, shares = in_groups(self.fits, 0 * self.groups, 3 * self.draws), self.truth.mean(0)
        accuracy = np.mean([score_on(..., one, self.labels, "accuracy") for _, one in self.runs])
        more = round(np.mean([self.fits[0].redrawn(seed)[1].more_to_halve() for seed in range(20)]))
        after = after_rounds(self.fits, [(150 + more, None)], 20)["width"].mean()
        yield {
            "Accuracy (%)": f"{100 * accuracy:.0f}",
            "Rarest class (%)": f"{100 * shares.min():.1f}",
            "Error": f"{100 * found['error'].mean():.2f}",
            "Least coverage": self.covers(found["coverage"]),
            "Width against Wilson's": f"{found['width'].sum() / _wilson(shares, 150):.2f}",
            "Width after the labels that should halve it": f"{after / found['width'].mean():.2f}",
        }

    def within_groups(self):
        one = self.groups == 2
        for case, fits, codes in [
            ("Shares drift", self.fits, self.groups),
            ("By length", self.fits, self.lengths),
            ("Wrong in one", [fit.wrong_in(one) for fit in self.fits], self.groups),
            ("Blind in one", [fit.blind_to_the_rarest(one) for fit in self.fits], self.groups),
        ]:
            found = in_groups(fits, codes, self.draws)
            error, plain = found["error"].mean(), found["plain_error"].mean()
            wider = found["width"].sum() / found["plain_width"].sum()
            if error > MOST_ERROR * plain:
                self.missed.append(f"the error of the case {case!r}")
            yield {
                "Groups": case,
                "Error": f"{100 * error:.2f}",
                "Plain error": f"{100 * plain:.2f}",
                "Ratio": f"{error / plain:.2f}",
                "Least coverage": self.covers(found["coverage"]),
                "The plain estimator's": f"{found['plain_coverage'].min():.3f}",
                "Width against the plain": f"{wider:.1f}",
            }

    def unequal_rounds(self):
        new, one, shares = self.groups >= 4, self.groups == 2, self.truth.mean(axis=0)
        grown, rounds = [fit.wrong_in(new) for fit in self.fits], [(150, ~new), (50, None)]
        aimed = [fit.wrong_in(one) for fit in self.fits]
        late, largest = self.classes[np.abs(shares - 0.06).argmin()], self.classes[shares.argmax()]
        at_first = np.where(self.labels == late, largest, self.labels)
        split = list(map(self.fit_of, self.fitted(AS_SUGGESTED, at_first)))
        typed = at_first[:, None] == self.classes
        for case, found in {
            "Grown": after_rounds(grown, rounds, self.draws),
            "Grown, the new rows alone": after_rounds(grown, rounds, self.draws, new),
            "Within one group": after_rounds(aimed, [(100, None), (100, one)], self.draws),
            "Late class": after_rounds(split, [(75, None), (75, None)], self.draws, None, typed),
        }.items():
            yield {
                "Case": case,
                "Largest bias": f"{100 * np.abs(found['bias']).max():.1f}",
                "Plain bias": f"{100 * np.abs(found['plain_bias']).max():.1f}",
                "No interval (%)": f"{100 * (1 - found['given'].mean()):.0f}",
                "Least coverage": self.covers(found["coverage"]),
                "The plain estimator's": f"{found['plain_coverage'].min():.3f}",
            }

    def changes(self):
        differences, trends, named = labelling.true_changes(self.fits, self.groups, self.draws)
        alarms = labelling.false_alarms(self.fits, self.draws)
        wrong = labelling.false_alarms(self.fits, self.draws, wrong_in_one=True)
        if max(alarms, wrong) > MOST_FALSE_ALARMS:
            self.missed.append("false alarms")
        yield {
            "False alarms (%)": f"{100 * alarms:.1f}",
            "The same, if wrong in one month": f"{100 * wrong:.1f}",
            "A true drift is named (%)": f"{100 * named:.0f}",
            "Least coverage of differences": self.covers(differences),
            "Least coverage of trends": self.covers(trends),
        }

    def refitted(self):
        """Figures from the fits themselves, whose random rows were trained on and left out."""
        ours, theirs, gains = self.fitted(UNCERTAIN), self.fitted(RANDOM), []
        for both in zip(ours, theirs, strict=True):
            unseen = ~np.any([simulation.labelled for simulation, _ in both], axis=0)
            gains.append([score_on(unseen, one, self.labels, "macro_f1") for _, one in both])
        covered, gaps, everyone = [], [], self.labels != ""
        for simulation, answers in [*self.runs, *ours, *theirs]:
            truth, unseen = self.labels[:, None] == answers.classes, ~simulation.labelled
            _, [low], [high] = simulation.sample(answers.probabilities, truth).shares([everyone])
            covered += list(holds(low, high, truth.mean(axis=0))[~np.isnan(low)])
            told = class_scores(Labels(np.where(unseen, "", self.labels)), answers, everyone)
            found = truth & (answers.predictions.labels == self.labels)[:, None]
            gaps += list(told["recall"] - found[unseen].sum(axis=0) / truth[unseen].sum(axis=0))
        yield {
            "Intervals that held": f"{sum(covered)} of {len(covered)}",
            "Bias of the recalls": f"{100 * np.mean(gaps):+.1f}",
            "Their mean error": f"{100 * np.mean(np.abs(gaps)):.1f}",
            "Gain in macro F1": f"{100 * np.subtract(*np.mean(gains, axis=0)):+.1f}",
        }


def _wilson(shares, n):
    return labelling.wilsons_width(shares, n).sum()


def main(draws=300):
    tables, missed = defaultdict(list), []
    for name, pairs in CORPORA.items():
        trial = Trial(pairs(), draws)
        parts = (
            trial.whole,
            trial.within_groups,
            trial.unequal_rounds,
            trial.changes,
            trial.refitted,
        )
        for part in parts:
            tables[part.__name__] += [{"Corpus": name} | row for row in part()]
        missed += [f"{name}: {target}" for target in dict.fromkeys(trial.missed)]
    for rows in tables.values():
        rule = ["---" if cell[0].isalpha() else "--:" for cell in rows[0].values()]
        for cells in (rows[0], rule, *(row.values() for row in rows)):
            print(f"| {' | '.join(cells)} |")
        print()
    print(*(f"Missed on {one}" for one in missed), sep="\n")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
