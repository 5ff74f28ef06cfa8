# The flock in C. The one in Rust is built by its test.
include(SynGuest)
if(NOT SYN_GUEST_COMPILER OR NOT TARGET syntity_cli)
  message(STATUS "The sample plug-in is left out: it needs Clang and the syntity program.")
  return()
endif()
set(SYN_PLUGINS_DIR "${PROJECT_BINARY_DIR}/plugins" CACHE PATH "Where the sample plug-in is written")

set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
syn_add_guest("${SYN_PLUGINS_DIR}/flock.wasm" c/flock.c
  OPTIONS "-I${generated}" DEPENDS c/steering.h "${generated}/components.h")
add_custom_target(sample_flock ALL DEPENDS "${SYN_PLUGINS_DIR}/flock.wasm")
syntity_generate(sample_flock SCHEMAS schema.json LANGUAGE c-guest OUTPUT_DIRECTORY "${generated}")
