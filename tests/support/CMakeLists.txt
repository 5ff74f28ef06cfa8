syn_require(cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS *.c)
if(NOT SYN_WITH_SCRIPTS)
  list(FILTER support_sources EXCLUDE REGEX "/script[^/]*$")
endif()
add_library(syn_test_support STATIC ${support_sources})
target_include_directories(syn_test_support PUBLIC ..)
target_compile_definitions(syn_test_support PUBLIC SYN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(syn_test_support PUBLIC syntity_internal syn::cmocka)
# The wrappers are named as undefined so that they are linked even where only the library calls them.
target_link_options(syn_test_support INTERFACE
  "LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--undefined=__wrap_malloc")
syn_strict_warnings(syn_test_support)
