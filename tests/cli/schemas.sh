#!/usr/bin/env bash
# The program's help and usage errors, `check` and `schemas`. Run it from the repository's root.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp samples/effects.json schemas/spatial.json "$scratch"
cd "$scratch"
failures=0

# Usage: expect STATUS out|err TEXT ARGUMENT...
expect() {
    local wanted=$1 stream=$2 text=$3 status=0
    shift 3
    syntity "$@" >out 2>err || status=$?
    if ((status != wanted)) || ! grep -qF -- "$text" "$stream" || grep -q Sanitizer err; then
        echo "syntity $*: expected status $wanted and '$text' in $stream, but got $status and:"
        cat out err
        failures=$((failures + 1))
    fi
}

expect 0 out 'syntity 0.' --version
expect 2 out 'Usage: syntity COMMAND'
expect 0 out 'check FILE...' --help
mapfile -t commands < <(sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z]*\).*/\1/p' out)
((${#commands[@]} >= 2))
for command in "${commands[@]}"; do
    expect 0 out "  syntity $command" "$command" --help
    expect 0 out "Usage: syntity $command" help "$command"
    expect 2 err 'unknown flag "--no-such-flag"' "$command" --no-such-flag
done
expect 2 err 'did you mean "check"?' chekc
expect 2 err 'did you mean --json?' check --jsno effects.json
expect 2 err 'did you mean --json?' check -json effects.json
expect 2 err '--json takes no value' check --json=yes effects.json
expect 2 err '--json is given twice' check --json effects.json --json
expect 2 err 'expected FILE...' check

expect 0 out 'ok: 9 components' check effects.json spatial.json
expect 0 out 'ok: 1 component' check - <effects.json
expect 1 err '--json: error: there is no such file' check -- --json
expect 1 err '.: error: this is a directory' check .
expect 1 err 'over the limit of 16777216 bytes' check /dev/zero
sed 's/0\.25/2/; s/"level"/"Level"/' effects.json >'loud "é".json'
expect 1 err 'loud "é".json:10:25: error: invalid "defaultValue": 2 is outside the range 0 to 1' \
    check 'loud "é".json'
expect 1 out 'failed: 1 error, 1 warning' check 'loud "é".json'
expect 1 out '"file": "loud \"é\".json",' check 'loud "é".json' --json
expect 1 out '"path": "[0].properties[0].defaultValue",' check --json 'loud "é".json'
expect 0 out '"ok": true' check --json effects.json

expect 0 out '"name": "Transform"' schemas
expect 1 err 'outside the range' schemas 'loud "é".json'
[[ ! -s out ]]
syntity schemas effects.json spatial.json >all.json
sed 's/$/\r/' effects.json | iconv -t UTF-16 >windows.json
syntity schemas spatial.json windows.json | cmp - all.json
syntity schemas all.json | cmp - all.json
if syntity schemas >/dev/full 2>err; then
    echo 'a full disk went unnoticed'
    exit 1
fi

((failures == 0))
