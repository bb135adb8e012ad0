"""A data set's `test` file, which adds a second data set and a second run of its experiments.

The test rows are in the second data set alone, so they cannot touch the scores of the first.
"""

import copy
from typing import Any

from topic_kernels.study.entries import listed

ENDING = "-test"
# Every training row is trained on, and every test row is tested once.
_PROTOCOL = {"sampling": "given", "chains": 1, "topics_see_test": False}


def add_test_experiments(config: dict[str, Any]) -> None:
    """Move `test` from data set D to a copy called D-test, and run experiment E on it as E-test.

    A config that has been through this is left as it is.
    """
    datasets, experiments = config["datasets"], config["experiments"]
    tested = [
        name
        for name, entry in datasets.items()
        if "test" in entry and not (name.endswith(ENDING) and name.removesuffix(ENDING) in datasets)
    ]
    for name in tested:
        datasets[name + ENDING] = copy.deepcopy(datasets[name])
        del datasets[name]["test"]
    for name, experiment in list(experiments.items()):
        runs = [
            copy.deepcopy(run) | _PROTOCOL | {"dataset": dataset + ENDING}
            for run in experiment["runs"]
            for dataset in listed(run["dataset"])
            if dataset in tested
        ]
        if runs:
            experiments.setdefault(name + ENDING, copy.deepcopy(experiment) | {"runs": runs})
