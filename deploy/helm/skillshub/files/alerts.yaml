# Compose mounts this file, and the chart makes a PrometheusRule of it.
# Start each selector with its job: the chart puts the namespace before that.
groups:
  - name: skillshub
    rules:
      - alert: SkillsHubDown
        expr: absent(up{job="skillshub"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica answers.
          description: >-
            Read the log of the last start. A replica cannot start without PostgreSQL, or with a bad flag or secret.

      - alert: SkillsHubReplicaDown
        expr: up{job="skillshub"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A replica does not answer.
          description: >-
            Read its log, and check whether it was killed for memory. If it serves requests, check the path to its metrics port.

      - alert: SkillsHubOutOfTouch
        expr: skillshub_snapshot_lag_seconds{job="skillshub"} > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A replica has lost touch with the database.
          description: >-
            Restore PostgreSQL or the path to it: after five minutes every token is refused. Do not restart the replica, which still answers discovery and could not start again.

      - alert: SkillsHubErrors
        expr: |
          sum by (namespace) (rate(skillshub_http_requests_total{job="skillshub", route!~"/healthz|/readyz", status=~"500|503"}[5m]))
            / sum by (namespace) (rate(skillshub_http_requests_total{job="skillshub", route!~"/healthz|/readyz"}[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The hub fails over 2% of requests.
          description: >-
            Find the route on the dashboard, and its lines in the log. For 503, check the database, broken hooks and load. A 500 is a bug: roll back a recent upgrade.

      - alert: SkillsHubThrottling
        expr: |
          sum by (namespace) (rate(skillshub_http_requests_total{job="skillshub", status="429"}[5m]))
            / sum by (namespace) (rate(skillshub_http_requests_total{job="skillshub"}[5m])) > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 10% of requests are turned away with 429.
          description: >-
            Find the caller in the log. Behind a proxy, set --trusted-proxies. If the load is wanted, raise --rate-limit or --max-concurrent, or add replicas.

      - alert: SkillsHubDiscoverySlow
        expr: histogram_quantile(0.99, sum by (namespace, le) (rate(skillshub_discovery_duration_seconds_bucket{job="skillshub"}[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of queries take more than half a second.
          description: >-
            Check the replicas' CPU, and add some or more replicas. If discovery is hybrid, check the embedder or lower --embedding-timeout.

      - alert: SkillsHubEmbedderFailing
        expr: |
          sum by (namespace) (rate(skillshub_discovery_lexical_fallbacks_total{job="skillshub"}[5m]))
            / sum by (namespace) (rate(skillshub_discovery_duration_seconds_count{job="skillshub"}[5m])) > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 10% of queries are answered without the embedder.
          description: >-
            Read the cause on the dashboard. If it is down, check --embedding-url and its key. If it is slow or saturated, give it more CPU or raise --embedding-timeout.

      - alert: SkillsHubPoolExhausted
        expr: rate(skillshub_db_pool_wait_seconds_total{job="skillshub"}[5m]) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Queries keep waiting for a database connection.
          description: >-
            Look in pg_stat_activity for slow queries and locks. If PostgreSQL has room, raise pool_max_conns in the database URL.

      - alert: SkillsHubSkillsFailing
        expr: |
          sum by (namespace) (rate(skillshub_gateway_calls_total{job="skillshub", status=~"502|504"}[5m]))
            / sum by (namespace) (rate(skillshub_gateway_calls_total{job="skillshub"}[5m])) > 0.2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Skills fail over 20% of gateway calls.
          description: >-
            Find the skills in the call log, and tell their owners. If all fail, check the hub's DNS, egress and --endpoint-allow.

      - alert: SkillsHubCallsUnlogged
        expr: sum by (namespace) (increase(skillshub_gateway_calls_unlogged_total{job="skillshub"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Calls were left out of the call log.
          description: >-
            Restore the database. The calls were answered but their rows are lost, so note the gap if the log serves audits.

      - alert: SkillsHubHooksBroken
        expr: sum by (namespace) (rate(skillshub_hook_runs_total{job="skillshub", outcome="broken"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A hook keeps breaking.
          description: >-
            Find the hook in the log, and mend or disable it. A broken hook that guards calls refuses them.

      - alert: SkillsHubDeliveriesFailing
        expr: |
          sum by (namespace) (rate(skillshub_deliveries_total{job="skillshub", outcome=~"error|dropped"}[5m]))
            / sum by (namespace) (rate(skillshub_deliveries_total{job="skillshub"}[5m])) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Most events do not reach their webhook or script.
          description: >-
            Find the hook in the log, and check its receiver and --endpoint-allow. Failed deliveries are tried again, but dropped ones are not.

      - alert: SkillsHubSchedulesMissed
        expr: sum by (namespace) (increase(skillshub_schedule_runs_total{job="skillshub", status=~"missed|unknown"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A scheduled run was missed, or its outcome is unknown.
          description: >-
            Read the schedule's runs. Check whether an unknown one acted before you repeat it. If runs queue, raise --max-scheduled-runs.

      - alert: SkillsHubSweepsFailing
        expr: |
          sum by (namespace) (increase(skillshub_sweeper_runs_total{job="skillshub", outcome="error"}[3h])) > 0
            unless sum by (namespace) (increase(skillshub_sweeper_runs_total{job="skillshub", outcome="ok"}[3h])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Every sweep of the last three hours failed.
          description: >-
            Read the sweeper's error in the log, mend it and ask for a sweep. Until then no skill becomes a zombie or retires.

      - alert: SkillsHubCanaryRolledBack
        expr: sum by (namespace) (increase(skillshub_canary_rollbacks_total{job="skillshub"}[30m])) > 0
        labels: {severity: info}
        annotations:
          summary: A canary was rolled back.
          description: >-
            Find the skill in the audit log, and tell its owner. Calls already go to the version before it.

  - name: skillshub-runner
    rules:
      - alert: SkillsHubRunnerDown
        expr: absent(up{job="skillshub-runner"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No runner answers, so no script can run.
          description: >-
            Read the runner's log. If it serves the hub, let Prometheus through its network policy.

      - alert: SkillsHubRunnerUnconfined
        expr: skillshub_runner_sandbox_available{job="skillshub-runner"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A runner has no sandbox, and refuses all but subprocess scripts.
          description: >-
            Read the cause in its /readyz. Allow it user namespaces, and lift its seccomp, AppArmor and /proc masks.

      - alert: SkillsHubRunnerFull
        expr: |
          sum by (namespace) (rate(skillshub_runner_calls_total{job="skillshub-runner", outcome="busy"}[5m]))
            / sum by (namespace) (rate(skillshub_runner_calls_total{job="skillshub-runner"}[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Runners turn away over 5% of calls.
          description: >-
            Add runners, or raise --max-scripts together with their memory.
