# A working example. The hub calls the skill before it accepts it, so in this folder:
#   python3 server.py &
#   skillshub publish .
schema_version: "1.2"
skill:
  namespace: "{{namespace}}"
  name: "{{name}}"
  version: 0.1.0
  description: Counts the words in a piece of text, split at white space. Use it to check a length limit.
  intents:
    - positive: How many words are in this paragraph?
  input_schema:
    required: [text]
    properties:
      text: {type: string, description: The text whose words are counted}
  output_schema:
    required: [words]
    properties:
      words: {type: integer}
  examples:
    - {query: 'How many words are in "to be or not"?', params: {text: to be or not}, smoke: true}
  idempotent: true
  # A hub on another machine needs an address that it can reach: edit this, or pass --endpoint.
  endpoint: http://127.0.0.1:8765
