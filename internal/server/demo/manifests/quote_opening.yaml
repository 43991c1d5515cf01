schema_version: "1.2"
skill:
  namespace: text
  name: quote_opening
  version: 1.0.0
  title: Opening sentences
  description: >-
    Quotes the first sentences of a text, as a rough preview.
    It does not look at what comes later.
  category: writing
  tags: [text]
  intents:
    - positive: Show me how this text begins
    - positive: 摘录开头几句话
  examples:
    - query: How does this note on bees begin?
      params: {text: Hello there. Bees make honey. Honey feeds bees., sentences: 1}
      smoke: true
  input_schema:
    type: object
    required: [text]
    additionalProperties: false
    properties:
      text: {type: string, minLength: 1, maxLength: 100000, description: The text to shorten}
      sentences: {type: integer, minimum: 1, maximum: 20, default: 3, description: How many sentences to keep, example: 3}
      tiers_down: {type: integer, minimum: 0, maximum: 2, default: 0, description: "To try the fallback chain: how many of its tiers fail on purpose", example: 0}
  output_schema:
    type: object
    required: [summary]
    properties:
      summary: {type: string, description: The sentences that were kept}
  idempotent: true
  capabilities: [summarize]
