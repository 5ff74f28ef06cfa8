# Real clients and a real space in one process, with the network, the disk and the clock simulated.
add_library(syn_rig STATIC model.c rig.c rights.c schemas.c verify.c views.c)
target_include_directories(syn_rig PUBLIC ..)
target_link_libraries(syn_rig PUBLIC syntity_space)
syn_strict_warnings(syn_rig)

add_library(syn_studio STATIC studio.c)
target_link_libraries(syn_studio PUBLIC syn_rig syn_test_support)
syn_strict_warnings(syn_studio)
