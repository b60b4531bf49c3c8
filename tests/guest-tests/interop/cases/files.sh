# shellcheck shell=bash disable=SC2154,SC2034 # It uses and changes what guests.sh and steps.sh set.
# A mounted file system: the server on o2ib, and the clients "client" and "second" on tcp.

add_case files "one client writes checksummed data and small files, another reads them; 4 and 16 MiB RPCs" with_servers files
add_case files-upgrades "the same while each LND is reloaded and each policy takes its turn" with_servers files_upgrades
add_case files-jobs "a writing and a reading job: the router's bytes for each agree to 1%" with_servers files_jobs
add_case files-cut-off "one client is cut off during a read; another's longest mkdir stays under 3 s" with_servers cut_off
add_case files-cut-off-kernel "the same through the kernel's router, whose figure is only recorded" with_servers cut_off_kernel

readonly MKDIR_LIMIT_MS=3000
# Longer than the LND's timeout, so that it covers the moment at which a router gives the client up.
readonly CUT_OFF_SECONDS=60
readonly READS_IN_FLIGHT=$((DATA_MIB / 4))

with_servers() {
    has_servers || exit "$NOT_APPLICABLE"
    guests+=(second)
    [[ -d $work/guests/second ]] || start_guest second
    await_guests
    "$@"
}

# mount_file_system [AWAIT]: once a router has been started. The command AWAIT waits for it.
mount_file_system() {
    spent_guests=(client second server)
    start_plain_nodes
    start_node second 'tcp(eth0)'
    finish
    say "starting the targets"
    meanwhile on server start_targets "$SERVER"
    meanwhile on client load_client
    meanwhile on second load_client
    finish
    "${1:-await_router}"
    meanwhile on second add_routes o2ib 1 "$front"
    route_both_nodes
    meanwhile on client mount_client "$SERVER"
    meanwhile on second mount_client "$SERVER"
    finish
    say "mounted"
}

# crossing KEY LEAST COMMAND...: the router's counter must grow by that much while the command runs.
crossing() {
    local before
    before=$(ctl stats show)
    "${@:3}"
    expect_growth "$1" "$2" "$before" "$(ctl stats show)"
}

# move_data GUEST write_data|read_data NAME RPC_MIB [POLICY]: prints the checksum. With a POLICY, the data keeps moving
# while each LND is reloaded and that policy takes over.
move_data() {
    local before sum files
    before=$(ctl stats show)
    on "${@:1:4}" ${5:+repeat} >"$logs/moved" &
    if [[ -n ${5:-} ]]; then
        on "$1" await_repeating
        upgrade "$5" >&2
        on "$1" stop_repeating
    fi
    wait $!
    read -r sum files <"$logs/moved"
    expect_growth route_length $((files * DATA_MIB << 20)) "$before" "$(ctl stats show)"
    echo "$sum"
}

upgrade() {
    reload_lnd tcp
    reload_lnd o2ib
    ctl policy set "$1"
    expect_policy "$1"
}

# pass_data RPC_MIB [WRITING_POLICY READING_POLICY]
pass_data() {
    local written read
    written=$(move_data client write_data "data-$1" "$1" "${2:-}")
    read=$(move_data second read_data "data-$1" "$1" "${3:-}")
    expect "the data is read as it was written" test "$read" = "$written"
    on client remove_data "data-$1"
}

# pass_tree NAME: each file takes at least an RPC to open it, and one for its data.
pass_tree() {
    local written read
    written=$(crossing route_count $((4 * TREE_FILES)) on client write_tree "$1")
    read=$(crossing route_count $((4 * TREE_FILES)) on second read_tree "$1")
    expect "$1 is read as it was written" test "$read" = "$written"
}

# The nodes' drops are left out: a server drops the ACK of a reply that it no longer keeps.
file_counters() {
    local guest
    ctl stats show
    for guest in client second server; do
        on $guest lnetctl stats show | grep -v drop_count
    done
}

# expect_no_trouble COUNTERS_BEFORE
expect_no_trouble() {
    local guest after key
    after=$(file_counters)
    for key in drop_count resend_count errors; do
        expect_same $key "$1" "$after"
    done
    for guest in client second; do
        meanwhile on $guest expect_not_evicted
    done
    for guest in client second server; do
        meanwhile on $guest expect_clean_log
    done
    finish
}

files() {
    local before
    start_plain_router
    mount_file_system
    before=$(file_counters)
    pass_data 4
    pass_data 16
    pass_tree tree
    expect_no_trouble "$before"
}

# expect_job NAME KEY BYTES
expect_job() {
    local counted
    counted=$(ctl traffic show --by job | awk -v job="$1" -v key="$2:" '$2 == "job:" { mine = $3 == job } mine && $1 == key { print $2 }')
    say "$2 of $1: ${counted:-none} of $3"
    expect "the job's $2 agree to 1%" test $((100 * ${counted:-0} >= 99 * $3 && 100 * ${counted:-0} <= 101 * $3)) = 1
}

files_jobs() {
    start_plain_router
    mount_file_system
    ctl capture --nid o2ib --seconds 30 "$logs/o2ib.pcapng" &
    local capture=$! jobs began
    eventually "the capture has begun" test -s "$logs/o2ib.pcapng"
    on client as_job writer write_data data 4 >/dev/null
    on second as_job reader read_data data 16 >/dev/null
    wait "$capture"
    jobs=$(tshark -n -r "$logs/o2ib.pcapng" -T fields -e lustre.ptlrpc_body.pb_jobid 2>/dev/null | sort -u | xargs)
    expect "tshark finds both jobs on the o2ib side, among: $jobs" grep -q 'reader.*writer' <<<"$jobs"
    expect "the doctor finds nothing wrong" ctl doctor
    ctl traffic show --by job >&2
    ctl traffic show --by op >&2
    expect_job writer write_bytes $((DATA_MIB << 20))
    expect_job reader read_bytes $((DATA_MIB << 20))
    expect "every request and reply was understood" test "$(ctl traffic show | total unknown_messages)" = 0
    expect "the server's time is known" test "$(ctl traffic show --by job | total server_us)" -gt 0

    ctl limit add --nid "$CLIENT" --rate 2M
    began=$SECONDS
    on client write_data limited 1 >/dev/null
    say "$DATA_MIB MiB at 2 MiB/s took $((SECONDS - began)) s"
    expect "the limit holds" test $((SECONDS - began)) -ge $((DATA_MIB / 4))
}

keep_passing_trees() {
    local round=0
    while [[ -e $logs/busy ]]; do
        pass_tree "tree-$((round++))"
    done
    say "$round trees have passed"
}

files_upgrades() {
    local before
    if [[ $driver == rxe ]]; then
        keep_roce_router
    else
        start_router "$(net tcp front0,front1 && net o2ib back0,back1)"
    fi
    mount_file_system
    before=$(file_counters)
    touch -- "$logs/busy"
    meanwhile keep_passing_trees
    pass_data 4 "${POLICIES[@]:0:2}"
    pass_data 16 "${POLICIES[@]:2:2}"
    rm -- "$logs/busy"
    finish
    expect_no_trouble "$before"
}

# Cuts "client" off during a read, and sets longest_ms to the longest mkdir of "second" from then on.
measure_cut_off() {
    local received
    # The reader must hold no lock that mkdir needs, or Lustre itself would wait for it.
    on second make_directory bystander
    on second write_data data 4 >/dev/null
    # At full speed, it would be chance how much of the read is left at the cut.
    slow_cable client
    on client start_reading data
    guest_cable client down
    say "the client is cut off"
    on second time_mkdirs bystander $CUT_OFF_SECONDS >"$logs/mkdirs" &
    sleep 5
    on server expect_bulks $READS_IN_FLIGHT
    received=$(on client received_bytes)
    wait $!
    longest_ms=$(sort -nk2 "$logs/mkdirs" | awk 'END { print $2 }')
    echo "The longest of $(wc -l <"$logs/mkdirs") mkdirs took $longest_ms ms." | tee "$logs/figure"
    expect "nothing reaches the client" test "$(on client received_bytes)" = "$received"
    on second expect_not_evicted
}

cut_off() {
    start_plain_router
    mount_file_system
    crossing route_length $((DATA_MIB << 20)) measure_cut_off
    expect "the longest mkdir is under $MKDIR_LIMIT_MS ms, not $longest_ms" test "$longest_ms" -lt $MKDIR_LIMIT_MS
    on second expect_clean_log
}

cut_off_kernel() {
    front=$GATEWAY_FRONT back=$GATEWAY_BACK
    meanwhile on gateway start_kernel_router tcp o2ib
    mount_file_system true
    # It would wait for the lost client before it stopped.
    spent_guests+=(gateway)
    measure_cut_off
    expect "the kernel router has routed" has_routed kernel_routed "$DATA_MIB"
}
