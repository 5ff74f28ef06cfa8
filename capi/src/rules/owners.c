#include "rules/owners.h"

#include "world/store.h"

/* Most trees are shallower, and walking this far costs less than remembering. */
enum { STEPS_BEFORE_MEMO = 8 };

static syn_ref next_access(syn_rules *rules, syn_ref component) {
    for (; component.pool && component.pool != rules->access; rules->steps++) {
        component = syn_next_component(rules->world, component);
    }
    return component;
}

static syn_ref first_access(syn_rules *rules, uint32_t entity) {
    rules->steps++;
    return next_access(rules, syn_first_component(rules->world, entity));
}

static uint32_t parent_of(const syn_rules *rules, uint32_t entity) {
    return syn_slot_links(&rules->world->entities, entity).parent;
}

/* So that the entities of a deep chain climb it once. Without memory they climb it again. */
static uint32_t climb_with_memo(syn_rules *rules, uint32_t entity) {
    uint64_t version = rules->world->entities.hierarchy_version + rules->access->version;
    if (version != rules->nearest_version) {
        rules->nearest_version = version;
        syn_table_free(&rules->nearest);
    }
    uint32_t end = entity;
    const uint64_t *known = NULL;
    while (end && (known = syn_table_find(&rules->nearest, end, 0)) == NULL &&
           !first_access(rules, end).pool) {
        end = parent_of(rules, end);
    }
    uint32_t nearest = known ? (uint32_t)*known : end;
    for (; entity != end && syn_table_put(&rules->nearest, entity, 0, nearest);
         entity = parent_of(rules, entity)) {
        rules->steps += STEPS_BEFORE_MEMO;
    }
    return nearest;
}

uint32_t syn_nearest_access(syn_rules *rules, uint32_t entity) {
    if (!syn_has_access_components(rules)) {
        return 0;
    }
    for (uint32_t step = 0; entity && !first_access(rules, entity).pool; step++) {
        entity = parent_of(rules, entity);
        if (step == STEPS_BEFORE_MEMO) {
            return climb_with_memo(rules, entity);
        }
    }
    return entity;
}

static bool is_session(const syn_rules *rules, uint32_t entity) {
    return syn_slot_lifetime(&rules->world->entities, entity) == SYN_LIFETIME_SESSION;
}

static syn_owner creator_of(const syn_rules *rules, uint32_t entity) {
    syn_peer peer = syn_slot_creator(&rules->world->entities, entity);
    return (syn_owner){rules->user_of(rules->self, peer), peer};
}

static uint32_t entity_of(const syn_cover *cover) {
    return syn_row_of(cover->component)->entity;
}

static bool is_inherited(const syn_cover *cover) {
    const char *name = syn_blob_text(syn_ref_name(cover->component)).data;
    return strncmp(name, SYN_INHERITED, sizeof SYN_INHERITED - 1) == 0;
}

/* `covers->owner` is that of what is above the entity, and becomes that of what is below it. An
 * inherited Access keeps the owner that it had. */
static void resolve_owners(const syn_rules *rules, syn_covers *covers, uint32_t start,
                           uint32_t end) {
    uint32_t entity = entity_of(&covers->items[start]);
    for (uint32_t index = end; index-- > start;) {
        syn_cover *cover = &covers->items[index];
        cover->owner = (syn_owner){.user = syn_access_text(cover->component, SYN_ACCESS_OWNER)};
        if (is_session(rules, entity) && !is_inherited(cover)) {
            cover->owner = creator_of(rules, entity);
        }
        /* A creator with no user displaces no user, as nothing could say so once it has gone. */
        if (cover->owner.user.length) {
            covers->owner = cover->owner;
        } else if (cover->owner.peer) {
            covers->owner.peer = cover->owner.peer;
        }
    }
    for (syn_cover *cover = covers->items + start; cover < covers->items + end; cover++) {
        if (!is_inherited(cover)) {
            cover->owner = syn_owner_of(rules, entity, covers);
        }
    }
}

void syn_find_covers(syn_rules *rules, uint32_t entity, syn_covers *out_covers) {
    uint32_t count = 0;
    out_covers->are_too_many = false;
    out_covers->owner = (syn_owner){0};
    for (entity = syn_nearest_access(rules, entity); entity && !out_covers->are_too_many;
         entity = syn_nearest_access(rules, parent_of(rules, entity))) {
        syn_ref access = first_access(rules, entity);
        for (; access.pool && count < SYN_MAX_COVERS;
             access = next_access(rules, syn_next_component(rules->world, access))) {
            out_covers->items[count++].component = access;
        }
        out_covers->are_too_many = access.pool != NULL;
    }
    out_covers->count = count;
    for (uint32_t end = count, start = count; end > 0; end = start) {
        const syn_cover *items = out_covers->items;
        while (start > 0 && entity_of(&items[start - 1]) == entity_of(&items[end - 1])) {
            start--;
        }
        resolve_owners(rules, out_covers, start, end);
    }
}

syn_owner syn_owner_of(const syn_rules *rules, uint32_t entity, const syn_covers *covers) {
    return is_session(rules, entity) ? creator_of(rules, entity) : covers->owner;
}

bool syn_take_audience(syn_text *audiences, syn_listed_audience *out_audience) {
    if (audiences->length == 0) {
        return false;
    }
    syn_text text = syn_text_of(audiences->data);
    syn_parsed_audience parsed;
    syn_error ignored;
    *out_audience = syn_parse_audience(text, &parsed, &ignored) == SYN_OK
                        ? (syn_listed_audience){text, parsed.kind, parsed.group}
                        : (syn_listed_audience){.text = text, .kind = SYN_AUDIENCE_SERVER};
    audiences->data += text.length + 1;
    audiences->length -= text.length + 1;
    return true;
}
