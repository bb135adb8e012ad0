# One figure of each kind.
figures:
  figure1:
    kind: plates
    title: Figures 1 and 2. The topic models
    caption: Observed variables are shaded, and hyperparameters have no circle.
    models: [lda, hdp, mc2]
  figure3:
    kind: top-words
    view: clouds
    title: Figure 3. Topics learnt by LDA
    caption: The largest topics of a corpus of made-up words, each with its mean share of a document.
    topics: [planted/lda8]
    most: 3
  figure4:
    kind: proportions
    title: Figure 4. Two documents as LDA features
    caption: The topic proportions of the first document of each of the first two classes.
    topics: [planted/lda8]
  figure5b:
    kind: curves
    title: Figure 5b. Accuracy against the training size
    caption: Mean test accuracy and its standard deviation over the splits.
    experiments: [figure5b]
    x: train_per_class
    panels: tuning
  figure8:
    kind: bars
    title: Figure 8. MC2's features with and without context
    caption: Mean test accuracy and its standard deviation over the splits.
    experiments: [figure8]
    panels: tuning
  figure9:
    kind: images
    title: Figure 9. Digits
    caption: The images that are classified by their raw pixels.
    datasets: [digits]
  figure10:
    kind: surfaces
    title: Figure 10. TMK's accuracy over its parameters
    caption: Cross-validated accuracy, averaged over the splits. A star marks each peak.
    experiments: [table2, table3]
    where: {kernel: tmk}
  fisher-bounds:
    kind: bounds
    title: Bounds beside the observed error
    caption: Means over the splits. Past the dotted line a bound says nothing.
    experiments: [fisher]
    where: {tuning: tuned}
  hlda-tree:
    kind: tree
    title: The topic tree learnt by hLDA
    caption: Each topic has its likeliest words and the number of documents that pass through it.
    topics: [planted/hlda]
  traces:
    kind: traces
    title: Likelihood traces of the topic models
    caption: Each sampler's log likelihood per token. The first sweep is off the scale.
    topics: [planted/lda8, tagged/hdp, tagged/mc2-tags]
  landmarks:
    kind: time
    title: Accuracy against time, exact and approximate
    caption: The approximation is labelled with its number of landmarks.
    experiments: [landmarks]
  critical-difference:
    kind: critical-difference
    title: The kernels' ranks over the data sets
    caption: A thick bar joins tuned kernels that the tests cannot tell apart at the 5% level.
    experiments: [table1, table2, rivals]
    where:
      tuning: tuned
      kernel: [tmk, tmk-sqrt, hellinger, chi2, intersection, rbf, linear, tfidf, tmk+tfidf]
  leaderboard:
    kind: leaderboard
    title: Every kernel on one corpus
    caption: Mean test accuracy, with a 95% interval that allows for the overlap of the splits.
    experiments: [table1, rivals]
    where: {dataset: planted, tuning: tuned}
  confusion:
    kind: confusion
    title: The best kernel's mistakes on the digits
    caption: The share of each true class that went to each predicted class, over all splits.
    experiments: [table3]
