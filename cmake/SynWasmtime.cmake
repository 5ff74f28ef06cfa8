# Wasmtime, which the library loads at run time to run plug-ins. Nothing links to it, so the build
# only puts it where capi/src/plugin/wasmtime_file.c looks.

# Sets `out_file` to the library for the target in SYN_WASMTIME_DIR, or to nothing.
function(syn_find_wasmtime out_file)
  set(processor x64)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
    set(processor arm64)
  endif()
  set(file "")
  if(WIN32)
    set(file "${SYN_WASMTIME_DIR}/win-${processor}/native/wasmtime.dll")
  elseif(LINUX)
    set(file "${SYN_WASMTIME_DIR}/linux-${processor}/native/libwasmtime.so")
  elseif(CMAKE_SYSTEM_NAME STREQUAL "Darwin")
    set(file "${SYN_WASMTIME_DIR}/osx-${processor}/native/libwasmtime.dylib")
  endif()
  if(NOT SYN_WITH_SCRIPTS OR NOT SYN_WASMTIME_DIR OR NOT EXISTS "${file}")
    set(file "")
  endif()
  set(${out_file} "${file}" PARENT_SCOPE)
endfunction()

syn_find_wasmtime(syn_wasmtime)

# Lets the binaries in a folder of the build tree find it.
function(syn_put_wasmtime_beside folder)
  if(syn_wasmtime)
    cmake_path(GET syn_wasmtime FILENAME name)
    file(MAKE_DIRECTORY "${folder}")
    file(CREATE_LINK "${syn_wasmtime}" "${folder}/${name}" SYMBOLIC COPY_ON_ERROR)
  endif()
endfunction()

if(NOT WIN32)
  syn_put_wasmtime_beside("${PROJECT_BINARY_DIR}/lib/syntity")
endif()
