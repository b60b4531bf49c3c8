# shellcheck shell=bash disable=SC2154,SC2034 # steps.sh sets the NIDs, and roce.sh reads the options.
# A benchmark, which runs only if it is named: the kernel's router and this one run in one guest, on Soft-RoCE.

if [[ " $* " == *' speed '* || ${1:-} == --list ]]; then
    add_case speed "only if named: lst's rates through this router and the kernel's, on Soft-RoCE" on_roce speed
fi

readonly SPEED_TESTS=(write:1048576 read:1048576 ping)

# sample_rates NAME SECONDS: adds a line "TEST RATE" for each of five samples of each test, and one for the router
# guest's processor time in it.
sample_rates() {
    local test before
    say "measuring $1"
    for test in "${SPEED_TESTS[@]}"; do
        before=$(on gateway head -n 1 /proc/stat)
        on client lst_rates "$CLIENT" "$SERVER" "$test" 5 "$2" | sed "s/^/$test /"
        echo "time $test $(time_shares "$before" "$(on gateway head -n 1 /proc/stat)")"
    done >>"$logs/$1.rates"
    say "measured $1"
}

# time_shares BEFORE AFTER: from two first lines of /proc/stat.
time_shares() {
    echo "$1 $2" | awk '{
        for (i = 2; i <= 8; i++) all += ticks[i] = $(NF / 2 + i) - $i
        printf "user %.0f%%, system %.0f%%, interrupts %.0f%%, idle %.0f%%\n", 100 * (ticks[2] + ticks[3]) / all,
            100 * ticks[4] / all, 100 * (ticks[7] + ticks[8]) / all, 100 * (ticks[5] + ticks[6]) / all
    }'
}

# Prints the median, the least and the greatest of a test's samples.
spread_of() {
    awk -v test="$2" '$1 == test { print $2 }' "$logs/$1.rates" | sort -g |
        awk '{ rates[NR] = $1 } END { print (rates[int((NR + 1) / 2)] + rates[int(NR / 2) + 1]) / 2, rates[1], rates[NR] }'
}

report_rates() {
    local test
    echo '| lst, MB/s or RPCs/s | Kernel | This router | Ratio |'
    for test in "${SPEED_TESTS[@]}"; do
        echo "$test $(spread_of kernel "$test") $(spread_of router "$test")" |
            awk '{ printf "| %s | %s (%s-%s) | %s (%s-%s) | %.2f |\n", $1, $2, $3, $4, $5, $6, $7, $5 / $2 }'
    done
    sed -n "s/^time /The kernel router's guest, /p" "$logs/kernel.rates"
    sed -n "s/^time /This router's guest, /p" "$logs/router.rates"
}

await_gateway() {
    await_routes up
    await_path
}

sample_kernel_router() {
    on gateway await_free_port 988
    on gateway start_lnet "$driver" 'tcp(eth0) o2ib(eth1)' lnet.{tiny,small}_router_buffers=512 lnet.large_router_buffers=256
    on gateway lnetctl set routing 1
    await_gateway
    sample_rates kernel 3
    on gateway stop_lnet
}

# The kernel's router runs before and after this one, since the host's speed drifts.
speed() {
    local roce_options=-XX:TieredStopAtLevel=4
    expect "speed runs by itself" on gateway test ! -e /run/router.pid
    start_plain_nodes
    finish
    route_both_nodes
    sample_kernel_router
    on gateway await_free_port 988
    keep_roce_router
    await_router
    await_gateway
    sample_rates warm-up 15
    sample_rates router 3
    on gateway stop_roce_router
    sample_kernel_router
    report_rates | tee "$work/speed.md"
}
