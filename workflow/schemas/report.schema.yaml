$schema: https://json-schema.org/draft/2020-12/schema
description: >-
  The layout and prose of report.html. Prose is plain text, in which {name} stands for one of
  `numbers` or `leads`. A passage is left out if it needs an experiment that did not run. A mention
  such as Table 1, or a “title in curly quotes”, becomes a link to that table or figure.
type: object
additionalProperties: false
properties:
  introduction: {type: string, default: "", description: A paragraph under the title.}
  works:
    type: array
    default: []
    description: The works under study, named under the title.
    items:
      type: object
      additionalProperties: false
      required: [name, title, authors]
      properties:
        name: {type: string, description: 'What the page calls it, such as "The paper".'}
        title: {type: string, description: Its own title.}
        authors: {type: string, description: Its authors and year.}
  recommend:
    type: string
    default: ""
    description: A leaderboard table, whose recommended method is named under the title.
  findings:
    type: array
    default: []
    description: The questions that open the page. They are also written to findings.md.
    items:
      type: object
      additionalProperties: false
      required: [question, answer, sentences]
      properties:
        question: {type: string, description: A question to which a lead means yes.}
        answer: {type: string, description: "One of `leads`, which gives the yes or the no."}
        sentences:
          type: array
          description: Each is text, or has `text` and `if_ahead`.
          items:
            type: [string, object]
            additionalProperties: false
            required: [text, if_ahead]
            properties:
              text: {type: string, description: A sentence that states an outcome.}
              if_ahead:
                {type: string, description: It is said only if this lead holds on every data set.}
        see: {type: array, items: {type: string}, description: Tables and figures that say more.}
  findings_figure: {type: string, default: "", description: The figure beside the findings.}
  findings_note: {type: string, default: "", description: Small print under the findings.}
  leads:
    type: object
    default: {}
    propertyNames: &slot {pattern: "^[a-z][a-z0-9_]*$"}
    additionalProperties: {$ref: "#/$defs/lead"}
    description: 'In prose, one reads like "leads by 1.2 to 2.6 points on all six data sets".'
  evidence:
    type: object
    default: {}
    additionalProperties: {type: array, items: {type: string}}
    description: >-
      By claim, the tables and figures that it links to. By default they are those that read only
      its experiments.
  terms:
    {type: array, default: [], items: {$ref: "#/$defs/passage"}, description: A glossary.}
  sections:
    type: array
    default: []
    description: In order. Tables and figures that no section lists come after them.
    items:
      type: object
      additionalProperties: false
      required: [title]
      properties:
        title: {type: string, description: The section's heading.}
        text: {type: string, description: A paragraph under the heading.}
        appendix: {type: boolean, description: Put the section in the appendix.}
        remarks:
          {type: array, items: {$ref: "#/$defs/passage"}, description: Passages set apart in boxes.}
        show:
          type: array
          items: {type: string}
          description: >-
            Tables and figures by name, each with those called name-... that no section lists.
            Those that this run does not make are skipped.
        surfaces:
          type: object
          additionalProperties: {type: string}
          description: >-
            Experiments whose searches are shown as surfaces to turn, each with a few words on its
            grid. If there are no sections, every experiment's are shown.
  deviations:
    type: array
    default: []
    items: {$ref: "#/$defs/passage"}
    description: How the protocol differs from its source. The data sets' notes are added.
  numbers:
    type: object
    default: {}
    propertyNames: *slot
    additionalProperties:
      type: object
      additionalProperties: false
      description: Give either where or setting.
      oneOf: [{required: [where]}, {required: [setting]}]
      properties:
        where:
          $ref: table.schema.yaml#/$defs/selection
          required: [experiment]
          description: One method's scores, whose mean is shown.
        measure: {$ref: table.schema.yaml#/$defs/measure, description: Accuracy unless given.}
        published: {type: boolean, description: Show the published figure in place of ours.}
        setting: {type: string, description: "A value of the config, such as protocol.splits."}

$defs:
  lead:
    type: object
    additionalProperties: false
    description: On each data set, the lead in accuracy of the method `a` over the best of `b`.
    required: [title, experiments, a, b]
    properties:
      title: {type: string, description: What is compared with what.}
      experiments: {type: array, items: {type: string}, minItems: 1, description: What it reads.}
      where: {$ref: "table.schema.yaml#/$defs/selections", description: The scores to use.}
      a: {$ref: "table.schema.yaml#/$defs/selections", description: One method on each data set.}
      b: {$ref: "table.schema.yaml#/$defs/selections", description: Its rivals.}
      measure: {enum: [accuracy, balanced_accuracy], description: Accuracy unless given.}
      verbs:
        type: object
        additionalProperties: false
        description: Other words for "leads by", "trails by" and "shows no measurable difference".
        properties: {ahead: {type: string}, behind: {type: string}, level: {type: string}}
  passage:
    type: object
    additionalProperties: false
    required: [title, text]
    properties:
      title: {type: string, description: A few words in bold.}
      text: {type: string, description: A short paragraph.}
