# shellcheck shell=bash disable=SC2154 # steps.sh sets the NIDs.
# Handshakes between ends that differ, race, restart or are absent.

add_case unequal-kernel-dials "peer_credits and conns_per_peer above and below the router's; the kernel dials" unequal kernel
add_case unequal-router-dials "the same; the router dials" unequal router
add_case simultaneous-dial "both ends dial at once, with the lower and with the higher NID, on tcp and iWARP" simultaneous_dial
add_case peer-restart "LNet restarts on both nodes; then the server loses power and returns" peer_restart
add_case no-listener "messages to nodes without LNet fail, harm no NI, and pass once it starts" no_listener

router_reaches() {
    ctl ping --timeout 30 "$@" >/dev/null
}

router_misses() {
    [[ $(ctl ping --timeout 5 "$1") == *errno* ]]
}

stop_nodes() {
    meanwhile on client stop_lnet
    meanwhile on server stop_lnet
    finish
}

# unequal kernel|router: who dials.
unequal() {
    if [[ $driver == rxe ]]; then
        keep_roce_router
    else
        start_router "$(net tcp front0 "${MIDDLING[@]}" && net o2ib back0 "${MIDDLING[@]}")"
    fi
    unequal_round "$1" 32 4
    stop_nodes
    unequal_round "$1" 8 1
}

# unequal_round DIALLER PEER_CREDITS CONNS_PER_PEER
unequal_round() {
    start_plain_nodes {ksocklnd,ko2iblnd}.{"peer_credits=$2","conns_per_peer=$3"}
    await_starts
    if [[ $1 == router ]]; then
        eventually "the router reaches both nodes" router_reaches "$CLIENT,$SERVER"
    fi
    connect
    # Fourteen at a time, which is more than the least depth.
    exchange "$CLIENT" "$SERVER" 8 ping {read,write}:{1024,8192,65536}
}

# race GUEST GUEST_NID ROUTER_NID ROUTER_INTERFACE: the guest's packets are held until both ends are dialling.
race() {
    pin_neighbour "${2%@*}" "$4"
    on "$1" hold_packets "${3%@*}"
    ctl ping --timeout 60 "$2" &
    eventually "the router dials $2" is_dialling "$2"
    on "$1" dial_and_release "$3"
    expect "$2 answers the router" wait $!
}

# race_round INTERFACE_NUMBER FRONT_NID BACK_NID
race_round() {
    front=$2 back=$3
    start_router "$(net tcp "front$1" && net o2ib "back$1" timeout=120)"
    start_plain_nodes
    await_starts
    meanwhile race client "$CLIENT" "$front" "front$1"
    meanwhile race server "$SERVER" "$back" "back$1"
    finish
    ctl net show -v 2 | grep -E 'nid|refusals|rejects|established|attempts|dialled|accepted'
    connect
    exchange_mix
}

simultaneous_dial() {
    race_round 0 "$front" "$back"
    stop_router
    stop_nodes
    race_round 1 "$FRONT_RAIL" "$BACK_RAIL"
}

peer_restart() {
    start_plain
    stop_nodes
    start_plain_nodes
    connect
    exchange_mix

    crash_guests server
    await_guests
    start_node server 'o2ib(eth0)'
    finish
    on server add_routes tcp 1 "$back"
    await_path
    exchange_mix
}

has_counted() {
    (($(lnd_counter "$1" "$2") > $3))
}

no_listener() {
    local before
    start_plain_router
    start_node client 'tcp(eth0)'
    on server add_rdma "$driver" eth0
    await_starts
    on client add_routes o2ib 1 "$front"
    before=$(ctl net show -v 2)
    expect "the absent server does not answer" on client is_silent "$SERVER"
    eventually "the router has given up the message" has_counted o2ib no_listener $(($(total no_listener <<<"$before") + 3))
    [[ $driver == rxe ]] || expect "a tcp node without LNet does not answer" router_misses "$GATEWAY_FRONT"
    expect "the router's NIs keep their health" test "$(ctl net show -v 2 | grep -c 'health value: 1000')" = 2
    expect "the route stays up" on client route_is up "$front"

    start_node server 'o2ib(eth0)'
    finish
    on server add_routes tcp 1 "$back"
    await_path
    exchange_mix
}
