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
  - name: the heavy client, the lossy rail and the wrong net alert, and the server and the sound rail do not
    interval: 1m
    input_series:
      - {series: 'lustre_route_bytes_total{instance="a"}', values: 0+60000000000x30}
      - {series: 'lnet_traffic_bytes_total{instance="a",by="peer",key="heavy",direction="in"}', values: 0+48000000000x30}
      - {series: 'lnet_traffic_bytes_total{instance="a",by="peer",key="light",direction="in"}', values: 0+12000000000x30}
      - {series: 'lnet_traffic_bytes_total{instance="a",by="peer",key="server",direction="out"}', values: 0+60000000000x30}
      - {series: 'lnet_server_info{instance="a",key="server"}', values: 1+0x30}
      - {series: 'lnet_ni_segments_total{nid="lossy"}', values: 0+1000x30}
      - {series: 'lnet_ni_retransmissions_total{nid="lossy"}', values: 0+150x30}
      - {series: 'lnet_ni_segments_total{nid="sound"}', values: 0+1000x30}
      - {series: 'lnet_ni_retransmissions_total{nid="sound"}', values: 0+1x30}
      - {series: 'lnet_mistakes_total{kind="wrong_net"}', values: 0+1x30}
      - {series: 'lnet_mistakes_total{kind="wrong_route"}', values: 7+0x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: LnetClientTakesMostBytes
        exp_alerts:
          - exp_labels: {severity: info, instance: a, key: heavy}
            exp_annotations: {summary: heavy takes most of the bytes; lnetctl traffic show --by job says for what}
      - eval_time: 30m
        alertname: LnetPacketLoss
        exp_alerts:
          - exp_labels: {severity: warning, nid: lossy}
            exp_annotations: {summary: Paths of lossy lose packets; lnetctl doctor names them}
      - eval_time: 30m
        alertname: LnetNodeMisconfigured
        exp_alerts:
          - exp_labels: {severity: warning, kind: wrong_net}
            exp_annotations: {summary: "A node is set up wrongly: wrong_net; lnetctl doctor names it"}
