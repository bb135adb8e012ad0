rule table:
    """Write a table as CSV, Markdown and LaTeX."""
    input:
        results_for_table,
    output:
        report(
            in_run("tables/{table}.csv"),
            caption="../report/output.rst",
            category="Tables",
            labels=lambda wildcards: {"Table": PLAN.tables[wildcards.table].title},
        ),
        in_run("tables/{table}.md"),
        in_run("tables/{table}.tex"),
        in_run("tables/{table}.tabular.tex"),
        in_run("cache/tables/{table}.json"),
    log:
        in_run("logs/table/{table}.log"),
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        digest=digest("table/{table}"),
        caption=lambda wildcards: caption(PLAN.tables[wildcards.table]),
    message:
        "Writing the table {wildcards.table}"
    run:
        SESSION.run(f"table/{wildcards.table}", conda_env)


rule figure:
    """Draw a figure as PDF and PNG."""
    input:
        results_for_figure,
    output:
        report(
            in_run("figures/{figure}.png"),
            caption="../report/output.rst",
            category="Figures",
            labels=lambda wildcards: {"Figure": PLAN.figures[wildcards.figure].title},
        ),
        in_run("figures/{figure}.pdf"),
    log:
        in_run("logs/figure/{figure}.log"),
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        digest=digest("figure/{figure}"),
        caption=lambda wildcards: caption(PLAN.figures[wildcards.figure]),
    message:
        "Drawing the figure {wildcards.figure}"
    run:
        SESSION.run(f"figure/{wildcards.figure}", conda_env)


rule claims:
    """Give each claim its effect, interval and verdict, under each reading."""
    input:
        LAYOUT.result_files(),
    output:
        report(in_run("claims.csv"), caption="../report/claims.rst", category="Verdicts"),
        in_run("readings.csv"),
    log:
        in_run("logs/claims.log"),
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        digest=digest("claims"),
    message:
        "Judging the claims"
    run:
        SESSION.run("claims", conda_env)


rule reproduced:
    """Say of each published number whether it reproduces, under each named reading."""
    input:
        LAYOUT.result_files(),
    output:
        in_run("reproduced.csv"),
    log:
        in_run("logs/reproduced.log"),
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        digest=digest("reproduced"),
    message:
        "Comparing with the published numbers"
    run:
        SESSION.run("reproduced", conda_env)


rule page:
    """Put the findings, verdicts, tables, figures and provenance on one self-contained page."""
    input:
        in_run("claims.csv"),
        in_run("readings.csv"),
        in_run("reproduced.csv"),
        LAYOUT.in_stored("provenance.json"),
        [in_run(f"cache/tables/{name}.json") for name in PLAN.tables],
        [in_run(f"tables/{name}.csv") for name in PLAN.tables],
        [in_run(f"figures/{name}.png") for name in PLAN.figures],
        LAYOUT.result_files(),
    output:
        report(in_run("report.html"), caption="../report/page.rst", category="Verdicts"),
    log:
        in_run("logs/page.log"),
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=5,
    params:
        digest=digest("page"),
    message:
        "Writing the report"
    run:
        SESSION.run("page", conda_env)


if CONFIG.article:

    rule manuscript:
        """Typeset the run as a replication article."""
        input:
            LAYOUT.manuscript_inputs(),
        output:
            in_run("manuscript.pdf"),
        log:
            in_run("logs/manuscript.log"),
        conda:
            "../../envs/environment.yaml"
        threads: 1
        resources:
            mem_mb=2000,
            runtime=5,
        params:
            digest=digest("manuscript"),
        message:
            "Typesetting the article"
        run:
            SESSION.run("manuscript", conda_env)
