syn_add_c_tests(LIBRARIES syn_studio)
