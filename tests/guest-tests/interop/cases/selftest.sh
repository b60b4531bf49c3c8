# shellcheck shell=bash disable=SC2154 # steps.sh sets the NIDs.
# The router as an end of lst, which measures each leg alone.

add_case lst-member "the router is server and client in the kernel console's session, on tcp and on iWARP" lst_member
add_case lnetctl-selftest "the router's own ping, read and write against a tcp and an o2ib node" lnetctl_selftest

# leg FROM TO NID: lst between a node and the router, whose NI of that NID must carry it.
leg() {
    local before
    before=$(sent_by "$3")
    on client lst_run "$1" "$2" 3 ping {read,write}:{3976,3984,1048576}
    expect "$3 has sent the test's messages" test $(($(sent_by "$3") - before)) -ge 42
}

# A kernel node takes lst's replies from a primary NID only, so the router has that name on both legs.
lst_member() {
    start_plain_router 'global: {selftest: 1}'
    start_plain_nodes
    connect
    leg "$CLIENT" "$front" "$front"
    leg "$front" "$CLIENT" "$front"
    leg "$SERVER" "$front" "$back"
    leg "$front" "$SERVER" "$back"
}

lnetctl_selftest() {
    local before operation
    start_plain
    before=$(ctl stats show)
    ctl selftest ping "$CLIENT,$SERVER" --count 16 --concurrency 2
    for operation in read write; do
        ctl selftest $operation "$CLIENT,$SERVER" --size 1M --check full --count 4 --concurrency 2
    done
    expect_growth send_length $((4 << 20)) "$before" "$(ctl stats show)"
    expect_growth recv_length $((4 << 20)) "$before" "$(ctl stats show)"
}
