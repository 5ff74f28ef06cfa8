#include "world/changes.h"

#include "syntity/change.h"
#include "world/store.h"

bool syn_watch_reserve(syn_watch *watch, uint32_t row_capacity) {
    bool reserved = true;
    for (uint32_t index = 0; reserved && index < watch->set_count; index++) {
        reserved = syn_bitset_reserve(&watch->sets[index], row_capacity);
    }
    return reserved;
}

bool syn_watch_widen(syn_watch *watch, uint32_t set_count) {
    if (set_count > watch->set_count) {
        if (!syn_resize_zeroed(&watch->sets, watch->set_count, set_count, sizeof *watch->sets)) {
            return false;
        }
        watch->set_count = set_count;
    }
    return syn_watch_reserve(watch, watch->pool->capacity);
}

static void free_watch(syn_watch *watch) {
    for (uint32_t index = 0; index < watch->set_count; index++) {
        syn_bitset_free(&watch->sets[index]);
    }
    syn_free(watch->sets);
    syn_free(watch);
}

syn_watch *syn_watcher_find(const syn_watcher *watcher, const syn_pool *pool) {
    /* The host watches every known pool, and those of the world's own engine in order. */
    if (pool->index < watcher->watches.count && watcher->watches.items[pool->index]->pool == pool) {
        return watcher->watches.items[pool->index];
    }
    for (uint32_t index = 0; index < pool->watches.count; index++) {
        if (pool->watches.items[index]->watcher == watcher) {
            return pool->watches.items[index];
        }
    }
    return NULL;
}

syn_status syn_watcher_add(syn_world *world, syn_watcher *watcher, syn_pool *pool) {
    if (syn_watcher_find(watcher, pool)) {
        return SYN_OK;
    }
    syn_watch *watch = syn_calloc(1, sizeof *watch);
    if (!watch) {
        return syn_fail_memory(world);
    }
    watch->watcher = watcher;
    watch->pool = pool;
    watch->seen_removals = pool->removals;
    if (!syn_watch_widen(watch, pool->set_count) || !SYN_RESERVE(watcher->watches, 1) ||
        !SYN_PUSH(pool->watches, watch)) {
        free_watch(watch);
        return syn_fail_memory(world);
    }
    watcher->watches.items[watcher->watches.count++] = watch;
    for (uint32_t row = 0; row < pool->row_count; row++) {
        if (syn_ref_visible((syn_ref){pool, row})) {
            syn_bitset_mark(&watch->sets[SYN_ADDED_SET], row);
        }
    }
    return SYN_OK;
}

void syn_watcher_free(syn_watcher *watcher) {
    for (uint32_t index = 0; index < watcher->watches.count; index++) {
        syn_watch *watch = watcher->watches.items[index];
        syn_watch **place = watch->pool->watches.items;
        while (*place != watch) {
            place++;
        }
        *place = watch->pool->watches.items[--watch->pool->watches.count];
        free_watch(watch);
    }
    SYN_ARRAY_FREE(watcher->watches);
}

static void mark_poses(syn_world *world, uint32_t entity) {
    const syn_type *pose = world->engine->pose;
    for (syn_ref component = syn_first_component(world, entity); component.pool;
         component = syn_next_component(world, component)) {
        const syn_type *type = component.pool->type;
        uint32_t count = component.pool->is_pose ? pose->property_count : 0;
        for (uint32_t index = 0; index < count; index++) {
            const syn_property *own = syn_schema_property_named(type, pose->properties[index].name);
            syn_column *column = component.pool->columns.items[own - type->properties];
            syn_mark_changed(world, &column->changes, component.row);
        }
    }
}

/* A descendant that has moved too is left to its own walk, so no entity is passed twice. */
static void mark_subtree(syn_world *world, uint32_t root) {
    const syn_entities *entities = &world->entities;
    for (uint32_t slot = root; slot;) {
        if (slot != root && syn_bitset_has(&entities->moved, slot)) {
            slot = syn_subtree_skip(entities, root, slot);
        } else {
            mark_poses(world, slot);
            slot = syn_subtree_next(entities, root, slot);
        }
    }
}

static void mark_moved_subtrees(syn_world *world) {
    syn_bitset *moved = &world->entities.moved;
    if (world->journal.moves_marked) {
        return;
    }
    for (uint32_t index = 0; index < moved->used_count; index++) {
        for (uint64_t bits = moved->words[moved->used[index]]; bits; bits &= bits - 1) {
            uint32_t root = moved->used[index] * 64 + syn_lowest_bit(bits);
            if (syn_slot_visible(&world->entities, root)) {
                mark_subtree(world, root);
            }
        }
    }
    /* An open edit may have taken a descendant away, and may yet be undone. */
    world->journal.moves_marked = world->journal.depth > 0;
    if (world->journal.depth == 0) {
        syn_bitset_clear(moved);
    }
}

void syn_changes_collect(syn_world *world, const syn_watcher *except) {
    mark_moved_subtrees(world);
    for (syn_changes *changes = world->tracking.changed; changes; changes = changes->next) {
        for (uint32_t index = 0; index < changes->pool->watches.count; index++) {
            syn_watch *watch = changes->pool->watches.items[index];
            /* A system has seen its own changes, whoever collects them. */
            if (watch->watcher != except && watch->watcher != world->tracking.reader) {
                syn_bitset_merge(&watch->sets[changes->index], &changes->rows);
                watch->watcher->failed_reads = 0;
            }
        }
        syn_bitset_clear(&changes->rows);
    }
    world->tracking.changed = NULL;
}

void syn_watcher_add_transients(syn_world *world, syn_watcher *watcher) {
    for (uint32_t index = 0; index < world->tracking.transients.count; index++) {
        syn_transient transient = world->tracking.transients.items[index];
        syn_ref component = syn_peek_component(world, transient.component);
        syn_watch *watch = component.pool ? syn_watcher_find(watcher, component.pool) : NULL;
        if (watch) {
            syn_bitset_mark(&watch->sets[transient.set], component.row);
        }
    }
}

bool syn_watch_has(const syn_watch *watch, uint32_t row, const syn_column *column) {
    bool changed = syn_bitset_has(&watch->sets[SYN_ADDED_SET], row);
    if (column) {
        return changed || syn_bitset_has(&watch->sets[column->changes.index], row);
    }
    for (uint32_t index = 0; !changed && index < watch->set_count; index++) {
        changed = syn_bitset_has(&watch->sets[index], row);
    }
    return changed;
}

/* A reader that always fails must not keep its application awake for ever. */
enum { MAX_FAILED_READS = 2 };

void syn_watcher_keep(syn_watcher *watcher) {
    if (watcher->failed_reads < MAX_FAILED_READS) {
        watcher->failed_reads++;
    }
    bool gives_up = watcher->failed_reads == MAX_FAILED_READS;
    for (uint32_t index = 0; gives_up && index < watcher->watches.count; index++) {
        syn_watch *watch = watcher->watches.items[index];
        watch->seen_removals = watch->pool->removals;
    }
}

bool syn_watcher_has_news(const syn_watcher *watcher) {
    bool news = false;
    for (uint32_t index = 0; !news && index < watcher->watches.count; index++) {
        const syn_watch *watch = watcher->watches.items[index];
        news = watch->seen_removals != watch->pool->removals;
        for (uint32_t set = 0; !news && set < watch->set_count; set++) {
            news = watch->sets[set].used_count > 0 && watcher->failed_reads < MAX_FAILED_READS;
        }
    }
    return news;
}

void syn_watcher_clear(syn_watcher *watcher) {
    watcher->failed_reads = 0;
    for (uint32_t index = 0; index < watcher->watches.count; index++) {
        syn_watch *watch = watcher->watches.items[index];
        watch->seen_removals = watch->pool->removals;
        for (uint32_t set = 0; watch->pool->row_count && set < watch->set_count; set++) {
            syn_bitset_clear(&watch->sets[set]);
        }
    }
}

_Static_assert(SYN_ANY_KEY > SYN_MAX_KEY, "no property may have the key that stands for all");

/* Gives NULL for SYN_ANY_KEY. */
static syn_status resolve(syn_world *world, syn_component component, uint32_t key,
                          syn_ref *out_component, syn_column **out_column) {
    *out_column = NULL;
    SYN_TRY(syn_resolve_component(world, component, out_component));
    return key == SYN_ANY_KEY ? SYN_OK
                              : syn_resolve_key(world, out_component->pool, key, out_column);
}

syn_status syn_has_changed(syn_world *world, syn_component component, uint32_t key,
                           bool *out_changed) {
    SYN_REQUIRE(world, out_changed);
    syn_ref target;
    syn_column *column = NULL;
    SYN_TRY(resolve(world, component, key, &target, &column));
    const syn_watcher *watcher =
        world->tracking.reader ? world->tracking.reader : &world->tracking.host;
    const syn_watch *watch = syn_watcher_find(watcher, target.pool);
    if (!watch) {
        return syn_fail(world, SYN_ERR_ACCESS,
                        "the running system does not track %s: name it in one of its queries",
                        syn_describe_pool(target.pool).text);
    }
    syn_changes_collect(world, NULL);
    *out_changed = syn_watch_has(watch, target.row, column);
    return SYN_OK;
}

/* Marking a row as added makes it count as changed in every property. */
static syn_changes *changes_of(syn_ref component, syn_column *column) {
    return column ? &column->changes : &component.pool->additions;
}

syn_status syn_touch(syn_world *world, syn_component component, uint32_t key) {
    SYN_REQUIRE(world, true);
    syn_ref target;
    syn_column *column = NULL;
    SYN_TRY(resolve(world, component, key, &target, &column));
    syn_mark_changed(world, changes_of(target, column), target.row);
    return SYN_OK;
}

syn_status syn_touch_transient(syn_world *world, syn_component component, uint32_t key) {
    SYN_REQUIRE(world, true);
    syn_ref target;
    syn_column *column = NULL;
    SYN_TRY(resolve(world, component, key, &target, &column));
    if (!SYN_PUSH(world->tracking.transients,
                  (syn_transient){component, changes_of(target, column)->index})) {
        return syn_fail_memory(world);
    }
    if (target.pool->generations) {
        target.pool->generations[target.row]++;
    }
    return SYN_OK;
}

syn_status syn_get_generation(syn_world *world, syn_component component, uint64_t *out_generation) {
    SYN_REQUIRE(world, out_generation);
    syn_ref target;
    SYN_TRY(syn_resolve_component(world, component, &target));
    mark_moved_subtrees(world);
    /* Counting starts with the first question: until then there is nothing to compare with. */
    if (!syn_ensure_optional(&target.pool->generations, target.pool->capacity, sizeof(uint64_t))) {
        return syn_fail_memory(world);
    }
    *out_generation = target.pool->generations[target.row] + 1;
    return SYN_OK;
}
