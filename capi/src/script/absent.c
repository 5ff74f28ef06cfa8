/* Answers for the script layer in a build without it. */
#include "script/script.h"
#include "world/world.h"

syn_status syn_script_attach(syn_world *world) {
    (void)world;
    return SYN_OK;
}

void syn_scripts_set_election(syn_world *world, syn_election election) {
    (void)world;
    (void)election;
}

void syn_scripts_review(syn_world *world) {
    (void)world;
}

void syn_scripts_restart_stopped(syn_world *world) {
    (void)world;
}

void syn_scripts_take_compiled(syn_world *world, const syn_digest *source,
                               const syn_compiled *compiled) {
    (void)world;
    (void)source;
    (void)compiled;
}

void syn_scripts_ask_again(syn_world *world) {
    (void)world;
}

bool syn_scripts_await_server(const syn_world *world) {
    (void)world;
    return false;
}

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
