rule download:
    """Find a data set's files in the mirror, or download and check them."""
    input:
        manifest=locate(config["sources"]),
    output:
        f"{RUN}/sources/{{source}}.json",
    log:
        f"{RUN}/logs/download/{{source}}.log",
    benchmark:
        f"{RUN}/benchmarks/download/{{source}}.tsv"
    priority: 2  # bad data should stop a run early
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=60,
    script:
        "../scripts/download.py"


rule corpus:
    """Read a data set, and count its words."""
    input:
        lambda wildcards: LAYOUT.corpus_inputs(wildcards.corpus),
        code("stages.corpus"),
    output:
        corpus=f"{RUN}/cache/corpora/{{corpus}}.npz",
        summary=f"{RUN}/datasets/{{corpus}}.json",
    log:
        f"{RUN}/logs/corpus/{{corpus}}.log",
    benchmark:
        f"{RUN}/benchmarks/corpus/{{corpus}}.tsv"
    priority: 2
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        job=lambda wildcards: LAYOUT.corpus_job(wildcards.corpus),
        manifest=str(locate(config["sources"])),
    script:
        "../scripts/corpus.py"
