keep-going: true  # one missing data set does not stop the others
rerun-incomplete: true
nolock: true  # the workflow takes a lock of its own, which a killed run does not leave behind
scheduler: greedy  # the jobs are alike, and the default solver costs more than it saves
force-use-threads: true  # a job only waits for its worker, so it needs no Snakemake of its own
quiet: [host, reason]  # a reason lists every file; `--quiet host` shows them
# Snakemake plans again once in this span for every job that has finished, which at its default of a
# second takes much of a core. It also waits this long before it exits.
max-jobs-per-timespan: 1000/10s
