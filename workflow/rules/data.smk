rule download:
    """Find a data set's files in the mirror, or download and check them."""
    input:
        manifest=locate(CONFIG.sources),
    output:
        in_run("sources/{source}.json"),
    log:
        in_run("logs/download/{source}.log"),
    priority: 2  # bad data should stop a run early
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=60,
    params:
        digest=digest("download/{source}"),
    message:
        "Finding the files of {wildcards.source}"
    run:
        SESSION.run(f"download/{wildcards.source}", conda_env)


rule corpus:
    """Read a data set, and count its words."""
    input:
        corpus_sources,
    output:
        corpus=in_run("cache/corpora/{corpus}.npz"),
        summary=in_run("datasets/{corpus}.json"),
    log:
        in_run("logs/corpus/{corpus}.log"),
    benchmark:
        in_run("benchmarks/corpus/{corpus}.tsv")
    priority: 2
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        digest=digest("corpus/{corpus}"),
    message:
        "Reading {wildcards.corpus}"
    run:
        SESSION.run(f"corpus/{wildcards.corpus}", conda_env)
