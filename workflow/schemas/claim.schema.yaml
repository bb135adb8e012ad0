$schema: https://json-schema.org/draft/2020-12/schema
description: A claim, and the test that decides it. docs/claims.md explains the tests.
type: object
additionalProperties: false
required: [statement, where, test]
properties:
  statement: {type: string, description: The claim in words.}
  source: {type: string, default: "", description: Where it is made.}
  family:
    type: string
    description: >-
      Claims of one family are adjusted together for their number. By default it is `extra` for a
      claim about an experiment that is marked `extra`, and otherwise `main`.
  where:
    $ref: table.schema.yaml#/$defs/selection
    required: [experiment]
    description: The scores that it is about. A list makes one comparison for each value.
  test:
    enum: [greater, less, equivalent, not-less, rises, never-below]
    description: >-
      `a` is greater or less than `b`, within `margin` of it, or not less by more than `margin`;
      the measure rises `along` some steps; or it is never below `threshold`.
  measure: {$ref: table.schema.yaml#/$defs/measure, default: accuracy}
  a: {$ref: table.schema.yaml#/$defs/selection, description: The method that the claim is about.}
  b:
    $ref: table.schema.yaml#/$defs/selection
    description: Its rival. A list makes one comparison for each value.
  ratio: {type: boolean, default: false, description: "Compare logarithms, and report a / b."}
  margin:
    type: number
    exclusiveMinimum: 0
    description: In the measure's units, so 0.01 is a point of accuracy. With `ratio`, a logarithm.
  along:
    $ref: table.schema.yaml#/$defs/selection
    minProperties: 1
    maxProperties: 1
    patternProperties: {"": {type: array, minItems: 2, uniqueItems: true}}
    description: One column, and its values in order.
  threshold: {type: number, description: The least value allowed.}
allOf:
  - if: {required: [test], properties: {test: {enum: [greater, less, equivalent, not-less]}}}
    then: {required: [a, b]}
  - if: {required: [test], properties: {test: {enum: [equivalent, not-less]}}}
    then: {required: [margin]}
  - if: {required: [test], properties: {test: {const: rises}}}
    then: {required: [along]}
  - if: {required: [test], properties: {test: {const: never-below}}}
    then: {required: [threshold]}
