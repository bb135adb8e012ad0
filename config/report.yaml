# The report's reference material, which follows the story of findings.yaml and article.yaml.
report:
  sections:
    - title: What reproduces, number by number
      appendix: true
      show: [reproduced, authors-split, diagnoses, training-sizes]
    - title: The claims under every reading
      appendix: true
      show: [specification]
    - title: The paper's models
      appendix: true
      show: [figure1, figure2, eigenvalues]
    - title: LDA features
      appendix: true
      text: >-
        The paper's section 4.1 classifies blog posts and news. The authors released some of their
        LiveJournal features but none of the text, so Reddit stands in wherever topics must be fitted.
      show: [figure3, figure4, figure5a, figure5b, table1]
    - title: HDP features
      appendix: true
      text: >-
        The paper's section 4.1.3 classifies photographs. The tags of a photograph's regions serve as
        its words.
      show: [figure6, figure7, table2]
    - title: MC2 features
      appendix: true
      text: >-
        The paper's section 4.2 uses multilevel clustering with context (MC2). It learns topics from
        an image's visual words, and can also read the image's tags, which the paper calls context.
      show: [figure8, clusters]
    - title: Raw pixels
      appendix: true
      text: The paper's section 4.3 tries TMK on data that no topic model made.
      show: [figure9, table3]
    - title: Robustness to parameters
      appendix: true
      text: The paper's section 4.4 asks how much accuracy is lost away from the best parameters.
      show: [figure10, table4, figure11]
      surfaces: {table4: the authors' grid, table2: our grid, table3: our grid}
    - title: Combined features
      appendix: true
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
      appendix: true
      text: >-
        The slides classify Reuters news stories in three tasks, which separate the stories on earn,
        grain or usa from the rest. They compare two features from LDA. We call them the posterior
        Dirichlet (their "LDA") and the gamma score (their "Fisher LDA"). The slides also derive the
        Fisher kernel of LDA, but do not test it, so we put their claims to it as well.
      show: [fisher, fisher-costs, fisher-methods]
    - title: Square roots
      appendix: true
      show: [predictions, geometry]
    - title: Other corpora
      appendix: true
      show: [new-data, new-data-ranks, benchmark-times]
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
        A reading is one way to make the choices that a work leaves open. A claim depends on a choice if
        one reading supports it and another contradicts it.
    - title: Diagnosis
      text: A diagnosis departs from what a work says, to explain its numbers. It decides no verdict.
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
