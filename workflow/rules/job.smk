rule _job:
    """Not a target: every other rule inherits this environment, these limits and this action."""
    log:
        path("log", "job"),
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=1000,
        runtime=5,
    run:
        SESSION.run(params.job, input, output, log[0], conda_env)


onsuccess:
    print(SESSION.summary())


onerror:
    print(SESSION.failure(), file=sys.stderr)
