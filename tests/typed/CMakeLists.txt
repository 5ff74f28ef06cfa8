# Generated code under each language's compiler, and the commands around schemas.
if(NOT TARGET syntity_cli OR NOT ("python" IN_LIST SYN_BINDINGS OR SYN_SANITIZE))
  return()
endif()
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# These need nothing but the program, so they run under the sanitizers too.
set(names gen diff)
if("python" IN_LIST SYN_BINDINGS)
  list(APPEND names languages json_schema projects)
  if(SYN_BUILD_SERVER)
    list(APPEND names older_code)
  endif()
endif()
foreach(name IN LISTS names)
  syn_add_test(typed.${name} COMMAND Python3::Interpreter -m pytest -q -p no:cacheprovider
    tests/typed/test_${name}.py)
endforeach()
