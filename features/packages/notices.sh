# shellcheck shell=bash disable=SC2154 # The build sets here.
# The notices of the libraries that a package holds.

# Prints the licence of a jar, by its path in the distribution. A library that nobody has looked at fails the build.
licence_of() {
    local pattern licence
    while read -r pattern licence; do
        # shellcheck disable=SC2053 # It is a pattern.
        [[ $1 != $pattern ]] || { echo "$licence" && return; }
    done <"$here/licences"
    fail "features/packages/licences has no line for $1."
}

# Prints a list of the libraries in the tree $1, and then each distinct licence or notice that their jars hold.
write_notices() {
    local jar jars licence file sum
    local -A seen
    mapfile -t jars < <(cd "$1" && find lib system -name '*.jar' ! -path 'system/io/lnet/*' | LC_ALL=C sort)
    cat -- "$here/notices-head"
    for jar in "${jars[@]}"; do
        licence=$(licence_of "$jar")
        printf '  %-70s %s\n' "${jar##*/}" "$licence"
    done
    for jar in "${jars[@]/#/$1/}" "$1"/system/io/lnet/*/*/*.jar; do
        while read -r file; do
            sum=$(unzip -p "$jar" "$file" | cksum)
            if [[ -z ${seen[$sum]:-} ]]; then
                seen[$sum]=1
                printf '\n==== %s of %s ====\n\n' "${file##*/}" "${jar##*/}"
                unzip -p "$jar" "$file"
            fi
        done < <(unzip -Z1 "$jar" | grep -iE '^(META-INF/)?(LICEN[CS]E|NOTICE)[^/]*$')
    done
}
