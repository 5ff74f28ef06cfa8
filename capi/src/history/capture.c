/* What an edit has made is kept as it ended, and what it has taken away as it began. Only moves are
 * kept one by one, since each was possible only in the hierarchy of its moment. */
#include "history/capture.h"

#include "world/difference.h"
#include "world/items.h"

/* A list that has lost items in more places is kept whole, since each place costs a copy of it. */
enum { MAX_GAPS = 64 };

/* Each gives one more than the index of an entry. */
typedef enum fact {
    FIRST_EXISTENCE, /* The first that shows or hides it. */
    FIRST_SHOWING,
    FIRST_NAME,
    FIRST_MOVE,
    FIRST_WRITE,
    FIRST_ASSIGNMENT, /* A write that is not the result of a difference. */
    OPEN_MOVE,        /* It has left its place, and is not yet anywhere that lasts. */
    LISTED            /* Its creation is among the changes. */
} fact;

typedef struct subject {
    uint64_t kind; /* 0 for an entity, else its pool, and its column if it has one. */
    uint32_t place;
} subject;

typedef struct capture {
    const syn_world *world;
    const syn_entities *entities;
    const syn_entry *entries;
    uint32_t count;
    uint64_t edit;
    syn_table facts;
    syn_change_list *changes;
    uint32_t awaited; /* The parent of the last change, if that is destroyed and it is too. */
    bool failed;
} capture;

bool syn_entry_is_undoable(const syn_world *world, const syn_entry *entry) {
    if (!syn_entry_changes_state(entry) ||
        (syn_entry_has_component(entry) && !world->pools.items[entry->pool]->replicate)) {
        return false;
    }
    return (entry->kind == SYN_ENTRY_DESTROY
                ? entry->before.maker.lifetime
                : syn_slot_lifetime(&world->entities, entry->entity)) == SYN_LIFETIME_PERSISTENT;
}

/* Facts. */

static subject of_entity(uint32_t slot) {
    return (subject){0, slot};
}

static subject of_row(syn_ref component) {
    return (subject){(uint64_t)(component.pool->index + 1) << 16, component.row};
}

static subject of_cell(syn_ref component, uint32_t column) {
    return (subject){of_row(component).kind | column, component.row};
}

static const syn_entry *find(const capture *self, fact what, subject about) {
    const uint64_t *index = syn_table_find(&self->facts, about.kind << 8 | what, about.place);
    return index && *index ? &self->entries[*index - 1] : NULL;
}

static void set(capture *self, fact what, subject about, const syn_entry *entry) {
    self->failed |= !syn_table_put(&self->facts, about.kind << 8 | what, about.place,
                                   entry ? (uint64_t)(entry - self->entries) + 1 : 0);
}

static void note(capture *self, fact what, subject about, const syn_entry *entry) {
    if (!find(self, what, about)) {
        set(self, what, about, entry);
    }
}

static void survey(capture *self, const syn_entry *entry) {
    bool has_row = syn_entry_has_component(entry);
    syn_ref component = has_row ? syn_entry_component(self->world, entry) : (syn_ref){0};
    subject about = has_row ? of_row(component) : of_entity(entry->entity);
    if (syn_entry_is_existence(entry)) {
        note(self, FIRST_EXISTENCE, about, entry);
        if (!syn_entry_hides(entry)) {
            note(self, FIRST_SHOWING, about, entry);
        }
    } else if (entry->kind == SYN_ENTRY_VALUE) {
        note(self, FIRST_WRITE, of_cell(component, entry->column), entry);
        if (!(entry->flags & SYN_ENTRY_IMPLIED)) {
            note(self, FIRST_ASSIGNMENT, of_cell(component, entry->column), entry);
        }
    } else if (syn_entry_changes_state(entry)) {
        note(self, entry->kind == SYN_ENTRY_NAME ? FIRST_NAME : FIRST_MOVE, about, entry);
    }
}

static bool is_persistent(const capture *self, uint32_t slot) {
    return syn_slot_lifetime(self->entities, slot) == SYN_LIFETIME_PERSISTENT;
}

/* Whether the edit has made it, and it was not there before. */
static bool is_new(const capture *self, uint32_t slot) {
    const syn_entry *first = find(self, FIRST_EXISTENCE, of_entity(slot));
    return first && first->kind == SYN_ENTRY_CREATE && is_persistent(self, slot);
}

static bool is_doomed(const capture *self, uint32_t slot) {
    const syn_entry *first = find(self, FIRST_EXISTENCE, of_entity(slot));
    return first && first->kind == SYN_ENTRY_DESTROY && syn_entry_is_undoable(self->world, first);
}

/* Changes. */

/* Takes over its references. */
static void add(capture *self, syn_change change) {
    change.edit = self->edit;
    self->awaited = 0;
    if (!SYN_PUSH(*self->changes, change)) {
        syn_changes_release(self->world, &change, 1);
        self->failed = true;
    }
}

static syn_id id_of(const capture *self, uint32_t slot) {
    return slot ? syn_slot_id(self->entities, slot) : (syn_id){0};
}

static syn_blob *copy_name(capture *self, const syn_name *name) {
    syn_blob *copy = NULL;
    self->failed |= !syn_blob_create(syn_name_text(name), &copy);
    return copy;
}

static syn_change about_component(const capture *self, syn_change_kind kind, syn_ref component,
                                  const syn_column *column) {
    return (syn_change){.kind = (uint8_t)kind,
                        .was_known =
                            column ? column->property != NULL : component.pool->type != NULL,
                        .pool = (uint16_t)component.pool->index,
                        .column = (uint16_t)(column ? column->index : 0),
                        .entity = id_of(self, syn_row_of(component)->entity),
                        .component = syn_ref_id(component)};
}

static syn_cell retain(const syn_column *column, syn_cell cell) {
    syn_blob_retain(column->is_blob ? cell.blob : NULL);
    return cell;
}

/* Values. */

static void add_keys(capture *self, syn_change change, const syn_column *column, syn_cell before,
                     syn_cell after) {
    syn_difference forth = {0};
    syn_difference back = {0};
    syn_error error;
    self->failed |= syn_difference_find(column, before, after, &forth, &error) != SYN_OK ||
                    syn_difference_find(column, after, before, &back, &error) != SYN_OK;
    syn_blob_release(forth.removed);
    syn_blob_release(back.removed);
    change.kind = SYN_CHANGE_KEYS;
    change.before.cell = back.added;
    change.after.cell = forth.added;
    add(self, change);
}

/* The last gap comes first, so that each returns to a list that is whole up to its place. */
static bool add_items(capture *self, syn_change change, syn_value_type type, const syn_blob *before,
                      const syn_blob *after) {
    syn_blob *kept = NULL;
    uint32_t starts[MAX_GAPS + 1];
    uint32_t lengths[MAX_GAPS + 1];
    uint32_t gaps = 0;
    self->failed |= !syn_items_name_all(after, &kept);
    for (uint32_t start = 0;
         gaps <= MAX_GAPS && (lengths[gaps] = syn_items_find_gap(before, kept, &start)) > 0;
         start += lengths[gaps++]) {
        starts[gaps] = start;
    }
    syn_blob_release(kept);
    if (gaps > MAX_GAPS) {
        return false;
    }
    while (gaps-- > 0) {
        syn_change removal = change;
        removal.kind = SYN_CHANGE_ITEMS_REMOVED;
        self->failed |= !syn_items_cut(type, before, starts[gaps], lengths[gaps],
                                       &removal.before.blob, &removal.after.blob);
        add(self, removal);
    }
    change.kind = SYN_CHANGE_ITEMS_ADDED;
    self->failed |= !syn_items_subtract(type, after, before, &change.after.blob);
    if (change.after.blob) {
        add(self, change);
    }
    return true;
}

static bool has_amount(const syn_column *column, syn_cell before, syn_cell after) {
    syn_cell amount;
    return syn_merging_of(column->type) == SYN_MERGES_AMOUNTS &&
           syn_amount_between(column->type, after, before, &amount);
}

static void add_value(capture *self, const syn_entry *first) {
    syn_ref component = syn_entry_component(self->world, first);
    const syn_column *column = syn_entry_column(self->world, first);
    syn_cell before = first->before.cell;
    syn_cell after = syn_column_cell(column, component.row);
    syn_change change = about_component(self, SYN_CHANGE_VALUE, component, column);
    bool merges = !find(self, FIRST_ASSIGNMENT, of_cell(component, first->column));
    if ((merges && syn_is_list_type(column->type) &&
         add_items(self, change, column->type, before.blob, after.blob)) ||
        syn_cell_identical(column, before, after)) {
        return;
    }
    if (syn_merging_of(column->type) == SYN_MERGES_KEYS) {
        add_keys(self, change, column, before, after);
        return;
    }
    change.kind =
        merges && has_amount(column, before, after) ? SYN_CHANGE_AMOUNT : SYN_CHANGE_VALUE;
    change.before.cell = retain(column, before);
    change.after.cell = retain(column, after);
    add(self, change);
}

/* Components. */

/* Defaults are kept too, since a later schema may have others. */
static void add_cells(capture *self, syn_ref component, bool as_it_began) {
    for (uint32_t index = 0; index < component.pool->columns.count; index++) {
        const syn_column *column = component.pool->columns.items[index];
        const syn_entry *write =
            as_it_began ? find(self, FIRST_WRITE, of_cell(component, column->index)) : NULL;
        bool has_value =
            write ? !(write->flags & SYN_ENTRY_WAS_ABSENT) : syn_column_has(column, component.row);
        if (has_value && !column->shadowed) {
            syn_change change = about_component(self, SYN_CHANGE_CELL, component, column);
            change.continues = true;
            change.after.cell =
                retain(column, write ? write->before.cell : syn_column_cell(column, component.row));
            add(self, change);
        }
    }
}

static void add_added(capture *self, syn_ref component, bool continues) {
    syn_change change = about_component(self, SYN_CHANGE_ADDED, component, NULL);
    change.continues = continues;
    add(self, change);
    add_cells(self, component, false);
}

static void add_removed(capture *self, const syn_entry *removal) {
    syn_ref component = syn_entry_component(self->world, removal);
    syn_change change = about_component(self, SYN_CHANGE_REMOVED, component, NULL);
    change.continues = removal->flags & SYN_ENTRY_IMPLIED;
    change.after.label.name = syn_blob_retain(removal->before.label.name);
    change.after.label.number = removal->before.label.number;
    add(self, change);
    add_cells(self, component, true);
}

static void capture_component(capture *self, const syn_entry *entry) {
    syn_ref component = syn_entry_component(self->world, entry);
    const syn_entry *existence = find(self, FIRST_EXISTENCE, of_row(component));
    if (entry->kind == SYN_ENTRY_VALUE) {
        if (!existence && entry == find(self, FIRST_WRITE, of_cell(component, entry->column))) {
            add_value(self, entry);
        }
    } else if (entry->kind == SYN_ENTRY_REMOVE) {
        if (entry == existence && !(entry->flags & SYN_ENTRY_IMPLIED)) {
            add_removed(self, entry);
        }
    } else if (entry == find(self, FIRST_SHOWING, of_row(component)) &&
               syn_ref_visible(component) && !find(self, FIRST_SHOWING, of_entity(entry->entity))) {
        add_added(self, component, false);
    }
}

/* Entities. */

static void add_created(capture *self, const syn_entry *creation, uint32_t slot, bool continues) {
    set(self, LISTED, of_entity(slot), creation);
    add(self,
        (syn_change){.kind = SYN_CHANGE_CREATED,
                     .continues = continues,
                     .entity = id_of(self, slot),
                     .before.parent = id_of(self, syn_slot_links(self->entities, slot).parent),
                     .after.blob = copy_name(self, syn_slot_name(self->entities, slot))});
    for (syn_ref each = syn_first_component(self->world, slot); each.pool;
         each = syn_next_component(self->world, each)) {
        if (each.pool->replicate) {
            add_added(self, each, true);
        }
    }
}

/* One that takes the id of a destroyed one stays alone, so that it goes just before that returns.
 */
static void add_created_tree(capture *self, const syn_entry *creation) {
    uint32_t root = creation->entity;
    if (!is_new(self, root)) {
        add_created(self, creation, root, false);
        return;
    }
    while (is_new(self, syn_slot_links(self->entities, root).parent)) {
        root = syn_slot_links(self->entities, root).parent;
    }
    for (uint32_t slot = root; slot;) {
        bool belongs = is_new(self, slot);
        if (belongs) {
            add_created(self, creation, slot, slot != root);
        }
        slot = (belongs ? syn_subtree_next : syn_subtree_skip)(self->entities, root, slot);
    }
}

/* Only a persistent sibling is sure to be there for everyone. Another may have left since. */
static syn_id next_of(const capture *self, const syn_entry *departure) {
    uint32_t next = departure->before.place.next_shared;
    while (next && !is_persistent(self, next)) {
        const syn_entry *move = find(self, FIRST_MOVE, of_entity(next));
        bool has_left = move && move > departure;
        departure = has_left ? move : departure;
        next =
            has_left ? move->before.place.next_shared : syn_slot_links(self->entities, next).next;
    }
    return id_of(self, next);
}

/* Gives the parent that it left. */
static uint32_t describe_departure(capture *self, uint32_t slot, syn_change *change) {
    const syn_entry *departure = find(self, OPEN_MOVE, of_entity(slot));
    if (!departure) {
        return 0;
    }
    set(self, OPEN_MOVE, of_entity(slot), NULL);
    change->before.parent = id_of(self, departure->before.parent);
    change->next = next_of(self, departure);
    return departure->before.parent;
}

static void add_destroyed(capture *self, uint32_t slot) {
    const syn_entry *naming = find(self, FIRST_NAME, of_entity(slot));
    syn_change change = {.kind = SYN_CHANGE_DESTROYED, .entity = id_of(self, slot)};
    uint32_t parent = describe_departure(self, slot, &change);
    change.continues = self->awaited && (slot == self->awaited || is_doomed(self, parent));
    change.after.blob =
        copy_name(self, naming ? naming->before.name : syn_slot_name(self->entities, slot));
    add(self, change);
    for (syn_ref each = syn_first_linked(self->world, slot); each.pool;
         each = syn_next_linked(self->world, each)) {
        const syn_entry *first = find(self, FIRST_EXISTENCE, of_row(each));
        if (first && first->kind == SYN_ENTRY_REMOVE && (first->flags & SYN_ENTRY_IMPLIED) &&
            each.pool->replicate) {
            add_removed(self, first);
        }
    }
    self->awaited = is_doomed(self, parent) ? parent : 0;
}

/* A move counts with the entity's next one, or its destruction, if that follows at once or the new
 * parent does not outlast the edit. */
static void capture_move(capture *self, const syn_entry *entry) {
    const syn_entry *next = entry + 1 < self->entries + self->count ? entry + 1 : NULL;
    uint32_t parent = entry->after.parent;
    if (entry->before.parent != parent) {
        note(self, OPEN_MOVE, of_entity(entry->entity), entry);
    }
    bool goes_on =
        (next && next->entity == entry->entity &&
         (next->kind == SYN_ENTRY_PARENT || next->kind == SYN_ENTRY_DESTROY)) ||
        (find(self, FIRST_SHOWING, of_entity(parent)) && !syn_slot_visible(self->entities, parent));
    if (!goes_on && find(self, OPEN_MOVE, of_entity(entry->entity))) {
        syn_change change = {.kind = SYN_CHANGE_MOVE,
                             .entity = id_of(self, entry->entity),
                             .after.parent = id_of(self, parent)};
        if (describe_departure(self, entry->entity, &change) || parent) {
            add(self, change);
        }
    }
}

static void capture_name(capture *self, const syn_entry *entry) {
    const syn_name *name = syn_slot_name(self->entities, entry->entity);
    if (entry == find(self, FIRST_NAME, of_entity(entry->entity)) && entry->before.name != name &&
        !find(self, FIRST_EXISTENCE, of_entity(entry->entity))) {
        add(self, (syn_change){.kind = SYN_CHANGE_NAME,
                               .entity = id_of(self, entry->entity),
                               .before.blob = copy_name(self, entry->before.name),
                               .after.blob = copy_name(self, name)});
    }
}

static void capture_entry(capture *self, const syn_entry *entry) {
    const syn_entry *creation = find(self, FIRST_SHOWING, of_entity(entry->entity));
    if (creation && entry >= creation) {
        if (entry == creation && syn_slot_visible(self->entities, entry->entity) &&
            !find(self, LISTED, of_entity(entry->entity))) {
            add_created_tree(self, entry);
        }
    } else if (entry->kind == SYN_ENTRY_DESTROY) {
        add_destroyed(self, entry->entity);
    } else if (entry->kind == SYN_ENTRY_NAME) {
        capture_name(self, entry);
    } else if (entry->kind == SYN_ENTRY_PARENT) {
        capture_move(self, entry);
    } else {
        capture_component(self, entry);
    }
}

bool syn_capture_changes(const syn_world *world, const syn_entry *entries, uint32_t count,
                         uint64_t edit, syn_change_list *out_changes) {
    capture self = {.world = world,
                    .entities = &world->entities,
                    .entries = entries,
                    .count = count,
                    .edit = edit,
                    .changes = out_changes};
    *out_changes = (syn_change_list){0};
    for (uint32_t index = 0; index < count && !self.failed; index++) {
        survey(&self, &entries[index]);
    }
    for (uint32_t index = 0; index < count && !self.failed; index++) {
        if (syn_entry_is_undoable(world, &entries[index])) {
            capture_entry(&self, &entries[index]);
        }
    }
    syn_table_free(&self.facts);
    if (self.failed) {
        syn_change_list_free(world, out_changes);
    }
    return !self.failed;
}
