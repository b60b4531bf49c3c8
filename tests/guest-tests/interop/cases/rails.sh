# shellcheck shell=bash disable=SC2154 # steps.sh sets the NIDs.
# Multi-rail. A rail goes between runs of lst, since LNet may lose what is in flight on it.

add_case peer-rail-tcp "a client with two rails loses one and regains it" peer_rail client "$CLIENT_RAIL" server "$SERVER"
add_case peer-rail-iwarp "a server with two rails loses one and regains it" peer_rail server "$SERVER_RAIL" client "$CLIENT"
add_case router-rail "the router loses each rail in turn, the primary NID's too; the nodes forget it, and use it on its return" router_rail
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

# await_rails_in_use FRONT_NID BACK_NID
await_rails_in_use() {
    eventually "the client uses $1" carries received_by "$1"
    eventually "the server uses $2" carries received_by "$2"
}

# lose_and_regain NUMBER FRONT_NID BACK_NID
lose_and_regain() {
    await_rails_in_use "$2" "$3"
    pause_checks
    cable "front$1" down
    cable "back$1" down
    on client await_forgotten "$2"
    on server await_forgotten "$3"
    resume_checks
    exchange_mix
    cable "front$1" up
    cable "back$1" up
    on client await_peer up "$2"
    on server await_peer up "$3"
    await_rails_in_use "$2" "$3"
    exchange_mix
}

router_rail() {
    start_two_rails
    lose_and_regain 1 "$FRONT_RAIL" "$BACK_RAIL"
    # These are the router's primary NID, and the gateways that the nodes' routes name.
    lose_and_regain 0 "$front" "$back"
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
