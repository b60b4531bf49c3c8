# shellcheck shell=bash disable=SC2034 # Lustre's script reads the variables.
# What sanity-lnet.sh needs of Lustre's test framework. Results go to descriptor 3.
# shellcheck source-path=SCRIPTDIR source=node.sh
source "$SHIMS/../node.sh"

readonly SKIPPED=77
export PATH=$SHIMS:$PATH
LNETCTL=lnetctl LCTL=lctl LUSTRE_RMMOD=lustre_rmmod LSTSH=lst.sh LNETLND=socklnd/ksocklnd NETTYPE=tcp
TMP=/run/tmp TESTSUITE=sanity-lnet HOSTNAME=local VERBOSE=false FORCE_LARGE_NID=false LNET_CONFIG_INIT_OPT=--all
# Every node is this router, so no test is left out for a version.
MDS1_VERSION=1 LINUX_VERSION_CODE=1

for unneeded in init_test_env init_logging build_test_filter cleanupall complete_test exit_status stack_trap verify_yaml_available; do
    eval "$unneeded() { :; }"
done

version_code() { echo 0; }
is_mounted() { false; }
log() { echo "$*"; }
ip_is_v4() { [[ $1 =~ ^[0-9]+(\.[0-9]+){3}$ ]]; }
ip_is_v6() { [[ $1 == *:*:* ]]; }
comma_list() { echo "$*" | tr ' ' ,; }
remote_nodes_list() { echo node21,node22,node23; }
all_nodes() { echo local,node21,node22,node23; }
always_except() { ALWAYS_EXCEPT+=" ${*:2} "; }
do_lnetctl() { echo "lnetctl $*" && lnetctl "$@"; }
do_lctl() { lctl "$@"; }
module_loaded() { is_loaded "$1"; }
unload_modules() { unload; }
unload_modules_local() { unload; }

error() {
    echo "$*" | tee "$TMP/reason"
    exit 1
}

skip() {
    echo "$*" | tee "$TMP/reason"
    exit $SKIPPED
}

skip_env() { skip "$@"; }

load_module() {
    if [[ $1 == */lnet_selftest ]]; then lnetctl set selftest 1; else load "${1##*/}" "${@:2}"; fi
}

load_lnet() {
    load lnet "${@/#config_on_load=1/}"
    load ksocklnd
    [[ $1 != config_on_load=1 ]] || lnetctl lnet configure --all
}

lnet_if_list() {
    lnetctl net show | awk '$1 == "0:" && !seen[$2]++ { print $2 }' | xargs
}

verify_compare_yaml() {
    /usr/bin/python3 -c 'import sys, yaml; one, other = map(yaml.safe_load, map(open, sys.argv[1:])); sys.exit(one != other)' "$@"
}

on_node() {
    if [[ $1 == local ]]; then NODE=$1 "${@:2}"; else NODE=$1 ip netns exec "$@"; fi
}

# The tests quote their commands for a remote shell that starts another.
do_node() {
    eval "on_node $1 bash -c \"${*:2}\""
}

do_nodes() {
    local node status=0
    for node in ${1//,/ }; do
        do_node "$node" "${@:2}" || status=$?
    done
    return $status
}

do_nodesv() { do_nodes "$@"; }

do_rpc_nodes() {
    local node
    [[ $1 != --quiet ]] || shift
    for node in ${1//,/ }; do
        on_node "$node" bash -c "source $LUSTRE/tests/test-framework.sh; ${*:2}" || return
    done
}

# wait_update NODE COMMAND EXPECTED SECONDS
wait_update() {
    local deadline=$((SECONDS + ${4:-90}))
    until [[ $(do_node "$1" "$2") == "$3" ]]; do
        ((SECONDS < deadline)) || return 1
        sleep 0.3
    done
}

# Each test starts with no module loaded, whatever the one before it left.
run_one() {
    local testnum=$1
    do_nodes "$(all_nodes)" lustre_rmmod
    cleanup_netns
    # These few count on the LNet that an earlier test has left running.
    [[ $(declare -f "test_$1") != *define_global_yaml* ]] || configure_dlc
    "test_$1" || error "it returned $?"
}

run_test() {
    local result=pass started=$SECONDS status=0
    [[ -z $ONLY || " $ONLY " == *" $1 "* ]] || return 0
    echo "$2" >"$TMP/reason"
    if [[ -z $ONLY && " $EXPLAINED " == *" $1 "* ]]; then
        result=explained
    elif [[ $ALWAYS_EXCEPT == *" $1 "* ]]; then
        result=skipped
    else
        (TESTNAME=test_$1 && export TESTNAME && run_one "$1") &>"$LOGS/test_$1.log" 3>&- || status=$?
        if ((status == SKIPPED)); then result=skipped; elif ((status != 0)); then result=FAIL; fi
    fi
    printf '%-4s %-9s %3d s  %s\n' "$1" $result $((SECONDS - started)) "$(head -n 1 "$TMP/reason")" >&3
}
