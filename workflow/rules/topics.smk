rule topics:
    """Fit one chain of a topic model, and fold in every document."""
    input:
        corpus_to_fit,
    output:
        fit=in_run("cache/topics/{fit}.npz"),
        summary=in_run("topics/{fit}.json"),
    log:
        in_run("logs/topics/{fit}.log"),
    benchmark:
        in_run("benchmarks/topics/{fit}.tsv")
    priority: 1  # the longest paths through the graph start here
    conda:
        "../../envs/environment.yaml"
    threads: 1  # the samplers repeat exactly only on one
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        digest=digest("topics/{fit}"),
    message:
        "Fitting {wildcards.fit}"
    run:
        SESSION.run(f"topics/{wildcards.fit}", conda_env)
