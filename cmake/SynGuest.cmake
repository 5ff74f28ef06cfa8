# Compiles C into the modules of plug-ins, with Clang and its linker, whatever the build's compiler.
find_program(SYN_GUEST_COMPILER clang NO_CMAKE_FIND_ROOT_PATH)

# syn_add_guest(<module file> <source> [OPTIONS <option>...] [DEPENDS <file>...])
function(syn_add_guest module source)
  cmake_parse_arguments(PARSE_ARGV 2 guest "" "" "OPTIONS;DEPENDS")
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET module PARENT_PATH folder)
  set(include "${PROJECT_SOURCE_DIR}/bindings/guest/c")
  add_custom_command(OUTPUT "${module}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${SYN_GUEST_COMPILER}" --target=wasm32 -O2 -mbulk-memory -nostdlib -std=c11
      -Wall -Wextra -Werror -Wl,--no-entry,--stack-first "-I${include}" ${guest_OPTIONS}
      -o "${module}" "${source}"
    DEPENDS "${source}" "${include}/syntity_guest.h" ${guest_DEPENDS}
    VERBATIM)
endfunction()
