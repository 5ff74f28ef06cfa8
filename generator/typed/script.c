/* Declarations for entity scripts: script-api.d.ts, and the types that scripts can see. */
#include "base/text.h"
#include "ecmascript.h"
#include "embedded/gen_script_api.h"
#include "names.h"

/* Members of a component in a script, which a property of the same name hides. */
static const char hideable_members[] =
    "append entity id increment invokeAction isAlive name remove removeAt require "
    "subscribeToPropertyChange toJSON type unsubscribeFromPropertyChange ";

static void comment(gen_writer *writer, const char *text) {
    gen_comment(writer, GEN_COMMENT_JSDOC, text);
}

static bool is_visible(const syn_property *property) {
    return property->scriptable && property->name.length > 0;
}

static bool is_visible_type(const syn_type *type) {
    return type->scriptable && type->name.length > 0;
}

static bool has_getter(const syn_type *type) {
    for (uint32_t index = 0; index < type->property_count; index++) {
        if (is_visible(&type->properties[index])) {
            return is_visible_type(type) && !type->is_interface;
        }
    }
    return false;
}

static const char *type_of(gen_writer *writer, const syn_property *property) {
    const gen_spelling *spelling = gen_spelling_of(property->type);
    /* A script has no enum to take a float's exact digits from, and would write 0.1. */
    if (property->option_count == 0 || syn_float_count(syn_item_type(property->type)) > 0) {
        return spelling->script;
    }
    syn_buffer choices = {0};
    for (uint32_t index = 0; index < property->option_count; index++) {
        const syn_value *value = &property->options[index].value;
        if (!gen_needs_bigint(value)) {
            syn_buffer_format(&choices, "%s%s", choices.length > 0 ? " | " : "",
                              gen_literal(writer, value));
        }
    }
    const char *text = gen_keep(writer, &choices);
    text = text[0] ? text : "never";
    return syn_is_list_type(property->type) ? gen_format(writer, "(%s)[]", text) : text;
}

static void write_property(gen_writer *writer, const syn_type *type, const syn_property *property) {
    syn_buffer text = {0};
    syn_buffer_append_string(&text, gen_describe_property(writer, type, property));
    for (uint32_t index = 0; index < property->option_count; index++) {
        const syn_option *option = &property->options[index];
        syn_buffer_format(&text, "\n- %s: %s. %s", gen_literal(writer, &option->value),
                          option->name.data, gen_describe_option(option, ""));
    }
    comment(writer, gen_keep(writer, &text));
    gen_line(writer, "%s: %s;", gen_member_key(writer, property->name), type_of(writer, property));
}

static const char *base_of(gen_writer *writer, const syn_type *type) {
    syn_buffer hidden = {0};
    for (uint32_t index = 0; index < type->property_count; index++) {
        const syn_property *property = &type->properties[index];
        if (is_visible(property) && gen_is_listed(hideable_members, property->name.data)) {
            syn_buffer_format(&hidden, "%s\"%s\"", hidden.length > 0 ? " | " : "",
                              property->name.data);
        }
    }
    const char *names = gen_keep(writer, &hidden);
    return names[0] ? gen_format(writer, "Omit<Syntity.Component, %s>", names)
                    : "Syntity.Component";
}

static void write_types(gen_writer *writer, const char **names) {
    gen_open(writer, "\n/** The types and interfaces of the schemas, as scripts see them. */\n"
                     "declare namespace Components {");
    bool is_first = true;
    for (uint32_t index = 0; index < writer->engine->type_count; index++) {
        const syn_type *type = &writer->engine->types[index];
        if (!is_visible_type(type)) {
            continue;
        }
        if (!is_first) {
            gen_blank(writer);
        }
        is_first = false;
        comment(writer, gen_describe_type(writer, type));
        gen_open(writer, "interface %s extends %s {", names[index], base_of(writer, type));
        for (uint32_t member = 0; member < type->property_count; member++) {
            if (is_visible(&type->properties[member])) {
                write_property(writer, type, &type->properties[member]);
            }
        }
        gen_close(writer, "}");
    }
    gen_close(writer, "}");
}

static void write_lookups(gen_writer *writer, const char **names) {
    const syn_engine *engine = writer->engine;
    gen_open(writer, "\ndeclare namespace Syntity {");
    gen_open(writer, "interface Types {");
    for (uint32_t index = 0; index < engine->type_count; index++) {
        const syn_type *type = &engine->types[index];
        if (is_visible_type(type)) {
            gen_line(writer, "%s: Components.%s;", gen_member_key(writer, type->name),
                     names[index]);
        }
        if (is_visible_type(type) && type->id.length > 0) {
            gen_line(writer, "%s: Components.%s;", gen_quote(writer, type->id), names[index]);
        }
    }
    gen_close(writer, "}");
    gen_open(writer, "\ninterface Entity {");
    for (uint32_t index = 0; index < engine->type_count; index++) {
        const syn_type *type = &engine->types[index];
        if (has_getter(type)) {
            const char *getter = gen_format(writer, "get%sComponents", type->name.data);
            gen_line(writer, "%s(): Components.%s[];", gen_member_key(writer, syn_text_of(getter)),
                     names[index]);
        }
    }
    gen_close(writer, "}");
    gen_close(writer, "}");
}

static void write_file(gen_writer *writer) {
    gen_scope scope = {.writer = writer, .reserved = "Omit Syntity Uint8Array "};
    const char **names = gen_claim_types(&scope);
    gen_line(writer, "// " GEN_MARK "\n");
    syn_buffer_append(writer->code, gen_script_api, gen_script_api_length);
    if (names) {
        write_types(writer, names);
        write_lookups(writer, names);
    }
    gen_scope_free(&scope);
}

const gen_language gen_script = {.name = "script",
                                 .default_name = "scripts",
                                 .extension = ".d.ts",
                                 .indent = "  ",
                                 .write = write_file};
