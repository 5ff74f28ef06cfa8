/* A property object: its type, default, range, options and format. */
#include "schema/draft.h"
#include "schema/members.h"
#include "schema/validate.h"

const char *syn_format_word(syn_format format) {
    static const char *const words[] = {"", "color", "quaternion", "uri", "entity", "audience"};
    return words[format];
}

static const char *example_of(syn_value_type type) {
    return syn_descriptor_of(type)->example;
}

static void read_type(syn_schema_reader *reader, const cJSON *object, syn_property *property) {
    const cJSON *item = syn_require(reader, object, "type", "\"float\"");
    syn_error error;
    if (syn_read_kind(reader, item, SYN_JSON_STRING, "the name of a type, such as \"float\"") &&
        syn_type_from_word(syn_text_of(item->valuestring), &property->type, &error) != SYN_OK) {
        syn_schema_reader_error(reader, item, "%s", error.text);
    }
}

static bool check_applies(syn_schema_reader *reader, const cJSON *item,
                          const syn_property *property, uint32_t rule) {
    return item &&
           ((syn_descriptor_of(syn_item_type(property->type))->takes & rule) ||
            syn_schema_reader_error(
                reader, item, "\"%s\" is for %s only, not %s; remove it or change the type",
                item->string, syn_list_types(rule, " and ").text, syn_type_word(property->type)));
}

static void read_range(syn_schema_reader *reader, const cJSON *item, syn_property *property) {
    if (!check_applies(reader, item, property, SYN_TAKES_RANGE) ||
        !syn_read_kind(reader, item, SYN_JSON_OBJECT, "a range, as {\"min\": 0, \"max\": 1}")) {
        return;
    }
    property->range_extras = syn_read_extras(reader, item, SYN_IN_RANGE);
    syn_value_type type = syn_item_type(property->type);
    syn_value minimum;
    syn_value maximum;
    bool has_minimum =
        syn_read_value(reader, syn_require(reader, item, "min", "0"), type, &minimum);
    bool has_maximum =
        syn_read_value(reader, syn_require(reader, item, "max", "1"), type, &maximum);
    if (!has_minimum || !has_maximum) {
        return;
    }
    if (syn_value_exceeds(&minimum, &maximum)) {
        syn_schema_reader_error(reader, item, "min %s is above max %s, so no value fits; swap them",
                                syn_describe_value(&minimum).text,
                                syn_describe_value(&maximum).text);
        return;
    }
    property->minimum = minimum;
    property->maximum = maximum;
}

static bool read_option(syn_schema_reader *reader, const cJSON *item, const syn_property *property,
                        syn_option *option) {
    if (!syn_read_kind(reader, item, SYN_JSON_OBJECT,
                       "an option, as {\"name\": \"Low\", \"value\": 0}")) {
        return false;
    }
    uint32_t errors_before = reader->error_count;
    syn_read_name(reader, syn_require(reader, item, "name", "\"Low\""), SYN_STYLE_ANY,
                  &option->name);
    syn_read_text(reader, syn_tree_member(item, "description"), &option->description);
    option->extras = syn_read_extras(reader, item, SYN_IN_OPTION);
    syn_value_type type = syn_item_type(property->type);
    const cJSON *value = syn_require(reader, item, "value", example_of(type));
    syn_error error;
    if (syn_read_value(reader, value, type, &option->value) &&
        syn_check_rules(&(syn_property){.max_bytes = property->max_bytes}, &option->value,
                        &error) != SYN_OK) {
        syn_schema_reader_error(reader, value, "%s; shorten it or raise maxBytes", error.text);
    }
    return reader->error_count == errors_before;
}

static void warn_if_repeated(syn_schema_reader *reader, const cJSON *item,
                             const syn_option *options, uint32_t last) {
    for (uint32_t index = 0; index < last; index++) {
        bool same_name = syn_text_equal(options[index].name, options[last].name);
        if (same_name || syn_values_match(&options[index].value, &options[last].value)) {
            syn_schema_reader_warning(
                reader, item, "the earlier option %s has the same %s; change one",
                syn_quote(options[index].name).text, same_name ? "name" : "value");
            return;
        }
    }
}

static void read_options(syn_schema_reader *reader, const cJSON *item, syn_property *property) {
    if (!check_applies(reader, item, property, SYN_TAKES_OPTIONS) ||
        !syn_read_kind(reader, item, SYN_JSON_ARRAY, "an array of options")) {
        return;
    }
    uint32_t total = (uint32_t)cJSON_GetArraySize(item);
    if (total == 0 || total > SYN_MAX_OPTIONS) {
        syn_schema_reader_error(reader, item,
                                "there are %u options; list 1 to %d, or remove \"options\"", total,
                                SYN_MAX_OPTIONS);
        return;
    }
    syn_option *options = syn_arena_allocate(reader->kept, total, sizeof *options);
    uint32_t count = 0;
    for (const cJSON *child = item->child; child && options; child = child->next) {
        if (read_option(reader, child, property, &options[count])) {
            warn_if_repeated(reader, child, options, count++);
        }
    }
    if (count == total) {
        property->options = options;
        property->option_count = count;
    }
}

static void read_format(syn_schema_reader *reader, const cJSON *item, syn_property *property) {
    if (!syn_read_kind(reader, item, SYN_JSON_STRING, "the name of a format, such as \"color\"")) {
        return;
    }
    syn_suggestion suggestion = {.wanted = syn_text_of(item->valuestring)};
    for (syn_format format = SYN_FORMAT_COLOR; format <= SYN_FORMAT_AUDIENCE; format++) {
        syn_suggestion_offer(&suggestion, syn_text_of(syn_format_word(format)));
        if (strcmp(item->valuestring, syn_format_word(format)) == 0) {
            property->format = format;
        }
    }
    uint32_t rule = SYN_TAKES_FORMAT(property->format);
    if (property->format == SYN_FORMAT_NONE) {
        syn_schema_reader_error(
            reader, item, "%s is not a format; use color, quaternion, uri, entity or audience%s",
            syn_quote(suggestion.wanted).text, syn_suggestion_phrase(&suggestion).text);
    } else if (!(syn_descriptor_of(syn_item_type(property->type))->takes & rule)) {
        syn_schema_reader_error(
            reader, item, "the format %s is for %s only, not %s; remove it or change the type",
            item->valuestring, syn_list_types(rule, " and ").text, syn_type_word(property->type));
    }
}

static void read_constraints(syn_schema_reader *reader, const cJSON *object,
                             syn_property *property) {
    const cJSON *max_bytes = syn_tree_member(object, "maxBytes");
    const cJSON *range = syn_tree_member(object, "range");
    const cJSON *options = syn_tree_member(object, "options");
    uint64_t limit = 0;
    if (check_applies(reader, max_bytes, property, SYN_TAKES_MAX_BYTES) &&
        syn_read_unsigned(reader, max_bytes, 1, SYN_MAX_VALUE_BYTES, &limit)) {
        property->max_bytes = (uint32_t)limit;
    }
    if (syn_is_list_type(property->type) &&
        syn_read_unsigned(reader, syn_tree_member(object, "maxItems"), 1, SYN_MAX_VALUE_BYTES,
                          &limit)) {
        property->max_items = (uint32_t)limit;
    }
    read_format(reader, syn_tree_member(object, "format"), property);
    read_range(reader, range, property);
    read_options(reader, options, property);
    if (range && options) {
        syn_schema_reader_error(reader, options,
                                "\"range\" and \"options\" exclude each other; keep one");
    }
}

static void read_default(syn_schema_reader *reader, const cJSON *item, syn_property *property) {
    syn_error error;
    if (syn_read_value(reader, item, property->type, &property->default_value) &&
        syn_check_rules(property, &property->default_value, &error) != SYN_OK) {
        syn_schema_reader_error(reader, item,
                                "invalid \"defaultValue\": %s; change the default or the rule",
                                error.text);
    }
}

static bool begin_property(syn_schema_reader *reader, syn_draft_property *draft) {
    syn_text empty = syn_text_of("");
    draft->property = (syn_property){.scriptable = true,
                                     .name = empty,
                                     .description = empty,
                                     .extras = SYN_NO_EXTRAS,
                                     .range_extras = SYN_NO_EXTRAS};
    return syn_read_kind(reader, draft->item, SYN_JSON_OBJECT, "an object for each property");
}

static void read_heading(syn_schema_reader *reader, const cJSON *object, syn_level level,
                         syn_property *property) {
    syn_read_name(reader, syn_require(reader, object, "name", "\"depth\""), SYN_STYLE_CAMEL,
                  &property->name);
    syn_read_text(reader, syn_tree_member(object, "description"), &property->description);
    read_type(reader, object, property);
    if (level == SYN_IN_PROPERTY && syn_is_list_type(property->type)) {
        level = (syn_level)(level | SYN_IN_LIST_PROPERTY);
    }
    property->extras = syn_read_extras(reader, object, level);
}

void syn_read_property(syn_schema_reader *reader, syn_draft_property *draft) {
    const cJSON *object = draft->item;
    syn_property *property = &draft->property;
    uint32_t errors_before = reader->error_count;
    if (!begin_property(reader, draft)) {
        return;
    }
    uint64_t key = 0;
    draft->has_key =
        syn_read_unsigned(reader, syn_require(reader, object, "key", "0"), 0, SYN_MAX_KEY, &key);
    property->key = (uint32_t)key;
    draft->reserved = syn_read_reserved(reader, object);
    if (!draft->reserved) {
        read_heading(reader, object, SYN_IN_PROPERTY, property);
        property->former_names = syn_read_former_names(reader, object);
        syn_read_bool(reader, syn_tree_member(object, "scriptable"), &property->scriptable);
        const cJSON *value =
            syn_require(reader, object, "defaultValue", example_of(property->type));
        if (property->type != SYN_VALUE_NONE) {
            read_constraints(reader, object, property);
            read_default(reader, value, property);
        }
    }
    draft->valid = reader->error_count == errors_before;
}

void syn_read_interface_property(syn_schema_reader *reader, syn_draft_property *draft) {
    uint32_t errors_before = reader->error_count;
    if (!begin_property(reader, draft)) {
        return;
    }
    read_heading(reader, draft->item, SYN_IN_INTERFACE_PROPERTY, &draft->property);
    const cJSON *name = syn_tree_member(draft->item, "name");
    if (cJSON_IsString(name) && !name->valuestring[0]) {
        syn_schema_reader_error(reader, name,
                                "implementers are matched by name, so give this one a name");
    }
    draft->property.key = syn_tree_node_of(draft->item)->position;
    draft->has_key = true;
    draft->valid = reader->error_count == errors_before;
}
