net:
-     net type: tcp
      local NI(s):
      -     interfaces:
                  0: eth0
            tunables:
                  peer_timeout: 180
                  peer_credits: 8
                  peer_buffer_credits: 0
                  credits: 256
            lnd tunables:
                  conns_per_peer: 1
                  tos: -1
            CPT: "[0]"
-     net type: o2ib
      local NI(s):
      -     interfaces:
                  0: eth1
            tunables:
                  peer_timeout: 180
                  peer_credits: 8
                  peer_buffer_credits: 0
                  credits: 256
            lnd tunables:
                  peercredits_hiw: 4
                  concurrent_sends: 8
                  map_on_demand: true
                  fmr_pool_size: 512
                  fmr_flush_trigger: 384
                  fmr_cache: 1
                  ntx: 512
                  conns_per_peer: 1
                  tos: -1
            CPT: "[0]"
route:
-     net: tcp9
      gateway: 10.77.1.20@tcp
      hop: 2
      priority: 1
peer:
-     primary nid: 10.77.1.20@tcp
      Multi-Rail: true
      peer ni:
      -     nid: 10.77.1.20@tcp
-     primary nid: 10.77.2.30@o2ib
      Multi-Rail: true
      peer ni:
      -     nid: 10.77.2.30@o2ib
routing:
    enable: 1
buffers:
    tiny: 2048
    small: 16384
    large: 1024
global:
    numa_range: 0
    max_interfaces: 200
    discovery: 1
    drop_asym_route: 0
    retry_count: 2
    transaction_timeout: 150
    health_sensitivity: 100
    recovery_interval: 1
    router_sensitivity: 100
    lnd_timeout: 49
    response_tracking: 3
    recovery_limit: 0
    max_recovery_ping_interval: 900
udsp:
    - idx: 0
      src: o2ib
      action:
          priority: 0
