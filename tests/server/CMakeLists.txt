syn_add_c_tests(LIBRARIES syntity_server)

# The peers come from the Python binding. A sanitized build has none of its own, so it borrows that
# of the release build, and its server and commands are what run under the sanitizers.
if("python" IN_LIST SYN_BINDINGS OR SYN_SANITIZE)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
endif()
set(pytest "${Python3_EXECUTABLE}" -m pytest -q -p no:cacheprovider tests/server)
if("python" IN_LIST SYN_BINDINGS)
  syn_add_test(server.program COMMAND ${pytest})
elseif(SYN_SANITIZE)
  syn_add_test(server.program COMMAND "${CMAKE_COMMAND}" -E env --unset=LD_LIBRARY_PATH
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/build/release/python" "SYNTITY_PROGRAM=$<TARGET_FILE:syntity_cli>"
    ${pytest})
endif()
