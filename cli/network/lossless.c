#include "network/lossless.h"

#include "client/client.h"
#include "world/world.h"

int cli_reconnect_without_schemas(cli_lossless_peer *self, const cli_arguments *arguments,
                                  const char *url) {
    cli_peer *peer = &self->peer;
    cli_peer_close(peer);
    peer->built_ins_only = true;
    CLI_TRY(cli_peer_connect(peer, arguments, url));
    if (syn_client_leaves_out(syn_client_of(peer->world))) {
        return cli_fail("the space has more types or keys than this command can hold");
    }
    return CLI_OK;
}

int cli_connect_losslessly(cli_lossless_peer *self, const cli_arguments *arguments,
                           const char *url) {
    cli_peer *peer = &self->peer;
    peer->shares_all_types = true;
    CLI_TRY(cli_peer_connect(peer, arguments, url));
    self->schemas = peer->world->engine;
    syn_engine_retain(self->schemas);
    bool is_whole = !syn_client_has_disputes(syn_client_of(peer->world)) &&
                    !syn_client_leaves_out(syn_client_of(peer->world));
    return is_whole ? CLI_OK : cli_reconnect_without_schemas(self, arguments, url);
}

void cli_lossless_close(cli_lossless_peer *self) {
    cli_peer_close(&self->peer);
    syn_engine_destroy(self->schemas);
    self->schemas = NULL;
}
