/* One header for C11 and C++: constants, and inline functions over a struct for each type. */
#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "names.h"

/* Compilers need take no string literal of more than 4,095 bytes. */
enum { PIECE_BYTES = 1000, LINE_WIDTH = 100 };

/* C has one scope, so every identifier starts with the namespace and is claimed here. */
typedef struct header {
    gen_writer *writer;
    gen_scope scope;
    const char *lower_prefix;
    const char *upper_prefix;
    const char **structs;   /**< By the index of the type. */
    const char **constants; /**< Likewise. */
} header;

static void comment(gen_writer *writer, const char *text) {
    gen_comment(writer, GEN_COMMENT_C, text);
}

static const char *claim(header *self, const char *owner, const char *part, uint64_t number) {
    return gen_claim(&self->scope, gen_format(self->writer, "%s_%s", owner, part), "", number);
}

/* Bytes beyond ASCII are octal, which no compiler's idea of the source's encoding can change. */
static const char *quote(gen_writer *writer, syn_text text) {
    syn_buffer quoted = {0};
    syn_buffer_append_byte(&quoted, '"');
    for (uint32_t index = 0; index < text.length; index++) {
        uint8_t byte = (uint8_t)text.data[index];
        bool is_trigraph = byte == '?' && index > 0 && text.data[index - 1] == '?';
        if (byte == '"' || byte == '\\' || byte == '\n' || is_trigraph) {
            syn_buffer_format(&quoted, "\\%c", byte == '\n' ? 'n' : byte);
        } else if (byte < ' ' || byte > '~') {
            syn_buffer_format(&quoted, "\\%03o", byte);
        } else {
            syn_buffer_append_byte(&quoted, byte);
        }
    }
    syn_buffer_append_byte(&quoted, '"');
    return gen_keep(writer, &quoted);
}

static const char *literal(gen_writer *writer, const syn_value *value) {
    const gen_spelling *spelling = gen_spelling_of(value->type);
    if (syn_is_blob_type(value->type)) {
        return quote(writer, value->as.text);
    }
    if (spelling->is_integer) {
        return value->as.integer == INT64_MIN
                   ? "INT64_MIN"
                   : gen_format(writer, "(%sINT64_C(%" PRId64 "))",
                                value->as.integer < 0 ? "-" : "",
                                value->as.integer < 0 ? -value->as.integer : value->as.integer);
    }
    syn_digits digits = syn_descriptor_of(value->type)->spell_lane(value, 0);
    return gen_format(writer, "(%s%s%s)", digits.text, strpbrk(digits.text, ".e") ? "" : ".0",
                      spelling->real_suffix);
}

static void open_function(gen_writer *writer, const char *result, const char *name,
                          const char *parameters) {
    const char *line = gen_format(writer, "static inline %s %s(%s) {", result, name, parameters);
    if (strlen(line) <= LINE_WIDTH) {
        gen_open(writer, "%s", line);
    } else {
        gen_open(writer, "static inline %s %s(\n\t%s) {", result, name, parameters);
    }
}

static bool fits_enum(const syn_property *property) {
    bool fits = gen_spelling_of(property->type)->is_integer;
    for (uint32_t index = 0; fits && index < property->option_count; index++) {
        int64_t value = property->options[index].value.as.integer;
        fits = value > INT32_MIN && value <= INT32_MAX;
    }
    return fits;
}

/* Gives the name of the enum, or NULL if the options have to be macros. */
static const char *write_options(header *self, const syn_type *type, const syn_property *property,
                                 const char *key) {
    gen_writer *writer = self->writer;
    const char *name = NULL;
    gen_blank(writer);
    comment(writer, gen_format(writer, "The options of %s.%s.", gen_type_label(writer, type),
                               gen_property_label(writer, property)));
    if (fits_enum(property)) {
        name = claim(self, self->structs[type->index],
                     gen_property_name(writer, property, GEN_SNAKE), property->key);
        gen_open(writer, "typedef enum %s {", name);
    }
    for (uint32_t index = 0; index < property->option_count; index++) {
        const syn_option *option = &property->options[index];
        const char *member =
            claim(self, key, gen_option_name(writer, property, index, GEN_UPPER), index);
        comment(writer, gen_describe_option(option, ""));
        if (name) {
            gen_line(writer, "%s = %" PRId64 ",", member, option->value.as.integer);
        } else {
            gen_line(writer, "#define %s %s", member, literal(writer, &option->value));
        }
    }
    if (name) {
        gen_close(writer, gen_format(writer, "} %s;", name));
    }
    return name;
}

static void open_accessor(header *self, const syn_type *type, const syn_property *property,
                          const char *verb, const char *parameters) {
    gen_writer *writer = self->writer;
    const char *owner = self->structs[type->index];
    const char *part =
        gen_format(writer, "%s_%s", verb, gen_property_name(writer, property, GEN_SNAKE));
    open_function(writer, "syn_status", claim(self, owner, part, property->key),
                  gen_format(writer, "%s self, %s", owner, parameters));
}

/* `key` is NULL for an interface, whose implementers share names and not keys. */
static void write_accessor(header *self, const syn_type *type, const syn_property *property,
                           const char *key, const char *verb, gen_c_access how) {
    gen_writer *writer = self->writer;
    open_accessor(self, type, property, verb, how.parameters);
    if (key) {
        gen_line(writer, "return %s(self.world, self.handle, %s, %s);", how.function, key,
                 how.arguments);
    } else {
        gen_line(writer,
                 "uint32_t key = 0;\n"
                 "syn_status status = syn_find_property(self.world, self.handle, %s, %u, &key);\n"
                 "return status == SYN_OK ? %s(self.world, self.handle, key, %s) : status;",
                 quote(writer, property->name), property->name.length, how.function, how.arguments);
    }
    gen_close(writer, "}");
}

static void write_property(header *self, const syn_type *type, const syn_property *property,
                           const char *key) {
    gen_writer *writer = self->writer;
    const char *choice =
        property->option_count > 0 ? write_options(self, type, property, key) : NULL;
    gen_c_access setter = gen_spelling_of(property->type)->c_setter;
    gen_blank(writer);
    comment(writer, gen_describe_property(writer, type, property));
    if (choice) {
        setter.parameters = gen_format(writer, "%s value", choice);
        open_accessor(self, type, property, "get", gen_format(writer, "%s *out_value", choice));
        gen_line(writer,
                 "int64_t value = 0;\n"
                 "syn_status status = syn_get_int(self.world, self.handle, %s, &value);\n"
                 "*out_value = (%s)value;\n"
                 "return status;",
                 key, choice);
        gen_close(writer, "}");
    } else {
        write_accessor(self, type, property, key, "get", gen_spelling_of(property->type)->c_getter);
    }
    gen_blank(writer);
    write_accessor(self, type, property, key, "set", setter);
}

static void write_finder(header *self, const syn_type *type, const char *verb, const char *help,
                         const char *call) {
    gen_writer *writer = self->writer;
    const char *owner = self->structs[type->index];
    gen_blank(writer);
    comment(writer, help);
    open_function(writer, "syn_status", claim(self, owner, verb, 0),
                  gen_format(writer, "syn_world *world, syn_entity entity, %s *out_self", owner));
    gen_line(writer, "out_self->world = world;\nout_self->handle = 0;\n%s", call);
    gen_close(writer, "}");
}

static void write_finders(header *self, const syn_type *type) {
    gen_writer *writer = self->writer;
    const char *constant = self->constants[type->index];
    const char *find_help = "Gives the entity's first, whose handle is 0 if there is none.";
    if (type->is_interface) {
        write_finder(
            self, type, "find", find_help,
            gen_format(writer,
                       "syn_type_id type_id = 0;\n"
                       "syn_status status = syn_world_find_type(world, SYN_TEXT(%s), &type_id);\n"
                       "return status == SYN_OK\n"
                       "\t? syn_entity_get_component(world, entity, type_id, &out_self->handle)\n"
                       "\t: status;",
                       constant));
        return;
    }
    static const char *const adders[][2] = {
        {"add", "Adds one with its default values."},
        {"ensure", "Gives the entity's unnamed one, and adds it if there is none."}};
    for (size_t index = 0; index < SYN_COUNT_OF(adders); index++) {
        write_finder(
            self, type, adders[index][0], adders[index][1],
            gen_format(writer,
                       "return syn_component_%s(world, entity, %s, \"\", 0, &out_self->handle);",
                       adders[index][0], constant));
    }
    write_finder(
        self, type, "find", find_help,
        gen_format(writer, "return syn_entity_get_component(world, entity, %s, &out_self->handle);",
                   constant));
}

static void write_type(header *self, const syn_type *type) {
    gen_writer *writer = self->writer;
    const char *name = self->structs[type->index];
    const char *constant = self->constants[type->index];
    const char **keys =
        syn_arena_allocate(&writer->arena, (size_t)type->property_count + 1, sizeof *keys);
    if (!keys) {
        return;
    }
    gen_blank(writer);
    comment(writer, gen_describe_type(writer, type));
    gen_line(writer, "typedef struct %s {\n\tsyn_world *world;\n\tsyn_component handle;\n} %s;\n",
             name, name);
    if (type->is_interface) {
        gen_line(writer, "/** Its name. */\n#define %s %s", constant, quote(writer, type->name));
    } else {
        gen_line(writer, "/** Its typeId, and its keys. */\n#define %s UINT64_C(%" PRIu64 ")",
                 constant, type->type_id);
    }
    for (uint32_t index = 0; !type->is_interface && index < type->property_count; index++) {
        const syn_property *property = &type->properties[index];
        keys[index] =
            claim(self, constant, gen_property_name(writer, property, GEN_UPPER), property->key);
        gen_line(writer, "#define %s %u", keys[index], property->key);
    }
    write_finders(self, type);
    for (uint32_t index = 0; index < type->property_count; index++) {
        write_property(self, type, &type->properties[index], keys[index]);
    }
}

static void write_schemas(header *self, const char *name) {
    gen_writer *writer = self->writer;
    gen_line(writer, "\n/** Adds the schemas that this file was written from, for an engine. */");
    open_function(writer, "syn_status", name, "syn_documents *documents");
    gen_open(writer, "static const char *const pieces[] = {");
    const char *json = gen_schema_json(writer);
    size_t total = strlen(json);
    while (*json) {
        size_t length = 1;
        while (length < PIECE_BYTES && json[length] && json[length - 1] != '\n') {
            length++;
        }
        gen_line(writer, "%s,", quote(writer, (syn_text){json, (uint32_t)length}));
        json += length;
    }
    gen_close(writer, "};");
    gen_line(writer,
             "uint8_t *bytes = (uint8_t *)malloc(%zu);\n"
             "if (!bytes) {\n\treturn SYN_ERR_MEMORY;\n}\n"
             "uint32_t length = 0;\n"
             "for (size_t index = 0; index < sizeof pieces / sizeof *pieces; index++) {\n"
             "\tuint32_t piece_length = (uint32_t)strlen(pieces[index]);\n"
             "\tmemcpy(bytes + length, pieces[index], piece_length);\n"
             "\tlength += piece_length;\n"
             "}\n"
             "syn_status status = syn_documents_add(documents, SYN_TEXT(\"%s\"), bytes, length);\n"
             "free(bytes);\n"
             "return status;",
             total, self->lower_prefix);
    gen_close(writer, "}");
}

static const char *prefix(gen_writer *writer, gen_case style) {
    return gen_type_name(writer, &(syn_type){.name = syn_text_of(writer->name_space)}, style);
}

static void write_file(gen_writer *writer) {
    const syn_engine *engine = writer->engine;
    header self = {
        .writer = writer,
        .scope = {.writer = writer},
        .lower_prefix = prefix(writer, GEN_SNAKE),
        .upper_prefix = prefix(writer, GEN_UPPER),
        .structs = syn_arena_allocate(&writer->arena, engine->type_count, sizeof(char *)),
        .constants = syn_arena_allocate(&writer->arena, engine->type_count, sizeof(char *))};
    if (!self.structs || !self.constants) {
        return;
    }
    const char *guard = claim(&self, self.upper_prefix, "GENERATED_H", 0);
    const char *add_schemas = claim(&self, self.lower_prefix, "add_schemas", 0);
    for (uint32_t index = 0; index < engine->type_count; index++) {
        const syn_type *type = &engine->types[index];
        uint64_t number = type->is_interface ? 0 : type->type_id;
        self.structs[index] =
            claim(&self, self.lower_prefix, gen_type_name(writer, type, GEN_SNAKE), number);
        self.constants[index] =
            claim(&self, self.upper_prefix, gen_type_name(writer, type, GEN_UPPER), number);
    }
    gen_line(writer,
             "/* " GEN_MARK " */\n#ifndef %s\n#define %s\n\n"
             "#include <stdlib.h>\n\n#include <syntity/syntity.h>",
             guard, guard);
    for (uint32_t index = 0; index < engine->type_count; index++) {
        write_type(&self, &engine->types[index]);
    }
    write_schemas(&self, add_schemas);
    gen_line(writer, "\n#endif");
    gen_scope_free(&self.scope);
}

const gen_language gen_c = {.name = "c",
                            .default_name = "components",
                            .extension = ".h",
                            .indent = "    ",
                            .refused_names = "SYN Syn syn ",
                            .has_namespace = true,
                            .write = write_file};
