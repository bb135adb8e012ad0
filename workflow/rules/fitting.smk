rule download:
    """Find a data set's files in the mirror, or download and check them."""
    input:
        unpack(inputs("download/{source}")),
    output:
        receipt=path("receipt", "{source}"),
    log:
        path("log", "download/{source}"),
    priority: 2  # bad data should stop a run early
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=60,
    params:
        digest=digest("download/{source}"),
    message:
        "Finding the files of {wildcards.source}"
    run:
        SESSION.run(f"download/{wildcards.source}", input, output, log[0], conda_env)


rule corpus:
    """Read a data set, and count its words."""
    input:
        unpack(inputs("corpus/{corpus}")),
    output:
        corpus=path("corpus", "{corpus}"),
        summary=path("corpus_summary", "{corpus}"),
    log:
        path("log", "corpus/{corpus}"),
    benchmark:
        path("benchmark", "corpus/{corpus}")
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        digest=digest("corpus/{corpus}"),
    message:
        "Reading {wildcards.corpus}"
    run:
        SESSION.run(f"corpus/{wildcards.corpus}", input, output, log[0], conda_env)


rule topics:
    """Fit one chain of a topic model to a corpus, and fold in every document."""
    input:
        unpack(inputs("topics/{fit}")),
    output:
        fit=path("fit", "{fit}"),
        summary=path("fit_summary", "{fit}"),
    log:
        path("log", "topics/{fit}"),
    benchmark:
        path("benchmark", "topics/{fit}")
    priority: 1  # the longest paths through the graph start here
    conda:
        ENVIRONMENT
    threads: 1  # the samplers repeat exactly only on one
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        digest=digest("topics/{fit}"),
    message:
        "Fitting {wildcards.fit}"
    run:
        SESSION.run(f"topics/{wildcards.fit}", input, output, log[0], conda_env)


rule evaluate:
    """Fit and test every kernel on every split of one corpus and its features."""
    input:
        unpack(inputs("evaluate/{evaluation}")),
    output:
        **records(path("evaluation", "{evaluation}"), RECORD_FILES),
    log:
        path("log", "evaluate/{evaluation}"),
    benchmark:
        path("benchmark", "evaluate/{evaluation}")
    priority: longest_first
    conda:
        ENVIRONMENT
    resources:
        mem_mb=evaluation_memory,
        runtime=60,
    params:
        digest=digest("evaluate/{evaluation}"),
    message:
        "Scoring {wildcards.evaluation}"
    run:
        SESSION.run(f"evaluate/{wildcards.evaluation}", input, output, log[0], conda_env)


rule scores:
    """Join the records of every evaluation."""
    input:
        unpack(inputs("scores")),
    output:
        **records(LAYOUT.run, JOINED_RECORDS),
    log:
        path("log", "scores"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        digest=digest("scores"),
    message:
        "Joining the scores"
    run:
        SESSION.run("scores", input, output, log[0], conda_env)


rule provenance:
    """Record versions, code, config, data hashes, seeds, time and memory."""
    input:
        unpack(inputs("provenance")),
    output:
        provenance=path("provenance"),
    log:
        path("log", "provenance"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        digest=digest("provenance"),
    message:
        "Recording the provenance"
    run:
        SESSION.run("provenance", input, output, log[0], conda_env)
