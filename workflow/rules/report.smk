rule table:
    """Write a table as CSV, Markdown and LaTeX."""
    input:
        unpack(inputs("table/{table}")),
    output:
        csv=report(
            path("table", "{table}", "csv"),
            caption="../report/output.rst",
            category="Tables",
            labels=lambda wildcards: {"Table": PLAN.tables[wildcards.table].title},
        ),
        markdown=path("table", "{table}", "md"),
        latex=path("table", "{table}", "tex"),
        tabular=path("table", "{table}", "tabular.tex"),
        sheet=path("sheet", "{table}"),
    log:
        path("log", "table/{table}"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        digest=digest("table/{table}"),
        caption=lambda wildcards: caption(PLAN.tables[wildcards.table]),
    message:
        "Writing the table {wildcards.table}"
    run:
        SESSION.run(f"table/{wildcards.table}", input, output, log[0], conda_env)


rule figure:
    """Draw a figure as PDF and PNG."""
    input:
        unpack(inputs("figure/{figure}")),
    output:
        png=report(
            path("figure", "{figure}", "png"),
            caption="../report/output.rst",
            category="Figures",
            labels=lambda wildcards: {"Figure": PLAN.figures[wildcards.figure].title},
        ),
        pdf=path("figure", "{figure}", "pdf"),
    log:
        path("log", "figure/{figure}"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        digest=digest("figure/{figure}"),
        caption=lambda wildcards: caption(PLAN.figures[wildcards.figure]),
    message:
        "Drawing the figure {wildcards.figure}"
    run:
        SESSION.run(f"figure/{wildcards.figure}", input, output, log[0], conda_env)


rule claims:
    """Give each claim its effect, interval and verdict, under each reading."""
    input:
        unpack(inputs("claims")),
    output:
        **{name: path("csv", name) for name in VERDICTS if name != "claims"},
        claims=report(path("csv", "claims"), caption="../report/claims.rst", category="Verdicts"),
    log:
        path("log", "claims"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        digest=digest("claims"),
    message:
        "Judging the claims"
    run:
        SESSION.run("claims", input, output, log[0], conda_env)


rule reproduced:
    """Compare the scores with the published numbers."""
    input:
        unpack(inputs("reproduced")),
    output:
        **{name: path("csv", name) for name in REPRODUCTIONS},
    log:
        path("log", "reproduced"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        digest=digest("reproduced"),
    message:
        "Comparing with the published numbers"
    run:
        SESSION.run("reproduced", input, output, log[0], conda_env)


rule page:
    """Put the findings, verdicts, tables, figures and provenance on one self-contained page."""
    input:
        unpack(inputs("page")),
    output:
        **({"findings": path("findings")} if CONFIG.report.findings else {}),
        page=report(path("page"), caption="../report/page.rst", category="Verdicts"),
    log:
        path("log", "page"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=5,
    params:
        digest=digest("page"),
    message:
        "Writing the report"
    run:
        SESSION.run("page", input, output, log[0], conda_env)


if CONFIG.article:

    rule manuscript:
        """Typeset the run as a replication article."""
        input:
            unpack(inputs("manuscript")),
        output:
            manuscript=path("manuscript"),
        log:
            path("log", "manuscript"),
        conda:
            ENVIRONMENT
        resources:
            mem_mb=2000,
            runtime=5,
        params:
            digest=digest("manuscript"),
        message:
            "Typesetting the article"
        run:
            SESSION.run("manuscript", input, output, log[0], conda_env)
