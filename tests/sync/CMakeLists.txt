# Real clients and a real space in one process, with the network, the disk and the clock simulated.
add_library(syn_sync_rig STATIC rig/model.c rig/rig.c rig/schemas.c rig/verify.c)
target_include_directories(syn_sync_rig PUBLIC .)
target_link_libraries(syn_sync_rig PUBLIC syntity_space)
syn_strict_warnings(syn_sync_rig)

add_library(syn_sync_studio STATIC rig/studio.c)
target_link_libraries(syn_sync_studio PUBLIC syn_sync_rig syn_test_support)
syn_strict_warnings(syn_sync_studio)

syn_add_c_tests(LIBRARIES syn_sync_studio)
