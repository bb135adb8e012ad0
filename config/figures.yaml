# The papers' figures, then our own. workflow/schemas/figure.schema.yaml explains every key.
figures:
  figure1:
    kind: plates
    title: Figure 1. Probabilistic topic models
    caption: >-
      Each of J documents has topic proportions π, from which each of its words w draws a topic z.
      A topic φ is a distribution over words. LDA has K topics; HDP has as many as the data needs,
      with shared weights β. Observed variables are shaded, and hyperparameters have no circle.
    models: [lda, hdp]
  figure2:
    kind: plates
    title: Figure 2. Multilevel clustering with context (MC2)
    caption: >-
      A document joins a cluster z, which gives it a distribution φ for its context x, and weights τ
      from which each of its words w draws a topic l. The topics ψ and their overall weights ε are
      shared by all clusters. Our sampler also resamples the concentrations α, η and v.
    models: [mc2]
  figure3:
    kind: top-words
    view: clouds
    title: Figure 3. Topics learnt by LDA
    caption: >-
      The six most coherent topics by NPMI, each with its mean share of a document. Within a topic,
      a word's type size goes with the square root of its probability.
    topics: [reddit/lda50]
    order: coherence
    most: 6
  figure4:
    kind: proportions
    title: Figure 4. Two documents as LDA features
    caption: >-
      The topic proportions of the first post of each of the first two classes. The main topics are
      named by their likeliest words.
    topics: [reddit/lda50]
  figure5a:
    kind: curves
    title: Figure 5a. Accuracy against the number of topics
    caption: >-
      Mean test accuracy and its standard deviation over the splits, at default parameters and
      tuned on the training rows.
    experiments: [figure5a]
    x: dimension
    panels: tuning
  figure5b:
    kind: curves
    title: Figure 5b. Accuracy against the training size
    caption: >-
      Mean test accuracy and its standard deviation over the splits, at default parameters and
      tuned on the training rows.
    experiments: [figure5b]
    x: train_per_class
    panels: tuning
  figure6:
    kind: top-words
    view: clouds
    title: Figure 6. Topics learnt by HDP from LabelMe's tags
    caption: >-
      The eight largest topics, each with its mean share of an image. Within a topic, a tag's type
      size goes with the square root of its probability; tags too small to read are left out.
    topics: [labelme/hdp]
    most: 8
    columns: 4
  figure7:
    kind: proportions
    title: Figure 7. Two images as HDP features
    caption: >-
      The topic proportions of the first image of each of the first two classes. The main topics
      are named by their likeliest tags.
    topics: [labelme/hdp]
  figure8:
    kind: bars
    title: Figure 8. MC2's features with and without context
    caption: >-
      Mean test accuracy and its standard deviation over the splits. The paper shows default
      parameters only.
    experiments: [figure8]
    panels: tuning
  figure9:
    kind: images
    title: Figure 9. MNIST digits
    caption: >-
      The first images of each class. The committed reference holds no third-party image, so drawn
      from it, the figure shows each class's mean and says so.
    datasets: [mnist]
  figure10: &figure10
    kind: surfaces
    title: Figure 10. TMK's accuracy over its parameters
    caption: >-
      Three-fold cross-validated accuracy on the training rows, averaged over the splits, on the
      authors' grid and on ours. A star marks the peak of each mean surface; Table 4 averages each
      split's own peak. Our widths are multiples of each split's median divergence, and are drawn at
      their median over the splits.
    experiments: [table4, table2, table3]
    where: {kernel: tmk}
    accuracy_axis: &axis [35, 95]
    labels: {table4: the authors' grid, table2: our grid, table3: our grid}
  figure10-heatmaps:
    <<: *figure10
    view: heatmap
    title: Figure 10, as heat maps
    caption: The surfaces of Figure 10 seen from above, in percent. A frame marks each peak.
  figure11:
    kind: surfaces
    title: Figure 11. The baselines' accuracy over their parameters
    caption: >-
      Three-fold cross-validated accuracy on the training rows, averaged over the splits. The paper
      gives no grid for the baselines: this one has the authors' values of C, and five values of γ
      around LibSVM's default. A star marks each peak.
    experiments: [table4]
    accuracy_axis: *axis
    where: &baselines {dataset: labelme, kernel: [rbf, linear, poly, sigmoid]}
  figure11-heatmaps:
    kind: surfaces
    view: heatmap
    title: Figure 11, as heat maps
    caption: >-
      The surfaces of Figure 11 seen from above, in percent, and then those of the grids on which
      the baselines are tuned for Table 2. A frame marks each peak.
    experiments: [table4, table2]
    accuracy_axis: *axis
    where: *baselines
    labels: {table4: the authors' C, table2: our grid}

  fisher-curves:
    kind: curves
    title: Learning curves on the slides' three tasks
    caption: >-
      Means and standard deviations over the splits, on logit axes that keep high scores apart. The
      dotted line always answers with the majority class. Average precision judges the ranking of
      the documents, and so tells classifiers apart where one class is rare. The two linear kernels
      are the slides' "LDA" and "Fisher LDA".
    experiments: [fisher]
    where: {tuning: tuned}
    also: [average_precision]
    logit: true
  fisher-bounds:
    kind: bounds
    title: Bounds beside the observed error
    caption: >-
      Means over the splits at the largest training size, on a logarithmic axis. The leave-one-out
      bound is the share of training documents that are support vectors. The radius-margin bound is
      (R²|w|² + the sum of the slacks) / n, without its constant. Past the dotted line a bound says
      nothing.
    experiments: [fisher]
    where: {tuning: tuned}
  hlda-tree:
    kind: tree
    title: The topic tree learnt by hLDA
    caption: >-
      The paths that hold the most documents, from the root on the left. A topic's four largest
      leaves are chosen before any fifth. Each topic has its likeliest words and the number of
      documents that pass through it.
    topics: [reuters-8000/hlda]
  traces:
    kind: traces
    title: Likelihood traces of the topic models
    caption: >-
      Each model's log likelihood per token. The first sweep is off the scale. The models define
      it differently, so compare the shapes and not the levels. MC2 keeps each document alone for
      the first third of its sweeps, and then starts to cluster them.
    topics: [
      reddit/lda50, reuters/lda20, reuters-8000/lda50, reuters-8000/hlda, reuters-8000/plsi,
      labelme/hdp, nuswide/hdp, nuswide/mc2, nuswide/mc2-tags,
    ]
  traces-mc2:
    kind: traces
    extra: true
    title: MC2 under three seeds
    caption: >-
      Each chain's log likelihood per token, with its final number of topics and the normalised
      mutual information (NMI) between its clusters and the concepts. The first sweep is off the
      scale.
    topics: [
      nuswide/mc2, nuswide/mc2-seed2, nuswide/mc2-seed3,
      nuswide/mc2-tags, nuswide/mc2-tags-seed2, nuswide/mc2-tags-seed3,
    ]
    together: 3
  landmarks:
    kind: time
    title: Accuracy against time, exact and approximate
    caption: >-
      Mean test accuracy and its standard deviation, against the median CPU time over the splits.
      Each approximation is labelled with its number of landmarks. The dotted line is the exact
      kernel's accuracy.
    experiments: [landmarks]
    labels: {"1000": "1,000", "3000": "3,000"}
  critical-difference:
    kind: critical-difference
    title: The kernels' ranks over the data sets
    caption: >-
      Tuned kernels are ranked on each data set by mean test accuracy. A thick bar joins kernels
      that Nemenyi's test cannot tell apart at the 5% level, or all of them if Friedman's test finds
      no difference. No missing score is imputed. TF-IDF needs counts of words, which LiveJournal
      and MNIST lack, so (a) ranks the other kernels on every data set, and (b) ranks every kernel
      on the remaining data sets. NUS-WIDE enters with MC2's features with tags.
    experiments: [table1, table2, table3, figure8, rivals]
    where:
      tuning: tuned
      features: [raw, lda50, lda20, hdp, mc2-tags]
      kernel: [
        tmk, tmk-sqrt, hellinger, chi2, intersection, symmetric-kl, rbf, linear, poly, sigmoid,
        tfidf, tmk+tfidf,
      ]
