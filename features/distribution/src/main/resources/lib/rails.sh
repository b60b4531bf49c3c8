# shellcheck shell=bash
# Keeps CAP_NET_ADMIN away from the router, which talks to the network, in a helper that can only set up rails.

has_ambient_net_admin() {
    local key mask cap_net_admin=12
    while read -r key mask; do
        [[ $key != CapAmb: ]] || return $((!(16#$mask >> cap_net_admin & 1)))
    done </proc/self/status
    return 1
}

# Runs the lnetctl $1 for each line of addresses, until the router closes the pipe.
serve_rails() {
    local addresses
    while read -r addresses; do
        if [[ $addresses =~ ^[0-9a-f.:,]+$ ]]; then
            "$1" setup-mrrouting --address="$addresses" </dev/null || true
        fi
    done
}

# If an ordinary user has the capability: starts the helper with the lnetctl $1, and runs the rest of the arguments in
# place of this shell, without the capability and with the pipe to the helper as descriptor LNET_RAIL_HELPER.
split_off_rail_helper() {
    if ((EUID == 0)) || ! has_ambient_net_admin; then
        return
    fi
    command -v setpriv >/dev/null || fail "found no setpriv, which drops CAP_NET_ADMIN. Install util-linux."
    exec 8> >(cd / && serve_rails "$1")
    LNET_RAIL_HELPER=8 exec setpriv --inh-caps=-net_admin --ambient-caps=-net_admin -- "${@:2}"
}
