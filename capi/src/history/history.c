#include "history/history.h"

#include "history/capture.h"
#include "history/reversal.h"
#include "history/skips.h"
#include "history/steps.h"
#include "syntity/change.h"
#include "world/partial.h"

enum { FEWEST_TO_FOLD = 16 };

/* It outlasts syn_history_stop, so that no number of an edit is given twice. */
typedef struct history {
    syn_reversal reversal; /* First, so that its callback finds the rest. */
    syn_ticket ticket;     /* Of the reversal. */
    syn_steps undoable;
    syn_steps redoable;
    syn_steps *growing; /* The stack that takes edits: during an undo, the second. */
    syn_skips skips;
    uint64_t limit;
    uint64_t last_edit;
    uint64_t last_settled;
    /* A step that starts at or before this edit did more than its undo takes back, or something
     * that is no step may have built on it. */
    uint64_t last_entangled;
    uint32_t group_depth; /* A reversal counts as a group. */
    bool is_step_open;    /* The top of `growing` takes the rest of the group. */
    bool is_step_lost;    /* The rest of the group is not kept. */
    bool is_paused;
} history;

static void clear(history *self) {
    syn_steps_free(self->reversal.world, &self->undoable);
    syn_steps_free(self->reversal.world, &self->redoable);
    self->is_step_open = false;
}

static void destroy(void *state) {
    history *self = state;
    syn_set_observer(self->reversal.world, (syn_observer){0});
    clear(self);
    syn_skips_free(&self->skips);
    syn_free(self);
}

static const syn_extension_type extension = {.destroy = destroy};

static history *history_of(const syn_world *world) {
    return syn_find_extension(&world->extensions, &extension);
}

static syn_steps *stack_of(history *self, bool redo) {
    return redo ? &self->redoable : &self->undoable;
}

/* Memory. */

/* Else the next undo would take back an earlier step, where the user expects this one. */
static void lose_step(history *self) {
    clear(self);
    self->is_step_lost = self->group_depth > 0;
    syn_log(self->reversal.world, SYN_LOG_WARNING,
            syn_text_of("the history is empty now, since a step did not fit in its memory"));
}

/* The oldest go first, then those furthest ahead, and the newest last. */
static void trim(history *self) {
    while (self->undoable.bytes + self->redoable.bytes > self->limit) {
        bool redo = self->undoable.all.count <= (self->growing == &self->undoable);
        syn_steps *steps = stack_of(self, redo);
        if (steps->all.count <= (self->growing == steps)) {
            lose_step(self);
        } else {
            syn_steps_drop(self->reversal.world, steps, steps->all.items);
        }
    }
}

static bool is_open(const history *self, const syn_step *step) {
    return self->is_step_open && step == syn_steps_top(self->growing);
}

static void drop_if_empty(history *self, syn_steps *steps, syn_step *step) {
    if (step->changes.count == 0 && step->last_edit <= self->last_settled) {
        self->is_step_open &= !is_open(self, step);
        syn_steps_drop(self->reversal.world, steps, step);
    }
}

/* Following edits. */

static syn_tracked_edit describe_part(const history *self) {
    const syn_world *world = self->reversal.world;
    const syn_change *part = self->reversal.part;
    return (syn_tracked_edit){
        .reverses = part->edit,
        .ticket = self->ticket,
        .entity = part->entity,
        .type_id = syn_change_has_component(part) ? syn_change_pool(world, part)->type_id : 0,
        .key = syn_change_has_cell(part) ? syn_change_column(world, part)->key : SYN_ANY_KEY,
        .is_unconditional =
            part->kind == SYN_CHANGE_AMOUNT || part->kind == SYN_CHANGE_ITEMS_REMOVED};
}

bool syn_history_tracks(const syn_world *world, const syn_entry *entries, uint32_t count,
                        syn_tracked_edit *out_edit) {
    const history *self = world->extensions.observer.self;
    if (!self) {
        return false;
    }
    *out_edit = self->reversal.part ? describe_part(self) : (syn_tracked_edit){0};
    out_edit->number = self->last_edit + 1;
    const syn_journal *journal = &world->journal;
    if (self->reversal.part) {
        return true;
    }
    if (self->is_paused || journal->kind == SYN_EDIT_REMOTE || journal->is_move ||
        syn_journal_has(journal, SYN_ENTRY_RESTORE)) {
        return false;
    }
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        if (syn_entry_is_undoable(world, entry)) {
            return entry->origin == SYN_ORIGIN_LOCAL;
        }
    }
    return false;
}

static void add_edit(history *self, const syn_entry *entries, uint32_t count) {
    const syn_world *world = self->reversal.world;
    syn_change_list changes;
    bool has_memory = syn_capture_changes(world, entries, count, self->last_edit, &changes);
    if (has_memory && changes.count == 0) {
        return;
    }
    if (!self->reversal.part) {
        syn_steps_free(world, &self->redoable);
    }
    has_memory = has_memory &&
                 (self->is_step_open || syn_steps_push(self->growing, self->last_edit)) &&
                 syn_steps_put(world, self->growing, syn_steps_top(self->growing), self->last_edit,
                               &changes);
    if (!has_memory) {
        syn_change_list_free(world, &changes);
        lose_step(self);
        return;
    }
    self->is_step_open = self->group_depth > 0;
    syn_step *step = syn_steps_top(self->growing);
    if (step->first_edit < step->last_edit &&
        step->changes.count >= 2 * (uint64_t)step->folded_count + FEWEST_TO_FOLD) {
        syn_steps_fold(world, self->growing, step, self->last_settled);
    }
    trim(self);
}

static void mark_departures(const syn_steps *steps, const syn_table *gone) {
    for (uint32_t index = 0; index < steps->all.count; index++) {
        const syn_change_list *changes = &steps->all.items[index].changes;
        for (uint32_t place = 0; place < changes->count; place++) {
            syn_change *change = &changes->items[place];
            const uint64_t *left = syn_table_find(gone, change->entity.high, change->entity.low);
            change->has_left =
                left ? *left && change->kind != SYN_CHANGE_DESTROYED : change->has_left;
            left = syn_change_has_former_parent(change)
                       ? syn_table_find(gone, change->before.parent.high, change->before.parent.low)
                       : NULL;
            change->parent_left = left ? *left : change->parent_left;
        }
    }
}

/* What has only left the view is still in the space, so a step that needs it must not be spent. */
static void note_departures(history *self, const syn_entry *entries, uint32_t count) {
    const syn_entities *entities = &self->reversal.world->entities;
    syn_table gone = {.seed = entities->seed};
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        if (entry->kind == SYN_ENTRY_DESTROY && entry->origin == SYN_ORIGIN_PEER &&
            entry->before.maker.lifetime == SYN_LIFETIME_PERSISTENT &&
            !syn_slot_visible(entities, entry->entity)) {
            syn_id id = syn_slot_id(entities, entry->entity);
            (void)syn_table_put(&gone, id.high, id.low, entry->cause != SYN_CAUSE_EDIT);
        }
    }
    if (gone.count > 0) {
        mark_departures(&self->undoable, &gone);
        mark_departures(&self->redoable, &gone);
    }
    syn_table_free(&gone);
}

static bool does_more_than_a_step(const syn_world *world, const syn_entry *entries, uint32_t count,
                                  bool is_tracked) {
    bool does_more = world->journal.is_call;
    for (const syn_entry *entry = entries; !does_more && entry < entries + count; entry++) {
        if (syn_entry_changes_state(entry) && !syn_entry_is_undoable(world, entry)) {
            /* An avatar's walk between a step and its undo has no bearing on them. */
            does_more = (is_tracked || entry->kind == SYN_ENTRY_PARENT) &&
                        syn_slot_lifetime(&world->entities, entry->entity) == SYN_LIFETIME_SESSION;
        } else {
            does_more = entry->kind == SYN_ENTRY_MESSAGE ||
                        (!is_tracked && entry->kind != SYN_ENTRY_NOTICE);
        }
    }
    return does_more;
}

static void edited(void *state, const syn_entry *entries, uint32_t count, syn_edit_kind kind) {
    history *self = state;
    const syn_world *world = self->reversal.world;
    syn_tracked_edit edit;
    bool is_tracked = syn_history_tracks(world, entries, count, &edit);
    if (kind != SYN_EDIT_REMOTE && does_more_than_a_step(world, entries, count, is_tracked)) {
        self->last_entangled = self->last_edit + is_tracked;
    }
    if (is_tracked) {
        self->last_edit = edit.number;
        self->last_settled = syn_is_recorded(world) ? self->last_settled : edit.number;
        if (!self->is_step_lost) {
            add_edit(self, entries, count);
        }
    } else if (syn_journal_has(&world->journal, SYN_ENTRY_RESTORE)) {
        clear(self);
    } else if (kind == SYN_EDIT_REMOTE && syn_journal_has(&world->journal, SYN_ENTRY_DESTROY) &&
               syn_is_partial(world, 0)) {
        note_departures(self, entries, count);
    }
}

/* What becomes of provisional edits. */

bool syn_history_is_provisional(const syn_world *world, uint64_t number) {
    return number > history_of(world)->last_settled;
}

static syn_step *find_step(history *self, uint64_t edit, syn_steps **out_steps) {
    *out_steps = stack_of(self, !syn_steps_find(&self->undoable, edit));
    return syn_steps_find(*out_steps, edit);
}

void syn_history_restate(syn_world *world, uint64_t number, const syn_entry *entries,
                         uint32_t count) {
    history *self = history_of(world);
    syn_steps *steps = NULL;
    syn_step *step = find_step(self, number, &steps);
    syn_change_list changes;
    if (step && syn_capture_changes(world, entries, count, number, &changes)) {
        (void)syn_steps_put(world, steps, step, number, &changes);
        trim(self);
    }
}

void syn_history_refuse(syn_world *world, const syn_tracked_edit *edit, syn_status status,
                        syn_text reason) {
    history *self = history_of(world);
    syn_history_restate(world, edit->number, NULL, 0);
    if (!edit->reverses) {
        return;
    }
    syn_error error;
    syn_error_set(&error, status, "the server has left entity %s as it was: %s",
                  syn_id_format(edit->entity).text,
                  status == SYN_ERR_CONFLICT ? "it has changed since" : "the edit is refused");
    syn_skips_add(&self->skips, edit, status, reason.length ? reason : syn_text_of(error.text));
}

void syn_history_settle(syn_world *world, uint64_t number) {
    history *self = history_of(world);
    SYN_ASSERT(number > self->last_settled && number <= self->last_edit);
    self->last_settled = number;
    syn_steps *steps = NULL;
    syn_step *step = find_step(self, number, &steps);
    if (step) {
        drop_if_empty(self, steps, step);
    }
}

void syn_history_forget(syn_world *world) {
    history *self = history_of(world);
    if (self) {
        clear(self);
    }
}

/* The public functions. */

static syn_status need_history(syn_world *world, history **out_history) {
    SYN_REQUIRE(world, true);
    *out_history = world->extensions.observer.self;
    if (*out_history) {
        return SYN_OK;
    }
    syn_fail(world, SYN_ERR_STATE, "this world tracks no history");
    return SYN_ERR_STATE;
}

static void skip_part(syn_reversal *reversal) {
    history *self = (history *)reversal;
    const syn_error *error = &reversal->world->error;
    syn_tracked_edit part = describe_part(self);
    self->last_entangled = self->last_edit;
    syn_skips_add(&self->skips, &part, error->status, syn_text_of(error->text));
}

syn_status syn_world_track_history(syn_world *world, uint64_t limit_bytes) {
    SYN_REQUIRE(world, true);
    SYN_TRY(syn_require_settled(world, "track a history"));
    history *self = history_of(world);
    if (!self) {
        self = syn_calloc(1, sizeof *self);
        if (!self) {
            return syn_fail_memory(world);
        }
        self->reversal = (syn_reversal){.world = world, .skip = skip_part};
        self->growing = &self->undoable;
        syn_extend(world, &extension, self);
    }
    self->limit = limit_bytes ? limit_bytes : SYN_DEFAULT_HISTORY_BYTES;
    syn_set_observer(world, (syn_observer){self, edited});
    trim(self);
    return SYN_OK;
}

syn_status syn_history_stop(syn_world *world) {
    history *self = NULL;
    SYN_TRY(need_history(world, &self));
    clear(self);
    self->group_depth = 0;
    self->is_paused = self->is_step_lost = false;
    syn_set_observer(world, (syn_observer){0});
    return SYN_OK;
}

syn_status syn_history_clear(syn_world *world) {
    history *self = NULL;
    SYN_TRY(need_history(world, &self));
    clear(self);
    return SYN_OK;
}

syn_status syn_history_discard(syn_world *world, bool redo) {
    history *self = NULL;
    SYN_TRY(need_history(world, &self));
    syn_step *step = syn_steps_top(stack_of(self, redo));
    if (!step) {
        return SYN_DONE;
    }
    self->is_step_open &= !is_open(self, step);
    syn_steps_drop(world, stack_of(self, redo), step);
    return SYN_OK;
}

syn_status syn_history_begin_group(syn_world *world) {
    history *self = NULL;
    SYN_TRY(need_history(world, &self));
    self->group_depth++;
    return SYN_OK;
}

syn_status syn_history_end_group(syn_world *world) {
    history *self = NULL;
    SYN_TRY(need_history(world, &self));
    if (self->group_depth == 0) {
        return syn_fail(world, SYN_ERR_STATE, "no group of steps is open");
    }
    if (--self->group_depth == 0) {
        self->is_step_open = self->is_step_lost = false;
    }
    return SYN_OK;
}

syn_status syn_history_set_paused(syn_world *world, bool paused) {
    history *self = NULL;
    SYN_TRY(need_history(world, &self));
    self->is_paused = paused;
    return SYN_OK;
}

syn_status syn_history_is_paused(syn_world *world, bool *out_paused) {
    history *self = NULL;
    SYN_REQUIRE(world, out_paused);
    SYN_TRY(need_history(world, &self));
    *out_paused = self->is_paused;
    return SYN_OK;
}

syn_status syn_history_get_step_count(syn_world *world, bool redo, uint32_t *out_count) {
    history *self = NULL;
    SYN_REQUIRE(world, out_count);
    SYN_TRY(need_history(world, &self));
    *out_count = stack_of(self, redo)->all.count;
    return SYN_OK;
}

syn_status syn_history_get_size(syn_world *world, uint64_t *out_size) {
    history *self = NULL;
    SYN_REQUIRE(world, out_size);
    SYN_TRY(need_history(world, &self));
    *out_size = self->undoable.bytes + self->redoable.bytes;
    return SYN_OK;
}

syn_status syn_history_reverse(syn_world *world, bool redo, syn_ticket ticket,
                               syn_round_trip *out_trip) {
    history *self = NULL;
    SYN_TRY(need_history(world, &self));
    SYN_TRY(syn_require_settled(world, redo ? "redo" : "undo"));
    if (self->group_depth > 0) {
        return syn_fail(world, SYN_ERR_STATE, "cannot %s inside a group of steps: end it first",
                        redo ? "redo" : "undo");
    }
    syn_steps *steps = stack_of(self, redo);
    if (steps->all.count == 0) {
        return SYN_DONE;
    }
    SYN_TRY(syn_check_in_view(world, &syn_steps_top(steps)->changes));
    if (!syn_is_recorded(world)) {
        syn_skips_free(&self->skips); /* They have the same ticket. */
    }
    syn_steps_fold(world, steps, syn_steps_top(steps), self->last_settled);
    syn_round_trip trip = {syn_steps_top(steps)->first_edit, syn_steps_top(steps)->last_edit,
                           self->last_edit + 1};
    syn_change_list changes = syn_steps_take(steps, syn_steps_top(steps));
    self->ticket = ticket;
    self->growing = stack_of(self, !redo);
    self->group_depth = 1;
    syn_reverse_changes(&self->reversal, &changes);
    self->growing = &self->undoable;
    syn_change_list_free(world, &changes);
    *out_trip = trip.first > self->last_entangled ? trip : (syn_round_trip){0};
    return syn_history_end_group(world);
}

syn_status syn_history_next_skip(syn_world *world, syn_ticket ticket, syn_skip *out_skip) {
    SYN_REQUIRE(world, out_skip);
    history *self = history_of(world);
    syn_skip skip;
    if (!self || !syn_skips_take(&self->skips, ticket, &skip)) {
        return SYN_DONE;
    }
    SYN_REQUIRE(world, syn_sized_write(out_skip, &skip, sizeof skip));
    return SYN_OK;
}
