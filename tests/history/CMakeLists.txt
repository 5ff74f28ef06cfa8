if(SYN_BUILD_SERVER)
  syn_add_c_tests(LIBRARIES syn_studio)
endif()
