# The report's sections and prose; findings.yaml has its first screen. A number in the prose is a
# {name}, filled from `numbers` below. Prose states no outcome, since another run could make it false.
report:
  sections:
    - title: The paper's method
      text: >-
        A topic model turns a document into a distribution over topics. TMK compares two of these by
        exp(−JS / σ²), where JS is their Jensen–Shannon divergence and σ² is the kernel's width, and
        hands the result to a support vector machine. Every kernel meets the same {splits} splits into
        training and test documents. It runs once at the paper's default parameters, and once tuned by
        {folds}-fold cross-validation on the training documents. The paper's tables keep its test sets,
        which are small. Findings, verdicts and tables of differences use all held-out documents, so a
        method can have two scores. Each caption says which documents it scores.
      show: [headline, figure1, figure2, eigenvalues]
      fold: [figure1, figure2, eigenvalues]
    - title: What reproduces, and under which reading
      text: >-
        Both works leave choices open, and a reading is one way to make them. As written, we follow the
        paper's text. As released, we follow the authors' program, which takes the square root of the
        divergence, trains each class against the rest, reads rows as they come, and has its own grid.
        Whether a number reproduces is another question than whether a conclusion holds.
      show: [reproduced, authors-split, specification]
      fold: [reproduced-paper, reproduced-slides, authors-split]
    - title: LDA features
      text: >-
        The paper's section 4.1 classifies blog posts and news. The authors released some of their
        LiveJournal features but none of the text, so Reddit stands in wherever topics must be fitted.
      show: [figure3, figure4, figure5a, figure5b, table1]
      fold: [figure3, figure4]
    - title: HDP features
      text: >-
        The paper's section 4.1.3 classifies photographs. The tags of a photograph's regions serve as
        its words.
      show: [figure6, figure7, table2]
      fold: [figure6, figure7]
    - title: MC2 features
      text: >-
        The paper's section 4.2 uses multilevel clustering with context (MC2). It learns topics from
        an image's visual words, and can also read the image's tags, which the paper calls context.
      show: [figure8, clusters]
      fold: [figure8-numbers, clusters]
    - title: Raw pixels
      text: The paper's section 4.3 tries TMK on data that no topic model made.
      show: [figure9, table3]
      fold: [figure9]
    - title: Robustness to parameters
      text: The paper's section 4.4 asks how much accuracy is lost away from the best parameters.
      show: [figure10, table4, figure11]
      fold: [figure10-heatmaps, figure11-heatmaps]
      surfaces: {table4: the authors' grid, table2: our grid, table3: our grid}
    - title: Combined features
      text: The paper's section 4.5 joins an image's raw visual words with its topic proportions.
      remarks:
        - title: Compare with the tags alone
          text: >-
            MC2's features carry some of what the tags say, so the tags alone are a natural
            baseline. Tuned TMK scores {tags}% on the tags alone, {mc2_tags}% on MC2's features with
            tags, and {mc2}% on those without. In this stand-in the tags probably include the name of
            the class, which makes them stronger than they may have been for the authors.
      show: [table5]

    - title: The slides
      text: >-
        The slides classify Reuters news stories in three tasks, which separate the stories on earn,
        grain or usa from the rest. They compare two features from LDA. We call them the posterior
        Dirichlet (their "LDA") and the gamma score (their "Fisher LDA"). The slides also derive the
        Fisher kernel of LDA, but do not test it, so we put their claims to it as well.
      remarks:
        - title: Compare the slides' accuracies with the majority class
          text: >-
            At the largest training size, the slides report {slides_earn}% on earn, {slides_grain}% on
            grain and {slides_usa}% on usa for the gamma score. A classifier that reads nothing and
            always answers the majority class scores {majority_earn}%, {majority_grain}% and
            {majority_usa}% here. A classifier that does no better has probably learnt nothing, and
            then its costs and its margin say little. In this run the slides' baseline, the posterior
            Dirichlet, scores {lda_earn}%, {lda_grain}% and {lda_usa}%.
        - title: The gamma score is zero once inference has converged
          text: >-
            The gamma score, the slides' equation 8, is the gradient of a document's likelihood bound
            in its parameters γ. Inference chooses γ to make that very gradient vanish, so only
            rounding error is left of it. The slides give no rule for stopping. After {steps} steps of
            inference, the gamma score reaches {gamma_earn}%, {gamma_grain}% and {gamma_usa}%.
            The Fisher kernel of LDA takes the gradients in the model's own parameters instead (their
            equations 6 and 7). Tuned, it scores {fisher_earn}%, {fisher_grain}% and {fisher_usa}%.
      show: [fisher, fisher-costs, fisher-methods]
      fold: [fisher-costs, fisher-methods]
    - title: Other corpora
      text: >-
        Neither work used these six standard corpora. We repeat the paper's comparison on them, and
        then score the classifier that this project builds on TMK, which we call the default.
      show: [new-data, new-data-ranks, benchmark, benchmark-times]
      fold: [benchmark-times]

    - title: Ensembles and few labels
      appendix: true
      text: >-
        One fit of a topic model merges classes that another keeps apart. An ensemble sets the topic
        proportions of several fits side by side, as one longer distribution for TMK to compare.
      show: [ensemble, few-labels]
    - title: Several labels
      appendix: true
      show: [multi-label]
    - title: Changing one thing
      appendix: true
      text: >-
        Each of these studies changes one choice of the paper's. It keeps the splits of the main
        tables, so that the two sides meet the same documents.
      show: [median-width, our-grid, unseen-test, back-ends, topic-seeds]
    - title: Other kernels
      appendix: true
      text: The paper compares TMK with four general kernels. Here it meets closer rivals.
      show: [rivals, critical-difference, other-kernels, best]
    - title: More on Fisher kernels
      appendix: true
      text: >-
        The slides end by proposing other topic models, sums of kernels, and bounds that depend on the
        data. These studies carry that out.
      show: [fisher-curves, fisher-bounds, score-metrics, hlda-tree]
    - title: Large training sets
      appendix: true
      text: >-
        An exact kernel needs memory for every pair of training documents. There are two ways round that:
        keep only the documents near the boundary, or approximate the kernel from a few landmarks.
      show: [landmarks, mnist-full]
    - title: Data, topics and searches
      appendix: true
      show: [datasets, topic-models, traces, search]

  evidence: {positive-definite: [eigenvalues]}

  deviations:
    - title: Topic proportions
      text: >-
        Each document's proportions are inferred against the fitted topics, since a single Gibbs
        sample is a noisy feature for a short document. As in the paper, the main tables' topics are
        fitted to all documents, including the test documents, without their labels.
    - title: Chains
      text: >-
        The paper fits each topic model once. We fit it several times from different seeds, and the
        splits take turns with these chains, so that no table rests on one lucky fit. A chain of
        LDA has {lda_sweeps} sweeps, and one of HDP has {hdp_sweeps}.
    - title: MC2
      text: >-
        Its features are inferred against the fitted clusters and topics, where the paper counts one
        sample's assignments. Its prior on words is flatter than LDA's, which holds down the number of
        topics.
    - title: Grids
      text: >-
        As written, tuning searches our own grids, which follow the data's scale and reach narrower kernels than
        the authors' program does. Table 4 uses the authors' grid, and “Table 4 again, over our grids”
        uses ours. The paper names no grid for the baselines.
    - title: Split sizes
      text: >-
        We read the paper's sizes as counts per class, which is the only reading that fits its totals.
        Its tables then have {train} training documents per class, and Reuters has {reuters_test} test
        documents per class.
    - title: Table 1
      text: >-
        The paper does not give the number of topics for LiveJournal. The authors' features have
        {topics}, and so do our Reddit ones.
    - title: Table 3
      text: >-
        Our copy of the paper lacks this table, so its published figures come from the authors'
        conference talk.
    - title: Table 5
      text: The paper says both that its MC2 reads the tags and that it does not, so we run both.
    - title: The figures
      text: The values behind the paper's figures are not available, so only ours are drawn.
    - title: The gamma score
      text: >-
        We take the gradient in γ after {steps} steps of inference, which is near convergence.
        The slides give neither the number of topics nor C. We use {topics} topics, and LibSVM's
        default C and scaling.
    - title: The slides' costs
      text: >-
        Kernel evaluations are the values that our solver asks for. Time is that solver's, with every
        kernel value already computed. Neither is comparable in size with the slides' figures.

  terms:
    - title: TMK
      text: >-
        The Topic Model Kernel falls with the Jensen–Shannon divergence between two distributions. Its
        width σ² says how slowly.
    - title: Default parameters
      text: >-
        These are the paper's. The penalty C and the baselines' parameters are LibSVM's defaults, and
        TMK's width is the number of features.
    - title: Reading
      text: >-
        A reading is one way to make the choices that a work leaves open. A claim holds, or fails,
        across the readings if its effect is on that side under all of them and at least half decide
        it. It depends on a choice if one reading decides it and another puts the effect on the other side.
    - title: Median width
      text: >-
        This is the median divergence between two training documents, used as TMK's width. Like the
        paper's width, it needs no search.
    - title: Tuned
      text: The parameters are chosen from a grid, by cross-validation on the training documents alone.
    - title: Baselines
      text: These are LibSVM's radial basis function (RBF), linear, polynomial and sigmoid kernels.
    - title: TF-IDF
      text: >-
        Term frequency times inverse document frequency weighs a document's words by their rarity. It
        uses no topics.
    - title: LDA, HDP, hLDA, pLSI and MC2
      text: >-
        The topic models are latent Dirichlet allocation, the hierarchical Dirichlet process,
        hierarchical LDA, probabilistic latent semantic indexing, and multilevel clustering with
        context.
    - title: Split and chain
      text: >-
        A split is one random choice of training and test documents. A chain is one fit of a topic
        model, from a random seed of its own.
    - title: NPMI
      text: >-
        Normalised pointwise mutual information says how much more often two words occur together than
        they would by chance. A topic's coherence is its mean over the topic's likeliest words.
    - title: Ensemble
      text: >-
        The ensemble sets the topic proportions of several LDA models of different sizes side by side,
        as one distribution.
    - title: Kernel ridge and LSA
      text: >-
        Kernel ridge is a classifier that fits the labels by least squares, in place of a support
        vector machine (SVM). Latent semantic analysis (LSA) reduces TF-IDF to its main directions.
    - title: The default
      text: >-
        This is the classifier that tmk train fits. It is kernel ridge on a weighted sum of TMK on the
        ensemble and of cosine kernels on words, pairs of words and characters.
    - title: Posterior Dirichlet
      text: >-
        These are the parameters γ of a document's distribution over topics under LDA. They are the
        slides' baseline, which the slides call "LDA".
    - title: Gamma score
      text: >-
        This is the gradient of a document's likelihood bound in γ. It is the slides' feature, which
        they call "Fisher LDA".
    - title: Fisher kernel of LDA
      text: >-
        It compares two documents by the gradients of their likelihoods in LDA's own parameters. There
        are also Fisher kernels of hLDA and of pLSI.
    - title: VC estimate
      text: >-
        This is an upper estimate of the Vapnik–Chervonenkis dimension, a classifier's capacity to
        overfit. The wider the margin, the lower it is.
    - title: Stand-in
      text: >-
        This data takes the place of some that the authors used and that is not available. Its numbers
        cannot be compared with theirs.

  numbers:
    splits: {setting: protocol.splits}
    folds: {setting: protocol.folds}
    train: {setting: protocol.train}
    reuters_test: {setting: experiments.table1.runs.2.test}
    topics: {setting: features.lda50.options.n_topics}
    lda_sweeps: {setting: features.lda50.options.sweeps}
    hdp_sweeps: {setting: features.hdp.options.sweeps}
    steps: {setting: features.gamma-score.options.steps}
    mc2: {where: &mc2 {experiment: table5, kernel: tmk, tuning: tuned, features: mc2}}
    mc2_tags: {where: {<<: *mc2, features: mc2-tags}}
    tags: {where: {<<: *mc2, experiment: [table5, rivals], features: context}}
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
    majority_earn: {where: {<<: *gamma, features: raw, kernel: majority, tuning: tuned}}
    majority_grain: {where: {<<: *gamma-grain, features: raw, kernel: majority, tuning: tuned}}
    majority_usa: {where: {<<: *gamma-usa, features: raw, kernel: majority, tuning: tuned}}
    fisher_earn: {where: {<<: *gamma, features: lda50, kernel: fisher, tuning: tuned}}
    fisher_grain: {where: {<<: *gamma-grain, features: lda50, kernel: fisher, tuning: tuned}}
    fisher_usa: {where: {<<: *gamma-usa, features: lda50, kernel: fisher, tuning: tuned}}
