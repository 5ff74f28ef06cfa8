#include "network/lossless.h"

#include "world/world.h"

static bool has_dispute(const syn_world *world) {
    for (uint32_t index = 0; index < world->pools.count; index++) {
        const syn_pool *pool = world->pools.items[index];
        bool disputed = pool->disputed;
        for (uint32_t column = 0; column < pool->known_count; column++) {
            disputed |= pool->columns.items[column]->disputed;
        }
        if (disputed) {
            return true;
        }
    }
    return false;
}

int cli_connect_losslessly(cli_peer *peer, const cli_arguments *arguments, const char *url) {
    CLI_TRY(cli_peer_connect(peer, arguments, url));
    if (!has_dispute(peer->world)) {
        return CLI_OK;
    }
    (void)syn_world_destroy(peer->world);
    peer->world = NULL;
    peer->built_ins_only = true;
    return cli_peer_connect(peer, arguments, url);
}
