# Checks of the public surface as a whole. docs/compatibility.md describes those against releases.

# libabigail reads debug information, which the presets sanitize and minimal have.
if(LINUX AND CMAKE_BUILD_TYPE STREQUAL "Debug")
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  syn_add_test(api.abi COMMAND Python3::Interpreter -B tests/api/abi.py $<TARGET_FILE:syntity>)
endif()

if(NOT "python" IN_LIST SYN_BINDINGS)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(name headers exports listers listings old_programs)
  syn_add_test(api.${name} COMMAND Python3::Interpreter -m pytest -q -p no:cacheprovider
    tests/api/test_${name}.py)
endforeach()

# A release runs its own copy. This keeps the next one compiling.
add_library(api_program OBJECT program.c)
target_link_libraries(api_program PRIVATE syntity::syntity)
syn_strict_warnings(api_program)

if("csharp" IN_LIST SYN_BINDINGS)
  syn_add_dotnet_project(syntity_csharp_lister "${CMAKE_CURRENT_SOURCE_DIR}/csharp"
    "${PROJECT_BINARY_DIR}/csharp/lister/Lister.dll")
  set_tests_properties(api.listings PROPERTIES ENVIRONMENT "SYNTITY_DOTNET=${SYN_DOTNET}")
endif()
