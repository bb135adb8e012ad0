# One figure of each kind. Embedding TrueType fonts would take longer than drawing them.
figures:
  leads:
    kind: leads
    truetype: false
    title: TMK's lead over the best baseline
    caption: Lines are 95% intervals, and a dot is hollow if its interval includes zero.
    experiments: &main [table1, table2, table3]
    leads:
      - title: Every kernel tuned
        experiments: *main
        a: {kernel: tmk, tuning: tuned}
        b: {kernel: [rbf, linear, poly, sigmoid], tuning: tuned}
  figure1:
    kind: plates
    truetype: false
    title: Figures 1 and 2. The topic models
    caption: Observed variables are shaded, and hyperparameters have no circle.
    models: [lda, hdp, mc2]
  figure3:
    kind: top-words
    truetype: false
    view: clouds
    title: Figure 3. Topics learnt by LDA
    caption: >-
      These are the largest topics of a corpus of made-up words. The percentage is a topic's mean
      share of a document.
    topics: [planted/lda8]
    most: 3
  figure4:
    kind: proportions
    truetype: false
    title: Figure 4. Two documents as LDA features
    caption: The bars are the topic proportions of one document from each of two classes.
    topics: [planted/lda8]
  figure5b:
    kind: curves
    truetype: false
    title: Figure 5b. Accuracy against the training size
    caption: >-
      Points show the mean test accuracy, and whiskers its standard deviation over the splits.
      Default parameters are the paper's, and tuned ones are chosen by cross-validation on the
      training documents.
    experiments: [figure5b]
    x: train_per_class
    panels: tuning
  figure8:
    kind: bars
    truetype: false
    title: Figure 8. MC2's features with and without tags
    caption: Bars show the mean test accuracy, and whiskers its standard deviation over the splits.
    experiments: [figure8]
    panels: tuning
  figure9:
    kind: images
    truetype: false
    title: Figure 9. Digits
    caption: The classifiers read each image as its pixel intensities, with no topic model.
    datasets: [digits]
  figure10:
    kind: surfaces
    truetype: false
    title: Figure 10. TMK's accuracy over its parameters
    caption: >-
      Height is the cross-validated accuracy, averaged over the splits. A star marks each peak.
    experiments: [table2, table3]
    where: {kernel: tmk}
  fisher-bounds:
    kind: bounds
    truetype: false
    title: Bounds beside the observed error
    caption: >-
      Each mark is a mean over the splits. Both bounds are upper estimates of the test error, so
      past the dotted line at 100% they say nothing.
    experiments: [fisher]
    where: {tuning: tuned}
  hlda-tree:
    kind: tree
    truetype: false
    title: The topic tree learnt by hLDA
    caption: Each topic has its likeliest words and the number of documents that pass through it.
    topics: [planted/hlda]
  traces:
    kind: traces
    truetype: false
    title: How the topic models settle
    caption: >-
      Each line is a model's log likelihood per word as fitting goes on. The first sweep is off the
      scale. MC2's likelihood dips when it begins to cluster the documents.
    topics: [planted/lda8, tagged/hdp, tagged/mc2-tags]
  landmarks:
    kind: time
    truetype: false
    title: Accuracy against time, exact and approximate
    caption: >-
      TMK has the median width. The approximation compares each image with a few landmark images,
      and is labelled with their number.
    experiments: [landmarks]
  critical-difference:
    kind: critical-difference
    truetype: false
    title: The kernels' ranks over the data sets
    caption: A thick bar joins tuned kernels that the tests cannot tell apart at the 5% level.
    experiments: [table1, table2, rivals]
    where:
      tuning: tuned
      kernel: [tmk, tmk-sqrt, hellinger, chi2, intersection, rbf, linear, tfidf, tmk+tfidf]
  leaderboard:
    kind: leaderboard
    truetype: false
    title: Every kernel on one corpus
    caption: Mean test accuracy, with a 95% interval that allows for the overlap of the splits.
    experiments: [table1, rivals]
    where: {dataset: planted, tuning: tuned}
  confusion:
    kind: confusion
    truetype: false
    title: The best kernel's mistakes on the digits
    caption: >-
      Each cell is the share of a true class that was given a predicted class, over all splits.
    experiments: [table3]
  ensemble:
    kind: bars
    truetype: false
    title: One topic model against an ensemble
    caption: >-
      Bars show the mean accuracy on all documents that were not trained on, and whiskers its standard
      deviation over the splits. TMK alone is the SVM.
    experiments: [ensemble]
    where: {kernel: [tmk, ridge/tmk]}
    measure: held_out_accuracy
  few-labels:
    kind: curves
    truetype: false
    title: Accuracy against the number of labels
    caption: >-
      Points show the mean balanced accuracy on documents that no topic model has seen, and whiskers
      its standard deviation over the splits.
    experiments: [few-labels]
    x: train_per_class
    measure: balanced_accuracy
  specification:
    kind: specification
    title: Two claims under every reading
    caption: >-
      Each dot is a claim's least favourable effect under one reading, with its 95% interval. The dots below
      mark that reading's options.
    experiments: [specification]
    claims: [best-default, best-tuned]
  lead-curves:
    kind: lead-curves
    truetype: false
    title: RBF against TMK, as labels grow
    experiments: [figure5b]
    leads:
      - {title: Accuracy less TMK's, experiments: [figure5b], where: {tuning: tuned}, a: {kernel: rbf}, b: {kernel: tmk}}
  widths:
    kind: widths
    truetype: false
    title: TMK at the paper's width and at a tuned one
    experiments: [table1]
    leads:
      - &width
        title: The paper's width
        experiments: [table1]
        a: {kernel: tmk, tuning: default}
        b: {kernel: [rbf, linear], tuning: default}
      - {<<: *width, title: A tuned width, a: {kernel: tmk, tuning: tuned}}
