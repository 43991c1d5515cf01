global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

# The alerts and the dashboard go by these two job names.
scrape_configs:
  - job_name: skillshub
    static_configs:
      - targets: ["hub:9464"]
  - job_name: skillshub-runner
    static_configs:
      - targets: ["runner:8081"]
