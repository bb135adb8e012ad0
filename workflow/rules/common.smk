import os
import re
import sys
from pathlib import Path

from snakemake.cli import get_argument_parser

# In a checkout the library sits beside the rules, and that copy is the one to run.
LIBRARY = Path(str(workflow.current_basedir)).resolve().parent
if (LIBRARY / "topic_kernels").is_dir():
    sys.path.insert(0, str(LIBRARY))
    searched = filter(None, [str(LIBRARY), os.environ.get("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(searched))

from topic_kernels.startup import collect_garbage_rarely

collect_garbage_rarely()

from topic_kernels.errors import InputError
from topic_kernels.report.stored import leave_out_missing
from topic_kernels.source import PACKAGE, code_used_by
from topic_kernels.study.config import locate, merged, resolve, typed
from topic_kernels.study.folder import JOINED_RECORDS, RECORD_FILES
from topic_kernels.study.layout import Layout
from topic_kernels.study.plan import make_plan
from topic_kernels.study.session import Session

try:
    config.update(resolve(merged(config, typed(dict(workflow.config_settings.config)))))
    config.pop("include", None)
    config["mirror"] = config["mirror"] or os.environ.get("TMK_MIRROR") or None
    PLAN = make_plan(config)
    if config["redraw_from"]:
        config["left_out"] = leave_out_missing(config, PLAN)
        for note in config["left_out"]:
            print(note, file=sys.stderr)
except InputError as problem:
    sys.exit(str(problem))

LAYOUT = Layout(config, PLAN)
SESSION = Session(LAYOUT)
in_run = LAYOUT.in_run

# Every rule runs `python -m topic_kernels.study.stages RUN JOB`, which calls stages/<stage>.py with the
# job's record. The rule's `digest` of that record is what makes a changed setting rerun it.
IN_CONDA = any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)
os.environ.update(TMK_PYTHON="python" if IN_CONDA else sys.executable, TMK_RUN=LAYOUT.run)

# glibc would return each freed matrix to the system, which then clears fresh pages for the next.
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**28))

# Snakemake holds BLAS and OpenMP to a job's threads. Numba needs telling.
shell.prefix("set -euo pipefail; export NUMBA_NUM_THREADS=$OMP_NUM_THREADS; ")


def asks_for_everything():
    """Whether the command line names no output or rule of its own, so that jobs may be batched.

    The rules are read before Snakemake hands its targets to the workflow, so they are parsed here.
    """
    if "snakemake" not in Path(sys.argv[0]).parts[-2:]:
        return False
    asked, _ = get_argument_parser().parse_known_args(sys.argv[1:])
    names_rules = asked.report or asked.forcerun or asked.until or asked.omit_from
    return set(asked.targets or ()) <= {"all", in_run("report.html")} and not names_rules


def lift_idle_rate_limit():
    """Drop a limit of 100 jobs a second or more, such as Snakemake's default, as no run reaches it.

    Under any limit, every finished job leaves a timer that makes Snakemake plan again for the rest
    of the run, which grows to take a core. No command-line option turns the limit off.
    """
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and limit.max_jobs >= 100 * limit.timespan:
        workflow.scheduler.job_rate_limiter = None


def run_job(names):
    return f'"$TMK_PYTHON" -P -m topic_kernels.study.stages "$TMK_RUN" {names}'


def code(stage):
    """The library's files that a stage runs, so that editing one reruns just its users."""
    return code_used_by(f"topic_kernels.study.stages.{stage}")


def digest(job):
    """The digest of the job of this name, such as "corpus/{corpus}"."""
    return lambda wildcards: LAYOUT.digest(job.format(**wildcards))


def corpus_sources(wildcards):
    return LAYOUT.corpus_inputs(wildcards.corpus)


def corpus_and_model_code(wildcards):
    return LAYOUT.topic_inputs(wildcards.fit)


def corpus_topics_and_shared_fits(wildcards):
    return LAYOUT.evaluation_inputs(wildcards.evaluation)


def results_for_table(wildcards):
    return LAYOUT.result_files(PLAN.tables[wildcards.table])


def results_for_figure(wildcards):
    return LAYOUT.result_files(PLAN.figures[wildcards.figure])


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
    lift_idle_rate_limit()


onsuccess:
    print(SESSION.summary())


onerror:
    print(SESSION.failure(), file=sys.stderr)
