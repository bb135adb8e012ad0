use rule _job as table with:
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
    params:
        **job_params("table/{table}"),
        caption=lambda wildcards: caption(PLAN.tables[wildcards.table]),
    message:
        "Writing the table {wildcards.table}"


use rule _job as figure with:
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
    params:
        **job_params("figure/{figure}"),
        caption=lambda wildcards: caption(PLAN.figures[wildcards.figure]),
    message:
        "Drawing the figure {wildcards.figure}"


use rule _job as claims with:
    """Give each claim its effect, interval and verdict, under each reading."""
    input:
        unpack(inputs("claims")),
    output:
        **{name: path("csv", name) for name in VERDICTS if name != "claims"},
        claims=report(path("csv", "claims"), caption="../report/claims.rst", category="Verdicts"),
    log:
        path("log", "claims"),
    params:
        **job_params("claims"),
    message:
        "Judging the claims"


use rule _job as reproduced with:
    """Compare the scores with the published numbers."""
    input:
        unpack(inputs("reproduced")),
    output:
        **{name: path("csv", name) for name in REPRODUCTIONS},
    log:
        path("log", "reproduced"),
    params:
        **job_params("reproduced"),
    message:
        "Comparing with the published numbers"


use rule _job as page with:
    """Put the findings, verdicts, tables, figures and provenance on one self-contained page."""
    input:
        unpack(inputs("page")),
    output:
        **({"findings": path("findings")} if CONFIG.report.findings else {}),
        page=report(path("page"), caption="../report/page.rst", category="Verdicts"),
    log:
        path("log", "page"),
    resources:
        mem_mb=2000,
        runtime=5,
    params:
        **job_params("page"),
    message:
        "Writing the report"


if CONFIG.article:

    use rule _job as manuscript with:
        """Typeset the run as a replication article."""
        input:
            unpack(inputs("manuscript")),
        output:
            manuscript=path("manuscript"),
        log:
            path("log", "manuscript"),
        resources:
            mem_mb=2000,
            runtime=5,
        params:
            **job_params("manuscript"),
        message:
            "Typesetting the article"
