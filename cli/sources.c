#include "sources.h"

#include "peer.h"

/* Of a list of addresses, the last stands for all. */
static bool names_a_space(const char *address) {
    const char *slash = strrchr(address, '/');
    return strncmp(address, "ws", 2) == 0 && slash[-1] != '/' && slash[1] != '\0';
}

static int load_space(const cli_arguments *arguments, const char *address,
                      syn_engine **out_engine) {
    cli_peer peer = {.log_level = SYN_LOG_WARNING, .built_ins_only = true, .must_exist = true};
    int status = cli_peer_connect(&peer, arguments, address);
    if (status == CLI_OK) {
        status = cli_peer_check(&peer, syn_world_reflect(peer.world, out_engine));
    }
    cli_peer_close(&peer);
    return status;
}

int cli_load_sources(const cli_arguments *arguments, const char *const *sources, uint32_t count,
                     syn_engine **out_engine) {
    for (uint32_t index = 0; index < count; index++) {
        if (!strstr(sources[index], "://")) {
            continue;
        }
        if (count > 1) {
            return cli_usage_error(arguments, "give either files or one address");
        }
        return names_a_space(sources[0]) ? load_space(arguments, sources[0], out_engine)
                                         : cli_fetch_engine(arguments, sources[0], out_engine);
    }
    return cli_load_files(sources, count, out_engine);
}
