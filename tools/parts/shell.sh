# Shell scripts, these among them.

shell_needs() {
    if [[ $1 == lint ]]; then
        need_command shellcheck shellcheck
    fi
}

shell_lint() {
    choose_files '\.sh$|^dev$|^\.ci/run$' || return 0
    check shellcheck shellcheck "${files[@]}"
}
