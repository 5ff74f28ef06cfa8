/* The net effect of an edit that has ended, as change marks and events.
 *
 * Each thing is reported once, at its last entry, by comparing that with its first. The order is
 * then one that could have happened, and the author is the one who had the last word. */
#include "base/hash.h"
#include "world/edit.h"
#include "world/store.h"

/* Equal for entries about the same thing. */
static uint64_t subject_of(const syn_entry *entry) {
    switch (entry->kind) {
    case SYN_ENTRY_CREATE:
    case SYN_ENTRY_DESTROY:
        return (uint64_t)SYN_ENTRY_CREATE << 56 | entry->entity;
    case SYN_ENTRY_ADD:
    case SYN_ENTRY_REMOVE:
        return (uint64_t)SYN_ENTRY_ADD << 56 | (uint64_t)entry->pool << 24 | entry->row;
    case SYN_ENTRY_VALUE:
        return (uint64_t)SYN_ENTRY_VALUE << 56 | (uint64_t)entry->column << 40 |
               (uint64_t)entry->pool << 24 | entry->row;
    default:
        return (uint64_t)entry->kind << 56 | entry->entity;
    }
}

/* Without a removal in the edit, nothing can have been made twice. */
static bool may_repeat(const syn_entry *entry, bool hid) {
    return syn_entry_is_existence(entry) ? hid : syn_entry_changes_state(entry);
}

static void chain(syn_journal *journal, uint32_t index, uint32_t mask) {
    syn_entry *entries = journal->entries.items;
    uint64_t subject = subject_of(&entries[index]);
    /* Neighbouring rows probe neighbouring slots, which keeps a large edit in the cache. */
    uint32_t probe = (uint32_t)syn_mix(subject >> 3) + (uint32_t)(subject & 7);
    uint32_t *latest = &journal->latest.items[probe & mask];
    while (*latest && subject_of(&entries[*latest - 1]) != subject) {
        latest = &journal->latest.items[++probe & mask];
    }
    if (*latest) {
        entries[*latest - 1].flags |= SYN_ENTRY_SUPERSEDED;
        entries[index].first = entries[*latest - 1].first;
    }
    *latest = index + 1;
}

syn_status syn_net_entries(syn_world *world) {
    syn_journal *journal = &world->journal;
    syn_entry *entries = journal->entries.items;
    uint32_t count = journal->entries.count;
    bool hid =
        syn_journal_has(journal, SYN_ENTRY_DESTROY) || syn_journal_has(journal, SYN_ENTRY_REMOVE);
    if (count < 2 ||
        !(hid || journal->may_repeat_values || syn_journal_has(journal, SYN_ENTRY_NAME) ||
          syn_journal_has(journal, SYN_ENTRY_PARENT))) {
        return SYN_OK;
    }
    uint64_t repeatable = 0;
    for (uint32_t index = 0; index < count; index++) {
        repeatable += may_repeat(&entries[index], hid);
    }
    uint64_t size = 8;
    while (size < repeatable * 3) {
        size *= 2;
    }
    if (!SYN_RESERVE(journal->latest, size)) {
        return syn_fail_memory(world);
    }
    memset(journal->latest.items, 0, (size_t)size * sizeof(uint32_t));
    for (uint32_t index = 0; index < count; index++) {
        if (may_repeat(&entries[index], hid)) {
            chain(journal, index, (uint32_t)size - 1);
        }
    }
    return SYN_OK;
}

static inline void describe(const syn_world *world, const syn_author *author, syn_event_kind kind,
                            uint32_t entity, syn_ref component, syn_event *event) {
    syn_describe_event(world, author, kind, entity, event);
    if (component.pool) {
        event->component = syn_ref_handle(component);
        event->type_id = component.pool->type_id;
        event->number = syn_row_of(component)->number;
    }
}

syn_event syn_event_about(const syn_world *world, const syn_author *author, syn_event_kind kind,
                          uint32_t entity, syn_ref component) {
    syn_event event = {0};
    describe(world, author, kind, entity, component, &event);
    return event;
}

static inline void describe_entry(const syn_world *world, const syn_entry *entry,
                                  syn_event_kind kind, syn_ref component, syn_held_event *held) {
    syn_author author = syn_entry_author(entry);
    describe(world, &author, kind, entry->entity, component, &held->event);
    held->name = held->text = NULL;
}

/* Gives the queued event, or NULL. */
static inline syn_event *report(syn_world *world, const syn_entry *entry, syn_event_kind kind,
                                syn_ref component, bool known) {
    syn_held_event *held = syn_is_reported(&world->events, entry->origin, kind, known)
                               ? syn_append_event(world, kind)
                               : NULL;
    if (!held) {
        return NULL;
    }
    describe_entry(world, entry, kind, component, held);
    return &held->event;
}

static void report_entity(syn_world *world, const syn_entry *entry, syn_event_kind kind) {
    report(world, entry, kind, (syn_ref){0}, true);
}

static void report_component(syn_world *world, const syn_entry *entry, syn_event_kind kind,
                             uint32_t number) {
    syn_ref component = syn_entry_component(world, entry);
    syn_event *event = report(world, entry, kind, component, component.pool->is_reported);
    if (event) {
        event->number = number;
    }
}

static void publish_presence(syn_world *world, const syn_entry *first, const syn_entry *last) {
    syn_ref component = syn_entry_component(world, last);
    if (first->kind != last->kind) {
        bool relabelled = first->before.label.number != last->after.label.number ||
                          !syn_text_equal(syn_blob_text(first->before.label.name),
                                          syn_blob_text(last->after.label.name));
        if (last->kind == SYN_ENTRY_ADD && relabelled) {
            report_component(world, last, SYN_EVENT_NAME_CHANGED, last->after.label.number);
        }
    } else if (last->kind == SYN_ENTRY_ADD) {
        syn_mark_changed(world, &component.pool->additions, component.row);
        report_component(world, last, SYN_EVENT_COMPONENT_ADDED, last->after.label.number);
    } else {
        syn_mark_removed(world, component, last->entity);
        report_component(world, last, SYN_EVENT_COMPONENT_REMOVED, first->before.label.number);
    }
}

static void publish_value(syn_world *world, const syn_entry *first, const syn_entry *last) {
    syn_ref component = syn_entry_component(world, last);
    syn_column *column = syn_entry_column(world, last);
    bool same = !(first->flags & SYN_ENTRY_WAS_ABSENT) == !(last->flags & SYN_ENTRY_IS_ABSENT) &&
                syn_cell_equal(column, first->before.cell, last->after.cell);
    if (same || !syn_ref_visible(component) || (syn_row_of(component)->flags & SYN_FLAG_APPEARED)) {
        return;
    }
    if (column->property) {
        syn_mark_changed(world, &column->changes, component.row);
    }
    syn_event *event = report(world, last, SYN_EVENT_PROPERTY_CHANGED, component,
                              column->property && component.pool->is_reported);
    if (event) {
        event->key = column->key;
    }
}

SYN_NOINLINE static void deliver(syn_world *world, const syn_held_event *held) {
    bool is_notice = (uint32_t)held->event.kind >= SYN_NOTICE_SENDER;
    if (!is_notice) {
        syn_queue_event(world, held);
    }
    if (is_notice || held->event.kind == SYN_EVENT_MESSAGE) {
        syn_event event = held->event;
        event.name = syn_blob_text(held->name);
        event.text = syn_blob_text(held->text);
        syn_pass_on_message(&world->extensions, &event);
    }
}

static void publish_message(syn_world *world, const syn_entry *entry) {
    if (!syn_is_recorded(world) || !syn_entry_is_shared(world, entry)) {
        syn_held_event held;
        describe_entry(world, entry, SYN_EVENT_MESSAGE, (syn_ref){0}, &held);
        held.name = entry->before.cell.blob;
        held.text = entry->after.cell.blob;
        deliver(world, &held);
    }
}

static void publish(syn_world *world, const syn_entry *first, const syn_entry *last) {
    const syn_slot *slot = &world->entities.slots[last->entity];
    bool visible = last->kind <= SYN_ENTRY_PARENT && (slot->stamp & SYN_VISIBLE);
    switch (last->kind) {
    case SYN_ENTRY_CREATE:
    case SYN_ENTRY_DESTROY:
        if (first->kind == last->kind) {
            report_entity(world, last,
                          visible ? SYN_EVENT_ENTITY_CREATED : SYN_EVENT_ENTITY_DESTROYED);
        }
        break;
    case SYN_ENTRY_NAME:
        if (visible && !(slot->flags & SYN_FLAG_APPEARED) &&
            first->before.name != last->after.name) {
            report_entity(world, last, SYN_EVENT_NAME_CHANGED);
        }
        break;
    case SYN_ENTRY_PARENT:
        if (visible && first->before.parent != last->after.parent) {
            syn_mark_moved(world, last->entity);
            report_entity(world, last, SYN_EVENT_PARENT_CHANGED);
        }
        break;
    case SYN_ENTRY_ADD:
    case SYN_ENTRY_REMOVE:
        publish_presence(world, first, last);
        break;
    case SYN_ENTRY_VALUE:
        publish_value(world, first, last);
        break;
    case SYN_ENTRY_MESSAGE:
        publish_message(world, last);
        break;
    case SYN_ENTRY_NOTICE:
        deliver(world, &world->journal.notices.items[last->row]);
        break;
    default:
        break;
    }
}

/* What has appeared is reported as a whole, and not value by value. */
static void toggle_appeared(syn_world *world) {
    const syn_entry *entries = world->journal.entries.items;
    bool has_any =
        world->journal.entries.count > 1 && (syn_journal_has(&world->journal, SYN_ENTRY_CREATE) ||
                                             syn_journal_has(&world->journal, SYN_ENTRY_ADD));
    for (uint32_t index = 0; has_any && index < world->journal.entries.count; index++) {
        const syn_entry *entry = &entries[index];
        if ((entry->flags & SYN_ENTRY_SUPERSEDED) || entries[entry->first].kind != entry->kind) {
            continue;
        }
        if (entry->kind == SYN_ENTRY_CREATE) {
            world->entities.slots[entry->entity].flags ^= SYN_FLAG_APPEARED;
        } else if (entry->kind == SYN_ENTRY_ADD) {
            syn_row_of(syn_entry_component(world, entry))->flags ^= SYN_FLAG_APPEARED;
        }
    }
}

SYN_FLATTEN void syn_publish_entries(syn_world *world) {
    const syn_entry *entries = world->journal.entries.items;
    uint32_t count = world->journal.entries.count;
    toggle_appeared(world);
    for (uint32_t index = 0; index < count; index++) {
        const syn_entry *entry = &entries[index];
        /* A new entity is reported at its first entry: a local component may have come back to it
         * then, and stayed on it while it was hidden and shown again. */
        bool is_due =
            entry->kind == SYN_ENTRY_CREATE
                ? entry->first == index && syn_slot_visible(&world->entities, entry->entity)
                : !(entry->flags & SYN_ENTRY_SUPERSEDED);
        if (is_due) {
            publish(world, &entries[entry->first], entry);
        }
    }
    toggle_appeared(world);
}
