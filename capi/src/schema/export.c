#include "schema/export.h"

#include "schema/literal.h"
#include "schema/validate.h"

static void put_text(syn_json_writer *writer, const char *name, syn_text text) {
    if (text.length > 0) {
        syn_json_put_string(syn_json_member(writer, name), text);
    }
}

static void put_if_false(syn_json_writer *writer, const char *name, bool flag) {
    if (!flag) {
        syn_json_put_bool(syn_json_member(writer, name), false);
    }
}

static void put_texts(syn_json_writer *writer, const char *name, const syn_text *texts,
                      uint32_t count) {
    if (count > 0) {
        syn_json_begin_array(syn_json_member(writer, name), SYN_JSON_INLINE);
        for (uint32_t index = 0; index < count; index++) {
            syn_json_put_string(writer, texts[index]);
        }
        syn_json_end_array(writer);
    }
}

static void put_former_names(syn_json_writer *writer, syn_former_names names) {
    put_texts(writer, "formerNames", names.items, names.count);
}

static void end_object(syn_json_writer *writer, syn_text extras) {
    if (extras.length > 2) {
        syn_json_put_raw(writer, (syn_text){extras.data + 1, extras.length - 2});
    }
    syn_json_end_object(writer);
}

static void put_rule(syn_json_writer *writer, const char *name, const syn_access_rule *rule) {
    if (rule->audience_count == 1) {
        put_text(writer, name, rule->audiences[0]);
    } else if (rule->audience_count > 1) {
        put_texts(writer, name, rule->audiences, rule->audience_count);
    }
}

/* A stated `all` stays, since publishing keeps a rule that is left out. */
static void put_access(syn_json_writer *writer, syn_access_rules access) {
    if (access.read.audience_count > 0 || access.write.audience_count > 0) {
        syn_json_begin_object(syn_json_member(writer, "access"), SYN_JSON_INLINE);
        put_rule(writer, "read", &access.read);
        put_rule(writer, "write", &access.write);
        syn_json_end_object(writer);
    }
}

static void put_stub(syn_json_writer *writer, const char *name, uint64_t number,
                     syn_access_rules access) {
    syn_json_begin_object(writer, SYN_JSON_INLINE);
    syn_json_put_int(syn_json_member(writer, name), (int64_t)number);
    syn_json_put_bool(syn_json_member(writer, "reserved"), true);
    put_access(writer, access);
    syn_json_end_object(writer);
}

static void put_type_stub(syn_json_writer *writer, const syn_stub *stub) {
    put_stub(writer, "typeId", stub->type_id, stub->access);
}

static void put_options(syn_json_writer *writer, const syn_property *property) {
    syn_json_begin_array(syn_json_member(writer, "options"), SYN_JSON_BLOCK);
    for (uint32_t index = 0; index < property->option_count; index++) {
        const syn_option *option = &property->options[index];
        syn_json_begin_object(writer, SYN_JSON_INLINE);
        syn_json_put_string(syn_json_member(writer, "name"), option->name);
        syn_json_put_value(syn_json_member(writer, "value"), &option->value);
        put_text(writer, "description", option->description);
        end_object(writer, option->extras);
    }
    syn_json_end_array(writer);
}

static void put_property(syn_json_writer *writer, const syn_property *property, bool of_interface) {
    bool is_long = property->description.length > 0 || property->option_count > 0;
    syn_json_begin_object(writer, is_long ? SYN_JSON_BLOCK : SYN_JSON_INLINE);
    if (!of_interface) {
        syn_json_put_int(syn_json_member(writer, "key"), property->key);
    }
    syn_json_put_string(syn_json_member(writer, "name"), property->name);
    put_former_names(writer, property->former_names);
    put_text(writer, "description", property->description);
    put_text(writer, "type", syn_text_of(syn_type_word(property->type)));
    put_text(writer, "format", syn_text_of(syn_format_word(property->format)));
    if (!of_interface) {
        syn_json_put_value(syn_json_member(writer, "defaultValue"), &property->default_value);
    }
    if (property->minimum.type != SYN_VALUE_NONE) {
        syn_json_begin_object(syn_json_member(writer, "range"), SYN_JSON_INLINE);
        syn_json_put_value(syn_json_member(writer, "min"), &property->minimum);
        syn_json_put_value(syn_json_member(writer, "max"), &property->maximum);
        end_object(writer, property->range_extras);
    }
    if (property->option_count > 0) {
        put_options(writer, property);
    }
    if (property->max_bytes > 0) {
        syn_json_put_int(syn_json_member(writer, "maxBytes"), property->max_bytes);
    }
    if (property->max_items > 0) {
        syn_json_put_int(syn_json_member(writer, "maxItems"), property->max_items);
    }
    put_if_false(writer, "scriptable", property->scriptable);
    end_object(writer, property->extras);
}

static void put_properties(syn_json_writer *writer, const syn_type *type) {
    syn_json_begin_array(syn_json_member(writer, "properties"), SYN_JSON_BLOCK);
    uint32_t live = 0;
    uint32_t stub = 0;
    while (live < type->property_count || stub < type->reserved_key_count) {
        if (stub == type->reserved_key_count ||
            (live < type->property_count &&
             type->properties[live].key < type->reserved_keys[stub])) {
            put_property(writer, &type->properties[live++], type->is_interface);
        } else {
            put_stub(writer, "key", type->reserved_keys[stub++], (syn_access_rules){0});
        }
    }
    syn_json_end_array(writer);
}

static void put_type(syn_json_writer *writer, const syn_type *type) {
    syn_json_begin_object(writer, SYN_JSON_BLOCK);
    if (!type->is_interface) {
        syn_json_put_int(syn_json_member(writer, "typeId"), (int64_t)type->type_id);
    }
    syn_json_put_string(syn_json_member(writer, type->is_interface ? "interface" : "name"),
                        type->name);
    put_former_names(writer, type->former_names);
    put_text(writer, "id", type->id);
    put_text(writer, "description", type->description);
    if (type->interface_count > 0) {
        syn_json_begin_array(syn_json_member(writer, "implements"), SYN_JSON_INLINE);
        for (uint32_t index = 0; index < type->interface_count; index++) {
            syn_json_put_string(writer, type->interfaces[index]->name);
        }
        syn_json_end_array(writer);
    }
    put_if_false(writer, "scriptable", type->scriptable);
    put_if_false(writer, "replicate", type->replicate);
    put_access(writer, syn_type_access(type));
    put_properties(writer, type);
    end_object(writer, type->extras);
}

void syn_export_schemas(const syn_engine *engine, syn_buffer *buffer) {
    syn_json_writer writer = {.buffer = buffer};
    syn_json_begin_array(&writer, SYN_JSON_BLOCK);
    for (uint32_t index = engine->component_type_count; index < engine->type_count; index++) {
        put_type(&writer, &engine->types[index]);
    }
    uint32_t live = 0;
    uint32_t stub = 0;
    while (live < engine->component_type_count || stub < engine->stub_count) {
        if (stub == engine->stub_count ||
            (live < engine->component_type_count &&
             engine->types[live].type_id < engine->stubs[stub].type_id)) {
            put_type(&writer, &engine->types[live++]);
        } else {
            put_type_stub(&writer, &engine->stubs[stub++]);
        }
    }
    syn_json_end_array(&writer);
    syn_buffer_append_byte(buffer, '\n');
}

void syn_export_declared(const syn_engine *engine, syn_buffer *buffer) {
    syn_json_writer writer = {.buffer = buffer};
    syn_json_begin_array(&writer, SYN_JSON_INLINE);
    for (uint32_t index = 0; index < engine->type_count; index++) {
        if (engine->types[index].declared) {
            put_type(&writer, &engine->types[index]);
        }
    }
    for (uint32_t index = 0; index < engine->stub_count; index++) {
        put_type_stub(&writer, &engine->stubs[index]);
    }
    syn_json_end_array(&writer);
}

void syn_export_type(const syn_type *type, syn_buffer *buffer) {
    syn_json_writer writer = {.buffer = buffer};
    syn_json_begin_array(&writer, SYN_JSON_INLINE);
    for (uint32_t index = 0; index < type->interface_count; index++) {
        if (!type->interfaces[index]->built_in) {
            put_type(&writer, type->interfaces[index]);
        }
    }
    put_type(&writer, type);
    syn_json_end_array(&writer);
}
