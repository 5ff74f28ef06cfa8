/* TypeScript for the npm package. Its components have their accessors already, so this is types and
 * constants, in syntax that needs only its types erased. */
#include <inttypes.h>

#include "base/text.h"
#include "ecmascript.h"
#include "names.h"

/* What the generated code names, and the globals that an import would most likely hide. */
static const char reserved_types[] =
    "Array Boolean Component Components Date Engine Entity Error Function Infinity JSON Map Math "
    "NaN Number Object Promise Record Set String Symbol URL Uint8Array World ";

/* Members of a Component in the binding, which keep their meaning. */
static const char hidden_properties[] =
    "__defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__ __proto__ constructor "
    "entity generation getProperties getProperty hasChanged hasOwnProperty invokeAction isAlive "
    "isPrototypeOf name number propertyIsEnumerable remove setProperties setProperty "
    "toLocaleString toString touch type valueOf world ";

const char *gen_member_key(gen_writer *writer, syn_text name) {
    static const char letters[] = "0123456789abcdefghijklmnopqrstuvwxyz"
                                  "ABCDEFGHIJKLMNOPQRSTUVWXYZ_$";
    bool is_bare = strspn(name.data, letters) == name.length && name.data[0] != '\0' &&
                   !(name.data[0] >= '0' && name.data[0] <= '9');
    return is_bare ? name.data : gen_quote(writer, name);
}

static void comment(gen_writer *writer, const char *text) {
    gen_comment(writer, GEN_COMMENT_JSDOC, text);
}

/* `options` is the name of their type, or NULL. */
static const char *type_of(gen_writer *writer, const syn_property *property, const char *options) {
    bool is_small = gen_spelling_of(syn_item_type(property->type))->is_integer &&
                    property->minimum.type != SYN_VALUE_NONE &&
                    !gen_needs_bigint(&property->minimum) && !gen_needs_bigint(&property->maximum);
    if (!options && !is_small) {
        return gen_spelling_of(property->type)->typescript;
    }
    return gen_format(writer, "%s%s", options ? options : "number",
                      syn_is_list_type(property->type) ? "[]" : "");
}

static void write_options(gen_writer *writer, const syn_type *type, const syn_property *property,
                          const char *name) {
    gen_scope members = {.writer = writer};
    gen_blank(writer);
    comment(writer, gen_format(writer, "The options of %s.%s.", gen_type_label(writer, type),
                               gen_property_label(writer, property)));
    gen_open(writer, "export const %s = {", name);
    for (uint32_t index = 0; index < property->option_count; index++) {
        const syn_value *value = &property->options[index].value;
        comment(writer, gen_describe_option(&property->options[index], ""));
        gen_line(
            writer, "%s: %s%s,",
            gen_claim(&members, gen_option_name(writer, property, index, GEN_PASCAL), "", index),
            gen_literal(writer, value), gen_needs_bigint(value) ? "n" : "");
    }
    gen_close(writer, "} as const;");
    gen_line(writer, "export type %s = (typeof %s)[keyof typeof %s];", name, name, name);
    gen_scope_free(&members);
}

static void write_properties(gen_writer *writer, const syn_type *type, const char *name,
                             const char **enums) {
    gen_blank(writer);
    comment(writer, gen_format(writer, "The properties of %s.", gen_type_label(writer, type)));
    gen_open(writer, "export interface %s {", name);
    for (uint32_t index = 0; index < type->property_count; index++) {
        const syn_property *property = &type->properties[index];
        const char *value_type = type_of(writer, property, enums[index]);
        if (property->name.length == 0) {
            gen_line(writer, "// Key %u has no name: use getProperty and setProperty.",
                     property->key);
        } else if (gen_is_listed(hidden_properties, property->name.data)) {
            gen_line(writer, "// Every component has a \"%s\": use getProperty and setProperty.",
                     property->name.data);
        } else {
            comment(writer, gen_describe_property(writer, type, property));
            gen_line(writer, "%s: %s;", gen_member_key(writer, property->name), value_type);
        }
    }
    gen_close(writer, "}");
}

static void write_keys(gen_writer *writer, const syn_type *type, const char *name) {
    gen_scope members = {.writer = writer};
    gen_blank(writer);
    comment(writer, gen_format(writer, "The keys of %s.", gen_type_label(writer, type)));
    gen_open(writer, "export const %s = {", name);
    for (uint32_t index = 0; index < type->property_count; index++) {
        const syn_property *property = &type->properties[index];
        const char *member = gen_property_name(writer, property, GEN_CAMEL);
        gen_line(writer, "%s: %u,", gen_claim(&members, member, "", property->key), property->key);
    }
    gen_close(writer, "} as const;");
    gen_scope_free(&members);
}

/* Gives the name of the interface of its properties. */
static const char *write_type(gen_scope *scope, const syn_type *type, const char *name) {
    gen_writer *writer = scope->writer;
    const char **enums = gen_claim_enums(scope, type);
    const char *properties = gen_claim(scope, gen_format(writer, "%sProperties", name), "", 0);
    if (!enums) {
        return "";
    }
    for (uint32_t index = 0; index < type->property_count; index++) {
        if (enums[index]) {
            write_options(writer, type, &type->properties[index], enums[index]);
        }
    }
    write_properties(writer, type, properties, enums);
    if (!type->is_interface && type->property_count > 0) {
        write_keys(writer, type, gen_claim(scope, gen_format(writer, "%sKeys", name), "", 0));
    }
    gen_blank(writer);
    comment(writer, gen_describe_type(writer, type));
    gen_open(writer, "export const %s: syntity.%s<%s> = {", name,
             type->is_interface ? "TypedInterface" : "TypedComponent", properties);
    if (type->is_interface) {
        gen_line(writer, "interface: %s,", gen_quote(writer, type->name));
    } else {
        gen_line(writer, "typeId: %" PRIu64 ",", type->type_id);
    }
    gen_close(writer, "};");
    gen_line(writer, "export type %s = syntity.Component & %s;", name, properties);
    return properties;
}

/* The package declares the built-ins itself. */
static void write_names(gen_writer *writer, const char **properties) {
    gen_open(writer, "\n// A type's name in quotes gives a typed component too.\n"
                     "declare module \"syntity\" {");
    gen_open(writer, "interface Components {");
    for (uint32_t index = 0; index < writer->engine->type_count; index++) {
        const syn_type *type = &writer->engine->types[index];
        if (type->name.length > 0 && (!type->built_in || type->is_interface)) {
            gen_line(writer, "%s: %s;", gen_member_key(writer, type->name), properties[index]);
        }
    }
    gen_close(writer, "}");
    gen_close(writer, "}");
}

static void write_schemas(gen_writer *writer) {
    gen_line(writer, "\n/** What an engine needs: `Engine.create({ schemas: [schemas] })`. */\n"
                     "export const schemas: string = `");
    for (const char *json = gen_schema_json(writer); *json; json++) {
        if (*json == '\\' || *json == '`' || (json[0] == '$' && json[1] == '{')) {
            syn_buffer_append_byte(writer->code, '\\');
        }
        syn_buffer_append(writer->code, json, 1);
    }
    gen_line(writer, "`;");
}

static void write_file(gen_writer *writer) {
    const syn_engine *engine = writer->engine;
    gen_scope scope = {.writer = writer, .reserved = reserved_types};
    const char **names = gen_claim_types(&scope);
    const char **properties = syn_arena_allocate(&writer->arena, engine->type_count, sizeof *names);
    gen_line(writer, "// " GEN_MARK "\n\nimport type * as syntity from \"syntity\";");
    if (names && properties) {
        for (uint32_t index = 0; index < engine->type_count; index++) {
            properties[index] = write_type(&scope, &engine->types[index], names[index]);
        }
        write_names(writer, properties);
    }
    write_schemas(writer);
    gen_scope_free(&scope);
}

const gen_language gen_typescript = {.name = "typescript",
                                     .default_name = "components",
                                     .extension = ".ts",
                                     .indent = "  ",
                                     .write = write_file};
