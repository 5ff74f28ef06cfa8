# The `syntity` program. The commands in network/ need the server.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(syntity_cli ${sources})
set_target_properties(syntity_cli PROPERTIES OUTPUT_NAME syntity)
target_include_directories(syntity_cli PRIVATE .)
target_link_libraries(syntity_cli PRIVATE syntity_internal syntity_typed)
target_compile_definitions(syntity_cli PRIVATE SYN_WITH_SERVER=$<TARGET_EXISTS:syntity_server>)
syn_strict_warnings(syntity_cli)

if(TARGET syntity_server)
  file(GLOB network_sources CONFIGURE_DEPENDS network/*.c)
  target_sources(syntity_cli PRIVATE ${network_sources})
  target_link_libraries(syntity_cli PRIVATE syntity_server)
endif()
