# The report's first screen, which the README quotes. No outcome is written here: each answer, and
# each {lead} with its direction, comes from the run. workflow/schemas/report.schema.yaml has the keys.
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
    - question: Does TMK win when every kernel is tuned?
      answer: tuned
      sentences: ["Against the best of the paper's four baselines, it {tuned}."]
      see: [headline, table1, table2, table3, table5]
    - question: Does it win at the paper's default parameters?
      answer: untuned
      sentences:
        - It {untuned}.
        - {text: The paper's default width holds it back., if_ahead: width}
        - Where we tried the median width in its place, it {width}.
      see: [headline, median-width]
    - question: Is the gain special to TMK?
      answer: rivals
      sentences:
        - Against the best of four other kernels for distributions, it {rivals}.
        - Against plain TF-IDF, which needs no topics, it {tfidf}.
      see: [rivals, critical-difference]
    - question: Does the slides' feature, the gamma score, beat their baseline?
      answer: gamma
      sentences:
        - It {gamma}.
        - >-
          The slides report {slides_earn}, {slides_grain} and {slides_usa}% on their three tasks, where
          always answering the majority class scores {majority_earn}, {majority_grain} and
          {majority_usa}%.
      see: [fisher, fisher-methods]
    - question: Does an ensemble of topic models add anything?
      answer: ensemble
      sentences:
        - Against TMK on the best single model, TMK on the ensemble {ensemble}.
        - With ten labels per class, and against TF-IDF, the ensemble {few_labels}.
      see: [ensemble, few-labels]

  findings_figure: leads
  findings_note: >-
    Points are percentage points of accuracy. A method leads or trails only if its 95% interval excludes
    zero. The verdicts on single claims are stricter, since they allow for the number of claims. Reddit
    and NUS-WIDE are stand-ins for data that is not available.

  leads:
    tuned: &tuned
      title: Tuned TMK against the best tuned baseline
      experiments: &main [table1, table2, table3, figure8]
      where: {features: &features [raw, lda50, lda20, hdp, mc2-tags]}
      a: {kernel: tmk, tuning: tuned}
      b: {kernel: &baselines [rbf, linear, poly, sigmoid], tuning: tuned}
    untuned: &untuned
      <<: *tuned
      title: TMK against the best baseline, all at the paper's default parameters
      a: {kernel: tmk, tuning: default}
      b: {kernel: *baselines, tuning: default}
    width:
      title: TMK at the median width against TMK at the paper's width
      experiments: [median-width, table1, table2, figure8]
      where: {features: *features, kernel: tmk, tuning: default}
      a: {experiment: median-width}
      b: {experiment: [table1, table2, figure8]}
      verbs: {ahead: gains, behind: loses, level: shows no measurable change}
    rivals: &rivals
      <<: *tuned
      title: Tuned TMK against the best other kernel for distributions
      experiments: [rivals, table1, table2, table3, figure8]
      b: {kernel: [hellinger, chi2, intersection, symmetric-kl]}
    tfidf:
      <<: *rivals
      title: Tuned TMK against TF-IDF, on text
      b: {kernel: tfidf, dataset: [reddit, reuters]}
    gamma:
      title: The gamma score against the posterior Dirichlet, with 2,000 training documents
      experiments: [fisher]
      where: {train_size: 2000, tuning: default}
      a: {features: gamma-score}
      b: {features: dirichlet}
    ensemble:
      title: Tuned TMK on the ensemble against tuned TMK on the best single topic model
      experiments: [ensemble]
      where: {kernel: tmk, tuning: tuned}
      a: {features: ensemble}
      b: {features: [lda20, lda50, lda100]}
    few_labels:
      title: TMK on the ensemble against TF-IDF, with ten labels per class (balanced accuracy)
      measure: balanced_accuracy
      experiments: [few-labels]
      where: {train_per_class: 10}
      a: {features: ensemble, kernel: ridge/tmk}
      b: {features: raw, kernel: tfidf-linear}

figures:
  leads:
    kind: leads
    title: TMK's lead over the best of the four baselines
    caption: >-
      Lines are 95% intervals, and a dot is hollow if its interval includes zero. The baselines are
      the RBF, linear, polynomial and sigmoid kernels.
    experiments: *main
    leads:
      - {<<: *tuned, title: Every kernel tuned}
      - {<<: *untuned, title: The paper's defaults}
