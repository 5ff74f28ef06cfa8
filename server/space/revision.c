#include "space/revision.h"

#include <inttypes.h>

#include "base/text.h"
#include "diff/changes.h"
#include "rules/space_schema.h"
#include "schema/export.h"
#include "schema/stubs.h"

void syn_revision_begin(syn_revision *revision, const syn_engine *current,
                        const syn_type_records *records) {
    *revision = (syn_revision){.current = current, .records = records};
    for (uint32_t index = 0; index < current->type_count; index++) {
        revision->arena.failed |= !SYN_PUSH(revision->types, current->types[index]);
    }
    for (uint32_t index = 0; index < current->stub_count; index++) {
        revision->arena.failed |= !SYN_PUSH(revision->stubs, current->stubs[index]);
    }
}

void syn_revision_abandon(syn_revision *revision) {
    SYN_ARRAY_FREE(revision->types);
    SYN_ARRAY_FREE(revision->stubs);
    syn_arena_free(&revision->arena);
}

/* The current version of an offered type, or NULL. */
static const syn_type *current_of(const syn_revision *revision, const syn_type *type) {
    if (!type->is_interface) {
        return syn_schema_type(revision->current, type->type_id);
    }
    const syn_type *named = syn_schema_type_named(revision->current, type->name);
    return named && named->is_interface ? named : NULL;
}

static void put_type(syn_revision *revision, const syn_type *old, syn_type type) {
    revision->has_changes = true;
    if (!old) {
        revision->arena.failed |= !SYN_PUSH(revision->types, type);
    } else if (!revision->arena.failed) {
        revision->types.items[old->index] = type;
    }
}

static bool is_called(const syn_type *type, syn_text name) {
    return name.length > 0 && (type->declared || type->built_in) && !syn_yields_name(type, name) &&
           (syn_text_equal(type->name, name) || syn_text_equal(type->id, name));
}

/* Another type than `old` that still has the name or the `id` of `type`, or NULL. */
static const syn_type *rival_of(const syn_revision *revision, const syn_type *old,
                                const syn_type *type) {
    const syn_text names[] = {type->built_in ? type->id : type->name, type->id};
    for (size_t index = 0; index < SYN_COUNT_OF(names) && !revision->arena.failed; index++) {
        const syn_type *holder = syn_schema_type_named(revision->current, names[index]);
        if (holder && holder != old &&
            is_called(&revision->types.items[holder->index], names[index])) {
            return holder;
        }
    }
    return NULL;
}

/* Whether the space holds data, which its schema does not define, of another type or `id`. */
static bool clashes_with_data(const syn_revision *revision, const syn_type_record *wanted,
                              syn_type_record *out_held) {
    *out_held = syn_type_records_get(revision->records, wanted->type_id, wanted->key);
    syn_type_record defined = syn_defined_type(revision->current, wanted->type_id, wanted->key);
    return !syn_type_record_exists(&defined) && syn_type_records_clash(wanted, out_held);
}

static syn_type_record record_of(const syn_type *type, const syn_property *property) {
    return property ? (syn_type_record){type->type_id, property->key, property->type, {"", 0}}
                    : (syn_type_record){type->type_id, SYN_WHOLE_TYPE, SYN_VALUE_NONE, type->id};
}

/* Judging. */

static syn_status refuse(syn_error *error, const syn_diff_place *place, const char *what,
                         const char *instead) {
    syn_buffer where = {0};
    syn_diff_put_place(&where, place);
    syn_error_set(
        error, SYN_ERR_CONFLICT,
        "%s: %s, which would break the space's data; %s, or erase that data with %s",
        syn_buffer_text(&where).data, what, instead,
        syn_describe_purge(place->type_id, place->has_key ? place->key : SYN_WHOLE_TYPE).text);
    syn_buffer_free(&where);
    return SYN_ERR_CONFLICT;
}

static syn_status judge_changes(syn_revision *revision, const syn_engine *offered,
                                const syn_type *type, syn_error *error) {
    syn_diff_changes changes = {0};
    syn_diff_compare_type(&changes, revision->current, offered, type);
    revision->arena.failed |= changes.texts.failed;
    syn_status status = SYN_OK;
    for (uint32_t index = 0; status == SYN_OK && index < changes.list.count; index++) {
        const syn_diff_change *change = &changes.list.items[index];
        if (change->rule->level == SYN_DIFF_BREAKING) {
            status = refuse(error, &change->place, change->what.data, change->rule->instead);
        }
    }
    syn_diff_free(&changes);
    return status;
}

static syn_status judge_by_data(const syn_revision *revision, const syn_type *type,
                                const syn_property *property, syn_error *error) {
    syn_type_record wanted = record_of(type, property);
    syn_type_record held;
    if (!clashes_with_data(revision, &wanted, &held)) {
        return SYN_OK;
    }
    syn_error what;
    if (property) {
        syn_error_set(&what, SYN_OK, "its type changed from %s to %s",
                      syn_describe_value_type(held.type).text, syn_type_word(property->type));
    } else {
        syn_error_set(&what, SYN_OK, "its id changed from %s to %s", syn_quote(held.id).text,
                      syn_quote(type->id).text);
    }
    syn_diff_place place = {type, type->type_id, property, property != NULL, wanted.key};
    return refuse(error, &place, what.text,
                  property ? "give the property an unused key" : "give the type an unused typeId");
}

static syn_status judge_rule(const syn_diff_place *place, const char *member,
                             const syn_access_rule *old, const syn_access_rule *next,
                             syn_error *error) {
    if (syn_access_rule_covers(old, next)) {
        return SYN_OK;
    }
    syn_buffer where = {0};
    syn_diff_put_place(&where, place);
    syn_error_set(error, SYN_ERR_CONFLICT,
                  "%s: only %s may %s it in the space; to let %s, publish it with --loosen",
                  syn_buffer_text(&where).data, syn_describe_access_rule(old).text, member,
                  syn_describe_access_rule(next).text);
    syn_buffer_free(&where);
    return SYN_ERR_CONFLICT;
}

/* What a type or a stub of the offer would have in the space. */
static syn_access_rules next_access(const syn_revision *revision, const syn_engine *offered,
                                    syn_type_id type_id) {
    return syn_inherit_access(syn_schema_access(offered, type_id),
                              syn_schema_access(revision->current, type_id));
}

static syn_status judge_access(const syn_revision *revision, const syn_offer *offer,
                               syn_type_id type_id, syn_error *error) {
    if (offer->loosens) {
        return SYN_OK;
    }
    syn_diff_place place = {.type = syn_schema_type(revision->current, type_id),
                            .type_id = type_id};
    syn_access_rules old = syn_schema_access(revision->current, type_id);
    syn_access_rules next = next_access(revision, offer->engine, type_id);
    SYN_TRY(judge_rule(&place, "read", &old.read, &next.read, error));
    return judge_rule(&place, "write", &old.write, &next.write, error);
}

static syn_status judge(syn_revision *revision, const syn_offer *offer, const syn_type *type,
                        syn_error *error) {
    const syn_type *old = current_of(revision, type);
    if (!type->is_interface) {
        SYN_TRY(judge_changes(revision, offer->engine, type, error));
        SYN_TRY(judge_by_data(revision, type, NULL, error));
        for (uint32_t index = 0; index < type->property_count; index++) {
            SYN_TRY(judge_by_data(revision, type, &type->properties[index], error));
        }
    }
    const syn_type *rival = rival_of(revision, old, type);
    if (rival && rival->is_interface) {
        return syn_error_set(error, SYN_ERR_CONFLICT,
                             "%s names an interface in the space; pick another name",
                             syn_quote(rival->name).text);
    }
    if (rival) {
        syn_error what;
        syn_error_set(&what, SYN_OK, "its name or id now belongs to %s %s",
                      type->is_interface ? "the interface" : "another type,",
                      syn_quote(type->name).text);
        return refuse(error, &(syn_diff_place){.type = rival, .type_id = rival->type_id}, what.text,
                      "restore the typeId, or leave a reserved stub at the old one");
    }
    if (old && !old->replicate && type->replicate && !offer->loosens) {
        return syn_error_set(error, SYN_ERR_CONFLICT,
                             "%s has \"replicate\": false in the space; to have peers share its "
                             "components from now on, publish it with --loosen",
                             syn_quote(old->name).text);
    }
    return type->is_interface ? SYN_OK : judge_access(revision, offer, type->type_id, error);
}

/* Merging. */

/* Gives `type` lists of its own, with room for the properties and the stubs of `other`. */
static syn_property *make_room(syn_revision *revision, syn_type *type, const syn_type *other,
                               uint32_t **out_keys) {
    syn_arena *arena = &revision->arena;
    syn_property *properties = syn_arena_allocate(
        arena, (size_t)type->property_count + other->property_count, sizeof *properties);
    *out_keys = syn_arena_allocate(
        arena, (size_t)type->reserved_key_count + other->reserved_key_count, sizeof **out_keys);
    if (arena->failed) {
        return NULL;
    }
    for (uint32_t index = 0; index < type->property_count; index++) {
        properties[index] = type->properties[index];
    }
    for (uint32_t index = 0; index < type->reserved_key_count; index++) {
        (*out_keys)[index] = type->reserved_keys[index];
    }
    type->properties = properties;
    type->reserved_keys = *out_keys;
    return properties;
}

static bool has_key(const syn_type *type, uint32_t key) {
    return syn_schema_property(type, key) || syn_schema_reserves_key(type, key);
}

/* Adds to the former names of what is now called `name` those of its last version, the latest last.
 */
static void keep_names(syn_revision *revision, syn_former_names *names, syn_text name,
                       syn_text old_name, syn_former_names old) {
    const syn_former_names lists[] = {old, *names, {&old_name, 1}};
    syn_text *items =
        syn_arena_allocate(&revision->arena, (size_t)names->count + old.count + 1, sizeof *items);
    syn_former_names kept = {items, 0};
    for (size_t list = 0; items && list < SYN_COUNT_OF(lists); list++) {
        for (uint32_t index = 0; index < lists[list].count; index++) {
            syn_text former = lists[list].items[index];
            if (former.length > 0 && !syn_text_equal(former, name) &&
                !syn_has_former_name(kept, former)) {
                items[kept.count++] = former;
            }
        }
    }
    if (kept.count > SYN_MAX_FORMER_NAMES) {
        kept = (syn_former_names){items + kept.count - SYN_MAX_FORMER_NAMES, SYN_MAX_FORMER_NAMES};
    }
    *names = kept;
}

static syn_type merge(syn_revision *revision, const syn_type *old, const syn_type *offered) {
    syn_type type = *offered;
    uint32_t *keys = NULL;
    syn_property *properties = make_room(revision, &type, old, &keys);
    type.id = type.id.length > 0 ? type.id : old->id;
    syn_type_set_access(&type, syn_inherit_access(syn_type_access(offered), syn_type_access(old)));
    if (!type.built_in) {
        keep_names(revision, &type.former_names, type.name, old->name, old->former_names);
    }
    for (uint32_t index = 0; properties && index < old->property_count; index++) {
        const syn_property *kept = &old->properties[index];
        const syn_property *now = syn_schema_property(offered, kept->key);
        if (now) {
            keep_names(revision, &properties[now - offered->properties].former_names, now->name,
                       kept->name, kept->former_names);
        } else if (!has_key(offered, kept->key)) {
            properties[type.property_count++] = *kept;
        }
    }
    for (uint32_t index = 0; properties && index < old->reserved_key_count; index++) {
        if (!has_key(offered, old->reserved_keys[index])) {
            keys[type.reserved_key_count++] = old->reserved_keys[index];
        }
    }
    return type;
}

static void publish_type(syn_revision *revision, const syn_offer *offer, const syn_type *type) {
    const syn_type *old = current_of(revision, type);
    syn_error refusal;
    bool is_taken = judge(revision, offer, type, &refusal) == SYN_OK;
    if (is_taken) {
        put_type(revision, old, old && !type->is_interface ? merge(revision, old, type) : *type);
    }
    offer->judged(offer->self, type, type->type_id, is_taken ? NULL : &refusal);
}

static void put_stub(syn_revision *revision, syn_stub stub) {
    const syn_stub *old = syn_schema_stub(revision->current, stub.type_id);
    revision->has_changes = true;
    if (!old) {
        revision->arena.failed |= !SYN_PUSH(revision->stubs, stub);
    } else if (!revision->arena.failed) {
        revision->stubs.items[old - revision->current->stubs] = stub;
    }
}

static void publish_stub(syn_revision *revision, const syn_offer *offer, syn_type_id type_id) {
    const syn_type *old = syn_schema_type(revision->current, type_id);
    syn_error refusal;
    bool is_taken = judge_access(revision, offer, type_id, &refusal) == SYN_OK;
    if (is_taken && old) {
        put_type(revision, old, (syn_type){0});
    }
    if (is_taken) {
        put_stub(revision, (syn_stub){type_id, next_access(revision, offer->engine, type_id)});
    }
    offer->judged(offer->self, NULL, type_id, is_taken ? NULL : &refusal);
}

static bool is_wanted(const syn_offer *offer, const syn_type *type, syn_type_id type_id) {
    return !offer->wants || offer->wants(offer->self, type, type_id);
}

/* New types go last, since a stub or a renaming may free the names that they take. */
void syn_revision_publish(syn_revision *revision, const syn_offer *offer) {
    const syn_engine *engine = offer->engine;
    for (uint32_t index = 0; index < engine->stub_count; index++) {
        if (is_wanted(offer, NULL, engine->stubs[index].type_id)) {
            publish_stub(revision, offer, engine->stubs[index].type_id);
        }
    }
    for (int pass = 0; pass < 2; pass++) {
        for (const syn_type *type = engine->types; type < engine->types + engine->type_count;
             type++) {
            bool is_new = current_of(revision, type) == NULL;
            if (type->declared && is_new == pass && is_wanted(offer, type, type->type_id)) {
                publish_type(revision, offer, type);
            }
        }
    }
}

/* Adding. */

static syn_type *find_interface(const syn_revision *revision, syn_text name) {
    for (uint32_t index = 0; index < revision->types.count; index++) {
        syn_type *type = &revision->types.items[index];
        if (type->is_interface && syn_text_equal(type->name, name)) {
            return type;
        }
    }
    return NULL;
}

/* A former name is taken too, since stored scripts may still use it. */
static bool is_name_free(const syn_revision *revision, const syn_type *type) {
    const syn_type *holder = syn_schema_type_named(revision->current, type->name);
    return (!holder || syn_yields_name(holder, type->name)) &&
           !syn_schema_type_named(revision->current, type->id);
}

static bool may_add_to(const syn_revision *revision, const syn_engine *engine, const syn_type *old,
                       const syn_type *type) {
    syn_type_record wanted = record_of(type, NULL);
    syn_type_record held;
    if (!old) {
        return !clashes_with_data(revision, &wanted, &held) && is_name_free(revision, type) &&
               !syn_schema_reserves_type(revision->current, type->type_id);
    }
    held = record_of(old, NULL);
    return !syn_type_records_clash(&wanted, &held) &&
           !syn_diff_is_another_type(revision->current, engine, old, type);
}

static void add_interface(syn_revision *revision, const syn_type *interface) {
    if (is_name_free(revision, interface) && !find_interface(revision, interface->name)) {
        put_type(revision, NULL, *interface);
    }
}

static void add_type(syn_revision *revision, const syn_engine *engine, const syn_type *type,
                     bool with_stubs) {
    const syn_type *old = current_of(revision, type);
    if (!may_add_to(revision, engine, old, type)) {
        return;
    }
    syn_type next = old ? *old : *type;
    uint32_t old_count = old ? old->property_count : 0;
    uint32_t *keys = NULL;
    next.declared = true;
    next.property_count = old_count;
    syn_property *properties = make_room(revision, &next, type, &keys);
    for (uint32_t index = 0; properties && index < type->property_count; index++) {
        const syn_property *property = &type->properties[index];
        syn_type_record wanted = record_of(type, property);
        syn_type_record held;
        bool is_taken =
            old && (has_key(old, property->key) || syn_schema_property_named(old, property->name));
        if (!is_taken && !clashes_with_data(revision, &wanted, &held)) {
            properties[next.property_count++] = *property;
        }
    }
    for (uint32_t index = 0; with_stubs && old && properties && index < type->reserved_key_count;
         index++) {
        if (!has_key(old, type->reserved_keys[index])) {
            keys[next.reserved_key_count++] = type->reserved_keys[index];
        }
    }
    if (!old || next.property_count > old_count ||
        next.reserved_key_count > old->reserved_key_count) {
        put_type(revision, old, next);
    }
    for (uint32_t index = 0; !old && index < type->interface_count; index++) {
        add_interface(revision, type->interfaces[index]);
    }
}

void syn_revision_add(syn_revision *revision, const syn_engine *engine, const syn_type *type) {
    add_type(revision, engine, type, false);
}

void syn_revision_add_all(syn_revision *revision, const syn_engine *engine) {
    for (const syn_type *type = engine->types; type < engine->types + engine->type_count; type++) {
        if (type->declared && type->is_interface) {
            add_interface(revision, type);
        } else if (type->declared) {
            add_type(revision, engine, type, true);
        }
    }
    for (uint32_t index = 0; index < engine->stub_count; index++) {
        syn_stub stub = engine->stubs[index];
        if (!syn_schema_type(revision->current, stub.type_id) &&
            !syn_schema_reserves_type(revision->current, stub.type_id)) {
            put_stub(revision, stub);
        }
    }
}

/* Dropping. */

static void drop_key(syn_revision *revision, const syn_type *old, uint32_t key) {
    syn_type type = *old;
    uint32_t *keys = NULL;
    type.property_count = type.reserved_key_count = 0;
    syn_property *properties = make_room(revision, &type, old, &keys);
    for (uint32_t index = 0; properties && index < old->property_count; index++) {
        if (old->properties[index].key != key) {
            properties[type.property_count++] = old->properties[index];
        }
    }
    for (uint32_t index = 0; properties && index < old->reserved_key_count; index++) {
        if (old->reserved_keys[index] != key) {
            keys[type.reserved_key_count++] = old->reserved_keys[index];
        }
    }
    put_type(revision, old, type);
}

void syn_revision_drop(syn_revision *revision, syn_type_id type_id, uint32_t key) {
    const syn_type *old = syn_schema_type(revision->current, type_id);
    if (old && key == SYN_WHOLE_TYPE) {
        put_type(revision, old, (syn_type){0});
    } else if (old) {
        drop_key(revision, old, key);
    }
    for (uint32_t index = 0; key == SYN_WHOLE_TYPE && index < revision->stubs.count; index++) {
        if (revision->stubs.items[index].type_id == type_id) {
            revision->stubs.items[index] = revision->stubs.items[--revision->stubs.count];
            revision->has_changes = true;
        }
    }
}

/* Finishing. */

/* A type that was kept, or taken in part, may no longer be what an interface asks for. */
static void settle_interfaces(syn_revision *revision, syn_type *type) {
    const syn_type **kept =
        syn_arena_allocate(&revision->arena, type->interface_count, sizeof(syn_type *));
    uint32_t count = 0;
    uint32_t *keys = NULL;
    syn_property *properties = make_room(revision, type, &(syn_type){0}, &keys);
    if (properties) {
        syn_type_set_properties(type, properties, type->property_count, &revision->arena);
    }
    for (uint32_t index = 0; !revision->arena.failed && index < type->interface_count; index++) {
        const syn_type *interface = find_interface(revision, type->interfaces[index]->name);
        if (syn_schema_satisfies(type, interface)) {
            kept[count++] = interface;
        }
    }
    type->interfaces = kept;
    type->interface_count = count;
}

static void write_document(syn_revision *revision, syn_buffer *out) {
    syn_type *types = revision->types.items;
    for (syn_type *type = types; type < types + revision->types.count; type++) {
        if (type->declared && type->interface_count > 0) {
            settle_interfaces(revision, type);
        }
    }
    if (!revision->arena.failed) {
        syn_export_declared(&(syn_engine){.types = types,
                                          .type_count = revision->types.count,
                                          .stubs = revision->stubs.items,
                                          .stub_count = revision->stubs.count},
                            out);
    }
}

static bool is_same_schema(const syn_engine *left, const syn_engine *right) {
    syn_text left_json;
    syn_text right_json;
    return syn_engine_to_json(left, &left_json) == SYN_OK &&
           syn_engine_to_json(right, &right_json) == SYN_OK &&
           syn_text_equal(left_json, right_json);
}

syn_status syn_revision_finish(syn_revision *revision, syn_engine **out_next, syn_error *error) {
    *out_next = NULL;
    syn_buffer document = {0};
    syn_status status = SYN_OK;
    if (revision->has_changes && !revision->arena.failed) {
        write_document(revision, &document);
    }
    if (revision->arena.failed || document.failed) {
        status = syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    } else if (revision->has_changes) {
        status = syn_read_schema(syn_buffer_text(&document), "the space's next schema", false,
                                 out_next, error);
    }
    if (*out_next && is_same_schema(*out_next, revision->current)) {
        syn_engine_destroy(*out_next);
        *out_next = NULL;
    }
    syn_buffer_free(&document);
    syn_revision_abandon(revision);
    return status;
}
