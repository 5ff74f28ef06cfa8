# Checks of the C code as a whole: its public surface, and its layers.
if("python" IN_LIST SYN_BINDINGS)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  foreach(name headers exports layers value_types)
    syn_add_test(api.${name} COMMAND Python3::Interpreter -m pytest -q -p no:cacheprovider
      tests/api/test_${name}.py)
  endforeach()
endif()
