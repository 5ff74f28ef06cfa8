#include "rig/studio.h"

static void fail_test(rig *self, const char *reason) {
    (void)self;
    fail_msg("%s", reason);
}

void studio_assert_mentions(const char *text, const char *words, const char *file, int line) {
    if (!strstr(text, words)) {
        fail_msg("%s:%d: \"%s\" does not mention \"%s\"", file, line, text, words);
    }
}

static size_t index_of(const rig_peer *peer) {
    return (size_t)(peer - peer->rig->peers);
}

static void write_diary(rig_peer *peer, const syn_event *event) {
    static const char *const words[] = {"overflow", "created", "destroyed", "moved",   "renamed",
                                        "added",    "removed", "changed",   "message", "action",
                                        "gained",   "lost",    "passed",    "joined",  "left",
                                        "refused",  "state",   "script",    "schema"};
    studio *self = peer->rig->user;
    syn_buffer *out = &self->diaries[index_of(peer)];
    syn_buffer_format(out, "%s%s", out->length ? " " : "", words[event->kind]);
    if (event->kind == SYN_EVENT_PROPERTY_CHANGED || event->kind == SYN_EVENT_CONNECTION) {
        syn_buffer_format(
            out, ":%u", event->kind == SYN_EVENT_CONNECTION ? (uint32_t)event->state : event->key);
    } else if (event->kind == SYN_EVENT_MESSAGE) {
        syn_buffer_format(out, ":%s", event->name.data);
    }
    if (event->kind == SYN_EVENT_REFUSED) {
        syn_error_set(&self->last_refusals[index_of(peer)], event->status, "%s", event->text.data);
    } else if (event->origin == SYN_ORIGIN_ROLLBACK) {
        syn_buffer_append_byte(out, '!');
    } else if (event->cause != SYN_CAUSE_EDIT) {
        syn_buffer_append_byte(out, event->cause == SYN_CAUSE_AUTHORITY ? '*' : '~');
    }
    self->last_events[index_of(peer)] = *event;
}

const char *diary(rig_peer *peer) {
    studio *self = peer->rig->user;
    rig_read_events(peer);
    syn_buffer *out = &self->diaries[index_of(peer)];
    const char *text = syn_buffer_text(out).data;
    syn_buffer_clear(out);
    return text;
}

const char *last_refusal(rig_peer *peer) {
    return ((studio *)peer->rig->user)->last_refusals[index_of(peer)].text;
}

void studio_quiet(studio *self) {
    rig_settle(&self->rig);
    for (uint32_t index = 0; index < RIG_MAX_PEERS; index++) {
        syn_buffer_clear(&self->diaries[index]);
    }
}

rig_peer *studio_join(studio *self, schema_version schemas, const syn_connect_options *options) {
    rig_peer *peer = rig_add_peer(&self->rig, schemas, options);
    studio_quiet(self);
    assert_ok(syn_client_ticket_status(peer->client, peer->joined));
    return peer;
}

rig_peer *studio_join_as(studio *self, schema_version schemas, const char *token) {
    syn_connect_options options = rig_options(token);
    return studio_join(self, schemas, &options);
}

void studio_restart(studio *self) {
    rig_restart(&self->rig);
    studio_quiet(self);
}

int studio_open(void **state) {
    studio *self = calloc(1, sizeof *self);
    assert_non_null(self);
    for (uint32_t version = 0; version < SCHEMA_VERSIONS; version++) {
        self->engines[version] = rig_make_engine((schema_version)version);
        assert_non_null(self->engines[version]);
    }
    rig_init(&self->rig, self->engines, 1, fail_test);
    self->rig.user = self;
    self->rig.on_event = write_diary;
    self->compares_scenes = true;
    rig_restart(&self->rig);
    self->a = studio_join_as(self, SCHEMAS_OLD, "admin");
    self->b = studio_join_as(self, SCHEMAS_OLD, "admin");
    self->c = studio_join_as(self, SCHEMAS_OLD, "admin");
    *state = self;
    return 0;
}

int studio_close(void **state) {
    studio *self = *state;
    self->rig.on_message = NULL;
    self->rig.on_event = NULL;
    rig_verify(&self->rig, self->compares_scenes);
    rig_free(&self->rig);
    for (uint32_t index = 0; index < RIG_MAX_PEERS; index++) {
        syn_buffer_free(&self->diaries[index]);
    }
    for (uint32_t version = 0; version < SCHEMA_VERSIONS; version++) {
        syn_engine_destroy(self->engines[version]);
    }
    free(self);
    return 0;
}

syn_entity make(rig_peer *peer, const char *name, syn_lifetime lifetime) {
    syn_entity entity = 0;
    assert_ok(syn_entity_create(peer->world, SYN_TEXT(name), 0, lifetime, &entity));
    return entity;
}

syn_component add(rig_peer *peer, syn_entity entity, syn_type_id type_id) {
    syn_component component = 0;
    assert_ok(syn_component_add(peer->world, entity, type_id, NULL, 0, &component));
    return component;
}

syn_component make_lamp(rig_peer *peer, const char *name) {
    return add(peer, make(peer, name, SYN_LIFETIME_PERSISTENT), LAMP);
}

syn_entity find(rig_peer *peer, const char *name) {
    syn_entity entity = 0;
    assert_ok(syn_world_find_entity(peer->world, SYN_TEXT(name), &entity));
    return entity;
}

syn_component component_of(rig_peer *peer, const char *name, syn_type_id type_id) {
    syn_entity entity = find(peer, name);
    syn_component component = 0;
    if (entity) {
        assert_ok(syn_entity_get_component(peer->world, entity, type_id, &component));
    }
    return component;
}

int64_t count_of(rig_peer *peer, const char *name) {
    int64_t count = 0;
    assert_ok(syn_get_int(peer->world, component_of(peer, name, LAMP), COUNT, &count));
    return count;
}

syn_status set_count(rig_peer *peer, const char *name, int64_t count) {
    return syn_set_int(peer->world, component_of(peer, name, LAMP), COUNT, count);
}

syn_author script_of(rig_peer *peer, const char *name) {
    return (syn_author){.origin = SYN_ORIGIN_SCRIPT,
                        .actor = name ? syn_peek_entity(peer->world, find(peer, name)) : 0};
}

syn_status set_as_script(rig_peer *peer, const char *script_name, const char *name, uint32_t key,
                         double number) {
    syn_author author = script_of(peer, script_name);
    return syn_set_number_as(peer->world, &author, component_of(peer, name, LAMP), key, number);
}

syn_entity parent_of(rig_peer *peer, const char *name) {
    syn_entity parent = 0;
    assert_ok(syn_entity_get_parent(peer->world, find(peer, name), &parent));
    return parent;
}

syn_peer holder_of(rig_peer *peer, const char *name, syn_type_id type_id) {
    syn_peer holder = 0;
    assert_ok(syn_client_get_holder(peer->client, find(peer, name), type_id, &holder));
    return holder;
}

syn_ticket ask(rig_peer *peer, syn_authority_action action, const char *name, syn_type_id type_id,
               const rig_peer *recipient) {
    syn_ticket ticket = 0;
    assert_ok(syn_client_request_authority(peer->client, action, find(peer, name), type_id,
                                           recipient ? recipient->world->peer : 0, &ticket));
    return ticket;
}

syn_ticket begin_flush(rig_peer *peer) {
    syn_ticket ticket = 0;
    assert_ok(syn_client_flush(peer->client, &ticket));
    return ticket;
}

syn_status outcome(rig_peer *peer, syn_ticket ticket) {
    rig_settle(peer->rig);
    return syn_client_ticket_status(peer->client, ticket);
}

syn_status flush(rig_peer *peer) {
    return outcome(peer, begin_flush(peer));
}
