# shellcheck shell=bash disable=SC2154 # steps.sh sets the NIDs.
# Replacing the router's bundles while lst runs.

add_case reload "each LND is reloaded ten times under load: no error, drop, resend or new connection" reload 10
add_case policy-swap "each policy in turn, under load on two rails: no error, drop or resend" policy_swap

all_counters() {
    ctl net show -v 2
    ctl stats show
    on client lnetctl stats show
    on server lnetctl stats show
}

expect_no_harm() {
    local after key
    after=$(all_counters)
    for key in drop_count resend_count errors "${@:2}"; do
        expect_same "$key" "$1" "$after"
    done
}

# reload ROUNDS
reload() {
    local before round lnd report
    start_plain
    start_load
    before=$(all_counters)
    for ((round = 0; round < $1; round++)); do
        for lnd in tcp o2ib; do
            report=$(ctl lnd reload $lnd)
            echo "$report"
            expect "the $lnd LND hands connections over" test "$(total connections <<<"$report")" -gt 0
            await_load
        done
    done
    stop_load
    expect_no_harm "$before" established accepted dialled
}

policy_swap() {
    local before policy
    start_two_rails
    start_load
    before=$(all_counters)
    for policy in round-robin weighted adaptive health-credits; do
        ctl policy set $policy
        await_load
        ctl policy list
        expect "$policy serves" contains "$(ctl policy explain "$SERVER")" "policy: $policy"
    done
    stop_load
    expect_no_harm "$before"
}
