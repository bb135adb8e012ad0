# The tables of both papers, then ours. workflow/schemas/table.schema.yaml explains every key.
tables:
  headline:
    kind: headline
    title: The paper against this run
    caption: >-
      The baselines are the RBF, linear, polynomial and sigmoid kernels. The best is picked by its
      test accuracy, which favours them. NUS-WIDE has MC2's features with tags; the paper gives one
      figure for it, and does not say whether it is tuned.
    experiments: [table1, table2, table3, table5]
    where:
      - {experiment: [table1, table2, table3]}
      - {experiment: table5, features: mc2-tags}
    a: {kernel: tmk}
    b: {kernel: [rbf, linear, poly, sigmoid]}
    sides: [TMK, best baseline]

  # The Topic Model Kernel paper
  table1:
    kind: scores
    title: Table 1. Accuracy on LDA features
    caption: The Fisher kernel is our addition. It needs word counts, which LiveJournal lacks.
    experiments: [table1]
    rows: [tuning, kernel]
    columns: [dataset]
    mark_best: kernel
  table2:
    kind: scores
    title: Table 2. Accuracy on LabelMe, with HDP features
    experiments: [table2]
    columns: [tuning]
    mark_best: kernel
  figure8-numbers:
    kind: scores
    title: The numbers of Figure 8
    caption: The features are MC2's. The paper gives a chart and no numbers.
    experiments: [figure8]
    rows: [tuning, kernel]
    columns: [features]
    mark_best: kernel
  table3:
    kind: scores
    title: Table 3. Accuracy on MNIST's raw pixels
    caption: >-
      TMK divides each image by its sum, which makes it a distribution over the pixels; the unscaled
      form applies the same formula to the intensities as they are. The published figures are from
      the authors' ICONIP 2013 slides.
    experiments: [table3]
    columns: [tuning]
    mark_best: kernel
  table4: &table4
    kind: scores
    title: Table 4. Cross-validated accuracy over the authors' grid
    caption: >-
      The peak, average and standard deviation over the grid's points, found on each split's training
      rows. LabelMe has HDP features, and MNIST raw pixels.
    experiments: [table4]
    rows: [dataset, kernel]
    columns: [measure]
    measures: [cv_score, grid_average, grid_deviation]
    mark_best: kernel
  our-grid:
    <<: *table4
    title: Table 4 again, over our grids
    caption: >-
      The average and the deviation depend on the grid as much as on the kernel. These are the
      grids that Tables 2 and 3 search.
    experiments: [table2, table3]
    where: {tuning: tuned, kernel: [tmk, rbf, linear, poly, sigmoid]}
  table5:
    kind: scores
    title: Table 5. Accuracy with different features
    caption: >-
      The paper does not say whether its figures are tuned, and says both that its MC2 has the tags
      and that it has not. So each published figure stands beside every reading of it.
    experiments: [table5]
    rows: [tuning, features]
    columns: [kernel]
    mark_best: kernel
    labels:
      features:
        raw: Raw
        hdp: HDP
        mc2: MC2 without tags
        mc2-tags: MC2 with tags
        raw+hdp: Raw + HDP
        raw+mc2: Raw + MC2 without tags
        raw+mc2-tags: Raw + MC2 with tags
        context: Tags only
  clusters:
    kind: clusters
    title: MC2's clusters against the concepts
    caption: >-
      The labels play no part in the fit. Nguyen et al. (ICML 2014) report an NMI of 0.298 with tags
      and 0.188 without, on the 13 animals. NMI and purity rise with the number of clusters even by
      chance, so read them beside that number and the F-score.
    topics: [nuswide/mc2, nuswide/mc2-tags]

  # The slides on Fisher kernels
  fisher:
    kind: scores
    title: The slides' table
    caption: >-
      LDA is the posterior Dirichlet parameters and Fisher LDA the gamma score, both under a linear
      kernel at default parameters. Counts and times depend on the solver and the machine: compare
      the two methods with each other, and not ours with the published, whose times are in seconds.
    experiments: [fisher]
    where: {features: [dirichlet, gamma-score], tuning: default}
    rows: [measure, train_size]
    columns: [dataset, features]
    measures: [kernel_evaluations, train_cpu_seconds, vc_estimate, accuracy]
    mark_best: features
    labels:
      features: {dirichlet: LDA, gamma-score: Fisher LDA}
  fisher-methods: &methods
    kind: scores
    title: Every method on the slides' tasks
    caption: >-
      Tuned, with 2,000 training documents. F1 and average precision are those of the named class.
      TF-IDF counts words and pairs of words.
    experiments: [fisher]
    where: {train_size: 2000, tuning: tuned}
    rows: [dataset, method]
    columns: [measure]
    measures: [accuracy, f1, balanced_accuracy, average_precision]
    mark_best: method
    labels:
      method:
        raw/majority: Majority class
        dirichlet/linear: LDA (posterior Dirichlet)
        gamma-score/linear: Fisher LDA (gamma score)
        lda50/fisher: Fisher kernel of LDA
        hlda/fisher-hlda: Fisher kernel of hLDA
        plsi/fisher-plsi: Fisher kernel of pLSI
        lda50/tmk: TMK
        raw/tfidf: TF-IDF
        lda50/fisher+tfidf: Fisher + TF-IDF
        lda50/tmk+tfidf: TMK + TF-IDF
  fisher-bounds:
    <<: *methods
    title: Bounds and costs beside the observed error
    caption: >-
      Tuned, with 2,000 training documents. The radius-margin bound is (R²|w|² + total slack) / n,
      the leave-one-out bound is the share of support vectors, and the VC estimate is R²|w|² + 1.
      A bound above 100% says nothing. The tuned linear kernels can stop at the solver's cap on
      iterations, as the table of searches counts; their costs and bounds are then an unfinished fit's.
    where:
      train_size: 2000
      tuning: tuned
      kernel: [linear, fisher, fisher-hlda, fisher-plsi, tmk, tfidf, fisher+tfidf, tmk+tfidf]
    measures:
      [error, loo_bound, radius_margin_bound, vc_estimate, kernel_evaluations, train_cpu_seconds]

  # The run itself
  datasets:
    kind: datasets
    title: The data sets
    caption: >-
      Words are counted before pruning. Repeats of a document stay on one side of every split, but
      for LabelMe's, which are different photographs with the same tags. The last row's classes are each
      story's first topic; the slides' three tasks have labels of their own.
    datasets: [livejournal, reddit, reuters, labelme, nuswide, mnist, reuters-8000]
  topic-models:
    kind: topic-models
    title: The topic models
    caption: >-
      HDP, MC2 and hLDA infer their number of topics. Of HDP's two back ends, the one with the higher
      held-out log likelihood for each word is used. Coherence is the top words' mean NPMI, and
      diversity the share of top words that are distinct.
    topics: [
      reddit/lda6, reddit/lda10, reddit/lda20, reddit/lda50, reuters/lda20, labelme/hdp, nuswide/hdp,
      nuswide/mc2, nuswide/mc2-tags, reuters-8000/lda50, reuters-8000/hlda, reuters-8000/plsi,
    ]
  search:
    kind: search
    title: The health of the parameter searches
    caption: >-
      An optimum on the edge of its grid suggests that a wider grid could do better. A fit that
      reaches the solver's cap on iterations has not converged.
    experiments: [table1, figure5a, figure5b, table2, figure8, table3, table4, table5, fisher]
    rows: [experiment, kernel]
    headings: {experiment: Searches of}
    labels:
      experiment:
        table1: &ours The paper's experiments, on our grids
        figure5a: *ours
        figure5b: *ours
        table2: *ours
        figure8: *ours
        table3: *ours
        table5: *ours
        table4: Table 4, on the authors' grid
        fisher: The slides' experiment

  # What the papers did not ask
  released-kernel:
    kind: differences
    title: The released program's kernel against equation 2
    caption: The authors' program takes the square root of the divergence, and their paper does not.
    experiments: [released-kernel, rivals, table1, table2, figure8]
    where: {dataset: [livejournal, reddit, reuters, labelme, nuswide]}
    a: {experiment: [released-kernel, rivals], kernel: tmk-sqrt}
    b: {experiment: &papers [table1, table2, figure8], kernel: tmk}
    sides: [Square root, Equation 2]
    labels: {tuning: {default: Default, tuned: Tuned}}
    rows: [tuning, dataset]
  one-vs-rest:
    kind: differences
    title: One-vs-rest against one-vs-one
    caption: The authors' program is one-vs-rest. LibSVM, and our main tables, are one-vs-one.
    experiments: [one-vs-rest, table1, table2, figure8]
    a: {experiment: one-vs-rest}
    b: {experiment: *papers}
    sides: [One-vs-rest, One-vs-one]
    rows: [dataset, kernel, tuning]
  median-width:
    kind: differences
    title: The median divergence as TMK's width, against the paper's default
    caption: Neither is tuned. The paper sets σ² to the number of features.
    experiments: [median-width, table1, table2, figure8]
    a: {experiment: median-width}
    b: {experiment: *papers}
    sides: [Median, Dimension]
    rows: [dataset]
  unscaled:
    kind: differences
    title: Unscaled against scaled baselines
    caption: At default parameters. LibSVM's guide, which the paper follows, scales each feature.
    experiments: [unscaled, table1, table2, figure8]
    a: {experiment: unscaled}
    b: {experiment: *papers}
    sides: [Unscaled, Scaled]
    rows: [dataset, kernel]
  rivals:
    kind: differences
    title: Other kernels for distributions, and TF-IDF, against TMK
    caption: All are tuned. TF-IDF reads the counts, and the others the same features as TMK.
    experiments: [rivals, table1, table2, figure8, table3]
    a: {experiment: rivals, kernel: [hellinger, chi2, intersection, symmetric-kl, tfidf]}
    b: {experiment: [table1, table2, figure8, table3], kernel: tmk}
    sides: [Rival, TMK]
    rows: [dataset, kernel]
  other-kernels:
    kind: scores
    title: The other kernels of the paper's section 2.1
    caption: All are tuned, on the topic features of the main tables.
    experiments: [other-kernels, table1, table2, figure8]
    where:
      - {experiment: [table1, table2], kernel: tmk, tuning: tuned}
      - {experiment: figure8, features: mc2-tags, kernel: tmk, tuning: tuned}
      - {experiment: other-kernels}
    columns: [dataset]
    mark_best: kernel
  even-folds:
    <<: *table4
    title: Table 4 with folds of equal classes
    caption: >-
      The authors' grid again, with 99 training images a class. With 100, a fold has classes of 66
      and of 67, and at tiny C the larger class wins every one-vs-one vote. That lowers the average
      and raises the deviation of whichever kernel underfits over most of the grid.
    experiments: [even-folds]
  unseen-test:
    kind: differences
    title: Topics fitted without the test documents, against with them
    caption: >-
      Tuned TMK. The papers fit topics to all documents, without labels. Without the test documents,
      topics are fitted anew for each split. LabelMe has the direct-assignment HDP on both sides.
    experiments: [unseen-test, table1, back-ends]
    a: {experiment: unseen-test}
    b: {experiment: [table1, back-ends]}
    sides: [Without, With]
    rows: [dataset]
  single-sample:
    kind: differences
    title: The last Gibbs sample against fold-in
    caption: Tuned TMK on two estimates of each document's proportions, from the same fitted topics.
    experiments: [single-sample, table1, table2, figure8]
    a: {experiment: single-sample}
    b: {experiment: *papers, features: [lda50, lda20, hdp, mc2-tags]}
    sides: [One sample, Fold-in]
    rows: [dataset]
  back-ends:
    kind: scores
    title: Accuracy by the topic model's back end
    caption: >-
      Tuned TMK. These scores play no part in choosing a back end. The two HDPs differ in their
      default prior on words as well as in their sampler.
    experiments: [back-ends, table1]
    where:
      - {experiment: table1, dataset: reuters, kernel: tmk, tuning: tuned}
      - {experiment: back-ends}
    rows: [dataset, features]
    labels:
      features: {lda20: "LDA 20, tomotopy"}
  topic-seeds:
    kind: variance
    title: Spread across topic-model seeds against spread across splits
    caption: Tuned TMK, on Reuters with LDA and on NUS-WIDE with MC2 and tags.
    experiments: [topic-seeds]
    rows: [dataset]
  cluster-seeds:
    kind: clusters
    extra: true
    title: MC2's clusters under three seeds
    caption: Chains that mix well agree, whatever their seed.
    topics: [
      nuswide/mc2, nuswide/mc2-seed2, nuswide/mc2-seed3,
      nuswide/mc2-tags, nuswide/mc2-tags-seed2, nuswide/mc2-tags-seed3,
    ]
  score-metrics:
    kind: differences
    title: Other metrics for the Fisher scores, against our Fisher kernel
    caption: >-
      Tuned, with 2,000 training documents. The slides use the identity metric. Ours uses the
      diagonal of the information matrix, and normalises the kernel.
    experiments: [fisher-metrics, fisher]
    a: {experiment: fisher-metrics}
    b: {experiment: fisher, kernel: fisher}
    sides: [Variant, Fisher]
    rows: [dataset, kernel]
  landmarks:
    kind: scores
    title: Approximate TMK against the exact kernel
    caption: With 700 training posts a class, and the median width.
    experiments: [landmarks]
    rows: [variant]
    columns: [measure]
    measures: [accuracy, fit_seconds, test_seconds]
    headings: {variant: Landmarks}
    labels: {variant: {"100": "100", "300": "300", "1000": "1,000", "3000": "3,000", exact: Exact}}
  mnist-full:
    kind: scores
    title: All of MNIST
    caption: >-
      The data set's own training and test images, which the paper could not run. Both kernels are
      approximated under the same memory budget, and training time includes the search.
    experiments: [mnist-full]
    columns: [measure]
    measures: [accuracy, fit_seconds, test_seconds]
  best:
    kind: best
    title: The best that we can do
    caption: >-
      On each split, the features and kernel with the highest cross-validated accuracy on the
      training rows, among all that were tuned, against tuned TMK on the main tables' features.
    experiments: [table1, table2, table3, table5, rivals, other-kernels, fisher-sums, fisher]
    where:
      - {experiment: [table1, table2, table3, table5, rivals, other-kernels, fisher-sums]}
      - {experiment: fisher, train_size: 2000}
    b:
      - {experiment: [table1, table2, table3, fisher], kernel: tmk, tuning: tuned}
      - {experiment: table5, features: mc2-tags, kernel: tmk, tuning: tuned}
    sides: [Best, TMK]
  best-sums:
    kind: differences
    title: Does TMK + TF-IDF beat TF-IDF?
    caption: >-
      Both are tuned, the sum's weight included. The slides' tasks have 2,000 training documents, and
      there TF-IDF counts pairs of words too.
    experiments: [rivals, fisher]
    where: [{experiment: rivals}, {experiment: fisher, train_size: 2000, tuning: tuned}]
    a: {kernel: tmk+tfidf}
    b: {method: [lda50/tfidf, lda20/tfidf, hdp/tfidf, mc2-tags/tfidf, raw/tfidf]}
    sides: [TMK + TF-IDF, TF-IDF]
    rows: [dataset]
