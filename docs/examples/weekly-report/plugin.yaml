name: weekly-report
version: 1.0.0
description: Writes the team's report every morning, with addresses hidden and each call audited.
requires:
  hub: ^1.0.0
# For the audit hook. The skill asks for nothing, so it gets nothing.
permissions: [network.http]
provides:
  skills: [write_weekly_report]
  hooks: [audit, redact]
  jobs: [morning]
