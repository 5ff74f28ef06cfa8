# The install tree for C and C++ on Windows, with the program.

package_windows_needs() {
    need_mingw
    if [[ $1 == test ]]; then
        need_wine
    fi
}

package_windows() {
    local name=syntity-$version-windows-x64 staging=$root/build/packages/windows
    build_preset windows
    rm -rf "$staging" "$dist/$name.zip"
    quietly "" cmake --install build/windows --prefix "$staging/$name"
    cp build/windows/capi/syntity.def "$staging/$name/lib"
    cp "$root/LICENSE" "$staging/$name"
    cp "$notices" "$staging/$name/THIRD-PARTY-NOTICES"
    cmake -E chdir "$staging" cmake -E tar cf "$dist/$name.zip" --format=zip "$name"
}
