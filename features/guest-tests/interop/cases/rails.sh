# shellcheck shell=bash disable=SC2154 # steps.sh sets the NIDs.
# Multi-rail. A rail goes between runs of lst, since LNet may lose what is in flight on it.

add_case peer-rail-tcp "a client with two rails loses one and regains it" peer_rail client "$CLIENT_RAIL" server "$SERVER"
add_case peer-rail-iwarp "a server with two rails loses one and regains it" peer_rail server "$SERVER_RAIL" client "$CLIENT"
add_case router-rail "the router loses a rail on each net; both are seen as down, and return" router_rail
add_case router-net-down "the router loses its only o2ib rail; the client's route falls, and returns" router_net_down

# Lustre 2.17 reports a lost rail. With 2.15 the router must notice that messages for it fail.
router_doubts() {
    local shown
    shown=$(ctl peer show --nid "$1" -v 2)
    [[ $(value_for_nid "$1" state <<<"$shown") == down || $(value_for_nid "$1" value <<<"$shown") -lt 1000 ]]
}

# notices_loss NID SENDER
notices_loss() {
    ! router_doubts "$1" || return 0
    on "$2" is_silent "$1"
    return 1
}

router_trusts() {
    ! router_doubts "$1"
}

# A check that is lost with a rail takes the whole gateway down, when the kernel's timeout ends it.
pause_checks() {
    on client check_gateways_every 0
    on server check_gateways_every 0
    await_path
}

resume_checks() {
    on client check_gateways_every 3
    on server check_gateways_every 3
}

sent_to() {
    ctl peer show --nid "$1" -v | value_for_nid "$1" send_count
}

sent_by() {
    ctl net show -v | value_for_nid "$1" send_count
}

received_by() {
    ctl net show -v | value_for_nid "$1" recv_count
}

# carries COUNTER NID: whether a run of lst adds more to the counter than health checks would.
carries() {
    local before
    before=$("$@")
    on client lst_run "$CLIENT" "$SERVER" 20 ping || return
    (($("$@") - before >= 10))
}

# carries_pings NID SENDER SOURCE_NID
carries_pings() {
    local before
    before=$(sent_to "$1")
    on "$2" answers_often 10 --source "$3" "$1" && (($(sent_to "$1") - before >= 10))
}

# peer_rail GUEST NID FAR_GUEST FAR_NID
peer_rail() {
    start_router "$(net tcp front0 timeout=15 && net o2ib back0 timeout=15)" 'global: {max_recovery_ping_interval: 2}'
    start_node client 'tcp(eth0,eth1)'
    start_node server 'o2ib(eth0,eth1)'
    connect
    eventually "the second rail carries traffic" carries sent_to "$2"

    pause_checks
    on "$1" lose_second_rail
    resume_checks
    eventually "the router doubts $2" notices_loss "$2" "$3"
    # The node itself takes its gateway down for a moment, when it finds that the rail's connections have ended.
    eventually "lst passes without the rail" on client lst_run "$CLIENT" "$SERVER" 4 ping {read,write}:{1024,131072}

    on "$1" rail eth1 up
    eventually "the router trusts $2" router_trusts "$2"
    # The far node never again prefers a NID that it saw go down, so it is made to use it.
    eventually "the second rail carries routed pings again" carries_pings "$2" "$3" "$4"
}

start_two_rails() {
    start_router "$(net tcp front0,front1 && net o2ib back0,back1)"
    start_plain_nodes
    connect
}

# second_rails up|down
second_rails() {
    cable front1 "$1"
    cable back1 "$1"
    on client await_peer "$1" "$FRONT_RAIL"
    on server await_peer "$1" "$BACK_RAIL"
}

await_second_rails_in_use() {
    eventually "the client uses $FRONT_RAIL" carries received_by "$FRONT_RAIL"
    eventually "the server uses $BACK_RAIL" carries received_by "$BACK_RAIL"
}

# Lustre 2.15 goes on using a gateway's NI that it knows to be down, so the administrator removes it until it is mended.
remove_second_rails() {
    ctl net del --net tcp --if front1
    ctl net del --net o2ib --if back1
    on client await_forgotten "$FRONT_RAIL"
    on server await_forgotten "$BACK_RAIL"
}

restore_second_rails() {
    printf 'net:\n%s\n' "$(net tcp front1 && net o2ib back1)" | ctl import --add
}

router_rail() {
    start_two_rails
    await_second_rails_in_use
    pause_checks
    second_rails down
    lustre_is_at_least 2.17 || remove_second_rails
    resume_checks
    eventually "lst passes without the rails" on client lst_run "$CLIENT" "$SERVER" 1 "${MIX[@]}"
    lustre_is_at_least 2.17 || restore_second_rails
    second_rails up
    await_second_rails_in_use
}

router_net_down() {
    start_plain
    cable back0 down
    on client await_route down "$front"
    cable back0 up
    await_routes up
    await_path
    exchange_mix
}
