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
    syn_script_quota kept = {0};
    for (uint32_t index = 0; index < script->quota.entries.capacity; index++) {
        const syn_table_slot *entry = &script->quota.entries.slots[index];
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
    syn_table_free(&script->quota.entries);
    script->quota = kept;
    script->sandbox.meter.steps = 0;
}

static void make_room(duk_context *context, bool full) {
    syn_script_quota *quota = &syn_script_of(context)->quota;
    if (full || quota->entries.count >= quota->prune_at + FEWEST_TO_PRUNE) {
        prune(context);
    }
    syn_check_allocated(context, syn_table_reserve(&quota->entries, 1));
}

void syn_quota_allow_creation(duk_context *context) {
    const syn_script *script = syn_script_of(context);
    uint32_t limit = script->scripts->shared.limits.creations;
    make_room(context, script->quota.creations >= limit);
    if (script->quota.creations >= limit) {
        syn_script_stop(context, SYN_VIOLATION_CREATIONS);
    }
}

void syn_quota_note_creation(syn_script *script, uint64_t handle) {
    script->quota.creations += syn_table_put(&script->quota.entries, handle, CREATED, 0);
}

static uint64_t text_bytes_after(const syn_script_quota *quota, syn_component component,
                                 uint32_t key, uint32_t bytes) {
    const uint64_t *old = syn_table_find(&quota->entries, component, key);
    return quota->text_bytes - (old ? *old : 0) + (bytes > FREE_TEXT_BYTES ? bytes : 0);
}

void syn_quota_allow_text(duk_context *context, syn_component component, uint32_t key,
                          uint32_t bytes) {
    const syn_script *script = syn_script_of(context);
    uint32_t limit = script->scripts->shared.limits.memory_bytes;
    if (bytes > FREE_TEXT_BYTES) {
        make_room(context, text_bytes_after(&script->quota, component, key, bytes) > limit);
        if (text_bytes_after(&script->quota, component, key, bytes) > limit) {
            syn_script_stop(context, SYN_VIOLATION_STORED_TEXT);
        }
    }
}

void syn_quota_note_text(syn_script *script, syn_component component, uint32_t key,
                         uint32_t bytes) {
    syn_script_quota *quota = &script->quota;
    quota->text_bytes = text_bytes_after(quota, component, key, bytes);
    if (bytes > FREE_TEXT_BYTES) {
        syn_table_put(&quota->entries, component, key, bytes);
    } else {
        syn_table_remove(&quota->entries, component, key);
    }
}

static void charge_creation(duk_context *context, uint64_t handle) {
    syn_quota_allow_creation(context);
    syn_quota_note_creation(syn_script_of(context), handle);
}

static void charge_component(duk_context *context, syn_ref component) {
    syn_component handle = syn_ref_handle(component);
    charge_creation(context, handle);
    for (uint32_t index = 0; index < component.pool->columns.count; index++) {
        const syn_column *column = component.pool->columns.items[index];
        if (column->is_blob && syn_column_has(column, component.row)) {
            /* An extra column may share its key with a known one. */
            uint32_t key = column->property ? column->key : SYN_MAX_KEY + index + 1;
            uint32_t bytes = syn_blob_text(syn_column_cell(column, component.row).blob).length;
            syn_quota_allow_text(context, handle, key, bytes);
            syn_quota_note_text(syn_script_of(context), handle, key, bytes);
        }
    }
}

void syn_quota_charge_subtree(duk_context *context, syn_entity root) {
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

void syn_quota_charge_message(duk_context *context, uint32_t bytes) {
    syn_script *script = syn_script_of(context);
    const syn_script_limits *limits = &script->scripts->shared.limits;
    if (++script->usage.messages > limits->messages) {
        syn_script_stop(context, SYN_VIOLATION_MESSAGES);
    }
    script->usage.message_bytes += bytes;
    if (script->usage.message_bytes > limits->memory_bytes) {
        syn_script_stop(context, SYN_VIOLATION_MESSAGE_BYTES);
    }
}
