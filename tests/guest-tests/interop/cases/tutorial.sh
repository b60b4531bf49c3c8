# shellcheck shell=bash disable=SC2154,SC2034 # It uses and changes what the suite and guests.sh set.
# Runs the commands of the manual's tutorial. The router is the deb, on a clean Debian host that shares this network.

add_case tutorial "the commands of the tutorial, from the deb under systemd to a mounted client" tutorial

# Saves each block of commands as $logs/NUMBER.HOST.
split_tutorial() {
    awk -v logs="$logs" '
        /^On the [a-z]+:$/ { host = substr($3, 1, length($3) - 1) }
        /^```$/ { file = "" }
        file { print > file }
        /^```sh$/ { file = sprintf("%s/%02d.%s", logs, ++count, host) }' "$root/docs/tutorial.md"
}

# The reader has one shell on the router, so what an earlier block has exported still holds.
run_block() {
    if [[ $1 == *.router ]]; then
        inside 1 bash -ex -c "cd /packages; $(cat "$logs"/*.exports 2>/dev/null || true)
            $(<"$1")"
        grep '^export ' "$1" >"$1.exports" || true
    else
        on "${1##*.}" bash -ex -c "$(<"$1")"
    fi
}

tutorial() {
    local block
    { has_servers && [[ -n ${LNET_DEB:-} && -d $base ]]; } || exit "$NOT_APPLICABLE"
    spent_guests=(client server)
    start_node client 'tcp(eth0)'
    start_node server 'tcp1(eth0)'
    boot_container 1 --bind-ro "$LNET_DEB:/packages/${LNET_DEB##*/}"
    finish
    meanwhile on server start_targets 10.77.2.30@tcp1 demo
    meanwhile on client load_client
    finish

    split_tutorial
    for block in "$logs"/[0-9][0-9].*; do
        run_block "$block" | tee -a "$logs/output"
    done
    expect "the router has seen the data" grep -q 'write_bytes: 16777216' "$logs/output"
    expect "the doctor is content" grep -q 'doctor: nothing is wrong' "$logs/output"
}
