net:
-     net type: lo
      local NI(s):
      -     nid: 0@lo
            status: up
            statistics:
                  send_count: 0
                  recv_count: 0
                  drop_count: 0
            sent_stats:
                  put: 0
                  get: 0
                  reply: 0
                  ack: 0
                  hello: 0
            received_stats:
                  put: 0
                  get: 0
                  reply: 0
                  ack: 0
                  hello: 0
            dropped_stats:
                  put: 0
                  get: 0
                  reply: 0
                  ack: 0
                  hello: 0
            health stats:
                  fatal_error: 0
                  health value: 0
                  interrupts: 0
                  dropped: 0
                  aborted: 0
                  no route: 0
                  timeouts: 0
                  error: 0
                  ping_count: 0
                  next_ping: 0
            tunables:
                  peer_timeout: 0
                  peer_credits: 0
                  peer_buffer_credits: 0
                  credits: 0
            dev cpt: 0
            CPT: "[0]"
-     net type: tcp
      local NI(s):
      -     nid: 10.77.1.10@tcp
            status: up
            interfaces:
                  0: eth0
            statistics:
                  send_count: 35
                  recv_count: 33
                  drop_count: 0
            sent_stats:
                  put: 23
                  get: 9
                  reply: 2
                  ack: 1
                  hello: 0
            received_stats:
                  put: 18
                  get: 8
                  reply: 3
                  ack: 4
                  hello: 0
            dropped_stats:
                  put: 0
                  get: 0
                  reply: 0
                  ack: 0
                  hello: 0
            health stats:
                  fatal_error: 0
                  health value: 1000
                  interrupts: 0
                  dropped: 0
                  aborted: 0
                  no route: 0
                  timeouts: 0
                  error: 0
                  ping_count: 0
                  next_ping: 0
            tunables:
                  peer_timeout: 180
                  peer_credits: 8
                  peer_buffer_credits: 0
                  credits: 256
            lnd tunables:
                  conns_per_peer: 1
                  timeout: 50
                  tos: -1
            dev cpt: -1
            CPT: "[0]"
-     net type: o2ib
      local NI(s):
      -     nid: 10.77.2.10@o2ib
            status: up
            interfaces:
                  0: eth1
            statistics:
                  send_count: 33
                  recv_count: 35
                  drop_count: 0
            sent_stats:
                  put: 22
                  get: 8
                  reply: 2
                  ack: 1
                  hello: 0
            received_stats:
                  put: 22
                  get: 8
                  reply: 2
                  ack: 3
                  hello: 0
            dropped_stats:
                  put: 0
                  get: 0
                  reply: 0
                  ack: 0
                  hello: 0
            health stats:
                  fatal_error: 0
                  health value: 1000
                  interrupts: 0
                  dropped: 0
                  aborted: 0
                  no route: 0
                  timeouts: 0
                  error: 0
                  ping_count: 0
                  next_ping: 0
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
                  timeout: 50
                  tos: -1
            dev cpt: -1
            CPT: "[0]"
route:
-     net: tcp9
      gateway: 10.77.1.20@tcp
      hop: 2
      priority: 1
      state: down
      type: multi-hop
peer:
-     primary nid: 10.77.1.20@tcp
      Multi-Rail: true
      peer state: 131345
      peer ni:
      -     nid: 10.77.1.20@tcp
            state: up
            max_ni_tx_credits: 8
            available_tx_credits: 8
            min_tx_credits: 6
            tx_q_num_of_buf: 0
            available_rtr_credits: 8
            min_rtr_credits: 7
            refcount: 1
            statistics:
                  send_count: 35
                  recv_count: 33
                  drop_count: 0
            sent_stats:
                  put: 23
                  get: 9
                  reply: 2
                  ack: 1
                  hello: 0
            received_stats:
                  put: 18
                  get: 8
                  reply: 3
                  ack: 4
                  hello: 0
            dropped_stats:
                  put: 0
                  get: 0
                  reply: 0
                  ack: 0
                  hello: 0
            health stats:
                  health value: 1000
                  dropped: 0
                  timeout: 0
                  error: 0
                  network timeout: 0
                  ping_count: 0
                  next_ping: 0
-     primary nid: 10.77.2.30@o2ib
      Multi-Rail: true
      peer state: 273
      peer ni:
      -     nid: 10.77.2.30@o2ib
            state: up
            max_ni_tx_credits: 8
            available_tx_credits: 8
            min_tx_credits: 6
            tx_q_num_of_buf: 0
            available_rtr_credits: 8
            min_rtr_credits: 6
            refcount: 1
            statistics:
                  send_count: 33
                  recv_count: 35
                  drop_count: 0
            sent_stats:
                  put: 22
                  get: 8
                  reply: 2
                  ack: 1
                  hello: 0
            received_stats:
                  put: 22
                  get: 8
                  reply: 2
                  ack: 3
                  hello: 0
            dropped_stats:
                  put: 0
                  get: 0
                  reply: 0
                  ack: 0
                  hello: 0
            health stats:
                  health value: 1000
                  dropped: 0
                  timeout: 0
                  error: 0
                  network timeout: 0
                  ping_count: 0
                  next_ping: 0
routing:
    - cpt[0]:
          tiny:
              npages: 0
              nbuffers: 2048
              credits: 2048
              mincredits: 2047
          small:
              npages: 1
              nbuffers: 16384
              credits: 16384
              mincredits: 16383
          large:
              npages: 256
              nbuffers: 1024
              credits: 1024
              mincredits: 1023
    - enable: 1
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
