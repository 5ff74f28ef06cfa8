# Holds this version to what each release recorded in VERSION/formats.

file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */formats/components.h)
foreach(header IN LISTS headers)
  string(REGEX REPLACE "/.*" "" version "${header}")
  set(program released_generated_${version})
  add_executable(${program} generated_test.c)
  target_include_directories(${program} SYSTEM PRIVATE ${version}/formats)
  target_link_libraries(${program} PRIVATE syntity::syntity)
  set_target_properties(${program} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  syn_add_test(released.generated.${version} COMMAND ${program})
endforeach()

if(NOT "python" IN_LIST SYN_BINDINGS)
  return()
endif()
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

set(subjects seals)
if(SYN_BUILD_SERVER AND SYN_WITH_SCRIPTS AND SYN_WITH_NATS)
  list(APPEND subjects stored generated traffic listings growth recorder)
  add_library(refuse_bind MODULE refuse_bind.c)
  set_target_properties(refuse_bind PROPERTIES C_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endif()
foreach(subject IN LISTS subjects)
  syn_add_test(released.${subject} COMMAND "${Python3_EXECUTABLE}" -m pytest -q
    -p no:cacheprovider tests/released/test_${subject}.py)
endforeach()
