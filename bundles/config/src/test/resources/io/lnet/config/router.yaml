# A router between Ethernet and two InfiniBand rails.
net:
    - net type: tcp
      local NI(s):
        - nid: 10.1.0.1@tcp
          interfaces:
              0: eth0
    - net type: o2ib1
      local NI(s):
        - interfaces:
              0: ib0
              1: ib1
          tunables:
              peer_credits: 32
              credits: 1024
          lnd tunables:
              concurrent_sends: 64
route:
    - net: o2ib2
      gateway: 10.2.0.[8-9]@o2ib1
      hop: 2
      priority: 1
peer:
    - primary nid: 10.2.0.20@o2ib1
      Multi-Rail: True
      peer ni:
        - nid: 10.2.[0-1].20@o2ib1
routing:
    enable: 1
buffers:
    tiny: 0
    large: 4096
global:
    transaction_timeout: 100
