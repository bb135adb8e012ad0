# The report's first screen, which the README quotes. No outcome is written here: each answer, and
# each {name} in a sentence, comes from the run's verdicts. config/README.md has the keys.
report:
  works:
    - name: "The paper:"
      title: Topic Model Kernel Classification With Probabilistically Reduced Features
      authors: Nguyen, Phung and Venkatesh (2015)
    - name: "The slides:"
      title: Using Fisher Kernels from Topic Models for Dimensionality Reduction
      authors: Chandalia and Beal (2006)
  introduction: >-
    Both classify a document by its topics, with a support vector machine. The paper compares two
    documents by its Topic Model Kernel (TMK), and the slides by gradients of the topic model.

  findings:
    - question: Do the paper's numbers reproduce?
      sentences:
        - >-
          Of the accuracies on real data in its tables of kernels, {as_written} come within {tolerance}
          points when we follow its text, and {as_released} when we follow the authors' program.
        - Under at least one of the readings that we tried, {any_reading} do.
      see: [headline, reproduced]
    - question: Does TMK win when every kernel is tuned?
      answer: tuned_across
      sentences:
        - As written, that it beats all four baselines {tuned}.
        - Across the readings, it {tuned_across}.
      see: [specification-tuned]
    - question: Does it win at the paper's default parameters?
      answer: untuned_across
      sentences:
        - As written, that {untuned}.
        - Across the readings, it {untuned_across}.
        - The paper itself says that the linear kernel wins on two data sets, and we {linear}.
      see: [specification-default]
    - question: Does tuned TMK win on six standard corpora that the paper did not use?
      answer: new_data
      sentences:
        - That it beats all four baselines {new_data}.
        - Against the Fisher kernel of LDA, it {new_fisher}.
      see: [new-data, new-data-ranks]
    - question: Does another kernel for distributions do as well?
      answer: hellinger
      sentences: ["That TMK is within one point of Hellinger's kernel {hellinger}."]
      see: [rivals, critical-difference]
    - question: Is the slides' feature, the gamma score, as accurate as their baseline?
      answer: gamma_across
      sentences:
        - Near convergence, that {gamma}.
        - There, {slides_gamma} of its published accuracies reproduce, and {slides_baseline} of the baseline's.
        - Across the readings, the claim {gamma_across}.
      see: [fisher, specification-slides]
    - question: Is our ensemble better than one topic model of the same size?
      answer: ensemble
      sentences:
        - That {ensemble}.
        - With ten labels per class, that it beats LSA of the same unlabelled text {lsa}.
        - That it beats sentence embeddings {embeddings}.
      see: [ensemble, few-labels]

  findings_figure: leads
  findings_note: >-
    In brackets is the effect that decides each verdict, in points of accuracy on all held-out
    documents. Reddit and NUS-WIDE are stand-ins for data that is not available.

  numbers:
    tolerance: {setting: tolerance.points}

  leads:
    new_fisher:
      title: Tuned TMK against the tuned Fisher kernel of LDA
      experiments: [new-data]
      a: {kernel: tmk}
      b: {kernel: fisher}

  reproduced:
    as_written: {where: &tables {experiment: [table1, table2, table3]}, reading: as-written}
    as_released: {where: *tables, reading: as-released}
    any_reading: {where: *tables}
    slides_gamma: {where: {features: gamma-score, measure: accuracy}, reading: as-written}
    slides_baseline: {where: {features: dirichlet, measure: accuracy}, reading: as-written}

  verdicts:
    tuned: &tuned
      claims:
        best-tuned-livejournal: on LiveJournal
        best-tuned-reddit: on Reddit
        best-tuned-reuters: on Reuters
        best-tuned-labelme: on LabelMe
        best-tuned-nuswide: on NUS-WIDE
        best-tuned-mnist: on MNIST
    tuned_across: {<<: *tuned, across_readings: true}
    untuned: &untuned
      claims:
        best-default-livejournal: on LiveJournal
        best-default-reddit: on Reddit
        best-default-reuters: on Reuters
        best-default-nuswide: on NUS-WIDE
    untuned_across: {<<: *untuned, across_readings: true}
    linear:
      claims: {linear-best-default-labelme: on LabelMe, linear-best-default-mnist: on MNIST}
      verbs: {supported: agree, contradicted: disagree, inconclusive: cannot tell}
    new_data:
      claims:
        new-best-20newsgroups: on 20 Newsgroups
        new-best-r8: on R8
        new-best-ohsumed: on Ohsumed
        new-best-mr: on MR
        new-best-trec: on TREC
        new-best-banking77: on Banking77
    hellinger:
      claims:
        like-hellinger-livejournal: on LiveJournal
        like-hellinger-reddit: on Reddit
        like-hellinger-reuters: on Reuters
        like-hellinger-labelme: on LabelMe
        like-hellinger-nuswide: on NUS-WIDE
        like-hellinger-mnist: on MNIST
    gamma: &gamma {claims: {slides-never-less-accurate: ""}}
    gamma_across: {<<: *gamma, across_readings: true}
    ensemble:
      claims: {ensemble-beats-one-chain-reddit: on Reddit, ensemble-beats-one-chain-reuters: on Reuters}
    lsa:
      claims: {few-labels-beats-lsa-reddit: on Reddit, few-labels-beats-lsa-reuters: on Reuters}
    embeddings:
      claims:
        few-labels-beats-embeddings-reddit: on Reddit
        few-labels-beats-embeddings-reuters: on Reuters

figures:
  leads:
    kind: leads
    title: TMK's lead over the best of the four baselines, as written
    caption: >-
      Lines are 95% intervals on all held-out documents, and a dot is hollow if its interval includes
      zero. Each lead is over the most accurate baseline, which is named. A verdict rests on its least sure
      comparison, so its number can be another. NUS-WIDE has MC2's features with tags.
    experiments: &main [table1, table2, table3, figure8]
    leads:
      - &lead
        title: Every kernel tuned
        experiments: *main
        where: {features: [raw, lda50, lda20, hdp, mc2-tags]}
        a: {kernel: tmk, tuning: tuned}
        b: {kernel: &baselines [rbf, linear, poly, sigmoid], tuning: tuned}
      - <<: *lead
        title: The paper's defaults
        a: {kernel: tmk, tuning: default}
        b: {kernel: *baselines, tuning: default}
