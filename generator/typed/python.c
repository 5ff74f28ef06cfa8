/* Python: a subclass of syntity.typed.TypedComponent for each type, and enums. */
#include <inttypes.h>

#include "names.h"

#define KEYWORDS                                                                                   \
    "False None True and as assert async await break class continue def del elif else except "     \
    "finally for from global if import in is lambda nonlocal not or pass raise return try while "  \
    "with yield "

/* With what the module names, and the built-ins that an import would most likely hide. */
static const char reserved_types[] = KEYWORDS "Ellipsis Exception SCHEMAS Warning ";

/* With the members of a Component, and the module that the class's body uses. */
static const char reserved_members[] =
    KEYWORDS "entity generation get_properties get_property has_changed invoke_action is_alive mro "
             "name number of remove set_properties set_property touch type typed world ";

/* Methods of a Component that a property of the same name hides. */
static const char hideable_members[] = "append increment remove_at require ";

static void comment(gen_writer *writer, const char *text) {
    gen_comment(writer, GEN_COMMENT_DOCSTRING, text);
}

static void write_options(gen_writer *writer, const syn_type *type, const syn_property *property,
                          const char *name) {
    const gen_spelling *spelling = gen_spelling_of(syn_item_type(property->type));
    gen_scope members = {.writer = writer};
    gen_open(writer, "\n\nclass %s(%s):", name, spelling->python_enum);
    comment(writer, gen_format(writer, "The options of %s.%s.", gen_type_label(writer, type),
                               gen_property_label(writer, property)));
    gen_blank(writer);
    for (uint32_t index = 0; index < property->option_count; index++) {
        const syn_option *option = &property->options[index];
        const char *member = gen_option_name(writer, property, index, GEN_UPPER);
        const char *value = gen_literal(writer, &option->value);
        bool needs_point = spelling->real_suffix && !strpbrk(value, ".e");
        gen_line(writer, "%s = %s%s", gen_claim(&members, member, "", index), value,
                 needs_point ? ".0" : "");
        comment(writer, gen_describe_option(option, ""));
    }
    gen_close(writer, NULL);
    gen_scope_free(&members);
}

static void write_field(gen_scope *members, const syn_type *type, const syn_property *property,
                        const char *options) {
    gen_writer *writer = members->writer;
    const char *name =
        gen_claim(members, gen_property_name(writer, property, GEN_SNAKE), "_", property->key);
    const char *which = type->is_interface ? gen_quote(writer, property->name)
                                           : gen_format(writer, "%u", property->key);
    const char *end = gen_is_listed(hideable_members, name) ? "  # type: ignore[assignment]" : "";
    if (options) {
        gen_line(writer, "\n%s = typed.Choice%s(%s, %s)%s", name,
                 syn_is_list_type(property->type) ? "List" : "", which, options, end);
    } else {
        gen_line(writer, "\n%s = typed.%s(%s)%s", name, gen_spelling_of(property->type)->python,
                 which, end);
    }
    comment(writer, gen_describe_property(writer, type, property));
}

static void write_type(gen_scope *scope, const syn_type *type, const char *name) {
    gen_writer *writer = scope->writer;
    const char **enums = gen_claim_enums(scope, type);
    if (!enums) {
        return;
    }
    for (uint32_t index = 0; index < type->property_count; index++) {
        if (enums[index]) {
            write_options(writer, type, &type->properties[index], enums[index]);
        }
    }
    gen_open(writer, "\n\nclass %s(typed.TypedComponent):", name);
    comment(writer, gen_describe_type(writer, type));
    gen_line(writer, "\n__slots__ = ()\n");
    if (type->is_interface) {
        gen_line(writer, "INTERFACE = %s", gen_quote(writer, type->name));
    } else {
        gen_line(writer, "TYPE_ID = %" PRIu64, type->type_id);
    }
    /* In a script without capitals, a field could hide the enum that a later one names. */
    gen_scope members = {.writer = writer, .reserved = reserved_members, .outer = scope};
    for (uint32_t index = 0; index < type->property_count; index++) {
        write_field(&members, type, &type->properties[index], enums[index]);
    }
    gen_scope_free(&members);
    gen_close(writer, NULL);
}

static void write_file(gen_writer *writer) {
    gen_scope scope = {.writer = writer, .reserved = reserved_types};
    const char **names = gen_claim_types(&scope);
    gen_line(writer, "# " GEN_MARK "\n"
                     "\"\"\"Typed components: `entity.add_component(Transform)`.\"\"\"\n\n"
                     "import enum\n\nfrom syntity import typed");
    for (uint32_t index = 0; names && index < writer->engine->type_count; index++) {
        write_type(&scope, &writer->engine->types[index], names[index]);
    }
    /* JSON never has three quotes in a row, and a raw string keeps its escapes. */
    gen_line(writer, "\n\n#: What an engine needs: `syntity.Engine(schemas=SCHEMAS)`.\n"
                     "SCHEMAS = r\"\"\"");
    syn_buffer_format(writer->code, "%s\"\"\"\n", gen_schema_json(writer));
    gen_scope_free(&scope);
}

const gen_language gen_python = {.name = "python",
                                 .default_name = "components",
                                 .extension = ".py",
                                 .indent = "    ",
                                 .refused_names = KEYWORDS "enum syntity ",
                                 .write = write_file};
