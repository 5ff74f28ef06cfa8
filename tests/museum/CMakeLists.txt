# The museum sample: its pipeline, a visitor and a curator, in Chromium.
find_program(SYN_NODE node)
if(NOT SYN_NODE OR NOT "python" IN_LIST SYN_BINDINGS OR NOT SYN_BUILD_SERVER)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

syn_add_test(javascript.museum
  COMMAND "${SYN_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/museum.test.js" "${Python3_EXECUTABLE}")
