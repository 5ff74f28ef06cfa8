/* The changes of edit.h that add and remove components. Like those of entities, each also
 * works outside an edit. */
#include "world/edit.h"
#include "world/guards.h"
#include "world/store.h"

/* What an entity's components say about one that is to be added. */
typedef struct survey {
    syn_ref same; /* Has the type and the id. */
    syn_ref last;
    uint32_t next; /* After the highest number in the type's range. */
    uint32_t gap;  /* The lowest free number there. */
    bool taken;    /* Whether the wanted number is. */
    uint32_t walked;
} survey;

static survey survey_list(const syn_world *world, uint32_t entity, const syn_pool *pool,
                          uint64_t id, uint32_t wanted) {
    uint32_t first = pool->replicate ? 0 : SYN_FIRST_LOCAL_NUMBER;
    survey found = {.next = first, .gap = first};
    for (syn_ref other = syn_first_linked(world, entity); other.pool;
         other = syn_next_linked(world, other)) {
        uint32_t number = syn_row_of(other)->number;
        found.last = other;
        found.walked++;
        bool is_same = other.pool == pool && syn_ref_id(other) == id;
        if (is_same) {
            found.same = other;
        }
        /* A refused destroy brings local components back as they were, with their numbers. */
        bool may_return = !is_same && number >= SYN_FIRST_LOCAL_NUMBER &&
                          (syn_row_of(other)->flags & SYN_FLAG_PINNED);
        if (syn_ref_visible(other) || may_return) {
            found.taken |= number == wanted;
            found.gap += number == found.gap;
            found.next = number - first < SYN_FIRST_LOCAL_NUMBER ? number + 1 : found.next;
        }
    }
    return found;
}

static survey survey_index(const syn_component_index *index, syn_pool *pool, uint64_t id,
                           uint32_t wanted) {
    return (survey){.same = syn_index_find(index, pool, id),
                    .last = syn_index_last_up_to(index, SYN_MAX_NUMBER),
                    .next = syn_index_number_after_highest(index),
                    .gap = syn_index_lowest_free_number(index),
                    .taken = syn_index_has_number(index, wanted)};
}

static void index_components(syn_world *world, uint32_t entity) {
    syn_index_start(&world->entities, entity);
    for (syn_ref component = syn_first_linked(world, entity);
         component.pool && syn_index_of(&world->entities, entity);
         component = syn_next_linked(world, component)) {
        syn_index_insert(&world->entities, component);
    }
}

/* Whether a local component that takes the next number follows from the last component alone. */
static bool survey_last(const syn_component_index *index, syn_pool *pool, uint64_t id,
                        survey *out_found) {
    syn_ref last = syn_index_last_up_to(index, SYN_MAX_NUMBER);
    uint32_t next = last.pool ? syn_row_of(last)->number + 1U : 0;
    if (next > SYN_FIRST_LOCAL_NUMBER && (next > SYN_MAX_NUMBER || !syn_ref_visible(last))) {
        return false;
    }
    *out_found = (survey){.same = syn_index_find(index, pool, id),
                          .last = last,
                          .next = next > SYN_FIRST_LOCAL_NUMBER ? next : SYN_FIRST_LOCAL_NUMBER};
    return true;
}

static survey take_survey(syn_world *world, uint32_t entity, syn_pool *pool, uint64_t id,
                          uint32_t wanted) {
    const syn_component_index *index = syn_index_of(&world->entities, entity);
    bool is_local_number = wanted >= SYN_FIRST_LOCAL_NUMBER && wanted <= SYN_MAX_NUMBER;
    if (index && pool->replicate && !is_local_number) {
        return survey_index(index, pool, id, wanted);
    }
    survey found;
    if (index && !pool->replicate && wanted > SYN_MAX_NUMBER &&
        survey_last(index, pool, id, &found)) {
        return found;
    }
    found = survey_list(world, entity, pool, id, wanted);
    if (!index && found.walked >= SYN_INDEXED_COMPONENTS) {
        index_components(world, entity);
    }
    return found;
}

static syn_status choose_number(syn_world *world, uint32_t entity, const syn_pool *pool,
                                const survey *found, uint32_t *number) {
    uint32_t end = pool->replicate ? SYN_FIRST_LOCAL_NUMBER : SYN_MAX_NUMBER + 1;
    if (*number > SYN_MAX_NUMBER || found->taken) {
        *number = found->next < end ? found->next : found->gap;
        if (*number >= end) {
            return syn_fail(world, SYN_ERR_LIMIT, "%s has %u components, which is the limit",
                            syn_describe_entity(world, entity).text, SYN_FIRST_LOCAL_NUMBER);
        }
    }
    return SYN_OK;
}

static syn_entry entry_about(syn_entry_kind kind, syn_ref component, uint8_t flags) {
    return (syn_entry){.kind = (uint8_t)kind,
                       .flags = flags,
                       .pool = (uint16_t)component.pool->index,
                       .entity = syn_row_of(component)->entity,
                       .row = component.row};
}

static syn_side label_of(syn_ref component) {
    return (syn_side){.label = {syn_ref_name(component), syn_row_of(component)->number}};
}

SYN_NOINLINE static syn_status revive(syn_world *world, const syn_author *author, syn_ref component,
                                      syn_blob *name, uint32_t number) {
    if (syn_ref_visible(component)) {
        return syn_fail(world, SYN_ERR_STATE, "%s has this %s component already",
                        syn_describe_entity(world, syn_row_of(component)->entity).text,
                        syn_describe_pool(component.pool).text);
    }
    SYN_TRY(syn_reset_values(world, author, component));
    SYN_TRY(syn_reserve_entry(world));
    syn_entry entry = entry_about(SYN_ENTRY_ADD, component, 0);
    entry.before = label_of(component);
    entry.after = (syn_side){.label = {name, number}};
    syn_commit_entry(world, author, &entry);
    return SYN_OK;
}

static syn_status reserve_row(syn_world *world, syn_pool *pool, uint64_t id, bool named) {
    if (syn_pool_reserve_row(pool, world->ids.first_stamp) &&
        (id < SYN_WIDE_ID || syn_ensure_optional(&pool->wide_ids, pool->capacity, sizeof id)) &&
        (!named || syn_ensure_optional(&pool->names, pool->capacity, sizeof(syn_blob *)))) {
        return SYN_OK;
    }
    if (pool->row_count == SYN_MAX_ROWS) {
        return syn_fail(world, SYN_ERR_LIMIT, "a world holds at most %u components of %s",
                        SYN_MAX_ROWS, syn_describe_pool(pool).text);
    }
    return syn_fail_memory(world);
}

static syn_ref take_row(syn_world *world, uint32_t entity, syn_pool *pool, uint64_t id,
                        uint32_t number, syn_ref last) {
    syn_ref component = {pool, syn_pool_take_row(pool)};
    syn_row *row = syn_row_of(component);
    syn_slot *slot = &world->entities.slots[entity];
    *row = (syn_row){.stamp = row->stamp | SYN_IN_USE,
                     .entity = entity & SYN_MAX_ROWS,
                     .small_id = id < SYN_WIDE_ID ? (uint8_t)id : SYN_WIDE_ID,
                     .flags = slot->lifetime == SYN_LIFETIME_PERSISTENT ? SYN_FLAG_PERSISTENT : 0,
                     .number = (uint16_t)number};
    if (id >= SYN_WIDE_ID) {
        pool->wide_ids[component.row] = id;
    } else if (id > slot->made_ids) {
        slot->made_ids = (uint8_t)id;
    }
    if (last.pool && syn_row_of(last)->number > number) {
        syn_link_component(world, component);
    } else {
        syn_link_after(world, last, component);
    }
    return component;
}

SYN_NOINLINE static syn_status journal_new(syn_world *world, const syn_author *author,
                                           syn_ref component, syn_blob *name) {
    syn_status status = syn_reserve_entry(world);
    if (status != SYN_OK) {
        syn_free_component(world, component);
        return status;
    }
    syn_row *row = syn_row_of(component);
    syn_entry *entry = syn_next_entry(world, NULL);
    *entry = (syn_entry){.kind = SYN_ENTRY_ADD,
                         .flags = SYN_ENTRY_ALLOCATED,
                         .pool = (uint16_t)component.pool->index,
                         .entity = row->entity,
                         .row = component.row,
                         .before.label = {name, row->number},
                         .after.label = {name, row->number}};
    row->flags |= SYN_FLAG_FRESH;
    syn_commit_entry(world, author, entry);
    return SYN_OK;
}

static syn_status show_new(syn_world *world, const syn_author *author, syn_ref component,
                           syn_blob *name) {
    if (world->journal.depth > 0) {
        return journal_new(world, author, component, name);
    }
    if (name) {
        component.pool->names[component.row] = syn_blob_retain(name);
    }
    syn_set_component_visible(world, component, true);
    syn_mark_changed(world, &component.pool->additions, component.row);
    return SYN_OK;
}

syn_status syn_edit_add(syn_world *world, const syn_author *author, uint32_t entity, syn_pool *pool,
                        uint64_t id, uint32_t number, syn_text name, syn_ref *out_component) {
    SYN_TRY(syn_guard_write(world, author, SYN_ENTRY_ADD, entity, pool));
    if (id == SYN_NEW_ID) {
        id = syn_new_component_id(&world->ids, &world->entities, entity);
    } else if (id > SYN_MAX_COMPONENT_ID) {
        return syn_fail(world, SYN_ERR_VALUE, "a component's id has at most 49 bits");
    }
    survey found = take_survey(world, entity, pool, id, number);
    SYN_TRY(choose_number(world, entity, pool, &found, &number));
    SYN_TRY(reserve_row(world, pool, id, name.length > 0));
    syn_blob *label = NULL;
    if (name.length > 0) {
        SYN_TRY(syn_check_text(world, "a component's name", name, SYN_MAX_NAME_BYTES));
        if (!syn_blob_create(name, &label)) {
            return syn_fail_memory(world);
        }
    }
    syn_ref component =
        found.same.pool ? found.same : take_row(world, entity, pool, id, number, found.last);
    syn_status status = found.same.pool ? revive(world, author, component, label, number)
                                        : show_new(world, author, component, label);
    if (label) {
        syn_blob_release(label);
    }
    *out_component = component;
    return status;
}

syn_status syn_remove_unguarded(syn_world *world, const syn_author *author, syn_ref component,
                                uint8_t flags) {
    if (world->journal.depth == 0) {
        syn_set_component_visible(world, component, false);
        syn_mark_removed(world, component, syn_row_of(component)->entity);
        syn_free_component(world, component);
        return SYN_OK;
    }
    SYN_TRY(syn_reserve_entry(world));
    syn_entry entry = entry_about(SYN_ENTRY_REMOVE, component, flags);
    entry.before = entry.after = label_of(component);
    syn_commit_entry(world, author, &entry);
    return SYN_OK;
}

syn_status syn_edit_remove(syn_world *world, const syn_author *author, syn_ref component) {
    SYN_TRY(syn_guard_write(world, author, SYN_ENTRY_REMOVE, syn_row_of(component)->entity,
                            component.pool));
    return syn_remove_unguarded(world, author, component, 0);
}
