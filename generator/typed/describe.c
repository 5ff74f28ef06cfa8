/* The sentences of documentation comments, which are the same in every language. */
#include <inttypes.h>

#include "schema/validate.h"
#include "writer.h"

const char *gen_type_label(gen_writer *writer, const syn_type *type) {
    return type->name.length > 0 ? type->name.data
                                 : gen_format(writer, "type %" PRIu64, type->type_id);
}

const char *gen_property_label(gen_writer *writer, const syn_property *property) {
    return property->name.length > 0 ? property->name.data
                                     : gen_format(writer, "key %u", property->key);
}

const char *gen_describe_type(gen_writer *writer, const syn_type *type) {
    syn_buffer text = {0};
    if (!gen_is_blank(type->description)) {
        syn_buffer_format(&text, "%s\n", type->description.data);
    } else if (type->name.length > 0) {
        syn_buffer_format(&text, "The %s %s. ", type->name.data,
                          type->is_interface ? "interface" : "component");
    } else {
        syn_buffer_format(&text, "The component with typeId %" PRIu64 ". ", type->type_id);
    }
    for (uint32_t index = 0; index < type->interface_count; index++) {
        syn_buffer_format(&text, "%s%s%s", index == 0 ? "Implements " : "",
                          type->interfaces[index]->name.data,
                          index + 1 < type->interface_count ? ", " : ". ");
    }
    if (type->read.is_restricted) {
        syn_buffer_format(&text, "Only %s may read it. ",
                          syn_describe_access_rule(&type->read).text);
    }
    if (type->write.is_restricted) {
        syn_buffer_format(&text, "Only %s may write it. ",
                          syn_describe_access_rule(&type->write).text);
    }
    if (!type->replicate) {
        syn_buffer_append_string(&text, "It is not replicated.");
    }
    return gen_keep(writer, &text);
}

static void put_default(syn_buffer *text, const syn_property *property) {
    const syn_value *value = &property->default_value;
    for (uint32_t index = 0; index < property->option_count; index++) {
        const syn_option *option = &property->options[index];
        if (option->name.length > 0 && syn_values_match(&option->value, value)) {
            syn_buffer_format(text, "The default is %s.", option->name.data);
            return;
        }
    }
    bool is_empty = syn_is_blob_type(value->type) && value->as.text.length == 0;
    syn_buffer_format(text, "The default is %s.",
                      is_empty ? "empty" : syn_describe_value(value).text);
}

const char *gen_describe_property(gen_writer *writer, const syn_type *type,
                                  const syn_property *property) {
    static const char *const formats[] = {[SYN_FORMAT_NONE] = "",
                                          [SYN_FORMAT_COLOR] = "A color. ",
                                          [SYN_FORMAT_QUATERNION] = "A quaternion, xyzw. ",
                                          [SYN_FORMAT_URI] = "A URI. ",
                                          [SYN_FORMAT_ENTITY] = "The id of an entity. ",
                                          [SYN_FORMAT_AUDIENCE] =
                                              "An audience: all, owner, server or group:NAME. "};
    syn_buffer text = {0};
    if (!gen_is_blank(property->description)) {
        syn_buffer_format(&text, "%s\n", property->description.data);
    } else if (type->is_interface) {
        syn_buffer_format(&text, "The implementer's %s.", property->name.data);
    }
    bool has_rule = property->format || property->max_bytes || property->minimum.type;
    if (has_rule && syn_is_list_type(property->type)) {
        syn_buffer_append_string(&text, "Each item: ");
    }
    syn_buffer_append_string(&text, formats[property->format]);
    if (property->minimum.type != SYN_VALUE_NONE) {
        syn_buffer_format(&text, "From %s to %s. ", syn_describe_value(&property->minimum).text,
                          syn_describe_value(&property->maximum).text);
    }
    if (property->max_bytes > 0) {
        syn_buffer_format(&text, "At most %u bytes. ", property->max_bytes);
    }
    if (property->max_items > 0) {
        syn_buffer_format(&text, "At most %u items. ", property->max_items);
    }
    if (!type->is_interface) {
        put_default(&text, property);
    }
    return gen_keep(writer, &text);
}

const char *gen_describe_option(const syn_option *option, const char *fallback) {
    return gen_is_blank(option->description) ? fallback : option->description.data;
}
