# shellcheck shell=bash
# What the host and the guests share.

# Far above the usual time of any one step, for a busy host.
readonly PATIENCE=${INTEROP_PATIENCE:-240}
# An emulated guest pays by the packet.
# shellcheck disable=SC2034
readonly MTU=9000
# What a file system needs beside LNet, in the order of loading. The module "lustre" comes last.
# shellcheck disable=SC2034
readonly FS_MODULES=(obdclass ptlrpc fld fid ec lmv osc lov mdc mgc) \
    SERVER_MODULES=(lfsck lquota osd_wbcfs mgs mdd mdt lod ofd osp)
# The size of a file of data, and of a tree of small files.
# shellcheck disable=SC2034
readonly DATA_MIB=32 TREE_FILES=40

say() {
    printf '%(%T)T %s\n' -1 "$*" >&2
}

failed() {
    say "FAILED: $*"
    return 1
}

# expect WHAT COMMAND...
expect() {
    "${@:2}" || failed "expected that $1"
}

# eventually WHAT COMMAND...
eventually() {
    local deadline=$((SECONDS + PATIENCE))
    say "waiting until $1"
    until "${@:2}"; do
        ((SECONDS < deadline)) || failed "waited $PATIENCE s in vain until $1" || return
        sleep 1
    done
}

# Prints the sum of the values of a key in the YAML on standard input, and fails if there is none.
total() {
    awk -v key="$1:" '$1 == key { sum += $2; found = 1 } END { if (!found) exit 1; printf "%.0f\n", sum }' ||
        failed "found no $1"
}

# Prints the first value of the key $2 that follows the NID $1 in the YAML on standard input.
value_for_nid() {
    awk -v nid="$1" -v key="$2:" '
        /- +nid: / { inside = $NF == nid }
        inside && !done && index($0, " " key " ") { print $NF; done = 1 }'
}

is_dialling() {
    [[ -n $(ss -Htn state syn-sent dst "${1%@*}") ]]
}

# pin_neighbour ADDRESS INTERFACE: ARP will not ask for it again.
pin_neighbour() {
    eventually "$1 answers" busybox ping -q -c 1 -I "$2" "$1" >/dev/null
    ip neighbour change "$1" dev "$2" nud permanent
}
