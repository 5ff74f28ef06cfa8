# Programs that measure. No test runs them.
if(SYN_WITH_SCRIPTS AND LINUX)
  add_executable(bench_scripts scripts.c)
  target_link_libraries(bench_scripts PRIVATE syntity_internal)
  syn_strict_warnings(bench_scripts)
endif()
