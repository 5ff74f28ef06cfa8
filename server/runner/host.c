#include "runner/host.h"

#include "calls/calls.h"
#include "plugin/plugin.h"
#include "script/script.h"
#include "syntity/syntity.h"
#include "system.h"

enum { PER_MS = 1000, PER_SECOND = 1000000 };
enum { FIRST_REST = 5 * PER_SECOND, LONGEST_REST = 320 * PER_SECOND };

static syn_status make_world(syn_script_host *host, syn_error *error) {
    syn_engine *built_ins = NULL;
    syn_status status = syn_engine_create(NULL, NULL, NULL, &built_ins);
    status = status == SYN_OK ? syn_world_create(built_ins, NULL, &host->world) : status;
    syn_engine_destroy(built_ins);
    return status == SYN_OK ? SYN_OK : syn_error_set(error, status, "out of memory");
}

static syn_status check(const syn_script_host *host, syn_status status, syn_error *error) {
    syn_text message;
    syn_world_get_error(host->world, &message);
    return status == SYN_OK ? SYN_OK : syn_error_set(error, status, "%s", message.data);
}

syn_status syn_script_host_check(syn_error *error) {
    syn_script_host host = {0};
    syn_script_limits limits = {.size = sizeof limits};
    SYN_TRY(make_world(&host, error));
    syn_status status = check(&host, syn_world_get_script_limits(host.world, &limits), error);
    syn_script_host_close(&host);
    return status;
}

static syn_status join(syn_script_host *host) {
    syn_connect_options options;
    syn_connect_options_init(&options, sizeof options);
    options.headless = true;
    options.reconnect = options.dynamic_components = false;
    syn_ticket joined = 0;
    SYN_TRY(syn_world_set_log_callback(host->world, syn_script_log_write, &host->log));
    SYN_TRY(syn_world_set_event_mask(host->world, SYN_EVENT_BIT(SYN_EVENT_MESSAGE) |
                                                      SYN_EVENT_BIT(SYN_EVENT_PEER_JOINED) |
                                                      SYN_EVENT_BIT(SYN_EVENT_PEER_LEFT) |
                                                      SYN_EVENT_BIT(SYN_EVENT_SCRIPT_ERROR)));
    SYN_TRY(syn_client_attach(host->world, &options, &host->client, &joined));
    syn_client_link_up(host->client, syn_system_microseconds() / PER_MS);
    return syn_client_ticket_discard(host->client, joined);
}

syn_status syn_script_host_open(syn_script_host *host, const char *space, uint32_t ticks_per_second,
                                syn_error *error) {
    *host = (syn_script_host){.log = {.space = space}, .period = PER_SECOND / ticks_per_second};
    SYN_TRY(make_world(host, error));
    return check(host, join(host), error);
}

void syn_script_host_close(syn_script_host *host) {
    (void)syn_world_destroy(host->world);
    syn_script_log_finish(&host->log);
}

static void apply(syn_script_host *host, const syn_buffer *arrived) {
    uint64_t now_ms = syn_system_microseconds() / PER_MS;
    for (size_t start = 0; start < arrived->length;) {
        uint32_t length = 0;
        memcpy(&length, arrived->data + start, sizeof length);
        syn_client_receive(host->client, arrived->data + start + sizeof length, length, now_ms);
        start += sizeof length + length;
    }
    syn_client_apply(host->client, now_ms);
}

/* One call that passes a limit must not end a game for good, and a script that always does must
 * not keep a core busy. */
static void plan_restart(syn_script_host *host) {
    uint64_t now = syn_system_microseconds();
    if (host->restart_due > now) {
        return;
    }
    bool is_repeated = host->rest > 0 && now - host->restart_due < LONGEST_REST;
    host->rest = is_repeated ? host->rest * (host->rest < LONGEST_REST ? 2 : 1) : FIRST_REST;
    host->restart_due = now + host->rest;
    host->wants_restart = true;
}

/* Gives whether a peer has done something that should not wait for the next tick. What scripts do
 * themselves does wait, or one that answers itself would tick without a pause. */
static bool read_events(syn_script_host *host) {
    bool is_urgent = false;
    syn_event event = {.size = sizeof event};
    while (syn_world_next_event(host->world, &event) == SYN_OK) {
        if (event.kind == SYN_EVENT_SCRIPT_ERROR) {
            host->counters.script_errors += event.origin == SYN_ORIGIN_SCRIPT;
            if (event.origin == SYN_ORIGIN_SCRIPT && event.status == SYN_ERR_LIMIT) {
                plan_restart(host);
            }
        } else {
            is_urgent |= event.origin == SYN_ORIGIN_PEER && event.peer != SYN_SERVER_PEER;
        }
    }
    return is_urgent;
}

static syn_status needs_tick(const syn_script_host *host, bool is_urgent, bool *out_needed) {
    syn_peer_info first;
    *out_needed = false;
    return is_urgent || syn_client_peer_at(host->client, 0, &first)
               ? syn_world_needs_tick(host->world, out_needed)
               : SYN_OK;
}

static syn_status tick(syn_script_host *host, uint64_t now) {
    /* While no script needed a tick, none was counting the time. */
    uint64_t elapsed = now - host->ticked_at;
    elapsed = host->wants_tick || elapsed < host->period ? elapsed : host->period;
    host->ticked_at = now;
    if (now >= host->tick_due) {
        /* Late ticks are not made up for: their time is in `elapsed`. */
        host->tick_due =
            (now - host->tick_due < host->period ? host->tick_due : now) + host->period;
    }
    syn_status status = syn_world_tick(host->world, (double)elapsed / PER_SECOND);
    host->counters.ticks++;
    host->counters.tick_microseconds += syn_system_microseconds() - now;
    (void)read_events(host);
    return status;
}

static syn_status tick_if_due(syn_script_host *host, bool has_compiled) {
    bool is_urgent = read_events(host) || has_compiled;
    bool is_needed = false;
    SYN_TRY(needs_tick(host, is_urgent, &is_needed));
    uint64_t now = syn_system_microseconds();
    if (is_needed && (is_urgent || now >= host->tick_due)) {
        SYN_TRY(tick(host, now));
        SYN_TRY(needs_tick(host, false, &is_needed));
    }
    host->wants_tick = is_needed;
    return SYN_OK;
}

syn_status syn_script_host_work(syn_script_host *host, const syn_buffer *arrived, syn_buffer *out,
                                syn_error *error) {
    bool was_waiting = syn_scripts_await_server(host->world);
    apply(host, arrived);
    /* The peer whose messages wait for those scripts may have left by now. */
    bool has_compiled = was_waiting && !syn_scripts_await_server(host->world);
    if (host->wants_restart && syn_system_microseconds() >= host->restart_due) {
        host->wants_restart = false;
        syn_scripts_restart_stopped(host->world);
        syn_plugins_restart_stopped(host->world);
    }
    syn_calls_serve(host->world);
    SYN_TRY(check(host, tick_if_due(host, has_compiled), error));
    /* The space never replaces this runner, so it need not hear of ticks. */
    syn_client_send(host->client, syn_system_microseconds() / PER_MS, false);
    const uint8_t *bytes = NULL;
    uint32_t length = 0;
    while (syn_client_next_message(host->client, &bytes, &length)) {
        syn_buffer_append(out, &length, sizeof length);
        syn_buffer_append(out, bytes, length);
    }
    const syn_error *reason = syn_client_end_reason(host->client);
    if (reason) {
        return syn_error_set(error, SYN_ERR_NETWORK, "%s", reason->text);
    }
    return out->failed ? syn_error_set(error, SYN_ERR_MEMORY, "out of memory") : SYN_OK;
}

uint64_t syn_script_host_deadline(const syn_script_host *host) {
    uint64_t due_ms =
        syn_calls_are_due(syn_calls_of(host->world)) ? 0 : syn_client_deadline(host->client);
    uint64_t due = due_ms < UINT64_MAX / PER_MS ? due_ms * PER_MS : UINT64_MAX;
    due = host->wants_restart && host->restart_due < due ? host->restart_due : due;
    return host->wants_tick && host->tick_due < due ? host->tick_due : due;
}
