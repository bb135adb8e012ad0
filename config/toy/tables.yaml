tables:
  table1:
    kind: scores
    title: Table 1. Accuracy on LDA features
    caption: >-
      Default parameters are the paper's: LibSVM's own, and for TMK a width σ² equal to the number
      of features. Tuned ones are chosen by cross-validation on the training documents.
    experiments: [table1]
    where: {kernel: [tmk, rbf, linear, poly, sigmoid]}
    readings: [as-written, as-released]
    columns: [tuning, reading]
    mark_best: kernel
  headline:
    kind: headline
    title: TMK against the best of four baselines
    caption: The best baseline is picked by its test accuracy, which favours the baselines.
    experiments: [table1, table2, table3]
    a: {kernel: tmk}
    b: {kernel: [rbf, linear, poly, sigmoid]}
    sides: [TMK, best baseline]
  eigenvalues:
    kind: scores
    title: The least eigenvalue of TMK's Gram matrices
    caption: Each eigenvalue is given as a share of its matrix's largest.
    experiments: [table1]
    where: {kernel: tmk}
    measure: min_eigenvalue
    statistic: least
    columns: [tuning]
  table4:
    kind: scores
    title: Table 4. Cross-validated accuracy over a fixed grid
    caption: >-
      The columns give the best cross-validated accuracy over a grid of parameters, and the average
      and standard deviation over that grid.
    experiments: [table4]
    rows: [dataset, kernel]
    columns: [measure]
    measures: [cv_score, grid_average, grid_deviation]
    mark_best: kernel
  clusters:
    kind: clusters
    title: MC2's clusters against the planted classes
    caption: MC2 groups the documents into clusters without seeing their classes.
    topics: [tagged/mc2, tagged/mc2-tags]
  fisher:
    kind: leaderboard
    title: Fisher kernels and their rivals, on one class against the rest
    caption: Every method is tuned, at the larger training size.
    experiments: [fisher]
    where: {train_size: 120, tuning: tuned}
    measure: balanced_accuracy
  rivals:
    kind: differences
    title: Other kernels against TMK
    caption: Every kernel is tuned.
    experiments: [rivals, table1, table2]
    a: {experiment: rivals}
    b: {experiment: [table1, table2], kernel: tmk}
    sides: [This kernel, TMK]
    rows: [dataset, kernel]
  best:
    kind: best
    title: The best method that cross-validation finds
    caption: >-
      On each split, we pick the features and kernel with the highest cross-validated accuracy.
    experiments: [table1, table2, figure8, table5, rivals]
    b: {experiment: [table1, table2], kernel: tmk, tuning: tuned}
    sides: [The method picked, TMK]
  datasets:
    kind: datasets
    title: The data sets
    datasets: [planted, tagged, digits]
  topic-models:
    kind: topic-models
    title: The topic models
    caption: HDP, MC2 and hLDA infer their own number of topics.
    topics: [planted/lda3, planted/lda8, planted/hlda, planted/plsi, tagged/hdp, tagged/mc2-tags]
  search:
    kind: search
    title: How well the parameter searches worked
    caption: A search cross-validates every point of a grid of parameters.
    experiments: [table1, table2, table3]
  ensemble:
    kind: scores
    title: One topic model against an ensemble
    caption: >-
      The ensemble joins chains of 3 and 8 topics.
      TMK alone is the SVM. Every method is tuned on the training documents, and scored on all
      other documents, with the classes weighed alike. "Words" is TF-IDF with stop words kept.
    experiments: [ensemble]
    rows: [method]
    columns: [dataset]
    measure: held_out_accuracy
    mark_best: method
  multi-label:
    kind: leaderboard
    title: Several labels for a document
    experiments: [multi-label]
    measure: micro_f1
  few-labels:
    kind: scores
    title: Learning from few labels
    caption: >-
      A third of each class is set aside for testing, and nothing is fitted to it. The topics and LSA
      learn from all other documents, without their labels. The scores are balanced accuracies, and
      the columns give the labels per class.
    experiments: [few-labels]
    rows: [dataset, method]
    columns: [train_per_class]
    measure: balanced_accuracy
    mark_best: method
  choices: {kind: choices, title: The open choices}
  claims: {kind: claims, title: The claims and their verdicts, experiments: [table1]}
  diagnoses: {kind: diagnoses, title: A diagnosis of the invented numbers, experiments: [table1, fewer-rows]}
  consistency: {kind: consistency, title: Whether the invented numbers are possible}
