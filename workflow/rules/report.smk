rule table:
    """Write a table as CSV, Markdown and LaTeX."""
    input:
        results_for_table,
        code("table"),
    output:
        report(
            f"{RUN}/tables/{{table}}.csv",
            caption="../report/output.rst",
            category="Tables",
            labels=lambda wildcards: {"Table": PLAN.tables[wildcards.table]["title"]},
        ),
        f"{RUN}/tables/{{table}}.md",
        f"{RUN}/tables/{{table}}.tex",
        f"{RUN}/cache/tables/{{table}}.json",
    log:
        f"{RUN}/logs/table/{{table}}.log",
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
        JOB + "table/{wildcards.table:q}"


rule figure:
    """Draw a figure as PDF and PNG."""
    input:
        results_for_figure,
        code("figure"),
    output:
        report(
            f"{RUN}/figures/{{figure}}.png",
            caption="../report/output.rst",
            category="Figures",
            labels=lambda wildcards: {"Figure": PLAN.figures[wildcards.figure]["title"]},
        ),
        f"{RUN}/figures/{{figure}}.pdf",
    log:
        f"{RUN}/logs/figure/{{figure}}.log",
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
        JOB + "figure/{wildcards.figure:q}"


rule claims:
    """Give each claim its effect, interval and verdict."""
    input:
        LAYOUT.result_files(),
        code("claims"),
    output:
        report(f"{RUN}/claims.csv", caption="../report/claims.rst", category="Verdicts"),
    log:
        f"{RUN}/logs/claims.log",
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        digest=digest("claims"),
    shell:
        JOB + "claims"


rule page:
    """Put the findings, verdicts, tables, figures and provenance on one self-contained page."""
    input:
        f"{RUN}/claims.csv",
        f"{LAYOUT.stored}/provenance.json",
        [f"{RUN}/cache/tables/{name}.json" for name in PLAN.tables],
        [f"{RUN}/tables/{name}.csv" for name in PLAN.tables],
        [f"{RUN}/figures/{name}.png" for name in PLAN.figures],
        LAYOUT.result_files(),
        code("page"),
        sorted((PACKAGE / "report" / "page" / "templates").iterdir()),
    output:
        report(f"{RUN}/report.html", caption="../report/page.rst", category="Verdicts"),
    log:
        f"{RUN}/logs/page.log",
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=5,
    params:
        digest=digest("page"),
    shell:
        JOB + "page"
