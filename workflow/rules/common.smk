import os
import re
import sys
from pathlib import Path

# In a checkout the library sits beside the rules, and that copy is the one to run.
LIBRARY = Path(str(workflow.current_basedir)).resolve().parent
if (LIBRARY / "topic_kernels").is_dir():
    sys.path.insert(0, str(LIBRARY))
    searched = filter(None, [str(LIBRARY), os.environ.get("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(searched))

from topic_kernels.errors import InputError
from topic_kernels.report.stored import leave_out_missing
from topic_kernels.study.config import locate, merged, resolve, typed
from topic_kernels.study.folder import JOINED_RECORDS, RECORD_FILES
from topic_kernels.runner.layout import Layout
from topic_kernels.study.plan import make_plan
from topic_kernels.runner.session import Session

# Snakemake leaves nested values of --config as text. A module's config is not the one they changed.
OVERRIDES = dict(workflow.config_settings.config)
if merged(config, OVERRIDES) != config:
    OVERRIDES = {}

try:
    CONFIG = resolve(merged(config, typed(OVERRIDES)))
    CONFIG.mirror = CONFIG.mirror or os.environ.get("TMK_MIRROR") or None
    PLAN = make_plan(CONFIG)
    if CONFIG.redraw_from:
        leave_out_missing(PLAN)
except InputError as problem:
    sys.exit(str(problem))

for note in PLAN.left_out:
    print(note, file=sys.stderr)

config.update(title=CONFIG.title, notice=CONFIG.notice)  # for Snakemake's own report
LAYOUT = Layout(PLAN)
SESSION = Session(LAYOUT)
in_run = LAYOUT.in_run


def digest(job):
    """Reruns the job of this name, such as "corpus/{corpus}", when its settings or code change."""
    return lambda wildcards: LAYOUT.digest(job.format(**wildcards))


def corpus_sources(wildcards):
    return LAYOUT.corpus_inputs(wildcards.corpus)


def corpus_to_fit(wildcards):
    return LAYOUT.topic_inputs(wildcards.fit)


def corpus_topics_and_shared_fits(wildcards):
    return LAYOUT.evaluation_inputs(wildcards.evaluation)


def results_for_table(wildcards):
    return LAYOUT.result_files(PLAN.tables[wildcards.table])


def results_for_figure(wildcards):
    return LAYOUT.result_files(PLAN.figures[wildcards.figure])


def caption(entry):
    return entry.caption or entry.title


def longest_first(wildcards):
    """A priority below 1 that rises with a job's fits, so that no core idles at the end."""
    return 1 - 1 / (1 + PLAN.evaluations[wildcards.evaluation].count_fits())


def evaluation_memory(wildcards):
    return int(1000 * (2 + PLAN.evaluations[wildcards.evaluation].run.settings.memory_gb))


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    corpus=one_of(PLAN.corpora),
    fit=one_of(PLAN.topics),
    evaluation=one_of(PLAN.evaluations),
    table=one_of(PLAN.tables),
    figure=one_of(PLAN.figures),


onstart:
    SESSION.start()


onsuccess:
    print(SESSION.summary())


onerror:
    print(SESSION.failure(), file=sys.stderr)
