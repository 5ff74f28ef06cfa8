/* A build without networking, in which every world stays offline. */
#include "calls/calls.h"
#include "net/connection.h"

syn_status syn_world_connect(syn_world *world, const char *url, uint32_t url_length,
                             const syn_connect_options *options, syn_ticket *out_ticket) {
    (void)options;
    SYN_REQUIRE(world, (url || url_length == 0) && out_ticket);
    return syn_fail(world, SYN_ERR_UNSUPPORTED,
                    "this build has no networking: to connect, install libcurl's headers and "
                    "build again with SYN_WITH_NETWORK");
}

syn_status syn_world_disconnect(syn_world *world) {
    SYN_REQUIRE(world, true);
    return syn_connection_check_moment(world, "disconnect");
}

syn_status syn_world_leave(syn_world *world, uint32_t patience_ms) {
    (void)patience_ms;
    return syn_world_disconnect(world);
}

syn_status syn_world_abandon(syn_world *world) {
    return syn_world_disconnect(world);
}

syn_status syn_world_poll(syn_world *world, uint32_t timeout_ms) {
    (void)timeout_ms;
    SYN_REQUIRE(world, true);
    SYN_TRY(syn_connection_check_moment(world, "poll"));
    syn_calls_serve(world);
    return SYN_OK;
}

syn_status syn_ticket_wait(syn_world *world, syn_ticket ticket, uint32_t timeout_ms) {
    (void)timeout_ms;
    return syn_ticket_wait_offline(world, ticket);
}

uint32_t syn_connection_idle_ms(const syn_world *world) {
    (void)world;
    return UINT32_MAX;
}

syn_status syn_documents_add_url(syn_documents *documents, const char *url, uint32_t url_length,
                                 const syn_connect_options *options, uint32_t timeout_ms) {
    (void)options, (void)timeout_ms;
    return documents && (url || url_length == 0) ? SYN_ERR_UNSUPPORTED : SYN_ERR_ARGUMENT;
}
