# The text of manuscript.pdf. The report tells the sections marked `in_report` in the same words.
# Each {name} is defined in findings.yaml. An @name cites a source, or mentions a table or figure.
article:
  title: "[Re] Topic Model Kernels and Fisher Kernels from Topic Models"
  author: The topic-kernels project
  bibliography: config/bibliography.yaml
  summary:
    - >-
      A topic model reduces a document to its proportions of a few dozen topics. We replicate two works that
      classify documents with such a model. Each proposes a kernel, which is a measure of how alike two
      documents are. A paper @nguyen2015 claims that its Topic Model Kernel beats the standard kernels.
    - text: >-
        We find that it does when all kernels are tuned, but not at the paper's default parameters. Only
        {as_written.reproduced} of the paper's {as_written.count} accuracies reproduce.
      guard: [tuned.lead.least > 0, untuned.lead.most < 0, as_written.reproduced < as_written.count / 4]
    - text: A standard kernel does as well once it is given the square roots of the proportions.
      guard: [roots_match.contradicted == 0, roots.gap < plain.gap / 2]
    - A set of slides @chandalia2006 proposes Fisher kernels, which compare how documents would change the model.
    - text: Their accuracies match those of a classifier that has learnt nothing.
      guard: majority.reproduced == majority.count

  sections:
    - title: Introduction
      paragraphs:
        - >-
          Labels are costly and unlabelled text is cheap. A topic model learns from unlabelled text which
          words occur together, and then describes each document by its proportions of these topics. A
          classifier that reads this short description may need few labels. If the classifier is a support
          vector machine @cortes1995, it needs a kernel, which is a function that says how alike two documents are.
        - >-
          Two works propose kernels for this purpose. We call Nguyen, Phung and Venkatesh's @nguyen2015
          “the paper”, and Chandalia and Beal's @chandalia2006 “the slides”. We wrote both methods anew and
          asked three questions. Do the published numbers come out again? Do the conclusions hold? And what
          explains the answers? The first two are separate, since a conclusion can survive where its numbers do not.

    - title: Related work
      paragraphs:
        - >-
          Kernels between probability distributions are older than TMK. Jebara and others @jebara2004
          multiply two distributions after raising each to a power, and Lafferty and Lebanon @lafferty2005
          compare distributions by the angle between their square roots. TMK is built on the Jensen–Shannon
          divergence @lin1991, which Hein and Bousquet @hein2005 place in one family with the distance between
          square roots. In computer vision, taking square roots of features is a known and cheap gain
          @perronnin2010 @arandjelovic2012. We argue that TMK gains in the same way.
        - >-
          Jaakkola and Haussler @jaakkola1998 introduced the Fisher kernel, and Hofmann @hofmann2000 derived
          it for a topic model. Our methods of replication are borrowed too. We judge each claim under many
          defensible analyses, as a specification curve does @simonsohn2020, and we check published means
          against their sample sizes, as the GRIM test does @brown2017.

    - title: The two methods
      in_report: true
      paragraphs:
        - >-
          The paper describes a document by its proportions of topics. These come from one of three topic
          models: latent Dirichlet allocation (LDA) @blei2003, the hierarchical Dirichlet process (HDP) @teh2006,
          or multilevel clustering with context (MC2) @nguyen2014, which can also read an image's tags. TMK
          compares the proportions p and q of two documents by
        - formula: >-
            k(p, q) = exp(-"JS"(p, q) / sigma^2), quad
            "JS"(p, q) = H((p + q) / 2) - (H(p) + H(q)) / 2.
          text: "k(p, q) = exp(−JS(p, q) / σ²),\nJS(p, q) = H((p + q) / 2) − (H(p) + H(q)) / 2."
        - >-
          Here H is entropy, and JS is the Jensen–Shannon divergence, a distance between distributions
          @endres2003. The width σ² sets how fast similarity falls with that distance. The paper sets TMK against
          four baselines, which are the standard kernels of the program LibSVM @chang2011: the radial basis
          function (RBF), and the linear, polynomial and sigmoid kernels. Its main claim is that TMK is the
          most accurate on topic proportions, often even at default parameters.
        - >-
          The slides describe a document by how it would pull on a fitted topic model, that is, by the
          gradient of its likelihood. A Fisher kernel compares two such gradients. The slides derive this
          kernel for LDA, but they test another feature, which we call the gamma score. It is the gradient in
          γ, the document's own estimate of its topics. Their baseline is γ itself, the posterior Dirichlet.
          They claim that the gamma score is never less accurate, costs less to train on, and gives a classifier
          of lower Vapnik–Chervonenkis (VC) dimension, which is a measure of its capacity to overfit.

    - title: How we tested them
      in_report: true
      paragraphs:
        - >-
          We use six data sets for the paper's five, because its blog posts come in two forms. The posts from LiveJournal were never
          published, but the authors' program @nguyen2015code has the topic proportions of some of them. Where
          topics must be fitted, posts from Reddit @reddit2013 stand in. The news stories are Reuters-21578
          @lewis1997, which the slides use too, and the handwritten digits are MNIST @lecun1998. The photographs of
          LabelMe are the paper's @oliva2001, with a cleaned set of their tags @liu2011. We could not find its
          animal photographs from NUS-WIDE @chua2009, so other subjects stand in. A stand-in can test a claim, but
          it cannot reproduce a number.
        - >-
          Every kernel meets the same {splits} random splits into training and test documents, with {train}
          training documents in each class. It runs once at the paper's default parameters, and once tuned, which
          means that {folds}-fold cross-validation on the training documents chooses them. As in both works, topics
          are fitted to all documents without their labels. We fit each topic model from several seeds, so that no
          result rests on one lucky fit.
        - >-
          Both works leave choices open, and @table-choices explains each. A reading is one way to make them all.
          The reading “as written” follows the text, and is meant unless we say otherwise. The reading “as
          released” follows the program of the paper's authors, which takes the square root of the divergence,
          trains each class against the rest, leaves rows as they come, and has its own grid of parameters.
        - >-
          A published accuracy reproduces if ours is within {tolerance} points of it, on test sets of the published
          size. Those are too small to decide a close claim, so leads and verdicts use all the documents that a
          classifier was not trained on, which we call held out. A lead is always over the most accurate rival. A
          claim is supported if all of its comparisons hold beyond chance, and contradicted if any one fails beyond
          chance. Otherwise it is inconclusive. Holm's method @holm1979 allows for the number of claims.
      show: [table-choices]

    - title: Do the numbers reproduce?
      in_report: true
      paragraphs:
        - - text: Mostly they do not.
            guard: as_written.reproduced < as_written.count / 2
          - >-
            Of the paper's {as_written.count} accuracies on real data, {as_written.reproduced} reproduce as written.
          - As released, {as_released.reproduced} do.
          - >-
            Some reading matches {as_written.matched}, but that count is generous, since among many readings one may
            come close by chance. @table-headline has the main numbers.
        - - >-
            To learn why they differ, we tried diagnoses. A reading fills in what a source leaves open, whereas a
            diagnosis departs from what it says. Each was found with the published numbers in view, so it
            decides no verdict, and it proves nothing about what the authors did. @table-diagnoses-main has the most telling.
        - - text: >-
              LiveJournal's numbers look like those of a much smaller training set (@figure-training-sizes). As released,
              with ten documents a class in place of {train}, the mean gap between our {ten_rows.count} numbers and the paper's falls from
              {ten_rows.gap_as_stated} points to {ten_rows.gap}.
            guard: ten_rows.gap < ten_rows.gap_as_stated / 3
          - text: TMK is then ahead of every baseline, even at default parameters, as the paper says.
            guard: ten_tmk.ours.least > ten_baselines.ours.most
          - >-
            The paper gives the larger size for its other data sets, and the authors' files hold as many posts. But it does
            try sizes from ten upwards here, so its table may simply show the smallest.
          - text: >-
              On Reuters, twenty stories a class match {twenty_rows.reproduced} of the {twenty_rows.count} numbers, where the
              stated size matches {twenty_rows.reproduced_as_stated}.
            guard: twenty_rows.reproduced > twenty_rows.reproduced_as_stated
        - - text: >-
              Unscaled inputs would explain one oddity in the paper's study of robustness. Averaged over the grid on
              LabelMe, its polynomial kernel scores {unscaled_poly.published}%. Ours scores {unscaled_poly.as_stated}% on
              scaled inputs, and {unscaled_poly.ours}% on unscaled ones.
            guard: unscaled_poly.gap < 5
          - text: >-
              No training size explains LabelMe or MNIST as a whole. Nor does anything that we tried
              explain the linear kernel's {mnist_linear.published}% on MNIST at default parameters, where we find {mnist_linear.ours}%.
            guard: [unexplained.reproduced < unexplained.count / 4, mnist_linear.matched == 0]
        - - text: >-
              The numbers for Reuters cannot come from the stated test sets (@table-consistency). Ten tests of a
              hundred stories give means in steps of a tenth of a point, and only {possible.reuters.mean_possible} of the
              {possible.reuters.count} published means are such steps. All of them would fit {possible.reuters.fewest.most}
              predictions. Only {possible.reuters.deviation_possible} of the deviations is possible, and all would be as standard errors.
            guard:
              - possible.reuters.mean_possible < possible.reuters.count
              - possible.reuters.deviation_possible == 1
              - possible.reuters.possible_as_error == possible.reuters.count
          - A larger test set and another meaning of ± would account for this.
        - - text: >-
              All {majority.count} accuracies in the slides lie within {majority.gap.most} points of always answering the
              commonest class, which scores {majority_earn}%, {majority_grain}% and {majority_usa}% on their three tasks.
            guard: majority.reproduced == majority.count
          - text: >-
              For the gamma score there is a reason. Inference chooses γ so as to make that very gradient zero, so
              nothing is left of it at convergence. We find the same, and reproduce all {slides_gamma.count} of its accuracies.
            guard: slides_gamma.reproduced == slides_gamma.count
          - text: >-
              We cannot explain why their baseline did no better. Tuned, ours scores {lda_earn}%, {lda_grain}% and {lda_usa}%.
            guard: [lda_earn > majority_earn + 5, lda_usa > majority_usa + 5]
      show: [table-headline, table-diagnoses-main, figure-training-sizes, table-consistency]

    - title: Do the conclusions hold?
      in_report: true
      paragraphs:
        - - text: >-
              The main one does, provided that every kernel is tuned. TMK is then ahead on all six data sets, by
              {tuned.lead.least} to {tuned.lead.most} points (@figure-leads). The claim is supported on four. On LiveJournal and
              NUS-WIDE it is inconclusive, because the lead is no more than chance could give.
            guard: [tuned.datasets == 6, tuned.lead.least > 0, tuned_claims.supported == 4, tuned_open.inconclusive == 2]
          - text: >-
              At the paper's defaults TMK is behind on all six, by {untuned.deficit.least} to {untuned.deficit.most} points.
            guard: [untuned.datasets == 6, untuned.lead.most < 0]
          - text: >-
              The paper itself says that it loses there on LabelMe and MNIST, but claims a win on the other four. Of the {untuned_claims.readings} times that we judged
              those claims under some reading, none supports one, and {untuned_claims.contradicting} contradict it.
            guard: [untuned_claims.readings > 4, untuned_claims.supporting == 0]
        - - text: >-
              It is supported that accuracy rises with more topics and more labels, and that tags improve MC2's features.
            guard: rising.supported == 3
          - text: >-
              It is inconclusive whether TMK depends least on its parameters, and whether raw and topic features do better together.
            guard: unsettled.inconclusive == unsettled.count
          - text: >-
              The slides' claims of equal accuracy and lower cost are contradicted once inference has converged.
            guard: [slides_accuracy.contradicted == 1, slides_costs.contradicted == 2]
          - text: >-
              Their claim of a lower VC dimension is supported on one task and inconclusive on two, but it says little for a classifier that has learnt nothing.
            guard: [slides_vc.supported == 1, slides_vc.inconclusive == 2, slides_gamma.reproduced == slides_gamma.count]
          - text: >-
              The Fisher kernel that they derive does learn their tasks. Tuned, and with their own metric, it scores
              {identity_earn}%, {identity_grain}% and {identity_usa}%, which is no better than the tuned baseline. With each gradient
              divided by its spread, it scores {fisher_earn}%, {fisher_grain}% and {fisher_usa}%.
            guard:
              - identity_earn > majority_earn and identity_usa > majority_usa
              - identity_earn < lda_earn and identity_grain < lda_grain + 0.2 and identity_usa < lda_usa
        - - >-
            @table-claims has every claim, as written and across the readings. A claim depends on a choice only if
            one reading supports it and another contradicts it. Otherwise it has the verdict of most readings, or
            else is inconclusive. Of the {main_claims.count} claims, {main_claims.depends} depend on a choice.
          - text: >-
              One is TMK's tuned win on MNIST, which {tuned_mnist.supporting} of {tuned_mnist.readings} readings support and
              {tuned_mnist.contradicting} contradict. Pixels are not proportions, so there it matters how they are scaled.
            guard: tuned_mnist.depends == 1
      show: [figure-leads, table-claims]

    - title: Why TMK wins when it is tuned
      in_report: true
      paragraphs:
        - >-
          TMK is nearly RBF on the square roots of the proportions. Expanding the divergence between two
          nearby distributions gives
        - formula: >-
            "JS"(p, q) approx 1/2 sum_i (sqrt(p_i) - sqrt(q_i))^2.
          text: JS(p, q) ≈ ½ Σ (√p − √q)².
        - >-
          RBF uses the same sum without the roots. Plain RBF therefore sees little but a document's largest
          topics, while the root stretches small proportions so that they count too. If that is all there is
          to TMK, the baselines should catch up once they are given the roots.
        - - >-
            We tested this on twelve data sets: the paper's six, and the six other corpora that we describe below. RBF and the linear
            kernel were given the proportions, their square roots and their fourth roots, all tuned, from five labels a
            class upwards. The idea came from our earlier results, but we committed two predictions before this experiment ran.
        - - text: >-
              The first was that RBF on square roots, also known as Hellinger's kernel, is within one point of TMK at the
              largest size. The widest gap there is {roots_match.gap.most} points. The prediction is supported on
              {roots_match.supported} data sets, and inconclusive on the others, whose intervals are too wide.
            guard: [roots_match.contradicted == 0, roots_match.gap.most < 1]
          - text: >-
              Over all data sets and sizes, TMK leads plain RBF by {plain.lead} points on average, and differs from RBF
              on square roots by {roots.gap} (@figure-geometry).
            guard: [plain.lead > 0, roots.gap < plain.gap / 2]
          - text: >-
              The root also takes the linear kernel from {linear_plain.lead} points behind TMK to {linear_roots.lead}.
            guard: linear_plain.lead > linear_roots.lead > 0
        - - text: >-
              The second was that TMK's lead over plain RBF shrinks as labels grow, since with enough labels any smooth
              kernel can learn the same boundary. This one fared worse. The lead falls on {shrinking.count} of the twelve, but beyond chance on
              only one, and the rest are inconclusive.
            guard: [shrinks.count == 12, shrinks.supported == 1, shrinks.contradicted == 0]
          - text: >-
              We had predicted nothing about fourth roots. They range from {fourth_roots.deficit.most} points behind TMK to
              {fourth_roots.lead.most} ahead, so the square root is a good choice but not always the best.
            guard: [fourth_roots.low.most > 0, fourth_roots.lead.least < 0]
      show: [figure-geometry]

    - title: Why it loses at the paper's defaults
      in_report: true
      paragraphs:
        - - >-
            The paper sets the width σ² to the number of topics, which is a few dozen. But no divergence exceeds the
            logarithm of two. At that width the kernel is almost flat, and every document looks nearly the same as every other
            (@figure-widths).
          - text: >-
              A better default is the median divergence between two training documents, which needs no search either. It
              gains {median_gain.lead.least} to {median_gain.lead.most} points, and puts TMK ahead of every untuned baseline.
            guard: [median_gain.low.least > 0, median_lead.lead.least > 0]
        - >-
          Tuning hides this fault, because a large penalty C on training errors makes up for a flat kernel.
          @figure-surface shows the trade between the two.
      show: [figure-widths, figure-surface]

    - title: New data, and when to keep the words
      in_report: true
      paragraphs:
        - - >-
            We repeated the tuned comparison on six standard corpora that the paper did not use: 20 Newsgroups
            @lang1995, R8 @cardoso2007, Ohsumed @hersh1994, MR @pang2005, TREC @li2002 and Banking77 @casanueva2020. Each has
            {new_size} training documents, and topics from a fast fit of LDA @asuncion2009. The claims were committed before the first run.
          - text: >-
              TMK is ahead on all six, by {new.lead.least} to {new.lead.most} points, and the claim is supported on
              {new_claims.supported} of them (@figure-new-data-leads).
            guard: [new.datasets == 6, new.lead.least > 0]
        - - text: >-
              The Fisher kernel is more accurate than TMK on {fisher.ahead} of the {fisher.count} corpora, and @table-fisher-parts shows why.
              It has one part that compares topics, and one that compares words. Its topic part alone is behind TMK on all six.
            guard: [fisher.ahead > 3, topic_part.lead.most < 0]
          - text: >-
              Its advantage therefore comes from the words, which the topics discard. Plain TF-IDF, which weighs each word by its rarity
              and uses no topics, beats the Fisher kernel by {words_fisher.lead.least} to {words_fisher.lead.most} points, and TMK by
              {words.lead.least} to {words.lead.most}.
            guard: [words_fisher.lead.least > 0, words.lead.least > 0]
        - - text: >-
              So with a thousand labels or more, do not reduce texts to topics at all. On the corpora's full official
              splits, TMK on an ensemble of three topic models trails a TF-IDF script by {topics_alone.deficit.least} to
              {topics_alone.deficit.most} points (@table-benchmark).
            guard: [words.lead.least > 0, topics_alone.lead.most < 0]
          - text: >-
              Topics earn their place when labels are few and unlabelled text is plentiful. With ten labels a class, they lead
              TF-IDF by {few.reddit.lead} points on Reddit, though by only {few.reuters.lead} on Reuters, where a few keywords give the class away.
            guard: [few.reddit.low > 0, 0 < few.reuters.lead < few.reddit.lead / 3]
          - text: >-
              Our default classifier, which the command tmk train fits, weighs TMK against kernels on words and characters. It is ahead
              of the script on all six corpora, by {default_lead.lead.least} to {default_lead.lead.most} points.
            guard: [default_lead.datasets == 6, default_lead.lead.least > 0]
          - >-
            The table also has it with sentence embeddings @reimers2019, beside the figures that Lin and others @lin2021 publish for
            Text GCN @yao2019, BERT @devlin2019 and their own model.
      show: [figure-new-data-leads, table-fisher-parts, table-benchmark]

    - title: Threats to validity
      in_report: true
      paragraphs:
        - >-
          Our data are not all the authors'. Verdicts on Reddit and NUS-WIDE speak of those stand-ins, and the tags of
          the latter probably include the name of the class. Our copy of the paper lacks its table for MNIST, so we take
          those numbers from the authors' conference talk @nguyen2013. R8 is a part of Reuters, so it is not wholly new, and
          20 Newsgroups keeps its headers, which make it easier.
        - >-
          Much was chosen with results in view: our tests and intervals, the list of readings, the tolerances, the rule
          for when a claim depends on a choice, and every diagnosis. We ran the main experiments afresh with a seed that had never been
          tried, which guards against a lucky seed but not against choices that suit these corpora. For the new corpora, the rule
          that keeps repeated texts on one side of a split was mended after their claims were committed, and TREC was run again
          when we saw that our stop list removed its question words. The kernels of our default classifier came from a
          prototype whose accuracy on the official test sets was known.
        - >-
          Our topic models run for as many sweeps as the paper's, which does not ensure that they have converged. Times
          and counts of kernel evaluations come from our own solver, so only their ratios bear on the slides. A run repeats exactly
          on one machine, and only statistically across processors.

    - title: Conclusion
      paragraphs:
        - - text: >-
              The paper is right that topic proportions deserve a kernel of their own, although its numbers are hard to recover and its
              default width should not be used.
            guard: [tuned.lead.least > 0, median_gain.low.least > 0, as_written.reproduced < as_written.count / 2]
          - text: The gain is small, and anyone can have it by taking square roots before a standard kernel.
            guard: [tuned.lead.most < 5, roots.gap < plain.gap / 2]
          - text: >-
              The slides derive a useful kernel, but their experiment does not test it.
            guard: fisher_usa > majority_usa + 5
          - text: For a practitioner, the larger gain lies in keeping the words.
            guard: words.lead > new.lead

    - title: Running it again
      paragraphs:
        - >-
          The study is one Snakemake workflow @moelder2021. The command “make extras” downloads the data and
          runs it all. The command “make figures” needs no data, and builds this article from the stored
          scores. It also builds a report with every table and figure of both works, the evidence for each claim, and further
          studies: of other kernels and their ranks @demsar2006, of latent semantic analysis @deerwester1990, and of documents with
          several labels @demszky2020. We wrote this text, but every number in it is filled from the run, and each statement of a result
          is checked against it. The code rests on tomotopy @tomotopy, gensim @rehurek2010, scikit-learn @pedregosa2011, NumPy @harris2020,
          SciPy @virtanen2020, Numba @lam2015 and Matplotlib @hunter2007.
