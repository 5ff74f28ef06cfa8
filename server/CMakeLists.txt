# syntity_server: everything of the server that does I/O, around the space logic of space/.
file(GLOB space_list CONFIGURE_DEPENDS space/CMakeLists.txt)
if(space_list)
  add_subdirectory(space)
endif()

syn_require(sqlite websockets jwt)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c access/*.c front/*.c hub/*.c storage/*.c)
add_library(syntity_server STATIC ${sources})
target_include_directories(syntity_server PUBLIC .)
target_link_libraries(syntity_server
  PUBLIC $<TARGET_NAME_IF_EXISTS:syntity_space> syntity_internal
  PRIVATE syn::sqlite syn::websockets syn::jwt Threads::Threads)
syn_strict_warnings(syntity_server)
