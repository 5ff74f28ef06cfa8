#include "schema/validate.h"

#include <stdio.h>

#include "schema/list.h"

enum { LISTED_OPTIONS = 8 };

static const char *article(syn_value_type type) {
    return strchr("aeio", syn_type_word(type)[0]) ? "an" : "a";
}

SYN_NOINLINE static syn_status refuse_type(syn_value_type type, const syn_value *value,
                                           syn_error *error) {
    if (value->type == SYN_VALUE_NONE || syn_is_opaque_type(value->type)) {
        return syn_error_set(error, SYN_ERR_TYPE, "expected %s %s, but got no value", article(type),
                             syn_type_word(type));
    }
    return syn_error_set(error, SYN_ERR_TYPE, "%s is %s %s, not %s %s",
                         syn_describe_value(value).text, article(value->type),
                         syn_type_word(value->type), article(type), syn_type_word(type));
}

syn_status syn_check_string(syn_text text, const char *role, syn_error *error) {
    uint32_t offset = 0;
    const char *fault = syn_text_fault(text, &offset);
    return fault ? syn_error_set(error, SYN_ERR_VALUE, "%s%s %s (at byte %u)", role,
                                 syn_quote(text).text, fault, offset)
                 : SYN_OK;
}

SYN_NOINLINE static syn_status check_blob(const syn_value *value, syn_error *error) {
    syn_text text = value->as.text;
    if (!text.data && text.length > 0) {
        return syn_error_set(error, SYN_ERR_ARGUMENT, "the text is NULL, but its length is %u",
                             text.length);
    }
    if (text.length > SYN_MAX_VALUE_BYTES) {
        return syn_error_set(error, SYN_ERR_VALUE, "the value has %u bytes, over the limit of %d",
                             text.length, SYN_MAX_VALUE_BYTES);
    }
    const syn_blob_functions *blob = syn_descriptor_of(value->type)->blob;
    return blob->check ? blob->check(value, error) : SYN_OK;
}

SYN_NOINLINE static syn_status refuse_infinite(const syn_value *value, syn_error *error) {
    return syn_error_set(error, SYN_ERR_VALUE, "%s is not finite", syn_describe_value(value).text);
}

syn_status syn_check_type(syn_value_type type, const syn_value *value, syn_error *error) {
    if (value->type != type || type == SYN_VALUE_NONE || (uint32_t)type > SYN_MAX_VALUE_TYPE) {
        return refuse_type(type, value, error);
    }
    if (!syn_value_is_finite(value)) {
        return refuse_infinite(value, error);
    }
    return syn_is_blob_type(type) ? check_blob(value, error) : SYN_OK;
}

SYN_NOINLINE static syn_status refuse_range(const syn_property *property, const syn_value *value,
                                            syn_error *error) {
    return syn_error_set(
        error, SYN_ERR_RANGE, "%s is outside the range %s to %s", syn_describe_value(value).text,
        syn_describe_value(&property->minimum).text, syn_describe_value(&property->maximum).text);
}

SYN_NOINLINE static syn_status refuse_option(const syn_property *property, const syn_value *value,
                                             syn_error *error) {
    char list[640] = "";
    size_t used = 0;
    uint32_t index = 0;
    for (; index < property->option_count && index < LISTED_OPTIONS && used < sizeof list / 2;
         index++) {
        const syn_option *option = &property->options[index];
        syn_quoted name = syn_quote(option->name);
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s (%.*s)", index ? ", " : "",
                                 syn_describe_value(&option->value).text,
                                 (int)strlen(name.text) - 2, name.text + 1);
    }
    if (index < property->option_count) {
        (void)snprintf(list + used, sizeof list - used, " and %u more",
                       property->option_count - index);
    }
    return syn_error_set(error, SYN_ERR_OPTION, "%s is not one of the options %s",
                         syn_describe_value(value).text, list);
}

static bool in_range(const syn_property *property, const syn_value *value) {
    return property->minimum.type == SYN_VALUE_NONE ||
           !(syn_value_exceeds(&property->minimum, value) ||
             syn_value_exceeds(value, &property->maximum));
}

static syn_status check_rules(const syn_property *property, const syn_value *value,
                              syn_error *error) {
    if (!in_range(property, value)) {
        return refuse_range(property, value, error);
    }
    if (property->max_bytes > 0 && value->as.text.length > property->max_bytes) {
        return syn_error_set(error, SYN_ERR_VALUE,
                             "the value has %u bytes, over its maxBytes of %u",
                             value->as.text.length, property->max_bytes);
    }
    if (property->format == SYN_FORMAT_AUDIENCE) {
        SYN_TRY(syn_parse_audience(value->as.text, &(syn_parsed_audience){0}, error));
    }
    for (uint32_t index = 0; index < property->option_count; index++) {
        if (syn_values_match(&property->options[index].value, value)) {
            return SYN_OK;
        }
    }
    return property->option_count ? refuse_option(property, value, error) : SYN_OK;
}

SYN_NOINLINE static syn_status check_items(const syn_property *property, const syn_value *list,
                                           syn_error *error) {
    if (property->max_items > 0 && list->count > property->max_items) {
        return syn_error_set(error, SYN_ERR_VALUE, "the list has %u items, over its maxItems of %u",
                             list->count, property->max_items);
    }
    syn_value item;
    for (uint32_t index = 0, cursor = 0; syn_list_next(list, &cursor, &item) == SYN_OK; index++) {
        SYN_TRY(syn_at_item(error, index, check_rules(property, &item, error)));
    }
    return SYN_OK;
}

static inline syn_status check_definition(const syn_property *property, const syn_value *value,
                                          syn_error *error) {
    return syn_is_list_type(value->type) ? check_items(property, value, error)
                                         : check_rules(property, value, error);
}

/* A world may be made from a merged engine, so `own_rules` may be merged too. */
SYN_NOINLINE static syn_status check_merged(const syn_property *property, const syn_value *value,
                                            syn_error *error) {
    const syn_property *own = property;
    while (own && own->space_rules) {
        own = own->own_rules;
    }
    SYN_TRY(own ? check_definition(own, value, error) : SYN_OK);
    for (; property != own; property = property->own_rules) {
        syn_error reason;
        if (check_definition(property->space_rules, value, &reason) != SYN_OK) {
            return syn_error_set(error, reason.status,
                                 "%s, by the space's schema; publish a new one to change that",
                                 reason.text);
        }
    }
    return SYN_OK;
}

syn_status syn_check_rules(const syn_property *property, const syn_value *value, syn_error *error) {
    return property->space_rules ? check_merged(property, value, error)
                                 : check_definition(property, value, error);
}
