/* A rig for cmocka: three admins with the old schemas, and shorthands that assert success. After
 * each test everything must agree, as rig_verify says. */
#ifndef SYN_TESTS_RIG_STUDIO_H
#define SYN_TESTS_RIG_STUDIO_H

#include "rig/rig.h"
#include "support/testing.h"
#include "world/calls.h"

#define assert_ok(call) assert_int_equal((call), SYN_OK)

/** Asserts the status of a call, and that the message of the peer's world holds `words`. */
#define assert_fails(peer, call, status, words)                                                    \
    do {                                                                                           \
        assert_int_equal((call), (status));                                                        \
        assert_mentions((peer)->world->error.text, words);                                         \
    } while (0)

#define assert_mentions(text, words) studio_assert_mentions(text, words, __FILE__, __LINE__)
void studio_assert_mentions(const char *text, const char *words, const char *file, int line);

typedef struct studio {
    rig rig;
    syn_engine *engines[SCHEMA_VERSIONS];
    rig_peer *a;
    rig_peer *b;
    rig_peer *c;
    syn_buffer diaries[RIG_MAX_PEERS];
    syn_event last_events[RIG_MAX_PEERS]; /**< Without their texts. */
    syn_error last_refusals[RIG_MAX_PEERS];
    bool compares_scenes;
} studio;

#define studio_test(test) cmocka_unit_test_setup_teardown(test, studio_open, studio_close)

int studio_open(void **state);
int studio_close(void **state);

/** Joins, and forgets the events of that on every peer. */
rig_peer *studio_join(studio *self, schema_version schemas, const syn_connect_options *options);
rig_peer *studio_join_as(studio *self, schema_version schemas, const char *token);

/** Restarts the server, so that changes to the rig's `config` count, and settles. */
void studio_restart(studio *self);

/** Settles, and forgets all events so far. */
void studio_quiet(studio *self);

/** The peer's events since this was last called, like "created added changed:0". A mark follows:
 * `!` for a rollback, `*` for a cause of authority, `~` for a snapshot. */
const char *diary(rig_peer *peer);

const char *last_refusal(rig_peer *peer);

syn_entity make(rig_peer *peer, const char *name, syn_lifetime lifetime);
syn_component add(rig_peer *peer, syn_entity entity, syn_type_id type_id);

/** Makes a persistent entity with a Lamp, and gives the Lamp. */
syn_component make_lamp(rig_peer *peer, const char *name);

/** These give 0 for what is absent. */
syn_entity find(rig_peer *peer, const char *name);
syn_component component_of(rig_peer *peer, const char *name, syn_type_id type_id);

int64_t count_of(rig_peer *peer, const char *name);
syn_status set_count(rig_peer *peer, const char *name, int64_t count);

/** The author that the scripts of this entity are, or for NULL those of a local one. */
syn_author script_of(rig_peer *peer, const char *name);

/** Writes to the Lamp of `name` as a script of `script_name`. */
syn_status set_as_script(rig_peer *peer, const char *script_name, const char *name, uint32_t key,
                         double number);

syn_entity parent_of(rig_peer *peer, const char *name);
syn_peer holder_of(rig_peer *peer, const char *name, syn_type_id type_id);

syn_ticket ask(rig_peer *peer, syn_authority_action action, const char *name, syn_type_id type_id,
               const rig_peer *recipient);
syn_ticket begin_flush(rig_peer *peer);

/** These settle first. */
syn_status outcome(rig_peer *peer, syn_ticket ticket);
syn_status flush(rig_peer *peer);

#endif
