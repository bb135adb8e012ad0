rule download:
    """Find a data set's files in the mirror, or download and check them."""
    input:
        manifest=locate(config["sources"]),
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
    shell:
        run_job("download/{wildcards.source:q}")


rule corpus:
    """Read a data set, and count its words."""
    input:
        corpus_sources,
        code("corpus"),
    output:
        corpus=in_run("cache/corpora/{corpus}.npz"),
        summary=in_run("datasets/{corpus}.json"),
    log:
        in_run("logs/corpus/{corpus}.log"),
    priority: 2
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        digest=digest("corpus/{corpus}"),
    shell:
        run_job("corpus/{wildcards.corpus:q}")
