# shellcheck shell=bash disable=SC2154,SC2034 # It changes what router.sh and steps.sh set.
# Soft-RoCE, with the router in the gateway guest. It starts slowly there, so these cases come last and share one start.

add_case lst-roce "ping, read and write at the boundary sizes, tcp to o2ib on Soft-RoCE" on_roce lst_o2ib
add_case unequal-kernel-dials-roce "unequal credits and connections on Soft-RoCE; the kernel dials" on_roce unequal kernel
add_case unequal-router-dials-roce "the same; the router dials" on_roce unequal router
add_case no-listener-roce "a server without LNet on Soft-RoCE" on_roce no_listener
add_case reload-roce "each LND is reloaded under load on Soft-RoCE" on_roce reload 1
add_case files-roce "checksummed data and small files on Soft-RoCE; 4 and 16 MiB RPCs" with_servers on_roce files
add_case files-upgrades-roce "the same across LND reloads and policy swaps" with_servers on_roce files_upgrades
add_case files-cut-off-roce "a client is cut off on Soft-RoCE; another's longest mkdir stays under 3 s" with_servers on_roce cut_off

add_case lst-windows-roce "ping, read and write at the boundary sizes, with memory windows as keys" on_roce lst_windows

readonly RELAY_PORT=7000
relay_pid=

on_roce() {
    driver=rxe front=$GATEWAY_FRONT back=$GATEWAY_BACK
    # lnetctl runs on the host, where a JVM starts many times faster.
    mkdir -p -- "$router_data/relay"
    socat -t 3600 "UNIX-LISTEN:$router_data/relay/lnetctl.sock,fork,unlink-early" "TCP:${front%@*}:$RELAY_PORT" &
    relay_pid=$!
    "$@"
}

# The probe refuses Soft-RoCE's windows, which do not keep their bounds, so the router starts again with them forced.
lst_windows() {
    local roce_options=-Dlnet.rdma.windows=force
    on gateway stop_roce_router
    lst_o2ib
    expect "keys are memory windows" test "$(lnd_counter o2ib memory_windows)" = 1
    expect "the kernel has written through them" test "$(lnd_counter o2ib sink_bytes)" -gt 0
    on gateway stop_roce_router
}

keep_roce_router() {
    local options="$JVM_OPTIONS -XX:-UseG1GC -XX:+UseSerialGC -Xms256m ${roce_options:-}"
    ! on gateway test -e /run/router.pid || return 0
    # Karaf's first start is the slowest, so the host makes it.
    if [[ ! -d $router_data/karaf ]]; then
        start_router "$(net tcp front0)"
        driver=siw await_router
        driver=siw stop_router
    fi
    printf 'net:\n%s\nrouting:\n  enable: 1\n' "$(net tcp eth0 "${MIDDLING[@]}" && net o2ib eth1 "${MIDDLING[@]}")" \
        >"$work/guests/gateway/lnet.conf"
    rm -f -- "$(router_log)"
    on gateway start_roce_router env "LNET_DATA=$router_data" "JAVA_HOME=$JAVA_HOME" "LNET_JAVA_OPTS=$options" \
        "$dist/bin/lnet-router" --config /share/lnet.conf
    on gateway relay $RELAY_PORT "$router_data/lnetctl.sock"
}
