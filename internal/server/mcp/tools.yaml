# Models read these, so they say when to use a tool and what to do with its answer.
# $kinds stands for the list of the kinds of skill.
- name: discover_skills
  title: Find skills
  description: >-
    Search the registry for skills that can do a task. Use it whenever you lack a tool or the know-how for what the
    user wants. Describe the task in plain words, in any language. Results come best first, each with a namespace,
    name, kind, description, health and a score from 0 to 1. The best result may still not fit, so read its
    description. Then call get_skill for its input schema or its instructions.
  inputSchema:
    type: object
    properties:
      q: {type: string, description: "The task in plain words, such as 'convert 100 dollars to euros'. Leave it out to browse."}
      limit: {type: integer, minimum: 1, maximum: 100, description: How many results to give. The default is 8.}
      include:
        type: array
        items: {type: string, enum: [manifest, usage, params]}
        description: >-
          What to add to each result: manifest (with input_schema, which saves a get_skill), usage (the author's
          notes), params (suggested_params, taken from q).
      namespace: {type: string, description: "Only this namespace, or a pattern such as 'finance.*'."}
      kind: {type: string, enum: $kinds, description: Only this kind. An endpoint is called with invoke_skill.}
      tag: {type: array, items: {type: string}, description: Only skills with all these tags.}
      category: {type: string, description: Only this category.}
      capability: {type: string, description: Only skills that declare this capability.}
      level: {type: integer, minimum: 1, maximum: 3, description: "Only this level: 1 needs no other skill, 2 builds on level 1, 3 on more."}
      state: {type: string, enum: [active, deprecated, zombie], description: Only this state. A zombie is unused or failing.}
      permissions: {type: array, items: {type: string}, description: Only skills that need no more than these permissions. An empty list keeps those that need none.}
      signed: {type: boolean, description: "Only skills with a verified signature, or if false, only those without."}
      toolset: {type: string, description: "Only the skills of this toolset, as namespace/name."}
      min_success_rate: {type: number, minimum: 0, maximum: 1, description: Leave out skills whose calls succeed less often.}
      max_p95_ms: {type: integer, minimum: 0, description: "Leave out skills whose 95th percentile latency, in milliseconds, is higher."}
      min_score: {type: number, minimum: 0, maximum: 1, description: Leave out weaker matches.}
      mode: {type: string, enum: [lexical, hybrid], description: "lexical ranks by words alone. By default meaning counts too, if the hub has an embedding model."}
      learned: {type: boolean, description: "If false, rank without what the hub has learned from successful calls."}
      collapse: {type: boolean, description: "By default skills with the same content are one result, which names the others in copies. If false, show each."}
      why: {type: string, description: "A skill that you expected, as namespace/name. The answer's why says where it ranks, or what removed it."}
      explain: {type: boolean, description: Add why each result scored as it did.}
      format: {type: string, enum: [openai, openai-responses, anthropic, gemini, mcp], description: "Add tools, a tool definition for each result in this provider's form."}
  annotations: {readOnlyHint: true, openWorldHint: false}

- name: get_skill
  title: Read a skill
  description: >-
    Read one skill before you use it. For one that can be called, manifest.skill has the input_schema that invoke_skill's params
    must fit, with examples and errors. For instructions or a script, text is its SKILL.md, which tells you how to do
    the task, and files lists what it refers to: call again with file to read one.
  inputSchema:
    type: object
    properties:
      skill: {type: string, description: "The skill as namespace/name, such as 'finance.currency/get_exchange_rate'. Give this, or namespace and name."}
      namespace: {type: string, description: "The skill's namespace, as discover_skills gave it."}
      name: {type: string, description: "The skill's name, as discover_skills gave it."}
      version: {type: string, description: "A version or a range, such as '1.4.0' or '^1.4'. Leave it out for the current one."}
      file: {type: string, description: "The path of a text file to read in place of SKILL.md, such as 'references/forms.md'."}
  annotations: {readOnlyHint: true, openWorldHint: false}

- name: invoke_skill
  title: Call a skill
  description: >-
    Call a skill of any kind but instructions. It may act on the world. params must fit the input_schema from get_skill.
    The answer's status is ok (use result), in_progress (pass task_id to get_task), timeout, or error (code, message
    and errors say what to mend; with the code FALLBACK_PROMPT, do the task yourself as prompt says). To retry a call
    that must not happen twice, repeat it with the request_id of its answer.
  inputSchema:
    type: object
    properties:
      skill: {type: string, description: "The skill as namespace/name, such as 'finance.currency/get_exchange_rate'. Give this, or namespace and name."}
      namespace: {type: string, description: "The skill's namespace, as discover_skills gave it."}
      name: {type: string, description: "The skill's name, as discover_skills gave it."}
      params: {type: object, additionalProperties: true, description: "The skill's input."}
      found_by: {type: string, description: "The task in plain words, as you gave it to discover_skills in q. If the call succeeds, later searches for such tasks find this skill."}
      version: {type: string, description: "A version or a range, such as '1.4.0' or '^1.4'. Leave it out for the current one."}
      request_id: {type: string, description: "Only for a retry: a skill that is not idempotent runs once for one id. Leave it out for a new call."}
      context: {type: object, additionalProperties: true, description: "Facts about the call that reach the skill beside params, such as user_id."}
      timeout_ms: {type: integer, minimum: 1, description: "How long to wait, in milliseconds. It can only shorten the skill's own limit."}
      fallback: {type: string, enum: [prompt], description: "If the skill fails, get a prompt for doing its task yourself."}
      trace_id: {type: string, description: An id that ties related calls together in the call log.}
  annotations: {openWorldHint: true}

- name: get_task
  title: Check on a task
  description: >-
    Check on a call that invoke_skill answered with the status in_progress. The answer has the same form: ok with the
    result, error or timeout, or still in_progress, in which case call again.
  inputSchema:
    type: object
    required: [task_id]
    properties:
      task_id: {type: string, description: The task_id from invoke_skill.}
      wait_ms: {type: integer, minimum: 0, maximum: 15000, description: "How long to wait for the task to end, in milliseconds. Give 15000 if you have nothing else to do."}
  annotations: {readOnlyHint: true, openWorldHint: false}
