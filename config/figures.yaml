# The papers' figures, then our own. workflow/topic_kernels/study/schema/figures.py has every key.
figures:
  figure1:
    kind: plates
    title: Figure 1. Probabilistic topic models
    caption: >-
      These diagrams show latent Dirichlet allocation (LDA) and the hierarchical Dirichlet process
      (HDP). Each of J documents has topic proportions π, from which each of its words w draws a
      topic z. A topic φ is a distribution over words. LDA has K topics. HDP has as many as the data
      needs, with shared weights β. Observed variables are shaded, and hyperparameters have no
      circle.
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
      These are the six topics whose likeliest words occur together most often, as measured by
      normalised pointwise mutual information (NPMI). The percentage is a topic's mean share of a
      document. The likelier a word is in its topic, the larger its type.
    topics: [reddit/lda50]
    order: coherence
    most: 6
  figure4:
    kind: proportions
    title: Figure 4. Two documents as LDA features
    caption: >-
      The bars are the topic proportions of one post from each of two classes. They are all that the
      classifier sees of a post. The main topics are named by their likeliest words.
    topics: [reddit/lda50]
  figure5a:
    kind: curves
    title: Figure 5a. Accuracy against the number of topics
    caption: >-
      Points show the mean test accuracy, and whiskers its standard deviation over the splits.
      Default parameters are the paper's, and tuned ones are chosen by cross-validation on the
      training documents.
    experiments: [figure5a]
    x: dimension
    panels: tuning
  figure5b:
    kind: curves
    title: Figure 5b. Accuracy against the training size
    caption: >-
      Points show the mean test accuracy, and whiskers its standard deviation over the splits.
      Default parameters are the paper's, and tuned ones are chosen by cross-validation on the
      training documents.
    experiments: [figure5b]
    x: train_per_class
    panels: tuning
  figure6:
    kind: top-words
    view: clouds
    title: Figure 6. Topics learnt by HDP from LabelMe's tags
    caption: >-
      These are the eight largest topics. The percentage is a topic's mean share of an image. The
      likelier a tag is in its topic, the larger its type, and tags too small to read are left out.
    topics: [labelme/hdp]
    most: 8
    columns: 4
  figure7:
    kind: proportions
    title: Figure 7. Two images as HDP features
    caption: >-
      The bars are the topic proportions of one image from each of two classes. The main topics are
      named by their likeliest tags.
    topics: [labelme/hdp]
  figure8:
    kind: bars
    title: Figure 8. MC2's features with and without tags
    caption: >-
      Bars show the mean test accuracy, and whiskers its standard deviation over the splits. Default
      parameters are the paper's, and tuned ones are chosen by cross-validation on the training
      documents. The paper shows only the former. In this stand-in, an image's tags probably include
      the name of its class.
    experiments: [figure8]
    panels: tuning
  figure9:
    kind: images
    title: Figure 9. MNIST digits
    caption: >-
      MNIST has ten classes of handwritten digits. The classifiers read each image as its 28 × 28
      pixel intensities, with no topic model.
    datasets: [mnist]
  figure10: &figure10
    kind: surfaces
    title: Figure 10. TMK's accuracy over its parameters
    caption: >-
      Height is the cross-validated accuracy on the training documents, averaged over the splits. C
      is the penalty on training errors, and σ² is the kernel's width. A star marks the peak of each
      averaged surface, which can be lower than in Table 4, where each split has its own peak. Our
      grid's widths are multiples of each split's median divergence, and are drawn at their median
      over the splits.
    experiments: [table4, table2, table3]
    where: {kernel: tmk}
    accuracy_axis: &axis [35, 95]
    labels: {table4: the authors' grid, table2: our grid, table3: our grid}
  figure10-heatmaps:
    <<: *figure10
    view: heatmap
    title: Figure 10, as heat maps
    caption: >-
      These are the surfaces of Figure 10, seen from above. Each cell is a cross-validated accuracy
      in percent, and a frame marks each peak.
  figure11:
    kind: surfaces
    title: Figure 11. The baselines' accuracy over their parameters
    caption: >-
      Height is the cross-validated accuracy on the training documents, averaged over the splits,
      and a star marks each peak. The paper gives no grid for the baselines. This one has the
      authors' values of the penalty C, and five values of the kernel's scale γ around LibSVM's
      default.
    experiments: [table4]
    accuracy_axis: *axis
    where: &baselines {dataset: labelme, kernel: [rbf, linear, poly, sigmoid]}
  figure11-heatmaps:
    kind: surfaces
    view: heatmap
    title: Figure 11, as heat maps
    caption: >-
      The first four panels are the surfaces of Figure 11, seen from above. The other four are the
      grids on which the baselines are tuned for Table 2. Each cell is a cross-validated accuracy in
      percent, and a frame marks each peak.
    experiments: [table4, table2]
    accuracy_axis: *axis
    where: *baselines
    labels: {table4: the authors' C, table2: our grid}

  # The answers, and their reasons
  leads:
    kind: leads
    title: TMK's lead over the best of the four baselines
    caption: >-
      Lines are 95% intervals, on all held-out documents. The best baseline is named on the right.
    experiments: [table1, table2, table3, figure8]
    leads:
      - title: Every kernel tuned
        experiments: &paper [table1, table2, table3, figure8]
        where: {tuning: tuned}
        a: &tmk {kernel: tmk}
        b: &four {kernel: [rbf, linear, poly, sigmoid]}
      - {title: At the paper's defaults, experiments: *paper, where: {tuning: default}, a: *tmk, b: *four}
  new-data-leads:
    kind: leads
    title: TMK's lead over the best of the four baselines, on six other corpora
    caption: Lines are 95% intervals, on all held-out documents. The best baseline is named on the right.
    experiments: [new-data]
    leads: [{title: Every kernel tuned, experiments: [new-data], a: *tmk, b: *four}]
  training-sizes: &sizes
    kind: curves
    title: Accuracy on LiveJournal against the training size, with the published numbers across it
    caption: >-
      The reading is as released. Points show the mean test accuracy, and whiskers its standard deviation
      over the splits. Each dashed line is the published accuracy of the kernel of the same colour.
    experiments: [training-sizes, table1]
    where: {dataset: livejournal}
    readings: [as-released]
    published: true
    x: train_per_class
    panels: tuning
  training-sizes-default:
    <<: *sizes
    title: The same on the other real data sets, at default parameters
    experiments: [training-sizes, table1, table2, table3]
    where: {dataset: &others [reuters, labelme, mnist], tuning: default}
    panels: dataset
  training-sizes-tuned:
    <<: *sizes
    title: The same on the other real data sets, tuned
    experiments: [training-sizes, table1, table2, table3]
    where: {dataset: *others, tuning: tuned}
    panels: dataset
  geometry: &geometry
    kind: lead-curves
    title: What the square root does for RBF
    caption: >-
      Each line is RBF's accuracy less TMK's, so TMK is the level line at zero. The three lines differ
      only in the power of the proportions that RBF is given. Every kernel is tuned. Bands are 95%
      intervals on all held-out documents. For MNIST, the proportions are those of an image's ink.
    experiments: [geometry]
    leads:
      - &powers
        title: Accuracy less TMK's
        experiments: [geometry]
        a: {kernel: [rbf-proportions, hellinger, rbf-fourth-roots]}
        b: *tmk
  geometry-linear:
    <<: *geometry
    title: What the square root does for the linear kernel
    caption: >-
      Each line is the linear kernel's accuracy less TMK's, on one power of the proportions. Every kernel
      is tuned. Bands are 95% intervals on all held-out documents.
    leads: [{<<: *powers, a: {kernel: [linear-proportions, linear-roots, linear-fourth-roots]}}]
  widths:
    kind: widths
    title: Why TMK loses at the paper's default width
    caption: >-
      Nothing here is tuned. No divergence exceeds the logarithm of 2, so (a) shows the whole of the
      kernel. In (b), the baselines have LibSVM's defaults, and lines are 95% intervals on all held-out documents.
    experiments: &untuned [median-width, table1, table2, figure8]
    leads:
      - &width
        title: The paper's width
        experiments: *untuned
        where: {tuning: default, features: [raw, lda50, lda20, hdp, mc2-tags]}
        a: {experiment: [table1, table2, figure8], kernel: tmk}
        b: *four
      - {<<: *width, title: The median width, a: {experiment: median-width}}
  surface:
    kind: surfaces
    title: TMK's accuracy on LabelMe over its two parameters
    caption: >-
      Height is the cross-validated accuracy on the training documents, averaged over the splits, and a
      star marks each peak. C is the penalty on training errors, and σ² is the width. The authors' grid
      holds only wide kernels, which need a large C.
    experiments: [table4, table2]
    where: {kernel: tmk, dataset: labelme}
    labels: {table4: the authors' grid, table2: our grid}

  specification-default: &curve
    kind: specification
    title: The claims about default parameters, under every reading
    caption: >-
      Each dot is the lead over the best rival under one reading, with its 95% interval, on all held-out
      documents. The readings are sorted by that lead, and the dots below mark each one's options.
      The claim is true above the line. For NUS-WIDE, a dot is the lesser of the leads with and without tags.
    experiments: [specification]
    claims: [
      best-default-livejournal, best-default-reddit, best-default-reuters, best-default-nuswide,
      linear-best-default-labelme, linear-best-default-mnist,
    ]
  specification-tuned:
    <<: *curve
    title: The claims about tuned kernels, under every reading
    claims: [
      best-tuned-livejournal, best-tuned-reddit, best-tuned-reuters, best-tuned-nuswide,
      best-tuned-labelme, best-tuned-mnist,
    ]
  specification-slides:
    <<: *curve
    title: The slides' claims, under every reading
    caption: >-
      Each dot is a claim's least favourable effect under one reading, with its 95% interval. The readings are
      sorted by that effect, and the dots below mark each one's options. A claim about a cost is true
      below the line.
    claims: [
      slides-never-less-accurate, slides-fewer-evaluations, slides-less-time, slides-lower-vc-earn,
      slides-lower-vc-grain, slides-lower-vc-usa,
    ]

  fisher-curves:
    kind: curves
    title: Learning curves on the slides' three tasks
    caption: >-
      Every method is tuned. Points show the mean, and whiskers the standard deviation over the
      splits. The vertical axes are stretched near 100% to keep high scores apart. The dotted line
      always answers with the majority class. Average precision judges how the documents are ranked,
      so it tells classifiers apart even where one class is rare.
    experiments: [fisher]
    where: {tuning: tuned}
    also: [average_precision]
    logit: true
  fisher-bounds:
    kind: bounds
    title: Two bounds on the error, beside the error itself
    caption: >-
      Each mark is a mean over the splits, on a logarithmic axis. Both bounds are upper estimates of
      the test error, so past the dotted line at 100% they say nothing. The leave-one-out bound is
      the share of training documents that are support vectors. The radius-margin bound grows with
      the data's radius over the margin, and with the training errors. “Bounds and costs beside the
      observed error” has the numbers.
    experiments: [fisher]
    where: {tuning: tuned}
  hlda-tree:
    kind: tree
    title: The topic tree learnt by hLDA
    caption: >-
      Hierarchical LDA (hLDA) gives each document a path of topics, from a general root on the left
      to a specific leaf on the right. These are the paths that hold the most documents, except that
      a large branch's fifth and later leaves give way to other branches. Each box has a topic's
      likeliest words and the number of documents that pass through it.
    topics: [reuters-8000/hlda]
  traces:
    kind: traces
    title: How the topic models settle
    caption: >-
      Each line is one chain: a fit of the model from a random seed of its own. It shows the log
      likelihood per word as fitting goes on, and levels off when the chain has settled. The models
      define it differently, so compare the shapes and not the levels. The first sweep is off the
      scale. MC2 first learns topics with each document in a cluster of its own. Its lines dip when
      clustering begins, because a cluster's documents must then share their topic weights.
    topics: [
      reddit/lda50, reuters/lda20, reuters-8000/lda50, reuters-8000/hlda, reuters-8000/plsi,
      labelme/hdp, nuswide/hdp, nuswide/mc2, nuswide/mc2-tags,
    ]
  landmarks:
    kind: time
    title: Accuracy against time, exact and approximate
    caption: >-
      TMK has the median width. Points show the mean test accuracy against the median CPU time, and
      whiskers the standard deviation over the splits. An approximation compares each post with a
      few landmark posts, and is labelled with their number. The dotted line is the exact kernel's
      accuracy.
    experiments: [landmarks]
    labels: {"1000": "1,000", "3000": "3,000"}
  new-data-ranks:
    kind: critical-difference
    title: The kernels' ranks over the paper's data sets and six others
    caption: >-
      Tuned kernels are ranked on each data set by their mean test accuracy, and rank 1 is the best.
      A thick bar joins kernels that Nemenyi's test cannot tell apart at the 5% level. The Fisher kernel
      is left out, because it needs words, which LiveJournal and MNIST lack.
    experiments: [table1, table2, table3, figure8, rivals, new-data]
    where:
      tuning: tuned
      features: [raw, lda50, lda20, hdp, mc2-tags, cvb50]
      kernel: [tmk, hellinger, rbf, linear, poly, sigmoid]
  critical-difference:
    kind: critical-difference
    title: The kernels' ranks over the data sets
    caption: >-
      Tuned kernels are ranked on each data set by their mean test accuracy, and rank 1 is the best.
      A thick bar joins kernels that Nemenyi's test cannot tell apart at the 5% level, or all of
      them if Friedman's test finds no difference. TF-IDF needs word counts, which LiveJournal and
      MNIST lack. So (a) ranks the other kernels on every data set, and (b) ranks every kernel on
      the remaining data sets. NUS-WIDE enters with MC2's features with tags.
    experiments: [table1, table2, table3, figure8, rivals]
    where:
      tuning: tuned
      features: [raw, lda50, lda20, hdp, mc2-tags]
      kernel: [
        tmk, tmk-sqrt, hellinger, chi2, intersection, symmetric-kl, rbf, linear, poly, sigmoid,
        tfidf, tmk+tfidf,
      ]
  ensemble:
    kind: bars
    title: Accuracy with one topic model and with the ensemble
    caption: >-
      Bars show the mean accuracy on all documents that were not trained on, and whiskers its
      standard deviation over the splits. The classifier is a support vector machine, or kernel
      ridge where it says so.
    experiments: [ensemble]
    where: {kernel: [tmk, ridge/tmk], features: [cvb20, cvb50, cvb170, ensemble]}
    measure: held_out_accuracy
  few-labels:
    kind: curves
    title: Accuracy against the number of labels
    caption: >-
      Points show the mean balanced accuracy on documents that no topic model has seen, and whiskers
      its standard deviation over the splits. TF-IDF goes to a linear support vector machine. The
      ensemble, latent semantic analysis (LSA) and any embeddings go to kernel ridge. The default, which
      is what tmk train fits, adds words, pairs of words and characters to the ensemble.
    experiments: [few-labels]
    x: train_per_class
    measure: balanced_accuracy
    labels:
      ensemble/ridge/tmk: TMK (ridge) on the ensemble
      ensemble/auto: The default
      lsa/ridge/cosine: LSA
      embeddings/ridge/cosine: Sentence embeddings
