# The package comes from the wasm preset, and the server from this build.
find_program(SYN_NODE node)
if(NOT SYN_NODE)
  message(STATUS "The JavaScript tests are left out: node was not found.")
  return()
endif()

file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.test.js)
foreach(file IN LISTS files)
  string(REPLACE ".test.js" "" name "${file}")
  syn_add_test(javascript.${name} COMMAND "${SYN_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
endforeach()
