# ./dev record-release. Each part writes its own files into the release's folder.

dev_record_release() {
    local replace=false seal=false part chosen=()
    for part; do
        case $part in
        --replace) replace=true ;;
        --seal) seal=true ;;
        api | formats | unity) chosen+=("$part") ;;
        *) fail "record-release takes --replace, --seal, api, formats and unity, not '$part'." ;;
        esac
    done
    read_version
    local folder=$root/tests/released/$version
    if [[ -e $folder/SHA256SUMS ]]; then
        fail "$version is sealed, and its record is final. Raise the version in base.h."
    elif $seal; then
        (($# == 1)) || fail "--seal records nothing, and takes no other argument."
        seal_release "$folder"
    elif [[ -e $folder ]] && ! $replace; then
        fail "$version is recorded. Raise the version in base.h, or add --replace if it is not released yet."
    else
        record_parts "$folder" "${chosen[@]}"
    fi
}

# Usage: seal_release FOLDER
seal_release() {
    local part sums
    for part in api formats unity-guids.txt; do
        [[ -e $1/$part ]] || fail "tests/released/$version has no $part. Record it before you seal it."
    done
    sums=$(cd "$1" && find . -type f -printf '%P\0' | LC_ALL=C sort -z | xargs -0 sha256sum)
    echo "$sums" >"$1/SHA256SUMS"
    say "Sealed tests/released/$version"
}

# Usage: record_parts FOLDER [PART...]
record_parts() {
    local folder=$1 part chosen=("${@:2}")
    ((${#chosen[@]} > 0)) || chosen=(api formats unity)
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
