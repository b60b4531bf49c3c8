# shellcheck shell=bash
# Completion of lnetctl in bash. Source this file, or link it as /etc/bash_completion.d/lnetctl.

_lnetctl() {
    local line=${COMP_LINE:0:COMP_POINT} words word
    read -ra words <<<"$line"
    [[ $line != *[[:space:]] ]] || words+=("")
    # Bash may break a word at the @ of a NID, and then replaces only its tail.
    local head=${words[-1]%"$2"}
    COMPREPLY=()
    while IFS= read -r word; do
        COMPREPLY+=("${word#"$head"}")
    done < <("${1/#\~/$HOME}" complete -- "${words[@]:1}" 2>/dev/null)
}

complete -o default -F _lnetctl lnetctl
