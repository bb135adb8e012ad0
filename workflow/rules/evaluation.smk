rule evaluate:
    """Fit and test every kernel on every split of one data set and its features."""
    input:
        corpus_topics_and_shared_fits,
    output:
        [in_run(f"evaluations/{{evaluation}}/{file}") for file in RECORD_FILES.values()],
    log:
        in_run("logs/evaluate/{evaluation}.log"),
    benchmark:
        in_run("benchmarks/evaluate/{evaluation}.tsv")
    priority: longest_first
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=evaluation_memory,
        runtime=60,
    params:
        digest=digest("evaluate/{evaluation}"),
    message:
        "Scoring {wildcards.evaluation}"
    run:
        SESSION.run(f"evaluate/{wildcards.evaluation}", conda_env)


rule scores:
    """Join every experiment's records."""
    input:
        [in_run(f"evaluations/{key}/scores.csv") for key in PLAN.evaluations],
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
    message:
        "Joining the scores"
    run:
        SESSION.run("scores", conda_env)


rule provenance:
    """Record versions, commit, config, data hashes, seeds, time and memory."""
    input:
        LAYOUT.result_files(),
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
    message:
        "Recording the provenance"
    run:
        SESSION.run("provenance", conda_env)
