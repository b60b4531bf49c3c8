# shellcheck shell=bash disable=SC2154 # steps.sh sets the NIDs.
# Replacing the router's bundles while lst runs.

add_case reload "each LND is reloaded ten times under load: no error, drop, resend or new connection" reload 10
add_case policy-swap "each policy in turn, under load on two rails: no error, drop or resend" policy_swap

# The default comes last.
readonly POLICIES=(round-robin weighted adaptive health-credits)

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

reload_lnd() {
    local report
    report=$(ctl lnd reload "$1")
    echo "$report"
    expect "the $1 LND hands connections over" test "$(total connections <<<"$report")" -gt 0
}

expect_policy() {
    expect "$1 serves" contains "$(ctl policy explain "$SERVER")" "policy: $1"
}

# reload ROUNDS
reload() {
    local before round lnd
    start_plain
    start_load
    before=$(all_counters)
    for ((round = 0; round < $1; round++)); do
        for lnd in tcp o2ib; do
            reload_lnd $lnd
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
    for policy in "${POLICIES[@]}"; do
        ctl policy set "$policy"
        await_load
        ctl policy list
        expect_policy "$policy"
    done
    stop_load
    expect_no_harm "$before"
}
