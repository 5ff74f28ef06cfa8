# The C# binding, built into csharp/ of the build folder:
#   Syntity.dll          the hand-written layer and the generated wrapper's C# half
#   libsyntity_csharp    the wrapper's C half and the whole library, so Unity needs one plug-in
#   peer/Peer.dll        the sample

option(SYN_CSHARP_ASSEMBLY "Build Syntity.dll too, with the .NET SDK" ON)

find_package(SWIG 4.1 REQUIRED)

set(output "${PROJECT_BINARY_DIR}/csharp")
set(generated "${output}/generated")
set(interface "${PROJECT_SOURCE_DIR}/generator/swig")
file(GLOB interface_files CONFIGURE_DEPENDS
  "${interface}/*.i" "${interface}/csharp/*.i" "${PROJECT_SOURCE_DIR}/capi/include/syntity/*.h")

add_custom_command(
  OUTPUT "${generated}/Native.cs" "${generated}/native.c"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${generated}"
  COMMAND "${SWIG_EXECUTABLE}" -csharp -module Native -namespace Syntity.Interop
    # Each of these helpers registers a delegate with C at start-up, which needs a JIT.
    -DSWIG_CSHARP_NO_EXCEPTION_HELPER -DSWIG_CSHARP_NO_STRING_HELPER
    -DSWIG_CSHARP_NO_STRING_WITH_LENGTH_HELPER -DSWIG_CSHARP_NO_IMCLASS_STATIC_CONSTRUCTOR
    # SWIG puts this in quotes, so the name comes from a constant that each platform may choose.
    -dllimport "\" + Library.Name + \""
    "-I${interface}/csharp" "-I${PROJECT_SOURCE_DIR}/capi/include"
    -outdir "${generated}" -outfile Native.cs -o "${generated}/native.c" "${interface}/syntity.i"
  DEPENDS ${interface_files}
  COMMENT "Generating the C# wrapper"
  VERBATIM)

# An iOS player links its plug-ins into the program.
if(IOS)
  add_library(syntity_csharp_native STATIC "${generated}/native.c")
else()
  add_library(syntity_csharp_native SHARED "${generated}/native.c")
endif()
target_link_libraries(syntity_csharp_native PRIVATE syntity::static)
syn_strip_if_shipped(syntity_csharp_native)
set_target_properties(syntity_csharp_native PROPERTIES
  OUTPUT_NAME syntity_csharp
  LIBRARY_OUTPUT_DIRECTORY "$<1:${output}>"
  RUNTIME_OUTPUT_DIRECTORY "$<1:${output}>")
syn_put_wasmtime_beside("${output}")

# A shared library exports the wrapper alone, so that another copy of Syntity, libcurl or OpenSSL in
# the process cannot mix in.
if(WIN32)
  set_target_properties(syntity_csharp_native PROPERTIES PREFIX "")
elseif(LINUX OR ANDROID)
  target_link_options(syntity_csharp_native PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
elseif(IOS)
  # An archive does not take in those that it needs, so they are joined here.
  find_program(SYN_LIBTOOL libtool HINTS /usr/bin REQUIRED)
  set(archives "$<TARGET_FILE:syntity_csharp_native>" "$<TARGET_FILE:syntity::static>" "$<TARGET_FILE:syn_cjson>")
  if(SYN_WITH_NETWORK)
    list(APPEND archives "${PROJECT_BINARY_DIR}/dependencies/curl-built/lib/libcurl.a")
  endif()
  add_custom_command(
    OUTPUT "${output}/libsyntity_csharp.a"
    COMMAND "${SYN_LIBTOOL}" -static -no_warning_for_no_symbols -o "${output}/libsyntity_csharp.a" ${archives}
    DEPENDS ${archives} syntity_csharp_native syntity_static
    VERBATIM)
  add_custom_target(syntity_csharp_archive ALL DEPENDS "${output}/libsyntity_csharp.a")
elseif(APPLE)
  target_link_options(syntity_csharp_native PRIVATE "LINKER:-exported_symbol,_CSharp_*")
endif()

if(NOT SYN_CSHARP_ASSEMBLY)
  return()
endif()
find_program(SYN_DOTNET dotnet REQUIRED)

# syn_add_dotnet_project(<target> <folder> <output> DEPENDS <file or target>...)
#
# Builds the project in the folder into the assembly <output>, with the native library beside it.
function(syn_add_dotnet_project target folder assembly)
  cmake_parse_arguments(PARSE_ARGV 3 project "" "" "DEPENDS")
  cmake_path(GET assembly PARENT_PATH destination)
  cmake_path(GET assembly FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cs" "${folder}/*.csproj" "${folder}/*.props")
  list(FILTER sources EXCLUDE REGEX "/obj/[^/]+/[^/]+/[^/]+$")
  add_custom_command(
    OUTPUT "${assembly}"
    COMMAND "${SYN_DOTNET}" build "${folder}" --configuration Release --output "${destination}"
      --artifacts-path "${PROJECT_BINARY_DIR}/csharp/artifacts"
      --disable-build-servers --nologo --verbosity quiet
      "-p:SyntityDirectory=${PROJECT_BINARY_DIR}/csharp" "-p:Version=${PROJECT_VERSION}"
      "-p:TreatWarningsAsErrors=$<IF:$<BOOL:${SYN_WARNINGS_AS_ERRORS}>,true,false>"
    # MSBuild leaves an assembly that has not changed as old as it was.
    COMMAND "${CMAKE_COMMAND}" -E touch_nocreate "${assembly}"
    DEPENDS ${sources} "${PROJECT_SOURCE_DIR}/bindings/csharp/Directory.Build.props" ${project_DEPENDS}
    COMMENT "Building ${name}"
    VERBATIM)
  # A copy, and no dependency of the assembly, so that a change in C does not start dotnet.
  add_custom_target(${target} ALL
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:syntity_csharp_native>" "${destination}"
    DEPENDS "${assembly}"
    VERBATIM)
  add_dependencies(${target} syntity_csharp_native)
endfunction()

syn_add_dotnet_project(syntity_csharp "${CMAKE_CURRENT_SOURCE_DIR}/Runtime/Core" "${output}/Syntity.dll"
  DEPENDS "${generated}/Native.cs")

if(SYN_BUILD_SAMPLES)
  syn_add_dotnet_project(syntity_csharp_peer "${PROJECT_SOURCE_DIR}/samples/csharp"
    "${output}/peer/Peer.dll" DEPENDS syntity_csharp "${output}/Syntity.dll")
endif()
