#include "scene/names.h"

#include <inttypes.h>

#include "base/hash.h"
#include "scene/scan.h"

/* The table maps a scope and the hash of a name to a number. A key's scope is its typeId. */
#define SCOPE_OF_TYPES UINT64_MAX

static const uint64_t *find(const syn_table *names, uint64_t scope, syn_text name) {
    return syn_table_find(names, scope, syn_hash_text(name, names->seed));
}

static void add(syn_json *json, syn_table *names, uint64_t scope, syn_text name, uint64_t number) {
    if (find(names, scope, name)) {
        syn_json_fail(json, json->start, "%s is listed twice; keep one", syn_quote(name).text);
    } else if (!syn_table_put(names, scope, syn_hash_text(name, names->seed), number)) {
        syn_json_fail_memory(json);
    }
}

typedef struct listed_name {
    syn_text name;
    uint32_t key;
} listed_name;

/* An entry's typeId may come last, so its names wait here. */
typedef struct listing {
    SYN_ARRAY(listed_name) keys;
    syn_arena texts;
} listing;

static void read_keys(syn_json *json, listing *waiting) {
    syn_scan_kind(json, SYN_JSON_OBJECT, "an object from names to keys");
    while (syn_json_more(json)) {
        listed_name entry = {syn_arena_copy(&waiting->texts, json->name),
                             (uint32_t)syn_scan_unsigned(json, UINT16_MAX)};
        if (!SYN_PUSH(waiting->keys, entry)) {
            syn_json_fail_memory(json);
        }
    }
}

static void warn_if_moved(syn_world *world, const syn_type *type, listed_name entry) {
    const syn_property *now = type ? syn_schema_property_named(type, entry.name) : NULL;
    if (now && now->key != entry.key) {
        syn_error warning;
        syn_error_set(&warning, SYN_OK,
                      "%s of %s is key %u in the scene and key %u in the schema; values go by key",
                      syn_quote(entry.name).text, syn_quote(type->name).text, entry.key, now->key);
        syn_log(world, SYN_LOG_WARNING, syn_text_of(warning.text));
    }
}

/* The component type that a name beside `type_id` stands for, or NULL. */
static const syn_type *type_named(const syn_engine *engine, syn_text name, syn_type_id type_id) {
    const syn_type *named = syn_schema_type_named(engine, name);
    bool yields = named && named->type_id != type_id && syn_yields_name(named, name);
    return named && !named->is_interface && !yields ? named : NULL;
}

void syn_scene_warn_of_moved_names(syn_world *world, const syn_type *definition) {
    const syn_type *named = type_named(world->engine, definition->name, definition->type_id);
    if (named && named->type_id != definition->type_id) {
        syn_error warning;
        syn_error_set(&warning, SYN_OK,
                      "%s is typeId %" PRIu64 " in the scene and typeId %" PRIu64
                      " in the schema; components go by typeId",
                      syn_quote(definition->name).text, definition->type_id, named->type_id);
        syn_log(world, SYN_LOG_WARNING, syn_text_of(warning.text));
    }
    const syn_type *type = syn_schema_type(world->engine, definition->type_id);
    for (uint32_t index = 0; index < definition->property_count; index++) {
        const syn_property *property = &definition->properties[index];
        warn_if_moved(world, type, (listed_name){property->name, property->key});
    }
}

static void read_entry(syn_world *world, syn_json *json, syn_table *names, listing *waiting) {
    enum { TYPE_ID, NAME, KEYS };
    static const char *const known[] = {"typeId", "name", "keys"};
    syn_members members = syn_scan_object(json, "a type", known, SYN_COUNT_OF(known), 1);
    syn_type_id type_id = 0;
    syn_text name = {0};
    waiting->keys.count = 0;
    while (syn_scan_member(json, &members)) {
        if (members.current == TYPE_ID) {
            type_id = syn_scan_unsigned(json, SYN_MAX_TYPE_ID);
        } else if (members.current == NAME) {
            name = syn_arena_copy(&waiting->texts, syn_scan_name(json));
        } else {
            read_keys(json, waiting);
        }
    }
    if (waiting->texts.failed) {
        syn_json_fail_memory(json);
    }
    if (name.length > 0) {
        add(json, names, SCOPE_OF_TYPES, name, type_id);
    }
    for (uint32_t index = 0; index < waiting->keys.count && !json->error.status; index++) {
        listed_name entry = waiting->keys.items[index];
        add(json, names, type_id, entry.name, entry.key);
        warn_if_moved(world, syn_schema_type(world->engine, type_id), entry);
    }
}

void syn_scene_read_names(syn_world *world, syn_json *json, syn_table *names) {
    listing waiting = {0};
    syn_scan_kind(json, SYN_JSON_ARRAY, "an array of types");
    while (syn_json_more(json)) {
        read_entry(world, json, names, &waiting);
    }
    syn_free(waiting.keys.items);
    syn_arena_free(&waiting.texts);
}

/* `named` is the number that the name stands for, and `proper` the name that the number has in the
 * schema. Either is NULL if there is none. */
static syn_status judge(const char *member, uint64_t number, syn_text name, const uint64_t *named,
                        const syn_text *proper, syn_error *error) {
    if (named ? *named == number : !proper) {
        return SYN_OK;
    }
    if (named) {
        return syn_error_set(error, SYN_ERR_SCENE,
                             "%s is %s %" PRIu64 ", but stands beside %s %" PRIu64
                             "; correct the one that is wrong",
                             syn_quote(name).text, member, *named, member, number);
    }
    return syn_error_set(error, SYN_ERR_SCENE,
                         "%s %" PRIu64
                         " is %s, but stands beside %s; correct the one that is wrong",
                         member, number, syn_quote(*proper).text, syn_quote(name).text);
}

syn_status syn_scene_check_type_name(const syn_table *names, const syn_engine *engine,
                                     syn_type_id type_id, syn_text name, syn_error *error) {
    const uint64_t *listed = find(names, SCOPE_OF_TYPES, name);
    if (listed) {
        return judge("typeId", type_id, name, listed, NULL, error);
    }
    const syn_type *named = type_named(engine, name, type_id);
    const syn_type *numbered = syn_schema_type(engine, type_id);
    return judge("typeId", type_id, name, named ? &named->type_id : NULL,
                 numbered ? &numbered->name : NULL, error);
}

syn_status syn_scene_check_key_name(const syn_table *names, const syn_type *type,
                                    syn_type_id type_id, uint32_t key, syn_text name,
                                    syn_error *error) {
    const uint64_t *listed = find(names, type_id, name);
    if (listed || !type) {
        return judge("key", key, name, listed, NULL, error);
    }
    const syn_property *named = syn_schema_property_named(type, name);
    const syn_property *numbered = syn_schema_property(type, key);
    uint64_t named_key = named ? named->key : 0;
    return judge("key", key, name, named ? &named_key : NULL, numbered ? &numbered->name : NULL,
                 error);
}
