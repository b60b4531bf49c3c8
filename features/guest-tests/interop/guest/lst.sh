# shellcheck shell=bash
# In a guest: lst sessions with this node as the console. Sizes are multiples of 8, or lnet_selftest asserts.

# lst_start FROM TO LOOPS TEST...: each TEST is ping, read:SIZE or write:SIZE, and runs twice at a time.
# With LOOPS -1 they run until lst_stop.
lst_start() {
    local test arguments
    lst new_session --force --timeout 3600 interop >/dev/null
    lst add_group from "$1" >/dev/null
    lst add_group to "$2" >/dev/null
    for test in "${@:4}"; do
        arguments=(brw "${test%:*}" check=full "size=${test#*:}")
        [[ $test != ping ]] || arguments=(ping)
        lst add_test --batch batch --loop "$3" --concurrency 2 --from from --to to "${arguments[@]}" >/dev/null
    done
    lst run batch
}

lst_has_stopped() {
    [[ $(lst query --timeout 60 batch) == *'is stopped' ]]
}

# Waits for every RPC to end, and fails if either side counted an error.
lst_judge() {
    local errors
    eventually "the batch has stopped" lst_has_stopped
    errors=$(lst show_error --session from to 2>&1)
    lst end_session >/dev/null
    [[ $errors == *'Total 0 error nodes in from'*'Total 0 error nodes in to'* ]] || failed "lst: ${errors//$'\n'/ }"
}

lst_run() {
    lst_start "$@"
    lst_judge
}

lst_stop() {
    expect "the batch is still running" test "$(lst query --timeout 60 batch)" = 'batch [0] is running'
    lst stop batch >/dev/null
    lst_judge
}

received() {
    lnetctl stats show | total recv_count
}

has_received() {
    (($(received) >= $1))
}

# Waits until this many more messages have come.
await_messages() {
    eventually "$1 more messages have come" has_received $(($(received) + $1))
}
