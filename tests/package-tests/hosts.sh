# shellcheck shell=bash disable=SC2154 # The scenario sets work.
# Clean Debian hosts under systemd, numbered from 1. Each has the interfaces front and back.

base=${XDG_CACHE_HOME:-$HOME/.cache}/lnet-router/debian-root
container_pids=()
run_id=$SRANDOM

# Python and SSH are for Ansible.
make_base_root() {
    [[ ! -d $base ]] || return 0
    mkdir -p -- "${base%/*}"
    rm -rf -- "$base.new"
    debootstrap --variant=minbase --include=systemd,python3,python3-apt,openssh-server,rpm,xz-utils bookworm "$base.new" >/dev/null
    # The hosts have no network, so apt must not try to fetch what a package recommends.
    rm -f -- "$base".new/var/lib/apt/lists/*_*
    mv -- "$base.new" "$base"
}

make_network() {
    mount -t tmpfs tmpfs /run
    ip link set lo up
    ip link add front up type bridge
    ip link add back up type bridge
    ip address add 10.79.1.100/24 dev front
    ip address add 10.79.2.100/24 dev back
    ssh-keygen -q -t ed25519 -N '' -f "$work/key"
}

root_of() {
    echo "$work/host$1"
}

systemd_of() {
    pgrep --parent "${container_pids[$1]}" --exact systemd
}

inside() {
    nsenter --target "$(systemd_of "$1")" --mount --pid --net --uts --ipc --root --wd -- \
        env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root "${@:2}"
}

# plug HOST BRIDGE SUBNET
plug() {
    ip link add "$2$1" up master "$2" type veth peer "$2" netns "host$1"
    ip -n "host$1" address add "10.79.$3.$1/24" dev "$2"
    ip -n "host$1" link set "$2" up
}

# This host need not run systemd, so each container gets a control group of its own, below that of this script.
cgroups_of() {
    local unified=/sys/fs/cgroup
    if [[ -d /sys/fs/cgroup/systemd ]]; then
        echo "/sys/fs/cgroup/systemd$(sed -n 's/^[0-9]*:name=systemd://p' /proc/self/cgroup)/lnet-$run_id-$1"
        unified+=/unified
    fi
    [[ ! -d $unified ]] || echo "$unified$(sed -n 's/^0:://p' /proc/self/cgroup)/lnet-$run_id-$1"
}

container_has_booted() {
    systemd_of "$1" >/dev/null && inside "$1" systemctl is-active --quiet multi-user.target 2>/dev/null
}

# boot_container HOST [OPTION OF NSPAWN]...
boot_container() {
    cp -a -- "$base" "$(root_of "$1")"
    (
        for group in $(cgroups_of "$1"); do
            mkdir -- "$group"
            echo 0 >"$group/cgroup.procs"
        done
        exec systemd-nspawn --quiet --boot --register=no --keep-unit --console=pipe --directory "$(root_of "$1")" "${@:2}"
    ) &>"$work/host$1.log" </dev/null &
    container_pids[$1]=$!
    eventually "host $1 has booted" container_has_booted "$1"
}

boot_host() {
    ip netns add "host$1"
    ip -n "host$1" link set lo up
    plug "$1" front 1
    plug "$1" back 2
    boot_container "$1" --network-namespace-path "/run/netns/host$1" --bind-ro "$work/packages"
    install -D -m 600 -- "$work/key.pub" "$(root_of "$1")/root/.ssh/authorized_keys"
}

halt_container() {
    kill "${container_pids[$1]}"
    wait "${container_pids[$1]}" || true
    unset "container_pids[$1]"
    cgroups_of "$1" | xargs -I {} find {} -depth -type d -delete
    rm -rf --one-file-system -- "$(root_of "$1")"
}

halt_host() {
    halt_container "$1"
    ip link delete "front$1"
    ip link delete "back$1"
    ip netns delete "host$1"
}

halt_containers() {
    local host
    for host in "${!container_pids[@]}"; do
        halt_container "$host"
    done
}
