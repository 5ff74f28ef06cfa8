/* Puts a world together with its extensions, which the world itself knows nothing of. */
#include "calls/calls.h"
#include "plugin/plugin.h"
#include "scene/departures.h"
#include "script/script.h"
#include "systems/systems.h"

static syn_status attach_extensions(syn_world *world) {
    SYN_TRY(syn_departures_attach(world));
    SYN_TRY(syn_systems_attach(world));
    SYN_TRY(syn_calls_attach(world));
    SYN_TRY(syn_script_attach(world));
    return syn_plugins_attach(world);
}

syn_status syn_world_create(syn_engine *engine, const syn_world_options *options,
                            syn_world **out_world) {
    syn_world_options chosen;
    syn_world_options_init(&chosen, sizeof chosen);
    if (out_world) {
        *out_world = NULL;
    }
    if (!engine || !out_world || !syn_sized_read(&chosen, sizeof chosen, options)) {
        return SYN_ERR_ARGUMENT;
    }
    syn_world *world = NULL;
    SYN_TRY(syn_world_create_bare(engine, NULL, &world));
    if (chosen.max_events > 0) {
        world->events.limit = chosen.max_events;
    }
    world->events.include_unknown = chosen.unknown_events;
    syn_status status = attach_extensions(world);
    if (status != SYN_OK) {
        syn_world_destroy(world);
        return status;
    }
    *out_world = world;
    return SYN_OK;
}
