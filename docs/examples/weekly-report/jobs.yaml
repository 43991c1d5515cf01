- name: morning
  cron: "0 8 * * *"
  timezone: UTC
  task: write_weekly_report
  params:
    week_ending: "{{yesterday}}"
    items:
      - {title: Ship the billing export, owner: billing@example.com, done: true}
      - {title: Renew the certificates, owner: platform@example.com, done: false}
  retries: 2
  notify: http://127.0.0.1:9000/reports
