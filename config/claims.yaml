# What the two works claim, each with the test that decides it. docs/claims.md explains the tests.
#
# `a` is compared with `b`, split by split, within `where`. A list in `where` or `b` makes one
# comparison for each value: the claim is supported if all hold, and contradicted if any one fails.
# Margins are in the measure's units, so 0.01 is one point of accuracy.
# A claim about time must hold, or fail, by a factor of 1.5 in every split.
claims:
  best-default-livejournal: &best-default
    statement: At default parameters, TMK beats the four baselines on LiveJournal
    source: Paper, section 4.1.1
    where: {experiment: table1, dataset: livejournal, tuning: default}
    test: greater
    a: {kernel: tmk}
    b: {kernel: [rbf, linear, poly, sigmoid]}
  best-tuned-livejournal:
    <<: *best-default
    statement: Tuned TMK beats the four baselines on LiveJournal
    where: {experiment: table1, dataset: livejournal, tuning: tuned}
  best-default-reddit:
    <<: *best-default
    statement: At default parameters, TMK beats the four baselines on Reddit
    where: {experiment: table1, dataset: reddit, tuning: default}
  best-tuned-reddit:
    <<: *best-default
    statement: Tuned TMK beats the four baselines on Reddit
    where: {experiment: table1, dataset: reddit, tuning: tuned}
  rises-with-topics:
    statement: Tuned TMK's accuracy on Reddit rises with the number of topics
    source: Paper, section 4.1.1
    where: {experiment: figure5a, dataset: reddit, kernel: tmk, tuning: tuned}
    test: rises
    along: {features: [lda6, lda10, lda20, lda50]}
  rises-with-training:
    statement: Tuned TMK's accuracy on Reddit rises with the training size
    source: Paper, section 4.1.1
    where: {experiment: figure5b, dataset: reddit, kernel: tmk, tuning: tuned}
    test: rises
    along: {train_per_class: [10, 25, 50, 100, 200, 400]}
  best-default-reuters:
    <<: *best-default
    statement: At default parameters, TMK beats the four baselines on Reuters
    source: Paper, section 4.1.2
    where: {experiment: table1, dataset: reuters, tuning: default}
  best-tuned-reuters:
    <<: *best-default
    statement: Tuned TMK beats the four baselines on Reuters
    source: Paper, section 4.1.2
    where: {experiment: table1, dataset: reuters, tuning: tuned}
  linear-best-default-labelme: &linear
    statement: At default parameters, the linear kernel beats TMK and the other baselines on LabelMe
    source: Paper, section 4.1.3
    where: {experiment: table2, dataset: labelme, tuning: default}
    test: greater
    a: {kernel: linear}
    b: {kernel: [tmk, rbf, poly, sigmoid]}
  best-tuned-labelme:
    <<: *best-default
    statement: Tuned TMK beats the four baselines on LabelMe
    source: Paper, section 4.1.3
    where: {experiment: table2, dataset: labelme, tuning: tuned}
  best-default-nuswide:
    <<: *best-default
    statement: At default parameters, TMK beats the four baselines on NUS-WIDE, with and without tags
    source: Paper, section 4.2
    where: {experiment: figure8, dataset: nuswide, features: [mc2, mc2-tags], tuning: default}
  best-tuned-nuswide:
    <<: *best-default
    statement: Tuned TMK beats the four baselines on NUS-WIDE, with and without tags
    source: Paper, section 4.2
    where: {experiment: figure8, dataset: nuswide, features: [mc2, mc2-tags], tuning: tuned}
  context-helps:
    statement: Tags improve MC2's features on NUS-WIDE
    source: Paper, section 4.2
    where: {experiment: figure8, dataset: nuswide, kernel: tmk, tuning: tuned}
    test: greater
    a: {features: mc2-tags}
    b: {features: mc2}
  linear-best-default-mnist:
    <<: *linear
    statement: At default parameters, the linear kernel beats TMK and the other baselines on MNIST
    source: Paper, section 4.3
    where: {experiment: table3, dataset: mnist, tuning: default}
  comparable-mnist:
    statement: Tuned TMK is within two points of tuned RBF on MNIST's pixels
    source: Paper, abstract and section 4.3
    where: {experiment: table3, dataset: mnist, tuning: tuned}
    test: equivalent
    margin: 0.02
    a: {kernel: tmk}
    b: {kernel: rbf}
  best-tuned-mnist:
    <<: *best-default
    statement: Tuned TMK beats the four baselines on MNIST
    source: Paper, section 4.3
    where: {experiment: table3, dataset: mnist, tuning: tuned}
  robust-average:
    <<: *best-default
    statement: Over the authors' grid on LabelMe, TMK has a higher average accuracy than the four baselines
    source: Paper, section 4.4
    where: {experiment: table4, dataset: labelme, tuning: tuned}
    measure: grid_average
  robust-deviation:
    <<: *best-default
    statement: Over the authors' grid on LabelMe, TMK's accuracy varies less than the four baselines'
    source: Paper, section 4.4
    where: {experiment: table4, dataset: labelme, tuning: tuned}
    measure: grid_deviation
    test: less
  raw-plus-hdp:
    statement: Raw and HDP features together beat either on NUS-WIDE
    source: Paper, section 4.5
    where: &table5 {experiment: table5, dataset: nuswide, kernel: tmk, tuning: tuned}
    test: greater
    a: {features: raw+hdp}
    b: {features: [raw, hdp]}
  raw-plus-mc2:
    statement: Raw and MC2 features (with tags) together beat either on NUS-WIDE
    source: Paper, section 4.5
    where: *table5
    test: greater
    a: {features: raw+mc2-tags}
    b: {features: [raw, mc2-tags]}
  raw-plus-mc2-without-tags:
    statement: Raw and MC2 features (without tags) together beat either on NUS-WIDE
    source: Paper, section 4.5
    where: *table5
    test: greater
    a: {features: raw+mc2}
    b: {features: [raw, mc2]}
  mc2-exceeds-hdp: &exceeds
    statement: MC2's features (without tags) exceed HDP's on NUS-WIDE, if only slightly
    source: Paper, section 4.5
    where: *table5
    test: greater
    a: {features: mc2}
    b: {features: hdp}
  mc2-with-tags-exceeds-hdp:
    <<: *exceeds
    statement: MC2's features (with tags) exceed HDP's on NUS-WIDE, if only slightly
    a: {features: mc2-tags}
  positive-definite:
    statement: TMK is positive definite (no Gram matrix has a negative eigenvalue beyond rounding)
    source: Paper, section 3.3
    where: {experiment: [table1, table2, table3], kernel: tmk}
    measure: min_eigenvalue
    test: never-below
    threshold: -1.0e-10

  # What the slides call "Fisher LDA" is the gamma score under a linear kernel, at default
  # parameters. What they call "LDA" is the posterior Dirichlet under the same kernel.
  slides-never-less-accurate: &slides
    statement: The gamma score is never less accurate than the posterior Dirichlet (by over half a point)
    source: Slides, "Results"
    where: &slides-cells
      experiment: fisher
      dataset: &tasks [reuters-earn, reuters-grain, reuters-usa]
      train_size: [400, 800, 1200, 1600, 2000]
      tuning: default
    test: not-less
    margin: 0.005
    a: {features: gamma-score, kernel: linear}
    b: {features: dirichlet, kernel: linear}
  slides-fewer-evaluations: &slides-cost
    statement: The gamma score needs fewer kernel evaluations than the posterior Dirichlet, with 2,000 documents
    source: Slides, "Results"
    where: {<<: *slides-cells, train_size: 2000}
    measure: kernel_evaluations
    ratio: true
    test: less
    a: {features: gamma-score, kernel: linear}
    b: {features: dirichlet, kernel: linear}
  slides-less-time:
    <<: *slides-cost
    statement: The gamma score trains in less time than the posterior Dirichlet, with 2,000 documents
    measure: train_cpu_seconds
  slides-lower-vc-earn: &vc
    <<: *slides-cost
    statement: The gamma score has a lower VC estimate than the posterior Dirichlet on Reuters earn, with 2,000 documents
    where: {<<: *slides-cells, train_size: 2000, dataset: reuters-earn}
    measure: vc_estimate
  slides-lower-vc-grain:
    <<: *vc
    statement: The gamma score has a lower VC estimate than the posterior Dirichlet on Reuters grain, with 2,000 documents
    where: {<<: *slides-cells, train_size: 2000, dataset: reuters-grain}
  slides-lower-vc-usa:
    <<: *vc
    statement: The gamma score has a lower VC estimate than the posterior Dirichlet on Reuters usa, with 2,000 documents
    where: {<<: *slides-cells, train_size: 2000, dataset: reuters-usa}
  lda-equals-plsi:
    statement: The Fisher kernels of LDA and pLSI are within one point of each other, with 2,000 documents
    source: Slides, "Fisher Kernel for LDA"
    where: &largest {experiment: fisher, dataset: *tasks, train_size: 2000, tuning: tuned}
    test: equivalent
    margin: 0.01
    a: &fisher {features: lda50, kernel: fisher}
    b: {features: plsi, kernel: fisher-plsi}

  # Our own. The slides derive the Fisher kernel of LDA but never test it, so we put their claims to it.
  fisher-never-less-accurate:
    <<: *slides
    statement: With both tuned, the Fisher kernel of LDA is never less accurate than the posterior Dirichlet (by over half a point)
    source: This project
    family: extra
    where: {<<: *slides-cells, tuning: tuned}
    a: *fisher
  fisher-fewer-evaluations: &fisher-cost
    <<: *slides-cost
    statement: With both tuned, the Fisher kernel of LDA needs fewer kernel evaluations than the posterior Dirichlet, with 2,000 documents
    source: This project
    family: extra
    where: *largest
    a: *fisher
  fisher-less-time:
    <<: *fisher-cost
    statement: With both tuned, the Fisher kernel of LDA trains in less time than the posterior Dirichlet, with 2,000 documents
    measure: train_cpu_seconds
  fisher-lower-vc-earn:
    <<: *fisher-cost
    statement: With both tuned, the Fisher kernel of LDA has a lower VC estimate than the posterior Dirichlet on Reuters earn, with 2,000 documents
    where: {<<: *largest, dataset: reuters-earn}
    measure: vc_estimate
  fisher-lower-vc-grain:
    <<: *fisher-cost
    statement: With both tuned, the Fisher kernel of LDA has a lower VC estimate than the posterior Dirichlet on Reuters grain, with 2,000 documents
    where: {<<: *largest, dataset: reuters-grain}
    measure: vc_estimate
  fisher-lower-vc-usa:
    <<: *fisher-cost
    statement: With both tuned, the Fisher kernel of LDA has a lower VC estimate than the posterior Dirichlet on Reuters usa, with 2,000 documents
    where: {<<: *largest, dataset: reuters-usa}
    measure: vc_estimate

  like-hellinger-livejournal: &hellinger
    statement: Tuned TMK is within one point of RBF on square roots on LiveJournal
    source: This project
    where: {experiment: equivalence, dataset: livejournal}
    test: equivalent
    margin: 0.01
    a: {kernel: tmk}
    b: {kernel: hellinger}
  like-hellinger-reddit:
    <<: *hellinger
    statement: Tuned TMK is within one point of RBF on square roots on Reddit
    where: {experiment: equivalence, dataset: reddit}
  like-hellinger-reuters:
    <<: *hellinger
    statement: Tuned TMK is within one point of RBF on square roots on Reuters
    where: {experiment: equivalence, dataset: reuters}
  like-hellinger-labelme:
    <<: *hellinger
    statement: Tuned TMK is within one point of RBF on square roots on LabelMe
    where: {experiment: equivalence, dataset: labelme}
  like-hellinger-nuswide:
    <<: *hellinger
    statement: Tuned TMK is within one point of RBF on square roots on NUS-WIDE
    where: {experiment: equivalence, dataset: nuswide}
  like-hellinger-mnist:
    <<: *hellinger
    statement: Tuned TMK is within one point of RBF on square roots on MNIST
    where: {experiment: equivalence, dataset: mnist}

  ensemble-beats-one-chain-reddit: &one-chain
    statement: TMK is more accurate on the ensemble than on one model with as many topics in all, on Reddit
    source: This project
    where: {experiment: ensemble, dataset: reddit, kernel: tmk}
    test: greater
    a: {features: ensemble}
    b: {features: cvb170}
  ensemble-beats-one-chain-reuters:
    <<: *one-chain
    statement: TMK is more accurate on the ensemble than on one model with as many topics in all, on Reuters
    where: {experiment: ensemble, dataset: reuters, kernel: tmk}
  ensemble-ridge-beats-svm: &ensemble
    <<: *one-chain
    statement: With TMK on the ensemble, kernel ridge is more accurate than the SVM
    where: {experiment: ensemble, dataset: [reddit, reuters]}
    a: {features: ensemble, kernel: ridge/tmk}
    b: {features: ensemble, kernel: tmk}
  ensemble-with-words-beats-tfidf:
    <<: *ensemble
    statement: TMK + words (ridge) on the ensemble is more accurate than TF-IDF, with 100 labels per class
    a: {features: ensemble, kernel: ridge/tmk+cosine@words}
    b: {features: raw, kernel: tfidf-linear}
  few-labels-beats-tfidf-reddit: &few-labels
    statement: With ten labels per class, TMK (ridge) on the ensemble is more accurate than TF-IDF on Reddit
    source: This project
    where: &reddit {experiment: few-labels, dataset: reddit, train_per_class: 10}
    measure: balanced_accuracy
    test: greater
    a: {features: ensemble, kernel: ridge/tmk}
    b: {features: raw, kernel: tfidf-linear}
  few-labels-beats-tfidf-reuters:
    <<: *few-labels
    statement: With ten labels per class, TMK (ridge) on the ensemble is more accurate than TF-IDF on Reuters
    where: &reuters {<<: *reddit, dataset: reuters}
  few-labels-beats-lsa-reddit:
    <<: *few-labels
    statement: With ten labels per class, TMK (ridge) on the ensemble is more accurate than LSA of the same text on Reddit
    where: *reddit
    b: {features: lsa, kernel: ridge/cosine}
  few-labels-beats-lsa-reuters:
    <<: *few-labels
    statement: With ten labels per class, TMK (ridge) on the ensemble is more accurate than LSA of the same text on Reuters
    where: *reuters
    b: {features: lsa, kernel: ridge/cosine}
  few-labels-beats-embeddings-reddit:
    <<: *few-labels
    statement: With ten labels per class, TMK (ridge) on the ensemble is more accurate than sentence embeddings on Reddit
    where: *reddit
    b: {features: embeddings, kernel: ridge/cosine}
  few-labels-beats-embeddings-reuters:
    <<: *few-labels
    statement: With ten labels per class, TMK (ridge) on the ensemble is more accurate than sentence embeddings on Reuters
    where: *reuters
    b: {features: embeddings, kernel: ridge/cosine}
  few-labels-beats-naive-bayes:
    <<: *few-labels
    statement: With ten labels per class, TMK (ridge) on the ensemble is more accurate than naive Bayes
    where: {<<: *reddit, dataset: [reddit, reuters]}
    b: {features: raw, kernel: naive-bayes}

  new-best-20newsgroups: &new-best
    source: This project
    test: greater
    a: {kernel: tmk}
    b: {kernel: [rbf, linear, poly, sigmoid]}
    statement: Tuned TMK beats the four baselines on 20 Newsgroups
    where: {experiment: new-data, dataset: 20newsgroups}
  new-best-r8:
    <<: *new-best
    statement: Tuned TMK beats the four baselines on R8
    where: {experiment: new-data, dataset: r8}
  new-best-ohsumed:
    <<: *new-best
    statement: Tuned TMK beats the four baselines on Ohsumed
    where: {experiment: new-data, dataset: ohsumed}
  new-best-mr:
    <<: *new-best
    statement: Tuned TMK beats the four baselines on MR
    where: {experiment: new-data, dataset: mr}
  new-best-trec:
    <<: *new-best
    statement: Tuned TMK beats the four baselines on TREC
    where: {experiment: new-data, dataset: trec}
  new-best-banking77:
    <<: *new-best
    statement: Tuned TMK beats the four baselines on Banking77
    where: {experiment: new-data, dataset: banking77}
  new-best-across:
    <<: *new-best
    statement: Tuned TMK beats the four baselines on all six new corpora
    where: {experiment: new-data, dataset: [20newsgroups, r8, ohsumed, mr, trec, banking77]}
  like-hellinger-20newsgroups:
    <<: *hellinger
    statement: Tuned TMK is within one point of RBF on square roots on 20 Newsgroups
    where: {experiment: new-data, dataset: 20newsgroups}
  like-hellinger-r8:
    <<: *hellinger
    statement: Tuned TMK is within one point of RBF on square roots on R8
    where: {experiment: new-data, dataset: r8}
  like-hellinger-ohsumed:
    <<: *hellinger
    statement: Tuned TMK is within one point of RBF on square roots on Ohsumed
    where: {experiment: new-data, dataset: ohsumed}
  like-hellinger-mr:
    <<: *hellinger
    statement: Tuned TMK is within one point of RBF on square roots on MR
    where: {experiment: new-data, dataset: mr}
  like-hellinger-trec:
    <<: *hellinger
    statement: Tuned TMK is within one point of RBF on square roots on TREC
    where: {experiment: new-data, dataset: trec}
  like-hellinger-banking77:
    <<: *hellinger
    statement: Tuned TMK is within one point of RBF on square roots on Banking77
    where: {experiment: new-data, dataset: banking77}

  # Predictions for the experiment `geometry`, committed before it ran. The idea came from the
  # results above, in which TMK and RBF on square roots were hard to tell apart.
  roots-match-livejournal: &roots
    source: This project
    family: geometry
    test: equivalent
    margin: 0.01
    a: {kernel: tmk}
    b: {kernel: hellinger}
    statement: With 150 labels a class, RBF on square roots is within one point of TMK on LiveJournal
    where: {experiment: geometry, dataset: livejournal, train_per_class: 150}
  roots-match-reddit:
    <<: *roots
    statement: With 400 labels a class, RBF on square roots is within one point of TMK on Reddit
    where: {experiment: geometry, dataset: reddit, train_per_class: 400}
  roots-match-reuters:
    <<: *roots
    statement: With 100 labels a class, RBF on square roots is within one point of TMK on Reuters
    where: {experiment: geometry, dataset: reuters, train_per_class: 100}
  roots-match-labelme:
    <<: *roots
    statement: With 150 labels a class, RBF on square roots is within one point of TMK on LabelMe
    where: {experiment: geometry, dataset: labelme, train_per_class: 150}
  roots-match-nuswide:
    <<: *roots
    statement: With 150 labels a class, RBF on square roots is within one point of TMK on NUS-WIDE
    where: {experiment: geometry, dataset: nuswide, train_per_class: 150}
  roots-match-mnist:
    <<: *roots
    statement: With 400 labels a class, RBF on square roots is within one point of TMK on MNIST
    where: {experiment: geometry, dataset: mnist, train_per_class: 400}
  roots-match-20newsgroups:
    <<: *roots
    statement: With 150 labels a class, RBF on square roots is within one point of TMK on 20 Newsgroups
    where: {experiment: geometry, dataset: 20newsgroups, train_per_class: 150}
  roots-match-r8:
    <<: *roots
    statement: With 40 labels a class, RBF on square roots is within one point of TMK on R8
    where: {experiment: geometry, dataset: r8, train_per_class: 40}
  roots-match-ohsumed:
    <<: *roots
    statement: With 15 labels a class, RBF on square roots is within one point of TMK on Ohsumed
    where: {experiment: geometry, dataset: ohsumed, train_per_class: 15}
  roots-match-mr:
    <<: *roots
    statement: With 1,500 labels a class, RBF on square roots is within one point of TMK on MR
    where: {experiment: geometry, dataset: mr, train_per_class: 1500}
  roots-match-trec:
    <<: *roots
    statement: With 80 labels a class, RBF on square roots is within one point of TMK on TREC
    where: {experiment: geometry, dataset: trec, train_per_class: 80}
  roots-match-banking77:
    <<: *roots
    statement: With 50 labels a class, RBF on square roots is within one point of TMK on Banking77
    where: {experiment: geometry, dataset: banking77, train_per_class: 50}
  lead-shrinks-livejournal: &shrinks
    source: This project
    family: geometry
    test: shrinks
    a: {kernel: tmk}
    b: {kernel: rbf-proportions}
    statement: TMK's lead over RBF on proportions shrinks as labels grow on LiveJournal
    where: {experiment: geometry, dataset: livejournal}
    along: {train_per_class: [5, 15, 50, 150]}
  lead-shrinks-reddit:
    <<: *shrinks
    statement: TMK's lead over RBF on proportions shrinks as labels grow on Reddit
    where: {experiment: geometry, dataset: reddit}
    along: {train_per_class: [5, 15, 50, 150, 400]}
  lead-shrinks-reuters:
    <<: *shrinks
    statement: TMK's lead over RBF on proportions shrinks as labels grow on Reuters
    where: {experiment: geometry, dataset: reuters}
    along: {train_per_class: [5, 15, 50, 100]}
  lead-shrinks-labelme:
    <<: *shrinks
    statement: TMK's lead over RBF on proportions shrinks as labels grow on LabelMe
    where: {experiment: geometry, dataset: labelme}
    along: {train_per_class: [5, 15, 50, 150]}
  lead-shrinks-nuswide:
    <<: *shrinks
    statement: TMK's lead over RBF on proportions shrinks as labels grow on NUS-WIDE
    where: {experiment: geometry, dataset: nuswide}
    along: {train_per_class: [5, 15, 50, 150]}
  lead-shrinks-mnist:
    <<: *shrinks
    statement: TMK's lead over RBF on proportions shrinks as labels grow on MNIST
    where: {experiment: geometry, dataset: mnist}
    along: {train_per_class: [5, 15, 50, 150, 400]}
  lead-shrinks-20newsgroups:
    <<: *shrinks
    statement: TMK's lead over RBF on proportions shrinks as labels grow on 20 Newsgroups
    where: {experiment: geometry, dataset: 20newsgroups}
    along: {train_per_class: [5, 15, 50, 150]}
  lead-shrinks-r8:
    <<: *shrinks
    statement: TMK's lead over RBF on proportions shrinks as labels grow on R8
    where: {experiment: geometry, dataset: r8}
    along: {train_per_class: [5, 15, 40]}
  lead-shrinks-ohsumed:
    <<: *shrinks
    statement: TMK's lead over RBF on proportions shrinks as labels grow on Ohsumed
    where: {experiment: geometry, dataset: ohsumed}
    along: {train_per_class: [5, 10, 15]}
  lead-shrinks-mr:
    <<: *shrinks
    statement: TMK's lead over RBF on proportions shrinks as labels grow on MR
    where: {experiment: geometry, dataset: mr}
    along: {train_per_class: [5, 15, 50, 150, 400, 1500]}
  lead-shrinks-trec:
    <<: *shrinks
    statement: TMK's lead over RBF on proportions shrinks as labels grow on TREC
    where: {experiment: geometry, dataset: trec}
    along: {train_per_class: [5, 15, 50, 80]}
  lead-shrinks-banking77:
    <<: *shrinks
    statement: TMK's lead over RBF on proportions shrinks as labels grow on Banking77
    where: {experiment: geometry, dataset: banking77}
    along: {train_per_class: [5, 15, 50]}
