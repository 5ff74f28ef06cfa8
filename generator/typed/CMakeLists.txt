# The back ends of `syntity gen`.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(syntity_typed STATIC ${sources})
target_include_directories(syntity_typed INTERFACE ..)
target_link_libraries(syntity_typed PUBLIC syntity_internal)
syn_embed_file(syntity_typed gen_script_api script-api.d.ts)
syn_embed_file(syntity_typed gen_guest_header "${PROJECT_SOURCE_DIR}/bindings/guest/c/syntity_guest.h")
syn_strict_warnings(syntity_typed)
