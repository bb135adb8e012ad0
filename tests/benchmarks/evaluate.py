"""A fixed sample of `make paper`'s evaluate jobs, run by both versions from the release's config.

In the release the sample is about a fifth of those jobs' time, shared between the paper and the
slides as the whole is. Both versions make the same splits, searches and fits, and compile their
code. Corpora and topic models are made beforehand and are not timed; Snakemake itself is.
"""

import yaml

from tests.benchmarks.release import RELEASE, SNAKEMAKE, cost, fresh_copies
from tests.benchmarks.timing import Row

SLIDES = ["fisher", "tmk", "fisher+tfidf", "tmk+tfidf"]
SAMPLE = {  # what replaces the keys of these experiments
    "table1": {},
    "figure5b": {"train": [25, 100, 200]},
    "table3": {},
    "fisher": {
        "runs": [
            {"dataset": "reuters-earn", "features": "gamma-score", "kernels": ["linear"]},
            {"dataset": "reuters-earn", "features": "lda50", "kernels": SLIDES},
            {"dataset": "reuters-earn", "features": "raw", "kernels": ["tfidf", "majority"]},
        ]
    },
}


def sample_config(release):
    papers = yaml.safe_load((release / "config" / "config.yaml").read_text(encoding="utf-8"))
    config = {key: papers[key] for key in ("seed", "text", "datasets", "features", "protocol")}
    for name in "lda20", "lda50":
        config["features"][name]["options"]["sweeps"] = 200  # shortens only what is not timed
    experiments = {name: papers["experiments"][name] | keys for name, keys in SAMPLE.items()}
    return config | {"experiments": experiments, "results": "sample"}


def measure():
    seconds = []
    with fresh_copies() as (ours, theirs):
        # The release predicts only the test rows, so ours gets the fewest further rows allowed.
        for copy, protocol in (ours, {"evidence_rows": 100}), (theirs, {}):
            config = sample_config(theirs)
            config["protocol"] |= protocol
            in_order = yaml.safe_dump(config, sort_keys=False)  # features follow their parts
            (copy / "sample.yaml").write_text(in_order, encoding="utf-8")
            command = (*SNAKEMAKE, "sample/scores.csv", "--configfile", "sample.yaml")
            for rule in "corpus", "topics":  # given both at once, Snakemake stops at the first
                cost(copy, *command, "--until", rule)
            seconds.append(cost(copy, *command).cpu)
    yield Row("A sample of the papers' evaluate jobs (CPU)", RELEASE, *seconds, 2.5)
