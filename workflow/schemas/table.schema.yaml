$schema: https://json-schema.org/draft/2020-12/schema
description: A table, written as CSV, Markdown and LaTeX.
type: object
additionalProperties: false
required: [kind]
properties:
  kind:
    enum: [
      scores, headline, differences, best, variance, chains, search, leaderboard, per-class,
      test-set, datasets, topic-models, clusters, top-words,
    ]
    description: >-
      scores: means and deviations, laid out by `rows` and `columns`.
      headline: `a` beside the best of `b`, for each data set and tuning.
      differences: `a` minus `b`, split by split, with an interval.
      best: on each split the candidate with the best cross-validated score, against `b`.
      variance: how much of the spread is due to the features' seed, and how much to the split.
      chains: the mean score on each chain, which is a fit of the topic model from another seed.
      search: optima on the edge of a grid, and fits that did not converge.
      leaderboard: every features and kernel, ranked by `measure`.
      per-class: precision, recall and F1 of the leaderboard's winner.
      test-set: the leaderboard of the first of `experiments`, with its scores in the second,
      which tests on the `test` file of the one of `datasets`.
      datasets: the counts of `datasets`.
      topic-models, clusters, top-words: the quality, clustering and words of `topics`.
  title: {type: string, description: 'Such as "Table 1. Accuracy on LDA features".'}
  caption: {type: string, default: "", description: What the table shows. It states no result.}
  extra: {type: boolean, default: false, description: Make it only when `extras` is set.}
  experiments:
    {$ref: "#/$defs/names", default: [], description: What it reads. It is made only if all run.}
  datasets: {$ref: "#/$defs/names", default: [], description: The data sets that it describes.}
  topics:
    $ref: "#/$defs/names"
    default: []
    description: The topic models that it describes, each as "data set/features".
  where: {$ref: "#/$defs/selections", default: {}, description: The scores to use.}
  a: {$ref: "#/$defs/selections", description: The method under study.}
  b: {$ref: "#/$defs/selections", description: What it is compared with.}
  sides:
    type: array
    items: {type: string}
    minItems: 2
    maxItems: 2
    default: [A, B]
    description: The headings of `a` and `b`.
  rows:
    {$ref: "#/$defs/axes", minItems: 1, default: [kernel], description: What names a row.}
  columns:
    {$ref: "#/$defs/axes", maxItems: 2, default: [], description: What names a column of `scores`.}
  measure: {$ref: "#/$defs/measure", default: accuracy, description: What is compared or ranked.}
  measures:
    type: array
    items: {$ref: "#/$defs/measure"}
    minItems: 1
    uniqueItems: true
    description: Several measures for `scores`, which then needs `measure` in its rows or columns.
  statistic:
    enum: [mean, geometric-mean, least]
    default: mean
    description: How `scores` sums up the splits. The mean comes with its standard deviation.
  mark_best:
    {$ref: "#/$defs/axis", description: 'In `scores`, embolden the best along this, such as "kernel".'}
  labels:
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/axis"}
    additionalProperties: {type: object, additionalProperties: {type: string}}
    description: >-
      By axis, headings for its values, in the order wanted. Values with one heading share a row.
  headings:
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/axis"}
    additionalProperties: {type: string}
    description: A heading for an axis itself.
  words: {type: integer, minimum: 1, default: 10, description: Words of a topic in `top-words`.}
allOf:
  - if: {required: [kind], properties: {kind: {const: test-set}}}
    then:
      required: [experiments, datasets]
      properties: {experiments: {minItems: 2, maxItems: 2}, datasets: {minItems: 1, maxItems: 1}}
  - if: {required: [kind], properties: {kind: {enum: [headline, differences]}}}
    then: {required: [a, b]}
  - if: {required: [kind], properties: {kind: {const: best}}}
    then: {required: [b]}
  - if: {required: [kind], properties: {kind: {const: datasets}}}
    then: {required: [datasets], properties: {datasets: {minItems: 1}}}
  - if: {required: [kind], properties: {kind: {enum: [topic-models, clusters, top-words]}}}
    then: {required: [topics], properties: {topics: {minItems: 1}}}
  - if:
      required: [kind]
      properties:
        kind:
          enum: [scores, headline, differences, best, variance, chains, search, leaderboard, per-class]
    then: {required: [experiments], properties: {experiments: {minItems: 1}}}

$defs:
  names: {type: array, items: {type: string}, uniqueItems: true}
  axis:
    enum: [
      experiment, dataset, features, kernel, method, tuning, train_size, train_per_class, variant,
      multiclass, measure,
    ]
    description: A column of scores.csv, `measure`, or `method`, which is "features/kernel".
  axes: {type: array, items: {$ref: "#/$defs/axis"}, uniqueItems: true}
  measure:
    enum: [
      accuracy, error, macro_f1, balanced_accuracy, f1, average_precision, cv_score, grid_average,
      grid_deviation, min_eigenvalue, kernel_evaluations, support_vectors, vc_estimate,
      radius_margin_bound, loo_bound, train_cpu_seconds, fit_seconds, test_seconds,
      held_out_accuracy,
    ]
  selection: &selection
    type: object
    additionalProperties: false
    description: By column of scores.csv, the value wanted, or a list of values.
    properties:
      experiment: &text {type: [string, array], items: {type: string}, minItems: 1}
      dataset: *text
      features: *text
      kernel: *text
      method: *text
      tuning: *text
      variant: *text
      multiclass: *text
      train_size: &count {type: [integer, array], items: {type: integer}, minItems: 1}
      train_per_class: *count
  selections:
    <<: *selection
    type: [object, array]
    items: {$ref: "#/$defs/selection"}
    minItems: 1
    description: By column of scores.csv, the values wanted. A list of these selects their union.
