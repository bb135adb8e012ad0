keep-going: true  # one missing data set does not stop the others
rerun-incomplete: true
nolock: true  # the workflow takes a lock of its own, which a killed run does not leave behind
scheduler: greedy  # the jobs are alike, and the default solver costs more than it saves
# Snakemake plans again once in this span for every job that has finished. At its default of a
# second, that grows to half a core. It may also wait this long before it exits.
max-jobs-per-timespan: 1000/10s
