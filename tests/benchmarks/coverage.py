"""How often the intervals hold a known truth: `python -m tests.benchmarks.coverage [CORPORA]`.

It prints the table behind docs/claims.md, and fails if any coverage is below 0.93 when rounded.
"""

import sys
from dataclasses import replace
from itertools import chain

from tests.analysis.simulated import NOISE, Scenario, simulate, simulate_several_labels

LEAST_COVERAGE = 0.93
UNEQUAL = (80, 120, 400, 1000)
WORSE = 0.45  # the rival's noise where it is the worse method
FOLDS = Scenario((20, 40, 80, 260), "folds", None, 5, measure="macro_f1")
FEW = replace(FOLDS, sizes=(8, 8, 7, 7), separation=3.5)
WITH_AND_WITHOUT = {
    "80 per class": Scenario((80,) * 4),
    "400 per class": Scenario((400,) * 4),
    "Unequal classes, sampled per class": Scenario(UNEQUAL),
    "Unequal classes, sampled in proportion": Scenario(UNEQUAL, "total", 160),
    "400 per class, 5 chains": Scenario((400,) * 4, chains=(5, 5)),
    "400 per class, 3 chains": Scenario((400,) * 4, chains=(3, 3)),
    "400 per class, 3 chains against 5": Scenario((400,) * 4, chains=(3, 5)),
    "Folds of 400 documents, macro F1": FOLDS,
}
SCENARIOS = [
    *(
        (name, replace(scenario, **change))
        for name, scenario in WITH_AND_WITHOUT.items()
        for change in ({"rival_noise": WORSE}, {})
    ),
    ("Folds of 400 documents, one method's macro F1", replace(FOLDS, alone=True)),
    ("Folds of 30 documents, macro F1", replace(FEW, rival_noise=0.8)),
    ("Folds of 30 documents, one method's macro F1", replace(FEW, alone=True)),
    ("A given split, 300 test documents", Scenario((500,) * 4, "given", 1700, 1, (0, 0), WORSE)),
    ("A measure of the training rows", Scenario((80,) * 4, measure="grid_average")),
]


def row(seed, corpora):
    """The scenario's coverage, and its line of the table."""
    name, scenario = SCENARIOS[seed]
    if scenario.chains in ((3, 3), (5, 5)):  # these lie near the limit, and need more precision
        corpora *= 3
    found = simulate(scenario, corpora, seed)
    new, old = found["new"], found["old"]
    cells = [
        f"{100 * found['truth']:.1f}",
        f"{new['coverage']:.3f} ({old['coverage']:.3f})",
        f"{100 * new['half_width']:.1f} ({100 * old['half_width']:.1f})",
        f"{new['power']:.2f} ({old['power']:.2f})",
    ]
    if scenario.alone or not found["truth"]:
        cells[-1] = ""
    if scenario.splits == 1:  # the old test gave no interval
        cells = [cell.partition(" (")[0] for cell in cells]
    return new["coverage"], f"| {' | '.join([name, *cells])} |"


def rows_of_several_labels(corpora):
    for documents, rival_noise in (400, 0.6), (400, NOISE), (60, 0.6):
        found = simulate_several_labels(rival_noise, documents, corpora)
        cells = [f"Folds of {documents} documents with several labels, micro F1"]
        cells += [f"{100 * found['truth']:.1f}", f"{found['coverage']:.3f}"]
        cells += [
            f"{100 * found['half_width']:.1f}",
            f"{found['power']:.2f}" if found["truth"] else "",
        ]
        yield found["coverage"], f"| {' | '.join(cells)} |"


def main(corpora=500):
    print("| Corpus and sampling | True value | Coverage | Half-width | Power |")
    print("|---|--:|--:|--:|--:|")
    least = 1.0
    single = (row(seed, corpora) for seed in range(len(SCENARIOS)))
    for coverage, line in chain(single, rows_of_several_labels(corpora)):
        print(line, flush=True)
        least = min(least, coverage)
    return 0 if round(least, 2) >= LEAST_COVERAGE else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
