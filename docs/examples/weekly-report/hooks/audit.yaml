# It does not block, so it runs after the reply, and is retried if it fails.
event: on_task_end
action:
  type: script
  entry: audit.py
