/* The changes of edit.h that concern components and their values. Like those of entities, each also
 * works outside an edit. */
#include "world/edit.h"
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
        bool may_return =
            !is_same && !other.pool->replicate && (syn_row_of(other)->flags & SYN_FLAG_PINNED);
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

/* Nothing can be undone to the middle of a row that the library's one open edit allocated, so only
 * a recorder has a use for its values. Leaving them out makes loading and joining far lighter. */
static bool needs_entry(const syn_world *world, syn_ref component) {
    const syn_journal *journal = &world->journal;
    bool is_recorded = journal->kind != SYN_EDIT_REMOTE && syn_is_recorded(world);
    return journal->depth > 1 || journal->transactions > 0 || is_recorded ||
           !(syn_row_of(component)->flags & SYN_FLAG_FRESH);
}

static syn_entry value_entry(syn_ref component, const syn_column *column, syn_cell cell,
                             uint8_t flags) {
    syn_entry entry = entry_about(SYN_ENTRY_VALUE, component, flags);
    entry.column = (uint16_t)column->index;
    entry.flags |= syn_column_has(column, component.row) ? 0 : SYN_ENTRY_WAS_ABSENT;
    entry.before.cell = syn_column_cell(column, component.row);
    entry.after.cell = cell;
    return entry;
}

static syn_status commit_value(syn_world *world, const syn_author *author, syn_ref component,
                               syn_entry *entry) {
    if (needs_entry(world, component)) {
        SYN_TRY(syn_reserve_entry(world));
        syn_commit_entry(world, author, entry);
    } else {
        syn_perform(world, entry);
    }
    return SYN_OK;
}

static syn_status reset_values(syn_world *world, const syn_author *author, syn_ref component) {
    for (uint32_t index = 0; index < component.pool->columns.count; index++) {
        syn_column *column = component.pool->columns.items[index];
        bool differs = column->property ? !syn_cell_equal(column, column->default_cell,
                                                          syn_column_cell(column, component.row))
                                        : column->present[component.row];
        if (differs) {
            syn_entry entry =
                value_entry(component, column, column->default_cell,
                            SYN_ENTRY_IMPLIED | (column->property ? 0 : SYN_ENTRY_IS_ABSENT));
            SYN_TRY(commit_value(world, author, component, &entry));
        }
    }
    return SYN_OK;
}

SYN_NOINLINE static syn_status revive(syn_world *world, const syn_author *author, syn_ref component,
                                      syn_blob *name, uint32_t number) {
    if (syn_ref_visible(component)) {
        return syn_fail(world, SYN_ERR_STATE, "%s has this %s component already",
                        syn_describe_entity(world, syn_row_of(component)->entity).text,
                        syn_describe_pool(component.pool).text);
    }
    SYN_TRY(reset_values(world, author, component));
    SYN_TRY(syn_reserve_entry(world));
    syn_entry entry = entry_about(SYN_ENTRY_ADD, component, 0);
    entry.before = label_of(component);
    entry.after = (syn_side){.label = {name, number}};
    syn_commit_entry(world, author, &entry);
    return SYN_OK;
}

static bool has_room(syn_pool *pool, uint64_t id, bool named) {
    return syn_pool_reserve_row(pool) &&
           (id < SYN_WIDE_ID || syn_ensure_optional(&pool->wide_ids, pool->capacity, sizeof id)) &&
           (!named || syn_ensure_optional(&pool->names, pool->capacity, sizeof(syn_blob *)));
}

static syn_status reserve_row(syn_world *world, syn_pool *pool, uint64_t id, bool named) {
    if (has_room(pool, id, named)) {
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
    syn_ref component = {pool, syn_pool_take_row(pool, world->ids.first_stamp)};
    syn_row *row = syn_row_of(component);
    syn_slot *slot = &world->entities.slots[entity];
    row->entity = entity & SYN_MAX_ROWS;
    row->number = (uint16_t)number;
    row->small_id = id < SYN_WIDE_ID ? (uint8_t)id : SYN_WIDE_ID;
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
    syn_entry entry = entry_about(SYN_ENTRY_ADD, component, SYN_ENTRY_ALLOCATED);
    entry.before = entry.after = (syn_side){.label = {name, syn_row_of(component)->number}};
    syn_row_of(component)->flags = SYN_FLAG_FRESH;
    syn_commit_entry(world, author, &entry);
    return SYN_OK;
}

static void show_at_once(syn_world *world, syn_ref component) {
    syn_set_component_visible(world, component, true);
    syn_mark_changed(world, &component.pool->additions, component.row);
}

static syn_status show_new(syn_world *world, const syn_author *author, syn_ref component,
                           syn_blob *name) {
    if (world->journal.depth > 0) {
        return journal_new(world, author, component, name);
    }
    if (name) {
        component.pool->names[component.row] = syn_blob_retain(name);
    }
    show_at_once(world, component);
    return SYN_OK;
}

syn_status syn_edit_add(syn_world *world, const syn_author *author, uint32_t entity, syn_pool *pool,
                        uint64_t id, uint32_t number, syn_text name, syn_ref *out_component) {
    SYN_TRY(syn_guard_write(world, author, SYN_ENTRY_ADD, entity, pool, NULL));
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

SYN_FLATTEN bool syn_add_plainly(syn_world *world, uint32_t entity, syn_pool *pool, bool derived,
                                 syn_component *out_component) {
    uint64_t id = derived ? 0 : syn_new_component_id(&world->ids, &world->entities, entity);
    uint32_t number = 0;
    syn_ref last = {0};
    uint32_t walked = 0;
    for (syn_ref other = syn_first_linked(world, entity); other.pool;
         other = syn_next_linked(world, other)) {
        if (other.pool == pool || ++walked == SYN_INDEXED_COMPONENTS) {
            return false;
        }
        last = other;
        number = syn_row_of(other)->number + 1U;
    }
    if (number >= SYN_FIRST_LOCAL_NUMBER || !pool->replicate || !has_room(pool, id, false)) {
        return false;
    }
    syn_ref component = take_row(world, entity, pool, id, number, last);
    show_at_once(world, component);
    *out_component = syn_ref_handle(component);
    return true;
}

syn_status syn_remove_unguarded(syn_world *world, const syn_author *author, syn_ref component,
                                uint8_t flags) {
    if (world->journal.depth == 0) {
        syn_remove_at_once(world, component);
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
                            component.pool, NULL));
    return syn_remove_unguarded(world, author, component, 0);
}

static syn_status refuse(syn_world *world, const syn_pool *pool, const syn_column *column,
                         const syn_error *error) {
    return syn_fail(world, error->status, "%s: %s", syn_describe_column(pool, column).text,
                    error->text);
}

syn_status syn_validate(syn_world *world, const syn_author *author, const syn_pool *pool,
                        const syn_column *column, const syn_value *value) {
    syn_error error;
    bool type_only = !column->property || author->copied || author->trusted;
    if (syn_check_type(column->type, value, &error) != SYN_OK ||
        (!type_only && syn_check_rules(column->property, value, &error) != SYN_OK)) {
        return refuse(world, pool, column, &error);
    }
    return SYN_OK;
}

/* The open ensure of this component, which makes a write to it an initial value; or NULL. */
static const syn_ensuring *ensuring_of(const syn_world *world, syn_ref component) {
    for (uint32_t index = world->journal.ensuring_count; index-- > 0;) {
        if (world->journal.ensurings[index].component == syn_ref_handle(component)) {
            return &world->journal.ensurings[index];
        }
    }
    return NULL;
}

/* Needs no journal, since nothing can fail once the write is recorded. */
static syn_status write_alone(syn_world *world, const syn_author *author, syn_entry *entry,
                              bool differs) {
    const syn_recorder *recorder = &world->extensions.recorder;
    syn_sign_entry(author, entry);
    SYN_TRY(recorder->record ? recorder->record(recorder->self, entry, 1, SYN_EDIT_LONE) : SYN_OK);
    syn_perform_value(world, entry);
    if (differs) {
        syn_publish_write(world, entry);
    }
    return SYN_OK;
}

/* An ensure that found its component skips the initial values, so no guard has a say in them. */
static bool is_skipped(const syn_ensuring *ensuring) {
    return ensuring && ensuring->was_found;
}

static syn_status guard_value(syn_world *world, const syn_author *author, syn_ref component,
                              const syn_column *column) {
    return is_skipped(ensuring_of(world, component))
               ? SYN_OK
               : syn_guard_write(world, author, SYN_ENTRY_VALUE, syn_row_of(component)->entity,
                                 component.pool, column);
}

static syn_status write_cell(syn_world *world, const syn_author *author, syn_ref component,
                             syn_column *column, syn_cell cell) {
    SYN_ASSERT(syn_ref_visible(component));
    const syn_ensuring *ensuring = ensuring_of(world, component);
    syn_entry entry = value_entry(component, column, cell, ensuring ? SYN_ENTRY_INITIAL : 0);
    bool differs =
        (entry.flags & SYN_ENTRY_WAS_ABSENT) || !syn_cell_equal(column, entry.before.cell, cell);
    if (is_skipped(ensuring) ||
        (!differs && (ensuring || !syn_is_repeat_wanted(world, author, &entry)))) {
        /* The listener may hold another value. */
        syn_announce_store(world, component, column, cell);
        return SYN_OK;
    }
    return world->journal.depth == 0 ? write_alone(world, author, &entry, differs)
                                     : commit_value(world, author, component, &entry);
}

SYN_FLATTEN syn_status syn_edit_cell(syn_world *world, const syn_author *author, syn_ref component,
                                     syn_column *column, syn_cell cell) {
    SYN_TRY(guard_value(world, author, component, column));
    return write_cell(world, author, component, column, cell);
}

syn_status syn_edit_value(syn_world *world, const syn_author *author, syn_ref component,
                          syn_column *column, const syn_value *value) {
    SYN_TRY(guard_value(world, author, component, column));
    SYN_TRY(syn_validate(world, author, component.pool, column, value));
    syn_cell cell = {0};
    syn_error error;
    if (syn_cell_create(column, value, &cell, &error) != SYN_OK) {
        return refuse(world, component.pool, column, &error);
    }
    syn_status status = write_cell(world, author, component, column, cell);
    if (column->is_blob) {
        syn_blob_release(cell.blob);
    }
    return status;
}
