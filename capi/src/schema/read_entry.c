/* An entry of a document: a component, a reserved stub or an interface. */
#include "base/text.h"
#include "schema/draft.h"
#include "schema/members.h"

bool syn_is_interface_entry(const cJSON *item) {
    return syn_tree_member(item, "interface") && !syn_tree_member(item, "typeId");
}

static void check_unique(syn_schema_reader *reader, const syn_draft_property *properties,
                         uint32_t last) {
    const syn_draft_property *draft = &properties[last];
    syn_text name = draft->property.name;
    bool check_key = draft->has_key;
    bool check_name = name.length > 0;
    for (const syn_draft_property *earlier = properties; earlier < draft; earlier++) {
        if (check_key && earlier->has_key && earlier->property.key == draft->property.key) {
            check_key = syn_schema_reader_error(
                reader, syn_tree_member(draft->item, "key"),
                "key %u is taken by %s; pick an unused key", draft->property.key,
                earlier->reserved ? "a reserved stub" : syn_quote(earlier->property.name).text);
        }
        if (check_name && syn_text_equal(earlier->property.name, name)) {
            check_name = syn_schema_reader_error(reader, syn_tree_member(draft->item, "name"),
                                                 "an earlier property is also named %s; rename one",
                                                 syn_quote(name).text);
        }
    }
}

static void read_properties(syn_schema_reader *reader, syn_draft *draft) {
    const cJSON *list = syn_require(reader, draft->item, "properties", "[]");
    if (!syn_read_kind(reader, list, SYN_JSON_ARRAY, "an array of properties")) {
        return;
    }
    uint32_t total = (uint32_t)cJSON_GetArraySize(list);
    if (total > SYN_MAX_PROPERTIES) {
        syn_schema_reader_error(reader, list,
                                "%u properties are over the limit of %d; split the type", total,
                                SYN_MAX_PROPERTIES);
        return;
    }
    draft->properties = syn_arena_allocate(&reader->scratch, total, sizeof *draft->properties);
    draft->has_properties = draft->properties != NULL;
    for (const cJSON *item = list->child; item && draft->properties; item = item->next) {
        syn_draft_property *property = &draft->properties[draft->property_count];
        property->item = item;
        if (draft->type.is_interface) {
            syn_read_interface_property(reader, property);
        } else {
            syn_read_property(reader, property);
        }
        check_unique(reader, draft->properties, draft->property_count++);
    }
}

static void read_id(syn_schema_reader *reader, syn_draft *draft) {
    const cJSON *item = syn_tree_member(draft->item, "id");
    if (!syn_read_name(reader, item, SYN_STYLE_ANY, &draft->type.id)) {
        return;
    }
    const char *id = draft->type.id.data;
    const char *slash = strrchr(id, '/');
    if (!slash || slash == id || !slash[1] || strpbrk(id, " \t\r\n")) {
        syn_schema_reader_error(
            reader, item,
            "%s is not a namespaced id; write a namespace, a slash and a name without "
            "spaces, as in \"com.example.audio/Distortion\"",
            syn_quote(draft->type.id).text);
        draft->type.id = syn_text_of("");
    }
}

static bool is_our_id(syn_text id) {
    return strncmp(id.data, "syntity.", strlen("syntity.")) == 0 ||
           strncmp(id.data, "syntity/", strlen("syntity/")) == 0;
}

static void read_type_id(syn_schema_reader *reader, syn_draft *draft) {
    const cJSON *item = syn_require(reader, draft->item, "typeId", "808");
    syn_type *type = &draft->type;
    draft->has_identity = syn_read_unsigned(reader, item, 0, SYN_MAX_TYPE_ID, &type->type_id);
    if (type->type_id >= SYN_FIRST_KEPT_TYPE_ID && type->type_id <= SYN_LAST_KEPT_TYPE_ID &&
        !is_our_id(type->id)) {
        draft->has_identity = syn_schema_reader_error(
            reader, item,
            "typeIds %d to %d are kept for Syntity's own components, whose \"id\" is in the "
            "syntity namespace; pick another typeId",
            SYN_FIRST_KEPT_TYPE_ID, SYN_LAST_KEPT_TYPE_ID);
    }
}

syn_former_names syn_read_former_names(syn_schema_reader *reader, const cJSON *object) {
    const cJSON *list = syn_tree_member(object, "formerNames");
    syn_former_names names = {0};
    if (!syn_read_kind(reader, list, SYN_JSON_ARRAY, "an array of names")) {
        return names;
    }
    uint32_t total = (uint32_t)cJSON_GetArraySize(list);
    if (total > SYN_MAX_FORMER_NAMES) {
        syn_schema_reader_error(reader, list,
                                "%u former names are over the limit of %d; drop the oldest", total,
                                SYN_MAX_FORMER_NAMES);
        return names;
    }
    syn_text *items = syn_arena_allocate(reader->kept, total, sizeof *items);
    names.items = items;
    for (const cJSON *item = list->child; item && items; item = item->next) {
        syn_text name;
        if (syn_read_name(reader, item, SYN_STYLE_ANY, &name) &&
            (name.length > 0 ||
             syn_schema_reader_error(reader, item, "the name is empty; remove it")) &&
            !syn_has_former_name(names, name)) {
            items[names.count++] = name;
        }
    }
    return names;
}

static void read_component(syn_schema_reader *reader, syn_draft *draft) {
    const cJSON *object = draft->item;
    syn_type *type = &draft->type;
    draft->reserved = syn_read_reserved(reader, object);
    read_id(reader, draft);
    read_type_id(reader, draft);
    syn_type_set_access(type, syn_read_access(reader, object));
    if (draft->reserved) {
        syn_check_stub_members(reader, object);
        return;
    }
    draft->has_identity &= syn_read_name(
        reader, syn_require(reader, object, "name", "\"TidePool\""), SYN_STYLE_PASCAL, &type->name);
    type->former_names = syn_read_former_names(reader, object);
    syn_read_bool(reader, syn_tree_member(object, "scriptable"), &type->scriptable);
    syn_read_bool(reader, syn_tree_member(object, "replicate"), &type->replicate);
    syn_read_text(reader, syn_tree_member(object, "description"), &type->description);
    type->extras = syn_read_extras(reader, object, SYN_IN_COMPONENT);
    read_properties(reader, draft);
}

static void read_interface(syn_schema_reader *reader, syn_draft *draft) {
    const cJSON *name = syn_tree_member(draft->item, "interface");
    syn_type *type = &draft->type;
    type->is_interface = true;
    draft->has_identity = syn_read_name(reader, name, SYN_STYLE_PASCAL, &type->name) &&
                          (type->name.length > 0 ||
                           syn_schema_reader_error(reader, name, "the name is empty; give it one"));
    syn_read_text(reader, syn_tree_member(draft->item, "description"), &type->description);
    type->extras = syn_read_extras(reader, draft->item, SYN_IN_INTERFACE);
    read_properties(reader, draft);
}

/* Another kind of file gets one error, not one for each member that a component needs. */
static bool check_is_schema(syn_schema_reader *reader, const cJSON *item) {
    if (syn_tree_member(item, "typeId") || syn_tree_member(item, "properties") ||
        syn_tree_member(item, "name") || syn_tree_member(item, "reserved")) {
        return true;
    }
    if (syn_tree_member(item, "entities")) {
        return syn_schema_reader_error(reader, item,
                                       "this is a scene, not a schema; load it into a world");
    }
    /* The cause may be a "TypeId". */
    syn_check_members(reader, item, SYN_IN_COMPONENT);
    return syn_schema_reader_error(
        reader, item,
        "this object has no \"typeId\", \"name\" or \"properties\"; a document "
        "is one component or a plain array of them, with no object around it");
}

void syn_read_entry(syn_schema_reader *reader, const cJSON *item, syn_draft *out_draft) {
    syn_text empty = syn_text_of("");
    *out_draft = (syn_draft){.item = item,
                             .type = {.scriptable = true,
                                      .replicate = true,
                                      .built_in = reader->source->index == 0,
                                      .declared = reader->source->index > 0,
                                      .name = empty,
                                      .id = empty,
                                      .description = empty,
                                      .extras = SYN_NO_EXTRAS}};
    if (syn_is_interface_entry(item)) {
        read_interface(reader, out_draft);
    } else if (syn_read_kind(reader, item, SYN_JSON_OBJECT,
                             "a component, as {\"typeId\": 808, \"name\": \"TidePool\", "
                             "\"properties\": []}") &&
               check_is_schema(reader, item)) {
        read_component(reader, out_draft);
    }
}
