"""A data set's `test` file, which adds a second data set and a second run of its experiments.

The test rows are in the second data set alone, so they cannot touch the scores of the first.
"""

from topic_kernels.study.schema.study import Config

ENDING = "-test"
# Every training row is trained on, and every test row is tested once.
_PROTOCOL = {"sampling": "given", "chains": 1, "topics_see_test": False}


def add_test_experiments(config: Config) -> None:
    """Move `test` from data set D to a copy called D-test, and run experiment E on it as E-test.

    A config that has been through this is left as it is.
    """
    datasets, experiments = config.datasets, config.experiments
    copies = {name + ENDING for name in datasets}
    tested = [name for name, entry in datasets.items() if entry.test and name not in copies]
    for name in tested:
        datasets[name + ENDING] = datasets[name].model_copy(deep=True)
        datasets[name].test = None
    for name, experiment in list(experiments.items()):
        runs = [
            run.model_copy(update=_PROTOCOL | {"dataset": [dataset + ENDING]})
            for run in experiment.runs
            for dataset in run.dataset
            if dataset in tested
        ]
        if runs:
            experiments.setdefault(name + ENDING, experiment.model_copy(update={"runs": runs}))
