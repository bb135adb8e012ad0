import os
import re
import sys
import time
from pathlib import Path

# In a checkout the library sits beside the rules, and that copy is the one to run.
LIBRARY = Path(str(workflow.current_basedir)).resolve().parent
if (LIBRARY / "topic_kernels").is_dir():
    sys.path.insert(0, str(LIBRARY))
    searched = filter(None, [str(LIBRARY), os.environ.get("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(searched))

from topic_kernels.errors import InputError
from topic_kernels.study.config import locate, merged, resolve, typed
from topic_kernels.study.layout import Layout
from topic_kernels.study.names import RECORD_FILES
from topic_kernels.study.plan import active, experiments_of, make_plan
from topic_kernels.study.source import code_used_by

try:
    config.update(resolve(merged(config, typed(dict(workflow.config_settings.config)))))
    config.pop("include", None)
    PLAN = make_plan(config)
except InputError as problem:
    sys.exit(str(problem))

config["mirror"] = config["mirror"] or os.environ.get("TMK_MIRROR") or None
LAYOUT = Layout(config, PLAN)
RUN = LAYOUT.run
BEGAN = time.time()
HELD = []

# Snakemake holds BLAS and OpenMP to a job's threads. Numba needs telling.
shell.prefix("set -euo pipefail; export NUMBA_NUM_THREADS=$OMP_NUM_THREADS; ")


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def code(module):
    return code_used_by(f"topic_kernels.{module}")


def evaluation(wildcards):
    return PLAN.evaluations[wildcards.evaluation]


def longest_first(wildcards):
    """A priority below 1 that rises with a job's classifiers, so that no core idles at the end."""
    job = evaluation(wildcards)
    return 1 - 1 / (1 + len(job["kernels"]) * len(job["tunings"]) * len(job["fits"]))


wildcard_constraints:
    corpus=one_of(PLAN.corpora),
    fit=one_of(PLAN.topics),
    evaluation=one_of(PLAN.evaluations),
    table=one_of(PLAN.tables),
    figure=one_of(PLAN.figures),


onstart:
    HELD.append(LAYOUT.lock())


onsuccess:
    print(LAYOUT.farewell())


onerror:
    print(LAYOUT.failure(since=BEGAN - 1), file=sys.stderr)
