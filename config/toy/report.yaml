report:
  introduction: >-
    A toy run has no findings. It only shows what a report holds, and the command "make figures" draws the real
    one. Every kernel meets the same {splits} splits, which are too few to decide most claims.
  sections:
    - title: Topic features
      show: [claims, choices, headline, leads, lead-curves, widths, diagnoses, consistency, figure1, figure3, figure4, figure5b, table1, specification, eigenvalues, figure8, clusters]
    - title: Raw pixels and parameters
      show: [figure9, confusion, table4, figure10, landmarks]
      surfaces: {table1: "", table2: "", table3: ""}
    - title: Fisher kernels
      remarks:
        - title: Compare with the majority class
          text: >-
            On one class against the rest, a classifier that reads nothing is right {majority}% of
            the time. The Fisher kernel of LDA is right {fisher}% of the time.
      show: [fisher, hlda-tree]
    - title: Ensembles and few labels
      appendix: true
      show: [ensemble, few-labels]
    - title: Several labels
      appendix: true
      show: [multi-label]
    - title: Other kernels
      appendix: true
      show: [leaderboard, rivals, critical-difference, best]
    - title: Data, topics and searches
      appendix: true
      show: [datasets, topic-models, traces, search]
  evidence: {positive-definite: [eigenvalues]}
  numbers:
    splits: {setting: protocol.splits}
    majority: {where: &largest {experiment: fisher, train_size: 120, tuning: tuned, kernel: majority}}
    fisher: {where: {<<: *largest, kernel: fisher}}

article:
  title: A toy run of topic-kernels
  author: The topic-kernels project
  summary: This shows what the article holds. The command make figures builds the real one.
  sections:
    - title: What was run
      paragraphs:
        - Every kernel meets the same {splits} splits, under each option of @table-choices.
        - "@table-headline and @figure-leads compare the kernels, and @table-claims judges the claims."
      show: [table-choices, table-headline, figure-leads, table-claims]
