# shellcheck shell=bash
# What the launchers share.

fail() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# Whether $1 is the home of a JDK 25 that has the program $2.
is_jdk() {
    local line
    [[ -x $1/bin/$2 && -r $1/release ]] || return
    while read -r line; do
        [[ $line != 'JAVA_VERSION="25'[.\"]* ]] || return 0
    done <"$1/release"
    return 1
}

# Prints the home of a JDK 25 that has the given program, or fails in silence.
locate_jdk() {
    local program=$1 on_path candidate
    on_path=$(readlink -f -- "$(command -v java)" 2>/dev/null) || true
    for candidate in "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/* \
        "${CONDA_PREFIX:-}/lib/jvm" "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
        if is_jdk "$candidate" "$program"; then
            printf '%s\n' "$candidate"
            return
        fi
    done
    return 1
}

# Sets JAVA_HOME to a JDK 25 that has the given program, or says how to get one. A package brings its own in $home.
require_jdk() {
    is_jdk "${JAVA_HOME:-}" "$1" || JAVA_HOME=${home:-}/runtime
    is_jdk "${JAVA_HOME:-}" "$1" || JAVA_HOME=$(locate_jdk "$1") || fail "found no JDK 25. Install one (openjdk-25-jdk with apt,\
 java-25-openjdk-devel with dnf, openjdk=25 with conda, or Eclipse Temurin 25), or point JAVA_HOME at it."
    export JAVA_HOME
}

# Prints the version of the distribution $1.
version_of() {
    local directories=("$1"/system/io/lnet/lnet-router/*/)
    basename -- "${directories[0]}"
}

# Prints the absolute path of the instance directory.
instance_directory() {
    if [[ -n ${LNET_DATA:-} ]]; then
        realpath -m -- "$LNET_DATA"
    elif ((EUID == 0)); then
        echo /var/lib/lnet-router
    elif [[ -n ${XDG_STATE_HOME:-}${HOME:-} ]]; then
        realpath -m -- "${XDG_STATE_HOME:-$HOME/.local/state}/lnet-router"
    else
        fail "HOME is not set. Set LNET_DATA to the directory of the instance."
    fi
}

# Prints the class path of the given bundles (such as io/lnet/lnet-api) in the distribution $1.
bundle_class_path() {
    local home=$1 bundle jars=() IFS=:
    for bundle in "${@:2}"; do
        jars+=("$home/system/$bundle"/*/*.jar)
    done
    printf '%s\n' "${jars[*]}"
}

# Runs a short-lived Java program in place of this shell, tuned to start quickly. It may have a capability that the
# router lacks, so the router's user must not attach to it.
exec_java_tool() {
    exec "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xshare:auto \
        -XX:+DisableAttachMechanism "$@"
}
