# shellcheck shell=bash disable=SC2154 # The launcher sets home and data.
# The JDK's ahead-of-time cache of the classes that a start loads. It fits one distribution, one JDK and one set of options.

# Changes whenever a file of the distribution or of the instance's etc/ does.
origin_of_karaf() {
    find -L "$home/etc" "$home/system" "$data/etc" -type f -printf '%p %s %T@\n' | LC_ALL=C sort | cksum
}

start_cache_file() {
    local key
    key=$({ echo "$1 ${LNET_JAVA_OPTS:-}" && find -L "$home/lib" "$JAVA_HOME/lib/modules" -type f -printf '%p %s %T@\n'; } |
        LC_ALL=C sort | cksum)
    printf '%s\n' "$data/start-cache/${key%% *}.aot"
}

# Starts a router of its own on loopback, and stops it once it is ready. The arguments are more JVM options.
trial_start() {
    local line log pid
    exec {log}< <(
        unset NOTIFY_SOCKET WATCHDOG_USEC
        LNET_DATA=$trial LNET_JAVA_OPTS="${LNET_JAVA_OPTS:-} $*" \
            exec nice -n 19 "$home/bin/lnet-router" --config "$trial/lnet.conf" 2>&1
    )
    pid=$!
    while read -r line; do
        [[ $line != *'LNet router ready'* ]] || kill "$pid"
    done <&"$log"
}

make_start_cache() {
    local cache trial=$data/start-cache/new port=$((20000 + RANDOM % 10000))
    (umask 077 && mkdir -p -- "$data"/{etc,start-cache}) || fail "cannot write to $data."
    cache=$(start_cache_file "$(origin_of_karaf)")
    exec 7>>"$data/start-cache/lock"
    flock 7
    [[ ! -e $cache ]] || return 0
    rm -rf -- "$trial" "$data"/start-cache/*.aot
    mkdir -p -- "$trial/etc"
    [[ ! -e $data/etc/jvm.options ]] || cp -- "$data/etc/jvm.options" "$trial/etc/"
    cat >"$trial/lnet.conf" <<EOF
net:
  - {net type: tcp, local NI(s): [{nid: 127.0.0.1@tcp}]}
  - {net type: o2ib, local NI(s): [{nid: 127.0.0.1@o2ib, lnd tunables: {provider: iwarp, service: $((port + 1))}}]}
routing: {enable: 1}
global: {accept_port: $port, skip_mr_route_setup: 1}
EOF
    # Only a first start resolves Karaf's features, and the JVM would compile that code at every start that it taught.
    trial_start
    # The options are split at spaces, which a path may have.
    (cd "$trial" && trial_start -XX:AOTCacheOutput=new.aot)
    [[ -s $trial/new.aot ]] || fail "the JDK made no start cache. The router starts without one, a little slower."
    sync -- "$trial/new.aot"
    mv -- "$trial/new.aot" "$cache"
    rm -rf -- "$trial"
}
