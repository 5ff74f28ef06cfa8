# One space's logic. It does no I/O, so the tests and the fuzzers link it alone.
file(GLOB sources CONFIGURE_DEPENDS *.c ../view/*.c)
add_library(syntity_space STATIC ${sources})
target_include_directories(syntity_space PUBLIC ..)
target_link_libraries(syntity_space PUBLIC syntity_internal)
syn_strict_warnings(syntity_space)
