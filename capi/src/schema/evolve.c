#include "schema/evolve.h"

#include "schema/validate.h"

static void inherit_notes(syn_text *description, syn_text *extras, syn_text earlier_description,
                          syn_text earlier_extras) {
    if (description->length == 0) {
        *description = earlier_description;
    }
    if (syn_text_equal(*extras, SYN_NO_EXTRAS)) {
        *extras = earlier_extras;
    }
}

static bool same_options(const syn_property *left, const syn_property *right) {
    bool same = left->option_count == right->option_count;
    for (uint32_t index = 0; same && index < left->option_count; index++) {
        same = syn_text_equal(left->options[index].name, right->options[index].name) &&
               syn_values_match(&left->options[index].value, &right->options[index].value);
    }
    return same;
}

/* Gives a changed member to point at, or else the object that left it out. */
static const cJSON *place_of(const cJSON *object, const char *member) {
    const cJSON *item = syn_tree_member(object, member);
    return item ? item : object;
}

static void keep_property(syn_schema_reader *reader, syn_draft_property *draft,
                          const syn_property *earlier, const char *origin) {
    syn_property *property = &draft->property;
    property->format = property->format ? property->format : earlier->format;
    property->max_bytes = property->max_bytes ? property->max_bytes : earlier->max_bytes;
    property->max_items = property->max_items ? property->max_items : earlier->max_items;
    inherit_notes(&property->description, &property->extras, earlier->description, earlier->extras);
    if (property->former_names.count == 0) {
        property->former_names = earlier->former_names;
    }
    bool retyped = property->type != earlier->type;
    const struct {
        const char *member;
        bool kept;
    } members[] = {{"name", syn_text_equal(property->name, earlier->name)},
                   {"type", !retyped},
                   {"defaultValue",
                    retyped || syn_values_match(&property->default_value, &earlier->default_value)},
                   {"range", retyped || (syn_values_match(&property->minimum, &earlier->minimum) &&
                                         syn_values_match(&property->maximum, &earlier->maximum))},
                   {"options", retyped || same_options(property, earlier)},
                   {"scriptable", property->scriptable == earlier->scriptable},
                   {"format", property->format == earlier->format},
                   {"maxBytes", property->max_bytes == earlier->max_bytes},
                   {"maxItems", property->max_items == earlier->max_items}};
    for (size_t index = 0; index < SYN_COUNT_OF(members); index++) {
        if (!members[index].kept) {
            syn_schema_reader_error(
                reader, place_of(draft->item, members[index].member),
                "\"%s\" differs from that of the %s property %s (key %u) in %s; a type "
                "declared again may only add, so restore it, or use a new key",
                members[index].member, syn_type_word(earlier->type), syn_quote(earlier->name).text,
                earlier->key, origin);
        }
    }
}

static syn_draft_property *find_key(const syn_draft *draft, uint32_t key) {
    for (uint32_t index = 0; index < draft->property_count; index++) {
        if (draft->properties[index].has_key && draft->properties[index].property.key == key) {
            return &draft->properties[index];
        }
    }
    return NULL;
}

static void keep_properties(syn_schema_reader *reader, syn_draft *draft, const syn_type *earlier,
                            const char *origin) {
    for (uint32_t index = 0; index < earlier->property_count; index++) {
        const syn_property *property = &earlier->properties[index];
        syn_draft_property *again = find_key(draft, property->key);
        if (!again || again->reserved) {
            syn_schema_reader_error(
                reader, again ? again->item : place_of(draft->item, "properties"),
                "the property %s (key %u) of %s is left out; a type declared again "
                "may only add, so list it as it was",
                syn_quote(property->name).text, property->key, origin);
        } else if (again->valid) {
            keep_property(reader, again, property, origin);
        }
    }
    for (uint32_t index = 0; index < earlier->reserved_key_count; index++) {
        const syn_draft_property *again = find_key(draft, earlier->reserved_keys[index]);
        if (again && !again->reserved) {
            syn_schema_reader_error(reader, place_of(again->item, "key"),
                                    "key %u is reserved in %s; pick an unused key",
                                    again->property.key, origin);
        }
    }
}

/* Adding to an interface would break its implementers, so it may only be repeated. */
static void keep_interface(syn_schema_reader *reader, syn_draft *draft, const syn_type *earlier,
                           const char *origin) {
    bool same = draft->property_count == earlier->property_count;
    for (uint32_t index = 0; same && index < draft->property_count; index++) {
        syn_property *property = &draft->properties[index].property;
        const syn_property *match = syn_schema_property_named(earlier, property->name);
        same = match && match->type == property->type;
        if (same) {
            property->key = match->key;
            inherit_notes(&property->description, &property->extras, match->description,
                          match->extras);
        }
    }
    if (!same) {
        syn_schema_reader_error(
            reader, place_of(draft->item, "properties"),
            "the interface %s has other properties in %s; repeat them exactly, or "
            "give this interface another name",
            syn_quote(earlier->name).text, origin);
    }
}

static void keep_member(syn_schema_reader *reader, const syn_draft *draft, const char *member,
                        const char *value, const char *origin) {
    syn_schema_reader_error(
        reader, place_of(draft->item, member),
        "%s has \"%s\": %s in %s; a type declared again may only add, so keep that",
        syn_quote(draft->type.name).text, member, value, origin);
}

static void keep_rule(syn_schema_reader *reader, const syn_draft *draft, const char *member,
                      const syn_access_rule *rule, const syn_access_rule *earlier,
                      const char *origin) {
    if (earlier->audience_count > 0 &&
        !(syn_access_rule_covers(rule, earlier) && syn_access_rule_covers(earlier, rule))) {
        syn_schema_reader_error(
            reader, syn_tree_member(syn_tree_member(draft->item, "access"), member),
            "\"%s\" is for %s in %s; a type declared again may only add, so keep that", member,
            syn_describe_access_rule(earlier).text, origin);
    }
}

void syn_evolve_access(syn_schema_reader *reader, syn_draft *draft, syn_access_rules earlier,
                       const char *origin) {
    syn_type *type = &draft->type;
    syn_type_set_access(type, syn_inherit_access(syn_type_access(type), earlier));
    keep_rule(reader, draft, "read", &type->read, &earlier.read, origin);
    keep_rule(reader, draft, "write", &type->write, &earlier.write, origin);
}

void syn_evolve(syn_schema_reader *reader, syn_draft *draft, const syn_type *earlier,
                const char *origin) {
    syn_type *type = &draft->type;
    type->built_in = earlier->built_in;
    inherit_notes(&type->description, &type->extras, earlier->description, earlier->extras);
    if (type->former_names.count == 0) {
        type->former_names = earlier->former_names;
    }
    if (type->id.length == 0) {
        type->id = earlier->id;
    } else if (earlier->id.length > 0 && !syn_text_equal(type->id, earlier->id)) {
        keep_member(reader, draft, "id", syn_quote(earlier->id).text, origin);
    }
    if (!syn_tree_member(draft->item, "replicate")) {
        type->replicate = earlier->replicate;
    } else if (type->replicate != earlier->replicate) {
        keep_member(reader, draft, "replicate", earlier->replicate ? "true" : "false", origin);
    }
    syn_evolve_access(reader, draft, syn_type_access(earlier), origin);
    if (type->scriptable != earlier->scriptable) {
        keep_member(reader, draft, "scriptable", earlier->scriptable ? "true" : "false", origin);
    }
    if (draft->has_properties && type->is_interface) {
        keep_interface(reader, draft, earlier, origin);
    } else if (draft->has_properties) {
        keep_properties(reader, draft, earlier, origin);
    }
}
