use rule _job as download with:
    """Find a data set's files in the mirror, or download and check them."""
    input:
        unpack(inputs("download/{source}")),
    output:
        receipt=path("receipt", "{source}"),
    log:
        path("log", "download/{source}"),
    priority: 2  # bad data should stop a run early
    localrule: True
    resources:
        mem_mb=500,
        runtime=60,
    params:
        **job_params("download/{source}"),
    message:
        "Finding the files of {wildcards.source}"


use rule _job as corpus with:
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
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        **job_params("corpus/{corpus}"),
    message:
        "Reading {wildcards.corpus}"


use rule _job as topics with:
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
    threads: 1  # the samplers repeat exactly only on one
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        **job_params("topics/{fit}"),
    message:
        "Fitting {wildcards.fit}"


use rule _job as evaluate with:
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
    resources:
        mem_mb=evaluation_memory,
        runtime=60,
    params:
        **job_params("evaluate/{evaluation}"),
    message:
        "Scoring {wildcards.evaluation}"


use rule _job as scores with:
    """Join the records of every evaluation."""
    input:
        unpack(inputs("scores")),
    output:
        **records(LAYOUT.run, JOINED_RECORDS),
    log:
        path("log", "scores"),
    params:
        **job_params("scores"),
    message:
        "Joining the scores"


use rule _job as provenance with:
    """Record versions, code, config, data hashes, seeds, time and memory."""
    input:
        unpack(inputs("provenance")),
    output:
        provenance=path("provenance"),
    log:
        path("log", "provenance"),
    params:
        **job_params("provenance"),
    message:
        "Recording the provenance"
