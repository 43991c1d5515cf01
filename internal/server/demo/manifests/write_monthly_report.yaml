schema_version: "1.2"
skill:
  namespace: office.reports
  name: write_monthly_report
  version: 1.0.0
  title: Monthly report
  description: >-
    Writes a monthly work report in Markdown from a list of finished tasks.
    It does not send the report to anyone.
  category: writing
  tags: [office, report]
  # These tell it from write_weekly_report, which reads nearly the same.
  keywords: [monthly, month, 月报]
  intents:
    - positive: Write my monthly report
    - positive: Summarize what the team finished this month
    - positive: 帮我写一份工作月报
  examples:
    - query: Write the report for the month of 13 March 2030, when we shipped search
      params: {date: "2030-03-13", done: [Shipped search]}
      smoke: true
  input_schema:
    type: object
    required: [date, done]
    additionalProperties: false
    properties:
      date: {type: string, format: date, description: Any day of the month, example: "2030-03-13"}
      done: {type: array, minItems: 1, maxItems: 200, items: {type: string}, description: The finished tasks}
  output_schema:
    type: object
    required: [markdown]
    properties:
      markdown: {type: string, description: The report}
  idempotent: true
