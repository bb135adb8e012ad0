rule evaluate:
    """Fit and test every kernel on every split of one data set and its features."""
    input:
        lambda wildcards: LAYOUT.fits_of(wildcards.evaluation),
        code("stages.evaluate"),
        corpus=lambda wildcards: f"{RUN}/cache/corpora/{evaluation(wildcards)['corpus']}.npz",
    output:
        **{name: f"{RUN}/evaluations/{{evaluation}}/{file}" for name, file in RECORD_FILES.items()},
    log:
        f"{RUN}/logs/evaluate/{{evaluation}}.log",
    benchmark:
        f"{RUN}/benchmarks/evaluate/{{evaluation}}.tsv"
    priority: longest_first
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=lambda wildcards: int(1000 * (2 + evaluation(wildcards)["memory_gb"])),
        runtime=60,
    params:
        job=evaluation,
    script:
        "../scripts/evaluate.py"


rule scores:
    """Join every experiment's records. Predictions, which are bulky, stay with their jobs."""
    input:
        expand(f"{RUN}/evaluations/{{key}}/scores.csv", key=PLAN.evaluations),
        code("stages.collect"),
    output:
        scores=f"{RUN}/scores.csv",
        costs=f"{RUN}/costs.csv",
        surfaces=f"{RUN}/surfaces.parquet",
    log:
        f"{RUN}/logs/scores.log",
    benchmark:
        f"{RUN}/benchmarks/scores.tsv"
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        folders=lambda wildcards: LAYOUT.folders(list(config["experiments"])),
    script:
        "../scripts/collect.py"


rule provenance:
    """Record versions, commit, config, data hashes, seeds, time and memory."""
    input:
        LAYOUT.result_files(),
        code("report.provenance"),
    output:
        f"{RUN}/provenance.json",
    log:
        f"{RUN}/logs/provenance.log",
    benchmark:
        f"{RUN}/benchmarks/provenance.tsv"
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        results=lambda wildcards: LAYOUT.results(),
        jobs=[
            *(f"corpus/{key}" for key in PLAN.corpora),
            *(f"topics/{key}" for key in PLAN.topics),
            *(f"evaluate/{key}" for key in PLAN.evaluations),
        ],
    script:
        "../scripts/provenance.py"
