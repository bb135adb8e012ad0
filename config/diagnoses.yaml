# Departures from what the two works say, tried to explain their numbers. All of them were found with
# the published numbers in view, and none decides a verdict. docs/claims.md explains the difference.
diagnoses:
  5-rows: &rows
    title: Train on 5 documents a class, as released
    explains: {experiment: [table1, table2, table3]}
    by: {experiment: training-sizes, train_per_class: 5}
    reading: as-released
  10-rows:
    <<: *rows
    title: Train on 10 documents a class, as released
    by: {experiment: training-sizes, train_per_class: 10}
  20-rows:
    <<: *rows
    title: Train on 20 documents a class, as released
    by: {experiment: training-sizes, train_per_class: 20}
  50-rows:
    <<: *rows
    title: Train on 50 documents a class, as released
    by: {experiment: training-sizes, train_per_class: 50}
  5-rows-as-written: &written
    <<: *rows
    title: Train on 5 documents a class, as written
    reading: as-written
  10-rows-as-written:
    <<: *written
    title: Train on 10 documents a class, as written
    by: {experiment: training-sizes, train_per_class: 10}
  20-rows-as-written:
    <<: *written
    title: Train on 20 documents a class, as written
    by: {experiment: training-sizes, train_per_class: 20}
  50-rows-as-written:
    <<: *written
    title: Train on 50 documents a class, as written
    by: {experiment: training-sizes, train_per_class: 50}
  unscaled:
    title: Leave the baselines' inputs unscaled in the search for parameters
    explains: {experiment: table4, kernel: [rbf, linear, poly, sigmoid]}
    by: {experiment: unscaled-inputs}
    measures: [cv_score, grid_average]
  majority:
    title: Always answer the commonest class, in the slides' tasks
    explains: {experiment: fisher, features: [dirichlet, gamma-score]}
    by: {experiment: fisher, features: raw, kernel: majority, tuning: tuned}
