if("python" IN_LIST SYN_BINDINGS)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  syn_add_test(dev.commands COMMAND Python3::Interpreter -m pytest -q -p no:cacheprovider tests/dev)
endif()
