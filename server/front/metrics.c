/* The server's figures for Prometheus. None is labelled by space, since names are unbounded. */
#include <inttypes.h>

#include "front/front.h"

typedef struct metric {
    const char *name; /**< A counter's ends in "_total". */
    uint64_t value;
    const char *help;
} metric;

static void describe(syn_buffer *out_text, const char *name, const char *help) {
    syn_buffer_format(out_text, "# HELP syntity_%s %s\n# TYPE syntity_%s %s\n", name, help, name,
                      strstr(name, "_total") ? "counter" : "gauge");
}

static void write_seconds(syn_buffer *out_text, const metric *milliseconds) {
    describe(out_text, milliseconds->name, milliseconds->help);
    syn_buffer_format(out_text, "syntity_%s %" PRIu64 ".%03u\n", milliseconds->name,
                      milliseconds->value / 1000, (unsigned)(milliseconds->value % 1000));
}

void syn_write_metrics(const syn_server *server, syn_buffer *out_text) {
    syn_hub_counters hub = syn_hub_count(server->hub);
    const syn_space_counters *spaces = &hub.spaces;
    syn_runner_counters runners = syn_runner_threads_count(server->config.hub.runners);
    syn_asset_counters assets = syn_assets_count(server->assets);
    const metric metrics[] = {
        {"spaces", hub.loaded, "Spaces that are loaded."},
        {"connections", server->peers + syn_hub_count_departed(server->hub),
         "WebSocket connections, until their space has had their last message."},
        {"relayed_connections", syn_relay_count(server->relay), "Those led to another server."},
        {"sessions", spaces->sessions, "Sessions, with those that wait for their peer."},
        {"entities", spaces->entities, "Entities in the loaded spaces."},
        {"backlog_bytes", spaces->backlog_bytes, "Bytes that wait to be sent."},
        {"script_runners", runners.threads, "Spaces whose scripts the server is running."},
        {"space_loads_total", hub.loads, "Spaces loaded from storage."},
        {"batches_total", spaces->batches, "Batches of edits received."},
        {"groups_accepted_total", spaces->groups_accepted, "Groups of edits accepted."},
        {"groups_refused_total", spaces->groups_refused, "Groups of edits refused."},
        {"received_bytes_total", spaces->bytes_received, "Bytes of messages received."},
        {"sent_bytes_total", spaces->bytes_sent, "Bytes of messages sent."},
        {"sent_messages_total", spaces->messages_sent, "Messages sent."},
        {"snapshots_sent_total", spaces->snapshots_sent, "Snapshots sent."},
        {"resyncs_total", spaces->resyncs, "Snapshots sent to peers that fell behind."},
        {"commits_total", spaces->commits, "Commits to storage."},
        {"committed_bytes_total", spaces->bytes_committed, "Bytes committed to storage."},
        {"storage_failures_total", hub.storage_failures, "Loads and commits that failed."},
        {"connections_ended_total", spaces->links_ended, "Connections that a space ended."},
        {"tokens_refused_total", hub.tokens_refused, "Tokens of peers that were refused."},
        {"requests_refused_total", server->requests_refused, "HTTP requests and upgrades refused."},
        {"connections_refused_total", server->connections_refused, "Connections over the limit."},
        {"asset_transfers", assets.transfers, "Requests for assets that are under way."},
        {"asset_received_bytes_total", assets.bytes_received, "Bytes of assets received."},
        {"asset_sent_bytes_total", assets.bytes_sent, "Bytes of assets sent."},
        {"asset_sweeps_total", assets.sweeps, "Times that unused assets were looked for."},
        {"assets_collected_total", assets.collected, "Unused assets removed."},
        {"asset_store_failures_total", assets.store_failures, "Failures of the store of assets."},
        {"script_runner_starts_total", runners.starts, "Times that a space's scripts started."},
        {"script_ticks_total", runners.ticks, "Ticks of the server's scripts."},
        {"script_errors_total", runners.script_errors, "Errors of the server's scripts."},
    };
    for (size_t index = 0; index < SYN_COUNT_OF(metrics); index++) {
        describe(out_text, metrics[index].name, metrics[index].help);
        syn_buffer_format(out_text, "syntity_%s %" PRIu64 "\n", metrics[index].name,
                          metrics[index].value);
    }
    write_seconds(out_text, &(metric){"commit_seconds_total", hub.commit_ms,
                                      "Time that commits have taken."});
    write_seconds(out_text, &(metric){"script_seconds_total", runners.tick_microseconds / 1000,
                                      "Time that ticks of scripts have taken."});
}
