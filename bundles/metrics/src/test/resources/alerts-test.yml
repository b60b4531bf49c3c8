rule_files: [../../../../../features/distribution/src/main/resources/share/prometheus-alerts.yml]
tests:
  - name: a loop that stalls once and an NI that stays down alert, and their sound neighbours do not
    interval: 1m
    input_series:
      - {series: 'lnet_loop_lag_seconds_count{instance="a"}', values: 0+600x10}
      - {series: 'lnet_loop_lag_seconds_bucket{instance="a",le="0.5"}', values: 0+600x4 2999+600x5}
      - {series: 'lnet_loop_lag_seconds_count{instance="b"}', values: 0+600x10}
      - {series: 'lnet_loop_lag_seconds_bucket{instance="b",le="0.5"}', values: 0+600x10}
      - {series: 'lnet_ni_up{nid="10.0.0.1@tcp"}', values: 1+0x4 0+0x5}
      - {series: 'lnet_ni_up{nid="10.0.0.2@tcp"}', values: 1+0x10}
    alert_rule_test:
      - eval_time: 10m
        alertname: LnetLoopStalls
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: An event loop stalled for over half a second}
      - eval_time: 10m
        alertname: LnetNiDown
        exp_alerts:
          - exp_labels: {severity: critical, nid: 10.0.0.1@tcp}
            exp_annotations: {summary: NI 10.0.0.1@tcp is down; lnetctl net show says why}
