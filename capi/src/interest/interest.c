#include "interest/interest.h"

#include <math.h>

#define SPELT(number) #number
#define SPELL(number) SPELT(number)

syn_id syn_named_id(syn_text text) {
    syn_id id;
    return syn_id_parse(text, &id) ? id : syn_derived_entity_id(text, false);
}

syn_status syn_interest_create(syn_interest **out_interest) {
    if (!out_interest) {
        return SYN_ERR_ARGUMENT;
    }
    *out_interest = syn_calloc(1, sizeof **out_interest);
    return *out_interest ? SYN_OK : SYN_ERR_MEMORY;
}

void syn_interest_destroy(syn_interest *interest) {
    if (!interest) {
        return;
    }
    for (uint32_t index = 0; index < interest->types.count; index++) {
        syn_blob_release(interest->types.items[index].name);
    }
    syn_free(interest->types.items);
    syn_free(interest->subtrees.items);
    syn_free(interest);
}

/* An interest has no message of its own, so the world that is given it tells of the fault. */
static syn_status spoil(syn_interest *interest, syn_status status, const char *fault) {
    if (!interest->fault) {
        interest->status = status;
        interest->fault = fault;
    }
    return SYN_OK;
}

static bool is_name(syn_text text) {
    uint32_t offset = 0;
    return text.length > 0 && text.length <= SYN_MAX_NAME_BYTES && !syn_text_fault(text, &offset);
}

#define NO_NAME                                                                                    \
    " that is empty, is not UTF-8 without NUL, or has over " SPELL(SYN_MAX_NAME_BYTES) " bytes"

static syn_status add_subtree(syn_interest *interest, syn_id root, uint32_t depth) {
    if (interest->subtrees.count == SYN_MAX_INTEREST_SUBTREES) {
        return spoil(interest, SYN_ERR_LIMIT,
                     "more subtrees than the limit of " SPELL(SYN_MAX_INTEREST_SUBTREES));
    }
    syn_subtree_term term = {root, depth + (depth != SYN_ANY_DEPTH)};
    return SYN_PUSH(interest->subtrees, term) ? SYN_OK : SYN_ERR_MEMORY;
}

syn_status syn_interest_add_subtree(syn_interest *interest, const char *root, uint32_t root_length,
                                    uint32_t depth) {
    if (!interest || (!root && root_length)) {
        return SYN_ERR_ARGUMENT;
    }
    syn_text text = {root, root_length};
    if (!is_name(text)) {
        return spoil(interest, SYN_ERR_VALUE, "a subtree's id or key" NO_NAME);
    }
    syn_id id = syn_named_id(text);
    return id.high || id.low ? add_subtree(interest, id, depth)
                             : spoil(interest, SYN_ERR_VALUE, "an id that is all zero");
}

syn_status syn_interest_add_roots(syn_interest *interest, uint32_t depth) {
    return interest ? add_subtree(interest, (syn_id){0}, depth) : SYN_ERR_ARGUMENT;
}

syn_status syn_interest_add_type(syn_interest *interest, const char *type, uint32_t type_length) {
    if (!interest || (!type && type_length)) {
        return SYN_ERR_ARGUMENT;
    }
    syn_text text = {type, type_length};
    if (!is_name(text)) {
        return spoil(interest, SYN_ERR_VALUE, "a type's name" NO_NAME);
    }
    if (interest->types.count == SYN_MAX_INTEREST_TYPES) {
        return spoil(interest, SYN_ERR_LIMIT,
                     "more types than the limit of " SPELL(SYN_MAX_INTEREST_TYPES));
    }
    syn_type_term term = {0};
    bool is_number = syn_text_to_unsigned(text, &term.type_id) && term.type_id <= SYN_MAX_TYPE_ID;
    if (!SYN_RESERVE(interest->types, 1) || (!is_number && !syn_blob_create(text, &term.name))) {
        return SYN_ERR_MEMORY;
    }
    interest->types.items[interest->types.count++] = term;
    return SYN_OK;
}

static syn_status set_near(syn_interest *interest, syn_id target, float radius) {
    interest->target = target;
    interest->has_center = !target.high && !target.low;
    interest->radius = radius;
    return isfinite(radius) && radius > 0
               ? SYN_OK
               : spoil(interest, SYN_ERR_VALUE, "a radius that is not a finite number above 0");
}

syn_status syn_interest_set_near_entity(syn_interest *interest, const char *entity,
                                        uint32_t entity_length, float radius) {
    if (!interest || (!entity && entity_length)) {
        return SYN_ERR_ARGUMENT;
    }
    syn_text text = {entity, entity_length};
    return is_name(text) ? set_near(interest, syn_named_id(text), radius)
                         : spoil(interest, SYN_ERR_VALUE, "an id or key to be near" NO_NAME);
}

syn_status syn_interest_set_near_position(syn_interest *interest, float x, float y, float z,
                                          float radius) {
    if (!interest) {
        return SYN_ERR_ARGUMENT;
    }
    memcpy(interest->center, (float[]){x, y, z}, sizeof interest->center);
    return isfinite(x) && isfinite(y) && isfinite(z)
               ? set_near(interest, (syn_id){0}, radius)
               : spoil(interest, SYN_ERR_VALUE, "a position that is not finite");
}

syn_interest *syn_interest_copy(const syn_interest *interest) {
    syn_interest *copy = syn_malloc(sizeof *copy);
    if (!copy) {
        return NULL;
    }
    *copy = *interest;
    memset(&copy->subtrees, 0, sizeof copy->subtrees);
    memset(&copy->types, 0, sizeof copy->types);
    if (!SYN_RESERVE(copy->subtrees, interest->subtrees.count) ||
        !SYN_RESERVE(copy->types, interest->types.count)) {
        syn_interest_destroy(copy);
        return NULL;
    }
    for (; copy->subtrees.count < interest->subtrees.count; copy->subtrees.count++) {
        copy->subtrees.items[copy->subtrees.count] = interest->subtrees.items[copy->subtrees.count];
    }
    /* Worlds on several threads may be given one interest, so they share none of its blobs. */
    for (; copy->types.count < interest->types.count; copy->types.count++) {
        syn_type_term *term = &copy->types.items[copy->types.count];
        *term = interest->types.items[copy->types.count];
        if (!syn_blob_create(syn_blob_text(term->name), &term->name)) {
            syn_interest_destroy(copy);
            return NULL;
        }
    }
    return copy;
}

syn_status syn_interest_resolve(syn_world *world, syn_interest *interest) {
    for (uint32_t index = 0; index < interest->types.count; index++) {
        syn_type_term *term = &interest->types.items[index];
        const syn_type *type =
            term->name ? syn_lookup_type(world, syn_blob_text(term->name)) : NULL;
        if (type && !syn_find_pool(world, type->type_id)) {
            return syn_fail(world, SYN_ERR_VALUE,
                            "the interest has the interface %s: list the types that implement it",
                            syn_quote(type->name).text);
        }
        if (type) {
            syn_blob_release(term->name);
            *term = (syn_type_term){type->type_id, NULL};
        }
    }
    return SYN_OK;
}

syn_status syn_interest_check_types(syn_world *world, const syn_interest *interest) {
    for (uint32_t index = 0; index < interest->types.count; index++) {
        const syn_type_term *term = &interest->types.items[index];
        const syn_pool *pool = term->name ? NULL : syn_find_pool(world, term->type_id);
        if (pool && pool->type && !pool->type->replicate) {
            return syn_fail(world, SYN_ERR_VALUE,
                            "the interest has the type %s, which is local, so the server does not "
                            "know what has it",
                            syn_quote(pool->type->name).text);
        }
    }
    return SYN_OK;
}

static syn_status check_shared(syn_world *world, syn_id id) {
    uint32_t slot = syn_entities_find(&world->entities, id);
    return syn_entity_is_shared(world, slot)
               ? SYN_OK
               : syn_fail(world, SYN_ERR_VALUE,
                          "the interest has %s, which is local, so the server does not know it",
                          syn_describe_entity(world, slot).text);
}

syn_status syn_interest_take(syn_world *world, const syn_interest *given, syn_interest **out_copy) {
    *out_copy = NULL;
    if (!given) {
        return SYN_OK;
    }
    if (given->fault) {
        return syn_fail(world, given->status, "the interest has %s", given->fault);
    }
    SYN_TRY(check_shared(world, given->target));
    for (uint32_t index = 0; index < given->subtrees.count; index++) {
        SYN_TRY(check_shared(world, given->subtrees.items[index].root));
    }
    syn_interest *copy = syn_interest_copy(given);
    if (!copy) {
        return syn_fail_memory(world);
    }
    syn_status status = syn_interest_resolve(world, copy);
    status = status == SYN_OK ? syn_interest_check_types(world, copy) : status;
    if (status == SYN_OK) {
        *out_copy = copy;
    } else {
        syn_interest_destroy(copy);
    }
    return status;
}
