# With no version, the skill takes its plugin's.
name: write_weekly_report
display_name: Weekly report
description: Writes a team's status report for the last seven days in Markdown, from a list of work items.
category: reporting
entry: main.py
timeout: 10
idempotent: true
intents:
  - positive: Write this week's status report
params:
  - name: week_ending
    type: string
    required: true
    description: The week's last day, as YYYY-MM-DD
  - name: items
    type: array
    required: true
    description: The work items, each with a title and, if known, an owner and whether it is done
examples:
  - query: Report on the week that ended on 1 March
    params: {week_ending: "2030-03-01", items: [{title: Ship the export, done: true}]}
    smoke: true
