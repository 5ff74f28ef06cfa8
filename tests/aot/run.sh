#!/usr/bin/env bash
# Usage: run.sh mono|trimmed|native
# Compiles the tour and the C# binding ahead of time, and runs them against a real server.
# Compiling is slow, so it is repeated only when something managed has changed.
set -euo pipefail

mode=$1
here=$(dirname "$(readlink -f "$0")")
binding=$SYNTITY_BUILD_DIR/csharp
work=$binding/aot/$mode
program=$work/program

# Usage: is_current STAMP TEXT
is_current() {
    [[ -f $1 && $(<"$1") == "$2" ]]
}

publish() {
    dotnet publish "$here" --configuration Release --output "$program" --artifacts-path "$work/artifacts" \
        --disable-build-servers --nologo --verbosity quiet "-p:Mode=$mode" "-p:SyntityDirectory=$binding"
}

# With no JIT, Mono's own class libraries must be compiled too.
compile_mono_libraries() {
    local version name libraries
    version=$(mono --version && cksum "$0")
    is_current "$work/libraries.stamp" "$version" && return
    libraries=$(dirname "$(readlink -f "$(command -v mono)")")/../lib/mono/4.5
    mkdir -p "$work/libraries"
    for name in mscorlib System{,.Configuration,.Core,.Numerics,.Security,.Xml} Mono.Security Facades/netstandard; do
        cp "$libraries/$name.dll" "$work/libraries"
        mono --aot=full "$work/libraries/${name#*/}.dll" >/dev/null
    done
    printf '%s\n' "$version" >"$work/libraries.stamp"
}

compile() {
    local inputs
    inputs=$(
        cksum "$binding/Syntity.dll" "$here"/*.* "$here/../csharp/Support/TypedComponents.cs"
        dotnet --list-sdks
        [[ $mode != mono ]] || mono --version
    )
    is_current "$work/program.stamp" "$inputs" && return
    rm -rf "$program" "$work/program.stamp"
    publish
    if [[ $mode == mono ]]; then
        compile_mono_libraries
        # Mono only mentions a method that it cannot compile.
        mono --aot=full "$program/Syntity.dll" "$program/Tour.dll" >"$work/compiler.log" 2>&1
        if grep "Unable to compile" "$work/compiler.log"; then
            exit 1
        fi
    fi
    printf '%s\n' "$inputs" >"$work/program.stamp"
}

tour=("$program/Tour")
if [[ $mode == mono ]]; then
    if ! command -v mono >/dev/null; then
        echo "Mono is not installed."
        [[ ${CI:-} == true ]] || exit 77
        exit 1
    fi
    export MONO_PATH=$work/libraries
    tour=(mono --full-aot "$program/Tour.dll")
fi
compile
cp "$binding"/*syntity_csharp.* "$program"

data=$(mktemp -d)
exec 3< <(exec env -u SYNTITY_SECRET syntity serve --listen 127.0.0.1:0 --data "$data")
server=$!
trap 'kill "$server"; wait "$server" || true; rm -rf "$data"' EXIT
read -r address <&3

# Mono writes a report of a crash to the current folder.
cd "$work"
"${tour[@]}" "$address/tour" "$here/../scenarios/schema/components.json" "$here/../../samples/effects.json" |
    grep -x "The tour is complete."
