rule table:
    """Write a table as CSV, Markdown and LaTeX."""
    input:
        results_for_table,
        code("table"),
    output:
        report(
            in_run("tables/{table}.csv"),
            caption="../report/output.rst",
            category="Tables",
            labels=lambda wildcards: {"Table": PLAN.tables[wildcards.table]["title"]},
        ),
        in_run("tables/{table}.md"),
        in_run("tables/{table}.tex"),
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
        entry=lambda wildcards: PLAN.tables[wildcards.table],  # for the caption
    shell:
        run_job("table/{wildcards.table:q}")


rule figure:
    """Draw a figure as PDF and PNG."""
    input:
        results_for_figure,
        code("figure"),
    output:
        report(
            in_run("figures/{figure}.png"),
            caption="../report/output.rst",
            category="Figures",
            labels=lambda wildcards: {"Figure": PLAN.figures[wildcards.figure]["title"]},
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
        entry=lambda wildcards: PLAN.figures[wildcards.figure],  # for the caption
    shell:
        run_job("figure/{wildcards.figure:q}")


rule claims:
    """Give each claim its effect, interval and verdict."""
    input:
        LAYOUT.result_files(),
        code("claims"),
    output:
        report(in_run("claims.csv"), caption="../report/claims.rst", category="Verdicts"),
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
    shell:
        run_job("claims")


rule page:
    """Put the findings, verdicts, tables, figures and provenance on one self-contained page."""
    input:
        in_run("claims.csv"),
        LAYOUT.in_stored("provenance.json"),
        [in_run(f"cache/tables/{name}.json") for name in PLAN.tables],
        [in_run(f"tables/{name}.csv") for name in PLAN.tables],
        [in_run(f"figures/{name}.png") for name in PLAN.figures],
        LAYOUT.result_files(),
        code("page"),
        sorted((PACKAGE / "report" / "page" / "templates").iterdir()),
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
    shell:
        run_job("page")
