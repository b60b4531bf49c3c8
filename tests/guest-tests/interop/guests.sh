# shellcheck shell=bash disable=SC2154 # The suite sets the paths.
# The network and its guests. Nothing forwards IP between the two bridges.
#
#                    bridge "front", 10.77.1.*          bridge "back", 10.77.2.*
#   client guest     eth0 .20   eth1 .21
#   second guest     eth0 .22   eth1 .23  (a client, booted when a case needs it)
#   server guest                                        eth0 .30   eth1 .31
#   gateway guest    eth0 .40                           eth1 .40
#   the host         front0 .10   front1 .110           back0 .10   back1 .110

guests=(client server gateway)
# Those that are booted again after the case, which is quicker than ending a file system.
spent_guests=()
declare -A rails_of=(
    [client]='10.77.1.20 10.77.1.21' [second]='10.77.1.22 10.77.1.23'
    [server]='10.77.2.30 10.77.2.31' [gateway]='10.77.1.40 10.77.2.40'
)
declare -A memory_of=([client]=1024 [second]=1024 [server]=1024 [gateway]=2048)
declare -A host_rails=([front0]=10.77.1.10 [front1]=10.77.1.110 [back0]=10.77.2.10 [back1]=10.77.2.110)

bridge_of() {
    if [[ $1 == 10.77.1.* ]]; then echo front; else echo back; fi
}

make_host_network() {
    local interface guest address
    # The router reads the state of its links here.
    # The new sysfs would hide the control groups, which the tutorial's host needs.
    exec 7</sys/fs/cgroup
    mount -t sysfs sysfs /sys
    mount --no-canonicalize --rbind /proc/self/fd/7 /sys/fs/cgroup
    exec 7<&-
    sysctl -q -w net.ipv4.ip_forward=0
    ip link set lo up
    ip link add front up type bridge
    ip link add back up type bridge
    for interface in "${!host_rails[@]}"; do
        ip link add "$interface" type veth peer "$interface-port"
        ip link set "$interface-port" mtu "$MTU" master "$(bridge_of "${host_rails[$interface]}")"
        # Routes and ARP for rails on one subnet are the router's to set up.
        ip address add "${host_rails[$interface]}/24" dev "$interface"
        ip link set "$interface" mtu "$MTU" up
    done
    for guest in "${!rails_of[@]}"; do
        for address in ${rails_of[$guest]}; do
            ip tuntap add "tap$address" mode tap
            ip link set "tap$address" mtu "$MTU" master "$(bridge_of "$address")" up
        done
    done
    reset_host_network
}

reset_host_network() {
    local interface
    for interface in "${!host_rails[@]}"; do
        cable "$interface" up
        ip link set "$interface" mtu "$MTU"
        ip -6 address flush dev "$interface" scope global
    done
    guest_cable client up
    tc qdisc del dev "$(first_tap client)" root 2>/dev/null || true
}

# cable INTERFACE up|down: the host's interface gains or loses its carrier.
cable() {
    ip link set "$1-port" "$2"
}

first_tap() {
    echo "tap${rails_of[$1]% *}"
}

# slow_cable GUEST: a quarter of a MB reaches its first rail each second, and the rest waits.
slow_cable() {
    tc qdisc add dev "$(first_tap "$1")" root tbf rate 2mbit burst 128k limit 16m
}

# guest_cable GUEST up|down: its first rail passes packets or loses them, and no node is told.
guest_cable() {
    ip link set "$(first_tap "$1")" "$2"
}

start_guests() {
    local guest
    for guest in "${guests[@]}"; do
        start_guest "$guest"
    done
}

start_guest() {
    mkdir -p -- "$work/guests/$1"
    mkfifo -- "$work/guests/$1.jobs"
    keep_guest "$1" &>"$work/guests/$1.log" &
}

# Boots the guest again whenever it ends, unless it never came up.
keep_guest() {
    local share=$work/guests/$1 rails
    read -ra rails <<<"${rails_of[$1]}"
    while true; do
        rm -f -- "$share"/{ready,booted}
        "$in_guest" --cpus 1 --memory "${memory_of[$1]}" --input "$share.jobs" \
            --tap "tap${rails[0]}" --tap "tap${rails[1]}" "$share" 7200 \
            "$here/guest/node" "$work/modules" "$LUSTRE_BUILD" "${rails[@]}" &
        echo $! >"$share/pid"
        wait $! || true
        cat -- "$share/console.log"
        [[ -e $share/booted ]] || break
    done
    touch -- "$share/broken"
}

# Cuts the power, so that no peer is told.
crash_guests() {
    local guest
    for guest; do
        [[ -e $work/guests/$guest/ready ]] || continue
        rm -- "$work/guests/$guest/ready"
        kill -KILL "$(<"$work/guests/$guest/pid")"
    done
}

has_booted() {
    [[ -e $work/guests/$1/ready || -e $work/guests/$1/broken ]]
}

await_guests() {
    local guest
    for guest in "${guests[@]}"; do
        has_booted "$guest" || eventually "the $guest guest has booted" has_booted "$guest"
        expect "the $guest guest boots; see $work/guests/$guest.log" test -e "$work/guests/$guest/ready"
    done
}

# on GUEST COMMAND [ARG]...: runs a program, or a function of guest/*.sh, and passes on its output and status.
on() {
    local share=$work/guests/$1 job=job-$BASHPID-$SRANDOM deadline=$((SECONDS + ${limit:-3 * PATIENCE})) line status
    printf -v line '%q ' "$job" "${@:2}"
    [[ -e $share/ready ]] || failed "the $1 guest is down" || return
    echo "$line" 1<>"$share.jobs"
    until [[ -s $share/$job.status ]]; do
        [[ -e $share/ready ]] || failed "the $1 guest crashed in: ${*:2}" || return
        ((SECONDS < deadline)) || failed "the $1 guest hangs in: ${*:2}" || return
        sleep 0.1
    done
    status=$(<"$share/$job.status")
    cat -- "$share/$job.out"
    cat -- "$share/$job.err" >&2
    rm -f -- "$share/$job".*
    return "$status"
}

# Starts a step that "finish" waits for.
steps=()
meanwhile() {
    "$@" &
    steps+=($!)
}

finish() {
    local step status=0
    for step in "${steps[@]}"; do
        wait "$step" || status=1
    done
    steps=()
    return $status
}

reset_guests() {
    local guest
    steps=()
    for guest in "${guests[@]}"; do
        meanwhile reset_guest "$guest"
    done
    finish
}

# A kernel that cannot stop LNet is quicker booted again.
reset_guest() {
    local limit=$((PATIENCE / 3)) status=0
    if [[ " ${spent_guests[*]} " == *" $1 "* ]]; then
        on "$1" take_log >"$logs/$1.dmesg" || status=1
        crash_guests "$1"
        return $status
    fi
    on "$1" reset_node >"$logs/$1.dmesg" || { crash_guests "$1" && return 1; }
}

save_state() {
    local guest
    for guest in "${guests[@]}"; do
        on "$guest" show_state &>"$logs/$guest.state"
    done
    { ctl export && ctl net show -v 2 && ctl peer show -v 3 && ctl stats show && ss -tan; } &>"$logs/router.state"
}
