/* Opening, undoing and ending edits, and the host's transactions over them. */
#include "world/edit.h"
#include "world/store.h"

/* After a larger edit the journal gives its memory back. */
enum { KEPT_ENTRIES = 1 << 16 };

void syn_edit_begin(syn_world *world, syn_edit_kind kind) {
    syn_journal *journal = &world->journal;
    SYN_ASSERT(journal->depth < SYN_MAX_EDITS);
    if (journal->depth == 0) {
        SYN_ASSERT(journal->entries.count == 0 && journal->notices.count == 0);
        journal->kind = kind;
        journal->serial++;
        syn_revoke_permits(&world->extensions);
        if (world->events.writes.count > 0) {
            syn_expand_writes(world);
        }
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
        if (entry->kind != SYN_ENTRY_DIFFERENCE && (entry->flags & SYN_ENTRY_ALLOCATED)) {
            syn_entry_reclaim(world, &inverse);
        } else if (entry->kind == SYN_ENTRY_NOTICE) {
            syn_release_event(&journal->notices.items[--journal->notices.count]);
        }
        syn_entry_release(world, entry);
    }
}

syn_status syn_edit_take_back(syn_world *world, uint32_t index) {
    SYN_TRY(syn_reserve_entry(world));
    const syn_entry *entry = &world->journal.entries.items[index];
    syn_entry inverse = syn_entry_inverse(entry);
    syn_author author = syn_entry_author(entry);
    syn_commit_entry(world, &author, &inverse);
    return SYN_OK;
}

/* The last steps that may still undo the outermost edit. */
static syn_status prepare(syn_world *world) {
    const syn_journal *journal = &world->journal;
    const syn_recorder *recorder = &world->extensions.recorder;
    SYN_TRY(syn_net_entries(world));
    SYN_TRY(recorder->record ? recorder->record(recorder->self, journal->entries.items,
                                                journal->entries.count, journal->kind)
                             : SYN_OK);
    const syn_observer *observer = &world->extensions.observer;
    if (observer->edited) {
        observer->edited(observer->self, journal->entries.items, journal->entries.count,
                         journal->kind);
    }
    return SYN_OK;
}

static void clear_edit_flags(syn_world *world, const syn_entry *entry) {
    if (entry->kind == SYN_ENTRY_ADD) {
        syn_row_of(syn_entry_component(world, entry))->flags &= 0xFFU ^ SYN_FLAG_FRESH;
    } else if (entry->kind == SYN_ENTRY_CREATE) {
        world->entities.slots[entry->entity].flags &=
            0xFFU ^ (SYN_FLAG_FOLLOWS_PARENT | SYN_FLAG_FRESH);
    }
}

static void empty(syn_world *world) {
    syn_journal *journal = &world->journal;
    bool is_plain = journal->kinds == 1U << SYN_ENTRY_VALUE && !journal->holds_references;
    for (uint32_t index = 0; !is_plain && index < journal->entries.count; index++) {
        const syn_entry *entry = &journal->entries.items[index];
        clear_edit_flags(world, entry);
        if (syn_entry_hides(entry)) {
            syn_entry_reclaim(world, entry);
        }
        if (journal->holds_references) {
            syn_entry_release(world, entry);
        }
    }
    journal->may_repeat_values = journal->holds_references = false;
    journal->entries.count = journal->kinds = journal->folding.start = 0;
    journal->work = journal->folding.work = 0;
    while (journal->notices.count > 0) {
        syn_release_event(&journal->notices.items[--journal->notices.count]);
    }
    if (journal->entries.capacity > KEPT_ENTRIES) {
        SYN_ARRAY_FREE(journal->entries);
        SYN_ARRAY_FREE(journal->latest);
    }
}

void syn_edit_forget(syn_world *world) {
    SYN_ASSERT(world->journal.depth == 1);
    uint32_t restore = world->journal.kinds & 1U << SYN_ENTRY_RESTORE;
    empty(world);
    world->journal.kinds = restore; /* What follows is still part of it. */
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
    journal->depth--;
    if (world->schemas.is_unsettled) {
        syn_schemas_end_edit(world, status != SYN_OK);
    }
    if (journal->depth == 0) {
        journal->moves_marked = false;
        syn_publish_entries(world);
        if (world->schemas.is_unsettled) {
            syn_schemas_settle(world);
        }
        empty(world);
        syn_world_refresh(world);
    }
    return status;
}

void syn_journal_free(syn_world *world) {
    syn_journal *journal = &world->journal;
    undo_to(world, 0);
    syn_free(journal->entries.items);
    syn_free(journal->notices.items);
    syn_free(journal->latest.items);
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
    if (journal->transactions == 0 && journal->is_call) {
        journal->is_call = false;
        *out_failed = true;
        syn_error_set(&journal->failure, SYN_ERR_STATE, "only its answer commits that of a call");
    }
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
