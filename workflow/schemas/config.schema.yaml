$schema: https://json-schema.org/draft/2020-12/schema
description: >-
  A study. Entries under tables, figures, claims and report follow the schemas beside this one.
type: object
additionalProperties: false
required: [datasets, experiments]
properties:
  title: {type: string, default: Topic kernels, description: The report's heading.}
  notice: {type: string, default: "", description: A sentence shown at the top of the report.}
  results: {type: string, minLength: 1, default: results/run, description: The run's folder.}
  seed: {type: integer, default: 0, description: Every other seed derives from this one.}
  extras: {type: boolean, default: false, description: Also run what is marked `extra`.}
  without:
    type: array
    items: {type: string}
    default: []
    description: Leave out the runs on these features, such as [embeddings].
  headline:
    type: [string, "null"]
    default: null
    description: The table that is printed when the run ends.
  redraw_from:
    type: [string, "null"]
    default: null
    description: A finished run's folder. Tables, figures and report are drawn from it alone.
  mirror:
    type: [string, "null"]
    default: null
    description: Look in this folder's <data set>/ before any download. TMK_MIRROR does the same.
  downloads: {type: string, default: downloads, description: Where downloads are kept.}
  sources: {type: string, default: config/sources.csv, description: The manifest of files.}
  published:
    type: [string, "null"]
    default: null
    description: A CSV file of published figures, shown beside ours.
  register:
    type: array
    items: {type: string}
    default: []
    description: Kernels, features and classifiers of your own to import, each as module:name.
  aliases:
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/name"}
    description: Further names for targets, each with the target that it stands for.
  batches:
    type: [integer, "null"]
    minimum: 1
    default: null
    description: For a small study, run the topic fits, and then the evaluations, in so many processes.
  text: {$ref: "#/$defs/text", default: {}}
  pruning: {$ref: "#/$defs/pruning", default: {}}
  protocol: {$ref: "#/$defs/protocol", default: {}}
  datasets:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/dataset"}
  features:
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/name", not: {enum: [raw, context]}}
    additionalProperties: {$ref: "#/$defs/features"}
  experiments:
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/experiment"}
  tables:
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: table.schema.yaml}
  figures:
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: figure.schema.yaml}
  claims:
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: claim.schema.yaml}
  report: {$ref: report.schema.yaml, default: {}}

$defs:
  name:
    type: string
    pattern: "^[A-Za-z0-9][A-Za-z0-9_+-]*$"
    description: Names become file names, so use letters, digits, _, + and - only.
  names:
    type: [string, array]
    items: {type: string}
    minItems: 1
    uniqueItems: true

  text:
    type: object
    additionalProperties: false
    properties:
      stop_words:
        type: [string, array, "null"]
        default: english
        description: A language, a file of words, a list of words, or "none".
      min_length: {type: integer, minimum: 1, default: 2, description: Shorter words are dropped.}
      lowercase: {type: boolean, default: true, description: Fold letter case.}
      character_ngrams:
        enum: [auto, true, false]
        default: auto
        description: Cut words into character n-grams; auto does so for scripts without spaces.

  pruning:
    type: object
    additionalProperties: false
    properties:
      min_documents:
        {type: integer, minimum: 1, default: 1, description: Topics ignore words in fewer documents.}
      max_share:
        type: number
        exclusiveMinimum: 0
        maximum: 1
        default: 1
        description: Topics ignore words found in more than this share of the documents.
      max_words:
        type: [integer, "null"]
        minimum: 2
        default: null
        description: Topics use at most this many words, the commonest.

  dataset:
    type: object
    additionalProperties: false
    description: Give exactly one of loader, path and of.
    oneOf: [{required: [loader]}, {required: [path]}, {required: [of, task]}]
    properties:
      loader:
        enum: [livejournal, reddit, reuters, reuters-first, labelme, nuswide, mnist, planted, digits]
        description: A built-in data set.
      path: {type: string, description: A file or folder of your own.}
      unlabelled: {type: string, description: "With `path`, more documents for the topics alone."}
      test:
        type: string
        description: >-
          With `path`, a labelled test set. Each experiment E on this data set D then runs again as
          E-test on D-test, which trains on all of D and tests on this file.
      of: {type: string, description: Another data set, whose documents and topics this one shares.}
      task: {type: string, description: With `of`, the labelling to use and its positive class.}
      options: {type: object, default: {}, description: Options of the loader, or of the reader.}
      title: {type: string, description: Its name in tables and figures.}
      standing:
        enum: [real, stand-in, synthetic]
        default: real
        description: Anything but real is named wherever the data set's numbers appear.
      note: {type: string, default: "", description: How it differs from the paper's data.}
      min_class_size:
        type: integer
        minimum: 1
        default: 1
        description: Documents of smaller classes are treated as unlabelled.
      repeats:
        type: boolean
        default: true
        description: Rows with equal values are one document, and stay on one side of a split.
      text: {$ref: "#/$defs/text", default: {}}
      pruning: {$ref: "#/$defs/pruning", default: {}}

  features:
    type: object
    additionalProperties: false
    description: Give exactly one of model, kind, take (with of) and blocks.
    oneOf: [{required: [model]}, {required: [kind]}, {required: [of, take]}, {required: [blocks]}]
    properties:
      model:
        $ref: "#/$defs/names"
        description: A topic model. Of a list, the one with the best held-out likelihood is used.
      context: {type: boolean, default: false, description: Give MC2 the data set's context.}
      kind: {type: string, description: A name in the registry of features.}
      of: {$ref: "#/$defs/names", description: The earlier features that these are made from.}
      take: {type: string, description: The same as kind for one topic model's features.}
      blocks:
        type: object
        minProperties: 2
        additionalProperties: {type: number, exclusiveMinimum: 0}
        description: Earlier features to join, each with its weight.
      options: {type: object, default: {}, description: Options of the model, or of the score.}
      title: {type: string, description: Its name in tables and figures.}

  protocol:
    type: object
    additionalProperties: false
    properties: &protocol
      kernels:
        type: array
        items: {type: string}
        minItems: 1
        uniqueItems: true
        default: [tmk, rbf, linear, poly, sigmoid]
        description: >-
          Kernels and classifiers. a+b is a weighted sum, a@features reads another view, and
          classifier/kernel uses another classifier than the SVM.
      tunings:
        type: array
        items: {enum: [default, tuned]}
        minItems: 1
        uniqueItems: true
        default: [default, tuned]
        description: Default parameters, parameters searched on the training rows, or both.
      sampling:
        enum: [per-class, total, folds, given, pool]
        default: folds
        description: >-
          Draw `train` and `test` rows of each class; draw `train` rows in all and test on the rest;
          cross-validate; use the data set's own split; or set a third of each class aside as a test
          pool, once, and draw `train` rows of each class from the rest.
      train:
        type: [integer, array]
        minimum: 1
        items: {type: integer, minimum: 1}
        minItems: 1
        uniqueItems: true
        default: 100
        description: Training rows, or a list of sizes.
      test: {type: integer, minimum: 1, default: 100, description: Test rows of each class.}
      splits: {type: integer, minimum: 2, default: 10, description: Splits, or folds.}
      topics_see_test:
        type: boolean
        default: false
        description: Fit topics once to all documents, without labels, as the papers do.
      chains:
        type: integer
        minimum: 1
        default: 1
        description: Fit each topic model from so many seeds. The splits take them in turn.
      evidence_rows:
        type: integer
        minimum: 100
        default: 10000
        description: Each fit also predicts the rows that it was not trained on, out of so many.
      options:
        type: object
        default: {}
        additionalProperties: {type: object}
        description: By classifier, the options that its entry in the registry lists.
      multiclass: {enum: [ovo, ovr], default: ovo, description: One-vs-one or one-vs-rest.}
      class_weight:
        {enum: [null, balanced], default: null, description: Balanced weighs every class alike.}
      scale:
        type: boolean
        default: true
        description: Scale the vector kernels' features to [-1, 1] on the training rows.
      default_width:
        enum: [median, dimension]
        default: median
        description: TMK's default sigma2, the median training divergence or the paper's dimension.
      folds: {type: integer, minimum: 2, default: 3, description: Folds of the parameter search.}
      scoring:
        enum: [accuracy, balanced_accuracy, f1_macro]
        default: accuracy
        description: What the search maximises.
      solver: {enum: [smo, libsvm], default: smo, description: The solver that scores the grid.}
      grid:
        type: object
        default: {}
        additionalProperties:
          type: object
          additionalProperties: {type: array, minItems: 1, items: {type: number}}
        description: By kernel, the values to search in place of its own, by parameter.
      search_rows:
        type: [integer, "null"]
        minimum: 10
        default: null
        description: Search on at most this many of the training rows.
      optional:
        type: boolean
        default: false
        description: Leave the run out if its features need a package that is not installed.
      job_per_split:
        type: boolean
        default: false
        description: Make each split a job, so that a slow run can use several cores.
      memory_gb:
        type: number
        exclusiveMinimum: 0
        default: 2
        description: The most that an exact fit may need.
      approximate:
        enum: [auto, true, false]
        default: auto
        description: Past memory_gb, auto approximates the kernel and false refuses.
      landmarks:
        type: [integer, "null"]
        minimum: 1
        default: null
        description: Landmarks of the approximation. By default they follow the data's size.
      ngrams:
        type: integer
        minimum: 1
        maximum: 3
        default: 1
        description: The longest word n-gram that TF-IDF and naive Bayes count.
      diagnostics:
        type: boolean
        default: false
        description: For two classes, record kernel evaluations, the VC estimate and the bounds.
      spectrum:
        type: array
        items: {type: string}
        default: []
        description: Kernels whose training Gram matrix's least eigenvalue is recorded.

  experiment:
    type: object
    additionalProperties: false
    required: [runs]
    properties:
      <<: *protocol
      extra: {type: boolean, description: Run only when `extras` is set.}
      runs:
        type: array
        minItems: 1
        items:
          type: object
          additionalProperties: false
          required: [dataset, features]
          properties:
            <<: *protocol
            dataset: {$ref: "#/$defs/names"}
            features: {$ref: "#/$defs/names"}
            variant: {$ref: "#/$defs/name"}
