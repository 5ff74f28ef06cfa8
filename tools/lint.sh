# ./dev lint. A part's _lint picks its files with choose_files, and runs each tool through check.
# It runs in the repository's root, and mends what it can when `fix` is true.

fix=false
lint_files=()
failed_checks=()

# Usage: choose_files PATTERN
# Sets `files` to those of the files to lint whose paths match. Fails if there are none.
choose_files() {
    local file
    files=()
    for file in "${lint_files[@]}"; do
        if [[ $file =~ $1 ]]; then
            files+=("$file")
        fi
    done
    ((${#files[@]} > 0))
}

# Usage: check TITLE COMMAND...
# A failure is remembered, so that one run shows every finding.
check() {
    say "Checking: $1"
    "${@:2}" || failed_checks+=("$1")
}

# Lists the files under the paths that git tracks, or would. What a release stored is left as it was.
find_lint_files() {
    local path file
    for path; do
        [[ -e $path ]] || fail "there is no file or folder '$path'."
    done
    while IFS= read -r -d '' file; do
        if [[ -f $root/$file && $file != tests/released/[0-9]* ]]; then
            lint_files+=("$file")
        fi
    done < <(git ls-files -z --full-name --cached --others --exclude-standard -- "$@")
    ((${#lint_files[@]} > 0)) || fail "there is nothing to lint in: $*"
}

dev_lint() {
    if [[ ${1:-} == --fix ]]; then
        fix=true
        shift
    fi
    if (($# == 0)); then
        cd "$root" || exit
        set -- .
    fi
    install_for build lint
    find_lint_files "$@"
    cd "$root" || exit
    each_part lint
    ((${#failed_checks[@]} == 0)) || fail "these checks failed: $(printf '[%s] ' "${failed_checks[@]}")"
    say "All checks passed."
}
