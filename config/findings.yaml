# The answer, which opens the README, the report and the article, and the names that all prose uses.
# Each {name} is filled from the run, and each guard says when its statement is true.
# config/README.md explains both.
report:
  works:
    - name: "The paper:"
      title: Topic Model Kernel Classification With Probabilistically Reduced Features
      authors: Nguyen, Phung and Venkatesh (2015)
    - name: "The slides:"
      title: Using Fisher Kernels from Topic Models for Dimensionality Reduction
      authors: Chandalia and Beal (2006)

  findings:
    - title: The Topic Model Kernel (TMK) measures how alike two texts or images are
      text: by comparing their proportions of topics, so that a support vector machine can classify them.
    - title:
        text: When all kernels are tuned, TMK wins by a little.
        guard: [tuned.lead.least > 0, tuned.lead.most < 5, tuned_claims.contradicted == 0]
      text:
        - text: >-
            On the reproduction's six data sets, it beats the best of four standard kernels by
            {tuned.lead.least} to {tuned.lead.most} points of accuracy. Two of those leads could be chance.
          guard: [tuned.datasets == 6, tuned.lead.least > 0, tuned_claims.inconclusive == 2]
        - text: On six new corpora it leads by {new.lead.least} to {new.lead.most}.
          guard: [new.datasets == 6, new.lead.least > 0]
        - text: >-
            It wins because it in effect takes each proportion's square root, so a document's minor topics
            count too. Given those roots, the standard Gaussian (RBF) kernel is on average within
            {roots.gap} points of TMK.
          guard: [roots_match.count == 12, roots_match.contradicted == 0, roots.gap < plain.gap / 2]
    - title:
        text: At the paper's default parameters, TMK loses,
        guard: untuned.lead.most < 0
      text:
        - by {untuned.deficit.least} to {untuned.deficit.most} points.
        - text: >-
            Its default width, which sets how fast similarity falls with distance, makes all documents look
            alike. Use the median distance between documents instead. Wherever we tried that, TMK led again.
          guard: [median_gain.low.least > 0, median_lead.lead.least > 0]
    - title:
        text: Few of the paper's accuracies reproduce.
        guard: as_written.reproduced < as_written.count / 4
      text:
        - We can check {as_written.count} on its own data, and only {as_written.reproduced} come within {tolerance} points.
        - text: >-
            Most of its numbers for text do match when we train on far fewer documents than it states.
            The gaps for images remain unexplained.
          guard:
            - ten_rows.reproduced + twenty_rows.reproduced > (ten_rows.count + twenty_rows.count) / 2
            - unexplained.reproduced < unexplained.count / 4
    - title:
        text: The slides' published accuracies are those of always guessing the commonest class.
        guard: majority.reproduced == majority.count
      text: They describe each document by a gradient that fitting drives to zero, which leaves nothing to learn from.
    - title:
        text: In practice, keep the words as well as the topics.
        guard: words.lead.least > 0
      text:
        - On the new corpora, with {new_size} labels, plain word weights (TF-IDF) beat TMK.
        - text: >-
            Our classifier uses words and topics, and with all labels it beats TF-IDF by
            {default_lead.lead.least} to {default_lead.lead.most} points.
          guard: [default_lead.datasets == 6, default_lead.lead.least > 0]

  findings_figure: leads
  findings_note: In the reproduction, Reddit posts and NUS-WIDE photographs stand in for data that is not available.

  # A lead is always over the best rival, on all held-out documents.
  leads:
    tuned: &against-baselines
      title: Tuned TMK against the best baseline
      experiments: &paper [table1, table2, table3, figure8]
      where: {tuning: tuned}
      a: &tmk {kernel: tmk}
      b: &four {kernel: [rbf, linear, poly, sigmoid]}
    untuned: {<<: *against-baselines, title: The same at the paper's defaults, where: {tuning: default}}
    new: {<<: *against-baselines, title: The same on six other corpora, experiments: [new-data]}
    median_gain: &median
      title: TMK at the median width against TMK at the paper's width
      experiments: [median-width, table1, table2, figure8]
      where: {tuning: default, features: [raw, lda50, lda20, hdp, mc2-tags]}
      a: {experiment: median-width}
      b: {experiment: [table1, table2, figure8], kernel: tmk}
    median_lead: {<<: *median, title: TMK at the median width against the best baseline, b: *four}
    plain: &geometry
      title: TMK against RBF on proportions
      experiments: [geometry]
      a: *tmk
      b: {kernel: rbf-proportions}
    roots: {<<: *geometry, title: TMK against RBF on square roots, b: {kernel: hellinger}}
    fourth_roots: {<<: *geometry, title: RBF on fourth roots against TMK, a: {kernel: rbf-fourth-roots}, b: *tmk}
    linear_plain: {<<: *geometry, title: TMK against linear on proportions, b: {kernel: linear-proportions}}
    linear_roots: {<<: *geometry, title: TMK against linear on square roots, b: {kernel: linear-roots}}
    words: &parts
      title: TF-IDF against TMK
      experiments: [fisher-parts]
      a: {kernel: tfidf-linear}
      b: *tmk
    words_fisher: {<<: *parts, title: TF-IDF against the Fisher kernel, b: {kernel: fisher}}
    fisher: {<<: *parts, title: The Fisher kernel against TMK, a: {kernel: fisher}}
    topic_part: {<<: *parts, title: Its topic part against TMK, a: {kernel: fisher-topics}}
    topics_alone: &against-script
      title: TMK on the ensemble against the TF-IDF script
      experiments: [benchmark]
      a: {kernel: ridge/tmk}
      b: {kernel: tfidf-linear}
    default_lead: {<<: *against-script, title: The default against the TF-IDF script, a: {kernel: auto}}
    few:
      title: With ten labels a class, TMK on the ensemble against TF-IDF
      experiments: [few-labels]
      where: {train_per_class: 10}
      measure: balanced_accuracy
      a: {kernel: ridge/tmk}
      b: {kernel: tfidf-linear}

  tallies:
    tuned_claims:
      of: claims
      where:
        claim: [
          best-tuned-livejournal, best-tuned-reddit, best-tuned-reuters, best-tuned-labelme,
          best-tuned-nuswide, best-tuned-mnist,
        ]
    tuned_open: {of: claims, where: {claim: [best-tuned-livejournal, best-tuned-nuswide]}}
    tuned_mnist: {of: claims, where: {claim: best-tuned-mnist}}
    untuned_claims:
      of: claims
      where: {claim: [best-default-livejournal, best-default-reddit, best-default-reuters, best-default-nuswide]}
    rising: {of: claims, where: {claim: [rises-with-topics, rises-with-training, context-helps]}}
    unsettled:
      of: claims
      where: {claim: [robust-average, robust-deviation, raw-plus-hdp, raw-plus-mc2, raw-plus-mc2-without-tags]}
    slides_accuracy: {of: claims, where: {claim: slides-never-less-accurate}}
    slides_costs: {of: claims, where: {claim: [slides-fewer-evaluations, slides-less-time]}}
    slides_vc: {of: claims, where: {claim: [slides-lower-vc-earn, slides-lower-vc-grain, slides-lower-vc-usa]}}
    main_claims: {of: claims, where: {family: main}}
    new_claims:
      of: claims
      where:
        claim: [
          new-best-20newsgroups, new-best-r8, new-best-ohsumed, new-best-mr, new-best-trec, new-best-banking77,
        ]
    roots_match: {of: claims, where: {family: geometry, test: equivalent}}
    shrinks: {of: claims, where: {family: geometry, test: shrinks}}
    shrinking: {of: claims, where: {family: geometry, test: shrinks, leaning: for}}
    as_written: {of: reproduced, where: {experiment: &tables [table1, table2, table3], reading: as-written}}
    as_released: {of: reproduced, where: {experiment: *tables, reading: as-released}}
    slides_gamma: {of: reproduced, where: {features: gamma-score, measure: accuracy, reading: as-written}}
    ten_rows: {of: diagnoses, where: &ten {diagnosis: 10-rows, dataset: livejournal}}
    ten_tmk: {of: diagnoses, where: {<<: *ten, kernel: tmk}}
    ten_baselines: {of: diagnoses, where: {<<: [*ten, *four]}}
    twenty_rows: {of: diagnoses, where: {diagnosis: 20-rows, dataset: reuters}}
    unexplained: {of: diagnoses, where: {diagnosis: [5-rows, 10-rows, 20-rows, 50-rows], dataset: [labelme, mnist]}}
    unscaled_poly: {of: diagnoses, where: {diagnosis: unscaled, dataset: labelme, kernel: poly, measure: grid_average}}
    mnist_linear: {of: reproduced, where: {dataset: mnist, kernel: linear, tuning: default, reading: as-written}}
    majority: {of: diagnoses, where: {diagnosis: majority}}
    possible: {of: consistency}

  numbers:
    tolerance: {setting: tolerance.points}
    splits: {setting: protocol.splits}
    folds: {setting: protocol.folds}
    train: {setting: protocol.train}
    new_size: {setting: experiments.new-data.train}
    reuters_test: {setting: experiments.table1.runs.2.test}
    topics: {setting: features.lda50.options.n_topics}
    lda_sweeps: {setting: features.lda50.options.sweeps}
    hdp_sweeps: {setting: features.hdp.options.sweeps}
    steps: {setting: features.gamma-score.options.steps}
    mc2: {where: &mc2 {experiment: table5, kernel: tmk, tuning: tuned, features: mc2}}
    mc2_tags: {where: {<<: *mc2, features: mc2-tags}}
    tags: {where: {<<: *mc2, experiment: [table5, rivals], features: context}}
    majority_earn: {where: &earn {experiment: fisher, train_size: 2000, tuning: tuned, dataset: reuters-earn, kernel: majority}}
    majority_grain: {where: &grain {<<: *earn, dataset: reuters-grain}}
    majority_usa: {where: &usa {<<: *earn, dataset: reuters-usa}}
    lda_earn: {where: {<<: *earn, features: dirichlet, kernel: linear}}
    lda_grain: {where: {<<: *grain, features: dirichlet, kernel: linear}}
    lda_usa: {where: {<<: *usa, features: dirichlet, kernel: linear}}
    fisher_earn: {where: {<<: *earn, kernel: fisher}}
    fisher_grain: {where: {<<: *grain, kernel: fisher}}
    fisher_usa: {where: {<<: *usa, kernel: fisher}}
    identity_earn: {where: {<<: *earn, experiment: fisher-metrics, kernel: fisher-identity}}
    identity_grain: {where: {<<: *grain, experiment: fisher-metrics, kernel: fisher-identity}}
    identity_usa: {where: {<<: *usa, experiment: fisher-metrics, kernel: fisher-identity}}
