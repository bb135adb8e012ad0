# The tables of both papers, then ours. workflow/topic_kernels/study/schema/tables.py has every key.
tables:
  headline:
    kind: headline
    title: TMK and its best baseline, here and in the paper
    caption: >-
      The baselines are the RBF, linear, polynomial and sigmoid kernels. Only real data are shown. The
      test sets have the paper's sizes, and are too small to measure a lead. The best baseline is
      picked by its test accuracy, which favours the baselines.
    experiments: [table1, table2, table3]
    where: {dataset: [livejournal, reuters, labelme, mnist]}
    a: {kernel: tmk}
    b: {kernel: [rbf, linear, poly, sigmoid]}
    sides: [TMK, best baseline]
    readings: &named [as-written, as-released]
  choices:
    kind: choices
    title: What the two works leave open
  claims:
    kind: claims
    title: The claims of the two works, and their verdicts
    caption: Of all the readings under which a claim was judged, some support it (for) and some contradict it (against).
    experiments: [table1, table2, table3, figure8, fisher]
  predictions:
    kind: claims
    title: Our predictions about square roots, and their verdicts
    caption: They were committed before the experiment ran. A step is a move to the next training size.
    experiments: [geometry]
    family: geometry
  diagnoses: &diagnoses
    kind: diagnoses
    title: Every diagnosis that we tried
    caption: >-
      The columns as stated keep to the source's protocol, under the same reading. For the search, the numbers
      are each baseline's peak and average in the paper's Table 4.
    experiments: [table1, table2, table3, table4, fisher, training-sizes, unscaled-inputs]
    readings: [as-released]
  diagnoses-main:
    <<: *diagnoses
    title: What would explain the published numbers
    only: [10-rows, 20-rows, unscaled, majority]
  consistency:
    kind: consistency
    title: Which published accuracies are possible for their stated test sets
    caption: >-
      A mean or a deviation is possible if some whole numbers of right answers would be printed so.
      For LiveJournal and MNIST we take 100 tests a class. The slides do not give their number of
      splits, so they cannot be checked.
  reproduced: &reproduced
    kind: reproduced
    title: How many of the published numbers reproduce
    caption: >-
      Only numbers on real data count, so the paper's Table 5 is left out. The slides' costs depend on the solver
      and the machine, and are left out here too. The slides have no program, and so no reading as released.
    view: counts
    experiments: [table1, table2, table3, table4, fisher]
    measures: [accuracy, cv_score, grid_average, grid_deviation]
    readings: [as-written, as-released, closest]
    headings: {experiment: Source}
    labels:
      experiment:
        table1: "The paper, LDA features"
        table2: "The paper, HDP features"
        table3: "The paper, MNIST"
        table4: "The paper, the grid search"
        fisher: The slides
  reproduced-paper:
    <<: *reproduced
    title: Each accuracy that the paper gives on real data, beside ours
    caption: Accuracies are in percent, on each split's test documents.
    view: numbers
    experiments: [table1, table2, table3]
  reproduced-slides:
    <<: *reproduced
    title: Each accuracy in the slides, beside ours
    caption: Accuracies are in percent, on each split's test documents.
    view: numbers
    experiments: [fisher]
    readings: [as-written, closest]
  authors-split:
    kind: scores
    title: TMK on the authors' own split of LiveJournal
    caption: The authors' program trains on 1,000 posts at default parameters, and tests 1,000 others.
    experiments: [authors-split]
    readings: *named
    columns: [reading]

  # The Topic Model Kernel paper
  table1:
    kind: scores
    title: Table 1. Accuracy on LDA features
    caption: >-
      Each document is described by its topic proportions under LDA. Default parameters are the
      paper's: LibSVM's own, and for TMK a width σ² equal to the number of features. Tuned ones are
      chosen by cross-validation on the training documents.
    experiments: [table1]
    readings: *named
    rows: [tuning, kernel]
    columns: [dataset, reading]
    mark_best: kernel
  table2:
    kind: scores
    title: Table 2. Accuracy on LabelMe, with HDP features
    caption: >-
      Each photograph is described by the topic proportions that HDP finds in its tags. Default
      parameters are the paper's: LibSVM's own, and for TMK a width σ² equal to the number of
      features. Tuned ones are chosen by cross-validation on the training documents.
    experiments: [table2]
    readings: *named
    columns: [tuning, reading]
    mark_best: kernel
  figure8-numbers:
    kind: scores
    title: The numbers of Figure 8
    caption: >-
      Each image is described by its topic proportions under MC2. The paper gives a chart and no
      numbers. In this stand-in, an image's tags probably include the name of its class.
    experiments: [figure8]
    rows: [tuning, kernel]
    columns: [features]
    mark_best: kernel
  table3:
    kind: scores
    title: Table 3. Accuracy on MNIST's raw pixels
    caption: >-
      As written, TMK divides each image by its sum, which makes it a distribution over the pixels.
      As released, it reads the intensities of 0 to 255 as they come. The published figures are from
      the authors' ICONIP 2013 slides.
    experiments: [table3]
    readings: *named
    columns: [tuning, reading]
    mark_best: kernel
  table4: &table4
    kind: scores
    title: Table 4. Cross-validated accuracy over the authors' grid
    caption: >-
      On each split, every point of the grid of parameters is cross-validated on the training
      documents. The columns give the best of those accuracies, their average and their standard
      deviation. A robust kernel has a high average and a low deviation. LabelMe has HDP features,
      and MNIST has raw pixels.
    experiments: [table4]
    rows: [dataset, kernel]
    columns: [measure]
    measures: [cv_score, grid_average, grid_deviation]
    mark_best: kernel
  our-grid:
    <<: *table4
    title: Table 4 again, over our grids
    caption: >-
      The columns give the best cross-validated accuracy over a grid of parameters, and the average
      and standard deviation over that grid. The last two depend on the grid as much as on the
      kernel. These are the grids on which the kernels are tuned for Table 2 and Table 3.
    experiments: [table2, table3]
    where: {tuning: tuned, kernel: [tmk, rbf, linear, poly, sigmoid]}
  table5:
    kind: scores
    title: Table 5. Accuracy with different features
    caption: >-
      The raw features are an image's counts of visual words. The paper does not say whether its
      figures are tuned, and says both that its MC2 reads the tags and that it does not, so each
      published figure stands beside every reading of it. In this stand-in, an image's tags probably
      include the name of its class. That gives the rows with tags an advantage. The topics are fitted
      to all images, test images included, without their labels. MC2 finds about 60 topics here, and
      15 in the paper.
    experiments: [table5]
    readings: *named
    rows: [tuning, features, reading]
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
    title: How well MC2's clusters match the classes
    caption: >-
      MC2 groups the images into clusters without seeing their classes. On the paper's 13 animals,
      Nguyen et al. (ICML 2014) report an NMI of 0.298 with tags and 0.188 without. NMI and purity
      rise with the number of clusters even by chance, so read them beside that number.
    topics: [nuswide/mc2, nuswide/mc2-tags]
  eigenvalues:
    kind: scores
    title: The least eigenvalue of TMK's Gram matrices
    caption: >-
      A Gram matrix holds the kernel's value for every pair of training documents. If the kernel is
      positive definite, no eigenvalue is negative, except by a rounding error of about 1e−15. Each
      eigenvalue is given as a share of its matrix's largest.
    experiments: [table1, table2, table3]
    where: {kernel: tmk}
    measure: min_eigenvalue
    statistic: least
    rows: [dataset]
    columns: [tuning]

  # The slides on Fisher kernels
  fisher:
    kind: scores
    title: The slides' table
    caption: >-
      The slides call the posterior Dirichlet "LDA" and the gamma score "Fisher LDA". Both go to a
      linear kernel with LibSVM's default C. Each task separates one class of news stories from the
      rest. The Vapnik–Chervonenkis (VC) estimate measures a classifier's capacity to overfit, and
      lower is better. Counts and times depend on the solver and the machine, so compare the two
      methods with each other and not with the published figures, whose times are in seconds.
    experiments: [fisher]
    where: {features: [dirichlet, gamma-score], tuning: default}
    rows: [measure, train_size]
    columns: [dataset, features]
    measures: [kernel_evaluations, train_cpu_seconds, vc_estimate, accuracy]
    headings: {train_size: Training documents}
    mark_best: features
  fisher-methods: &methods
    kind: scores
    title: Every method on the slides' tasks
    caption: >-
      Each task separates one class of news stories from the rest. Every method is tuned, on 2,000
      training documents. F1 and average precision are those of the named class, and balanced
      accuracy gives both classes equal weight. The posterior Dirichlet and the gamma score go to a
      linear kernel. TF-IDF counts words and pairs of words.
    experiments: [fisher]
    where: {train_size: 2000, tuning: tuned}
    rows: [dataset, method]
    columns: [measure]
    measures: [accuracy, f1, balanced_accuracy, average_precision]
    mark_best: method
    labels: &method-names
      method:
        raw/majority: Majority class
        dirichlet/linear: Posterior Dirichlet
        gamma-score/linear: Gamma score
        lda50/fisher: Fisher kernel of LDA
        hlda/fisher-hlda: Fisher kernel of hLDA
        plsi/fisher-plsi: Fisher kernel of pLSI
        lda50/tmk: TMK
        raw/tfidf: TF-IDF
        lda50/fisher+tfidf: Fisher kernel of LDA + TF-IDF
        lda50/tmk+tfidf: TMK + TF-IDF
  fisher-bounds:
    <<: *methods
    title: Bounds and costs beside the observed error
    caption: >-
      Every method is tuned, on 2,000 training documents. Both bounds are upper estimates of the
      test error, so one above 100% says nothing. The leave-one-out bound is the share of training
      documents that are support vectors. The radius-margin bound is (R²|w|² + total slack) / n,
      where R is the data's radius, 1/|w| the margin and n the number of training documents. The
      Vapnik–Chervonenkis (VC) estimate measures a classifier's capacity to overfit, and is R²|w|² +
      1.
    where:
      train_size: 2000
      tuning: tuned
      kernel: [linear, fisher, fisher-hlda, fisher-plsi, tmk, tfidf, fisher+tfidf, tmk+tfidf]
    measures:
      [error, loo_bound, radius_margin_bound, vc_estimate, kernel_evaluations, train_cpu_seconds]

  fisher-costs:
    kind: scores
    title: The costs that the slides' claims are about
    caption: >-
      There are 2,000 training documents. Costs can differ by orders of magnitude between splits, so
      a claim divides one of these geometric means by another. The other tables give ordinary means,
      whose ratio differs. The Vapnik–Chervonenkis (VC) estimate measures a classifier's capacity
      to overfit, and lower is better.
    experiments: [fisher]
    where:
      - {train_size: 2000, tuning: default, features: [dirichlet, gamma-score]}
      - {train_size: 2000, tuning: tuned, method: [dirichlet/linear, lda50/fisher]}
    statistic: geometric-mean
    rows: [dataset, tuning, method]
    columns: [measure]
    measures: [kernel_evaluations, train_cpu_seconds, vc_estimate]
    labels: *method-names

  # The run itself
  datasets:
    kind: datasets
    title: The data sets
    caption: >-
      Words are counted before rare and very common ones are removed. Repeats of a document stay on
      one side of every split, except in LabelMe, where they are different photographs with the same
      tags. In the first 8,000 stories of Reuters, a story's class is its first topic, and the slides'
      three tasks have labels of their own. The last two data sets have several labels a document.
    datasets: [
      livejournal, reddit, reuters, labelme, nuswide, mnist, reuters-8000,
      20newsgroups, r8, ohsumed, mr, trec, banking77, reuters-modapte, goemotions,
    ]
  topic-models:
    kind: topic-models
    title: The topic models
    caption: HDP, MC2 and hLDA infer their own number of topics.
    topics: [
      reddit/lda6, reddit/lda10, reddit/lda20, reddit/lda50, reuters/lda20, labelme/hdp, nuswide/hdp,
      nuswide/mc2, nuswide/mc2-tags, reuters-8000/lda50, reuters-8000/hlda, reuters-8000/plsi,
    ]
  search:
    kind: search
    title: How well the parameter searches worked
    caption: >-
      A search cross-validates every point of a grid of parameters, and a final fit is then made at
      the best point or at the defaults. C is the penalty on training errors, and the other
      parameters are the kernel's own.
    experiments: [table1, figure5a, figure5b, table2, figure8, table3, table4, table5, fisher]
    rows: [experiment, kernel]
    headings: {experiment: Experiments}
    labels:
      experiment:
        table1: &ours The paper's experiments, on our grids
        figure5a: *ours
        figure5b: *ours
        table2: *ours
        figure8: *ours
        table3: *ours
        table5: *ours
        table4: The study of robustness, on the authors' grid
        fisher: The slides' experiment

  # What the papers did not ask
  median-width:
    kind: differences
    title: TMK at the median width against TMK at the paper's width
    caption: >-
      Neither is tuned. The paper's default sets the width σ² to the number of features. The median
      width is the median divergence between two training documents.
    experiments: [median-width, table1, table2, figure8]
    a: {experiment: median-width}
    b: {experiment: [table1, table2, figure8]}
    sides: [At the median width, At the paper's width]
    rows: [dataset]
  rivals:
    kind: differences
    title: Other kernels for distributions, and TF-IDF, against TMK
    caption: >-
      Every kernel is tuned. TF-IDF reads the word counts, and the others read the same features as
      TMK.
    experiments: [rivals, table1, table2, figure8, table3]
    a: {experiment: rivals, kernel: [hellinger, chi2, intersection, symmetric-kl, tfidf]}
    b: {experiment: [table1, table2, figure8, table3], kernel: tmk}
    sides: [This kernel, TMK]
    rows: [dataset, kernel]
  other-kernels:
    kind: scores
    title: The other kernels that the paper lists
    caption: >-
      The paper names these kernels in its section 2.1, but does not test them. Every kernel is
      tuned, on the topic features of the main tables.
    experiments: [other-kernels, table1, table2, figure8]
    where:
      - {experiment: [table1, table2], kernel: tmk, tuning: tuned}
      - {experiment: figure8, features: mc2-tags, kernel: tmk, tuning: tuned}
      - {experiment: other-kernels}
    columns: [dataset]
    mark_best: kernel
  unseen-test:
    kind: differences
    title: Topics fitted without and with the test documents
    caption: >-
      The classifier is tuned TMK. Both works fit topics to all documents, without their labels. To
      leave the test documents out, topics are fitted anew for each split. They still see all other
      documents, so both sides are scored on the test documents alone.
    experiments: [unseen-test, table1, table2]
    a: {experiment: unseen-test}
    b: {experiment: [table1, table2]}
    sides: [Topics fitted without them, Topics fitted with them]
    rows: [dataset]
  back-ends:
    kind: scores
    title: Accuracy by the algorithm that fits the topics
    caption: >-
      The classifier is tuned TMK. These scores play no part in choosing an algorithm. The two HDPs
      differ in their default prior on words as well as in their sampler.
    experiments: [back-ends, table1, table2, table5]
    where:
      - {experiment: [table1, table2, table5], features: [lda20, hdp], kernel: tmk, tuning: tuned}
      - {experiment: back-ends}
    rows: [dataset, features]
    labels:
      features: {lda20: "20 LDA topics, as in the paper", hdp: "HDP, as in the paper"}
  topic-seeds:
    kind: chains
    title: How much the topic model's seed matters
    caption: >-
      The classifier is tuned TMK. A chain is one fit of the topic model from a random seed of its
      own. Chains meet different splits, so the differences between them include the luck of those
      splits.
    experiments: [table1, table2, figure8]
    rows: [dataset, features]
    where: {dataset: [reddit, reuters, labelme, nuswide], kernel: tmk, tuning: tuned}
  score-metrics:
    kind: differences
    title: Variants of the Fisher kernel of LDA, and TMK
    caption: >-
      Every kernel is tuned, on 2,000 training documents. Our Fisher kernel divides each gradient by
      its spread (the diagonal of the information matrix) and normalises the result. The
      unnormalised variant skips the second step, and the identity metric, which the slides use,
      skips the first.
    experiments: [fisher-metrics, fisher]
    a: {experiment: fisher-metrics}
    b: {experiment: fisher, kernel: fisher}
    sides: [This kernel, Fisher kernel of LDA]
    rows: [dataset, kernel]
  landmarks:
    kind: scores
    title: Approximate TMK against the exact kernel
    caption: >-
      The approximation compares each post with a few landmark posts, in place of every training
      post. There are 700 training posts per class, and TMK has the median width.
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
      The split is the data set's own, with 60,000 training images, which the paper could not run.
      Both kernels have the same memory budget, and training time includes the search for
      parameters.
    experiments: [mnist-full]
    columns: [measure]
    measures: [accuracy, fit_seconds, test_seconds]
  best:
    kind: best
    title: The best method that cross-validation finds
    caption: >-
      On each split, we pick the tuned features and kernel with the highest cross-validated accuracy
      on the training documents, and set that method beside tuned TMK on the main tables' features.
      Do not take the NUS-WIDE row for a gain in method: its candidates include the tags, which in
      this stand-in probably name the class.
    experiments: [table1, table2, table3, table5, rivals, other-kernels, fisher-sums, fisher, fisher-metrics]
    where:
      - {experiment: [table1, table2, table3, table5, rivals, other-kernels, fisher-sums]}
      - {experiment: [fisher, fisher-metrics], train_size: 2000}
    b:
      - {experiment: [table1, table2, table3, fisher, fisher-metrics], kernel: tmk, tuning: tuned}
      - {experiment: table5, features: mc2-tags, kernel: tmk, tuning: tuned}
    sides: [The method picked, TMK]
    labels: {features: {context: "the tags, which probably name the class"}}
  best-sums:
    kind: differences
    title: The sum of TMK and TF-IDF against TF-IDF alone
    caption: >-
      Both are tuned, and so is the weight of the sum. The slides' three tasks have 2,000 training
      documents, and there TF-IDF also counts pairs of words.
    experiments: [rivals, fisher, fisher-metrics]
    where: [{experiment: rivals}, {experiment: [fisher, fisher-metrics], train_size: 2000, tuning: tuned}]
    a: {kernel: tmk+tfidf}
    b:
      experiment: [rivals, fisher]
      method: [lda50/tfidf, lda20/tfidf, hdp/tfidf, mc2-tags/tfidf, raw/tfidf]
    sides: [TMK + TF-IDF, TF-IDF]
    rows: [dataset]
  ensemble:
    kind: scores
    title: One topic model against an ensemble
    caption: >-
      The ensemble joins LDA models of 20, 50 and 100 topics, so its control is one model of 170. The
      paper's size is 50 topics on Reddit and 20 on Reuters. The classifier is a support vector machine (SVM), or kernel ridge
      where it says so, and "words" adds TF-IDF to the kernel. Every method is tuned on 100 training
      documents per class, and scored on the other documents with the classes weighed alike.
    experiments: [ensemble]
    rows: [method]
    columns: [dataset]
    measure: held_out_accuracy
    mark_best: method
    labels:
      method:
        cvb50/tmk: &one-model TMK on one model of the paper's size
        cvb20/tmk: *one-model
        cvb50/ridge/tmk: &one-model-ridge TMK (ridge) on one model of the paper's size
        cvb20/ridge/tmk: *one-model-ridge
  new-data:
    kind: scores
    title: The paper's comparison on six other corpora
    caption: >-
      Every kernel is tuned, on 50 LDA topics of 1,000 training documents. Each split has a topic
      model of its own.
    experiments: [new-data]
    measure: held_out_accuracy
    columns: [dataset]
    mark_best: kernel
  fisher-parts:
    kind: scores
    title: Topics against words, with 1,000 training documents
    caption: >-
      Every method is a tuned support vector machine. TMK and the Fisher kernel's topic part see only
      a document's 50 topics. Its word part also sees which words the document uses, and TF-IDF sees
      nothing else. The topics are fitted to all documents without their labels, and TF-IDF to the
      training documents alone. All but the last row train a machine for each pair of classes, as the
      paper does. The last trains each class against the rest, as is usual for words.
    experiments: [fisher-parts]
    measure: held_out_accuracy
    columns: [dataset]
    mark_best: kernel
  geometry:
    kind: scores
    title: RBF and the linear kernel on powers of the proportions, beside TMK
    caption: Every kernel is tuned, and the classes weigh alike.
    experiments: [geometry]
    measure: held_out_accuracy
    rows: [dataset, train_per_class]
    columns: [kernel]
    mark_best: kernel
    headings: {train_per_class: Labels per class}
  benchmark: &benchmark
    kind: scores
    title: Standard benchmarks, on their official splits
    caption: >-
      Nothing is fitted to the test documents, but the default's kernels were chosen from a prototype
      whose accuracy on these test sets was known. The script is a linear support vector machine on
      TF-IDF, with its C tuned. The last three rows are as Lin et al. (2021) publish them. Their BERT
      reads only the first 128 tokens of a text, and their two graph methods see the test texts.
      20 Newsgroups keeps its headers, which help every method.
    experiments: [benchmark]
    also_published: [Text GCN, BERT, RoBERTaGCN]
    rows: [method]
    columns: [dataset]
    mark_best: method
    labels:
      method:
        ensemble/auto: The default
        embeddings/auto/tmk@ensemble+cosine@words+cosine@pairs+cosine@characters+cosine: The default with embeddings
        ensemble/ridge/tmk: TMK (ridge) on the ensemble
        all-words/tfidf-linear: The TF-IDF script
        all-words/naive-bayes: Naive Bayes
  benchmark-times:
    <<: *benchmark
    title: The time that each method takes on the benchmarks
    caption: >-
      This is the CPU time to fit the topics, to make every feature of the training and the test documents, to
      fit the classifier and to predict. Reading the files is left out.
    measure: total_seconds
    also_published: []
  multi-label:
    kind: scores
    title: Several labels for a document
    caption: >-
      The splits are the data sets' own, and every choice is made on the training documents. The script
      is a linear support vector machine for each label, on TF-IDF. Adhikari et al. (2019) publish a
      micro F1 of 88.9 on ModApte, for a model distilled from BERT.
    experiments: [multi-label]
    rows: [dataset, method]
    columns: [measure]
    measures: [micro_f1, macro_f1]
    mark_best: method
    labels:
      method:
        ensemble/auto: The default
        cvb100/tmk: TMK on 100 topics
        all-words/tfidf-linear: The TF-IDF script
  few-labels:
    kind: scores
    title: Learning from few labels
    caption: >-
      A third of each class is set aside for testing, and nothing is fitted to it. The topics and
      LSA learn from all other documents, without their labels. TF-IDF goes to a linear support
      vector machine. The ensemble, latent semantic analysis (LSA) and any embeddings go to kernel
      ridge. The default, which is what tmk train fits, adds words, pairs of words and characters to the ensemble.
    experiments: [few-labels]
    rows: [dataset, method]
    columns: [train_per_class]
    measure: balanced_accuracy
    mark_best: method
    headings: {train_per_class: Labels per class}
    labels:
      method:
        ensemble/ridge/tmk: TMK (ridge) on the ensemble
        ensemble/auto: The default
        lsa/ridge/cosine: LSA
        embeddings/ridge/cosine: Sentence embeddings
