# ./dev record-release. Each part writes its own files into the release's folder.

dev_record_release() {
    local replace=false part chosen=()
    for part; do
        case $part in
        --replace) replace=true ;;
        api | formats | unity) chosen+=("$part") ;;
        *) fail "record-release takes --replace, api, formats and unity, not '$part'." ;;
        esac
    done
    ((${#chosen[@]} > 0)) || chosen=(api formats unity)
    read_version
    local folder=$root/tests/released/$version
    if [[ -e $folder ]] && ! $replace; then
        fail "$version is recorded. Raise the version in base.h, or add --replace if it is not released yet."
    fi

    install_for build test
    [[ $native_bindings == *csharp* ]] || fail "a release needs the C# binding, which was left out."
    build_product all
    mkdir -p "$folder"
    for part in "${chosen[@]}"; do
        ("record_$part" "$folder")
    done
    say "Recorded in tests/released/$version: ${chosen[*]}"
}

record_api() {
    # libabigail reads debug information, which the release preset leaves out.
    build_preset minimal syntity
    use_build
    "$python" "$root/tests/api/record.py" "$1" "$root/build/minimal/lib/libsyntity.so"
}

record_formats() {
    use_build
    "$python" "$root/tests/released/record.py" "$1" --replace
}

record_unity() {
    dev_package unity
    local guids
    guids=$("$python" "$root/tests/packages/unity_guids.py" "$dist/com.syntity.sdk-$version.tgz")
    echo "$guids" >"$1/unity-guids.txt"
}
