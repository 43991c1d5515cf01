schema_version: "1.2"
skill:
  namespace: office.reports
  name: write_weekly_report
  version: 1.0.0
  title: Weekly report
  description: >-
    Writes a weekly work report in Markdown from a list of finished tasks.
    It does not send the report to anyone.
  category: writing
  tags: [office, report]
  # These tell it from write_monthly_report, which reads nearly the same.
  keywords: [weekly, week, 周报]
  intents:
    - positive: Write my weekly report
    - positive: Summarize what the team finished this week
    - positive: 帮我写一份工作周报
  examples:
    - query: Write the report for the week of 13 March 2030, when we shipped search
      params: {date: "2030-03-13", done: [Shipped search]}
      smoke: true
  input_schema:
    type: object
    required: [date, done]
    additionalProperties: false
    properties:
      date: {type: string, format: date, description: Any day of the week, example: "2030-03-13"}
      done: {type: array, minItems: 1, maxItems: 200, items: {type: string}, description: The finished tasks}
  output_schema:
    type: object
    required: [markdown]
    properties:
      markdown: {type: string, description: The report}
  idempotent: true
