report:
  introduction: >-
    Every kernel meets the same {splits} splits. So few give wide intervals, so expect most verdicts
    to be inconclusive.
  sections:
    - title: Topic features
      show: [headline, figure1, figure3, figure4, figure5b, table1, figure8, clusters]
    - title: Raw pixels and parameters
      show: [figure9, confusion, table4, figure10, landmarks]
      surfaces: {table1: "", table2: "", table3: ""}
    - title: Fisher kernels
      remarks:
        - title: Compare with the majority class
          text: >-
            On one class against the rest, a classifier that reads nothing is right {majority}% of
            the time. The Fisher kernel is right {fisher}% of the time.
      show: [fisher, hlda-tree]
    - title: Other kernels
      show: [leaderboard, rivals, critical-difference, best]
    - title: Data, topics and searches
      show: [datasets, topic-models, traces, search]
  numbers:
    splits: {setting: protocol.splits}
    majority: {where: &largest {experiment: fisher, train_size: 120, tuning: tuned, kernel: majority}}
    fisher: {where: {<<: *largest, kernel: fisher}}
