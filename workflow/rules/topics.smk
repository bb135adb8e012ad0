rule topics:
    """Fit a topic model, and fold in every document."""
    input:
        lambda wildcards: LAYOUT.topic_code(wildcards.fit),
        corpus=lambda wildcards: f"{RUN}/cache/corpora/{PLAN.topics[wildcards.fit]['corpus']}.npz",
    output:
        fit=f"{RUN}/cache/topics/{{fit}}.npz",
        summary=f"{RUN}/topics/{{fit}}.json",
    log:
        f"{RUN}/logs/topics/{{fit}}.log",
    benchmark:
        f"{RUN}/benchmarks/topics/{{fit}}.tsv"
    priority: 1  # the longest chains start here
    conda:
        "../../envs/environment.yaml"
    threads: 1  # the samplers repeat exactly only on one
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        job=lambda wildcards: PLAN.topics[wildcards.fit],
        # Only checked, so a change must refit nothing. Snakemake tracks no function of `input`.
        splittings=lambda wildcards, input: PLAN.splittings_of(wildcards.fit),
    script:
        "../scripts/topics.py"
