# shellcheck shell=bash disable=SC2154 # steps.sh sets the NIDs.
# Discovery, and the kernel's checks of its gateways.

add_case discovery "each side learns all the other's NIDs, and a new one by a push" discovery
add_case gateway-checks "routes fall at a stop or a drain, and return without waiting for a check" gateway_checks 1 1
add_case gateway-kernel-undiscovered "the same, with discovery off on the kernel nodes" gateway_checks 0 1
add_case gateway-router-undiscovered "the same, with discovery off on the router" gateway_checks 1 0

kernel_knows() {
    contains "$(on "$1" lnetctl peer show --nid "$2" | tr '[:upper:]' '[:lower:]')" 'multi-rail: true' "${@:3}"
}

discovery() {
    start_plain_router
    start_node client 'tcp(eth0,eth1)'
    start_node server 'o2ib(eth0)'
    connect
    eventually "the client knows the router's NIDs" kernel_knows client "$front" "$back"
    eventually "the server knows the router's NIDs" kernel_knows server "$back" "$front"
    expect "the router keeps its primary NID" kernel_knows server "$back" "primary nid: $front"
    eventually "the router knows the client's NIDs" router_knows "$CLIENT" "$CLIENT_RAIL"

    ctl net add --net tcp --if front1
    eventually "the client knows the router's new NID" kernel_knows client "$front" "$FRONT_RAIL"
    on server add_rdma siw eth1
    on server lnetctl net add --net o2ib --if eth1 --skip-mr-route-setup
    eventually "the router knows the server's new NID" router_knows "$SERVER" "$SERVER_RAIL"
    exchange_mix
}

router_knows() {
    contains "$(ctl peer show --nid "$2")" "primary nid: $1" 'Multi-Rail: true'
}

# The GETs that the router has had from a peer, which are its checks while nothing else is sent.
checks_from() {
    ctl peer show --nid "$1" -v 2 | sed -n '/received_stats/,/dropped_stats/p' | sed '/dropped_stats/,$d' | total get
}

has_checked() {
    (($(checks_from "$1") >= $2))
}

# gateway_checks KERNEL_DISCOVERY ROUTER_DISCOVERY
gateway_checks() {
    start_plain_router "global: {discovery: $2}"
    start_plain_nodes "lnet.lnet_peer_discovery_disabled=$((1 - $1))" lnet.check_routers_before_use=1
    await_starts
    route_both_nodes
    eventually "the client has checked three times" has_checked "$CLIENT" 3
    eventually "the server has checked three times" has_checked "$SERVER" 3
    expect "the client's route is up" on client route_is up "$front"
    expect "the server's route is up" on server route_is up "$back"
    exchange_mix

    stop_router
    await_routes down
    # After the check that is already due, only the router can tell them.
    on client check_gateways_every 3600
    on server check_gateways_every 3600
    sleep 5
    launch_router
    await_router
    await_routes up
    ctl drain --wait --timeout 30
    await_routes down
    ctl set routing 1
    await_routes up
    await_path
    exchange "$SERVER" "$CLIENT" 2 ping write:65536
}
