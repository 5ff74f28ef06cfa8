# Tests that need several languages at once, around one real server.
if(NOT "python" IN_LIST SYN_BINDINGS OR NOT SYN_BUILD_SERVER OR NOT SYN_BUILD_SAMPLES)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

syn_add_test(languages.demo COMMAND Python3::Interpreter samples/demo.py)

if("csharp" IN_LIST SYN_BINDINGS)
  syn_add_test_program(relay_start relay_start.c)
  syn_add_dotnet_project(relay_csharp "${CMAKE_CURRENT_SOURCE_DIR}/csharp"
    "${PROJECT_BINARY_DIR}/csharp/relay/Relay.dll"
    DEPENDS syntity_csharp "${PROJECT_BINARY_DIR}/csharp/Syntity.dll")
  syn_add_test(languages.relay
    COMMAND Python3::Interpreter -m pytest -q -p no:cacheprovider tests/languages/test_relay.py)
  syn_add_test(languages.watch
    COMMAND Python3::Interpreter -m pytest -q -p no:cacheprovider tests/languages/test_watch.py)
  syn_add_dotnet_project(ending_csharp "${CMAKE_CURRENT_SOURCE_DIR}/ending"
    "${PROJECT_BINARY_DIR}/csharp/ending/Ending.dll"
    DEPENDS syntity_csharp "${PROJECT_BINARY_DIR}/csharp/Syntity.dll")
  syn_add_test(languages.dotnet_exit COMMAND Python3::Interpreter
    -m pytest -q -p no:cacheprovider tests/languages/test_dotnet_exit.py)
endif()
