#include "schema/registry.h"

#include <inttypes.h>

#include "schema/evolve.h"
#include "schema/validate.h"

void syn_registry_free(syn_registry *registry) {
    syn_free(registry->types.items);
    syn_free(registry->stubs.items);
    syn_table_free(&registry->stub_indexes);
}

static const char *origin_of(const syn_schema_reader *reader, const syn_source *source) {
    if (source == reader->source) {
        return "this document";
    }
    return source->name.length ? source->name.data : "another document";
}

static syn_registered *find_type_id(const syn_registry *registry, syn_type_id type_id) {
    for (uint32_t index = 0; index < registry->types.count; index++) {
        syn_registered *entry = registry->types.items[index];
        if (!entry->type.is_interface && entry->type.type_id == type_id) {
            return entry;
        }
    }
    return NULL;
}

static syn_registered_stub *find_stub(const syn_registry *registry, syn_type_id type_id) {
    const uint64_t *index = syn_table_find(&registry->stub_indexes, 0, type_id);
    return index ? &registry->stubs.items[*index] : NULL;
}

static syn_registered *find_name(const syn_registry *registry, syn_text name) {
    for (uint32_t index = 0; name.length > 0 && index < registry->types.count; index++) {
        syn_registered *entry = registry->types.items[index];
        if ((syn_text_equal(entry->type.name, name) || syn_text_equal(entry->type.id, name)) &&
            !syn_yields_name(&entry->type, name)) {
            return entry;
        }
    }
    return NULL;
}

static bool check_name_free(const syn_registry *registry, syn_schema_reader *reader,
                            const cJSON *item, syn_text name, const syn_registered *own) {
    const syn_registered *holder = find_name(registry, name);
    if (!holder || holder == own) {
        return true;
    }
    if (holder->type.is_interface) {
        return syn_schema_reader_error(reader, item,
                                       "%s names an interface in %s; pick another name",
                                       syn_quote(name).text, origin_of(reader, holder->source));
    }
    return syn_schema_reader_error(
        reader, item, "%s already names typeId %" PRIu64 " in %s; pick another name",
        syn_quote(name).text, holder->type.type_id, origin_of(reader, holder->source));
}

/* Finds the declaration that `draft` repeats, if any. False if its id or name is another's. */
static bool claim_component(const syn_registry *registry, syn_schema_reader *reader,
                            syn_draft *draft, syn_registered **out_earlier) {
    syn_type *type = &draft->type;
    const cJSON *item = syn_tree_member(draft->item, "typeId");
    const syn_registered_stub *stub = find_stub(registry, type->type_id);
    syn_registered *holder = find_type_id(registry, type->type_id);
    /* An engine exports a built-in that has yielded its name without one. */
    bool may_yield = holder && syn_yields_name(&holder->type, holder->type.name);
    if (may_yield && type->name.length == 0) {
        type->name = holder->type.name;
    }
    bool is_free = true;
    if (stub) {
        is_free = syn_schema_reader_error(
            reader, item, "typeId %" PRIu64 " is reserved in %s; pick an unused typeId",
            type->type_id, origin_of(reader, stub->source));
    } else if (holder && (holder->source == reader->source ||
                          !syn_text_equal(holder->type.name, type->name))) {
        is_free = syn_schema_reader_error(
            reader, item, "typeId %" PRIu64 " is taken by %s in %s; pick an unused typeId",
            type->type_id, syn_quote(holder->type.name).text, origin_of(reader, holder->source));
    }
    is_free &= may_yield || check_name_free(registry, reader, syn_tree_member(draft->item, "name"),
                                            type->name, holder);
    is_free &=
        check_name_free(registry, reader, syn_tree_member(draft->item, "id"), type->id, holder);
    *out_earlier = is_free ? holder : NULL;
    return is_free;
}

static bool claim_interface(const syn_registry *registry, syn_schema_reader *reader,
                            const syn_draft *draft, syn_registered **out_earlier) {
    syn_registered *holder = find_name(registry, draft->type.name);
    bool repeats = holder && holder->type.is_interface && holder->source != reader->source;
    *out_earlier = repeats ? holder : NULL;
    return check_name_free(registry, reader, syn_tree_member(draft->item, "interface"),
                           draft->type.name, *out_earlier);
}

static void reserve(syn_registry *registry, syn_schema_reader *reader, syn_draft *draft) {
    syn_type_id type_id = draft->type.type_id;
    const uint64_t *index = syn_table_find(&registry->stub_indexes, 0, type_id);
    const syn_registered *holder = find_type_id(registry, type_id);
    if (holder) {
        syn_schema_reader_error(
            reader, syn_tree_member(draft->item, "typeId"),
            "typeId %" PRIu64 " is in use by %s in %s; remove either that or this stub", type_id,
            syn_quote(holder->type.name).text, origin_of(reader, holder->source));
    } else if (index) {
        syn_registered_stub *earlier = &registry->stubs.items[*index];
        uint32_t errors_before = reader->error_count;
        syn_evolve_access(reader, draft, earlier->stub.access, origin_of(reader, earlier->source));
        if (reader->error_count == errors_before) {
            *earlier =
                (syn_registered_stub){{type_id, syn_type_access(&draft->type)}, reader->source};
        }
    } else {
        syn_registered_stub stub = {{type_id, syn_type_access(&draft->type)}, reader->source};
        reader->scratch.failed |=
            !SYN_PUSH(registry->stubs, stub) ||
            !syn_table_put(&registry->stub_indexes, 0, type_id, registry->stubs.count - 1);
    }
}

/* By its name, or else by a former one. */
static const syn_draft_property *find_property(const syn_draft *draft, syn_text name) {
    const syn_draft_property *renamed = NULL;
    for (uint32_t index = 0; index < draft->property_count; index++) {
        const syn_draft_property *candidate = &draft->properties[index];
        if (syn_text_equal(candidate->property.name, name)) {
            return candidate;
        }
        if (syn_has_former_name(candidate->property.former_names, name) &&
            (!renamed || candidate->property.key < renamed->property.key)) {
            renamed = candidate;
        }
    }
    return renamed;
}

static void check_implementer(syn_schema_reader *reader, const syn_draft *draft, const cJSON *item,
                              const syn_type *interface) {
    for (uint32_t index = 0; index < interface->property_count; index++) {
        const syn_property *wanted = &interface->properties[index];
        const syn_draft_property *match = find_property(draft, wanted->name);
        if (!match) {
            syn_schema_reader_error(reader, item, "%s needs the %s property %s; add it",
                                    syn_quote(interface->name).text, syn_type_word(wanted->type),
                                    syn_quote(wanted->name).text);
        } else if (match->property.type && match->property.type != wanted->type) {
            syn_schema_reader_error(reader, syn_tree_member(match->item, "type"),
                                    "%s needs %s to be of type %s; change the type",
                                    syn_quote(interface->name).text, syn_quote(wanted->name).text,
                                    syn_type_word(wanted->type));
        }
    }
}

static const syn_type *find_interface(const syn_registry *registry, syn_schema_reader *reader,
                                      const cJSON *item) {
    if (!syn_read_kind(reader, item, SYN_JSON_STRING, "the name of an interface")) {
        return NULL;
    }
    syn_suggestion suggestion = {.wanted = syn_text_of(item->valuestring)};
    const syn_registered *entry = find_name(registry, suggestion.wanted);
    if (entry && entry->type.is_interface) {
        if (!entry->valid) {
            syn_schema_reader_error(reader, item, "the interface %s is invalid; mend it first",
                                    syn_quote(suggestion.wanted).text);
        }
        return entry->valid ? &entry->type : NULL;
    }
    for (uint32_t index = 0; index < registry->types.count; index++) {
        if (registry->types.items[index]->type.is_interface &&
            reader->error_count < SYN_MAX_FINDINGS) {
            syn_suggestion_offer(&suggestion, registry->types.items[index]->type.name);
        }
    }
    syn_schema_reader_error(
        reader, item, "no interface is named %s; declare it, or load the document that does%s",
        syn_quote(suggestion.wanted).text, syn_suggestion_phrase(&suggestion).text);
    return NULL;
}

static void read_implements(const syn_registry *registry, syn_schema_reader *reader,
                            syn_draft *draft, const syn_type *earlier) {
    const cJSON *list = syn_tree_member(draft->item, "implements");
    syn_type *type = &draft->type;
    if (earlier) {
        type->interfaces = earlier->interfaces;
        type->interface_count = earlier->interface_count;
    }
    if (!syn_read_kind(reader, list, SYN_JSON_ARRAY, "an array of names, as [\"Pose\"]")) {
        return;
    }
    size_t most = (size_t)cJSON_GetArraySize(list) + type->interface_count;
    const syn_type **interfaces = syn_arena_allocate(reader->kept, most, sizeof(syn_type *));
    if (!interfaces) {
        return;
    }
    for (uint32_t index = 0; index < type->interface_count; index++) {
        interfaces[index] = type->interfaces[index];
    }
    type->interfaces = interfaces;
    for (const cJSON *item = list->child; item; item = item->next) {
        const syn_type *interface = find_interface(registry, reader, item);
        if (interface && draft->has_properties && !syn_schema_matches(type, interface)) {
            check_implementer(reader, draft, item, interface);
            interfaces[type->interface_count++] = interface;
        }
    }
}

static void settle_properties(syn_schema_reader *reader, syn_draft *draft,
                              const syn_type *earlier) {
    syn_type *type = &draft->type;
    uint32_t key_count = earlier ? earlier->reserved_key_count : 0;
    uint32_t total = draft->property_count;
    syn_property *properties = syn_arena_allocate(reader->kept, total, sizeof *properties);
    uint32_t *keys = syn_arena_allocate(reader->kept, (size_t)total + key_count, sizeof *keys);
    if (!properties || !keys) {
        return;
    }
    if (key_count > 0) {
        memcpy(keys, earlier->reserved_keys, key_count * sizeof *keys);
    }
    for (uint32_t index = 0; index < total; index++) {
        if (draft->properties[index].reserved) {
            keys[key_count++] = draft->properties[index].property.key;
        } else {
            properties[type->property_count++] = draft->properties[index].property;
        }
    }
    syn_type_set_properties(type, properties, type->property_count, reader->kept);
    syn_type_set_reserved_keys(type, keys, key_count);
    if (type->property_count + type->reserved_key_count > SYN_MAX_PROPERTIES) {
        syn_schema_reader_error(
            reader, draft->item,
            "with its earlier stubs the type is over the limit of %d properties; "
            "split it",
            SYN_MAX_PROPERTIES);
    }
}

static syn_registered *add_entry(syn_registry *registry, syn_schema_reader *reader,
                                 const cJSON *item) {
    if (registry->types.count == SYN_MAX_TYPES) {
        syn_schema_reader_error(reader, item, "an engine holds at most %d types; load fewer",
                                SYN_MAX_TYPES);
        return NULL;
    }
    syn_registered *entry = syn_arena_allocate(&reader->scratch, 1, sizeof *entry);
    if (!entry || !SYN_PUSH(registry->types, entry)) {
        reader->scratch.failed = true;
        return NULL;
    }
    return entry;
}

static void register_entry(syn_registry *registry, syn_schema_reader *reader, const cJSON *item) {
    uint32_t errors_before = reader->error_count;
    syn_draft draft;
    syn_read_entry(reader, item, &draft);
    if (draft.reserved) {
        if (draft.has_identity) {
            reserve(registry, reader, &draft);
        }
        return;
    }
    syn_registered *entry = NULL;
    bool claimed = draft.has_identity &&
                   (draft.type.is_interface ? claim_interface(registry, reader, &draft, &entry)
                                            : claim_component(registry, reader, &draft, &entry));
    const syn_type *earlier = entry && entry->valid ? &entry->type : NULL;
    if (earlier) {
        syn_evolve(reader, &draft, earlier, origin_of(reader, entry->source));
    }
    if (!draft.type.is_interface) {
        read_implements(registry, reader, &draft, earlier);
    }
    if (reader->error_count == errors_before) {
        settle_properties(reader, &draft, earlier);
    }
    bool valid = reader->error_count == errors_before;
    if (claimed && !entry) {
        entry = add_entry(registry, reader, item);
    }
    if (entry && (valid || !earlier)) {
        *entry = (syn_registered){draft.type, reader->source, valid};
    }
}

void syn_registry_read(syn_registry *registry, syn_schema_reader *reader, bool interfaces) {
    const cJSON *root = reader->source->tree.root;
    const cJSON *item = cJSON_IsArray(root) ? root->child : root;
    for (; item && !syn_schema_reader_out_of_memory(reader); item = item->next) {
        if (syn_is_interface_entry(item) == interfaces) {
            register_entry(registry, reader, item);
        }
    }
}
