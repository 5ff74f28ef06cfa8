# What ./dev itself says goes to standard error, which leaves standard output to what it runs.

say() {
    printf '%s\n' "$*" >&2
}

fail() {
    say "dev: $*"
    exit 1
}

# Usage: quietly TITLE COMMAND...
# Runs a command in the repository's root, and shows its output only if it fails.
quietly() {
    local title=$1 log status=0
    log=$(mktemp)
    if [[ -n $title ]]; then
        say "$title"
    fi
    (cd "$root" && "${@:2}") >"$log" 2>&1 </dev/null || status=$?
    if ((status != 0)); then
        cat "$log" >&2
        say "dev: this failed: ${*:2}"
    fi
    rm -f "$log"
    return "$status"
}

# Usage: leave_out WHAT HOW_TO_GET_IT
# Goes on without something optional, except under CI.
leave_out() {
    if [[ ${CI:-} == true ]]; then
        fail "CI cannot leave out $1: $2."
    fi
    say "Leaving out $1: $2."
}
