#include "syntity/reflection.h"

#include "base/text.h"
#include "schema/schema.h"
#include "schema/value_types.h"
#include "syntity/change.h"

static syn_status find_type(const syn_engine *engine, syn_type_id type_id,
                            const syn_type **out_type) {
    if (!engine) {
        return SYN_ERR_ARGUMENT;
    }
    *out_type = syn_schema_type(engine, type_id);
    return *out_type ? SYN_OK : SYN_ERR_NOT_FOUND;
}

static syn_status give(void *theirs, const void *ours, size_t our_size) {
    return syn_sized_write(theirs, ours, our_size) ? SYN_OK : SYN_ERR_ARGUMENT;
}

uint32_t syn_engine_get_type_count(const syn_engine *engine) {
    return engine ? engine->type_count : 0;
}

syn_status syn_engine_get_type_at(const syn_engine *engine, uint32_t index,
                                  syn_type_id *out_type_id) {
    if (!engine || !out_type_id) {
        return SYN_ERR_ARGUMENT;
    }
    if (index >= engine->type_count) {
        return SYN_DONE;
    }
    *out_type_id = engine->types[index].type_id;
    return SYN_OK;
}

syn_status syn_engine_find_type(const syn_engine *engine, const char *name, uint32_t name_length,
                                syn_type_id *out_type_id) {
    if (!engine || (!name && name_length) || !out_type_id) {
        return SYN_ERR_ARGUMENT;
    }
    const syn_type *type = syn_schema_type_named(engine, (syn_text){name, name_length});
    if (!type) {
        return SYN_ERR_NOT_FOUND;
    }
    *out_type_id = type->type_id;
    return SYN_OK;
}

syn_status syn_engine_get_type(const syn_engine *engine, syn_type_id type_id,
                               syn_type_info *out_type) {
    const syn_type *type = NULL;
    SYN_TRY(find_type(engine, type_id, &type));
    const syn_type_info info = {.property_count = type->property_count,
                                .type_id = type->type_id,
                                .interface_count = type->interface_count,
                                .is_interface = type->is_interface,
                                .scriptable = type->scriptable,
                                .replicate = type->replicate,
                                .built_in = type->built_in,
                                .name = type->name,
                                .id = type->id,
                                .description = type->description,
                                .extras = type->extras};
    return give(out_type, &info, sizeof info);
}

syn_status syn_engine_get_property_at(const syn_engine *engine, syn_type_id type_id, uint32_t index,
                                      syn_property_info *out_property) {
    const syn_type *type = NULL;
    SYN_TRY(find_type(engine, type_id, &type));
    if (index >= type->property_count) {
        return SYN_DONE;
    }
    const syn_property *property = &type->properties[index];
    const syn_value_descriptor *descriptor = syn_descriptor_of(property->type);
    const syn_value_descriptor *item = syn_descriptor_of(syn_item_type(property->type));
    const syn_property_info info = {.key = property->key,
                                    .type = property->type,
                                    .option_count = property->option_count,
                                    .max_bytes = property->max_bytes,
                                    .scriptable = property->scriptable,
                                    .default_value = property->default_value,
                                    .minimum = property->minimum,
                                    .maximum = property->maximum,
                                    .name = property->name,
                                    .description = property->description,
                                    .format = syn_text_of(syn_format_word(property->format)),
                                    .extras = property->extras,
                                    .element_type = item->element,
                                    .lane_count = item->lane_count,
                                    .packed_size = descriptor->packed_size,
                                    .max_items = property->max_items,
                                    .item_type = descriptor->item};
    return give(out_property, &info, sizeof info);
}

syn_status syn_engine_get_option_at(const syn_engine *engine, syn_type_id type_id, uint32_t key,
                                    uint32_t index, syn_option_info *out_option) {
    const syn_type *type = NULL;
    SYN_TRY(find_type(engine, type_id, &type));
    const syn_property *property = syn_schema_property(type, key);
    if (!property) {
        return SYN_ERR_NOT_FOUND;
    }
    if (index >= property->option_count) {
        return SYN_DONE;
    }
    const syn_option *option = &property->options[index];
    const syn_option_info info = {.value = option->value,
                                  .name = option->name,
                                  .description = option->description,
                                  .extras = option->extras};
    return give(out_option, &info, sizeof info);
}

syn_status syn_engine_get_interface_at(const syn_engine *engine, syn_type_id type_id,
                                       uint32_t index, syn_type_id *out_type_id) {
    const syn_type *type = NULL;
    SYN_TRY(find_type(engine, type_id, &type));
    if (!out_type_id) {
        return SYN_ERR_ARGUMENT;
    }
    if (index >= type->interface_count) {
        return SYN_DONE;
    }
    *out_type_id = type->interfaces[index]->type_id;
    return SYN_OK;
}

syn_status syn_engine_get_former_name_at(const syn_engine *engine, syn_type_id type_id,
                                         uint32_t key, uint32_t index, syn_text *out_name) {
    const syn_type *type = NULL;
    SYN_TRY(find_type(engine, type_id, &type));
    const syn_property *property = syn_schema_property(type, key);
    if (!out_name || (!property && key != SYN_ANY_KEY)) {
        return out_name ? SYN_ERR_NOT_FOUND : SYN_ERR_ARGUMENT;
    }
    syn_former_names names = property ? property->former_names : type->former_names;
    for (uint32_t place = 0; place < names.count; place++) {
        syn_text name = names.items[place];
        bool answers = property ? syn_schema_property_named(type, name) == property
                                : syn_schema_type_named(engine, name) == type;
        if (answers && index-- == 0) {
            *out_name = name;
            return SYN_OK;
        }
    }
    return SYN_DONE;
}

static syn_status give_audience(const syn_access_rule *rule, uint32_t index, syn_text *out_name) {
    if (!out_name) {
        return SYN_ERR_ARGUMENT;
    }
    if (index > 0 && index >= rule->audience_count) {
        return SYN_DONE;
    }
    *out_name = rule->audience_count > 0 ? rule->audiences[index] : syn_text_of("all");
    return SYN_OK;
}

syn_status syn_engine_get_read_audience_at(const syn_engine *engine, syn_type_id type_id,
                                           uint32_t index, syn_text *out_name) {
    const syn_type *type = NULL;
    SYN_TRY(find_type(engine, type_id, &type));
    return give_audience(&type->read, index, out_name);
}

syn_status syn_engine_get_write_audience_at(const syn_engine *engine, syn_type_id type_id,
                                            uint32_t index, syn_text *out_name) {
    const syn_type *type = NULL;
    SYN_TRY(find_type(engine, type_id, &type));
    return give_audience(&type->write, index, out_name);
}
