/* Answers for the script layer in a build without it. */
#include "syntity/script.h"
#include "world/world.h"

static syn_status unsupported(syn_world *world) {
    return syn_fail(world, SYN_ERR_UNSUPPORTED, "this build of Syntity leaves scripts out");
}

syn_status syn_world_get_script_limits(syn_world *world, syn_script_limits *out_limits) {
    SYN_REQUIRE(world, out_limits);
    return unsupported(world);
}

syn_status syn_world_set_script_limits(syn_world *world, const syn_script_limits *limits) {
    SYN_REQUIRE(world, limits);
    return unsupported(world);
}
