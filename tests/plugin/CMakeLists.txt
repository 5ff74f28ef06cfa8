include(SynGuest)
if(NOT SYN_WITH_SCRIPTS OR NOT SYN_GUEST_COMPILER)
  return()
endif()

set(guests "${CMAKE_CURRENT_BINARY_DIR}")
syn_add_guest("${guests}/probe.wasm" guests/probe.c OPTIONS -msimd128)
syn_add_guest("${guests}/wasi.wasm" guests/probe.c OPTIONS -msimd128 -DIMPORTS_WASI)
add_custom_target(plugin_guests ALL DEPENDS "${guests}/probe.wasm" "${guests}/wasi.wasm")

find_program(SYN_NODE node)
if(SYN_NODE AND SYN_BINDINGS)
  syn_add_test(plugin.javascript COMMAND "${SYN_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/hosts.test.js")
endif()

if(NOT syn_wasmtime)
  message(STATUS "The native tests of plug-ins are left out: SYN_WASMTIME_DIR has no Wasmtime.")
  return()
endif()
syn_put_wasmtime_beside("${PROJECT_BINARY_DIR}/tests/bin")
syn_add_c_tests(DEPENDS plugin_guests)
target_compile_definitions(plugin_running_test PRIVATE "GUESTS=\"${guests}\"")

if("python" IN_LIST SYN_BINDINGS)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  syn_add_test(plugin.python
    COMMAND "${Python3_EXECUTABLE}" -m pytest -q -p no:cacheprovider tests/plugin)
endif()
