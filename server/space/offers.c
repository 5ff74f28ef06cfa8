/* What cannot be added stays data with no schema, unless it has an access rule. */
#include "space/state.h"

void syn_offers_free(syn_offers *offers) {
    for (uint32_t index = 0; index < offers->types.count; index++) {
        syn_engine_destroy(offers->types.items[index].engine);
    }
    SYN_ARRAY_FREE(offers->types);
    syn_table_free(&offers->indexes);
    syn_engine_destroy(offers->backup);
    *offers = (syn_offers){0};
}

/* Reading. */

/* Gives NULL if the batch has no definition of that kind. */
static syn_status read_definitions(syn_reader records, bool whole, syn_engine **out_engine) {
    syn_documents *documents = NULL;
    syn_status status = SYN_OK;
    uint8_t kind = 0;
    syn_reader fields;
    *out_engine = NULL;
    while (status == SYN_OK && syn_read_record(&records, &kind, &fields)) {
        if (kind != SYN_RECORD_DEFINITION) {
            continue;
        }
        syn_text text = syn_read_bytes(&fields);
        if ((syn_read_byte(&fields) == 1) == whole) {
            status = documents ? SYN_OK : syn_documents_create(&documents);
            status = status == SYN_OK ? syn_documents_add(documents, NULL, 0,
                                                          (const uint8_t *)text.data, text.length)
                                      : status;
        }
    }
    if (status == SYN_OK && documents) {
        syn_engine_options options = {.size = sizeof options, .skip_invalid = true};
        status = syn_engine_create(documents, &options, NULL, out_engine);
    }
    syn_documents_destroy(documents);
    return status;
}

/* It replaces an earlier offer of its typeId. False when out of memory. */
static bool keep(syn_offers *offers, syn_engine *engine, const syn_type *type) {
    const uint64_t *found = syn_table_find(&offers->indexes, 0, type->type_id);
    uint32_t index = found ? (uint32_t)*found : offers->types.count;
    if (index == SYN_MAX_TYPES) {
        return true;
    }
    if (!found && !(SYN_PUSH(offers->types, (syn_offered_type){0}) &&
                    syn_table_put(&offers->indexes, 0, type->type_id, index))) {
        return false;
    }
    syn_engine_retain(engine);
    syn_engine_destroy(offers->types.items[index].engine);
    offers->types.items[index] = (syn_offered_type){.engine = engine, .type = type};
    return true;
}

static syn_engine *finish(syn_space *space, syn_revision *revision) {
    syn_engine *next = NULL;
    syn_error error;
    syn_space_survives(space, syn_revision_finish(revision, &next, &error) != SYN_ERR_MEMORY);
    return next;
}

/* The first type or stub of `offered` whose data `schema` would keep with no rule, or 0. The writer
 * itself has compared the rules of a type that the space has. */
static syn_type_id find_unruled(const syn_engine *offered, const syn_engine *schema) {
    uint32_t type_count = offered->component_type_count;
    for (uint32_t index = 0; index < type_count + offered->stub_count; index++) {
        syn_type_id id = index < type_count ? offered->types[index].type_id
                                            : offered->stubs[index - type_count].type_id;
        if (syn_access_restricts(syn_schema_access(offered, id)) && !syn_schema_type(schema, id) &&
            !syn_access_restricts(syn_schema_access(schema, id))) {
            return id;
        }
    }
    return 0;
}

/* Ends the link, since its writer counts on this definition to protect what it sends. */
static bool check_rules(syn_link *link, const syn_engine *offered) {
    syn_space *space = link->space;
    syn_type_id type_id = offered ? find_unruled(offered, space->schema.engine) : 0;
    if (type_id && !space->config.strict) {
        syn_revision revision;
        syn_schema_revise(space, &revision);
        syn_revision_add_all(&revision, offered);
        syn_engine *next = finish(space, &revision);
        type_id = next ? find_unruled(offered, next) : type_id;
        syn_engine_destroy(next);
    }
    if (type_id) {
        syn_link_end(link, SYN_ERR_PERMISSION, false,
                     "typeId %llu has an access rule that the space lacks, and %s: publish the "
                     "schema first",
                     (unsigned long long)type_id,
                     space->config.strict ? "this server is strict"
                                          : "its name or number has another meaning there");
    }
    return !type_id;
}

bool syn_offers_read(syn_link *link, syn_reader records) {
    syn_space *space = link->space;
    syn_offers *offers = &link->offers;
    bool is_backup = syn_link_brings_backup(link);
    if (link->session->role != SYN_ROLE_ADMIN || (space->config.strict && !is_backup)) {
        syn_offers_free(offers);
        return true;
    }
    syn_engine *engine = NULL;
    bool worked = read_definitions(records, false, &engine) != SYN_ERR_MEMORY;
    for (uint32_t index = 0; worked && engine && index < engine->component_type_count; index++) {
        worked = !engine->types[index].declared || keep(offers, engine, &engine->types[index]);
    }
    if (is_backup) {
        syn_engine_destroy(offers->backup);
        offers->is_backup_used = false;
        worked &= read_definitions(records, true, &offers->backup) != SYN_ERR_MEMORY;
    }
    syn_space_survives(space, worked);
    bool may_run = check_rules(link, engine) && check_rules(link, offers->backup);
    syn_engine_destroy(engine);
    if (may_run && (space->config.strict || (link->hello_flags & SYN_HELLO_DRY_RUN))) {
        syn_offers_free(offers);
    }
    return may_run;
}

bool syn_offers_have(const syn_offers *offers, syn_type_id type_id) {
    return syn_table_find(&offers->indexes, 0, type_id) != NULL;
}

/* Using. */

/* An add uses every key of its type. */
static bool may_use_an_offer(const syn_world *world, const syn_entry *entry) {
    if (entry->kind != SYN_ENTRY_VALUE && entry->kind != SYN_ENTRY_DIFFERENCE) {
        return entry->kind == SYN_ENTRY_ADD;
    }
    return !(entry->flags & SYN_ENTRY_IMPLIED) && !syn_entry_column(world, entry)->property;
}

void syn_offers_note_group(syn_offers *offers, const syn_world *world, uint32_t first,
                           bool is_accepted) {
    offers->is_backup_used |= is_accepted;
    for (uint32_t index = first; offers->types.count > 0 && index < world->journal.entries.count;
         index++) {
        const syn_entry *entry = &world->journal.entries.items[index];
        const uint64_t *found =
            may_use_an_offer(world, entry)
                ? syn_table_find(&offers->indexes, 0, world->pools.items[entry->pool]->type_id)
                : NULL;
        if (found) {
            offers->types.items[*found].is_used = true;
        }
    }
}

static syn_engine *take_backup(syn_offers *offers, syn_space *space) {
    if (!offers->backup || !offers->is_backup_used) {
        return NULL;
    }
    syn_revision revision;
    syn_schema_revise(space, &revision);
    syn_revision_add_all(&revision, offers->backup);
    syn_engine *next = finish(space, &revision);
    syn_engine_destroy(offers->backup);
    offers->backup = NULL;
    return next;
}

static void drop_used(syn_offers *offers) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < offers->types.count; index++) {
        syn_offered_type offer = offers->types.items[index];
        if (offer.is_used) {
            syn_table_remove(&offers->indexes, 0, offer.type->type_id);
            syn_engine_destroy(offer.engine);
        } else {
            *syn_table_find(&offers->indexes, 0, offer.type->type_id) = count;
            offers->types.items[count++] = offer;
        }
    }
    offers->types.count = count;
}

/* All that were used make one version. */
static syn_engine *take_types(syn_offers *offers, syn_space *space) {
    uint32_t index = 0;
    while (index < offers->types.count && !offers->types.items[index].is_used) {
        index++;
    }
    if (index == offers->types.count) {
        return NULL;
    }
    syn_revision revision;
    syn_schema_revise(space, &revision);
    for (; index < offers->types.count; index++) {
        const syn_offered_type *offer = &offers->types.items[index];
        if (offer->is_used) {
            syn_revision_add(&revision, offer->engine, offer->type);
        }
    }
    syn_engine *next = finish(space, &revision);
    drop_used(offers);
    return next;
}

syn_engine *syn_offers_take_used(syn_offers *offers, syn_space *space) {
    syn_engine *next = space->has_stopped ? NULL : take_backup(offers, space);
    return next || space->has_stopped ? next : take_types(offers, space);
}
