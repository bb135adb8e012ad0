# The text of manuscript.pdf. Its findings are the report's, and so are its {names}. An @name cites a
# source, or mentions a table or figure. No outcome is written here: a run supplies every one.
article:
  title: "[Re] Topic Model Kernels and Fisher Kernels from Topic Models"
  author: The topic-kernels project
  bibliography: config/bibliography.yaml
  summary: >-
    A topic model reduces a document to a short vector, and a support vector machine can classify it
    from there. We replicate two works on the kernel that such a machine should use. A paper by Nguyen,
    Phung and Venkatesh @nguyen2015 proposes the Topic Model Kernel (TMK), and slides by Chandalia and Beal
    @chandalia2006 propose a gradient that we call the gamma score. We ask two separate questions of each. Do its numbers come out again, and do its conclusions hold? Both works leave
    choices open, so we answer under every reading of them that we could afford to run. We then try TMK
    on new corpora, and on an ensemble of topic models, whose rivals include latent semantic analysis (LSA).

  sections:
    - title: The two works
      paragraphs:
        - >-
          The paper describes a document by its proportions of topics. These come from latent Dirichlet
          allocation (LDA) @blei2003, from the hierarchical Dirichlet process (HDP) @teh2006, or from
          multilevel clustering with context (MC2) @nguyen2014. Proportions are a probability
          distribution, so the authors compare two documents p and q by their Jensen–Shannon divergence,
          whose square root is a metric @endres2003. Their kernel is
        - formula: >-
            k(p, q) = exp(-"JS"(p, q) / sigma^2), quad
            "JS"(p, q) = H((p + q) / 2) - (H(p) + H(q)) / 2,
        - >-
          where H is entropy and σ² is the kernel's width. They set it against four baselines, which are
          the radial basis function (RBF), linear, polynomial and sigmoid kernels of LibSVM @chang2011.
          The data are blog posts, news, two collections of photographs, and handwritten digits. Their
          main claim is that TMK is the most accurate on topic proportions, often even at default
          parameters. They also claim that it depends least on its parameters, and that raw and topic
          features do better together than apart.
        - >-
          The slides describe a document by how it would pull on a fitted topic model, which is the idea
          of the Fisher kernel @jaakkola1998. They derive that kernel for LDA, but test another feature:
          the gradient of a document's likelihood bound in its own variational parameters γ. We call it
          the gamma score. Their baseline is γ itself, the posterior Dirichlet. On three tasks that
          separate one class of news from the rest, they claim that the gamma score is never less
          accurate, trains more cheaply, and gives a classifier of lower Vapnik–Chervonenkis (VC) dimension.

    - title: What they left open
      paragraphs:
        - >-
          The paper's authors released a program, with some of their features, and it differs from
          their text. It takes the square root of the divergence. It trains each class against the
          rest, where LibSVM trains each pair of classes. It reads rows as they come, without making
          them sum to one, and it has its own grid of parameters. It has no baselines, and the text does
          not say how their inputs were scaled.
        - >-
          The slides give no rule for stopping inference, and that matters more than it may seem.
          Inference chooses γ to make the gamma score vanish, so the feature is whatever the stopping
          rule leaves of it. They also give neither the number of topics nor the machine's penalty.
        - >-
          @table-choices lists these choices. A reading takes one option of each. The reading “as written”
          follows the text, and “as released” follows the authors' program.
      show: [table-choices]

    - title: Protocol
      paragraphs:
        - >-
          The blog posts from LiveJournal were never published. We have the authors' own LDA features for
          part of them, and posts from Reddit stand in wherever topics must be fitted. The news is
          Reuters-21578, and the digits are MNIST @lecun1998. The photographs of LabelMe are the paper's
          @oliva2001, with a cleaned set of their tags. The paper's animals from NUS-WIDE @chua2009 could
          not be found, so other concepts stand in. A stand-in can test a claim, but not a number.
        - >-
          Every kernel meets the same {splits} random splits. For the paper these have {train} training
          documents in each class. A kernel runs once at the paper's default parameters, and once tuned by
          {folds}-fold cross-validation on the training documents. As in both works, topics are fitted to
          all documents without their labels. A topic model depends on its seed, so we fit it several
          times, and the splits take these chains in turn.
        - >-
          A published accuracy reproduces if our mean, on test sets of the published size, is within
          {tolerance} points of it. Those test sets are too small to decide close claims. So each classifier
          also predicts the other documents that it was not trained on, and verdicts use all of these.
          An interval adds two variances, that between splits or chains and that between documents.
        - >-
          A claim such as “TMK beats the four baselines” is supported if all of its comparisons hold beyond
          chance, and contradicted if any one fails beyond chance. Otherwise it is inconclusive, which
          does not mean false. Holm's method @holm1979 allows for the number of claims. We then judge each
          claim under the other readings. It depends on a choice if one reading decides it and another
          puts the effect on the other side. If not, it holds or fails when at least half of them decide it.

    - title: What reproduces
      paragraphs:
        - >-
          @table-headline sets the paper's main numbers beside ours, and @table-reproduced counts all that
          reproduce. Of the accuracies in the paper's tables of kernels, {as_written} reproduce as written,
          {as_released} as released, and {any_reading} under some reading. The last count is generous,
          since among many readings one may come close by chance.
        - >-
          For the slides, it helps to know what a classifier scores if it reads nothing and always answers
          the majority class. On the tasks earn, grain and usa, that is {majority_earn}%, {majority_grain}% and
          {majority_usa}%. At their largest training size, the slides report {slides_earn}%, {slides_grain}% and
          {slides_usa}% for the gamma score. After {steps} steps of inference, we find {gamma_earn}%,
          {gamma_grain}% and {gamma_usa}% for it, and {lda_earn}%, {lda_grain}% and {lda_usa}% for their baseline.
          The Fisher kernel of LDA, which they derive and do not test, scores {fisher_earn}%, {fisher_grain}%
          and {fisher_usa}% when it is tuned.
      show: [table-headline, table-reproduced]

    - title: What holds
      paragraphs:
        - >-
          @table-claims has every claim of the two works with its verdict, and @figure-leads shows the main
          comparison. The claim that tuned TMK beats the four baselines {tuned}. At default parameters, it {untuned}.
        - >-
          The paper's default sets σ² to the number of features. No divergence exceeds the logarithm of two,
          so at that width every pair of documents looks much alike. The median divergence between training
          documents needs no search either. Against the paper's width, TMK at that width {median_width}.
        - >-
          The baselines are general kernels, which take no account of their inputs being distributions.
          Hellinger's kernel does. That tuned TMK is within one point of it {hellinger}.
      show: [figure-leads, table-claims]

    - title: The specification curve
      paragraphs:
        - >-
          A specification curve @simonsohn2020 shows one effect under many defensible analyses at once.
          @figure-specification-default does so for the claims about default parameters, under every
          combination of the open choices. Tuning is costly, so @figure-specification-tuned mostly changes
          one choice at a time. All readings share their splits and chains, so a difference between two
          of them is due to the choice.
        - >-
          Across the readings, the claim that TMK is best at default parameters {untuned_across}. The
          claim that it is best when tuned {tuned_across}. The slides' claim about accuracy {gamma_across}.
      show: [figure-specification-default, figure-specification-tuned]

    - title: New data
      paragraphs:
        - >-
          We repeat the paper's tuned comparison on six standard corpora that it did not use: 20 Newsgroups
          @lang1995, R8, Ohsumed @hersh1994, MR @pang2005, TREC @li2002 and Banking77 @casanueva2020. The
          claims were committed before this experiment was run. Topics come from a fast variational fit of
          LDA @asuncion2009, with a chain for each split. @table-new-data has the accuracies.
        - >-
          That TMK beats the four baselines {new_data}. That it is within one point of Hellinger's kernel
          {new_hellinger}. Against the Fisher kernel of LDA, about which we had made no claim, it
          {new_fisher}. @figure-new-data-ranks ranks the kernels over the old and the new data
          together, by the method of Demšar @demsar2006.
        - >-
          These comparisons are between kernels on topics. A practitioner also wants to know how topics
          compare with words. @table-benchmark uses each corpus's official split, whole. The default is the
          classifier that this project offers for a user's own texts. It adds kernels on words and on
          characters to TMK on an ensemble of topic models. Against a linear machine on TF-IDF, TMK on
          the ensemble alone {topics_alone}. The default {default_lead}. The published rows are from Lin
          and others @lin2021.
      show: [table-new-data, figure-new-data-ranks, table-benchmark]

    - title: Limits
      paragraphs:
        - >-
          Reddit and our part of NUS-WIDE are stand-ins, so verdicts on them speak of those data and not
          of the authors'. The tags of that stand-in probably include the name of the class. Our copy of
          the paper lacks its table for MNIST, whose numbers we take from the authors' conference talk
          @nguyen2013. The values behind the paper's figures are not available.
        - >-
          Our tests, our intervals and our list of readings were chosen with earlier results in view. We
          then committed them and ran everything with a seed that had never been tried. That guards against
          a lucky seed, but not against choices that suit these corpora. One term of the intervals, for
          the luck of the classes' shares, was added after that run. Our default classifier was developed
          on the training sets of the six new corpora.
        - >-
          Our topic chains are as long as the paper's, which does not ensure that they have converged. Times
          and counts of kernel evaluations come from our own solver, so only their ratios bear on the slides.
          A run repeats exactly on one machine, and only statistically across processors.

    - title: Running it again
      paragraphs:
        - >-
          The study is one Snakemake workflow @moelder2021. The command “make extras” downloads the data and
          runs it all. The command “make figures” needs no data, and builds this article from the stored
          scores. It also builds a report with every table and figure of both works, and the evidence for
          each claim.

report:
  verdicts:
    new_hellinger:
      claims:
        like-hellinger-20newsgroups: on 20 Newsgroups
        like-hellinger-r8: on R8
        like-hellinger-ohsumed: on Ohsumed
        like-hellinger-mr: on MR
        like-hellinger-trec: on TREC
        like-hellinger-banking77: on Banking77
  leads:
    median_width:
      title: TMK at the median width against the paper's width
      experiments: [median-width, table1, table2, figure8]
      where: {kernel: tmk, tuning: default, features: [raw, lda50, lda20, hdp, mc2-tags]}
      a: {experiment: median-width}
      b: {experiment: [table1, table2, figure8]}
    topics_alone: &against-script
      title: TMK on the ensemble against the TF-IDF script
      experiments: [benchmark]
      a: {kernel: ridge/tmk}
      b: {kernel: tfidf-linear}
    default_lead:
      <<: *against-script
      title: The default against the TF-IDF script
      a: {kernel: auto}
