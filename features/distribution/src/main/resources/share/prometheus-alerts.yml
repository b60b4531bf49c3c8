# Prometheus alert rules. LnetRouterDown expects a scrape job named lnet-router.
groups:
  - name: lnet-router
    rules:
      - alert: LnetRouterDown
        expr: up{job="lnet-router"} == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The router does not answer scrapes"}
      - alert: LnetLoopHung
        expr: lnet_loops_responding == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "An event loop does not answer"}
      - alert: LnetRemoteNetUnreachable
        expr: lnet_remote_net_gateways == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "No gateway to {{ $labels.net }} is up"}
      - alert: LnetNiDown
        expr: lnet_ni_up == 0 or lnet_ni_fatal == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "NI {{ $labels.nid }} is down; lnetctl net show says why"}
      - alert: LnetNiUnhealthy
        expr: lustre_health_value < 1000
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "NI {{ $labels.nid }} keeps failing"}
      - alert: LnetRouteDown
        expr: lnet_route_up == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The route to {{ $labels.net }} through {{ $labels.gateway }} is down"}
      - alert: LnetPeersUnhealthy
        expr: lnet_peer_nis{state="degraded"} > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} peer NIs keep failing"}
      - alert: LnetDroppingMessages
        expr: rate(lnet_drops_total{reason!="fault_rule"}[5m]) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Messages are dropped: {{ $labels.reason }}"}
      - alert: LnetOutOfBuffers
        expr: lnet_pool_waiting_messages > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Messages wait for {{ $labels.pool }} buffers"}
      - alert: LnetCreditStarvation
        expr: histogram_quantile(0.99, rate(lnet_credit_wait_seconds_bucket[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 1% of sends wait more than a second for credits"}
      - alert: LnetLoopStalls
        expr: increase(lnet_loop_lag_seconds_count[10m]) - ignoring (le) increase(lnet_loop_lag_seconds_bucket{le="0.5"}[10m]) > 0.5
        labels: {severity: warning}
        annotations: {summary: "An event loop stalled for over half a second"}
      - alert: LnetGcPauses
        expr: sum without (gc) (rate(lnet_gc_pause_seconds_total[5m])) > 0.02
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Garbage collection pauses the router for over 2% of the time"}
      - alert: LnetNotRouting
        expr: lnet_routing_state{state="on"} == 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Routing is off or draining"}
      - alert: LnetDrained
        expr: lnet_drained == 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The router is drained until lnetctl set routing 1"}
      - alert: LnetInternalErrors
        expr: increase(lnet_internal_errors_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: "The router or an LND has thrown an exception; the log has it"}
      - alert: LnetReloadFailed
        expr: increase(lnet_lnd_failed_reloads_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: "A reload of the {{ $labels.lnd }} LND failed"}
      - alert: LnetFallbackPolicy
        expr: lnet_policy_info{policy="fallback"} == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "No selection policy serves {{ $labels.net }}; lnetctl policy list says why"}
      - alert: LnetClientTakesMostBytes
        expr: >-
          (sum by (instance, key) (rate(lnet_traffic_bytes_total{by="peer"}[5m])) unless on (instance, key) lnet_server_info)
          / on (instance) group_left () (rate(lustre_route_bytes_total[5m]) > 1e8) > 0.7
        for: 15m
        labels: {severity: info}
        annotations: {summary: "{{ $labels.key }} takes most of the bytes; lnetctl traffic show --by job says for what"}
      - alert: LnetPeerStalled
        expr: lnet_ni_paths{state="stalled"} > 0
        for: 30s
        labels: {severity: warning}
        annotations: {summary: "A peer of {{ $labels.nid }} takes no messages; lnetctl doctor names it"}
      - alert: LnetServerSlow
        expr: rate(lnet_traffic_server_seconds_total{by="peer"}[5m]) / rate(lnet_traffic_replies_total{by="peer"}[5m]) > 5
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The server {{ $labels.key }} takes over 5 s for a request"}
      - alert: LnetPacketLoss
        expr: rate(lnet_ni_retransmissions_total[5m]) / rate(lnet_ni_segments_total[5m]) > 0.02 or on (instance, nid) lnet_ni_paths{state="bad"} > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Paths of {{ $labels.nid }} lose packets; lnetctl doctor names them"}
      - alert: LnetMtusDiffer
        expr: lnet_ni_paths{state="smaller_mtu"} > 0
        for: 15m
        labels: {severity: info}
        annotations: {summary: "Peers of {{ $labels.nid }} have a smaller MTU; lnetctl doctor names them"}
      - alert: LnetCannotConnect
        expr: lnet_ni_paths{state="unconnected"} > 0
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.nid }} cannot connect to a peer, which is off or behind a firewall"}
      - alert: LnetNodeMisconfigured
        expr: increase(lnet_mistakes_total[5m]) > 0
        labels: {severity: warning}
        annotations: {summary: "A node is set up wrongly: {{ $labels.kind }}; lnetctl doctor names it"}
