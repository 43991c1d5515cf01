# A working example. Rewrite the description first: an agent picks a skill by it.
# With no version, each change is published as the next patch.
name: "{{name}}"
display_name: Count words
description: Counts the words in a piece of text, split at white space. Use it to check a length limit.
category: text
entry: main.py
timeout: 10
intents:
  - positive: How many words are in this paragraph?
params:
  - name: text
    type: string
    required: true
    description: The text whose words are counted
errors:
  - code: EMPTY_TEXT
    description: The text has no words.
examples:
  - query: How many words are in "to be or not"?
    params: {text: to be or not}
    smoke: true # a hub with a runner makes this call before it publishes
