# shellcheck shell=bash disable=SC2154 # The suite sets the paths.
# The network and its guests. Nothing forwards IP between the two bridges.
#
#                    bridge "front", 10.77.1.*          bridge "back", 10.77.2.*
#   client guest     eth0 .20   eth1 .21
#   server guest                                        eth0 .30   eth1 .31
#   gateway guest    eth0 .40                           eth1 .40
#   the host         front0 .10   front1 .110           back0 .10   back1 .110

guests=(client server gateway)
declare -A rails_of=([client]='10.77.1.20 10.77.1.21' [server]='10.77.2.30 10.77.2.31' [gateway]='10.77.1.40 10.77.2.40')
declare -A memory_of=([client]=1024 [server]=1024 [gateway]=2048)
declare -A host_rails=([front0]=10.77.1.10 [front1]=10.77.1.110 [back0]=10.77.2.10 [back1]=10.77.2.110)

bridge_of() {
    if [[ $1 == 10.77.1.* ]]; then echo front; else echo back; fi
}

make_host_network() {
    local interface guest address
    # The router reads the state of its links here.
    mount -t sysfs sysfs /sys
    sysctl -q -w net.ipv4.ip_forward=0
    ip link set lo up
    ip link add front up type bridge
    ip link add back up type bridge
    for interface in "${!host_rails[@]}"; do
        ip link add "$interface" type veth peer "$interface-port"
        ip link set "$interface-port" mtu "$MTU" master "$(bridge_of "${host_rails[$interface]}")"
        raise_rail "$interface" "${host_rails[$interface]}"
    done
    for guest in "${guests[@]}"; do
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
}

# cable INTERFACE up|down: the host's interface gains or loses its carrier.
cable() {
    ip link set "$1-port" "$2"
}

start_guests() {
    local guest
    for guest in "${guests[@]}"; do
        mkdir -p -- "$work/guests/$guest"
        mkfifo -- "$work/guests/$guest.jobs"
        keep_guest "$guest" &>"$work/guests/$guest.log" &
    done
}

# Boots the guest again whenever it ends, unless it never came up.
keep_guest() {
    local share=$work/guests/$1 rails
    read -ra rails <<<"${rails_of[$1]}"
    while true; do
        rm -f -- "$share"/{ready,booted}
        "$in_guest" --cpus 1 --memory "${memory_of[$1]}" --input "$share.jobs" \
            --tap "tap${rails[0]}" --tap "tap${rails[1]}" "$share" 7200 \
            "$here/guest/node" "$work/modules" "$LUSTRE_BUILD/lnet/utils" "${rails[@]}" &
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
    local limit=$((PATIENCE / 3))
    on "$1" reset_node >"$logs/$1.dmesg" || { crash_guests "$1" && return 1; }
}

save_state() {
    local guest
    for guest in "${guests[@]}"; do
        on "$guest" show_state &>"$logs/$guest.state"
    done
    { ctl export && ctl net show -v 2 && ctl peer show -v 3 && ctl stats show && ss -tan; } &>"$logs/router.state"
}
