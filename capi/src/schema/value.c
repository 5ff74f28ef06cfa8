/* Naming and describing values. */
#include <stdio.h>

#include "base/number.h"
#include "schema/validate.h"

const char *syn_type_word(syn_value_type type) {
    return syn_descriptor_of(type)->name;
}

syn_quoted syn_describe_value_type(uint32_t type) {
    syn_quoted quoted;
    if (syn_is_opaque_type((syn_value_type)type)) {
        (void)snprintf(quoted.text, sizeof quoted.text, "type %u of a later version", type);
    } else {
        (void)snprintf(quoted.text, sizeof quoted.text, "%s", syn_type_word((syn_value_type)type));
    }
    return quoted;
}

void syn_value_type_name(syn_value_type type, syn_text *out_name) {
    if (out_name) {
        *out_name = syn_text_of(syn_type_word(type));
    }
}

static void add(syn_quoted *quoted, const char *text) {
    size_t used = strlen(quoted->text);
    (void)snprintf(quoted->text + used, sizeof quoted->text - used, "%s", text);
}

syn_quoted syn_describe_double(double number) {
    syn_quoted quoted = {""};
    add(&quoted, syn_number_from_double(number).text);
    return quoted;
}

syn_quoted syn_list_types(uint32_t takes, const char *last) {
    syn_quoted list = {""};
    const char *waiting = "";
    for (syn_value_type type = syn_next_type(SYN_VALUE_NONE); type; type = syn_next_type(type)) {
        if (!syn_is_list_type(type) && (syn_descriptor_of(type)->takes & takes) == takes) {
            add(&list, list.text[0] ? ", " : "");
            add(&list, waiting);
            waiting = syn_type_word(type);
        }
    }
    add(&list, list.text[0] ? last : "");
    add(&list, waiting);
    return list;
}

syn_quoted syn_describe_value(const syn_value *value) {
    const syn_value_descriptor *descriptor = syn_descriptor_of(value->type);
    if (descriptor->blob && descriptor->blob->describe) {
        return descriptor->blob->describe(value);
    }
    syn_quoted quoted = {""};
    if (!descriptor->spell_lane) {
        add(&quoted, "no value");
        return quoted;
    }
    bool is_vector = descriptor->lane_count > 1;
    add(&quoted, is_vector ? "[" : "");
    for (uint32_t lane = 0; lane < descriptor->lane_count; lane++) {
        add(&quoted, lane ? ", " : "");
        add(&quoted, descriptor->spell_lane(value, lane).text);
    }
    add(&quoted, is_vector ? "]" : "");
    return quoted;
}
