# shellcheck shell=bash disable=SC2154,SC2034 # It uses and changes what the suite, router.sh and steps.sh set.
# Routers restart and are upgraded under a mounted file system.

add_case files-restart "the only router restarts under checked I/O: no error, no eviction, no stall above 10 s" with_servers restart_alone keep_checking
add_case files-restart-locks "the same while every write needs a lock back from its client" with_servers restart_alone keep_locking
add_case files-two-routers "two routers are upgraded in turn from the last release, and one goes back; no RPC times out" with_servers upgrade_in_turn

readonly STALL_LIMIT_MS=10000 RESTARTS=6
# The processes of as_router.
pid_of=()

# start_checked_io keep_checking|keep_locking
start_checked_io() {
    local guest
    # Lustre's default, so that no early check does the work of the router's pushes.
    for guest in client second server; do
        on $guest check_gateways_every 60
    done
    for guest in client second; do
        on $guest start_checking "$guest" "$1"
    done
    await_checked_io
}

await_checked_io() {
    on client await_checks
    on second await_checks
}

# Sets longest_ms to the longest that one write or read took.
stop_checked_io() {
    on client stop_checking >"$logs/times"
    on second stop_checking >>"$logs/times"
    longest_ms=$(sort -n "$logs/times" | tail -n 1)
    echo "The longest of $(wc -l <"$logs/times") writes and reads took $longest_ms ms." | tee "$logs/figure"
    on client expect_not_evicted
    on second expect_not_evicted
}

# The unit's restart is SIGTERM and a start, and the unit has made the start cache.
restart_router() {
    kill "$router_pid"
    tail --pid="$router_pid" --sleep-interval=0.02 -f /dev/null
    cat -- "$logs/router.log" >>"$logs/router-all.log"
    launch_router
    await_router
}

restart_alone() {
    local round
    LNET_DATA=$router_data LNET_JAVA_OPTS=$JVM_OPTIONS "$dist/bin/lnet-router" --make-start-cache
    start_plain_router
    mount_file_system
    start_checked_io "$1"
    for ((round = 0; round < RESTARTS; round++)); do
        restart_router
        await_checked_io
    done
    stop_checked_io
    expect "the longest stall is at most $STALL_LIMIT_MS ms, not $longest_ms" test "$longest_ms" -le $STALL_LIMIT_MS
}

# as_router 0|1 DISTRIBUTION COMMAND...: each of the two has its own rails, data directory and log.
as_router() {
    local dist=$2 router_data=$router_data/$1 logs=$logs/$1 router_pid=${pid_of[$1]:-}
    mkdir -p -- "$logs"
    "${@:3}"
    pid_of[$1]=$router_pid
}

# These two are the procedures of the manual.
upgrade_router() {
    as_router "$1" "$OLD_ROUTER" ctl drain --wait --idle 5
    as_router "$1" "$OLD_ROUTER" stop_router
    as_router "$1" "$dist" launch_router
    as_router "$1" "$dist" await_router
    as_router "$1" "$dist" ctl set routing 1
    as_router "$1" "$dist" await_routing routed
}

downgrade_router() {
    as_router "$1" "$dist" ctl drain --wait --timeout 30
    as_router "$1" "$dist" stop_router
    rm -- "$router_data/$1/state/drained"
    as_router "$1" "$OLD_ROUTER" launch_router
    as_router "$1" "$OLD_ROUTER" await_router
    # shellcheck disable=SC2046 # Each line is a NID.
    as_router "$1" "$OLD_ROUTER" ctl discover $(tail -n +2 "$router_data/$1/state/neighbours")
    as_router "$1" "$OLD_ROUTER" await_routing routed
}

upgrade_in_turn() {
    local index guest
    [[ -n ${OLD_ROUTER:-} ]] || exit "$NOT_APPLICABLE"
    for index in 0 1; do
        as_router $index "$OLD_ROUTER" start_router "$(net tcp "front$index" && net o2ib "back$index")"
    done
    # The two routers share this host, which a site's do not.
    "$dist/bin/lnetctl" setup-mrrouting --address "$(IFS=, && echo "${host_rails[*]}")"
    mount_file_system await_both_routers
    on client add_routes o2ib 1 "$FRONT_RAIL"
    on second add_routes o2ib 1 "$FRONT_RAIL"
    on server add_routes tcp 1 "$BACK_RAIL"
    start_checked_io keep_checking
    as_router 1 "$OLD_ROUTER" await_routing routed
    upgrade_router 0
    upgrade_router 1
    downgrade_router 1
    await_checked_io
    stop_checked_io
    for guest in client second server; do
        on $guest expect_clean_log
    done
    as_router 0 "$dist" stop_router
    as_router 1 "$OLD_ROUTER" stop_router
}

await_both_routers() {
    as_router 0 "$OLD_ROUTER" await_router
    as_router 1 "$OLD_ROUTER" await_router
}
