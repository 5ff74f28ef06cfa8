find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# Development mode checks the extension's use of Python's memory, and shows leaked resources.
syn_add_test(python.binding
  COMMAND "${Python3_EXECUTABLE}" -X dev -m pytest -q -p no:cacheprovider tests/python)
