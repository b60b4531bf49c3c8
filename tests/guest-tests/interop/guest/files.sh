# shellcheck shell=bash disable=SC2154 # The script "node" sets the paths.
# In a guest: a Lustre file system whose targets are in the server's memory.

readonly FS_NAME=interop MOUNT=/mnt/lustre PAGES_PER_MIB=256
# What the server's memory is sure to hold.
readonly MOST_COPIES=12

# load_modules NAME...
load_modules() {
    local module
    # A fresh server adds threads too slowly to serve 8 reads at once.
    local -A options=([ofd]=oss_num_threads=12)
    modprobe crc-t10dif
    for module; do
        insmod "$modules/$module.ko" "${options[$module]:-}"
    done
}

# mount_target MDT|OST MGS_NID NAME: such a target is not formatted, and takes its settings from the environment.
mount_target() {
    mkdir -p "/mnt/$1"
    LUSTRE=$build/lustre OSD_WBC_FSNAME=$3 OSD_WBC_MGS_NID=$2 OSD_WBC_INDEX=0 OSD_WBC_TGT_TYPE=$1 \
        OSD_WBC_PRIMARY_MDT=1 mount.lustre lustre-wbcfs "/mnt/$1"
}

# start_targets MGS_NID [NAME]
start_targets() {
    load_modules "${FS_MODULES[@]}" "${SERVER_MODULES[@]}" lustre
    mount_target MDT "$1" "${2:-$FS_NAME}"
    mount_target OST "$1" "${2:-$FS_NAME}"
    # A client learns the largest RPC when it connects.
    lctl set_param 'mdt.*.identity_upcall=NONE' 'obdfilter.*.brw_size=16'
}

load_client() {
    # As Lustre's package would, so that "mount -t lustre" finds it.
    printf '#!/bin/sh\nPATH=%s exec mount.lustre "$@"\n' "$PATH" >/sbin/mount.lustre
    chmod +x /sbin/mount.lustre
    load_modules "${FS_MODULES[@]}" lustre
}

# mount_client MGS_NID
mount_client() {
    await_answer "$1"
    mkdir -p $MOUNT
    mount.lustre "$1:/$FS_NAME" $MOUNT
    eventually "the OST is connected" has_connected
}

has_connected() {
    [[ $(lctl get_param -n 'osc.*.ost_server_uuid') =~ FULL|IDLE ]]
}

# use_rpcs MIB
use_rpcs() {
    lctl set_param "osc.*.max_pages_per_rpc=$(($1 * PAGES_PER_MIB))" 'osc.*.rpc_stats=0' >/dev/null
}

# expect_rpcs read|write MIB FILES: since use_rpcs, that many files of data have moved, in RPCs of that size only.
# Those of up to 16 pages are the small files'.
expect_rpcs() {
    local seen wanted="$(($3 * DATA_MIB / $2)) of $(($2 * PAGES_PER_MIB)) pages"
    seen=$(lctl get_param -n 'osc.*.rpc_stats' | awk -v way="$1" '
        /^pages per rpc/ { inside = 1; next }
        !NF { inside = 0 }
        inside && $1 + 0 > 16 && (count = way == "read" ? $2 : $6) { print count " of " $1 + 0 " pages" }')
    say "$1 RPCs: $seen"
    expect "the $1 RPCs are $wanted, not ${seen:-none}" test "$seen" = "$wanted"
}

# write_data NAME RPC_MIB [repeat]: prints the checksum, and how many times it wrote the data. With "repeat" it writes
# further copies until stop_repeating. Direct I/O passes the client's cache by, and fills every RPC.
write_data() {
    local count=0
    head -c "${DATA_MIB}M" /dev/urandom >/run/data
    mkdir "$MOUNT/$1"
    use_rpcs "$2"
    [[ -z ${3:-} ]] || touch /run/repeat
    while ((count == 0)) || [[ -e /run/repeat ]]; do
        dd if=/run/data of="$MOUNT/$1/$((count++ % MOST_COPIES))" bs="${DATA_MIB}M" oflag=direct status=none
    done
    expect_rpcs write "$2" $count
    echo "$(md5sum </run/data | cut -c -32) $count"
}

# read_data NAME RPC_MIB [repeat]: reads every copy, and prints the checksum that they share and how many it read.
read_data() {
    local count=0 copies=("$MOUNT/$1"/*)
    use_rpcs "$2"
    [[ -z ${3:-} ]] || touch /run/repeat
    while ((count < ${#copies[@]})) || [[ -e /run/repeat ]]; do
        dd if="${copies[count % ${#copies[@]}]}" bs="${DATA_MIB}M" iflag=direct status=none | md5sum
        count=$((count + 1))
    done >/run/sums
    expect_rpcs read "$2" $count
    expect "all copies are alike" test "$(sort -u /run/sums | wc -l)" = 1
    echo "$(head -c 32 /run/sums) $count"
}

# as_job NAME COMMAND...
as_job() {
    lctl set_param jobid_var=JOB >/dev/null
    JOB=$1 "${@:2}"
}

await_repeating() {
    eventually "the data is moving" test -e /run/repeat
}

stop_repeating() {
    rm /run/repeat
}

# Prints one checksum for the names and contents of the files in a directory.
tree_sum() {
    (cd "$1" && find . -type f -exec md5sum {} + | sort | md5sum)
}

# write_tree NAME: prints the checksum of the original. Sizes run from a few bytes to about 48 KiB.
write_tree() {
    local file text
    text=$(head -c 48K /dev/urandom | base64)
    rm -rf /run/tree
    mkdir -p /run/tree/{0,1}/{0,1}
    for ((file = 0; file < TREE_FILES; file++)); do
        echo "${text:file:file ** 3 * 49152 / TREE_FILES ** 3}" >"/run/tree/$((file % 2))/$((file / 2 % 2))/$file"
    done
    mkdir "$MOUNT/$1"
    tar -C /run/tree -c . | tar -C "$MOUNT/$1" -x --touch --no-same-owner
    sync --file-system "$MOUNT/$1"
    tree_sum /run/tree
}

read_tree() {
    tree_sum "$MOUNT/$1"
}

remove_data() {
    rm -r "${MOUNT:?}/$1"
}

# Lustre repeats an RPC that is lost or damaged, so only the log tells of it.
expect_clean_log() {
    ! dmesg | grep -iE 'evict|bad .*checksum|timed out|was lost' >&2 || failed "Lustre logged the trouble above"
}

expect_not_evicted() {
    local states
    states=$(lctl get_param -n {mdc,osc}.'*.state')
    [[ $states == *FULL* && $states != *EVICTED* ]] || failed "this client was evicted: ${states//$'\n'/ }"
}

# start_reading NAME: asks for Lustre's usual 8 RPCs of 4 MiB at once, and returns when the data has begun to come.
start_reading() {
    local before
    use_rpcs 4
    before=$(received_bytes)
    dd if="$MOUNT/$1/0" of=/dev/null bs="${DATA_MIB}M" iflag=direct &>/dev/null &
    eventually "the first MiB has come" has_received_bytes $((before + (1 << 20)))
}

received_bytes() {
    lnetctl stats show | total recv_length
}

has_received_bytes() {
    (($(received_bytes) >= $1))
}

# On the server: how many RPCs wait for their data to arrive.
bulks_under_way() {
    { grep -sl target_bulk_io /proc/[0-9]*/wchan || true; } | wc -l
}

has_bulks() {
    local count
    count=$(bulks_under_way)
    say "$count reads are under way"
    ((count >= $1))
}

# A thread that happens to be awake shows no wait, so this looks more than once.
expect_bulks() {
    has_bulks "$1" || has_bulks "$1" || has_bulks "$1" || failed "expected that $1 reads are under way"
}

make_directory() {
    mkdir "$MOUNT/$1"
}

# time_mkdirs DIRECTORY SECONDS: prints when each began and how long it took, in milliseconds.
time_mkdirs() {
    local first=${EPOCHREALTIME/./} began
    while began=${EPOCHREALTIME/./} && ((began - first < $2 * 1000000)); do
        mkdir "$MOUNT/$1/$began"
        echo "$(((began - first) / 1000)) $(((${EPOCHREALTIME/./} - began) / 1000))"
        sleep 0.2
    done
}

# timed COMMAND...: notes how long it took, in milliseconds.
timed() {
    local began=${EPOCHREALTIME/./}
    "$@" || return
    echo $(((${EPOCHREALTIME/./} - began) / 1000)) >>/run/times
}

# Writes new data and reads it back.
keep_checking() {
    while [[ -e /run/checking ]]; do
        head -c 1M /dev/urandom >/run/written
        timed dd if=/run/written of="$MOUNT/$1" bs=1M oflag=direct conv=notrunc status=none || return
        timed dd if="$MOUNT/$1" of=/run/read bs=1M iflag=direct status=none || return
        cmp /run/written /run/read || return
    done
}

# Each write makes the server call back the lock that the stat before it has taken. A shell would leave long gaps between them.
keep_locking() {
    python3 -u - "$MOUNT/$1" >>/run/times <<'PYTHON'
import mmap, os, sys, time
file, block = os.open(sys.argv[1], os.O_CREAT | os.O_WRONLY | os.O_DIRECT), mmap.mmap(-1, 65536)
while os.path.exists("/run/checking"):
    began = time.monotonic()
    os.fstat(file)
    os.pwrite(file, block, 0)
    print(round((time.monotonic() - began) * 1000))
PYTHON
}

# start_checking NAME keep_checking|keep_locking: writes to a file, past the cache, until stop_checking.
start_checking() {
    touch /run/checking /run/times
    if "$2" "$1"; then touch /run/checked; else touch /run/check-failed; fi &>/run/check.log &
}

has_checked() {
    [[ -e /run/check-failed ]] || (($(wc -l </run/times) >= $1))
}

await_checks() {
    eventually "more data has been checked" has_checked $(($(wc -l </run/times) + 10))
}

has_stopped_checking() {
    [[ -e /run/checked || -e /run/check-failed ]]
}

# Prints the time of each write and read.
stop_checking() {
    rm /run/checking
    eventually "the last check has ended" has_stopped_checking
    expect "no write or read fails or differs: $(</run/check.log)" test -e /run/checked
    cat /run/times
}
