# shellcheck shell=bash disable=SC2154 # steps.sh sets the NIDs.
# With a kernel router in the gateway guest.

add_case beside-kernel-router "both gateways share the traffic" beside
add_case series-over-tcp "client, this router, a tcp net, a kernel router, server" series_over_tcp
add_case series-over-iwarp "client, a kernel router, an o2ib net, this router, server" series_over_iwarp
add_case drain "under load it drains, restarts and returns, and the kernel router stands in with no error" drain

kernel_routed() {
    on gateway lnetctl stats show | total route_count
}

# has_routed COUNTER COUNT
has_routed() {
    (($("$1") >= $2))
}

# await_routing COUNTER
await_routing() {
    local count
    count=$("$1")
    eventually "$1 has grown by 50" has_routed "$1" $((count + 50))
}

start_side_by_side() {
    start_plain_router
    start_plain_nodes
    meanwhile on gateway start_kernel_router tcp o2ib
    connect
    on client add_routes o2ib 1 "$GATEWAY_FRONT"
    on server add_routes tcp 1 "$GATEWAY_BACK"
    on client await_route up "$GATEWAY_FRONT"
    on server await_route up "$GATEWAY_BACK"
}

beside() {
    start_side_by_side
    start_load
    await_routing routed
    await_routing kernel_routed
    stop_load
}

drain() {
    start_side_by_side
    start_load
    await_routing routed
    ctl drain --wait --timeout 30
    await_routes down
    await_routing kernel_routed
    ctl set routing 1
    await_routes up
    await_routing routed

    ctl drain --wait --timeout 30
    stop_router
    launch_router
    await_router
    await_routes down
    ctl set routing 1
    await_routes up
    await_routing routed

    stop_router
    launch_router
    await_router
    await_routes up
    await_routing routed
    stop_load
}

# route_to NET GATEWAY: prints lnet.conf's route block.
route_to() {
    echo "route: [{net: $1, gateway: $2, hop: 1}]"
}

expect_both_to_route() {
    await_path
    exchange_mix
    exchange "$SERVER" "$CLIENT" 1 "${MIX[@]}"
    expect "the kernel router has routed" has_routed kernel_routed 64
}

series_over_tcp() {
    start_router "$(net tcp front0 && net tcp1 front1)" "$(route_to o2ib 10.77.1.40@tcp1)"
    start_plain_nodes
    meanwhile on gateway start_kernel_router tcp1 o2ib
    await_starts
    on gateway add_routes tcp 1 10.77.1.110@tcp1
    on client add_routes o2ib 2 "$front"
    on server add_routes tcp 2 "$GATEWAY_BACK"
    expect_both_to_route
}

series_over_iwarp() {
    start_router "$(net o2ib back0 && net o2ib1 back1)" "$(route_to tcp 10.77.2.40@o2ib1)"
    start_plain_nodes
    meanwhile on gateway start_kernel_router tcp o2ib1
    await_starts
    on gateway add_routes o2ib 1 10.77.2.110@o2ib1
    on client add_routes o2ib 2 "$GATEWAY_FRONT"
    on server add_routes tcp 2 "$back"
    expect_both_to_route
}
