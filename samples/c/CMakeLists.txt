# Each C file here is a program, built into samples/ of the build folder.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(sample_${name} ${source})
  target_link_libraries(sample_${name} PRIVATE syntity::syntity)
  set_target_properties(sample_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/samples")
  syn_strict_warnings(sample_${name})
endforeach()
