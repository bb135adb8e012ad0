keep-going: true  # one missing data set does not stop the others
rerun-incomplete: true
scheduler: greedy  # the jobs are alike, and the default solver costs more than it saves
