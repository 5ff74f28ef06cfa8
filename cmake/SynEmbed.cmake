# syn_embed_file(<target> <symbol> <file>)
#
# Compiles a file into the target. C code includes "embedded/<symbol>.h", which declares
#   extern const char <symbol>[];          the bytes, followed by a NUL
#   extern const uint32_t <symbol>_length; their number, without that NUL
function(syn_embed_file target symbol file)
  cmake_path(ABSOLUTE_PATH file)
  set(root "${CMAKE_CURRENT_BINARY_DIR}/generated")
  set(stem "${root}/embedded/${symbol}")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake")
  file(CONFIGURE OUTPUT "${stem}.h" CONTENT [[
#pragma once
#include <stdint.h>
extern const char @symbol@[];
extern const uint32_t @symbol@_length;
]] @ONLY)
  add_custom_command(OUTPUT "${stem}.c"
    COMMAND "${CMAKE_COMMAND}" "-DSYMBOL=${symbol}" "-DINPUT=${file}" "-DOUTPUT=${stem}.c"
            -P "${script}"
    DEPENDS "${file}" "${script}"
    VERBATIM)
  target_sources(${target} PRIVATE "${stem}.c")
  target_include_directories(${target} PRIVATE "${root}")
endfunction()
