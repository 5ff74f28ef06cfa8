/* Random schemas of a space and of scenes arrive among edits and transactions, and some meet a
 * failing allocation. After each step the world must agree with a model made of plain arrays. */
#include <stdio.h>

#include "base/hash.h"
#include "support/allocation.h"
#include "support/live_schemas.h"
#include "support/workshop.h"
#include "world/world.h"

enum { FIRST_TYPE = 900, TYPES = 3, KEYS = 4, ITEMS = 40, MOST = 6, SCENES = 64, LEVELS = 3 };
enum { SEEDS = 60, STEPS = 250 };

/* A value is a number: that float, or a string of that length. */
enum { FLOAT, STRING, KINDS };

typedef struct key_definition {
    bool exists;
    uint32_t kind;
    uint32_t initial;
    uint32_t most;
} key_definition;

typedef struct type_definition {
    bool exists;
    bool is_level; /* It implements Level, if its key 0 is a float. */
    key_definition keys[KEYS];
} type_definition;

typedef struct schema {
    type_definition types[TYPES];
} schema;

typedef struct item {
    syn_component handle;
    bool is_alive;
    uint32_t type;
    bool has[KEYS][KINDS];
    uint32_t values[KEYS][KINDS];
} item;

/* What a transaction takes back. */
typedef struct state {
    item items[ITEMS];
    uint32_t scene_count;
    schema merged;
} state;

typedef struct model {
    uint64_t random;
    syn_world *world;
    syn_query levels;
    schema own;
    schema space;
    schema scenes[SCENES];
    state now;
    state saved[LEVELS];
    uint32_t depth;
    syn_table announced; /* The components that events have introduced. */
    uint32_t failures;
} model;

static uint32_t draw(model *self, uint32_t count) {
    return (uint32_t)(syn_random_next(&self->random) % count);
}

static syn_value value_of(uint32_t kind, uint32_t number) {
    return kind == FLOAT ? (syn_value){.type = SYN_VALUE_FLOAT, .as.number = (float)number}
                         : (syn_value){.type = SYN_VALUE_STRING, .as.text = {"xxxxxxxx", number}};
}

static schema draw_schema(model *self) {
    schema drawn = {0};
    for (type_definition *type = drawn.types; type < drawn.types + TYPES; type++) {
        type->exists = draw(self, 2);
        for (uint32_t key = 0; type->exists && key < KEYS; key++) {
            uint32_t most = 1 + draw(self, MOST);
            uint32_t kind = draw(self, 6) ? key % KINDS : (key + 1) % KINDS;
            type->keys[key] = (key_definition){draw(self, 2), kind, draw(self, most + 1), most};
        }
        type->is_level = type->keys[0].exists && type->keys[0].kind == FLOAT && draw(self, 2);
    }
    return drawn;
}

static syn_engine *engine_of(const schema *source) {
    char text[4096] = "[{'interface': 'Level', 'properties': [{'name': 'k0', 'type': 'float'}]}";
#define PUT(...) (void)snprintf(text + strlen(text), sizeof text - strlen(text), __VA_ARGS__)
    for (uint32_t index = 0; index < TYPES; index++) {
        const type_definition *type = &source->types[index];
        if (!type->exists) {
            continue;
        }
        PUT(", {'typeId': %u, 'name': 'T%u', 'implements': [%s], 'properties': [",
            FIRST_TYPE + index, index, type->is_level ? "'Level'" : "");
        const char *comma = "";
        for (uint32_t key = 0; key < KEYS; key++) {
            const key_definition *rule = &type->keys[key];
            if (rule->exists) {
                PUT("%s{'key': %u, 'name': 'k%u', ", comma, key, key);
                comma = ", ";
            }
            if (rule->exists && rule->kind == FLOAT) {
                PUT("'type': 'float', 'defaultValue': %u, 'range': {'min': 0, 'max': %u}}",
                    rule->initial, rule->most);
            } else if (rule->exists) {
                PUT("'type': 'string', 'defaultValue': '%.*s', 'maxBytes': %u}", (int)rule->initial,
                    "xxxxxxxx", rule->most);
            }
        }
        PUT("]}");
    }
    PUT("]");
#undef PUT
    return live_engine(text);
}

/* Gives whether it added a type or a key. */
static bool merge_into(schema *merged, const schema *source, bool is_space) {
    bool added = false;
    for (uint32_t index = 0; index < TYPES; index++) {
        type_definition *type = &merged->types[index];
        const type_definition *other = &source->types[index];
        added |= other->exists && !type->exists;
        type->is_level |= other->is_level && (is_space || !type->exists);
        type->exists |= other->exists;
        for (uint32_t key = 0; key < KEYS; key++) {
            key_definition *rule = &type->keys[key];
            const key_definition *rival = &other->keys[key];
            if (rival->exists && !rule->exists) {
                *rule = *rival;
                added = true;
            } else if (rival->exists && is_space && rival->kind == rule->kind) {
                rule->initial = rule->initial > rival->most ? rival->initial : rule->initial;
                rule->most = rival->most < rule->most ? rival->most : rule->most;
            }
        }
    }
    return added;
}

static void give_defaults(const model *self, item *component) {
    for (uint32_t key = 0; key < KEYS; key++) {
        const key_definition *rule = &self->now.merged.types[component->type].keys[key];
        if (rule->exists && !component->has[key][rule->kind]) {
            component->has[key][rule->kind] = true;
            component->values[key][rule->kind] = rule->initial;
        }
    }
}

static void merge(model *self) {
    self->now.merged = self->own;
    merge_into(&self->now.merged, &self->space, true);
    for (uint32_t index = 0; index < self->now.scene_count; index++) {
        merge_into(&self->now.merged, &self->scenes[index], false);
    }
    for (uint32_t index = 0; index < ITEMS; index++) {
        give_defaults(self, &self->now.items[index]);
    }
}

static void change_schema(model *self, bool of_space) {
    schema drawn = draw_schema(self);
    syn_engine *engine = engine_of(&drawn);
    uint32_t version = syn_world_get_schema_version(self->world);
    if (draw(self, 2)) {
        allocation_fail_after(draw(self, 80));
    }
    syn_status status = of_space ? syn_world_set_space_schema(self->world, engine)
                                 : syn_world_add_scene_types(self->world, engine);
    allocation_restore();
    syn_engine_destroy(engine);
    schema tried = self->now.merged;
    if (status != SYN_OK) {
        assert_int_equal(status, SYN_ERR_MEMORY);
        assert_int_equal(syn_world_get_schema_version(self->world), version);
        self->failures++;
    } else if (of_space) {
        self->space = drawn;
    } else if (merge_into(&tried, &drawn, false)) {
        self->scenes[self->now.scene_count++] = drawn;
    }
    merge(self);
}

static void edit(model *self) {
    item *component = &self->now.items[draw(self, ITEMS)];
    if (!component->is_alive) {
        *component = (item){.is_alive = true, .type = draw(self, TYPES)};
        component->handle = live_add_unknown(self->world, workshop_entity(self->world, "", 0),
                                             FIRST_TYPE + component->type);
        give_defaults(self, component);
        return;
    }
    if (draw(self, 6) == 0) {
        assert_ok(syn_component_remove(self->world, component->handle));
        component->is_alive = false;
        return;
    }
    uint32_t key = draw(self, KEYS);
    uint32_t kind = draw(self, 6) ? key % KINDS : (key + 1) % KINDS;
    uint32_t number = draw(self, MOST + 1);
    syn_value value = value_of(kind, number);
    const key_definition *rule = &self->now.merged.types[component->type].keys[key];
    if (!rule->exists || rule->kind != kind || self->depth > 0) {
        live_write_unknown(self->world, component->handle, key, value);
    } else {
        syn_status status =
            kind == FLOAT ? syn_set_float(self->world, component->handle, key, value.as.number)
                          : syn_set_property(self->world, component->handle, key, &value);
        assert_int_equal(status == SYN_OK, number <= rule->most);
        if (status != SYN_OK) {
            return;
        }
    }
    component->has[key][kind] = true;
    component->values[key][kind] = number;
}

static void take_step(model *self) {
    uint32_t choice = draw(self, 40);
    if (choice < 3 && self->depth == 0) {
        change_schema(self, true);
    } else if (choice == 3 && self->depth > 0 && self->now.scene_count < SCENES) {
        change_schema(self, false);
    } else if (choice >= 4 && choice < 7 && self->depth < LEVELS) {
        assert_ok(syn_transaction_begin(self->world));
        self->saved[self->depth++] = self->now;
    } else if (choice >= 7 && choice < 11 && self->depth > 0) {
        assert_ok(syn_transaction_abort(self->world));
        self->now = self->saved[--self->depth];
    } else if (choice >= 11 && choice < 13 && self->depth > 0) {
        assert_ok(syn_transaction_commit(self->world));
        self->depth--;
    } else if (choice == 13 && self->depth == 0) {
        assert_ok(syn_world_tick(self->world, 0));
    } else {
        edit(self);
    }
}

static void check_values(const model *self, const item *component) {
    const type_definition *type = &self->now.merged.types[component->type];
    uint32_t expected = 0;
    for (uint32_t place = 0; place < KEYS * KINDS; place++) {
        expected += component->has[place / KINDS][place % KINDS];
    }
    uint32_t cursor = 0;
    syn_value_info info = {.size = sizeof info};
    while (syn_component_next_value(self->world, component->handle, &cursor, &info) == SYN_OK) {
        uint32_t kind = info.value.type == SYN_VALUE_FLOAT ? FLOAT : STRING;
        assert_true(component->has[info.key][kind]);
        assert_int_equal(kind == FLOAT ? (uint32_t)info.value.as.number : info.value.as.text.length,
                         component->values[info.key][kind]);
        assert_int_equal(info.known,
                         type->keys[info.key].exists && type->keys[info.key].kind == kind);
        expected--;
    }
    assert_int_equal(expected, 0);
}

/* False if a failed allocation has cost some. */
static bool read_events(model *self) {
    syn_event event = {.size = sizeof event};
    bool is_whole = true;
    while (syn_world_next_event(self->world, &event) == SYN_OK) {
        is_whole &= event.kind != SYN_EVENT_OVERFLOW;
        if (event.component) {
            assert_int_equal(syn_table_find(&self->announced, event.component, 0) == NULL,
                             event.kind == SYN_EVENT_COMPONENT_ADDED);
            assert_true(syn_table_put(&self->announced, event.component, 0, 1));
        }
        if (event.kind == SYN_EVENT_COMPONENT_REMOVED) {
            syn_table_remove(&self->announced, event.component, 0);
        }
    }
    return is_whole;
}

static void check(model *self) {
    bool has_all_events = read_events(self);
    if (!has_all_events) {
        syn_table_free(&self->announced);
    }
    uint32_t known = 0;
    uint32_t levels = 0;
    for (const item *component = self->now.items; component < self->now.items + ITEMS;
         component++) {
        assert_int_equal(syn_component_is_alive(self->world, component->handle),
                         component->is_alive);
        const type_definition *type = &self->now.merged.types[component->type];
        if (!component->is_alive) {
            continue;
        }
        check_values(self, component);
        known += type->exists;
        levels += type->is_level && type->keys[0].kind == FLOAT;
        if (type->exists && !has_all_events) {
            assert_true(syn_table_put(&self->announced, component->handle, 0, 1));
        }
    }
    uint32_t rows = 0;
    assert_ok(syn_query_get_entities(self->world, self->levels, NULL, 0, &rows));
    assert_int_equal(rows, levels);
    assert_true(self->depth > 0 || self->announced.count == known);
}

static void a_world_agrees_with_its_model(void **unused) {
    (void)unused;
    static model self;
    uint32_t failures = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        self = (model){.random = seed};
        self.own = draw_schema(&self);
        merge(&self);
        syn_engine *engine = engine_of(&self.own);
        assert_ok(syn_world_create(engine, NULL, &self.world));
        syn_engine_destroy(engine);
        assert_ok(syn_world_set_event_mask(self.world, SYN_ALL_EVENTS));
        self.levels = workshop_query(self.world, 0, SYN_ORDER_STORAGE, "read Level");
        for (uint32_t step = 0; step < STEPS; step++) {
            take_step(&self);
            check(&self);
        }
        failures += self.failures;
        syn_table_free(&self.announced);
        assert_ok(syn_world_destroy(self.world));
    }
    assert_true(failures > SEEDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_world_agrees_with_its_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
