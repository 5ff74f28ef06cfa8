# Compiler settings of every target in this project.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
if(NOT EMSCRIPTEN)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

  find_program(SYN_CCACHE ccache)
  if(SYN_CCACHE AND NOT EMSCRIPTEN AND NOT DEFINED CMAKE_C_COMPILER_LAUNCHER)
    set(CMAKE_C_COMPILER_LAUNCHER "${SYN_CCACHE}")
  endif()
endif()

if(NOT MSVC)
  # A fused multiply-add rounds differently, and peers on different processors must agree.
  add_compile_options(-ffp-contract=off)
endif()

if(SYN_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1)
  add_link_options(${sanitizers})
endif()
if(SYN_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Turns on the warnings that hand-written code must pass.
function(syn_strict_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
      -Wmissing-prototypes -Wvla -Wundef -Wformat-security -Wpointer-arith
      -Wno-missing-field-initializers -Wno-overlength-strings)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SYN_WARNINGS_AS_ERRORS})
endfunction()

# Leaves the symbol table out of a self-contained release build, however it is then copied.
function(syn_strip_if_shipped target)
  if(SYN_SELF_CONTAINED AND NOT APPLE AND NOT MSVC)
    target_link_options(${target} PRIVATE $<$<CONFIG:Release>:-s>)
  endif()
endfunction()

# Marks a target as a dependency's source, whose warnings and undefined behaviour are not ours.
function(syn_third_party target)
  target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/w,-w>)
  if(SYN_SANITIZE)
    target_compile_options(${target} PRIVATE -fno-sanitize=undefined,float-cast-overflow)
  endif()
endfunction()
