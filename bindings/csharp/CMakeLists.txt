# The C# binding, built into csharp/ of the build folder:
#   Syntity.dll          the hand-written layer and the generated wrapper's C# half
#   libsyntity_csharp    the wrapper's C half and the whole library, so Unity needs one plug-in
#   peer/Peer.dll        the sample
# and the Unity package, assembled in unity/com.syntity.sdk.

find_package(SWIG 4.1 REQUIRED)
find_program(SYN_DOTNET dotnet REQUIRED)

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

add_library(syntity_csharp_native SHARED "${generated}/native.c")
target_link_libraries(syntity_csharp_native PRIVATE syntity::static)
set_target_properties(syntity_csharp_native PROPERTIES
  OUTPUT_NAME syntity_csharp
  LIBRARY_OUTPUT_DIRECTORY "$<1:${output}>"
  RUNTIME_OUTPUT_DIRECTORY "$<1:${output}>")
if(WIN32)
  set_target_properties(syntity_csharp_native PROPERTIES PREFIX "")
elseif(LINUX)
  # Exports the wrapper alone, so that another copy of the library in the process cannot mix in.
  target_link_options(syntity_csharp_native PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
endif()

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

if(LINUX AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(package "${PROJECT_BINARY_DIR}/unity/com.syntity.sdk")
  set(script "${PROJECT_SOURCE_DIR}/packaging/cmake/AssembleUnityPackage.cmake")
  file(GLOB_RECURSE package_sources CONFIGURE_DEPENDS Runtime/* Editor/* Samples~/*)
  file(GLOB room_files "${PROJECT_SOURCE_DIR}/samples/room/*.js*")
  set(program "$<$<TARGET_EXISTS:syntity_cli>:$<TARGET_FILE:syntity_cli>>")
  add_custom_command(
    OUTPUT "${package}/package.json"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${package}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
      "-DPROJECT_VERSION=${PROJECT_VERSION}" "-DWRAPPER=${generated}/Native.cs"
      "-DLIBRARY=$<TARGET_FILE:syntity_csharp_native>" "-DPROGRAM=${program}" -P "${script}"
    DEPENDS "${script}" package.json ${package_sources} ${room_files}
      "${PROJECT_SOURCE_DIR}/schemas/spatial.json" "${generated}/Native.cs" syntity_csharp_native "${program}"
    COMMENT "Assembling the Unity package"
    VERBATIM)
  add_custom_target(syntity_unity ALL DEPENDS "${package}/package.json")
endif()
