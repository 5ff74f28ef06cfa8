/* From what a caller gives (handles, typeIds, keys, names) to storage, or to a message. */
#include <inttypes.h>
#include <stdio.h>

#include "world/partial.h"
#include "world/store.h"

static syn_quoted describe_name(syn_text name, const char *word, uint64_t number) {
    syn_quoted described = syn_escape(name);
    if (name.length == 0) {
        (void)snprintf(described.text, sizeof described.text, "%s %" PRIu64, word, number);
    }
    return described;
}

syn_quoted syn_describe_pool(const syn_pool *pool) {
    return describe_name(pool->type ? pool->type->name : (syn_text){0}, "type", pool->type_id);
}

syn_quoted syn_describe_column(const syn_pool *pool, const syn_column *column) {
    syn_text name = column->property ? column->property->name : (syn_text){0};
    syn_quoted described = {""};
    (void)snprintf(described.text, sizeof described.text, "%.62s%s%.62s",
                   syn_describe_pool(pool).text, name.length ? "." : ", ",
                   describe_name(name, "key", column->key).text);
    uint32_t cut = 0;
    if (syn_text_fault(syn_text_of(described.text), &cut)) {
        described.text[cut] = 0;
    }
    return described;
}

syn_quoted syn_describe_entity(const syn_world *world, uint32_t entity) {
    syn_text name = syn_name_text(syn_slot_name(&world->entities, entity));
    syn_quoted described = {""};
    if (!entity) {
        return (syn_quoted){"no entity"};
    }
    (void)snprintf(described.text, sizeof described.text, "entity %.100s",
                   name.length ? syn_quote(name).text
                               : syn_id_format(syn_slot_id(&world->entities, entity)).text);
    return described;
}

syn_status syn_check_text(syn_world *world, const char *what, syn_text text, uint32_t limit) {
    if (!text.data && text.length > 0) {
        return syn_fail(world, SYN_ERR_ARGUMENT, "%s is NULL, but its length is not 0", what);
    }
    if (text.length > limit) {
        return syn_fail(world, SYN_ERR_VALUE, "%s has %" PRIu32 " bytes; the limit is %" PRIu32,
                        what, text.length, limit);
    }
    uint32_t offset = 0;
    const char *fault = syn_text_fault(text, &offset);
    if (fault) {
        return syn_fail(world, SYN_ERR_VALUE, "%s %s %s at byte %" PRIu32, what,
                        syn_quote(text).text, fault, offset);
    }
    return SYN_OK;
}

static const char *kind_word(uint32_t kind) {
    switch (kind) {
    case SYN_KIND_ENTITY:
        return "an entity";
    case SYN_KIND_SYSTEM:
        return "a system";
    case SYN_KIND_QUERY:
        return "a query";
    default:
        return "a component";
    }
}

syn_status syn_fail_handle(syn_world *world, uint64_t handle, uint32_t wanted_kind) {
    uint32_t kind = syn_handle_kind(handle);
    const char *wanted = kind_word(wanted_kind);
    if (handle == 0) {
        return syn_fail(world, SYN_ERR_HANDLE, "the handle is 0, where %s is needed", wanted);
    }
    if (strcmp(kind_word(kind), wanted) != 0) {
        return syn_fail(world, SYN_ERR_HANDLE, "the handle is that of %s, where %s is needed",
                        kind_word(kind), wanted);
    }
    bool ours = syn_handle_stamp(handle) - world->ids.first_stamp < SYN_STAMP_USES;
    uint32_t row = syn_handle_row(handle);
    uint32_t newest = syn_handle_stamp(handle);
    if (kind == SYN_KIND_ENTITY) {
        newest = row < world->entities.slot_count ? world->entities.slots[row].stamp : SYN_IN_USE;
    } else if (kind < SYN_KIND_QUERY) {
        const syn_pool *pool = kind < world->pools.count ? world->pools.items[kind] : NULL;
        newest = pool && row < pool->row_count ? pool->rows[row].stamp : SYN_IN_USE;
    }
    /* What was released has no stamp. */
    if (!ours || (newest && syn_handle_stamp(handle) > (newest & SYN_STAMP_MASK))) {
        return syn_fail(world, SYN_ERR_HANDLE, "the handle is that of %s of another world", wanted);
    }
    const char *or_left = syn_is_partial(world, 0) ? ", or has left this world's view" : "";
    if (kind < SYN_KIND_QUERY) {
        return syn_fail(world, SYN_ERR_HANDLE,
                        "the handle is stale: the %s component was removed%s",
                        syn_describe_pool(world->pools.items[kind]).text, or_left);
    }
    bool is_entity = kind == SYN_KIND_ENTITY;
    return syn_fail(world, SYN_ERR_HANDLE, "the handle is stale: the %s was %s%s",
                    strchr(wanted, ' ') + 1, is_entity ? "destroyed" : "removed",
                    is_entity ? or_left : "");
}

syn_status syn_resolve_type(syn_world *world, syn_type_id type_id, const syn_type **out_type) {
    const syn_pool *pool = syn_find_pool(world, type_id);
    *out_type = pool ? pool->type : syn_schema_type(world->engine, type_id);
    if (*out_type) {
        return SYN_OK;
    }
    syn_fail(world, SYN_ERR_NOT_FOUND, "the engine has no component type %" PRIu64, type_id);
    return SYN_ERR_NOT_FOUND;
}

syn_status syn_fail_pool(syn_world *world, syn_type_id type_id) {
    const syn_type *type = NULL;
    SYN_TRY(syn_resolve_type(world, type_id, &type));
    return syn_fail(world, SYN_ERR_ARGUMENT,
                    "%s is an interface: use a component type that implements it",
                    syn_quote(type->name).text);
}

syn_status syn_resolve_key(syn_world *world, const syn_pool *pool, uint32_t key,
                           syn_column **out_column) {
    *out_column = syn_pool_known_column(pool, key);
    if (*out_column) {
        return SYN_OK;
    }
    syn_fail(world, SYN_ERR_NOT_FOUND, "%s has no property with key %" PRIu32,
             syn_describe_pool(pool).text, key);
    return SYN_ERR_NOT_FOUND;
}

const syn_property *syn_lookup_property(const syn_type *type, syn_text name) {
    const syn_property *property = syn_schema_property_named(type, name);
    uint64_t key = 0;
    if (!property && !type->is_interface && syn_text_to_unsigned(name, &key) &&
        key <= SYN_MAX_KEY) {
        return syn_schema_property(type, (uint32_t)key);
    }
    return property;
}

syn_status syn_fail_property(syn_world *world, const syn_type *type, syn_text name) {
    syn_suggestion suggestion = {.wanted = name};
    for (uint32_t index = 0; index < type->property_count; index++) {
        syn_suggestion_offer(&suggestion, type->properties[index].name);
    }
    return syn_fail(world, SYN_ERR_NOT_FOUND, "%s has no property %s%s",
                    describe_name(type->name, "type", type->type_id).text, syn_quote(name).text,
                    syn_suggestion_phrase(&suggestion).text);
}

syn_status syn_resolve_column(syn_world *world, const syn_pool *pool, syn_text name,
                              syn_column **out_column) {
    const syn_type unknown = {.type_id = pool->type_id};
    const syn_property *property = pool->type ? syn_lookup_property(pool->type, name) : NULL;
    if (!property) {
        syn_fail_property(world, pool->type ? pool->type : &unknown, name);
        return SYN_ERR_NOT_FOUND;
    }
    *out_column = pool->columns.items[property - pool->type->properties];
    return SYN_OK;
}

const syn_type *syn_lookup_type(const syn_world *world, syn_text name) {
    const syn_type *type = syn_schema_type_named(world->engine, name);
    uint64_t type_id = 0;
    if (!type && syn_text_to_unsigned(name, &type_id)) {
        return syn_schema_type(world->engine, type_id);
    }
    return type;
}

syn_status syn_fail_type(syn_world *world, syn_text name) {
    return syn_fail_type_of(world, "the engine", name);
}

syn_status syn_fail_type_of(syn_world *world, const char *owner, syn_text name) {
    uint64_t type_id = 0;
    if (syn_text_to_unsigned(name, &type_id)) {
        return syn_fail(world, SYN_ERR_NOT_FOUND, "%s has no component type %" PRIu64, owner,
                        type_id);
    }
    syn_suggestion suggestion = {.wanted = name};
    for (uint32_t index = 0; index < world->engine->type_count; index++) {
        syn_suggestion_offer(&suggestion, world->engine->types[index].name);
        syn_suggestion_offer(&suggestion, world->engine->types[index].id);
    }
    return syn_fail(world, SYN_ERR_NOT_FOUND, "%s has no component type %s%s", owner,
                    syn_quote(name).text, syn_suggestion_phrase(&suggestion).text);
}

const syn_type *syn_lookup_dotted(const syn_world *world, syn_text text, syn_text *out_type_name,
                                  syn_text *out_property_name) {
    uint32_t after_dot = text.length;
    while (after_dot > 0 && text.data[after_dot - 1] != '.') {
        after_dot--;
    }
    *out_type_name = (syn_text){text.data, after_dot ? after_dot - 1 : text.length};
    *out_property_name =
        after_dot ? (syn_text){text.data + after_dot, text.length - after_dot} : (syn_text){"", 0};
    return after_dot ? syn_lookup_type(world, *out_type_name) : NULL;
}

syn_status syn_world_find_type(syn_world *world, const char *name, uint32_t name_length,
                               syn_type_id *out_type_id) {
    SYN_REQUIRE(world, (name || !name_length) && out_type_id);
    const syn_type *type = syn_lookup_type(world, (syn_text){name, name_length});
    if (!type) {
        return syn_fail_type(world, (syn_text){name, name_length});
    }
    *out_type_id = type->type_id;
    return SYN_OK;
}
