/* The changes of edit.h that write values. */
#include "world/difference.h"
#include "world/edit.h"
#include "world/guards.h"
#include "world/permit.h"

syn_status syn_refuse_write(syn_world *world, const syn_pool *pool, const syn_column *column,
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
        return syn_refuse_write(world, pool, column, &error);
    }
    return SYN_OK;
}

/* Nothing can be undone to the middle of a row that the library's one open edit allocated, so only
 * a recorder has a use for its values. Leaving them out makes loading and joining far lighter. */
static bool needs_entry(const syn_world *world, syn_ref component) {
    const syn_journal *journal = &world->journal;
    bool is_recorded = journal->kind != SYN_EDIT_REMOTE && syn_is_recorded(world);
    return journal->depth > 1 || journal->transactions > 0 || is_recorded ||
           !(syn_row_of(component)->flags & SYN_FLAG_FRESH);
}

static inline syn_status write_in_edit(syn_world *world, const syn_author *author,
                                       syn_ref component, syn_column *column, syn_cell before,
                                       syn_cell after, uint8_t flags) {
    if (needs_entry(world, component)) {
        SYN_TRY(syn_reserve_entry(world));
        syn_entry *entry = &world->journal.entries.items[world->journal.entries.count];
        syn_fill_write(entry, component, column, before, flags);
        entry->after.cell = after;
        syn_append_entry(world, author);
    }
    syn_store_value(world, component, column, after, !(flags & SYN_ENTRY_IS_ABSENT));
    return SYN_OK;
}

syn_status syn_reset_values(syn_world *world, const syn_author *author, syn_ref component) {
    for (uint32_t index = 0; index < component.pool->stored.count; index++) {
        syn_column *column = component.pool->stored.items[index];
        syn_cell cell = syn_column_cell(column, component.row);
        if (!syn_column_is_default(column, component.row)) {
            SYN_TRY(
                write_in_edit(world, author, component, column, cell, column->default_cell,
                              SYN_ENTRY_IMPLIED | (column->property ? 0 : SYN_ENTRY_IS_ABSENT)));
        }
    }
    return SYN_OK;
}

static inline void publish_alone(syn_world *world, const syn_author *author, syn_ref component,
                                 syn_column *column) {
    syn_event_queue *events = &world->events;
    if (column->property) {
        syn_mark_changed(world, &column->changes, component.row);
    }
    if (syn_is_reported(events, author->origin, SYN_EVENT_PROPERTY_CHANGED,
                        column->property != NULL) &&
        (syn_has_room_for_write(events) || syn_reserve_write_event(events))) {
        syn_queue_write(events, component, column, author->origin);
    }
}

SYN_NOINLINE static syn_status write_observed(syn_world *world, const syn_author *author,
                                              syn_ref component, syn_column *column,
                                              syn_cell before, syn_cell after) {
    syn_edit_begin(world, SYN_EDIT_LONE);
    return syn_edit_end(world, write_in_edit(world, author, component, column, before, after, 0));
}

/* Needs no journal, since nothing can fail once the write is recorded. */
static inline syn_status write_alone(syn_world *world, const syn_author *author, syn_ref component,
                                     syn_column *column, syn_cell before, syn_cell after,
                                     bool differs) {
    const syn_recorder *recorder = &world->extensions.recorder;
    SYN_ASSERT(syn_origin_is_own(author->origin));
    if (world->extensions.observer.edited) {
        return write_observed(world, author, component, column, before, after);
    }
    if (recorder->record_write) {
        syn_entry entry;
        syn_fill_write(&entry, component, column, before, 0);
        entry.after.cell = after;
        syn_sign_entry(author, &entry);
        SYN_TRY(recorder->record_write(recorder->self, &entry));
    }
    syn_store_value(world, component, column, after, true);
    if (differs) {
        publish_alone(world, author, component, column);
    }
    if (author == &syn_host && column->property && !column->is_blob &&
        (syn_row_of(component)->flags & SYN_FLAG_PERSISTENT)) {
        syn_seek_permit(world, column);
    }
    return SYN_OK;
}

const syn_ensuring *syn_ensuring_of(const syn_world *world, syn_ref component) {
    for (uint32_t index = world->journal.ensuring_count; index-- > 0;) {
        if (world->journal.ensurings[index].component == syn_ref_handle(component)) {
            return &world->journal.ensurings[index];
        }
    }
    return NULL;
}

/* An ensure that found its component skips the initial values, so no guard has a say in them. */
static inline syn_status guard_value(syn_world *world, const syn_author *author, syn_ref component,
                                     const syn_column *column, const syn_ensuring *ensuring) {
    if (!syn_is_guarded(world, author) || (ensuring && ensuring->was_found)) {
        return SYN_OK;
    }
    return syn_ask_guards(world,
                          &(syn_write){author, SYN_ENTRY_VALUE, syn_row_of(component)->entity,
                                       syn_ref_lifetime(world, component), component.pool, column});
}

SYN_NOINLINE bool syn_is_rewrite_wanted(const syn_world *world, const syn_author *author,
                                        syn_ref component, const syn_column *column) {
    syn_entry entry = {0};
    syn_fill_write(&entry, component, column, (syn_cell){0}, 0);
    return syn_is_repeat_wanted(world, author, &entry);
}

static inline syn_status write_cell(syn_world *world, const syn_author *author, syn_ref component,
                                    syn_column *column, syn_cell cell,
                                    const syn_ensuring *ensuring) {
    SYN_ASSERT(syn_ref_visible(component));
    syn_cell before = syn_column_cell(column, component.row);
    bool differs = !syn_column_has(column, component.row) || !syn_cell_equal(column, before, cell);
    if ((ensuring && ensuring->was_found) ||
        (!differs && (ensuring || !syn_is_rewrite_wanted(world, author, component, column)))) {
        /* The listener may hold another value. */
        syn_announce_store(world, component, column, cell);
        return SYN_OK;
    }
    if (!syn_column_reserve(column)) {
        return syn_fail_memory(world);
    }
    return world->journal.depth == 0
               ? write_alone(world, author, component, column, before, cell, differs)
               : write_in_edit(world, author, component, column, before, cell,
                               ensuring ? SYN_ENTRY_INITIAL : 0);
}

SYN_FLATTEN syn_status syn_edit_cell(syn_world *world, const syn_author *author, syn_column *column,
                                     uint32_t row, syn_cell cell) {
    syn_ref component = {column->changes.pool, row};
    const syn_ensuring *ensuring = syn_ensuring_of(world, component);
    SYN_TRY(guard_value(world, author, component, column, ensuring));
    return write_cell(world, author, component, column, cell, ensuring);
}

syn_status syn_guard_value(syn_world *world, const syn_author *author, syn_ref component,
                           const syn_column *column) {
    return guard_value(world, author, component, column, syn_ensuring_of(world, component));
}

syn_status syn_write_whole(syn_world *world, const syn_author *author, syn_ref component,
                           syn_column *column, syn_cell cell) {
    return write_cell(world, author, component, column, cell, syn_ensuring_of(world, component));
}

syn_status syn_write_implied(syn_world *world, const syn_author *author, syn_ref component,
                             syn_column *column, syn_cell cell) {
    SYN_ASSERT(world->journal.depth > 0);
    if (!syn_column_reserve(column)) {
        return syn_fail_memory(world);
    }
    return write_in_edit(world, author, component, column, syn_column_cell(column, component.row),
                         cell, SYN_ENTRY_IMPLIED);
}

SYN_NOINLINE static syn_status edit_checked(syn_world *world, const syn_author *author,
                                            syn_ref component, syn_column *column,
                                            const syn_value *value) {
    const syn_ensuring *ensuring = syn_ensuring_of(world, component);
    SYN_TRY(guard_value(world, author, component, column, ensuring));
    SYN_TRY(syn_validate(world, author, component.pool, column, value));
    syn_cell cell = {0};
    syn_error error;
    if (syn_cell_create(column, value, &cell, &error) != SYN_OK) {
        return syn_refuse_write(world, component.pool, column, &error);
    }
    if (!column->is_blob) {
        return write_cell(world, author, component, column, cell, ensuring);
    }
    syn_status status = syn_assign_blob(world, author, component, column, cell);
    syn_blob_release(cell.blob);
    return status;
}

syn_status syn_edit_value(syn_world *world, const syn_author *author, syn_ref component,
                          syn_column *column, const syn_value *value) {
    if (value->type == column->type && syn_is_plainly_valid(column, value->as.vector)) {
        return syn_edit_cell(world, author, column, component.row,
                             syn_load_cell(&value->as, column->cell_size));
    }
    return edit_checked(world, author, component, column, value);
}
