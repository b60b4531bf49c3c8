# shellcheck shell=bash
# In a guest: lst sessions with this node as the console. Sizes are multiples of 8, or lnet_selftest asserts.

# lst_session FROM TO
lst_session() {
    lst new_session --force --timeout 3600 interop >/dev/null
    lst add_group from "$1" >/dev/null
    lst add_group to "$2" >/dev/null
}

# lst_start FROM TO LOOPS TEST...: each TEST is ping, read:SIZE or write:SIZE, and runs twice at a time.
# With LOOPS -1 they run until lst_stop.
lst_start() {
    local test arguments
    lst_session "$1" "$2"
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

# Prints the time, and what this node has moved so far: the payload in MB, or for pings the RPCs.
lst_progress() {
    lnetctl stats show | awk -v test="$1" -v now="$EPOCHREALTIME" '
        $1 ~ /^(send|recv)_length:/ { megabytes += $2 / 1e6 }
        $1 == "recv_count:" { replies = $2 }
        END { printf "%s %.1f\n", now, test == "ping" ? replies : megabytes }'
}

# lst_rates FROM TO TEST SAMPLES SECONDS: runs the test 8 at a time, unchecked, and prints each sample's rate.
lst_rates() {
    local arguments=(brw "${3%:*}" "size=${3#*:}") sample
    [[ $3 != ping ]] || arguments=(ping)
    {
        lst_session "$1" "$2"
        lst add_test --batch batch --concurrency 8 --from from --to to "${arguments[@]}"
        lst run batch
    } >/dev/null
    for ((sample = 0; sample <= $4; sample++)); do
        sleep "$5"
        lst_progress "$3"
    done | awk 'NR > 1 { printf "%.1f\n", ($2 - moved) / ($1 - time) } { time = $1; moved = $2 }'
    lst_stop >&2
}
