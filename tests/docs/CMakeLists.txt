if("python" IN_LIST SYN_BINDINGS)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  syn_add_test(docs.pages
    COMMAND "${Python3_EXECUTABLE}" -m pytest -q -p no:cacheprovider tests/docs)
endif()
