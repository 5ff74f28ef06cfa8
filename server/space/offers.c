/* What cannot be added stays data with no schema, so only memory can fail anything here. */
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

void syn_offers_read(syn_link *link, syn_reader records) {
    syn_space *space = link->space;
    syn_offers *offers = &link->offers;
    if (link->session->role != SYN_ROLE_ADMIN || space->config.strict ||
        (link->hello_flags & SYN_HELLO_DRY_RUN)) {
        syn_offers_free(offers);
        return;
    }
    syn_engine *engine = NULL;
    bool worked = read_definitions(records, false, &engine) != SYN_ERR_MEMORY;
    for (uint32_t index = 0; worked && engine && index < engine->component_type_count; index++) {
        worked = !engine->types[index].declared || keep(offers, engine, &engine->types[index]);
    }
    syn_engine_destroy(engine);
    if (syn_link_brings_backup(link)) {
        syn_engine_destroy(offers->backup);
        offers->is_backup_used = false;
        worked &= read_definitions(records, true, &offers->backup) != SYN_ERR_MEMORY;
    }
    syn_space_survives(space, worked);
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

static syn_engine *finish(syn_space *space, syn_revision *revision) {
    syn_engine *next = NULL;
    syn_error error;
    syn_space_survives(space, syn_revision_finish(revision, &next, &error) != SYN_ERR_MEMORY);
    return next;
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
