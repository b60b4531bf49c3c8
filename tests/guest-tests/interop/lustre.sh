# shellcheck shell=bash
# Finds the parts of the Lustre build that the user named.

find_lustre() {
    local name found
    [[ -d $LUSTRE_BUILD ]] || refuse "LUSTRE_BUILD=$LUSTRE_BUILD is not a directory"
    [[ -f $SIW_MODULE ]] || refuse "SIW_MODULE=$SIW_MODULE is not a file"
    LUSTRE_BUILD=$(realpath -- "$LUSTRE_BUILD")
    modules=("$(realpath -- "$SIW_MODULE")")
    for name in libcfs lnet ksocklnd ko2iblnd lnet_selftest; do
        found=$(find "$LUSTRE_BUILD"/{libcfs,lnet} -name $name.ko -print -quit 2>/dev/null) || true
        [[ -n $found ]] || refuse "found no $name.ko in $LUSTRE_BUILD; LUSTRE_BUILD must be a built tree"
        modules+=("$found")
    done
    for name in lnetctl lst; do
        [[ -x $LUSTRE_BUILD/lnet/utils/$name ]] || refuse "found no lnet/utils/$name in $LUSTRE_BUILD"
    done
    [[ $(lustre_version) ]] || refuse "found no version in $LUSTRE_BUILD/LUSTRE-VERSION-FILE"
    ! has_servers || find_file_system
}

# Only the servers whose targets are in memory will do, since the guests have no disks.
has_servers() {
    [[ -f $LUSTRE_BUILD/lustre/osd-wbcfs/osd_wbcfs.ko ]]
}

find_file_system() {
    local name found
    for name in "${FS_MODULES[@]}" "${SERVER_MODULES[@]}" lustre; do
        found=$(find "$LUSTRE_BUILD/lustre" -name "$name.ko" -print -quit)
        [[ -n $found ]] || refuse "found Lustre's servers but no $name.ko in $LUSTRE_BUILD"
        modules+=("$found")
    done
    for name in lctl mount.lustre; do
        [[ -x $LUSTRE_BUILD/lustre/utils/$name ]] || refuse "found Lustre's servers but no lustre/utils/$name in $LUSTRE_BUILD"
    done
}

lustre_version() {
    sed -En 's/^LUSTRE_VERSION = ([0-9][0-9A-Za-z._-]*)$/\1/p' "$LUSTRE_BUILD/LUSTRE-VERSION-FILE" 2>/dev/null
}

lustre_is_at_least() {
    printf '%s\n' "$1" "$(lustre_version)" | sort --check=quiet --version-sort
}

check_module_release() {
    local module release
    for module in "${modules[@]}"; do
        release=$(modinfo -F vermagic -- "$module" 2>/dev/null) || refuse "$module is not a kernel module"
        [[ ${release%% *} == "$1" ]] || refuse "$module is for Linux ${release%% *}, and the guests run $1"
    done
}

# Every case loads the modules anew, which is far quicker without their debugging data.
copy_modules() {
    local module
    mkdir -- "$1"
    strip --strip-debug -o "$1/siw.ko" "${modules[0]}"
    for module in "${modules[@]:1}"; do
        strip --strip-debug -o "$1/${module##*/}" "$module"
    done
}
