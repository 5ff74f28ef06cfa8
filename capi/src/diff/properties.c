/* Changes to the properties of a component type. */
#include "base/text.h"
#include "diff/changes.h"
#include "schema/stubs.h"
#include "schema/validate.h"

static const syn_diff_rule property_added = {"property_added", SYN_DIFF_SAFE, NULL, NULL};

static const syn_diff_rule property_retired = {"property_retired", SYN_DIFF_SAFE,
                                               "only scripts and code that still use it", NULL};

static const syn_diff_rule property_removed = {
    "property_removed", SYN_DIFF_RISKY,
    "scripts and code that use it, and whoever next takes the key, unaware of the old data",
    "leave a reserved stub in its place"};

static const syn_diff_rule property_moved = {
    "property_moved", SYN_DIFF_BREAKING,
    "spaces, scenes and old clients, whose values new clients no longer see",
    "restore the key. To start afresh, leave a reserved stub at the old one"};

static const syn_diff_rule key_reused = {
    "key_reused", SYN_DIFF_BREAKING,
    "spaces, scenes and old clients, which take one property's values for the other's",
    "restore it or leave a reserved stub, and give the new property an unused key"};

static const syn_diff_rule property_retyped = {
    "property_retyped", SYN_DIFF_BREAKING,
    "new clients, which lose the property in every space and scene that has the old type",
    "leave a reserved stub at this key, and add the property under an unused one"};

static const syn_diff_rule default_changed = {
    "default_changed", SYN_DIFF_RISKY,
    "old and new clients, which start from different values and disagree where none is stored",
    "keep the default, and write the value when adding the component"};

static const syn_diff_rule loosened = {"loosened", SYN_DIFF_SAFE, NULL, NULL};

static const syn_diff_rule tightened = {
    "tightened", SYN_DIFF_RISKY,
    "new clients, which still read stored values outside it, and old ones, whose writes are "
    "refused",
    "keep the limit and narrow it in your editor, or rewrite the stored values first"};

static const syn_diff_rule option_added = {"option_added", SYN_DIFF_SAFE, NULL, NULL};

static const syn_diff_rule option_renamed = {"option_renamed", SYN_DIFF_SAFE,
                                             "only generated code that uses the old name", NULL};

static const syn_diff_rule option_removed = {
    "option_removed", SYN_DIFF_RISKY,
    "new clients, which still read it where it is stored, and old ones, whose writes are refused",
    "keep the option and hide it in your editor, or rewrite the stored values first"};

static const syn_diff_rule option_reused = {
    "option_reused", SYN_DIFF_BREAKING,
    "spaces, scenes and old clients, which hold the value and mean the old option by it",
    "keep each option's value, and give new options unused ones"};

static const syn_diff_rule format_changed = {"format_changed", SYN_DIFF_RISKY,
                                             "editors and generated code; and for entity, clones, "
                                             "which start or stop remapping the value",
                                             "check that the stored values fit the new format"};

static bool has_range(const syn_property *property) {
    return property->minimum.type != SYN_VALUE_NONE;
}

static bool is_within_range(const syn_property *property, const syn_value *value) {
    syn_property range = {.minimum = property->minimum, .maximum = property->maximum};
    range.type = property->type;
    syn_error error;
    return syn_check_rules(&range, value, &error) == SYN_OK;
}

static const syn_option *option_of_value(const syn_property *property, const syn_value *value) {
    for (uint32_t index = 0; index < property->option_count; index++) {
        if (syn_values_match(&property->options[index].value, value)) {
            return &property->options[index];
        }
    }
    return NULL;
}

/* Looks among the options called `name`, for one with `value` unless that is NULL. */
static const syn_option *option_named(const syn_property *property, syn_text name,
                                      const syn_value *value) {
    for (uint32_t index = 0; index < property->option_count; index++) {
        const syn_option *option = &property->options[index];
        if (syn_text_equal(option->name, name) &&
            (!value || syn_values_match(&option->value, value))) {
            return option;
        }
    }
    return NULL;
}

static void compare_options(syn_diff_changes *changes, syn_diff_place place,
                            const syn_property *before, const syn_property *after) {
    for (uint32_t index = 0; index < before->option_count; index++) {
        const syn_option *old = &before->options[index];
        const syn_option *kept = option_named(after, old->name, &old->value);
        const syn_option *now = option_of_value(after, &old->value);
        syn_quoted value = syn_describe_value(&old->value);
        if (kept && !syn_text_equal(kept->description, old->description)) {
            syn_diff_note(changes, &syn_diff_notes_changed, place,
                          "the notes of the option %s changed", syn_quote(old->name).text);
        } else if (!now) {
            syn_diff_note(changes, &option_removed, place, "the option %s (%s) was removed",
                          syn_quote(old->name).text, value.text);
        } else if (!kept) {
            bool swapped = option_named(after, old->name, NULL) ||
                           (option_named(before, now->name, NULL) &&
                            !option_named(before, now->name, &now->value));
            syn_diff_note(changes, swapped ? &option_reused : &option_renamed, place,
                          "the value %s was %s and is now %s", value.text,
                          syn_quote(old->name).text, syn_quote(now->name).text);
        }
    }
    for (uint32_t index = 0; index < after->option_count; index++) {
        const syn_option *now = &after->options[index];
        if (!option_of_value(before, &now->value)) {
            syn_diff_note(changes, &option_added, place, "the option %s (%s) was added",
                          syn_quote(now->name).text, syn_describe_value(&now->value).text);
        }
    }
}

/* Whether the new range or options allow all that the old ones did. Only one side has options. */
static bool allows_as_much(const syn_property *before, const syn_property *after) {
    for (uint32_t index = 0; index < before->option_count; index++) {
        if (!is_within_range(after, &before->options[index].value)) {
            return false;
        }
    }
    if (before->option_count > 0 || after->option_count > 0) {
        return after->option_count == 0;
    }
    return !has_range(after) || (has_range(before) && is_within_range(after, &before->minimum) &&
                                 is_within_range(after, &before->maximum));
}

static syn_error describe_values(const syn_property *property) {
    syn_error phrase = {0};
    if (has_range(property)) {
        syn_error_set(&phrase, SYN_OK, "%s to %s", syn_describe_value(&property->minimum).text,
                      syn_describe_value(&property->maximum).text);
    } else {
        syn_error_set(&phrase, SYN_OK, "%s", property->option_count ? "its options" : "any value");
    }
    return phrase;
}

static void compare_limits(syn_diff_changes *changes, syn_diff_place place,
                           const syn_property *before, const syn_property *after) {
    if (before->option_count > 0 && after->option_count > 0) {
        compare_options(changes, place, before, after);
    } else if (before->option_count != after->option_count ||
               !syn_values_match(&before->minimum, &after->minimum) ||
               !syn_values_match(&before->maximum, &after->maximum)) {
        syn_diff_note(changes, allows_as_much(before, after) ? &loosened : &tightened, place,
                      "it took %s, and now takes %s", describe_values(before).text,
                      describe_values(after).text);
    }
    uint32_t old_bytes = before->max_bytes ? before->max_bytes : SYN_MAX_VALUE_BYTES;
    uint32_t new_bytes = after->max_bytes ? after->max_bytes : SYN_MAX_VALUE_BYTES;
    if (old_bytes != new_bytes) {
        syn_diff_note(changes, new_bytes > old_bytes ? &loosened : &tightened, place,
                      "it took %u bytes, and now takes %u", old_bytes, new_bytes);
    }
    uint32_t old_items = before->max_items ? before->max_items : SYN_MAX_VALUE_BYTES;
    uint32_t new_items = after->max_items ? after->max_items : SYN_MAX_VALUE_BYTES;
    if (old_items != new_items) {
        syn_diff_note(changes, new_items > old_items ? &loosened : &tightened, place,
                      "it took %u items, and now takes %u", old_items, new_items);
    }
}

static void compare_versions(syn_diff_changes *changes, syn_diff_place place,
                             const syn_property *before, const syn_property *after) {
    syn_diff_compare_names(changes, place, before->name, after->name);
    syn_diff_compare_scriptable(changes, place, before->scriptable, after->scriptable);
    if (!syn_values_match(&before->default_value, &after->default_value)) {
        syn_diff_note(changes, &default_changed, place, "its default changed from %s to %s",
                      syn_describe_value(&before->default_value).text,
                      syn_describe_value(&after->default_value).text);
    }
    compare_limits(changes, place, before, after);
    if (before->format != after->format) {
        syn_diff_note(changes, &format_changed, place, "its format changed from \"%s\" to \"%s\"",
                      syn_format_word(before->format), syn_format_word(after->format));
    }
    if (!syn_text_equal(before->description, after->description) ||
        !syn_diff_same_extras(before->extras, after->extras)) {
        syn_diff_note(changes, &syn_diff_notes_changed, place, "its notes changed");
    }
}

static syn_diff_place place_of(const syn_type *type, const syn_property *property, uint32_t key) {
    return (syn_diff_place){
        .type = type, .type_id = type->type_id, .property = property, .has_key = true, .key = key};
}

/* A former name is free for another property to take. */
static const syn_property *namesake_in(const syn_type *type, syn_text name) {
    const syn_property *found = syn_schema_property_named(type, name);
    return found && syn_text_equal(found->name, name) ? found : NULL;
}

static void follow_old_property(syn_diff_changes *changes, const syn_type *before,
                                const syn_type *after, const syn_property *old) {
    const syn_property *now = syn_schema_property(after, old->key);
    const syn_property *namesake = namesake_in(after, old->name);
    syn_diff_place place = place_of(after, old, old->key);
    bool renamed = now && !syn_text_equal(now->name, old->name);
    if (renamed && (namesake || namesake_in(before, now->name) || now->type != old->type)) {
        syn_diff_note(changes, &key_reused, place, "its key now means the %s %s",
                      syn_type_word(now->type), syn_quote(now->name).text);
    } else if (now && now->type != old->type) {
        syn_diff_note(changes, &property_retyped, place, "its type changed from %s to %s",
                      syn_type_word(old->type), syn_type_word(now->type));
    } else if (now) {
        compare_versions(changes, place_of(after, now, now->key), old, now);
    } else if (syn_schema_reserves_key(after, old->key)) {
        syn_diff_note(changes, &property_retired, place, "replaced by a stub");
    } else if (namesake) {
        syn_diff_note(changes, &property_moved, place, "moved to key %u", namesake->key);
    } else {
        syn_diff_note(changes, &property_removed, place,
                      "removed without the stub {\"key\": %u, \"reserved\": true}", old->key);
    }
}

void syn_diff_compare_properties(syn_diff_changes *changes, const syn_type *before,
                                 const syn_type *after) {
    for (uint32_t index = 0; index < before->property_count; index++) {
        follow_old_property(changes, before, after, &before->properties[index]);
    }
    for (uint32_t index = 0; index < after->property_count; index++) {
        const syn_property *now = &after->properties[index];
        syn_diff_place place = place_of(after, now, now->key);
        if (syn_schema_reserves_key(before, now->key)) {
            syn_diff_note(changes, &syn_diff_stub_reused, place, "takes a reserved key");
        } else if (!syn_schema_property(before, now->key)) {
            syn_diff_note(changes, &property_added, place, "added");
        }
    }
    for (uint32_t index = 0; index < before->reserved_key_count; index++) {
        uint32_t key = before->reserved_keys[index];
        if (!syn_schema_reserves_key(after, key) && !syn_schema_property(after, key)) {
            syn_diff_note(changes, &syn_diff_stub_removed, place_of(after, NULL, key),
                          "its stub was removed");
        }
    }
    for (uint32_t index = 0; index < after->reserved_key_count; index++) {
        uint32_t key = after->reserved_keys[index];
        if (!syn_schema_reserves_key(before, key) && !syn_schema_property(before, key)) {
            syn_diff_note(changes, &syn_diff_stub_added, place_of(after, NULL, key),
                          "now reserved");
        }
    }
}
