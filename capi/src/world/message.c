/* Messages, actions and notices: entries that change nothing, but keep their place among changes.
 */
#include "syntity/message.h"

#include "world/calls.h"
#include "world/edit.h"
#include "world/guards.h"
#include "world/store.h"

syn_status syn_check_note(syn_world *world, const char *name_is, syn_text name, syn_text text) {
    if (name.length == 0) {
        return syn_fail(world, SYN_ERR_VALUE, "%s is empty", name_is);
    }
    SYN_TRY(syn_check_text(world, name_is, name, SYN_MAX_NAME_BYTES));
    return syn_check_text(world, "the text of the parameters", text, SYN_MAX_MESSAGE_BYTES);
}

static syn_status check_recipient(syn_world *world, const syn_entry *entry) {
    if (entry->row == SYN_TO_RUNNER && !entry->entity) {
        return syn_fail(world, SYN_ERR_ARGUMENT, "a message to a script runner needs an entity");
    }
    bool stays_here = !syn_is_recorded(world) || !syn_entry_is_shared(world, entry);
    if (stays_here && entry->row != SYN_TO_RUNNER && entry->row != SYN_TO_ALL &&
        entry->row != world->peer) {
        return syn_fail(world, SYN_ERR_NOT_FOUND,
                        "peer %u is out of reach: the world is offline, or the entity is local",
                        (unsigned)entry->row);
    }
    return SYN_OK;
}

syn_status syn_edit_message(syn_world *world, const syn_author *author, uint32_t entity,
                            syn_peer recipient, syn_text name, syn_text text) {
    syn_entry entry = {.kind = SYN_ENTRY_MESSAGE, .entity = entity, .row = recipient};
    SYN_TRY(syn_check_note(world, "a message's name", name, text));
    SYN_TRY(check_recipient(world, &entry));
    SYN_TRY(syn_guard_write(world, author, SYN_ENTRY_MESSAGE, entity, NULL));
    SYN_TRY(syn_reserve_entry(world));
    bool copied = syn_blob_create(name, &entry.before.cell.blob) &&
                  syn_blob_create(text, &entry.after.cell.blob);
    if (copied) {
        syn_commit_entry(world, author, &entry);
    }
    syn_entry_release(world, &entry);
    return copied ? SYN_OK : syn_fail_memory(world);
}

syn_status syn_edit_notice(syn_world *world, const syn_event *event) {
    syn_journal *journal = &world->journal;
    SYN_TRY(syn_reserve_entry(world));
    if (!SYN_RESERVE(journal->notices, 1) ||
        !syn_hold_event(event, &journal->notices.items[journal->notices.count])) {
        return syn_fail_memory(world);
    }
    syn_entry entry = {.kind = SYN_ENTRY_NOTICE, .row = journal->notices.count++};
    syn_commit_entry(world, &syn_host, &entry);
    return SYN_OK;
}

static syn_status post(syn_world *world, const syn_author *author, syn_entity entity,
                       syn_peer recipient, syn_text name, syn_text text) {
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity_or_none(world, entity, &slot));
    syn_edit_begin(world, SYN_EDIT_LONE);
    return syn_edit_end(world, syn_edit_message(world, author, slot, recipient, name, text));
}

syn_status syn_post_message_as(syn_world *world, const syn_author *author, syn_entity entity,
                               syn_peer recipient, syn_text name, syn_text text) {
    return syn_edit_result(world, post(world, author, entity, recipient, name, text));
}

syn_status syn_post_message(syn_world *world, syn_entity entity, syn_peer recipient,
                            const char *name, uint32_t name_length, const char *text,
                            uint32_t text_length) {
    SYN_REQUIRE(world, true);
    return syn_post_message_as(world, &syn_host, entity, recipient, (syn_text){name, name_length},
                               (syn_text){text, text_length});
}

static syn_status invoke(syn_world *world, const syn_author *author, syn_component component,
                         syn_text name, syn_text text) {
    syn_ref target;
    SYN_TRY(syn_resolve_component(world, component, &target));
    SYN_TRY(syn_check_note(world, "an action's name", name, text));
    syn_event event =
        syn_event_about(world, author, SYN_EVENT_ACTION, syn_row_of(target)->entity, target);
    event.name = name;
    event.text = text;
    syn_edit_begin(world, SYN_EDIT_LONE);
    return syn_edit_end(world, syn_edit_notice(world, &event));
}

syn_status syn_invoke_action_as(syn_world *world, const syn_author *author, syn_component component,
                                syn_text name, syn_text text) {
    return syn_edit_result(world, invoke(world, author, component, name, text));
}

syn_status syn_invoke_action(syn_world *world, syn_component component, const char *name,
                             uint32_t name_length, const char *text, uint32_t text_length) {
    SYN_REQUIRE(world, true);
    return syn_invoke_action_as(world, &syn_host, component, (syn_text){name, name_length},
                                (syn_text){text, text_length});
}
