#include "rules/execution.h"

#include "rules/applier.h"
#include "schema/validate.h"
#include "world/edit.h"
#include "world/orphans.h"

/* How much of the server's time one batch may spend looking for the originals of its copies. */
enum { MAX_ROWS_SEARCHED = 1 << 26 };

void syn_trial_begin(syn_trial *trial, syn_rules *rules, syn_court *court, syn_peer peer,
                     syn_role role) {
    SYN_ASSERT(!rules->writer);
    *trial = (syn_trial){.rules = rules, .court = court, .verbatim = true};
    trial->writer = (syn_writer){.peer = peer, .role = role, .ended = &trial->ended};
    uint64_t seed = rules->world->entities.seed;
    trial->ended.by_entity.seed = trial->proposed.table.seed = trial->foreign_types.seed = seed;
    rules->writer = &trial->writer;
}

void syn_trial_end(syn_trial *trial) {
    trial->rules->writer = NULL;
    syn_definitions_free(&trial->definitions);
    syn_holds_free(&trial->ended);
    syn_type_records_free(&trial->proposed);
    syn_table_free(&trial->foreign_types);
}

void syn_trial_refuse(syn_trial *trial, uint32_t about, syn_status status, syn_id entity) {
    trial->verbatim = false;
    if (trial->court) {
        trial->court->refuse(trial->court->self, about, status, entity);
    }
}

/* Types. */

/* The space's record decides. Until it has one the server's schema does, and then the first use. */
static syn_status admit(syn_trial *trial, const syn_type_record *mine) {
    syn_world *world = trial->rules->world;
    const char *owner = "the space";
    syn_type_record theirs = syn_type_records_get(&trial->rules->types, mine->type_id, mine->key);
    if (!syn_type_record_exists(&theirs) && trial->court && !trial->court->keeps_disputes) {
        owner = "the server's schemas";
        theirs = syn_declared_type(world, mine->type_id, mine->key);
    }
    if (!syn_type_record_exists(&theirs) && trial->court) {
        owner = "the same batch";
        theirs = syn_type_records_get(&trial->proposed, mine->type_id, mine->key);
        if (!syn_type_record_exists(&theirs) && !syn_type_records_put(&trial->proposed, mine)) {
            return syn_fail_memory(world);
        }
    }
    return syn_type_records_clash(mine, &theirs) ? syn_fail_dispute(world, mine, owner, &theirs)
                                                 : SYN_OK;
}

bool syn_trial_is_foreign(const syn_trial *trial, syn_type_id type_id) {
    return syn_table_find(&trial->foreign_types, type_id, 0) != NULL;
}

syn_status syn_trial_admit_type(syn_trial *trial, syn_type_id type_id, syn_text id) {
    syn_world *world = trial->rules->world;
    const syn_pool *pool = syn_find_pool(world, type_id);
    SYN_TRY(syn_rules_need_role(trial->rules, &trial->writer, SYN_ROLE_WRITE, "edit the space"));
    if (trial->court && trial->court->strict && !(pool && pool->type)) {
        return syn_fail(world, SYN_ERR_NOT_FOUND,
                        "the server has no schema for typeId %llu, and was told to be strict",
                        (unsigned long long)type_id);
    }
    bool is_backup = trial->court && trial->court->is_backup;
    if (pool &&
        (trial->court ? pool->type && !pool->type->replicate && !is_backup : !pool->replicate)) {
        return syn_fail(world, SYN_ERR_CONFLICT,
                        "%s replicates in this client, but not in the server's schemas",
                        syn_describe_pool(pool).text);
    }
    if (id.length == 0) {
        return syn_trial_is_foreign(trial, type_id)
                   ? syn_fail(world, SYN_ERR_CONFLICT,
                              "typeId %llu is another type in the space, so its value is dropped",
                              (unsigned long long)type_id)
                   : SYN_OK;
    }
    syn_status status = admit(trial, &(syn_type_record){type_id, SYN_WHOLE_TYPE, 0, id});
    if (status == SYN_ERR_CONFLICT && !syn_table_put(&trial->foreign_types, type_id, 0, 1)) {
        return syn_fail_memory(world);
    }
    return status;
}

syn_status syn_trial_admit_key(syn_trial *trial, const syn_pool *pool, uint32_t key,
                               uint32_t type) {
    syn_world *world = trial->rules->world;
    if (trial->court && trial->court->strict && !syn_pool_known_column(pool, key)) {
        return syn_fail(world, SYN_ERR_CONFLICT,
                        "%s has key %u in this client, but not in the strict server's schemas",
                        syn_describe_pool(pool).text, key);
    }
    return admit(trial, &(syn_type_record){pool->type_id, key, type, {"", 0}});
}

/* Values. */

bool syn_cell_holds(syn_value_type type, syn_cell cell, const syn_value *value) {
    if (syn_is_text_type(type)) {
        return syn_text_equal(syn_blob_text(cell.blob), value->as.text);
    }
    if (type == SYN_VALUE_BOOL) {
        return cell.boolean == value->as.boolean;
    }
    if (type == SYN_VALUE_INT) {
        return cell.integer == value->as.integer;
    }
    return memcmp(cell.words, &value->as, syn_lane_count(type) * sizeof(float)) == 0;
}

/* Copies come in runs, so the search starts where the last one ended. */
static bool column_holds(syn_trial *trial, const syn_pool *pool, const syn_column *column,
                         const syn_value *value) {
    for (uint32_t step = 0; step < pool->row_count && trial->rows_searched < MAX_ROWS_SEARCHED;
         step++) {
        uint32_t row = (trial->last_found_row + step) % pool->row_count;
        trial->rows_searched++;
        if (!(pool->rows[row].flags & SYN_FLAG_FREE) &&
            syn_cell_holds(column->type, syn_column_cell(column, row), value)) {
            trial->last_found_row = row;
            return true;
        }
    }
    return false;
}

bool syn_trial_may_copy(syn_trial *trial, const syn_pool *pool, const syn_column *column,
                        const syn_value *value, bool asked) {
    if (!trial->court) {
        return true; /* It passed when it was first written here. */
    }
    if (!asked || !column->property || syn_writer_is_admin(&trial->writer)) {
        return asked;
    }
    /* Else anyone could pass by the rules, by calling a value a copy. */
    syn_error ignored;
    return syn_check_type(column->type, value, &ignored) == SYN_OK &&
           syn_check_rules(column->property, value, &ignored) != SYN_OK &&
           column_holds(trial, pool, column, value);
}

syn_status syn_trial_spend(syn_trial *trial, const syn_value *value) {
    uint64_t cost = sizeof(float) + (syn_is_text_type(value->type) ? value->as.text.length : 0);
    if (!trial->court) {
        return SYN_OK;
    }
    if (cost > trial->court->allowance) {
        return syn_fail(trial->rules->world, SYN_ERR_LIMIT,
                        "the defaults of these components add up to more than one batch may hold");
    }
    trial->court->allowance -= cost;
    return SYN_OK;
}

/* Messages and restores. */

syn_status syn_trial_post(syn_trial *trial, uint32_t entity, syn_peer recipient, syn_text name,
                          syn_text text) {
    const syn_court *court = trial->court;
    syn_world *world = trial->rules->world;
    SYN_TRY(syn_rules_check_message(trial->rules, &trial->writer, recipient));
    if (!court) {
        return SYN_OK;
    }
    if (recipient != SYN_TO_RUNNER && recipient != SYN_TO_ALL &&
        !court->has_peer(court->self, recipient)) {
        return syn_fail(world, SYN_ERR_NOT_FOUND, "message %s: peer %u is not in the space",
                        syn_quote(name).text, recipient);
    }
    return court->mutes_messages ? SYN_OK : syn_edit_message(world, entity, recipient, name, text);
}

syn_status syn_trial_begin_restore(syn_trial *trial) {
    SYN_TRY(syn_rules_need_role(trial->rules, &trial->writer, SYN_ROLE_ADMIN, "restore a space"));
    trial->writer.restoring = true;
    return SYN_OK;
}

/* Groups. */

static syn_status check_runner(const syn_trial *trial, syn_id entity) {
    syn_world *world = trial->rules->world;
    const syn_hold *runner = syn_holds_find(&trial->rules->holds, entity, SYN_RUNNER_TYPE);
    bool runs = runner && runner->peer == trial->writer.peer;
    if (!runner && (!trial->court || trial->court->offers_to_run)) {
        uint32_t slot = syn_entities_find(&world->entities, entity);
        runs = slot && syn_owner_script(world, slot).pool;
    }
    if (runs && !syn_holds_find(&trial->ended, entity, SYN_RUNNER_TYPE)) {
        return SYN_OK;
    }
    return syn_fail(world, SYN_ERR_AUTHORITY,
                    "the effects of a script are dropped: this peer no longer runs the scripts of "
                    "entity %s",
                    syn_id_format(entity).text);
}

/* A restore makes every persistent entity again, which would leave the session entities that hung
 * from them at the root. `first` is the restore's first entry. */
static syn_status return_session_children(syn_trial *trial, uint32_t first) {
    syn_world *world = trial->rules->world;
    const syn_entities *entities = &world->entities;
    for (uint32_t index = first, end = world->journal.entries.count; index < end; index++) {
        syn_entry entry = world->journal.entries.items[index];
        if (entry.kind != SYN_ENTRY_PARENT || !(entry.flags & SYN_ENTRY_IMPLIED) ||
            !syn_slot_visible(entities, entry.entity) ||
            !syn_slot_visible(entities, entry.before.parent) ||
            syn_slot_lifetime(entities, entry.entity) != SYN_LIFETIME_SESSION) {
            continue;
        }
        trial->verbatim = false;
        syn_status status = syn_edit_parent(world, entry.entity, entry.before.parent);
        SYN_TRY(status == SYN_ERR_HIERARCHY ? SYN_OK : status);
    }
    return SYN_OK;
}

static syn_status apply_group(syn_trial *trial, syn_applier *applier, syn_reader *operations) {
    syn_world *world = trial->rules->world;
    if (trial->court && trial->court->is_outdated) {
        return syn_fail(world, SYN_ERR_CONFLICT,
                        "the space was restored or replaced after this edit was made");
    }
    bool was_copied = world->author.copied;
    world->author.copied = trial->court && trial->court->is_backup;
    uint32_t first = world->journal.entries.count;
    syn_edit_begin(world, SYN_EDIT_GROUP);
    syn_status status = syn_apply_operations(applier, operations);
    if (status == SYN_OK && trial->court && trial->writer.restoring) {
        status = return_session_children(trial, first);
    }
    if (status == SYN_OK) {
        uint32_t end = world->journal.entries.count;
        status = syn_place_orphans(world, first, SYN_SHARED_ORPHANS);
        trial->verbatim &= world->journal.entries.count == end;
    }
    if (status == SYN_OK && trial->court && trial->court->is_dry_run) {
        (void)syn_edit_end(world, SYN_ERR_STATE); /* A failure undoes it. */
        trial->verbatim = false;
    } else {
        status = syn_edit_end(world, status);
        trial->restored |= status == SYN_OK && trial->writer.restoring;
    }
    world->author.copied = was_copied;
    return status;
}

static syn_status run_group(syn_trial *trial, syn_reader *fields) {
    syn_world *world = trial->rules->world;
    uint64_t flags = syn_read_at_most(fields, SYN_GROUP_FLAGS);
    syn_applier applier = {.world = world,
                           .definitions = &trial->definitions,
                           .trial = trial,
                           .is_client = !trial->court,
                           .loose = flags & SYN_GROUP_LOOSE,
                           .is_move = flags & SYN_GROUP_MOVE,
                           .is_whole = (flags & SYN_GROUP_MOVE) ||
                                       (trial->court && trial->court->is_import),
                           .creator = trial->writer.peer};
    syn_id script = {0};
    if (flags & SYN_GROUP_RUNNER) {
        script = syn_read_reference(fields, &trial->definitions, &applier.previous);
    }
    if (fields->failed) {
        return syn_fail_unreadable(world, "a group");
    }
    if (flags & SYN_GROUP_RUNNER && check_runner(trial, script) != SYN_OK) {
        syn_trial_refuse(trial, SYN_REFUSED_FORMER_RUNNER, SYN_ERR_AUTHORITY, script);
        return SYN_OK;
    }
    trial->writer.is_script = flags & (SYN_GROUP_SCRIPT | SYN_GROUP_RUNNER);
    trial->writer.script_entity = script;
    syn_status status = apply_group(trial, &applier, fields);
    trial->writer.is_script = false;
    trial->writer.restoring = false;
    if (status == SYN_OK || status == SYN_ERR_MEMORY || status == SYN_ERR_PROTOCOL) {
        return status;
    }
    syn_trial_refuse(trial, SYN_REFUSED_EDIT, status, applier.subject);
    return SYN_OK;
}

static syn_status read_holding(syn_trial *trial, syn_reader *fields) {
    syn_reference previous = {0};
    syn_hold stated = {.entity = syn_read_reference(fields, &trial->definitions, &previous),
                       .peer = UINT32_MAX};
    stated.type_id = syn_read_at_most(fields, SYN_RUNNER_TYPE);
    stated.epoch = syn_read_number(fields);
    if (fields->failed) {
        return syn_fail_unreadable(trial->rules->world, "a statement of authority");
    }
    const syn_hold *hold = syn_holds_find(&trial->rules->holds, stated.entity, stated.type_id);
    if (hold && hold->peer == trial->writer.peer && hold->epoch == stated.epoch) {
        return SYN_OK;
    }
    /* Only the server knows of rivals, so a client goes on showing such writes until it hears. */
    if ((!hold || hold->peer == trial->writer.peer) && stated.type_id != SYN_RUNNER_TYPE &&
        (!trial->court || trial->court->has_lapsed(trial->court->self, &stated))) {
        return SYN_OK;
    }
    if (syn_holds_count(&trial->ended, stated.entity) > SYN_MAX_ENTITY_HOLDS) {
        return syn_fail_unreadable(trial->rules->world, "a statement of authority");
    }
    return syn_holds_put(&trial->ended, &stated) ? SYN_OK : syn_fail_memory(trial->rules->world);
}

syn_status syn_trial_run(syn_trial *trial, uint8_t kind, syn_reader *fields) {
    if (syn_is_definition(kind)) {
        return syn_definitions_read(&trial->definitions, trial->rules->world, kind, fields);
    }
    if (kind == SYN_RECORD_GROUP) {
        return run_group(trial, fields);
    }
    if (kind == SYN_RECORD_HOLDING) {
        return read_holding(trial, fields);
    }
    return syn_skip_unknown(trial->rules->world, kind, "record");
}
