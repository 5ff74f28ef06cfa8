/* The first leg of test_relay.py: relay_start URL SCHEMA [INT FLOAT_BITS TEXT]... */
#include <stdlib.h>

#include "base/buffer.h"
#include "support/testing.h"
#include "syntity/syntity.h"

enum { EVERYTHING = 100, COUNT = 1, AMOUNT = 2, LABEL = 3, OFFSET = 5, TAGS = 64510 };
enum { TIMEOUT_MS = 30000 };

static syn_world *join(const char *url, const char *schema) {
    syn_documents *documents;
    syn_engine *engine;
    syn_world *world;
    syn_ticket loaded;
    assert_int_equal(syn_documents_create(&documents), SYN_OK);
    assert_int_equal(syn_documents_add_file(documents, SYN_TEXT(schema)), SYN_OK);
    assert_int_equal(syn_engine_create(documents, NULL, NULL, &engine), SYN_OK);
    assert_int_equal(syn_world_create(engine, NULL, &world), SYN_OK);
    syn_documents_destroy(documents);
    syn_engine_destroy(engine);
    assert_int_equal(syn_world_connect(world, SYN_TEXT(url), NULL, &loaded), SYN_OK);
    assert_int_equal(syn_ticket_wait(world, loaded, TIMEOUT_MS), SYN_OK);
    return world;
}

static void add_row(syn_world *world, syn_entity entity, char **words) {
    syn_component row;
    assert_int_equal(syn_component_add(world, entity, EVERYTHING, NULL, 0, &row), SYN_OK);
    assert_int_equal(syn_set_int(world, row, COUNT, strtoll(words[0], NULL, 10)), SYN_OK);

    uint32_t bits = (uint32_t)strtoul(words[1], NULL, 16);
    float number;
    memcpy(&number, &bits, sizeof number);
    float lanes[] = {number, -number, number};
    assert_int_equal(syn_set_float(world, row, AMOUNT, number), SYN_OK);
    assert_int_equal(syn_set_vector(world, row, OFFSET, lanes, 3), SYN_OK);

    const char *text = words[2];
    const char *lone_surrogate = "\xED\xA0\xBC";
    assert_int_equal(syn_set_string(world, row, LABEL, SYN_TEXT(text)), SYN_OK);
    assert_int_equal(syn_set_string(world, row, LABEL, SYN_TEXT(lone_surrogate)), SYN_ERR_VALUE);

    syn_buffer map = {0};
    syn_buffer_append(&map, text, strlen(text) + 1);
    syn_buffer_append(&map, text, strlen(text) + 1);
    assert_int_equal(
        syn_set_map(world, row, TAGS, (const char *)map.data, syn_short_length(&map), 1), SYN_OK);
    syn_buffer_free(&map);
}

static void writes_the_rows(void **state) {
    char **words = *state;
    syn_world *world = join(words[0], words[1]);
    syn_entity entity;
    syn_ticket saved;
    assert_int_equal(syn_entity_create(world, SYN_TEXT("C 🎸"), 0, SYN_LIFETIME_PERSISTENT, &entity),
                     SYN_OK);
    for (words += 2; words[0]; words += 3) {
        add_row(world, entity, words);
    }
    assert_int_equal(syn_world_flush(world, &saved), SYN_OK);
    assert_int_equal(syn_ticket_wait(world, saved, TIMEOUT_MS), SYN_OK);
    syn_world_destroy(world);
}

int main(int argument_count, char **arguments) {
    if (argument_count % 3 != 0) {
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(writes_the_rows, arguments + 1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
