# shellcheck shell=bash disable=SC2154 # steps.sh sets the NIDs.
# lst through the router, on both sides of each size at which some layer changes its ways.

# The least; socklnd's min_bulk; o2iblnd's IMMEDIATE; the small buffer; socklnd's zero copy; an iWARP segment; the most.
readonly BOUNDARY_SIZES=(8 920 928 3976 3984 4096 4104 16376 16384 64744 64752 1048568 1048576)

add_case lst-tcp "ping, read and write at the boundary sizes, tcp to tcp" lst_tcp
add_case bulk-port "the same, with accept_port_bulk and fixed socket buffers on every node" bulk_port
add_case lst-iwarp "the same, tcp to o2ib on iWARP" lst_iwarp

# boundary_sizes SERVER
boundary_sizes() {
    local before
    before=$(ctl stats show)
    exchange "$CLIENT" "$1" 2 ping "${BOUNDARY_SIZES[@]/#/read:}" "${BOUNDARY_SIZES[@]/#/write:}"
    exchange "$1" "$CLIENT" 1 "${MIX[@]}"
    expect_same drop_count "$before" "$(ctl stats show)"
}

lst_tcp() {
    start_router "$(net tcp front0 && net tcp1 back0)"
    tcp_to_tcp
}

bulk_port() {
    local buffers=({tx,rx}_buffer_size=200000)
    lustre_is_at_least 2.17.0 || exit "$NOT_APPLICABLE"
    start_router "$(net tcp front0 "${buffers[@]}" && net tcp1 back0 "${buffers[@]}")" 'global: {accept_port_bulk: 989}'
    tcp_to_tcp lnet.accept_port_bulk=989 "${buffers[@]/#/ksocklnd.}"
    expect "bulk has its own port, and its buffers' sizes" grep -q 'rb400000,t[0-9]*,tb400000' <(ss -Htnm state established 'sport = 989 or dport = 989')
}

# tcp_to_tcp [MODULE.OPTION=VALUE]...
tcp_to_tcp() {
    local far=10.77.2.30@tcp1
    start_node client 'tcp(eth0)' "$@"
    start_node server 'tcp1(eth0)' "$@"
    await_starts
    on client add_routes tcp1 1 "$front"
    on server add_routes tcp 1 10.77.2.10@tcp1
    await_path $far
    boundary_sizes $far
}

lst_o2ib() {
    start_plain
    boundary_sizes "$SERVER"
}

# On this MTU, siw cuts a WRITE into segments that the router gathers by copying.
lst_iwarp() {
    ip link set back0 mtu 1500
    lst_o2ib
}
