syn_add_c_tests(LIBRARIES syntity_server syn::sqlite)
if(SYN_WITH_NATS)
  syn_add_test_program(fencing fencing.c)
  target_link_libraries(fencing PRIVATE syntity_server syn::nats)
endif()

# Usage: add_program_tests(<command that runs Python>...)
function(add_program_tests)
  set(pytest ${ARGN} -m pytest -q -p no:cacheprovider)
  set(cluster tests/server/test_cluster.py)
  set(faults tests/server/test_cluster_faults.py)
  set(interest tests/server/test_cluster_interest.py)
  if(SYN_SANITIZE_THREADS)
    list(APPEND pytest -m threads)
  endif()
  syn_add_test(server.program COMMAND ${pytest} tests/server
    --ignore ${cluster} --ignore ${faults} --ignore ${interest})
  if(SYN_WITH_NATS)
    syn_add_test(server.cluster COMMAND ${pytest} ${cluster} ${interest})
  endif()
  if(SYN_WITH_NATS AND NOT SYN_SANITIZE_THREADS)
    syn_add_test(server.cluster_faults COMMAND ${pytest} ${faults})
  endif()
endfunction()

set(release "${PROJECT_SOURCE_DIR}/build/release")
if("python" IN_LIST SYN_BINDINGS)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  add_program_tests("${Python3_EXECUTABLE}")
elseif((SYN_SANITIZE OR SYN_SANITIZE_THREADS) AND EXISTS "${release}/CMakeCache.txt")
  # The peers come from the Python binding, which a sanitized build lacks. It borrows that of the
  # release build, with its interpreter, and the server and the commands run under the sanitizers.
  load_cache("${release}" READ_WITH_PREFIX release_ Python3_EXECUTABLE)
  if(release_Python3_EXECUTABLE)
    add_program_tests("${CMAKE_COMMAND}" -E env --unset=LD_LIBRARY_PATH
      "PYTHONPATH=${release}/python" "SYNTITY_PROGRAM=$<TARGET_FILE:syntity_cli>"
      "${release_Python3_EXECUTABLE}")
  endif()
endif()
