# The NuGet package. bindings/csharp/Package.props says what is in it.

package_nuget_needs() {
    need_csharp_libraries
}

package_nuget() {
    local work=$root/build/packages/nuget
    have_dotnet_sdk || fail "the NuGet package needs a .NET SDK, $dotnet_oldest_major or later (https://dot.net)."
    rm -rf "$work"
    build_preset linux syntity_csharp_native
    build_preset windows syntity_csharp_native
    gather_csharp_libraries "$work"/built/runtimes/{linux,win}-x64/native
    cp "$notices" "$work/built/THIRD-PARTY-NOTICES"
    quietly "" dotnet pack bindings/csharp/Runtime/Core --configuration Release --output "$dist" \
        --artifacts-path "$work/artifacts" --disable-build-servers "-p:Version=$version" \
        "-p:SyntityDirectory=$root/build/linux/csharp" "-p:BuiltDirectory=$work/built"
}
