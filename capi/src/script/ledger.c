/* Counts what a script leaves in the world, which its own heap's limit does not see. */
#include "schema/validate.h"
#include "script/api.h"

/* An entry's key is a handle and a property's key, or a handle and CREATED. */
#define CREATED UINT64_MAX

/* Text this short costs about what its component does. */
enum { FREE_TEXT_BYTES = 64, FEWEST_TO_PRUNE = 16 };

static bool exists(const syn_world *world, uint64_t handle) {
    return syn_peek_entity(world, handle) || syn_peek_component(world, handle).pool;
}

/* Drops the entries of what is gone. */
static void prune(duk_context *context) {
    syn_script *script = syn_script_of(context);
    syn_script_ledger kept = {0};
    for (uint32_t index = 0; index < script->ledger.entries.capacity; index++) {
        const syn_table_slot *entry = &script->ledger.entries.slots[index];
        if (!entry->used || !exists(script->world, entry->high)) {
            continue;
        }
        if (!syn_table_put(&kept.entries, entry->high, entry->low, entry->value)) {
            syn_table_free(&kept.entries);
            syn_check_allocated(context, false);
        }
        kept.creations += entry->low == CREATED;
        kept.text_bytes += entry->value;
    }
    kept.prune_at = kept.entries.count * 2;
    syn_table_free(&script->ledger.entries);
    script->ledger = kept;
    script->sandbox.meter.steps = 0;
}

static void make_room(duk_context *context, bool full) {
    syn_script_ledger *ledger = &syn_script_of(context)->ledger;
    if (full || ledger->entries.count >= ledger->prune_at + FEWEST_TO_PRUNE) {
        prune(context);
    }
    syn_check_allocated(context, syn_table_reserve(&ledger->entries, 1));
}

void syn_ledger_allow_creation(duk_context *context) {
    const syn_script *script = syn_script_of(context);
    uint32_t limit = script->scripts->shared.limits.creations;
    make_room(context, script->ledger.creations >= limit);
    if (script->ledger.creations >= limit) {
        syn_script_stop(context, SYN_VERDICT_CREATIONS);
    }
}

void syn_ledger_note_creation(syn_script *script, uint64_t handle) {
    script->ledger.creations += syn_table_put(&script->ledger.entries, handle, CREATED, 0);
}

static uint64_t text_bytes_after(const syn_script_ledger *ledger, syn_component component,
                                 uint32_t key, uint32_t bytes) {
    const uint64_t *old = syn_table_find(&ledger->entries, component, key);
    return ledger->text_bytes - (old ? *old : 0) + (bytes > FREE_TEXT_BYTES ? bytes : 0);
}

void syn_ledger_allow_text(duk_context *context, syn_component component, uint32_t key,
                           uint32_t bytes) {
    const syn_script *script = syn_script_of(context);
    uint32_t limit = script->scripts->shared.limits.memory_bytes;
    if (bytes > FREE_TEXT_BYTES) {
        make_room(context, text_bytes_after(&script->ledger, component, key, bytes) > limit);
        if (text_bytes_after(&script->ledger, component, key, bytes) > limit) {
            syn_script_stop(context, SYN_VERDICT_STORED_TEXT);
        }
    }
}

void syn_ledger_note_text(syn_script *script, syn_component component, uint32_t key,
                          uint32_t bytes) {
    syn_script_ledger *ledger = &script->ledger;
    ledger->text_bytes = text_bytes_after(ledger, component, key, bytes);
    if (bytes > FREE_TEXT_BYTES) {
        syn_table_put(&ledger->entries, component, key, bytes);
    } else {
        syn_table_remove(&ledger->entries, component, key);
    }
}

static void charge_creation(duk_context *context, uint64_t handle) {
    syn_ledger_allow_creation(context);
    syn_ledger_note_creation(syn_script_of(context), handle);
}

static void charge_component(duk_context *context, syn_ref component) {
    syn_component handle = syn_ref_handle(component);
    charge_creation(context, handle);
    for (uint32_t index = 0; index < component.pool->columns.count; index++) {
        const syn_column *column = component.pool->columns.items[index];
        if (syn_is_text_type(column->type) && syn_column_has(column, component.row)) {
            /* An extra column may share its key with a known one. */
            uint32_t key = column->property ? column->key : SYN_MAX_KEY + index + 1;
            uint32_t bytes = syn_blob_text(syn_column_cell(column, component.row).blob).length;
            syn_ledger_allow_text(context, handle, key, bytes);
            syn_ledger_note_text(syn_script_of(context), handle, key, bytes);
        }
    }
}

void syn_ledger_charge_subtree(duk_context *context, syn_entity root) {
    const syn_world *world = syn_script_of(context)->world;
    uint32_t top = syn_handle_row(root);
    for (uint32_t slot = top; slot; slot = syn_subtree_next(&world->entities, top, slot)) {
        charge_creation(context, syn_slot_handle(&world->entities, slot));
        for (syn_ref component = syn_first_component(world, slot); component.pool;
             component = syn_next_component(world, component)) {
            charge_component(context, component);
        }
    }
}

void syn_ledger_charge_message(duk_context *context, uint32_t bytes) {
    syn_script *script = syn_script_of(context);
    const syn_script_limits *limits = &script->scripts->shared.limits;
    if (++script->usage.messages > limits->messages) {
        syn_script_stop(context, SYN_VERDICT_MESSAGES);
    }
    script->usage.message_bytes += bytes;
    if (script->usage.message_bytes > limits->memory_bytes) {
        syn_script_stop(context, SYN_VERDICT_MESSAGE_BYTES);
    }
}
