# Written by tmk compare (9e4796378d 4f53cda18c). Edit it and run the command again: edits are kept.
title: Which method suits posts.csv?
results: .
seed: 0
batches: 2
headline: leaderboard
datasets:
  data:
    path: ../posts.csv
    title: posts.csv
    options: {}
    text: {}
    min_class_size: 1
pruning: {min_documents: 1, max_share: 1.0, max_words: 30000}
features:
  lda10:
    model: lda
    options: {n_topics: 10, sweeps: 200}
    title: 10 LDA topics
  lda5:
    model: lda
    options: {n_topics: 5, sweeps: 200}
    title: 5 LDA topics
  lda20:
    model: lda
    options: {n_topics: 20, sweeps: 200}
    title: 20 LDA topics
  ensemble:
    kind: ensemble
    of: [lda10, lda5, lda20]
    title: the ensemble
protocol:
  sampling: folds
  splits: 5
  topics_see_test: false
  tunings: [tuned]
  scoring: f1_macro
  class_weight: balanced
  search_rows: 1500
experiments:
  compare:
    runs:
    - dataset: data
      features: lda10
      kernels: [tmk, hellinger, rbf, linear, fisher, tmk+tfidf]
      job_per_split: false
    - dataset: data
      features: raw
      kernels: [tfidf-linear, naive-bayes, majority]
    - dataset: data
      features: ensemble
      kernels: [auto]
      job_per_split: false
tables:
  leaderboard:
    kind: leaderboard
    title: Leaderboard
    experiments: [compare]
    measure: macro_f1
  per-class:
    kind: per-class
    title: The recommended method on each class
    caption: Precision is the share of a class's predictions that are right. Recall
      is the share of its documents that are found. F1 is their harmonic mean.
    experiments: [compare]
    measure: macro_f1
  corpus:
    kind: datasets
    title: The corpus
    datasets: [data]
  top-words:
    title: The likeliest words of each topic
    kind: top-words
    topics: [data/lda10]
    caption: These topics were fitted without the documents of the first fold.
figures:
  leaderboard:
    kind: leaderboard
    title: Scores with their intervals
    experiments: [compare]
    measure: macro_f1
  confusion:
    kind: confusion
    title: Which classes the recommended method confuses
    caption: Each row shows how the documents of one class were labelled, in percent.
      Right answers lie on the diagonal.
    experiments: [compare]
    measure: macro_f1
  top-words:
    title: The largest topics
    kind: top-words
    topics: [data/lda10]
    caption: These topics were fitted without the documents of the first fold.
report:
  recommend: leaderboard
  sections:
  - title: How the methods compare
    text: The documents are cut into {folds} folds. Each method is tested on each
      fold in turn, after being trained and tuned on the other folds. Macro F1 gives
      every class the same weight, and is 100% when every document gets its own label.
    show: [leaderboard]
  - title: Class by class
    show: [per-class, confusion]
  - title: Topics
    show: [top-words]
  - title: The corpus and the searches
    appendix: true
    show: [corpus]
    surfaces: {compare: ''}
  numbers:
    folds: {setting: protocol.splits}
