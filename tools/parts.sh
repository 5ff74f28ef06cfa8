# Each file in parts/ describes one language, by defining any of these, prefixed with its name:
#   _needs PURPOSE     calls need_* for a purpose: build, test, lint or fuzz
#   _prepare PURPOSE   installs what does not come from apt, once apt's packages are there
#   _environment       exports what its programs need in order to run
#   _lint              checks its share of the chosen files; see lint.sh

parts=()
for file in "$root"/tools/parts/*.sh; do
    # shellcheck source=/dev/null
    source "$file"
    parts+=("$(basename "$file" .sh)")
done

# Usage: each_part HOOK [ARGUMENT...]
each_part() {
    local part
    for part in "${parts[@]}"; do
        if declare -F "${part}_$1" >/dev/null; then
            "${part}_$1" "${@:2}"
        fi
    done
}

# Usage: install_for PURPOSE...
install_for() {
    local purpose
    for purpose; do
        each_part needs "$purpose"
    done
    install_needed
    for purpose; do
        each_part prepare "$purpose"
    done
    each_part environment
}
