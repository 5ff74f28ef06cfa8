/* The public functions on entities. */
#include "base/hash.h"
#include "world/calls.h"
#include "world/edit.h"
#include "world/handle_list.h"
#include "world/store.h"

static syn_status build(syn_world *world, const syn_author *author, const syn_id *id, syn_text name,
                        uint32_t parent, syn_lifetime lifetime, uint32_t *out_slot) {
    SYN_TRY(syn_edit_create(world, author, id, lifetime, world->peer, out_slot));
    uint32_t first = world->journal.entries.count;
    if (name.length > 0) {
        SYN_TRY(syn_edit_name(world, author, *out_slot, name));
    }
    if (parent) {
        SYN_TRY(syn_edit_parent(world, author, *out_slot, parent));
    }
    for (uint32_t index = first; index < world->journal.entries.count; index++) {
        world->journal.entries.items[index].flags |= SYN_ENTRY_INITIAL;
    }
    return SYN_OK;
}

static syn_status create(syn_world *world, const syn_author *author, const syn_id *id,
                         syn_text name, syn_entity parent, syn_lifetime lifetime,
                         syn_entity *out_entity) {
    uint32_t parent_slot = 0;
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity_or_none(world, parent, &parent_slot));
    bool journaled = world->observed || name.length > 0 || parent;
    if (journaled) {
        syn_edit_begin(world, SYN_EDIT_GROUP);
    }
    SYN_TRY(syn_step_end(world, journaled,
                         build(world, author, id, name, parent_slot, lifetime, &slot)));
    *out_entity = syn_slot_handle(&world->entities, slot);
    return SYN_OK;
}

syn_status syn_entity_create_as(syn_world *world, const syn_author *author, syn_text name,
                                syn_entity parent, syn_lifetime lifetime, syn_entity *out_entity) {
    *out_entity = 0;
    return syn_edit_result(world, create(world, author, NULL, name, parent, lifetime, out_entity));
}

/* A shared entity may stand in for a local one. In the reverse, edits would not replicate. */
static uint32_t find_by_key(const syn_entities *entities, syn_text key, bool local) {
    uint32_t slot = local ? syn_entities_find(entities, syn_derived_entity_id(key, true)) : 0;
    return slot ? slot : syn_entities_find(entities, syn_derived_entity_id(key, false));
}

static syn_status ensure(syn_world *world, const syn_author *author, syn_text key,
                         syn_entity parent, syn_lifetime lifetime, syn_entity *out_entity) {
    SYN_TRY(syn_check_text(world, "an entity's key", key, SYN_MAX_NAME_BYTES));
    if (key.length == 0) {
        return syn_fail(world, SYN_ERR_VALUE, "an entity's key is empty");
    }
    bool local = lifetime == SYN_LIFETIME_LOCAL;
    uint32_t slot = find_by_key(&world->entities, key, local);
    if (!slot) {
        syn_id id = syn_derived_entity_id(key, local);
        return create(world, author, &id, key, parent, lifetime, out_entity);
    }
    /* The two have one id, so a persistent entity cannot be made beside a session one. */
    if (lifetime == SYN_LIFETIME_PERSISTENT &&
        syn_slot_lifetime(&world->entities, slot) == SYN_LIFETIME_SESSION) {
        return syn_fail(world, SYN_ERR_STATE,
                        "the key %s belongs to a session entity, which is not saved; ask for the "
                        "session lifetime, or use another key",
                        syn_quote(key).text);
    }
    for (uint32_t index = 0; !local && index < world->extensions.count; index++) {
        const syn_extension *each = &world->extensions.items[index];
        if (each->type->check_ensure) {
            SYN_TRY(
                each->type->check_ensure(each->self, author, slot, syn_peek_entity(world, parent)));
        }
    }
    *out_entity = syn_slot_handle(&world->entities, slot);
    return SYN_OK;
}

syn_status syn_entity_ensure_as(syn_world *world, const syn_author *author, syn_text key,
                                syn_entity parent, syn_lifetime lifetime, syn_entity *out_entity) {
    *out_entity = 0;
    return syn_edit_result(world, ensure(world, author, key, parent, lifetime, out_entity));
}

syn_status syn_entity_ensure(syn_world *world, const char *key, uint32_t key_length,
                             syn_entity parent, syn_lifetime lifetime, syn_entity *out_entity) {
    SYN_REQUIRE(world, out_entity && (uint32_t)lifetime <= SYN_LIFETIME_LOCAL);
    return syn_entity_ensure_as(world, &syn_host, (syn_text){key, key_length}, parent, lifetime,
                                out_entity);
}

static syn_status destroy(syn_world *world, const syn_author *author, syn_entity entity) {
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    bool journaled = !syn_is_unwatched(world) || author->guard;
    if (journaled) {
        syn_edit_begin(world, SYN_EDIT_GROUP);
    }
    SYN_TRY(syn_step_end(world, journaled, syn_edit_destroy_tree(world, author, slot)));
    syn_require_target(world);
    return SYN_OK;
}

syn_status syn_entity_destroy_as(syn_world *world, const syn_author *author, syn_entity entity) {
    return syn_edit_result(world, destroy(world, author, entity));
}

syn_status syn_entity_destroy(syn_world *world, syn_entity entity) {
    SYN_REQUIRE(world, true);
    return syn_entity_destroy_as(world, &syn_host, entity);
}

bool syn_entity_is_alive(const syn_world *world, syn_entity entity) {
    return world && syn_peek_entity(world, entity);
}

syn_status syn_entity_get_id(syn_world *world, syn_entity entity, syn_id *out_id) {
    SYN_REQUIRE(world, out_id);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    *out_id = syn_slot_id(&world->entities, slot);
    return SYN_OK;
}

syn_status syn_entity_get_lifetime(syn_world *world, syn_entity entity,
                                   syn_lifetime *out_lifetime) {
    SYN_REQUIRE(world, out_lifetime);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    *out_lifetime = syn_slot_lifetime(&world->entities, slot);
    return SYN_OK;
}

syn_status syn_entity_get_name(syn_world *world, syn_entity entity, syn_text *out_name) {
    SYN_REQUIRE(world, out_name);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    *out_name = syn_name_text(syn_slot_name(&world->entities, slot));
    return SYN_OK;
}

static syn_status set_name(syn_world *world, const syn_author *author, syn_entity entity,
                           syn_text name) {
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    bool opened = syn_step_begin(world);
    return syn_step_end(world, opened, syn_edit_name(world, author, slot, name));
}

syn_status syn_entity_set_name_as(syn_world *world, const syn_author *author, syn_entity entity,
                                  syn_text name) {
    return syn_edit_result(world, set_name(world, author, entity, name));
}

syn_status syn_entity_set_name(syn_world *world, syn_entity entity, const char *name,
                               uint32_t name_length) {
    SYN_REQUIRE(world, true);
    return syn_entity_set_name_as(world, &syn_host, entity, (syn_text){name, name_length});
}

syn_status syn_entity_get_parent(syn_world *world, syn_entity entity, syn_entity *out_entity) {
    SYN_REQUIRE(world, out_entity);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    *out_entity = syn_slot_handle(&world->entities, syn_slot_links(&world->entities, slot).parent);
    return SYN_OK;
}

static syn_status set_parent(syn_world *world, const syn_author *author, syn_entity entity,
                             syn_entity parent) {
    uint32_t slot = 0;
    uint32_t parent_slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    SYN_TRY(syn_resolve_entity_or_none(world, parent, &parent_slot));
    bool opened = syn_step_begin(world);
    return syn_step_end(world, opened, syn_edit_parent(world, author, slot, parent_slot));
}

syn_status syn_entity_set_parent_as(syn_world *world, const syn_author *author, syn_entity entity,
                                    syn_entity parent) {
    return syn_edit_result(world, set_parent(world, author, entity, parent));
}

syn_status syn_entity_set_parent(syn_world *world, syn_entity entity, syn_entity parent) {
    SYN_REQUIRE(world, true);
    return syn_entity_set_parent_as(world, &syn_host, entity, parent);
}

static uint32_t list_entities(const syn_entities *entities, bool roots_only, syn_handle_list list) {
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (syn_slot_visible(entities, slot) &&
            !(roots_only && syn_slot_links(entities, slot).parent)) {
            syn_list_handle(&list, syn_slot_handle(entities, slot));
        }
    }
    return list.count;
}

syn_status syn_entity_get_children(syn_world *world, syn_entity entity, syn_entity *out_entities,
                                   uint32_t capacity, uint32_t *out_count) {
    SYN_REQUIRE(world, (out_entities || !capacity) && out_count);
    const syn_entities *entities = &world->entities;
    syn_handle_list list = syn_handle_list_over(out_entities, capacity);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity_or_none(world, entity, &slot));
    for (uint32_t child = syn_slot_links(entities, slot).first_child; child;
         child = syn_slot_links(entities, child).next) {
        syn_list_handle(&list, syn_slot_handle(entities, child));
    }
    *out_count = slot ? list.count : list_entities(entities, true, list);
    return SYN_OK;
}

syn_status syn_world_get_entities(syn_world *world, syn_entity *out_entities, uint32_t capacity,
                                  uint32_t *out_count) {
    SYN_REQUIRE(world, (out_entities || !capacity) && out_count);
    *out_count = capacity ? list_entities(&world->entities, false,
                                          syn_handle_list_over(out_entities, capacity))
                          : world->entities.visible_count;
    return SYN_OK;
}

syn_status syn_world_find_entity(syn_world *world, const char *name, uint32_t name_length,
                                 syn_entity *out_entity) {
    SYN_REQUIRE(world, (name || !name_length) && out_entity);
    uint32_t slot = syn_entities_find_named(&world->entities, (syn_text){name, name_length});
    *out_entity = syn_slot_handle(&world->entities, slot);
    return SYN_OK;
}

syn_status syn_world_find_entity_by_id(syn_world *world, const syn_id *id, syn_entity *out_entity) {
    SYN_REQUIRE(world, id && out_entity);
    *out_entity = syn_slot_handle(&world->entities, syn_entities_find(&world->entities, *id));
    return SYN_OK;
}

syn_status syn_world_format_id(syn_world *world, const syn_id *id, syn_text *out_text) {
    SYN_REQUIRE(world, id && out_text);
    world->lent_id = syn_id_format(*id);
    *out_text = syn_text_of(world->lent_id.text);
    return SYN_OK;
}

syn_status syn_world_parse_id(syn_world *world, const char *text, uint32_t text_length,
                              syn_id *out_id) {
    SYN_REQUIRE(world, (text || !text_length) && out_id);
    if (!syn_id_parse((syn_text){text, text_length}, out_id)) {
        return syn_fail(world, SYN_ERR_VALUE,
                        "%s is not an entity's id, which has 32 hexadecimal digits",
                        syn_quote((syn_text){text, text_length}).text);
    }
    return SYN_OK;
}
