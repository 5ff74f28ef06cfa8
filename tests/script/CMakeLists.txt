if(NOT SYN_WITH_SCRIPTS)
  return()
endif()

add_compile_definitions(SYN_WITH_COMPILER=$<BOOL:${syn_embedded_compiler}>)
syn_add_c_tests()

find_program(SYN_NODE node)
if(SYN_NODE AND SYN_BINDINGS)
  foreach(name compiler guide wasm)
    syn_add_test(script.${name} COMMAND "${SYN_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.js")
  endforeach()
endif()

if("python" IN_LIST SYN_BINDINGS)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  syn_add_test(script.runners
    COMMAND "${Python3_EXECUTABLE}" -m pytest -q -p no:cacheprovider tests/script)
endif()
