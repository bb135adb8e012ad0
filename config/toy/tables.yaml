tables:
  table1:
    kind: scores
    title: Table 1. Accuracy on LDA features
    experiments: [table1]
    columns: [tuning]
    mark_best: kernel
  headline:
    kind: headline
    title: TMK against the best of four baselines
    caption: The best baseline is picked by its test accuracy, which favours the baselines.
    experiments: [table1, table2, table3]
    a: {kernel: tmk}
    b: {kernel: [rbf, linear, poly, sigmoid]}
    sides: [TMK, best baseline]
  table4:
    kind: scores
    title: Table 4. Cross-validated accuracy over a fixed grid
    caption: The peak, average and standard deviation over the grid's points.
    experiments: [table4]
    rows: [dataset, kernel]
    columns: [measure]
    measures: [cv_score, grid_average, grid_deviation]
    mark_best: kernel
  clusters:
    kind: clusters
    title: MC2's clusters against the planted classes
    caption: The labels play no part in the fit.
    topics: [tagged/mc2, tagged/mc2-tags]
  fisher:
    kind: leaderboard
    title: Fisher kernels and their rivals, on one class against the rest
    caption: Tuned, at the larger training size.
    experiments: [fisher]
    where: {train_size: 120, tuning: tuned}
    measure: balanced_accuracy
  rivals:
    kind: differences
    title: Other kernels against TMK
    caption: All are tuned.
    experiments: [rivals, table1, table2]
    a: {experiment: rivals}
    b: {experiment: [table1, table2], kernel: tmk}
    sides: [Rival, TMK]
    rows: [dataset, kernel]
  best:
    kind: best
    title: The best that we can do
    caption: On each split, the features and kernel with the highest cross-validated accuracy.
    experiments: [table1, table2, figure8, table5, rivals]
    b: {experiment: [table1, table2], kernel: tmk, tuning: tuned}
    sides: [Best, TMK]
  datasets:
    kind: datasets
    title: The data sets
    datasets: [planted, tagged, digits]
  topic-models:
    kind: topic-models
    title: The topic models
    caption: Of HDP's two back ends, the one with the higher held-out likelihood is used.
    topics: [planted/lda3, planted/lda8, planted/hlda, planted/plsi, tagged/hdp, tagged/mc2-tags]
  search:
    kind: search
    title: The health of the parameter searches
    caption: An optimum on the edge of its grid suggests that a wider grid could do better.
    experiments: [table1, table2, table3]
