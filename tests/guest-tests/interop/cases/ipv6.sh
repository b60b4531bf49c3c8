# shellcheck shell=bash disable=SC2154 # steps.sh sets the NIDs.
# Large NIDs. lst has no room for them, so the traffic is pings and pushes.

add_case ipv6 "discovery and routed pings from IPv6 to IPv6 and to IPv4; towards o2ib, a drop as large_nid" ipv6

readonly CLIENT_V6=fd77:1::20@tcp SERVER_V6=fd77:2::30@tcp1 FRONT_V6=fd77:1::10@tcp BACK_V6=fd77:2::10@tcp1

ipv6_net() {
    printf '  - net type: %s\n    local NI(s):\n      - nid: "%s"\n' "${1#*@}" "$1"
}

has_dropped_large() {
    (($(ctl stats show | total large_nid) > 0))
}

ipv6() {
    local ipv4_node=10.77.2.40@tcp2 before
    lustre_is_at_least 2.17 || exit "$NOT_APPLICABLE"
    front=$FRONT_V6 back=$BACK_V6
    ip address add "${front%@*}/64" dev front0 nodad
    ip address add "${back%@*}/64" dev back0 nodad
    start_router "$(ipv6_net "$front" && ipv6_net "$back" && net tcp2 back1 large_nids=1 && net o2ib back1)"
    meanwhile on client start_ipv6_lnet "$CLIENT_V6"
    meanwhile on server start_ipv6_lnet "$SERVER_V6"
    start_node gateway 'tcp2(eth1)'
    await_starts
    on client add_routes tcp1 1 "$front"
    on client add_routes tcp2 1 "$front"
    on client add_routes o2ib 1 "$front"
    on server add_routes tcp 1 "$back"
    on gateway add_routes tcp 1 10.77.2.110@tcp2
    eventually "the client knows the router's NIDs" kernel_knows client "$front" "$back" "$BACK_RAIL"
    eventually "the router knows the client" router_knows "$CLIENT_V6" "$CLIENT_V6"

    before=$(ctl stats show)
    await_path "$SERVER_V6"
    on server await_answer "$CLIENT_V6"
    await_path $ipv4_node
    on gateway await_answer "$CLIENT_V6"
    expect_growth route_count 8 "$before" "$(ctl stats show)"

    expect "no answer comes from o2ib" on client is_silent "$SERVER"
    eventually "the router names the reason" has_dropped_large
}
