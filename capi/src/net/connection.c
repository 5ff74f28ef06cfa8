/* Joins a world's replication client to a transport, and brings the link back when it ends. */
#include "base/hash.h"
#include "base/text.h"
#include "calls/calls.h"
#include "net/connection_state.h"
#include "net/url.h"
#include "plugin/plugin.h"
#include "scene/departures.h"

enum {
    OPENING_LIMIT_MS = 10000,
    /** With other addresses to try, how long one may take to open, and to answer. */
    HURRIED_OPENING_MS = 3000,
    HURRIED_ANSWER_MS = 4000,
    /** A longer gap between polls is the host's doing, and does not count against an attempt. */
    OPENING_STEP_MS = 500,
    /** How often a host that cannot block looks at the clock while it leaves. */
    LEAVING_STEP_MS = 100,
    /** More of an import waits in its batch. The server's pong for each part brings us back. */
    MAX_QUEUED_IMPORT_BYTES = 2 << 20,
    FIRST_RETRY_MS = 100,
    LONGEST_RETRY_MS = 5000
};

static void destroy(void *connection);
static syn_status begin_tick(void *connection);
static syn_status end_tick(void *connection);

static const syn_extension_type extension = {
    .destroy = destroy, .begin_tick = begin_tick, .end_tick = end_tick};

syn_connection *syn_connection_of(const syn_world *world) {
    syn_connection *self = syn_find_extension(&world->extensions, &extension);
    if (self && syn_client_notice_fork(self->client)) {
        syn_transport_disown(self->transport);
        self->transport = NULL;
        self->linked = false;
        self->stay = SYN_LEFT; /* The unsaved edits are the parent's to save. */
    }
    return self;
}

void syn_connection_notice_fork(const syn_world *world) {
    (void)syn_connection_of(world);
}

static uint64_t smaller(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

static bool is_closed(const syn_connection *self) {
    return syn_client_state(self->client) == SYN_CONNECTION_CLOSED;
}

static void hang_up(syn_connection *self) {
    syn_transport_close(self->transport);
    self->transport = NULL;
    self->linked = false;
}

static bool may_differ_elsewhere(const syn_error *end_reason) {
    return !end_reason || end_reason->status == SYN_ERR_NETWORK ||
           end_reason->status == SYN_ERR_STORAGE || end_reason->status == SYN_ERR_LIMIT;
}

static void lose_link(syn_connection *self, const syn_error *cause) {
    syn_error why;
    syn_error_set(&why, cause->status, "%s %s: %s",
                  self->linked ? "disconnected from" : "cannot connect to", self->url, cause->text);
    const syn_error *end_reason = self->linked ? syn_client_end_reason(self->client) : NULL;
    bool is_joining = syn_client_state(self->client) == SYN_CONNECTION_CONNECTING;
    bool was_connected = syn_client_state(self->client) == SYN_CONNECTION_CONNECTED;
    hang_up(self);
    self->failures++;
    /* A server that hung up may only have lost the space's owner, so it gets one more try. */
    if (!was_connected || (end_reason && end_reason->status == SYN_ERR_NETWORK)) {
        self->address_index = (self->address_index + 1) % self->address_count;
    }
    if (is_joining && self->failures < self->address_count && may_differ_elsewhere(end_reason)) {
        self->retry_at = 0;
        return;
    }
    syn_client_link_down(self->client, &why);

    /* Half of the delay is random, so that the peers of a restarted server do not return as one. */
    uint32_t half = self->retry_ms / 2;
    self->retry_at = syn_transport_now() + half + syn_random_next(&self->random) % half;
    if (self->failures % self->address_count == 0) {
        self->retry_ms = (uint32_t)smaller(self->retry_ms * 2, LONGEST_RETRY_MS);
    }
}

static void dial(syn_connection *self) {
    syn_error error;
    self->attended_at = syn_transport_now();
    self->opening_ms = 0;
    syn_text address = syn_url_in_list(syn_text_of(self->addresses), self->address_index);
    memcpy(self->url, address.data, address.length);
    self->url[address.length] = 0;
    if (syn_transport_open(self->url, self->ca_file, SYN_MAX_WIRE_BYTES, &self->transport,
                           &error) != SYN_OK) {
        self->transport = NULL;
        lose_link(self, &error);
    }
}

/** Haste ends where it has not helped, since the network may just be slow. */
static uint32_t opening_limit(const syn_connection *self) {
    bool is_joining = syn_client_state(self->client) == SYN_CONNECTION_CONNECTING;
    uint32_t hurried = is_joining ? self->address_count - 1 : 2 * self->address_count;
    return self->address_count > 1 && self->failures < hurried ? HURRIED_OPENING_MS
                                                               : OPENING_LIMIT_MS;
}

static void watch_opening(syn_connection *self, uint64_t now) {
    self->opening_ms += (uint32_t)smaller(now - self->attended_at, 2 * OPENING_STEP_MS);
    self->attended_at = now;
    if (self->opening_ms >= opening_limit(self)) {
        syn_error error;
        syn_error_set(&error, SYN_ERR_NETWORK, "no answer in %u seconds",
                      opening_limit(self) / 1000);
        lose_link(self, &error);
    }
}

static void link_up(syn_connection *self, uint64_t now) {
    self->linked = true;
    self->links++;
    syn_client_link_up(self->client, now);
    syn_buffer farewell = {0};
    syn_client_write_farewell(&farewell);
    if (!farewell.failed) {
        syn_transport_set_farewell(self->transport, farewell.data, syn_short_length(&farewell));
    }
    syn_buffer_free(&farewell);
}

/** Waits up to `timeout_ms`, applies what has arrived, and says whether anything happened. */
static bool receive(syn_connection *self, uint32_t timeout_ms) {
    if (!self->transport && !is_closed(self)) {
        if (timeout_ms > 0) {
            syn_transport_sleep(timeout_ms);
        }
        if (syn_transport_now() >= self->retry_at) {
            dial(self);
        }
        timeout_ms = 0;
    }
    if (!self->transport) {
        return is_closed(self);
    }
    syn_transport_state state = syn_transport_pump(self->transport, timeout_ms);
    uint64_t now = syn_transport_now();
    if (state == SYN_TRANSPORT_OPENING) {
        watch_opening(self, now);
        return !self->transport;
    }
    const uint8_t *bytes = NULL;
    uint32_t length = 0;
    bool received = syn_transport_receive(self->transport, &bytes, &length);
    if (!self->linked && (received || state == SYN_TRANSPORT_OPEN)) {
        link_up(self, now);
    }
    for (bool more = received; more;) {
        self->carried_bytes += length;
        syn_client_receive(self->client, bytes, length, now);
        more = syn_transport_receive(self->transport, &bytes, &length);
    }
    syn_client_apply(self->client, now);
    if (syn_client_state(self->client) == SYN_CONNECTION_CONNECTED) {
        self->retry_ms = FIRST_RETRY_MS;
        self->failures = 0;
    }
    if (state == SYN_TRANSPORT_CLOSED) {
        const syn_error *end_reason = syn_client_end_reason(self->client);
        lose_link(self, end_reason ? end_reason : syn_transport_error(self->transport));
    }
    return received || state == SYN_TRANSPORT_CLOSED;
}

static bool has_room(const syn_connection *self) {
    return syn_client_unsent_import(self->client) == 0 ||
           syn_transport_unsent(self->transport) < MAX_QUEUED_IMPORT_BYTES;
}

static syn_status write_queued(syn_connection *self) {
    const uint8_t *bytes = NULL;
    uint32_t length = 0;
    while (self->linked && has_room(self) &&
           syn_client_next_message(self->client, &bytes, &length)) {
        self->carried_bytes += length;
        SYN_TRY(syn_transport_send(self->transport, bytes, length));
    }
    return SYN_OK;
}

static void send_edits(syn_connection *self, bool ticked) {
    syn_client_send(self->client, syn_transport_now(), ticked);
    syn_status status = write_queued(self);
    const syn_error *end_reason = self->linked ? syn_client_end_reason(self->client) : NULL;
    if (end_reason) {
        lose_link(self, end_reason);
    } else if (status != SYN_OK) {
        syn_error error;
        syn_error_set(&error, status, "a message could not be sent");
        lose_link(self, &error);
    }
}

uint32_t syn_connection_idle_ms(const syn_world *world) {
    const syn_connection *self = world ? syn_connection_of(world) : NULL;
    if (world && syn_calls_are_due(syn_calls_of(world))) {
        return 0;
    }
    if (!self || is_closed(self)) {
        return UINT32_MAX;
    }
    uint32_t longest = self->stay == SYN_LEAVING ? LEAVING_STEP_MS : UINT32_MAX;
    if (self->transport && !self->linked) {
        return (uint32_t)smaller(OPENING_STEP_MS, longest);
    }
    uint64_t due = self->linked ? syn_client_deadline(self->client) : self->retry_at;
    uint64_t now = syn_transport_now();
    return due > now ? (uint32_t)smaller(due - now, longest) : 0;
}

uint64_t syn_connection_unsent_bytes(const syn_world *world) {
    const syn_connection *self = syn_connection_of(world);
    return self && self->linked
               ? syn_transport_unsent(self->transport) + syn_client_unsent_import(self->client)
               : 0;
}

syn_status syn_world_poll(syn_world *world, uint32_t timeout_ms) {
    SYN_REQUIRE(world, true);
    SYN_TRY(syn_connection_check_moment(world, "poll"));
    syn_finish_moves(world);
    syn_connection *self = syn_connection_of(world);
    if (!self) {
        syn_calls_serve(world);
        return SYN_OK;
    }
    /* Reading comes first, or a host that was away would take its own absence for silence. */
    bool happened = receive(self, 0);
    happened |= syn_calls_serve(world);
    send_edits(self, false);
    if (!happened && timeout_ms > 0 && syn_transport_can_wait()) {
        (void)receive(self, (uint32_t)smaller(timeout_ms, syn_connection_idle_ms(world)));
        syn_calls_serve(world);
        send_edits(self, false);
    }
    return SYN_OK;
}

static syn_status time_out(syn_world *world, uint32_t timeout_ms) {
    const syn_connection *self = syn_connection_of(world);
    syn_connection_info info = syn_client_info(self->client, syn_transport_now());
    bool away = info.state == SYN_CONNECTION_RECONNECTING;
    return syn_fail(world, SYN_ERR_TIMEOUT, "%s did not answer in %u ms%s%s", self->url, timeout_ms,
                    away ? "; reconnecting after: " : "", away ? info.reason.data : "");
}

syn_status syn_ticket_wait(syn_world *world, syn_ticket ticket, uint32_t timeout_ms) {
    if (!world || !syn_connection_of(world)) {
        return syn_ticket_wait_offline(world, ticket);
    }
    uint64_t deadline = syn_transport_now() + (syn_transport_can_wait() ? timeout_ms : 0);
    syn_status status = syn_ticket_check(world, ticket);
    for (bool first = true; status == SYN_PENDING; first = false) {
        uint64_t now = syn_transport_now();
        if (now >= deadline && !first) {
            return time_out(world, timeout_ms);
        }
        SYN_TRY(syn_world_poll(world, first ? 0 : (uint32_t)(deadline - now)));
        status = syn_ticket_check(world, ticket);
    }
    return status;
}

static syn_status begin_tick(void *connection) {
    const syn_connection *self = connection;
    (void)receive(syn_connection_of(self->world), 0);
    return SYN_OK;
}

static syn_status end_tick(void *connection) {
    const syn_connection *self = connection;
    send_edits(syn_connection_of(self->world), true);
    return SYN_OK;
}

void syn_connection_retry_now(syn_connection *self) {
    self->retry_at = 0;
    self->retry_ms = FIRST_RETRY_MS;
}

void syn_connection_hang_up(syn_connection *self) {
    (void)write_queued(self);
    hang_up(self);
}

static void destroy(void *connection) {
    syn_connection *self = connection;
    if (syn_connection_of(self->world)->stay != SYN_LEFT) {
        syn_connection_leave_and_report(self);
    }
    hang_up(self);
    syn_free(self);
}

static syn_connection *make_connection(syn_world *world, syn_text url, syn_text ca_file) {
    syn_connection *self =
        syn_calloc(1, sizeof *self + 2 * ((size_t)url.length + 1) + ca_file.length + 1);
    if (self) {
        self->url = self->addresses + url.length + 1;
        char *ca_text = self->url + url.length + 1;
        memcpy(self->addresses, url.data, url.length);
        memcpy(ca_text, ca_file.data, ca_file.length);
        self->ca_file = ca_text;
        self->world = world;
        self->retry_ms = FIRST_RETRY_MS;
        syn_random_reseed(&self->random);
    }
    return self;
}

syn_status syn_world_connect(syn_world *world, const char *url, uint32_t url_length,
                             const syn_connect_options *options, syn_ticket *out_ticket) {
    SYN_REQUIRE(world, (url || url_length == 0) && out_ticket);
    SYN_TRY(syn_connection_check_moment(world, "connect"));
    syn_text address = {url ? url : "", url_length};
    uint32_t address_count = 0;
    syn_connect_options complete;
    syn_error error;
    if (syn_url_check_list(address, &address_count, &error) != SYN_OK ||
        syn_connect_options_read(options, &complete, &error) != SYN_OK) {
        return syn_fail(world, error.status, "%s", error.text);
    }
    syn_connection *self = make_connection(world, address, complete.ca_file);
    if (!self) {
        return syn_fail_memory(world);
    }
    syn_status status = syn_client_attach(world, &complete, &self->client, out_ticket);
    if (status != SYN_OK) {
        syn_free(self);
        return status;
    }
    if (complete.run_scripts && syn_plugins_can_run()) {
        syn_client_offer_plugins(self->client);
    }
    self->address_count = address_count;
    if (address_count > 1) {
        syn_client_limit_patience(self->client, HURRIED_ANSWER_MS);
    }
    syn_extend(world, &extension, self);
    dial(self);
    return SYN_OK;
}
