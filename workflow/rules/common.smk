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
from topic_kernels.runner.layout import REPRODUCTIONS, VERDICTS, Layout
from topic_kernels.runner.session import Session
from topic_kernels.study.config import merged, resolve, typed
from topic_kernels.study.plan import make_plan
from topic_kernels.study.records import JOINED_RECORDS, RECORD_FILES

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
    LAYOUT = Layout(PLAN)
    JOBS = LAYOUT.jobs
except InputError as problem:
    sys.exit(str(problem))

for note in PLAN.left_out:
    print(note, file=sys.stderr)

config.update(title=CONFIG.title, notice=CONFIG.notice)  # for Snakemake's own report
path = LAYOUT.path
SESSION = Session(LAYOUT)
if workflow.subprocess_exec:
    SESSION.end_with_the_run()


def inputs(job):
    """The files that the job of this name, such as "corpus/{corpus}", reads."""

    def files(wildcards):
        start()
        return JOBS[job.format(**wildcards)].inputs

    return files


def start():
    """Lock and check a run when its first job is planned. Snakemake skips a module's `onstart`."""
    if workflow.is_main_process and workflow.executor_plugin and not workflow.dryrun:
        try:
            SESSION.start()
        except InputError as problem:
            sys.exit(str(problem))


def job_params(job):
    """The job's name, and a digest that reruns it when its settings or its code change."""
    return {"job": job, "digest": lambda wildcards: JOBS[job.format(**wildcards)].digest}


def records(folder, names):
    return {name: str(Path(folder, RECORD_FILES[name])) for name in names}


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
