syn_add_c_tests()
