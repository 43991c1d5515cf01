# Each alert has one sample a minute: half an hour that must not raise it, then half an hour that must.
rule_files: [../helm/skillshub/files/alerts.yaml]

tests:
  - name: SkillsHubDown
    interval: 1m
    input_series:
      - {series: 'up{job="skillshub", instance="a"}', values: 1+0x30 0+0x29}
      - {series: 'up{job="skillshub", instance="b"}', values: 0+0x30 0+0x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubDown"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubDown", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubReplicaDown
    interval: 1m
    input_series:
      - {series: 'up{job="skillshub"}', values: 1+0x30 0+0x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubReplicaDown"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubReplicaDown", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubOutOfTouch
    interval: 1m
    input_series:
      - {series: 'skillshub_snapshot_lag_seconds{job="skillshub"}', values: 5+0x30 90+0x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubOutOfTouch"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubOutOfTouch", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubErrors
    interval: 1m
    input_series:
      - {series: 'skillshub_http_requests_total{job="skillshub", route="/v1/skills", status="200"}', values: 0+600x30 18600+600x29}
      - {series: 'skillshub_http_requests_total{job="skillshub", route="/v1/skills", status="503"}', values: 0+6x30 240+60x29}
      - {series: 'skillshub_http_requests_total{job="skillshub", route="/v1/skills", status="502"}', values: 0+300x30 9300+300x29}
      - {series: 'skillshub_http_requests_total{job="skillshub", route="/readyz", status="503"}', values: 0+300x30 9300+300x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubErrors"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubErrors", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubThrottling
    interval: 1m
    input_series:
      - {series: 'skillshub_http_requests_total{job="skillshub", route="/v1/skills", status="200"}', values: 0+600x30 18600+600x29}
      - {series: 'skillshub_http_requests_total{job="skillshub", route="/v1/skills", status="429"}', values: 0+30x30 1200+300x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubThrottling"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubThrottling", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubDiscoverySlow
    interval: 1m
    input_series:
      - {series: 'skillshub_discovery_duration_seconds_bucket{job="skillshub", le="0.4096"}', values: 0+600x30 18300+300x29}
      - {series: 'skillshub_discovery_duration_seconds_bucket{job="skillshub", le="0.8192"}', values: 0+600x30 18600+600x29}
      - {series: 'skillshub_discovery_duration_seconds_bucket{job="skillshub", le="+Inf"}', values: 0+600x30 18600+600x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubDiscoverySlow"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubDiscoverySlow", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubEmbedderFailing
    interval: 1m
    input_series:
      - {series: 'skillshub_discovery_duration_seconds_count{job="skillshub"}', values: 0+600x30 18600+600x29}
      - {series: 'skillshub_discovery_lexical_fallbacks_total{job="skillshub", cause="down"}', values: 0+30x30 1200+300x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubEmbedderFailing"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubEmbedderFailing", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubPoolExhausted
    interval: 1m
    input_series:
      - {series: 'skillshub_db_pool_wait_seconds_total{job="skillshub"}', values: 0+6x30 360+180x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubPoolExhausted"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubPoolExhausted", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubSkillsFailing
    interval: 1m
    input_series:
      - {series: 'skillshub_gateway_calls_total{job="skillshub", status="200"}', values: 0+600x30 18600+600x29}
      - {series: 'skillshub_gateway_calls_total{job="skillshub", status="502"}', values: 0+60x30 2400+600x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubSkillsFailing"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubSkillsFailing", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubCallsUnlogged
    interval: 1m
    input_series:
      - {series: 'skillshub_gateway_calls_unlogged_total{job="skillshub"}', values: 0+0x30 1+1x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubCallsUnlogged"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubCallsUnlogged", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubHooksBroken
    interval: 1m
    input_series:
      - {series: 'skillshub_hook_runs_total{job="skillshub", outcome="acted"}', values: 0+600x30 18600+600x29}
      - {series: 'skillshub_hook_runs_total{job="skillshub", outcome="broken"}', values: 0+0x30 1+1x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubHooksBroken"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubHooksBroken", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubDeliveriesFailing
    interval: 1m
    input_series:
      - {series: 'skillshub_deliveries_total{job="skillshub", outcome="ok"}', values: 0+600x30 18600+600x29}
      - {series: 'skillshub_deliveries_total{job="skillshub", outcome="error"}', values: 0+60x30 4800+3000x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubDeliveriesFailing"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubDeliveriesFailing", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubSchedulesMissed
    interval: 1m
    input_series:
      - {series: 'skillshub_schedule_runs_total{job="skillshub", status="failed"}', values: 0+600x30 18600+600x29}
      - {series: 'skillshub_schedule_runs_total{job="skillshub", status="missed"}', values: 0+0x30 1+1x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubSchedulesMissed"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubSchedulesMissed", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubSweepsFailing
    interval: 1m
    input_series:
      - {series: 'skillshub_sweeper_runs_total{job="skillshub", outcome="ok"}', values: 0+0x30 0+0x29}
      - {series: 'skillshub_sweeper_runs_total{job="skillshub", outcome="error"}', values: 0+0x30 1+1x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubSweepsFailing"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubSweepsFailing", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubCanaryRolledBack
    interval: 1m
    input_series:
      - {series: 'skillshub_canary_rollbacks_total{job="skillshub"}', values: 0+0x30 1+1x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubCanaryRolledBack"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubCanaryRolledBack", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubRunnerDown
    interval: 1m
    input_series:
      - {series: 'up{job="skillshub-runner"}', values: 1+0x30 0+0x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubRunnerDown"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubRunnerDown", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubRunnerUnconfined
    interval: 1m
    input_series:
      - {series: 'skillshub_runner_sandbox_available{job="skillshub-runner"}', values: 1+0x30 0+0x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubRunnerUnconfined"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubRunnerUnconfined", alertstate="firing"})', exp_samples: [{value: 1}]}

  - name: SkillsHubRunnerFull
    interval: 1m
    input_series:
      - {series: 'skillshub_runner_calls_total{job="skillshub-runner", outcome="ok"}', values: 0+600x30 18600+600x29}
      - {series: 'skillshub_runner_calls_total{job="skillshub-runner", outcome="busy"}', values: 0+6x30 300+120x29}
    promql_expr_test:
      - {eval_time: 30m, expr: 'ALERTS{alertname="SkillsHubRunnerFull"}', exp_samples: []}
      - {eval_time: 55m, expr: 'count(ALERTS{alertname="SkillsHubRunnerFull", alertstate="firing"})', exp_samples: [{value: 1}]}
