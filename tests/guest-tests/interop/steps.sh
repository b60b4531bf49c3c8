# shellcheck shell=bash disable=SC2034,SC2119,SC2120,SC2154 # The cases use these, and router.sh sets the driver.
# What many cases do.

readonly CLIENT=10.77.1.20@tcp CLIENT_RAIL=10.77.1.21@tcp
readonly SERVER=10.77.2.30@o2ib SERVER_RAIL=10.77.2.31@o2ib
readonly FRONT_RAIL=10.77.1.110@tcp BACK_RAIL=10.77.2.110@o2ib
readonly GATEWAY_FRONT=10.77.1.40@tcp GATEWAY_BACK=10.77.2.40@o2ib
# The router's first NIDs.
front=10.77.1.10@tcp
back=10.77.2.10@o2ib

readonly MIX=(ping {read,write}:{1024,1048576})
readonly LOAD=(ping {read,write}:{1024,131072})
# The router's tunables, where the kernel's are set above and below them.
readonly MIDDLING=(peer_credits=16 conns_per_peer=2)

# start_node GUEST NETWORKS [MODULE.OPTION=VALUE]...: returns at once, and "finish" waits for it.
start_node() {
    meanwhile on "$1" start_lnet "$driver" "${@:2}"
}

# One rail on each side. The options are the kernel nodes'.
start_plain_nodes() {
    start_node client 'tcp(eth0)' "$@"
    start_node server 'o2ib(eth0)' "$@"
}

start_plain_router() {
    if [[ $driver == rxe ]]; then
        keep_roce_router
    else
        start_router "$(net tcp front0 && net o2ib back0)" "$@"
    fi
}

await_starts() {
    finish
    await_router
}

route_both_nodes() {
    meanwhile on client add_routes o2ib 1 "$front"
    meanwhile on server add_routes tcp 1 "$back"
    finish
}

# await_routes up|down
await_routes() {
    on client await_route "$1" "$front"
    on server await_route "$1" "$back"
}

await_path() {
    on client await_answer "${1:-$SERVER}"
}

connect() {
    await_starts
    route_both_nodes
    await_path
}

start_plain() {
    start_plain_router
    start_plain_nodes
    connect
}

# exchange FROM TO LOOPS TEST...: lst, with the client as its console. Every message must cross the router.
exchange() {
    local before after test bytes=0 messages=0
    for test in "${@:4}"; do
        # A request and a reply; a read adds a PUT, and a write a GET and its REPLY.
        case $test in
            ping) messages=$((messages + 2)) ;;
            read:*) messages=$((messages + 3)) bytes=$((bytes + ${test#*:})) ;;
            write:*) messages=$((messages + 4)) bytes=$((bytes + ${test#*:})) ;;
        esac
    done
    before=$(ctl stats show)
    say "lst $*"
    on client lst_run "$@"
    after=$(ctl stats show)
    expect_growth route_count $((2 * $3 * messages)) "$before" "$after"
    expect_growth route_length $((2 * $3 * bytes)) "$before" "$after"
}

exchange_mix() {
    exchange "$CLIENT" "$SERVER" 1 "${MIX[@]}"
}

# expect_growth KEY LEAST YAML_BEFORE YAML_AFTER
expect_growth() {
    local before after
    before=$(total "$1" <<<"$3")
    after=$(total "$1" <<<"$4")
    say "$1 grew by $((after - before))"
    expect "$1 grows by $2 or more, not from $before to $after" test $((after - before)) -ge "$2"
}

# expect_same KEY YAML_BEFORE YAML_AFTER
expect_same() {
    local before after
    before=$(total "$1" <<<"$2")
    after=$(total "$1" <<<"$3")
    expect "$1 stays at $before, not $after" test "$before" = "$after"
}

# contains TEXT PART...
contains() {
    local part
    for part in "${@:2}"; do
        [[ $1 == *"$part"* ]] || return
    done
}

start_load() {
    on client lst_start "$CLIENT" "$SERVER" -1 "${LOAD[@]}"
    await_load
}

await_load() {
    on client await_messages 50
}

# Fails if lst lost or damaged anything since start_load.
stop_load() {
    await_load
    on client lst_stop
}
