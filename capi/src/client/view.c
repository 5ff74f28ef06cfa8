#include "client/local_state.h"
#include "client/state.h"
#include "script/script.h"

/* Beside a cause in `left`, during a sweep. */
enum { IS_NEEDED = 1 << 8 };

void syn_client_view_init(syn_client *client) {
    client->view.is_partial = client->kept->interest != NULL;
    client->view.partial.seed = client->view.left.seed = client->world->entities.seed;
}

void syn_client_view_free(syn_client *client) {
    syn_table_free(&client->view.partial);
    syn_table_free(&client->view.left);
}

static uint64_t *find_slot(const syn_table *table, const syn_world *world, uint32_t slot) {
    syn_id id = syn_slot_id(&world->entities, slot);
    return syn_table_find(table, id.high, id.low);
}

bool syn_client_is_partial(void *self, uint32_t entity) {
    const syn_client *client = self;
    return entity ? find_slot(&client->view.partial, client->world, entity) != NULL
                  : client->view.is_partial || client->view.partial.count > 0;
}

static syn_status mark(syn_client *client, syn_table *table, syn_id id, uint64_t value) {
    return syn_table_put(table, id.high, id.low, value) ? SYN_OK : syn_fail_memory(client->world);
}

static syn_status set_partial(syn_client *client, syn_id id, bool is_partial) {
    syn_table_remove(&client->view.partial, id.high, id.low);
    return is_partial ? mark(client, &client->view.partial, id, 1) : SYN_OK;
}

static syn_status renew(void *self, const syn_applier *applier, syn_id id, bool creates) {
    syn_client *client = self;
    if (!creates) {
        syn_questions_note_going(client, id);
    }
    bool has_left = syn_table_find(&client->view.left, id.high, id.low) != NULL;
    uint32_t slot = has_left && creates ? syn_entities_find(&client->world->entities, id) : 0;
    syn_table_remove(&client->view.left, id.high, id.low);
    syn_table_remove(&client->view.partial, id.high, id.low);
    return slot ? syn_edit_hide(client->world, &applier->author, slot) : SYN_OK;
}

void syn_client_view_attend(syn_client *client, syn_applier *applier) {
    applier->renewal = (syn_renewal){client, syn_has_view(&client->view) ? renew : NULL};
}

/* A session entity must go at once, since the server may have lost it and a replay make it anew. */
static syn_status set_aside(syn_client *client, uint32_t slot) {
    syn_world *world = client->world;
    if (syn_slot_lifetime(&world->entities, slot) == SYN_LIFETIME_SESSION) {
        return syn_edit_hide(world, &client->incoming.author, slot);
    }
    /* Pending edits may keep it, though its parent does not return. */
    uint32_t parent = syn_slot_links(&world->entities, slot).parent;
    if (parent && syn_slot_lifetime(&world->entities, parent) == SYN_LIFETIME_SESSION) {
        SYN_TRY(syn_edit_parent(world, &client->incoming.author, slot, 0));
    }
    syn_id id = syn_slot_id(&world->entities, slot);
    SYN_TRY(mark(client, &client->view.left, id, client->incoming.author.cause));
    return set_partial(client, id, true); /* Nothing says what children it has gained. */
}

syn_status syn_client_view_begin_snapshot(syn_client *client, uint32_t welcome_flags) {
    syn_world *world = client->world;
    bool is_partial = welcome_flags & SYN_WELCOME_PARTIAL;
    client->view.is_restricted = welcome_flags & SYN_WELCOME_RESTRICTED;
    if (is_partial != client->view.is_partial) {
        SYN_TRY(syn_pending_seal_edits(client)); /* A batch says what its maker could see. */
        client->view.is_partial = is_partial;
        syn_scripts_review(world);
    }
    syn_client_view_free(client);
    if (!syn_has_view(&client->view)) {
        return syn_hide_shared_state(world, &client->incoming.author);
    }
    for (uint32_t slot = 1; slot < world->entities.slot_count; slot++) {
        if (syn_slot_visible(&world->entities, slot) && syn_entity_is_shared(world, slot)) {
            SYN_TRY(set_aside(client, slot));
        }
    }
    return SYN_OK;
}

/* The VIEW record. */

static syn_status leave(syn_client *client, syn_id id, bool has_children) {
    for (const syn_hold *hold = NULL; (hold = syn_holds_first(&client->rules.holds, id)) != NULL;) {
        syn_holds_put(&client->rules.holds, &(syn_hold){.entity = id, .type_id = hold->type_id});
    }
    SYN_TRY(set_partial(client, id, has_children));
    return mark(client, &client->view.left, id, SYN_CAUSE_INTEREST);
}

static syn_status reorder(syn_client *client, syn_id id, syn_id next) {
    syn_world *world = client->world;
    SYN_TRY(syn_rebase_for_move(client, id));
    uint32_t slot = syn_entities_find(&world->entities, id);
    return slot ? syn_edit_place(world, &client->incoming.author, slot,
                                 syn_slot_links(&world->entities, slot).parent,
                                 syn_entities_find(&world->entities, next))
                : syn_fail_unreadable(world, "the order of a view");
}

static syn_status read_change(syn_client *client, syn_decoder *decoder) {
    uint8_t change = syn_read_byte(decoder->reader);
    syn_id id = change < SYN_VIEW_LOADED ? syn_decode_entity(decoder) : (syn_id){0};
    switch (change) {
    case SYN_VIEW_LEAVE:
    case SYN_VIEW_LEAVE_PARENT:
        return leave(client, id, change == SYN_VIEW_LEAVE_PARENT);
    case SYN_VIEW_PARTIAL:
    case SYN_VIEW_WHOLE:
        return set_partial(client, id, change == SYN_VIEW_PARTIAL);
    case SYN_VIEW_BEFORE:
        return reorder(client, id, syn_decode_entity(decoder));
    case SYN_VIEW_LOADED:
        syn_questions_note_loaded(client);
        return SYN_OK;
    case SYN_VIEW_MORE:
        syn_buffer_append_byte(&client->link.message, SYN_WIRE_NEXT);
        syn_client_post(client);
        return SYN_OK;
    default:
        return syn_fail_unreadable(client->world, "a change of the view");
    }
}

syn_status syn_client_view_read(syn_client *client, syn_reader *fields) {
    syn_decoder decoder = {.reader = fields, .definitions = &client->incoming.definitions};
    while (fields->left > 0) {
        SYN_TRY(read_change(client, &decoder));
    }
    return SYN_OK;
}

/* Sweeping. */

static void mark_needed(syn_client *client) {
    syn_world *world = client->world;
    const syn_table *left = &client->view.left;
    for (const syn_table_slot *each = left->slots; each < left->slots + left->capacity; each++) {
        uint32_t slot =
            each->used ? syn_entities_find_any(&world->entities, (syn_id){each->high, each->low})
                       : 0;
        if (!slot || !syn_change_set_touches_entity(world, &client->pending.history, slot)) {
            continue;
        }
        for (uint64_t *state = NULL;
             slot && (state = find_slot(left, world, slot)) != NULL && !(*state & IS_NEEDED);
             slot = syn_slot_links(&world->entities, slot).parent) {
            *state |= IS_NEEDED;
        }
    }
}

static syn_status drop(syn_client *client, syn_id id, syn_cause cause) {
    syn_world *world = client->world;
    syn_table_remove(&client->view.partial, id.high, id.low);
    if (!syn_entities_find(&world->entities, id)) {
        return SYN_OK;
    }
    SYN_TRY(syn_rebase_for_move(client, id));
    syn_author author = client->incoming.author;
    author.cause = cause;
    uint32_t slot = syn_entities_find(&world->entities, id);
    return slot && syn_entity_is_shared(world, slot) ? syn_edit_destroy(world, &author, slot)
                                                     : SYN_OK;
}

syn_status syn_client_view_sweep(syn_client *client) {
    if (client->view.left.count == 0) {
        return SYN_OK;
    }
    syn_pending_forget_confirmed(client);
    mark_needed(client);
    syn_table left = client->view.left;
    client->view.left = (syn_table){.seed = left.seed};
    syn_status status = SYN_OK;
    for (const syn_table_slot *each = left.slots;
         status == SYN_OK && each < left.slots + left.capacity; each++) {
        syn_id id = {each->high, each->low};
        if (each->used) {
            status = each->value & IS_NEEDED
                         ? mark(client, &client->view.left, id, each->value ^ IS_NEEDED)
                         : drop(client, id, (syn_cause)each->value);
        }
    }
    syn_table_free(&left);
    syn_table_shrink(&client->view.partial);
    return syn_remote_edit_end(client, status);
}
