# Both papers. config/README.md explains every key.
title: Topic-model kernels, reproduced
results: results/paper
seed: 2027
headline: table1
published: config/published.csv
include: [
  config/readings.yaml, config/diagnoses.yaml, config/claims.yaml, config/tables.yaml,
  config/figures.yaml, config/report.yaml, config/findings.yaml, config/article.yaml,
]

text: {stop_words: english, min_length: 2}

datasets:
  livejournal:
    loader: livejournal
    title: LiveJournal
    note: The authors' own LDA features, but only 2,000 of their 8,758 posts, and no text.
  reddit:
    loader: reddit
    options: {communities: config/reddit-communities.csv, per_community: 88, min_words: 50}
    pruning: &words {min_documents: 5, max_share: 0.5}
    title: Reddit
    standing: stand-in
    note: Stands in for the unpublished LiveJournal text, with as many communities and categories.
  reuters:
    loader: reuters
    options: {classes: 10}
    pruning: *words
    title: Reuters
    note: The ten largest single-topic classes. The paper does not say which ten it used.
  labelme:
    loader: labelme
    options: {tags: 30}
    repeats: false  # two photographs with the same few tags are still two photographs
    title: LabelMe
    note: The paper's images, with the SIFT Flow label set in place of free tags.
  nuswide:
    loader: nuswide
    options: {per_class: 205}
    title: NUS-WIDE
    standing: stand-in
    note: >-
      Ten concepts stand in for the paper's 13 animals. Labels are inferred from the files' layout,
      and the tags very probably include the concept's own name.
  mnist:
    loader: mnist
    options: {full_ink: 255}
    title: MNIST
  reuters-8000:
    loader: reuters-first
    options: {documents: 8000, tasks: [earn, grain, usa]}
    pruning: *words
    title: Reuters, first 8,000
    note: The slides do not say which 8,000 documents they used.
  reuters-earn: {of: reuters-8000, task: earn, title: Reuters earn}
  reuters-grain: {of: reuters-8000, task: grain, title: Reuters grain}
  reuters-usa: {of: reuters-8000, task: usa, title: Reuters usa}
  20newsgroups:
    loader: 20newsgroups
    pruning: *words
    title: 20 Newsgroups
    note: >-
      Posts split by date as Rennie did (Lang 1995). They keep their headers, which say much of the
      class by themselves, so scores here are higher than on the posts' bodies alone.
  r8:
    loader: r8
    pruning: *words
    title: R8
    note: >-
      Eight classes of Reuters stories, as Cardoso-Cachopo chose them. They are a part of the paper's
      Reuters, so R8 is not wholly new data.
  ohsumed:
    loader: ohsumed
    pruning: *words
    title: Ohsumed
    note: Medical abstracts (Hersh et al. 1994), in the subset of Yao et al. (2019).
  mr:
    loader: mr
    pruning: *words
    title: MR
    note: Sentences of film reviews (Pang and Lee 2005), split as by Tang et al. (2015).
  trec:
    loader: trec
    text: {stop_words: null}
    pruning: {min_documents: 5}
    title: TREC
    note: >-
      Questions in six coarse classes (Li and Roth 2002). It keeps its common words, since "who" and
      "where" are what tells the classes apart.
  banking77:
    loader: banking77
    pruning: *words
    title: Banking77
    note: Questions to a bank (Casanueva et al. 2020).
  reuters-modapte:
    loader: reuters-modapte
    pruning: *words
    title: Reuters, ModApte
    note: The split of Apté, Damerau and Weiss (1994), with the 90 topics that occur on both sides.
  goemotions:
    loader: goemotions
    pruning: *words
    title: GoEmotions
    note: Reddit comments, which raters labelled with 28 emotions (Demszky et al. 2020).

# The sweeps of LDA and HDP are the paper's. MC2 gets as many as HDP.
features:
  lda6: {model: lda, options: {n_topics: 6, sweeps: 1000}, title: 6 LDA topics}
  lda10: {model: lda, options: {n_topics: 10, sweeps: 1000}, title: 10 LDA topics}
  lda20: {model: lda, options: {n_topics: 20, sweeps: 1000}, title: 20 LDA topics}
  lda50: {model: lda, options: {n_topics: 50, sweeps: 1000}, title: 50 LDA topics}
  hdp: {model: hdp, options: {sweeps: 500}, title: HDP}
  mc2: {model: mc2, options: {sweeps: 500}, title: MC2 without tags}
  mc2-tags: {model: mc2, context: true, options: {sweeps: 500}, title: MC2 with tags}
  raw+hdp: {blocks: {raw: 1, hdp: 1}, title: Raw + HDP}
  raw+mc2: {blocks: {raw: 1, mc2: 1}, title: Raw + MC2 without tags}
  raw+mc2-tags: {blocks: {raw: 1, mc2-tags: 1}, title: Raw + MC2 with tags}
  dirichlet: {of: lda50, take: dirichlet, title: Posterior Dirichlet}
  gamma-score: {of: lda50, take: gamma-score, options: {steps: 50}, title: Gamma score}
  hlda: {model: hlda, title: hLDA}
  plsi: {model: plsi, options: {n_topics: 50}, title: 50 pLSI topics}
  # For the other readings, in readings.yaml.
  lda100: {model: lda, options: {n_topics: 100, sweeps: 1000}, title: 100 LDA topics}
  hdp-direct: {model: direct-hdp, options: {sweeps: 500}, title: "HDP, direct assignment"}
  lda6-sample: {of: lda6, take: sample}
  lda10-sample: {of: lda10, take: sample}
  lda20-sample: {of: lda20, take: sample}
  lda50-sample: {of: lda50, take: sample}
  hdp-sample: {of: hdp, take: sample}
  mc2-sample: {of: mc2, take: sample}
  mc2-tags-sample: {of: mc2-tags, take: sample}
  gamma-0: {of: lda50, take: gamma-score, options: {steps: 0}}
  gamma-1: {of: lda50, take: gamma-score, options: {steps: 1}}
  gamma-2: {of: lda50, take: gamma-score, options: {steps: 2}}
  gamma-5: {of: lda50, take: gamma-score, options: {steps: 5}}
  gamma-10: {of: lda50, take: gamma-score, options: {steps: 10}}
  # For our own studies.
  lda20-gensim: {model: lda, options: {n_topics: 20, backend: gensim}, title: "20 LDA topics, gensim"}
  cvb20: {model: lda, options: {n_topics: 20, backend: cvb}, title: 20 LDA topics by CVB}
  cvb50: {model: lda, options: {n_topics: 50, backend: cvb}, title: 50 LDA topics by CVB}
  cvb100: {model: lda, options: {n_topics: 100, backend: cvb}, title: 100 LDA topics by CVB}
  cvb170: {model: lda, options: {n_topics: 170, backend: cvb}, title: 170 LDA topics by CVB}
  ensemble: {kind: ensemble, of: [cvb20, cvb50, cvb100], title: the ensemble}
  # The stored results used the full weights. Without `file`, a faster, quantized model is taken.
  embeddings: {kind: embeddings, options: {file: onnx/model.onnx}, title: Sentence embeddings}
  all-words: {kind: ngrams, options: {longest: 1, keep_stop_words: true}, title: All words}

protocol:
  kernels: [tmk, rbf, linear, poly, sigmoid]
  sampling: per-class
  train: 100
  test: 100
  splits: 10
  folds: 3
  multiclass: ovo
  default_width: dimension
  topics_see_test: true
  chains: 5  # but one for each split in Tables 1 and 2, and three for the costly NUS-WIDE models

experiments:
  # The Topic Model Kernel paper
  table1:
    chains: 10
    spectrum: [tmk]
    runs:
      - {dataset: livejournal, features: raw}
      - {dataset: reddit, features: lda50}
      - {dataset: reuters, features: lda20, test: 10}
  figure5a:
    kernels: [tmk, rbf, linear]
    runs: [{dataset: reddit, features: [lda6, lda10, lda20, lda50]}]
  figure5b:
    kernels: [tmk, rbf, linear]
    train: [10, 25, 50, 100, 200, 400]
    runs: [{dataset: reddit, features: lda50}]
  table2:
    chains: 10
    spectrum: [tmk]
    runs: [{dataset: labelme, features: hdp}]
  figure8:
    chains: 3
    test: 50
    runs: [{dataset: nuswide, features: [mc2, mc2-tags]}]
  table3:
    spectrum: [tmk]
    runs: [{dataset: mnist, features: raw}]
  table4:
    # The authors' grid; table2 and table3 search ours. They give no grid for the baselines, which
    # get the same C, and as many values of gamma at the same spacing around LibSVM's default.
    tunings: [tuned]
    runs: &table4
      - dataset: labelme
        features: hdp
        chains: 10
        grid:
          tmk: &authors-tmk
            C: &C [0.000244140625, 0.0009765625, 0.00390625, 0.015625, 0.0625, 0.25, 1, 4, 16, 64, 256, 1024]
            sigma2: [1, 4, 16, 64, 256]
          linear: {C: *C}
          rbf: &labelme {C: *C, gamma: [0.001953125, 0.0078125, 0.03125, 0.125, 0.5]}
          poly: {<<: *labelme, degree: [3], coef0: [0]}
          sigmoid: {<<: *labelme, coef0: [0]}
      - dataset: mnist
        features: raw
        grid:
          tmk: *authors-tmk
          linear: {C: *C}
          rbf: &mnist {C: *C, gamma: [0.00006103515625, 0.000244140625, 0.0009765625, 0.00390625, 0.015625]}
          poly: {<<: *mnist, degree: [3], coef0: [0]}
          sigmoid: {<<: *mnist, coef0: [0]}
  table5:
    chains: 3
    test: 50
    runs:
      - dataset: nuswide
        features: [raw, hdp, mc2, mc2-tags, raw+hdp, raw+mc2, raw+mc2-tags]
  authors-split:
    sampling: given
    chains: 1
    kernels: [tmk]
    tunings: [default]
    runs: [{dataset: livejournal, features: raw}]
  as-released:
    rereads:
      - where: {experiment: [table1, table2, table3, table4, figure8, table5, authors-split]}
        under: as-released
      - where: {experiment: [figure5a, figure5b], kernel: tmk, tuning: tuned}
        under: as-released

  # The slides on Fisher kernels
  fisher:
    sampling: total
    train: [400, 800, 1200, 1600, 2000]
    diagnostics: true
    default_width: median
    ngrams: 2
    runs:
      - dataset: &tasks [reuters-earn, reuters-grain, reuters-usa]
        features: [dirichlet, gamma-score]
        kernels: [linear]
      - {dataset: *tasks, features: lda50, kernels: [fisher, fisher+tfidf], tunings: [tuned]}
      - {dataset: *tasks, features: hlda, kernels: [fisher-hlda], tunings: [tuned]}
      - {dataset: *tasks, features: plsi, kernels: [fisher-plsi], tunings: [tuned]}
      - {dataset: *tasks, features: raw, kernels: [tfidf, majority], tunings: [tuned]}

  # What the papers did not ask. Splits and chains are those above, so every comparison is paired.
  rivals:
    extra: true
    tunings: [tuned]
    kernels: [tmk-sqrt, hellinger, chi2, intersection, symmetric-kl, tfidf, tmk+tfidf]
    runs:
      - dataset: livejournal
        features: raw
        kernels: &no-counts [tmk-sqrt, hellinger, chi2, intersection, symmetric-kl]
      - &reddit {dataset: reddit, features: lda50, chains: 10}
      - &reuters {dataset: reuters, features: lda20, test: 10, chains: 10}
      - &labelme-hdp {dataset: labelme, features: hdp, chains: 10}
      - &nuswide {dataset: nuswide, features: mc2-tags, test: 50, chains: 3}
      - {dataset: mnist, features: raw, kernels: *no-counts}
      - {dataset: nuswide, features: context, test: 50, kernels: [tmk]}
  other-kernels:
    extra: true
    tunings: [tuned]
    kernels: [inverse-multiquadric, power, spline, cauchy, laplacian, exponential]
    runs: &topic-features [{dataset: livejournal, features: raw}, *reddit, *reuters, *labelme-hdp, *nuswide]
  fisher-sums:
    extra: true
    tunings: [tuned]
    kernels: [fisher, fisher+tfidf]
    runs: [*reddit, *reuters]
  equivalence:  # it fits nothing anew
    extra: true
    tunings: [tuned]
    kernels: [tmk, hellinger]
    runs: [{dataset: [livejournal, mnist], features: raw}, *reddit, *reuters, *labelme-hdp, *nuswide]
  median-width:
    extra: true
    tunings: [default]
    kernels: [tmk]
    default_width: median
    runs: *topic-features
  unseen-test:
    extra: true
    tunings: [tuned]
    kernels: [tmk]
    topics_see_test: false
    runs: [*reuters, *labelme-hdp]
  back-ends:
    extra: true
    tunings: [tuned]
    kernels: [tmk]
    runs:
      - {dataset: reuters, features: [lda20-gensim, cvb20], test: 10}
      - {dataset: labelme, features: hdp-direct, chains: 10}
      - {dataset: nuswide, features: hdp-direct, test: 50, chains: 3}
  fisher-metrics:
    extra: true
    tunings: [tuned]
    sampling: total
    train: 2000
    default_width: median
    ngrams: 2
    kernels: [fisher-identity, fisher-information, tmk, tmk+tfidf]
    runs: [{dataset: *tasks, features: lda50}]
  landmarks:
    extra: true
    tunings: [default]
    kernels: [tmk]
    default_width: median
    train: 700
    splits: 3
    approximate: true
    runs:
      - {<<: *reddit, variant: "100", landmarks: 100}
      - {<<: *reddit, variant: "300", landmarks: 300}
      - {<<: *reddit, variant: "1000", landmarks: 1000}
      - {<<: *reddit, variant: "3000", landmarks: 3000}
      - {<<: *reddit, variant: exact, approximate: false}
  mnist-full:
    extra: true
    tunings: [tuned]
    sampling: given
    chains: 1
    search_rows: 3000
    runs:
      - {dataset: mnist, features: raw, kernels: [tmk]}
      - {dataset: mnist, features: raw, kernels: [rbf], variant: baseline}

  # Beyond the paper: docs/ensembles.md
  ensemble:
    extra: true
    tunings: [tuned]
    splits: 4
    chains: 4
    kernels: [tmk, ridge/tmk]
    runs:
      - {dataset: reddit, features: [cvb50, cvb170]}
      - dataset: reddit
        features: ensemble
        kernels: &with-words [tmk, ridge/tmk, tmk+cosine@words, ridge/tmk+cosine@words]
      - {dataset: reddit, features: raw, kernels: [tfidf-linear]}
      - {dataset: reuters, test: 10, features: [cvb20, cvb170]}
      - {dataset: reuters, test: 10, features: ensemble, kernels: *with-words}
      - {dataset: reuters, test: 10, features: raw, kernels: [tfidf-linear]}
  new-data:
    extra: true
    tunings: [tuned]
    sampling: total
    train: 1000
    chains: 10
    kernels: [tmk, rbf, linear, poly, sigmoid, fisher, hellinger]
    runs: [{dataset: &benchmarks [20newsgroups, r8, ohsumed, mr, trec, banking77], features: cvb50}]
  fisher-parts:  # on the splits and chains of new-data
    extra: true
    tunings: [tuned]
    sampling: total
    train: 1000
    chains: 10
    runs:
      - {dataset: *benchmarks, features: cvb50, kernels: [tmk, fisher-topics, fisher-words, fisher]}
      # The second is the usual one-vs-rest machine, added when the first proved weaker than usual.
      - {dataset: *benchmarks, features: raw, kernels: [tfidf, tfidf-linear]}
  # Sizes about triple from 5 a class, until the smallest class runs short or there are 4,000 rows.
  # The fast topic models serve here, since the question is about the kernels.
  geometry:
    extra: true
    tunings: [tuned]
    kernels: [
      tmk, rbf-proportions, hellinger, rbf-fourth-roots,
      linear-proportions, linear-roots, linear-fourth-roots,
    ]
    splits: 8
    chains: 8
    search_rows: 1500
    evidence_rows: 4000
    runs:
      - {dataset: livejournal, features: raw, train: [5, 15, 50, 150], test: 50}
      - {dataset: reddit, features: cvb50, train: [5, 15, 50, 150, 400]}
      - {dataset: reuters, features: cvb20, train: [5, 15, 50, 100], test: 10}
      - {dataset: labelme, features: hdp, train: [5, 15, 50, 150]}
      - {dataset: nuswide, features: cvb20, train: [5, 15, 50, 150], test: 50}
      - {dataset: mnist, features: raw, train: [5, 15, 50, 150, 400]}
      - {dataset: 20newsgroups, features: cvb50, train: [5, 15, 50, 150]}
      - {dataset: r8, features: cvb50, train: [5, 15, 40], test: 10}
      - {dataset: ohsumed, features: cvb50, train: [5, 10, 15], test: 4}
      - {dataset: mr, features: cvb50, train: [5, 15, 50, 150, 400, 1500]}
      - {dataset: trec, features: cvb50, train: [5, 15, 50, 80], test: 10}
      - {dataset: banking77, features: cvb50, train: [5, 15, 50], test: 20}
  benchmark:
    extra: true
    tunings: [tuned]
    sampling: given
    topics_see_test: false
    chains: 1
    runs:
      - {dataset: *benchmarks, features: ensemble, kernels: [auto]}
      - {dataset: *benchmarks, features: ensemble, variant: alone, kernels: [ridge/tmk], approximate: true}
      - {dataset: *benchmarks, features: all-words, kernels: [tfidf-linear, naive-bayes]}
      - dataset: *benchmarks
        features: embeddings
        optional: true
        kernels: [auto/tmk@ensemble+cosine@words+cosine@pairs+cosine@characters+cosine]
  multi-label:
    extra: true
    tunings: [tuned]
    sampling: given
    topics_see_test: false
    multiclass: ovr
    chains: 1
    runs:
      - {dataset: &sets [reuters-modapte, goemotions], features: ensemble, kernels: [auto]}
      - {dataset: *sets, features: cvb100, kernels: [tmk], approximate: true, landmarks: 1000}
      - {dataset: *sets, features: all-words, kernels: [tfidf-linear]}
  few-labels:
    extra: true
    tunings: [tuned]
    sampling: pool
    topics_see_test: false
    train: [5, 10, 25, 50, 100]
    splits: 4
    chains: 4
    runs:
      - {dataset: &texts [reddit, reuters], features: ensemble, kernels: [ridge/tmk, auto]}
      - {dataset: *texts, features: lsa, kernels: [ridge/cosine]}
      - {dataset: *texts, features: raw, kernels: [tfidf-linear, naive-bayes]}
      # About 20 CPU minutes, if the extra is installed. `without: [embeddings]` leaves it out.
      - {dataset: *texts, features: embeddings, kernels: [ridge/cosine], optional: true}

  # Departures from what the paper says, to explain its numbers. diagnoses.yaml reads them.
  training-sizes:
    extra: true
    diagnosis: true
    train: [5, 10, 20, 50]
    runs:
      - {dataset: livejournal, features: raw}
      - {dataset: reuters, features: lda20, test: 10}
      - {dataset: labelme, features: hdp}
      - {dataset: mnist, features: raw}
  training-sizes-as-released:
    extra: true
    rereads: [{where: {experiment: training-sizes}, under: as-released}]
  unscaled-inputs:
    extra: true
    diagnosis: true
    tunings: [tuned]
    kernels: [rbf, linear, poly, sigmoid]
    scale: false
    runs: *table4

  # Every claim of the two works under the other readings. It comes last, to reuse the fits above.
  specification:
    extra: true
    spectrum: []
    rereads:
      - where: {experiment: [table1, table2, figure8, authors-split], tuning: default}
        under: all-changes
      - where: {experiment: table3}
        under: all-changes
      - where: {experiment: fisher, tuning: default}
        under: all-changes
      - where: {experiment: [table1, table2, figure8], tuning: tuned}
        under: one-change
      - where: {experiment: table4, dataset: labelme}
        under: one-change
      - where: {experiment: [figure5a, figure5b, table5], kernel: tmk, tuning: tuned}
        under: one-change
