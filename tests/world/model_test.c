/* Random operations against a plain model: the state, the events, and what each system saw.
 * SYNTITY_SEED repeats one seed. */
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "support/workshop.h"

enum { ENTITIES = 10, PARTS = 24, SYSTEMS = 3, SEEDS = 200, STEPS = 150, NONE = -1 };

typedef struct model_entity {
    syn_entity handle; /* 0 when this place is empty. */
    int parent;
    char name;
} model_entity;

/* A Lamp with its level and count, or a Bell with its level and tune. */
typedef struct model_part {
    syn_component handle;
    int entity;
    syn_type_id type_id;
    int order;
    int values[2];
} model_part;

typedef struct model {
    model_entity entities[ENTITIES];
    model_part parts[PARTS];
} model;

typedef struct watcher {
    struct run *run;
    syn_system system;
    syn_query levels;
    syn_query seconds;
    bool enabled;
    bool unseen[PARTS][2];
} watcher;

typedef struct run {
    syn_world *world;
    uint64_t random;
    bool events;
    int next_order;
    model now;
    watcher watchers[SYSTEMS];
    const watcher *running;
} run;

static int pick(run *self, int count) {
    return (int)(syn_random_next(&self->random) % (uint64_t)count);
}

static uint32_t key_of(const model_part *part, int value) {
    if (part->type_id == LAMP) {
        return value ? LAMP_COUNT : LAMP_LEVEL;
    }
    return value ? BELL_TUNE : BELL_LEVEL;
}

static bool is_within(const model *state, int entity, int root) {
    while (entity != NONE && entity != root) {
        entity = state->entities[entity].parent;
    }
    return entity == root;
}

static syn_entity handle_of(const model *state, int entity) {
    return entity == NONE ? 0 : state->entities[entity].handle;
}

static void destroy(run *self, int root) {
    model *now = &self->now;
    assert_ok(syn_entity_destroy(self->world, now->entities[root].handle));
    for (int entity = 0; entity < ENTITIES; entity++) {
        if (now->entities[entity].handle && is_within(now, entity, root)) {
            now->entities[entity].handle = 0;
        }
    }
    for (int part = 0; part < PARTS; part++) {
        if (!now->entities[now->parts[part].entity].handle) {
            now->parts[part].handle = 0;
        }
    }
}

/* Each operation says whether the world accepted it. */
static bool operate_on_entity(run *self) {
    int index = pick(self, ENTITIES);
    int other = pick(self, ENTITIES);
    other = self->now.entities[other].handle ? other : NONE;
    model_entity *entity = &self->now.entities[index];
    char name[2] = {"\0ab"[pick(self, 3)], 0};
    int choice = pick(self, 5);
    if (!entity->handle) {
        *entity = (model_entity){workshop_entity(self->world, name, handle_of(&self->now, other)),
                                 other, name[0]};
    } else if (choice == 0) {
        destroy(self, index);
    } else if (choice == 1) {
        assert_ok(syn_entity_set_name(self->world, entity->handle, SYN_TEXT(name)));
        entity->name = name[0];
    } else {
        bool cycle = is_within(&self->now, other, index);
        assert_int_equal(
            syn_entity_set_parent(self->world, entity->handle, handle_of(&self->now, other)),
            cycle ? SYN_ERR_HIERARCHY : SYN_OK);
        entity->parent = cycle ? entity->parent : other;
        return !cycle;
    }
    return true;
}

static bool write_value(run *self, model_part *part) {
    int which = pick(self, 2);
    int value = pick(self, 3);
    uint32_t key = key_of(part, which);
    if (pick(self, 12) == 0) {
        assert_int_equal(syn_set_float(self->world, part->handle, key_of(part, 0), -1),
                         SYN_ERR_RANGE);
        return false;
    }
    if (!which) {
        assert_ok(syn_set_float(self->world, part->handle, key, 0.5F + (float)value));
    } else if (part->type_id == LAMP) {
        assert_ok(syn_set_int(self->world, part->handle, key, value));
    } else {
        assert_ok(syn_set_string(self->world, part->handle, key, &"abc"[value], 1));
    }
    part->values[which] = value;
    return true;
}

static bool operate_on_part(run *self) {
    model_part *part = &self->now.parts[pick(self, PARTS)];
    int entity = pick(self, ENTITIES);
    if (part->handle && pick(self, 6) == 0) {
        assert_ok(syn_component_remove(self->world, part->handle));
        part->handle = 0;
    } else if (part->handle) {
        return write_value(self, part);
    } else if (handle_of(&self->now, entity)) {
        syn_type_id type_id = pick(self, 2) ? LAMP : BELL;
        *part = (model_part){workshop_add(self->world, handle_of(&self->now, entity), type_id),
                             entity,
                             type_id,
                             self->next_order++,
                             {0, 0}};
    }
    return true;
}

static bool operate(run *self, int depth) {
    int choice = pick(self, 10);
    if (choice > 0 || depth == 3) {
        return choice < 4 ? operate_on_entity(self) : operate_on_part(self);
    }
    model before = self->now;
    bool accepted = true;
    assert_ok(syn_transaction_begin(self->world));
    for (int count = pick(self, 16); count > 0; count--) {
        accepted = operate(self, depth + 1) && accepted;
    }
    if (pick(self, 4) == 0) {
        assert_ok(syn_transaction_abort(self->world));
        accepted = false;
    } else {
        assert_int_equal(syn_transaction_commit(self->world) == SYN_OK, accepted);
    }
    self->now = accepted ? self->now : before;
    return true;
}

static void check_part(syn_world *world, const model_part *part) {
    syn_value second;
    assert_true(workshop_float(world, part->handle, key_of(part, 0)) ==
                0.5F + (float)part->values[0]);
    assert_ok(syn_get_property(world, part->handle, key_of(part, 1), &second));
    assert_int_equal(part->type_id == LAMP ? second.as.integer : second.as.text.data[0] - 'a',
                     part->values[1]);
}

static void check_parts_of(syn_world *world, const model *now, int entity) {
    uint64_t listed[PARTS];
    uint32_t count = 0;
    assert_ok(syn_entity_get_components(world, handle_of(now, entity), SYN_ANY_TYPE, listed, PARTS,
                                        &count));
    for (const model_part *part = now->parts; part < now->parts + PARTS; part++) {
        if (!part->handle || part->entity != entity) {
            continue;
        }
        int earlier = 0;
        for (const model_part *other = now->parts; other < now->parts + PARTS; other++) {
            earlier += other->handle && other->entity == entity && other->order < part->order;
        }
        assert_int_equal(listed[earlier], part->handle);
        check_part(world, part);
        count--;
    }
    assert_int_equal(count, 0);
}

static void check_entity(syn_world *world, const model *now, int index) {
    const model_entity *entity = &now->entities[index];
    syn_entity found = 0;
    syn_text name;
    syn_id id;
    uint32_t children = 0;
    assert_ok(syn_entity_get_parent(world, entity->handle, &found));
    assert_int_equal(found, handle_of(now, entity->parent));
    assert_ok(syn_entity_get_id(world, entity->handle, &id));
    assert_ok(syn_world_find_entity_by_id(world, &id, &found));
    assert_int_equal(found, entity->handle);
    assert_ok(syn_entity_get_name(world, entity->handle, &name));
    assert_int_equal(name.data[0], entity->name);
    assert_ok(syn_world_find_entity(world, name.data, name.length, &found));
    assert_int_equal(syn_entity_is_alive(world, found), entity->name != 0);
    assert_ok(syn_entity_get_children(world, entity->handle, NULL, 0, &children));
    for (int other = 0; other < ENTITIES; other++) {
        children -= now->entities[other].handle && now->entities[other].parent == index;
    }
    assert_int_equal(children, 0);
    check_parts_of(world, now, index);
}

static void check_state(const run *self) {
    uint32_t count = 0;
    for (int index = 0; index < ENTITIES; index++) {
        if (self->now.entities[index].handle) {
            check_entity(self->world, &self->now, index);
            count++;
        }
    }
    assert_int_equal(workshop_entity_count(self->world), count);
}

/* The events of one operation, to be struck off as the model's difference accounts for them. */
typedef struct heard {
    syn_event events[4 * (ENTITIES + PARTS)];
    int count;
    bool enabled;
} heard;

static void strike(heard *list, syn_event_kind kind, uint64_t handle, uint32_t key) {
    for (int index = 0; index < list->count; index++) {
        const syn_event *event = &list->events[index];
        if (event->kind == kind &&
            (event->component ? event->component : event->entity) == handle && event->key == key) {
            list->events[index] = list->events[--list->count];
            return;
        }
    }
    if (list->enabled) {
        fail_msg("an event of kind %d is missing", kind);
    }
}

static void listen(syn_world *world, heard *list) {
    syn_event event = {.size = sizeof event};
    while (syn_world_next_event(world, &event) == SYN_OK) {
        for (int index = 0; index < list->count; index++) {
            bool same = list->events[index].entity == event.entity;
            assert_false(same && event.kind == SYN_EVENT_ENTITY_CREATED);
            assert_false(same && list->events[index].kind == SYN_EVENT_ENTITY_DESTROYED);
        }
        list->events[list->count++] = event;
    }
}

static void account_for_entity(const run *self, const model *before, int index, heard *list) {
    const model_entity *old = &before->entities[index];
    const model_entity *new = &self->now.entities[index];
    bool kept = old->handle == new->handle;
    if (old->handle && !kept) {
        assert_false(syn_entity_is_alive(self->world, old->handle));
        strike(list, SYN_EVENT_ENTITY_DESTROYED, old->handle, 0);
    }
    if (!new->handle) {
        return;
    }
    if (!kept || old->name != new->name) {
        strike(list, kept ? SYN_EVENT_NAME_CHANGED : SYN_EVENT_ENTITY_CREATED, new->handle, 0);
    }
    if (handle_of(&self->now, new->parent) != (kept ? handle_of(before, old->parent) : 0)) {
        strike(list, SYN_EVENT_PARENT_CHANGED, new->handle, 0);
    }
}

static void account_for_part(run *self, const model *before, int index, heard *list) {
    const model_part *old = &before->parts[index];
    const model_part *new = &self->now.parts[index];
    bool kept = old->handle == new->handle;
    if (old->handle && !kept) {
        assert_false(syn_component_is_alive(self->world, old->handle));
        strike(list, SYN_EVENT_COMPONENT_REMOVED, old->handle, 0);
    }
    if (new->handle && !kept) {
        strike(list, SYN_EVENT_COMPONENT_ADDED, new->handle, 0);
    }
    for (int which = 0; which < 2; which++) {
        bool changed = kept && new->handle && old->values[which] != new->values[which];
        if (changed) {
            strike(list, SYN_EVENT_PROPERTY_CHANGED, new->handle, key_of(new, which));
        }
        for (watcher *system = self->watchers; system < self->watchers + SYSTEMS; system++) {
            system->unseen[index][which] |= (changed || !kept) && system != self->running;
        }
    }
}

static void step(run *self) {
    model before = self->now;
    heard list = {.enabled = self->events};
    operate(self, 0);
    check_state(self);
    listen(self->world, &list);
    for (int index = 0; index < ENTITIES; index++) {
        account_for_entity(self, &before, index, &list);
    }
    for (int index = 0; index < PARTS; index++) {
        account_for_part(self, &before, index, &list);
    }
    assert_int_equal(list.count, 0);
}

static void check_rows(const watcher *self, const model *start, syn_query query, int which) {
    uint64_t listed[PARTS];
    uint32_t count = 0;
    uint32_t expected = 0;
    assert_ok(syn_query_get_components(self->run->world, query, 0, listed, PARTS, &count));
    for (int index = 0; index < PARTS; index++) {
        const model_part *part = &start->parts[index];
        bool wanted =
            part->handle && self->unseen[index][which] && (!which || part->type_id == LAMP);
        uint32_t times = 0;
        for (uint32_t row = 0; row < count; row++) {
            times += listed[row] == part->handle;
        }
        assert_int_equal(times, wanted);
        expected += wanted;
    }
    assert_int_equal(count, expected);
}

/* Edits first and looks after, since its rows must be those of its start. */
static syn_status run_system(void *user, syn_world *world, double dt) {
    (void)world;
    (void)dt;
    watcher *self = user;
    model start = self->run->now;
    assert_true(self->enabled);
    self->run->running = self;
    for (int count = pick(self->run, 4); count > 0; count--) {
        step(self->run);
    }
    self->run->running = NULL;
    check_rows(self, &start, self->levels, 0);
    check_rows(self, &start, self->seconds, 1);
    memset(self->unseen, 0, sizeof self->unseen);
    return SYN_OK;
}

static void run_seed(uint64_t seed) {
    static const char *const stages[SYSTEMS] = {"update", "pre_update", "update"};
    run self = {.world = workshop_world(), .random = seed, .events = seed % 2};
    assert_ok(syn_world_set_event_mask(self.world, self.events ? SYN_ALL_EVENTS : 0));
    for (int index = 0; index < SYSTEMS; index++) {
        watcher *system = &self.watchers[index];
        *system = (watcher){.run = &self, .enabled = true};
        system->system = workshop_system(self.world, stages[index], -index, run_system, system);
        system->levels = workshop_query(self.world, system->system, SYN_ORDER_PARENTS_FIRST,
                                        "write Level, changed Level.level");
        system->seconds =
            workshop_query(self.world, system->system, SYN_ORDER_STORAGE, "changed Lamp.count");
    }
    for (int count = 0; count < STEPS; count++) {
        watcher *system = &self.watchers[pick(&self, SYSTEMS)];
        int choice = pick(&self, 20);
        if (choice == 0) {
            system->enabled = !system->enabled;
            assert_ok(syn_system_set_enabled(self.world, system->system, system->enabled));
        } else if (choice < 5) {
            assert_ok(syn_world_tick(self.world, 0));
        } else {
            step(&self);
        }
    }
    assert_ok(syn_world_destroy(self.world));
}

static uint64_t current_seed;

static void the_world_agrees_with_the_model(void **state) {
    (void)state;
    const char *chosen = getenv("SYNTITY_SEED");
    uint64_t last = chosen ? strtoull(chosen, NULL, 10) : SEEDS;
    for (current_seed = chosen ? last : 1; current_seed <= last; current_seed++) {
        run_seed(current_seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_world_agrees_with_the_model)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (failures) {
        printf("Repeat with SYNTITY_SEED=%llu\n", (unsigned long long)current_seed);
    }
    return failures;
}
