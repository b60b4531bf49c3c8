# shellcheck shell=bash
# The node NODE as Lustre's tests see it. Its "modules" are files of options, and its LNet is a router's process.

state=/run/nodes/$NODE
export LNET_DATA=$state/data

is_loaded() {
    [[ -e $state/$1.options ]]
}

is_running() {
    [[ -e $state/pid ]]
}

# load MODULE [OPTION]...
load() {
    local option parameters=/sys/module/$1/parameters
    ! is_loaded "$1" || return 0
    mkdir -p "$state"
    echo "${@:2}" >"$state/$1.options"
    [[ $NODE == local ]] || return 0
    mkdir -p "$parameters"
    # The defaults that the tests look up.
    for option in accept_port=988 alive_router_check_interval=60 router_ping_timeout=50 lnet_numa_range=0 \
        peer_timeout=180 tos=-1 skip_mr_route_setup=0 $(<"$state/$1.options"); do
        [[ ! $option =~ ^([a-z_]+)=(.*) ]] || echo "${BASH_REMATCH[2]}" >"$parameters/${BASH_REMATCH[1]}"
    done
}

# Without --all the kernel ignores the options that name nets. With it, and none of them, it takes tcp.
options_of_lnet() {
    local options
    options=$(<"$state/lnet.options")
    if [[ $1 != --all ]]; then
        sed -E 's/\b(networks|ip2nets|routes)=("[^"]*"|[^ ]*)//g' <<<"$options"
    elif [[ $options =~ (networks|ip2nets)=\"?[a-z] ]]; then
        echo "$options"
    else
        echo "$options networks=tcp"
    fi
}

# start [--all]
start() {
    local pid
    ! is_running || return 0
    is_loaded lnet || return
    printf 'options %s\n' "lnet $(options_of_lnet "${1:-}")" "ksocklnd $(cat "$state/ksocklnd.options")" >"$state/lnet.conf"
    mkdir -p "$LNET_DATA"
    ln -sfn ../../cache/start-cache "$LNET_DATA/start-cache"
    rm -rf "$LNET_DATA/state"
    : >"$state/log"
    "$DIST/bin/lnet-router" --config "$state/lnet.conf" &>"$state/log" 3>&- </dev/null &
    pid=$!
    until grep -q 'LNet router ready' "$state/log"; do
        kill -0 $pid 2>/dev/null || { cat "$state/log" >&2 && return 1; }
        sleep 0.05
    done
    echo $pid >"$state/pid"
}

# The kernel tells nobody when its LNet goes, and the tests count on that.
stop() {
    is_running || return 0
    kill -KILL "$(<"$state/pid")"
    flock "$LNET_DATA/lock" true
    cat "$state/log" >>"$LOGS/${TESTNAME:-setup}.$NODE.log"
    rm "$state/pid"
}

unload() {
    stop
    rm -f "$state"/*.options
}
