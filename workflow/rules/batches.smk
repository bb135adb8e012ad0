# Starting a process costs more than a short job does, so a whole run does several in each.
# Having no wildcards, these rules take precedence over those that make one output at a time.
from topic_kernels.study.batches import evaluation_batches, topic_batches

TABLE_FILES = [
    in_run(f"tables/{name}.{end}") for name in PLAN.tables for end in ("csv", "md", "tex")
]
TABLE_FILES += [in_run(f"cache/tables/{name}.json") for name in PLAN.tables]
FIGURE_FILES = [in_run(f"figures/{name}.{end}") for name in PLAN.figures for end in ("pdf", "png")]

if PLAN.config.batches:
    stages = ["table", "figure", "claims", "page"]
    outputs = [*TABLE_FILES, *FIGURE_FILES, in_run("claims.csv"), in_run("report.html")]

    ruleorder: whole_report > claims
    ruleorder: whole_report > page

    rule whole_report:
        """Make every table, figure and verdict, and then the page."""
        input:
            [file for file in rules.page.input if file not in outputs],
            [code(stage) for stage in stages],
        output:
            outputs,
        log:
            [in_run(f"logs/{stage}.log") for stage in stages],
        conda:
            "../../envs/environment.yaml"
        threads: 1
        resources:
            mem_mb=2000,
            runtime=20,
        params:
            jobs=stages,
            digest=LAYOUT.digest(*stages),
        shell:
            run_job("{params.jobs:q}")


if PLAN.tables and not PLAN.config.batches:

    rule all_tables:
        """Write every table."""
        input:
            LAYOUT.result_files(),
            code("table"),
        output:
            TABLE_FILES,
        log:
            in_run("logs/table.log"),
        conda:
            "../../envs/environment.yaml"
        threads: 1
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            digest=digest("table"),
        shell:
            run_job("table")


if PLAN.figures and not PLAN.config.batches:

    rule all_figures:
        """Draw every figure."""
        input:
            LAYOUT.result_files(),
            code("figure"),
        output:
            FIGURE_FILES,
        log:
            in_run("logs/figure.log"),
        conda:
            "../../envs/environment.yaml"
        threads: 1
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            digest=digest("figure"),
        shell:
            run_job("figure")


for number, keys in enumerate(topic_batches(PLAN), start=1):
    outputs = [in_run(f"cache/topics/{key}.npz") for key in keys]
    outputs += [in_run(f"topics/{key}.json") for key in keys]
    inputs = {file for key in keys for file in LAYOUT.topic_inputs(key)}
    jobs = [f"topics/{key}" for key in keys]

    rule:
        name:
            f"topics_batch{number}"
        input:
            sorted(inputs - set(outputs)),
            code("topics"),
        output:
            outputs,
        log:
            [in_run(f"logs/{job}.log") for job in jobs],
        conda:
            "../../envs/environment.yaml"
        threads: 1
        resources:
            mem_mb=2000,
            runtime=60,
        params:
            jobs=jobs,
            digest=LAYOUT.digest(*jobs),
        shell:
            run_job("{params.jobs:q}")


for number, keys in enumerate(evaluation_batches(PLAN), start=1):
    outputs = [
        in_run(f"evaluations/{key}/{file}") for key in keys for file in RECORD_FILES.values()
    ]
    inputs = {file for key in keys for file in LAYOUT.evaluation_inputs(key)}
    jobs = [f"evaluate/{key}" for key in keys]

    rule:
        name:
            f"evaluate_batch{number}"
        input:
            sorted(inputs - set(outputs)),
            code("evaluate"),
        output:
            outputs,
        log:
            [in_run(f"logs/{job}.log") for job in jobs],
        conda:
            "../../envs/environment.yaml"
        threads: 1
        resources:
            mem_mb=4000,
            runtime=60,
        params:
            jobs=jobs,
            digest=LAYOUT.digest(*jobs),
        shell:
            run_job("{params.jobs:q}")
