# Every stage of the pipeline on built-in data, with no download.
title: Toy run
notice: >-
  This is no reproduction. It runs every stage on synthetic corpora with planted topics and on
  small digits, and its "published" numbers are invented. It says nothing about the papers.
results: results/toy
seed: 1
headline: table1
published: config/toy/published.csv
include: [config/toy/tables.yaml, config/toy/figures.yaml, config/toy/claims.yaml, config/toy/report.yaml]

datasets:
  planted:
    loader: planted
    options: {classes: 4, per_class: 80, topics: 8, length: 40, separation: 1.5}
    title: Planted texts
    standing: synthetic
  planted-one: {of: planted, task: class1, title: "Planted texts, one class", standing: synthetic}
  tagged:
    loader: planted
    options: {classes: 4, per_class: 80, topics: 8, words: 60, length: 10, separation: 1.5, tags: 3}
    title: Planted texts with tags
    standing: synthetic
  planted-sets: {loader: planted-sets, title: Planted texts with several labels, standing: synthetic}
  digits:
    loader: digits
    title: 8 × 8 digits
    standing: stand-in
    note: scikit-learn's bundled digits stand in for MNIST.

features:
  lda3: {model: lda, options: {n_topics: 3, sweeps: 200}, title: 3 LDA topics}
  lda8: {model: lda, options: {n_topics: 8, sweeps: 200}, title: 8 LDA topics}
  lda8-sample: {of: lda8, take: sample}
  ensemble: {kind: ensemble, of: [lda3, lda8], title: the ensemble}
  lsa: {kind: lsa, options: {dimensions: 8}, title: LSA}
  hdp: {model: [hdp, direct-hdp], options: {sweeps: 100}, title: HDP}
  mc2: {model: mc2, options: {sweeps: 100}, title: MC2 without tags}
  mc2-tags: {model: mc2, context: true, options: {sweeps: 100}, title: MC2 with tags}
  raw+hdp: {blocks: {raw: 1, hdp: 1}, title: Raw + HDP}
  dirichlet: {of: lda8, take: dirichlet, title: Posterior Dirichlet}
  gamma-score: {of: lda8, take: gamma-score, options: {steps: 2}, title: Gamma score}
  hlda: {model: hlda, options: {sweeps: 100}, title: hLDA}
  plsi: {model: plsi, options: {n_topics: 8}, title: 8 pLSI topics}

protocol:
  kernels: [tmk, rbf, linear, poly, sigmoid]
  sampling: per-class
  train: 20
  test: 30
  splits: 3
  default_width: dimension
  topics_see_test: true

choices:
  form:
    title: TMK's form
    text: The kernel can use the divergence, or its square root.
    options:
      equation-2: {title: equation 2}
      square-root: {title: square root, where: {kernel: tmk}, kernels: {tmk: tmk-sqrt}}
  multiclass:
    title: the multiclass scheme
    text: One machine can be trained for each pair of classes, or for each class against the rest.
    options:
      one-vs-one: {}
      one-vs-rest: {protocol: {multiclass: ovr}}
  proportions:
    title: how proportions are estimated
    text: They can be inferred from the fitted topics, or counted in the sampler's last draw.
    options:
      fold-in: {}
      last-sample: {title: last Gibbs sample, where: {features: lda8}, features: {lda8: lda8-sample}}
readings:
  as-released: {form: square-root, multiclass: one-vs-rest}
diagnoses:
  fewer-rows:
    title: Train on 5 documents a class
    explains: {experiment: table1}
    by: {experiment: fewer-rows, train_per_class: 5}

experiments:
  table1:
    chains: 3
    kernels: [tmk, rbf, linear, poly, sigmoid, fisher]
    spectrum: [tmk]
    runs: [{dataset: planted, features: lda8}]
  figure5a:
    kernels: [tmk, rbf]
    runs: [{dataset: planted, features: [lda3, lda8]}]
  figure5b:
    kernels: [tmk, rbf]
    train: [5, 15, 45]
    runs: [{dataset: planted, features: lda8}]
  table2:
    runs: [{dataset: tagged, features: hdp}]
  figure8:
    runs: [{dataset: tagged, features: [mc2, mc2-tags]}]
  table3:
    kernels: [tmk, tmk-unscaled, rbf, linear, poly, sigmoid]
    runs: [{dataset: digits, features: raw}]
  table4:
    tunings: [tuned]
    runs:
      - dataset: tagged
        features: hdp
        kernels: [tmk, rbf]
        grid:
          tmk: {C: &C [0.015625, 0.25, 4, 64, 1024], sigma2: [1, 4, 16, 64, 256]}
          rbf: {C: *C, gamma: [0.001953125, 0.0078125, 0.03125, 0.125, 0.5]}
  table5:
    runs: [{dataset: tagged, features: [raw, raw+hdp, context]}]
  as-released:
    rereads: [{where: {experiment: table1, kernel: &five [tmk, rbf, linear, poly, sigmoid]}, under: as-released}]
  specification:
    rereads:
      - {where: {experiment: table1, kernel: *five, tuning: default}, under: all-changes}
      - {where: {experiment: table1, kernel: *five, tuning: tuned}, under: one-change}
  fewer-rows:
    diagnosis: true
    kernels: [tmk, rbf]
    train: 5
    runs: [{dataset: planted, features: lda8}]
  fisher:
    sampling: total
    train: [60, 120]
    diagnostics: true
    default_width: median
    ngrams: 2
    runs:
      - {dataset: planted-one, features: [dirichlet, gamma-score], kernels: [linear]}
      - {dataset: planted-one, features: lda8, kernels: [fisher, tmk, fisher+tfidf, tfidf, majority]}
      - {dataset: planted-one, features: hlda, kernels: [fisher-hlda]}
      - {dataset: planted-one, features: plsi, kernels: [fisher-plsi]}
  rivals:
    tunings: [tuned]
    kernels: [tmk-sqrt, hellinger, chi2, intersection, tfidf, tmk+tfidf]
    runs: [{dataset: planted, features: lda8}, {dataset: tagged, features: hdp}]
  landmarks:
    tunings: [default]
    kernels: [tmk]
    default_width: median
    train: 100
    runs:
      - {dataset: digits, features: raw, variant: "100", approximate: true, landmarks: 100}
      - {dataset: digits, features: raw, variant: exact}
  ensemble:
    tunings: [tuned]
    kernels: [tmk, ridge/tmk]
    runs:
      - {dataset: planted, features: [lda3, lda8]}
      - {dataset: planted, features: ensemble, kernels: [tmk, ridge/tmk, ridge/tmk+cosine@words]}
  few-labels:
    tunings: [tuned]
    sampling: pool
    topics_see_test: false
    train: [5, 15]
    runs:
      - {dataset: planted, features: ensemble, kernels: [ridge/tmk, auto]}
      - {dataset: planted, features: lsa, kernels: [ridge/cosine]}
      - {dataset: planted, features: raw, kernels: [tfidf-linear, naive-bayes]}
  multi-label:
    tunings: [tuned]
    sampling: folds
    multiclass: ovr
    chains: 1
    runs:
      - {dataset: planted-sets, features: lda8, kernels: [tmk, ridge/tmk]}
      - {dataset: planted-sets, features: raw, kernels: [tfidf-linear]}
