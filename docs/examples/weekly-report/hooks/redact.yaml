# Callers, the audit hook and the job's notification all get the redacted result.
event: after_skill_call
when: skill.name == "write_weekly_report"
action:
  type: redact
  patterns: ['[\w.+-]+@[\w-]+(\.[\w-]+)+']
  replacement: "[address]"
