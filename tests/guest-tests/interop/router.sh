# shellcheck shell=bash disable=SC2154 # The suite sets the paths.
# The router under test. It runs on the host, or with driver=rxe in the gateway guest, which has Soft-RoCE.

# The runs are too short to repay the optimising compiler.
readonly JVM_OPTIONS="-XX:TieredStopAtLevel=1 -XX:-UsePerfData -Dlnet.reload.activationSeconds=$PATIENCE"
driver=siw
router_pid=

# net NET INTERFACES [KEY=VALUE]...: prints an item of lnet.conf's net block.
net() {
    local tunable
    printf '  - net type: %s\n    local NI(s):\n      - interfaces: [%s]\n' "$1" "$2"
    [[ $1 != o2ib* || $driver != siw ]] || set -- "$@" provider=iwarp
    (($# < 3)) || echo '        tunables:'
    for tunable in "${@:3}"; do
        echo "          ${tunable/=/: }"
    done
}

# start_router NETS [YAML]: returns at once, and await_router waits for it.
start_router() {
    printf 'net:\n%s\nrouting:\n  enable: 1\n%s\n' "$1" "${2:-}" >"$logs/lnet.conf"
    # No case inherits the drain or the neighbours of another.
    rm -rf -- "$router_data/state"
    launch_router
}

launch_router() {
    : >"$logs/router.log"
    LNET_DATA=$router_data LNET_JAVA_OPTS=$JVM_OPTIONS \
        "$dist/bin/lnet-router" --config "$logs/lnet.conf" &>>"$logs/router.log" &
    router_pid=$!
}

router_log() {
    if [[ $driver == rxe ]]; then echo "$work/guests/gateway/router.log"; else echo "$logs/router.log"; fi
}

router_has_started() {
    grep -qs 'LNet router ready' "$(router_log)" || { [[ -n $router_pid ]] && ! kill -0 "$router_pid"; }
}

await_router() {
    eventually "the router has started" router_has_started
    expect "the router is ready" grep -q 'LNet router ready' "$(router_log)"
    [[ $driver == siw ]] || eventually "lnetctl is answered" ctl lnet configure
}

has_ended() {
    ! kill -0 "$1" 2>/dev/null
}

stop_router() {
    local pid=$router_pid
    router_pid=
    if [[ -n $pid ]]; then
        kill "$pid" || failed "the router had ended" || return
        eventually "the router has stopped" has_ended "$pid" || return
        cat -- "$logs/router.log" >>"$logs/router-all.log"
    fi
    ! grep -s -m1 -E 'ERROR|Exception' "$(router_log)" || failed "the router logged an error"
}

# The router's lnetctl.
ctl() {
    local control=$router_data
    [[ $driver == siw ]] || control+=/relay
    LNET_DATA=$control "$dist/bin/lnetctl" "$@"
}

routed() {
    ctl stats show | total route_count
}

# lnd_counter NET KEY
lnd_counter() {
    ctl net show --net "$1" -v 2 | total "$2"
}
