# shellcheck shell=bash disable=SC2154 # The scenario sets dist and work.
# A client on tcp and a server on o2ib, with checked traffic between them through the routers.

readonly CLIENT=10.79.1.100@tcp SERVER=10.79.2.100@o2ib
node_pids=()

router_config() {
    cat <<EOF
net:
  - {net type: tcp, local NI(s): [{interfaces: front}]}
  - {net type: o2ib, local NI(s): [{interfaces: back, lnd tunables: {provider: iwarp}}]}
routing: {enable: 1}
EOF
}

node_ctl() {
    LNET_DATA=/run/$1 "$dist/bin/lnetctl" "${@:2}"
}

# start_node NAME NI REMOTE_NET GATEWAYS
start_node() {
    rm -rf -- "/run/$1/state"
    printf '%s\n' "net: [$2]" "route: [{net: $3, gateway: '$4'}]" 'global: {selftest: 1}' >"$work/$1.conf"
    LNET_DATA=/run/$1 LNET_JAVA_OPTS=-XX:TieredStopAtLevel=1 "$dist/bin/lnet-router" --config "$work/$1.conf" &>"$work/$1.log" &
    node_pids+=($!)
    eventually "the $1 is ready" grep -q 'LNet router ready' "$work/$1.log"
}

# start_nodes ROUTER...
start_nodes() {
    local IFS=,
    start_node client "{net type: tcp, nid: $CLIENT}" o2ib "10.79.1.[$*]@tcp"
    start_node server "{net type: o2ib, nid: $SERVER, lnd tunables: {provider: iwarp}}" tcp "10.79.2.[$*]@o2ib"
    eventually "the server answers" node_ctl client ping $SERVER >/dev/null
}

stop_nodes() {
    kill "${node_pids[@]}"
    wait "${node_pids[@]}" || true
    node_pids=()
}

# Every byte is compared, and an RPC that is lost fails the run.
start_traffic() {
    touch /run/busy
    while [[ -e /run/busy ]]; do
        node_ctl client selftest write --size 64k --concurrency 2 --duration 5 --interval 0 $SERVER
    done >"$work/traffic.log" &
    traffic_pid=$!
}

stop_traffic() {
    rm /run/busy
    expect "no RPC is lost or damaged" wait "$traffic_pid"
    say "$(total rpcs <"$work/traffic.log") RPCs were checked"
}

routed() {
    inside "$1" lnet-routerctl stats show | total route_count
}

has_routed_more() {
    (($(routed "$1") > $2 + 100))
}

await_forwarding() {
    eventually "router $1 forwards" has_routed_more "$1" "$(routed "$1")"
}
