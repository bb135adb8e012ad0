rule evaluate:
    """Fit and test every kernel on every split of one data set and its features."""
    input:
        corpus_topics_and_shared_fits,
        code("evaluate"),
    output:
        [in_run(f"evaluations/{{evaluation}}/{file}") for file in RECORD_FILES.values()],
    log:
        in_run("logs/evaluate/{evaluation}.log"),
    priority: longest_first
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=evaluation_memory,
        runtime=60,
    params:
        digest=digest("evaluate/{evaluation}"),
    shell:
        run_job("evaluate/{wildcards.evaluation:q}")


rule scores:
    """Join every experiment's records."""
    input:
        [in_run(f"evaluations/{key}/scores.csv") for key in PLAN.evaluations],
        code("scores"),
    output:
        [in_run(f"{RECORD_FILES[name]}") for name in JOINED_RECORDS],
    log:
        in_run("logs/scores.log"),
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        digest=digest("scores"),
    shell:
        run_job("scores")


rule provenance:
    """Record versions, commit, config, data hashes, seeds, time and memory."""
    input:
        LAYOUT.result_files(),
        code("provenance"),
    output:
        in_run("provenance.json"),
    log:
        in_run("logs/provenance.log"),
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        digest=digest("provenance"),
    shell:
        run_job("provenance")
