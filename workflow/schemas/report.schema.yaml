$schema: https://json-schema.org/draft/2020-12/schema
description: >-
  The layout and prose of report.html. Prose is plain text, in which {name} stands for one of
  `numbers`. A passage is left out if one of its numbers comes from an experiment that did not run.
type: object
additionalProperties: false
properties:
  introduction: {type: string, default: "", description: A paragraph under the title.}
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
    propertyNames: {pattern: "^[a-z][a-z0-9_]*$"}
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
  passage:
    type: object
    additionalProperties: false
    required: [title, text]
    properties:
      title: {type: string, description: A few words in bold.}
      text: {type: string, description: A short paragraph.}
