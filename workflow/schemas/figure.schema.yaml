$schema: https://json-schema.org/draft/2020-12/schema
description: A figure, drawn as figures/<name>.pdf and .png.
type: object
additionalProperties: false
required: [kind]
properties:
  kind:
    enum: [
      curves, bars, leaderboard, leads, confusion, bounds, time, critical-difference, surfaces,
      top-words, proportions, tree, traces, images, plates,
    ]
    description: >-
      From experiments: curves (a measure against `x`), bars (means with deviations), leaderboard
      (every features and kernel with its interval), leads (over the best rival on each data set),
      confusion (of the recommended method), bounds
      (beside the test error), time (a measure against CPU time), critical-difference (ranks over
      data sets) and surfaces (of the parameter search). From topics: top-words, proportions (of
      single documents), tree (hLDA's) and traces (of the likelihood). From datasets: images.
      From nothing: plates.
  title: {type: string, description: Its heading in the report. By default its name.}
  caption: {type: string, default: "", description: What it shows. It states no result.}
  extra: {type: boolean, description: Draw it only when `extras` is set.}
  truetype:
    type: boolean
    default: true
    description: >-
      Embed TrueType fonts in the PDF, as journals ask. Without them the PDF has Type 3 fonts, which
      look the same and are quicker to write.

  experiments:
    type: array
    items: {type: string}
    uniqueItems: true
    default: []
    description: The experiments that it reads. It is drawn only if they all run.
  datasets:
    type: array
    items: {type: string}
    uniqueItems: true
    default: []
    description: The data sets whose summaries it reads.
  topics:
    type: array
    items: {type: string}
    uniqueItems: true
    default: []
    description: The topic models that it reads, each as "data set/features".

  where:
    type: object
    default: {}
    additionalProperties: {type: [string, number, boolean, array]}
    description: Keep the results whose columns have this value, or one of a list, in its order.
  measure:
    enum: &measures [accuracy, balanced_accuracy, macro_f1, f1, average_precision, held_out_accuracy]
    default: accuracy
    description: The score that is drawn, or ranked by.
  also:
    type: array
    items: {enum: *measures}
    default: []
    description: For curves, further measures, each in its own row of panels.
  x:
    enum: [train_size, train_per_class, dimension]
    default: train_size
    description: For curves, the horizontal axis. The dimension of topic features is their number.
  logit:
    type: boolean
    default: false
    description: For curves, a logit axis, on which scores near 100% stay apart.
  panels:
    enum: [dataset, features, tuning]
    default: dataset
    description: For curves and bars, what changes from one panel to the next.
  view:
    enum: [3d, heatmap, clouds, bars]
    description: Surfaces are 3d (the default) or a heatmap; top words are bars (the default) or clouds.
  accuracy_axis:
    type: array
    items: {type: number, minimum: 0, maximum: 100}
    minItems: 2
    maxItems: 2
    description: Percentages that the axis of surfaces must span, so that figures can share one.
  labels:
    type: object
    default: {}
    additionalProperties: {type: string}
    description: >-
      What to call each experiment (for surfaces), variant (for time) or "features/kernel" (for curves).
  columns:
    type: integer
    minimum: 1
    maximum: 6
    description: Panels in a row, for surfaces, top words and traces.
  most:
    type: integer
    minimum: 1
    description: >-
      The most topics (top-words, 20), documents (proportions, 2) or leaves (tree, 16) to show.
  words:
    type: integer
    minimum: 1
    maximum: 30
    description: Words of each topic. By default 30 in a cloud, 8 as bars and 6 in a tree.
  order:
    enum: [share, coherence]
    default: share
    description: For top words, show the largest topics or the most coherent.
  classes:
    type: array
    items: {type: string}
    default: []
    description: For proportions and images, the classes to show. By default the first ones.
  together:
    type: integer
    minimum: 1
    default: 1
    description: For traces, how many successive `topics` share a panel.
  leads:
    type: array
    items: {$ref: "report.schema.yaml#/$defs/lead"}
    minItems: 1
    description: For leads, the comparison in each panel. List their experiments in `experiments` too.
  models:
    type: array
    items: {enum: [lda, hdp, mc2]}
    minItems: 1
    uniqueItems: true
    default: [lda]
    description: For plates, the models to draw.

allOf:
  - if: {required: [kind], properties: {kind: {const: leads}}}
    then: {required: [leads]}
  - if:
      required: [kind]
      properties:
        kind:
          enum: [
            curves, bars, leaderboard, leads, confusion, bounds, time, critical-difference, surfaces,
          ]
    then:
      description: This kind draws the results of `experiments`.
      required: [experiments]
      properties: {experiments: {minItems: 1}}
  - if: {required: [kind], properties: {kind: {enum: [top-words, proportions, tree]}}}
    then:
      description: This kind draws one model, named in `topics`.
      required: [topics]
      properties: {topics: {minItems: 1, maxItems: 1}}
  - if: {required: [kind], properties: {kind: {const: traces}}}
    then:
      description: This kind draws the models named in `topics`.
      required: [topics]
      properties: {topics: {minItems: 1}}
  - if: {required: [kind], properties: {kind: {const: images}}}
    then:
      description: This kind draws one data set, named in `datasets`.
      required: [datasets]
      properties: {datasets: {minItems: 1, maxItems: 1}}
  - if: {required: [kind], properties: {kind: {const: surfaces}}}
    then: {properties: {view: {enum: [3d, heatmap]}}}
  - if: {required: [kind], properties: {kind: {const: top-words}}}
    then: {properties: {view: {enum: [bars, clouds]}}}
