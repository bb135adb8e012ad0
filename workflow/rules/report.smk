rule table:
    """Write a table as CSV, Markdown and LaTeX."""
    input:
        lambda wildcards: LAYOUT.result_files(PLAN.tables[wildcards.table]),
        code("report.tables.write"),
    output:
        csv=f"{RUN}/tables/{{table}}.csv",
        markdown=f"{RUN}/tables/{{table}}.md",
        latex=f"{RUN}/tables/{{table}}.tex",
    log:
        f"{RUN}/logs/table/{{table}}.log",
    benchmark:
        f"{RUN}/benchmarks/table/{{table}}.tsv"
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        entry=lambda wildcards: PLAN.tables[wildcards.table],
        results=lambda wildcards: LAYOUT.results(PLAN.tables[wildcards.table]),
    script:
        "../scripts/table.py"


rule figure:
    """Draw a figure as PDF and PNG."""
    input:
        lambda wildcards: LAYOUT.result_files(PLAN.figures[wildcards.figure]),
        code("report.figures.draw"),
    output:
        pdf=f"{RUN}/figures/{{figure}}.pdf",
        png=f"{RUN}/figures/{{figure}}.png",
    log:
        f"{RUN}/logs/figure/{{figure}}.log",
    benchmark:
        f"{RUN}/benchmarks/figure/{{figure}}.tsv"
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        entry=lambda wildcards: PLAN.figures[wildcards.figure],
        results=lambda wildcards: LAYOUT.results(PLAN.figures[wildcards.figure]),
    script:
        "../scripts/figure.py"
