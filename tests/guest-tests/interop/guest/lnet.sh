# shellcheck shell=bash disable=SC2154 # The script "node" sets the paths and addresses.
# In a guest: its interfaces and its kernel LNet.

# Each interface answers for its own address only and sends by itself, as rails on one subnet must.
raise_rail() {
    local interface=$1 address=$2 table=$((${2##*.} + 1000 * $(cut -d. -f3 <<<"$2")))
    sysctl -q -w net.ipv4.conf.{all,"$interface"}.{arp_ignore=1,arp_announce=2,rp_filter=0}
    [[ -n $(ip rule list from "$address") ]] ||
        printf 'rule add from %s %s\n' "$address" blackhole "$address" "table $table" | ip -batch -
    ip -batch - <<EOF
address replace $address/24 dev $interface
link set $interface mtu $MTU up
route replace ${address%.*}.0/24 dev $interface table $table
EOF
}

# rail INTERFACE up|down
rail() {
    if [[ $2 == up ]]; then raise_rail "$1" "${address_of[$1]}"; else ip link set "$1" down; fi
}

# add_rdma siw|rxe INTERFACE
add_rdma() {
    if [[ $1 == rxe ]]; then
        is_loaded rdma_rxe || modprobe -a crc32_generic rdma_rxe rdma_ucm
    elif ! is_loaded siw; then
        modprobe -a crc32c_generic libcrc32c
        insmod "$modules/siw.ko"
    fi
    [[ -d /sys/class/infiniband/$1_$2 ]] || rdma link add "$1_$2" type "$1" netdev "$2"
}

is_loaded() {
    [[ -d /sys/module/$1 ]]
}

unload() {
    local module
    for module; do
        ! is_loaded "$module" || rmmod "$module"
    done
}

# load MODULE OPTIONS: loading is slow, so a module stays for as long as its options do.
load() {
    if ! is_loaded "$1" || [[ $(<"/run/$1.options") != "$2" ]]; then
        [[ $1 != lnet ]] || unload ko2iblnd ksocklnd
        unload "$1"
        insmod "$modules/$1.ko" "$2"
        echo "$2" >"/run/$1.options"
    fi
}

# load_lnet [MODULE.OPTION=VALUE]...
load_lnet() {
    local option module
    # That is the default of Lustre 2.17. With the 50 s of 2.15, two guests on a busy host time each other out.
    local -A options=([lnet]=lnet_transaction_timeout=150)
    for option; do
        options[${option%%.*}]+=" ${option#*.}"
    done
    for module in lnet ksocklnd ko2iblnd; do
        load $module "${options[$module]:-}"
    done
    echo +neterror >/sys/kernel/debug/lnet/printk
}

# Routes between eth0 and eth1 on siw. Only a router that module options set up forwards without a delay.
start_kernel_router() {
    add_rdma siw eth1
    load_lnet "lnet.networks=$1(eth0),$2(eth1)" lnet.forwarding=enabled \
        lnet.{tiny,small}_router_buffers=512 lnet.large_router_buffers=256
    lnetctl lnet configure --all
}

# start_lnet siw|rxe NETWORKS [MODULE.OPTION=VALUE]...: NETWORKS is such as 'tcp(eth0,eth1) o2ib(eth1)'.
start_lnet() {
    local driver=$1 networks=$2 network interface
    load_lnet "${@:3}"
    check_gateways_every 3
    lnetctl lnet configure
    for network in $networks; do
        for interface in eth0 eth1; do
            [[ $network == *$interface* ]] || continue
            [[ $network != o2ib* ]] || add_rdma "$driver" $interface
            lnetctl net add --net "${network%(*}" --if $interface --skip-mr-route-setup
        done
    done
    insmod "$modules/lnet_selftest.ko" "rpc_timeout=$((PATIENCE / 2))"
}

start_ipv6_lnet() {
    ip address add "${1%@*}/64" dev eth0 nodad
    start_lnet siw ''
    lnetctl net add --nid "$1" --skip-mr-route-setup
}

check_gateways_every() {
    echo "$1" >/sys/module/lnet/parameters/alive_router_check_interval
}

# The node's own connections on the rail end at once. Their timeout would take its gateway down at some later moment.
lose_second_rail() {
    rail eth1 down
    ss -Ktn src "${address_of[eth1]}" >/dev/null
}

# Lustre 2.15 panics if this overtakes the thread that frees its last o2ib connection, so it gives way to every thread.
stop_lnet() {
    unload lnet_selftest
    ! is_loaded lnet || chrt --idle 0 lnetctl lnet unconfigure
}

# Undoes what a case did, and prints the kernel's log.
reset_node() {
    local device
    if is_loaded lnet; then
        ! is_loaded sch_plug || tc qdisc del dev eth0 root 2>/dev/null || true
        [[ $(</sys/class/net/eth1/operstate) != down ]] || rail eth1 up
        stop_lnet
        ip -6 address flush scope global
    fi
    if [[ ! -e /run/router.pid ]]; then
        for device in /sys/class/infiniband/*; do
            [[ ! -e $device ]] || rdma link delete "${device##*/}"
        done
    fi
    take_log
}

# Prints and clears the kernel's log, and fails if it tells of a bug.
take_log() {
    local log
    log=$(dmesg --read-clear)
    echo "$log"
    [[ ! $log =~ LBUG|ASSERTION|Oops|BUG: ]] || failed "the kernel's log has '${BASH_REMATCH[0]}'"
}

show_state() {
    is_loaded lnet || return 0
    lnetctl export || true
    lnetctl net show -v 3 && lnetctl peer show -v 3 && lnetctl route show -v && lnetctl stats show
    ss -tan
}

# hold_packets ADDRESS: nothing leaves eth0 until dial_and_release.
hold_packets() {
    pin_neighbour "$1" eth0
    tc qdisc add dev eth0 root plug limit 1000000
}

dial_and_release() {
    answers "$1" &
    eventually "this node dials $1" is_dialling "$1"
    tc qdisc change dev eth0 root plug release_indefinite
    # Lustre 2.15 may expire a message that waits for a connection at any moment.
    wait $! || expect "$1 answers a second ping" answers "$1"
    tc qdisc del dev eth0 root
}

answers() {
    [[ $(lnetctl ping --timeout 20 "$@" 2>&1) == *'primary nid'* ]]
}

answers_often() {
    local count
    for ((count = 0; count < $1; count++)); do
        answers "${@:2}"
    done
}

is_silent() {
    [[ $(lnetctl ping --timeout 2 "$1" 2>&1) == *errno* ]]
}

route_state() {
    lnetctl route show -v --gateway "$1" | awk '$1 == "state:" { print $2 }'
}

route_is() {
    [[ $(route_state "$2") == "$1" ]]
}

# await_route up|down GATEWAY
await_route() {
    eventually "the route through $2 is $1" route_is "$@"
}

peer_is() {
    [[ $(lnetctl peer show --nid "$2" | value_for_nid "$2" state) == "$1" ]]
}

# await_peer up|down NID
await_peer() {
    eventually "$2 is seen as $1" peer_is "$@"
}

has_forgotten() {
    local shown
    shown=$(lnetctl peer show) && [[ $shown != *" $1"* ]]
}

await_forgotten() {
    eventually "$1 is forgotten" has_forgotten "$1"
}

await_answer() {
    eventually "${*: -1} answers" answers "$@"
}

is_port_free() {
    [[ -z $(ss -Htan "sport = $1") ]]
}

# Closed connections keep a port from the other kind of router for a minute.
await_free_port() {
    eventually "port $1 is free" is_port_free "$1"
}

# add_routes NET HOPS GATEWAY...
add_routes() {
    local gateway
    for gateway in "${@:3}"; do
        lnetctl route add --net "$1" --hop "$2" --gateway "$gateway"
    done
}

# start_roce_router COMMAND...: this project's router, where it needs the guest's RDMA device.
start_roce_router() {
    add_rdma rxe eth1
    "$@" &>/share/router.log &
    echo $! >/run/router.pid
}

stop_roce_router() {
    [[ -e /run/router.pid ]] || return 0
    kill "$(</run/router.pid)"
    tail --pid="$(</run/router.pid)" -f /dev/null
    kill "$(</run/relay.pid)"
    rm /run/router.pid
}

# relay PORT SOCKET
relay() {
    socat -t 3600 "TCP-LISTEN:$1,fork,reuseaddr" "UNIX-CONNECT:$2" &>/dev/null &
    echo $! >/run/relay.pid
}
