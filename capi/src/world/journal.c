/* Opening, undoing and ending edits, and the host's transactions over them. */
#include "world/edit.h"
#include "world/orphans.h"
#include "world/store.h"

/* After a larger edit the journal gives its memory back. */
enum { KEPT_ENTRIES = 1 << 16 };

void syn_commit_entry(syn_world *world, syn_entry *entry) {
    syn_journal *journal = &world->journal;
    if (journal->depth > 0) {
        SYN_ASSERT(journal->entries.count < journal->entries.capacity);
        syn_sign_entry(world, entry);
        syn_entry_retain(world, entry);
        journal->entries.items[journal->entries.count++] = *entry;
    }
    syn_perform(world, entry);
}

void syn_edit_begin(syn_world *world, syn_edit_kind kind) {
    syn_journal *journal = &world->journal;
    SYN_ASSERT(journal->depth < SYN_MAX_EDITS);
    if (journal->depth == 0) {
        SYN_ASSERT(journal->entries.count == 0 && journal->notices.count == 0);
        journal->kind = kind;
    }
    journal->marks[journal->depth++] = journal->entries.count;
    world->observed = true;
}

static void undo_to(syn_world *world, uint32_t mark) {
    syn_journal *journal = &world->journal;
    while (journal->entries.count > mark) {
        const syn_entry *entry = &journal->entries.items[--journal->entries.count];
        syn_entry inverse = syn_entry_inverse(entry);
        journal->undoing = true;
        syn_perform(world, &inverse);
        journal->undoing = journal->moves_marked = false;
        if (entry->flags & SYN_ENTRY_ALLOCATED) {
            syn_entry_reclaim(world, &inverse);
        } else if (entry->kind == SYN_ENTRY_NOTICE) {
            syn_release_event(&journal->notices.items[--journal->notices.count]);
        }
        syn_entry_release(world, entry);
    }
}

/* Commits the opposite of an entry of the open edit, as that entry's author. */
static syn_status take_back(syn_world *world, uint32_t index) {
    SYN_TRY(syn_reserve_entry(world));
    const syn_entry *entry = &world->journal.entries.items[index];
    syn_entry inverse = syn_entry_inverse(entry);
    syn_author outer = world->author;
    world->author = syn_entry_author(entry);
    syn_commit_entry(world, &inverse);
    world->author = outer;
    return SYN_OK;
}

/* Marks the local components that reverting showed, which the host had let go of already. */
static void mark_reverted(syn_world *world, uint32_t count, bool marked) {
    for (uint32_t index = 0; index < count; index++) {
        const syn_entry *entry = &world->journal.entries.items[index];
        if (entry->kind == SYN_ENTRY_ADD && !world->pools.items[entry->pool]->replicate) {
            syn_row *row = syn_row_of(syn_entry_component(world, entry));
            row->flags =
                (marked ? row->flags | SYN_FLAG_APPEARED : row->flags & ~SYN_FLAG_APPEARED) & 0xFFU;
        }
    }
}

/* Whether an entry took a local component or a local child from an entity that is there again. */
static bool lost_local_state(const syn_world *world, const syn_entry *entry) {
    const syn_entities *entities = &world->entities;
    if (!(entry->flags & SYN_ENTRY_IMPLIED) || !syn_slot_visible(entities, entry->entity)) {
        return false;
    }
    if (entry->kind == SYN_ENTRY_PARENT) {
        return syn_slot_lifetime(entities, entry->entity) == SYN_LIFETIME_LOCAL &&
               syn_slot_visible(entities, entry->before.parent);
    }
    return entry->kind == SYN_ENTRY_REMOVE && !world->pools.items[entry->pool]->replicate &&
           !(syn_row_of(syn_entry_component(world, entry))->flags & SYN_FLAG_APPEARED);
}

/* A restore, a scene loaded again and the replay of either destroy an entity and make it again. The
 * host sees an entity that never went, so what only this world had on it must stay too. */
static syn_status keep_local_state(syn_world *world) {
    uint32_t count = world->journal.entries.count;
    syn_status status = SYN_OK;
    mark_reverted(world, count, true);
    for (uint32_t index = 0; status == SYN_OK && index < count; index++) {
        if (lost_local_state(world, &world->journal.entries.items[index])) {
            status = take_back(world, index);
        }
    }
    mark_reverted(world, count, false);
    return status;
}

/* Reverting and snapshots hide an entity and leave its local components and children on it, since
 * it usually comes back. If it has not, it is now destroyed in full. */
static syn_status finish_destroying(syn_world *world, uint32_t index) {
    syn_entry entry = world->journal.entries.items[index];
    if (syn_slot_visible(&world->entities, entry.entity) ||
        (!syn_first_component(world, entry.entity).pool &&
         !syn_slot_links(&world->entities, entry.entity).first_child)) {
        return SYN_OK;
    }
    SYN_TRY(take_back(world, index));
    syn_author outer = world->author;
    world->author = syn_entry_author(&entry);
    syn_status status = syn_destroy_unguarded(world, entry.entity);
    world->author = outer;
    return status;
}

/* The last steps that may still undo the outermost edit. */
static syn_status prepare(syn_world *world) {
    syn_journal *journal = &world->journal;
    const syn_layer *sync = &world->layers[SYN_LAYER_SYNC];
    bool remote = journal->kind == SYN_EDIT_REMOTE;
    SYN_TRY(remote && sync->settle ? keep_local_state(world) : SYN_OK);
    for (uint32_t index = remote ? journal->entries.count : 0; index-- > 0;) {
        if (journal->entries.items[index].kind == SYN_ENTRY_DESTROY) {
            SYN_TRY(finish_destroying(world, index));
        }
    }
    SYN_TRY(remote && sync->settle ? syn_place_orphans(world, 0, SYN_LOCAL_ORPHANS) : SYN_OK);
    SYN_TRY(syn_net_entries(world));
    if (remote && sync->settle) {
        sync->settle(sync->self, journal->entries.items, journal->entries.count);
    } else if (!remote && sync->record && journal->entries.count > 0) {
        return sync->record(sync->self, journal->entries.items, journal->entries.count,
                            journal->kind);
    }
    return SYN_OK;
}

static void clear_edit_flags(syn_world *world, const syn_entry *entry) {
    if (entry->kind == SYN_ENTRY_ADD) {
        syn_row_of(syn_entry_component(world, entry))->flags &= 0xFFU ^ SYN_FLAG_FRESH;
    } else if (entry->kind == SYN_ENTRY_CREATE) {
        world->entities.slots[entry->entity].flags &=
            0x3FU ^ (SYN_FLAG_FOLLOWS_PARENT | SYN_FLAG_FRESH);
    }
}

static void empty(syn_world *world) {
    syn_journal *journal = &world->journal;
    for (uint32_t index = 0; index < journal->entries.count; index++) {
        const syn_entry *entry = &journal->entries.items[index];
        clear_edit_flags(world, entry);
        syn_entry_reclaim(world, entry);
        syn_entry_release(world, entry);
    }
    journal->entries.count = 0;
    while (journal->notices.count > 0) {
        syn_release_event(&journal->notices.items[--journal->notices.count]);
    }
    if (journal->entries.capacity > KEPT_ENTRIES) {
        SYN_ARRAY_FREE(journal->entries);
        SYN_ARRAY_FREE(journal->latest);
    }
}

syn_status syn_edit_end(syn_world *world, syn_status status) {
    syn_journal *journal = &world->journal;
    SYN_ASSERT(journal->depth > journal->transactions);
    if (status == SYN_OK && journal->depth == 1) {
        status = prepare(world);
    }
    if (status != SYN_OK) {
        undo_to(world, journal->marks[journal->depth - 1]);
    }
    if (--journal->depth == 0) {
        journal->moves_marked = false;
        syn_publish_entries(world);
        empty(world);
        world->observed = world->events.mask || world->layers[SYN_LAYER_SYNC].record;
    }
    return status;
}

void syn_journal_free(syn_world *world) {
    syn_journal *journal = &world->journal;
    undo_to(world, 0);
    syn_history_clear(world);
    syn_free(journal->entries.items);
    syn_free(journal->notices.items);
    syn_free(journal->latest.items);
    syn_free(journal->history.items);
}

void syn_end_ensuring(syn_journal *journal) {
    if (journal->ensuring_count > 0 &&
        journal->ensurings[journal->ensuring_count - 1].level == journal->transactions) {
        journal->ensuring_count--;
    }
}

void syn_require_target(syn_world *world) {
    syn_journal *journal = &world->journal;
    if (journal->transactions > 0) {
        syn_entry *last = &journal->entries.items[journal->entries.count - 1];
        SYN_ASSERT(last->kind == SYN_ENTRY_DESTROY || last->kind == SYN_ENTRY_REMOVE);
        last->flags |= SYN_ENTRY_REQUIRED;
    }
}

void syn_fail_transaction(syn_world *world) {
    syn_journal *journal = &world->journal;
    if (journal->transactions) {
        if (!journal->failed_levels) {
            journal->failure = world->error;
        }
        journal->failed_levels |= 1U << (journal->transactions - 1);
    }
}

syn_status syn_require_settled(syn_world *world, const char *what) {
    if (world->journal.depth > 0) {
        return syn_fail(world, SYN_ERR_STATE,
                        "cannot %s inside a transaction: commit or abort it first", what);
    }
    return SYN_OK;
}

syn_status syn_transaction_begin(syn_world *world) {
    SYN_REQUIRE(world, true);
    if (world->journal.transactions == SYN_MAX_TRANSACTIONS) {
        return syn_fail(world, SYN_ERR_LIMIT, "transactions nest at most %d deep",
                        SYN_MAX_TRANSACTIONS);
    }
    world->journal.transactions++;
    syn_edit_begin(world, SYN_EDIT_GROUP);
    return SYN_OK;
}

/* Leaves the innermost transaction's level, and says whether an edit in it was refused. */
static syn_status leave_transaction(syn_world *world, bool *out_failed) {
    syn_journal *journal = &world->journal;
    if (journal->transactions == 0) {
        return syn_fail(world, SYN_ERR_STATE, "no transaction is open");
    }
    syn_end_ensuring(journal);
    uint32_t level = 1U << --journal->transactions;
    *out_failed = journal->failed_levels & level;
    journal->failed_levels &= ~level;
    return SYN_OK;
}

syn_status syn_transaction_commit(syn_world *world) {
    SYN_REQUIRE(world, true);
    bool failed = false;
    SYN_TRY(leave_transaction(world, &failed));
    const syn_error *failure = &world->journal.failure;
    return syn_edit_end(world, failed ? syn_fail(world, failure->status,
                                                 "the transaction was undone: %s", failure->text)
                                      : SYN_OK);
}

syn_status syn_transaction_abort(syn_world *world) {
    SYN_REQUIRE(world, true);
    bool failed = false;
    SYN_TRY(leave_transaction(world, &failed));
    syn_edit_end(world, SYN_ERR_STATE);
    return SYN_OK;
}
