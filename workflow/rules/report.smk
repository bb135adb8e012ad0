from topic_kernels.report.stored import leave_out_missing
from topic_kernels.study.source import PACKAGE

TABLE_FILES = ("tables/{}.csv", "tables/{}.md", "tables/{}.tex", "cache/tables/{}.json")
TEMPLATES = sorted((PACKAGE / "report" / "page" / "templates").iterdir())

if config["redraw_from"]:
    try:
        config["left_out"] = leave_out_missing(config, PLAN)
    except InputError as problem:
        sys.exit(str(problem))
    for note in config["left_out"]:
        print(note, file=sys.stderr)


rule table:
    """Write a table as CSV, Markdown and LaTeX."""
    input:
        lambda wildcards: LAYOUT.result_files(PLAN.tables[wildcards.table]),
        code("report.tables.write"),
    output:
        report(
            f"{RUN}/tables/{{table}}.csv",
            caption="../report/output.rst",
            category="Tables",
            labels=lambda wildcards: {"Table": PLAN.tables[wildcards.table]["title"]},
        ),
        [f"{RUN}/{file.format('{table}')}" for file in TABLE_FILES[1:]],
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
        png=report(
            f"{RUN}/figures/{{figure}}.png",
            caption="../report/output.rst",
            category="Figures",
            labels=lambda wildcards: {"Figure": PLAN.figures[wildcards.figure]["title"]},
        ),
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


# Starting a job costs more than drawing in it. A stored run has every input at hand, so there two
# jobs share all the work; having no wildcards, they take precedence over the two rules above.
for half in range(2 if config["redraw_from"] else 0):
    tables = dict(list(PLAN.tables.items())[half::2])
    figures = dict(list(PLAN.figures.items())[half::2])

    rule:
        name:
            f"redraw{half + 1}"
        input:
            LAYOUT.result_files(),
            code("report.tables.write"),
            code("report.figures.draw"),
        output:
            [f"{RUN}/{file.format(name)}" for name in tables for file in TABLE_FILES],
            [f"{RUN}/figures/{name}.{ending}" for name in figures for ending in ("pdf", "png")],
        log:
            f"{RUN}/logs/redraw{half + 1}.log",
        benchmark:
            f"{RUN}/benchmarks/redraw{half + 1}.tsv"
        conda:
            "../../envs/environment.yaml"
        threads: 1
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            tables=lambda wildcards, entries=tables: entries,
            figures=lambda wildcards, entries=figures: entries,
            results=lambda wildcards: LAYOUT.results(),
        script:
            "../scripts/redraw.py"


rule claims:
    """Give each claim its effect, interval and verdict."""
    input:
        LAYOUT.result_files(),
        code("report.claims"),
    output:
        report(f"{RUN}/claims.csv", caption="../report/claims.rst", category="Verdicts"),
    log:
        f"{RUN}/logs/claims.log",
    benchmark:
        f"{RUN}/benchmarks/claims.tsv"
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        claims=lambda wildcards: PLAN.claims,
        results=lambda wildcards: LAYOUT.results(),
    script:
        "../scripts/claims.py"


rule page:
    """Put the verdicts, tables, figures and provenance on one self-contained page."""
    input:
        f"{RUN}/claims.csv",
        f"{LAYOUT.stored}/provenance.json",
        LAYOUT.result_files(),
        [f"{RUN}/{file.format(name)}" for name in PLAN.tables for file in TABLE_FILES],
        [f"{RUN}/figures/{name}.png" for name in PLAN.figures],
        code("report.page.build"),
        TEMPLATES,
    output:
        report(f"{RUN}/report.html", caption="../report/page.rst", category="Verdicts"),
    log:
        f"{RUN}/logs/page.log",
    benchmark:
        f"{RUN}/benchmarks/page.tsv"
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=5,
    params:
        config=lambda wildcards: {key: config[key] for key in config if key != "mirror"},
        contents=lambda wildcards: {
            "run": RUN,
            "stored": LAYOUT.stored,
            "tables": PLAN.tables,
            "figures": PLAN.figures,
            "claims": PLAN.claims,
        },
        results=lambda wildcards: LAYOUT.results(),
    script:
        "../scripts/page.py"
