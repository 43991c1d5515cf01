schema_version: "1.2"
skill:
  namespace: text
  name: summarize_article
  version: 1.0.0
  title: Article summary
  description: >-
    Summarizes an article by keeping the sentences that share the most words with the rest.
    It quotes them, and rewrites nothing.
  category: writing
  tags: [text]
  intents:
    - positive: Give me the gist of this article
    - positive: 提取这篇文章的摘要
  examples:
    - query: Sum up this note on bees in one sentence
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
  fallback:
    - capability: summarize
    - prompt: "Summarize this text in a few sentences, in its own language: {{params.text}}"
