# The report's sections and prose. A number in the prose is a {name}, filled from `numbers` below.
report:
  introduction: >-
    What two works claim about classifying documents by their topics, what this run measured, and
    whether each claim holds. The paper is on the Topic Model Kernel, TMK (Nguyen, Phung and
    Venkatesh). The slides are on Fisher kernels from topic models (Chandalia and Beal).

  sections:
    - title: At a glance
      text: >-
        A topic model turns a document into a distribution over topics. TMK compares two of these by
        exp(−JS / σ²), where JS is their Jensen–Shannon divergence, and hands the result to a support
        vector machine. Every kernel meets the same {splits} splits, once at its default parameters
        and once tuned by {folds}-fold cross-validation on the training rows.
      show: [headline, figure1, figure2]
    - title: LDA features
      text: >-
        The paper's section 4.1, on blog posts and news. The authors released some of their
        LiveJournal features but none of the text, so Reddit stands in wherever topics must be fitted.
      show: [figure3, figure4, figure5a, figure5b, table1]
    - title: HDP features
      text: The paper's section 4.1.3, on photographs whose regions' tags serve as words.
      show: [figure6, figure7, table2]
    - title: MC2 features
      text: >-
        The paper's section 4.2. MC2 learns topics from an image's visual words, and may use its
        tags as context.
      show: [figure8, clusters]
    - title: Raw pixels
      text: The paper's section 4.3, on data that no topic model made.
      show: [figure9, table3]
    - title: Robustness to parameters
      text: >-
        The paper's section 4.4 asks how much accuracy is lost away from the best parameters.
      remarks:
        - title: The low plateau is partly the folds' doing
          text: >-
            {train} training rows a class do not divide evenly into {folds} folds, and at tiny C the
            slightly larger classes win every vote. The two verdicts on robustness were fixed
            before this was known, and share the effect. Read them beside the extra study that
            repeats Table 4 with classes that divide evenly, which a run with the extras includes.
      show: [figure10, table4, our-grid, figure11]
      surfaces: {table4: the authors' grid, table2: our grid, table3: our grid}
    - title: Combined features
      text: >-
        The paper's section 4.5 joins an image's raw visual words with its topic proportions.
      remarks:
        - title: Compare with the tags alone
          text: >-
            MC2's features carry some of what the tags say, so we add the tags as a baseline. Tuned
            TMK scores {tags}% on the tags alone, {mc2_tags}% on MC2's features with tags, and {mc2}%
            on those without. In this stand-in the tags very probably include each concept's own
            name, which makes them stronger than they may have been for the authors.
      show: [table5]

    - title: Fisher kernels
      text: >-
        The slides classify Reuters news as earn, grain or usa against the rest. They compare a
        document's posterior Dirichlet parameters ("LDA") with the gradient of its likelihood bound
        ("Fisher LDA"). Two things should be known before reading their table.
      remarks:
        - title: The slides' accuracies are those of the majority class
          text: >-
            At the largest training size, the slides' Fisher LDA scores {slides_earn}% on earn,
            {slides_grain}% on grain and {slides_usa}% on usa. A classifier that reads nothing and
            answers the commoner class scores {majority_earn}%, {majority_grain}% and
            {majority_usa}% here. The slides' classifiers seem to have learnt nothing, and then
            their costs and margins say little. In this run the slides' own baseline, LDA, scores
            {lda_earn}%, {lda_grain}% and {lda_usa}%.
        - title: The slides' equation 8 is zero at convergence
          text: >-
            Their feature is the bound's gradient in γ, and inference chooses γ to make that very
            gradient vanish. Only rounding error is left of it. To test the slides at all, we stop
            inference after {steps} steps, which scores {gamma_earn}%, {gamma_grain}% and
            {gamma_usa}%. The Fisher kernel proper takes the gradients in the model's parameters
            (their equations 6 and 7). Tuned, it scores {fisher_earn}%, {fisher_grain}% and
            {fisher_usa}%.
      show: [fisher, fisher-methods, fisher-curves, fisher-bounds, hlda-tree]

    - title: What the papers did not ask
      text: >-
        Each study changes one thing and keeps the splits of the main tables, so that the
        differences are paired.
      show: [
        released-kernel, one-vs-rest, median-width, unscaled, rivals, critical-difference,
        other-kernels, even-folds, unseen-test, single-sample, back-ends, topic-seeds, cluster-seeds, traces-mc2,
        score-metrics, best,
      ]
    - title: Beyond the Gram matrix
      text: >-
        An exact kernel needs memory for every pair of training rows. An approximation from a few
        landmark rows does not.
      show: [landmarks, mnist-full]
    - title: Data, topics and searches
      show: [datasets, topic-models, traces, search]

  deviations:
    - title: The kernel
      text: >-
        TMK is the paper's equation 2, one-vs-one as in LibSVM. The authors' released program takes
        the square root of the divergence, and is one-vs-rest.
    - title: Topic proportions
      text: >-
        Each document is folded in against the fitted topics, since a single Gibbs sample is a noisy
        feature for a short document. As in the paper, topics are fitted to all documents, test rows
        included, without their labels.
    - title: MC2
      text: >-
        Its features are inferred against the fitted clusters and topics, where the paper counts one
        sample's assignments. Its prior on words is flatter than LDA's, which keeps the number of
        topics in the tens. The number of clusters settles slowly, so its table gives the late gain.
    - title: Grids
      text: >-
        Tuning searches our own grids, which follow the data's scale and reach narrower kernels than
        the authors' program does. Table 4 is given on both. The paper names no grid for the baselines.
    - title: Split sizes
      text: >-
        The paper's sizes are read as counts for each class: {train} training rows in its tables, and
        {reuters_test} test rows on Reuters, the only reading that fits its totals.
    - title: Table 1
      text: >-
        The paper does not give the number of topics for LiveJournal. The authors' features, and our
        Reddit ones, have {topics}.
    - title: Table 3
      text: Our copy of the paper lacks it, so the published figures are from the authors' slides.
    - title: Table 5
      text: >-
        The paper says both that its MC2 has context and that it has none. Both are run.
    - title: The figures
      text: The values behind the paper's figures are not available, so only ours are drawn.
    - title: The slides' Fisher LDA
      text: >-
        The gradient in γ is taken after {steps} steps of inference, since it is zero at convergence.
        The slides give neither the number of topics nor C: we use {topics} topics, and LibSVM's
        default C and scaling.
    - title: The slides' costs
      text: >-
        Kernel evaluations are the entries that our solver asks for, and time is that solver's, with
        the Gram matrix at hand. Neither is comparable in size with the slides' figures.

  numbers:
    splits: {setting: protocol.splits}
    folds: {setting: protocol.folds}
    train: {setting: protocol.train}
    reuters_test: {setting: experiments.table1.runs.2.test}
    topics: {setting: features.lda50.options.n_topics}
    steps: {setting: features.gamma-score.options.steps}
    tags: {where: &tags {experiment: table5, kernel: tmk, tuning: tuned, features: context}}
    mc2: {where: {<<: *tags, features: mc2}}
    mc2_tags: {where: {<<: *tags, features: mc2-tags}}
    gamma_earn:
      where: &gamma
        {experiment: fisher, train_size: 2000, tuning: default, features: gamma-score, dataset: reuters-earn}
    gamma_grain: {where: &gamma-grain {<<: *gamma, dataset: reuters-grain}}
    gamma_usa: {where: &gamma-usa {<<: *gamma, dataset: reuters-usa}}
    slides_earn: {where: *gamma, published: true}
    slides_grain: {where: *gamma-grain, published: true}
    slides_usa: {where: *gamma-usa, published: true}
    lda_earn: {where: {<<: *gamma, features: dirichlet}}
    lda_grain: {where: {<<: *gamma-grain, features: dirichlet}}
    lda_usa: {where: {<<: *gamma-usa, features: dirichlet}}
    majority_earn: {where: {<<: *gamma, features: raw, kernel: majority}}
    majority_grain: {where: {<<: *gamma-grain, features: raw, kernel: majority}}
    majority_usa: {where: {<<: *gamma-usa, features: raw, kernel: majority}}
    fisher_earn: {where: {<<: *gamma, features: lda50, kernel: fisher, tuning: tuned}}
    fisher_grain: {where: {<<: *gamma-grain, features: lda50, kernel: fisher, tuning: tuned}}
    fisher_usa: {where: {<<: *gamma-usa, features: lda50, kernel: fisher, tuning: tuned}}
