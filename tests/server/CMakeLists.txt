syn_add_c_tests(LIBRARIES syntity_server)

set(pytest -m pytest -q -p no:cacheprovider tests/server)
set(release "${PROJECT_SOURCE_DIR}/build/release")
if("python" IN_LIST SYN_BINDINGS)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  syn_add_test(server.program COMMAND "${Python3_EXECUTABLE}" ${pytest})
elseif(SYN_SANITIZE AND EXISTS "${release}/CMakeCache.txt")
  # The peers come from the Python binding, which a sanitized build lacks. It borrows that of the
  # release build, with its interpreter, and the server and the commands run under the sanitizers.
  load_cache("${release}" READ_WITH_PREFIX release_ Python3_EXECUTABLE)
  if(release_Python3_EXECUTABLE)
    syn_add_test(server.program COMMAND "${CMAKE_COMMAND}" -E env --unset=LD_LIBRARY_PATH
      "PYTHONPATH=${release}/python" "SYNTITY_PROGRAM=$<TARGET_FILE:syntity_cli>"
      "${release_Python3_EXECUTABLE}" ${pytest})
  endif()
endif()
