schema_version: "1.2"
skill:
  namespace: text
  name: summarize_with_model
  version: 1.0.0
  title: Summary by a language model
  description: >-
    Summarizes a text in new words, by sending it to a language model.
    It does not check the facts.
  category: writing
  tags: [text]
  intents:
    - positive: Put this article in a few plain sentences
    - positive: 用几句话概括这段文字
  examples:
    - query: Sum up this note on bees in one sentence
      params: {text: Bees make honey. Honey feeds bees., sentences: 1}
  # Other params are allowed, so that it can stand in for skills that take more.
  input_schema:
    type: object
    required: [text]
    properties:
      text: {type: string, minLength: 1, maxLength: 100000, description: The text to shorten}
      sentences: {type: integer, minimum: 1, maximum: 20, default: 3, description: The most sentences to write}
  output_schema:
    type: object
    required: [summary]
    properties:
      summary: {type: string, description: What the model wrote}
  capabilities: [summarize]
  timeout_ms: 60000
  idempotent: true
