/* Numbers, text and sizes on the wire, and what a faulty client sends. */
#include <float.h>
#include <math.h>

#include "base/hash.h"
#include "rig/studio.h"
#include "space/state.h"
#include "support/allocation.h"
#include "wire/messages.h"
#include "wire/questions.h"

static rig_peer *join_after_restart(studio *s) {
    rig_settle(&s->rig);
    rig_restart(&s->rig);
    return studio_join_as(s, SCHEMAS_OLD, "read");
}

static void expect_label(rig_peer *peer, const char *name, const char *text, uint32_t length) {
    syn_text label;
    assert_ok(syn_get_string(peer->world, component_of(peer, name, LAMP), LABEL, &label));
    assert_int_equal(label.length, length);
    assert_int_equal(memcmp(label.data, text, length), 0);
}

static void text_of_every_size_arrives_whole(void **state) {
    studio *s = *state;
    syn_component lamp = make_lamp(s->a, "Amp");
    char *text = malloc(SYN_MAX_VALUE_BYTES);
    assert_non_null(text);
    for (uint32_t index = 0; index < SYN_MAX_VALUE_BYTES; index++) {
        text[index] = (char)('a' + syn_mix(index) % 26);
    }
    /* Every size near a step, so that the message around the text passes the step too. */
    for (uint32_t step = 8; step <= SYN_MAX_WIRE_BYTES; step *= 2) {
        uint32_t below = step == SYN_MAX_WIRE_BYTES || (step > 64 && step <= 65536) ? 64 : 2;
        for (uint32_t length = step - below; length <= step + 1; length++) {
            assert_ok(syn_set_string(s->a->world, lamp, LABEL, text, length));
            assert_ok(flush(s->a));
            expect_label(s->b, "Amp", text, length);
        }
        if (step == 65536) {
            rig_remove_peer(s->c);
        }
    }
    assert_ok(syn_set_string(s->a->world, lamp, LABEL, text, SYN_MAX_VALUE_BYTES));
    expect_label(join_after_restart(s), "Amp", text, SYN_MAX_VALUE_BYTES);
    assert_ok(syn_component_remove(s->a->world, lamp));
    free(text);
}

static void numbers_keep_their_bits(void **state) {
    studio *s = *state;
    const float floats[] = {-0.0F, FLT_TRUE_MIN, FLT_MIN, FLT_MAX, -FLT_MAX, 0.1F, 16777215.0F};
    const int64_t integers[] = {INT64_MIN, INT64_MAX, -1, 63, 64, -65, (INT64_C(1) << 53) + 1};
    syn_component lamp = make_lamp(s->a, "Amp");
    assert_ok(syn_set_number(s->a->world, lamp, TENTH, 0.1));
    for (uint32_t index = 0; index < SYN_COUNT_OF(floats); index++) {
        assert_ok(syn_set_float(s->a->world, lamp, ANY_FLOAT, floats[index]));
        assert_ok(set_count(s->a, "Amp", integers[index]));
        assert_ok(flush(s->a));
        rig_peer *late = join_after_restart(s);
        float number = 1;
        assert_ok(syn_get_float(late->world, component_of(late, "Amp", LAMP), ANY_FLOAT, &number));
        assert_memory_equal(&number, &floats[index], sizeof number);
        assert_true(count_of(late, "Amp") == integers[index]);
        rig_remove_peer(late);
    }
}

static void emoji_cross_and_a_lone_surrogate_does_not(void **state) {
    studio *s = *state;
    static const char pair[] = "\xF0\x9F\x8E\xB8\0\xF0\x9F\x8E\xB8";
    syn_component lamp = make_lamp(s->a, pair);
    assert_ok(syn_set_string(s->a->world, lamp, LABEL, SYN_TEXT(pair)));
    assert_int_equal(syn_set_string(s->a->world, lamp, LABEL, SYN_TEXT("\xED\xA0\x80")),
                     SYN_ERR_VALUE);
    assert_ok(syn_set_map(s->a->world, lamp, TAGS, pair, sizeof pair, 1));
    assert_ok(flush(s->a));
    rig_peer *late = join_after_restart(s);
    expect_label(late, pair, SYN_TEXT(pair));
    syn_value tags;
    assert_ok(syn_get_property(late->world, component_of(late, pair, LAMP), TAGS, &tags));
    assert_memory_equal(tags.as.text.data, pair, sizeof pair);
}

/* A mock client: a peer's own write, with other bytes in the place of its marker. */
static syn_status send_with(studio *s, const void *marker, const void *bytes, uint32_t length) {
    uint64_t commits = s->rig.disk_sequence;
    syn_ticket ticket = begin_flush(s->a);
    rig_poll(s->a);
    rig_pipe *up = &s->a->wire->up;
    uint8_t *place = up->bytes.data + up->read;
    while (memcmp(place, marker, length) != 0) {
        assert_true(++place + length <= up->bytes.data + up->bytes.length);
    }
    memcpy(place, bytes, length);
    syn_status status = outcome(s->a, ticket);
    assert_string_equal(diary(s->b), "");
    assert_int_equal(s->rig.disk_sequence, commits);
    return status;
}

static void the_server_refuses_what_no_setter_would_take(void **state) {
    studio *s = *state;
    syn_component lamp = make_lamp(s->a, "Amp");
    const float marker = 0.625F;
    const float faults[] = {NAN, INFINITY, -INFINITY};
    for (int knows_type = 1; knows_type >= 0; knows_type--) {
        s->rig.config.engine = s->engines[knows_type ? SCHEMAS_OLD : SCHEMAS_NONE];
        studio_restart(s);
        for (uint32_t index = 0; index < 3 * 4; index++) {
            float lanes[4] = {0};
            lanes[index % 4] = marker;
            assert_ok(index % 4 == 3 ? syn_set_float(s->a->world, lamp, ANY_FLOAT, marker)
                                     : syn_set_vector(s->a->world, lamp, OFFSET, lanes, 3));
            assert_int_equal(send_with(s, &marker, &faults[index / 4], 4), SYN_ERR_VALUE);
        }
        assert_ok(syn_set_string(s->a->world, lamp, LABEL, SYN_TEXT("abc")));
        assert_int_equal(send_with(s, "abc", "\xED\xA0\x80", 3), SYN_ERR_VALUE);
        assert_ok(syn_set_map(s->a->world, lamp, TAGS, "a\0b\0c\0d", 8, 2));
        assert_int_equal(send_with(s, "b\0c", "b\0a", 3), SYN_ERR_VALUE);
        /* The definition of the label's column, with the key of a float. */
        assert_ok(syn_set_string(s->a->world, lamp, LABEL, SYN_TEXT("abc")));
        assert_int_equal(send_with(s, "\3\4\x64\2\4", "\3\4\x64\0\4", 5), SYN_ERR_CONFLICT);
    }
}

static const syn_error *say(studio *s, syn_link *link, const void *bytes, uint32_t length) {
    syn_link_receive(link, bytes, length, s->rig.now);
    return syn_link_ended(link);
}

static syn_link *open_mock(studio *s, rig_wire *wire, uint32_t version) {
    syn_link *link = syn_space_open_link(s->rig.space, wire, s->rig.now);
    syn_buffer hello = {0};
    syn_write_hello(&hello, &(syn_hello){.version = version,
                                         .token = syn_text_of("write"),
                                         .session = {syn_random_next(&s->rig.random), 1}});
    syn_write_interest(&hello, NULL);
    syn_buffer_append_string(&hello, "fields of a later version");
    say(s, link, hello.data, syn_short_length(&hello));
    syn_buffer_free(&hello);
    return link;
}

static void a_faulty_client_is_ended_with_a_reason(void **state) {
    studio *s = *state;
    static const struct {
        const char *bytes;
        uint32_t length;
        const char *reason;
    } cases[] = {{"", 0, "kind 0"},
                 {"\x3F", 1, "kind 63"},
                 {"\2x", 2, "without the first"},
                 {"\x09\1", 2, "malformed"},
                 {"\x09\0\0\0\0", 5, "out of order"},
                 {"\x09\1\1\0\0\x08\x7F", 7, "cut short"},
                 {"\x09\1\1\0\0\x08\3\0\1\0", 10, "an operation"},
                 {"\x09\1\1\0\0\x10\0", 7, "kind 16"},
                 {"\x40 a later message", 17, NULL},
                 {"\x09\1\1\0\0\x40\2ab", 9, NULL}};
    rig_wire wire = {0};
    for (uint32_t index = 0; index < SYN_COUNT_OF(cases); index++) {
        syn_link *link = open_mock(s, &wire, SYN_PROTOCOL_VERSION);
        const syn_error *reason = say(s, link, cases[index].bytes, cases[index].length);
        assert_int_equal(reason != NULL, cases[index].reason != NULL);
        if (reason) {
            assert_mentions(reason->text, cases[index].reason);
        }
        syn_link_close(link, s->rig.now);
    }
    syn_link *link = open_mock(s, &wire, SYN_PROTOCOL_VERSION + 1);
    assert_mentions(syn_link_ended(link)->text, "upgrade the server");
    syn_link_close(link, s->rig.now);
    link = open_mock(s, &wire, SYN_PROTOCOL_VERSION - 1);
    assert_mentions(syn_link_ended(link)->text, "upgrade the client's Syntity package");
    syn_link_close(link, s->rig.now);
    link = syn_space_open_link(s->rig.space, &wire, s->rig.now);
    rig_pass_time(&s->rig, 10000);
    assert_mentions(syn_link_ended(link)->text, "no hello");
    syn_link_close(link, s->rig.now);
}

static void an_unknown_request_is_refused_alone(void **state) {
    studio *s = *state;
    make_lamp(s->a, "Amp");
    syn_ticket ticket = ask(s->a, (syn_authority_action)99, "Amp", LAMP, NULL);
    assert_fails(s->a, outcome(s->a, ticket), SYN_ERR_UNSUPPORTED, "no such request");
    assert_ok(flush(s->a));
    assert_true(find(s->b, "Amp"));
}

static void limits_hold_and_say_so(void **state) {
    studio *s = *state;
    s->rig.config.limits.max_batch_bytes = 2000;
    s->rig.config.limits.messages_per_second = 50;
    s->rig.config.limits.max_peers = 5;
    studio_restart(s);
    char text[3000];
    memset(text, 'A', sizeof text);
    syn_component lamp = make_lamp(s->a, "Amp");
    assert_fails(s->a, syn_set_string(s->a->world, lamp, LABEL, text, sizeof text), SYN_ERR_LIMIT,
                 "2000 bytes");
    for (uint32_t index = 0; index < 100; index++) {
        assert_ok(syn_set_string(s->a->world, make_lamp(s->a, "Many"), LABEL, text, 100));
    }
    syn_ticket ticket = begin_flush(s->a);
    rig_pass_time(&s->rig, 5000);
    assert_ok(outcome(s->a, ticket));

    rig_wire wire = {0};
    syn_link *links[] = {open_mock(s, &wire, SYN_PROTOCOL_VERSION),
                         open_mock(s, &wire, SYN_PROTOCOL_VERSION),
                         open_mock(s, &wire, SYN_PROTOCOL_VERSION)};
    assert_mentions(say(s, links[0], text, sizeof text)->text, "2000 bytes");
    uint32_t taken = 0;
    for (; syn_link_may_receive(links[1], s->rig.now); taken++) {
        assert_null(say(s, links[1], "\x0A\0", 2));
    }
    assert_int_equal(taken, 49);
    while (!say(s, links[1], "\x0A\0", 2)) {
        assert_in_range(++taken, 0, 250);
    }
    assert_mentions(syn_link_ended(links[2])->text, "5 peers");
    for (uint32_t index = 0; index < SYN_COUNT_OF(links); index++) {
        syn_link_close(links[index], s->rig.now);
    }
    rig_pass_time(&s->rig, 30000);
}

static uint64_t bytes_for(rig_peer *peer, uint64_t before) {
    rig_settle(peer->rig);
    return peer->bytes_received - before;
}

static void changes_cost_little_more_than_their_values(void **state) {
    studio *s = *state;
    enum { ENTITIES = 10000 };
    static syn_component lamps[ENTITIES];
    syn_world *world = s->a->world;
    rig_remove_peer(s->c);
    s->compares_scenes = false;
    for (uint32_t index = 0; index < ENTITIES; index++) {
        lamps[index] = make_lamp(s->a, "");
        assert_ok(syn_set_float(world, lamps[index], LEVEL, 0));
    }
    rig_settle(&s->rig);
    rig_peer *late = studio_join_as(s, SCHEMAS_OLD, "read");
    assert_in_range(late->bytes_received, 0,
                    ENTITIES * 12 + 600 + s->rig.space->schema.document.length);

    uint64_t before = late->bytes_received;
    assert_ok(syn_set_float(world, lamps[ENTITIES - 1], LEVEL, 1));
    assert_int_equal(bytes_for(late, before), 2 + 8);

    before = late->bytes_received;
    for (uint32_t index = 0; index < ENTITIES / 10; index++) {
        assert_ok(syn_set_float(world, lamps[index * 7919 % ENTITIES], LEVEL, 0.25F));
    }
    assert_in_range(bytes_for(late, before), 0, ENTITIES / 10 * 5 + 20);

    before = late->bytes_received;
    for (uint32_t index = 0; index < ENTITIES; index++) {
        assert_ok(syn_set_vector(world, lamps[index], OFFSET, (float[]){1, 2, 3}, 3));
    }
    assert_in_range(bytes_for(late, before), 0, ENTITIES * 13 + 30);
}

/* Its answers come one by one, and another peer's edit in the middle of them. */
static void an_import_of_many_batches_is_confirmed_in_steps(void **state) {
    studio *s = *state;
    s->compares_scenes = false;
    rig_remove_peer(s->c);
    studio_quiet(s);
    for (uint32_t index = 0; index < 12000; index++) {
        assert_ok(syn_set_int(s->a->world, make_lamp(s->a, ""), COUNT, 1 + index));
        if (index % 1000 == 999) {
            begin_flush(s->a);
        }
    }
    rig_poll(s->a);
    for (uint32_t step = 0; step < 4; step++) {
        rig_carry_up(&s->rig, s->a->wire, 30000);
        rig_save(&s->rig, true);
        rig_carry_down(&s->rig, s->a->wire, RIG_ALL);
        rig_poll(s->a);
    }
    make_lamp(s->b, "Foreign");
    s->a->holds_up = true;
    rig_settle(&s->rig);
    s->a->holds_up = false;
    assert_ok(flush(s->a));
    assert_int_equal(s->a->world->entities.visible_count, 12001);
}

/* Either side may run out of memory at any allocation: the client then reconnects or refuses the
 * edit, and the server stops and is loaded again. */
static void running_out_of_memory_loses_nothing(void **state) {
    studio *s = *state;
    s->a->has_model = false;
    s->rig.on_event = NULL;
    rig_remove_peer(s->c);
    syn_world *world = s->a->world;
    make_lamp(s->a, "Amp");
    assert_ok(outcome(s->a, ask(s->a, SYN_AUTHORITY_CLAIM, "Amp", LAMP, NULL)));
    bool failed = true;
    for (uint64_t successes = 0; failed; successes++) {
        syn_entity entity = 0;
        syn_component lamp = 0;
        syn_ticket ticket = 0;
        int64_t count = count_of(s->a, "Amp");
        make(s->b, "Foreign", SYN_LIFETIME_SESSION);
        rig_poll(s->b);
        rig_cut(s->a);
        rig_dial(s->a);
        allocation_fail_after(successes);
        count += set_count(s->a, "Amp", count + 1) == SYN_OK;
        syn_entity_create(world, SYN_TEXT("New"), 0, SYN_LIFETIME_PERSISTENT, &entity);
        syn_component_add(world, entity, LAMP, NULL, 0, &lamp);
        syn_set_string(world, lamp, LABEL, SYN_TEXT("text"));
        syn_client_flush(s->a->client, &ticket);
        for (uint32_t round = 0; round < 2 && s->a->wire; round++) {
            rig_carry_up(&s->rig, s->a->wire, RIG_ALL);
            rig_carry_up(&s->rig, s->b->wire, RIG_ALL);
            rig_carry_down(&s->rig, s->a->wire, RIG_ALL);
            rig_poll(s->a);
        }
        failed = allocation_restore();
        if (syn_space_stopped(s->rig.space)) {
            rig_restart(&s->rig);
        }
        assert_ok(ticket ? outcome(s->a, ticket) : flush(s->a));
        assert_int_equal(count_of(s->b, "Amp"), count);
        assert_int_equal(find(s->b, "New") != 0, find(s->a, "New") != 0);
        syn_entity_destroy(world, find(s->a, "New"));
        assert_ok(syn_entity_destroy(s->b->world, find(s->b, "Foreign")));
        rig_verify(&s->rig, false);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(text_of_every_size_arrives_whole),
        studio_test(numbers_keep_their_bits),
        studio_test(emoji_cross_and_a_lone_surrogate_does_not),
        studio_test(the_server_refuses_what_no_setter_would_take),
        studio_test(a_faulty_client_is_ended_with_a_reason),
        studio_test(an_unknown_request_is_refused_alone),
        studio_test(limits_hold_and_say_so),
        studio_test(changes_cost_little_more_than_their_values),
        studio_test(an_import_of_many_batches_is_confirmed_in_steps),
        studio_test(running_out_of_memory_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
