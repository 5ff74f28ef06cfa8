/* The names and types of components, for plug-ins in C and in Rust. */
#include <inttypes.h>

#include "base/text.h"
#include "embedded/gen_guest_header.h"
#include "names.h"

static void comment(gen_writer *writer, const char *text) {
    gen_comment(writer, GEN_COMMENT_C, text);
}

/* Whether both languages take it between quotes as it is. */
static bool is_plain(syn_text name) {
    bool is_plain = name.length > 0;
    for (uint32_t index = 0; is_plain && index < name.length; index++) {
        char letter = name.data[index];
        is_plain = letter >= ' ' && letter <= '~' && !strchr("\"\\?", letter);
    }
    return is_plain;
}

/* An interface has no number that could stand for its name. */
static bool is_visible_type(const syn_type *type) {
    return type->scriptable && (!type->is_interface || is_plain(type->name));
}

static bool is_text(const syn_property *property) {
    return property->type == SYN_VALUE_STRING;
}

static bool is_visible(const syn_type *type, const syn_property *property) {
    return property->scriptable &&
           (syn_packed_size(property->type) > 0 || (is_text(property) && !type->is_interface));
}

static const char *type_text(gen_writer *writer, const syn_type *type) {
    return is_plain(type->name) ? type->name.data : gen_format(writer, "%" PRIu64, type->type_id);
}

static const char *property_text(gen_writer *writer, const syn_type *type,
                                 const syn_property *property) {
    return is_plain(property->name) && !strchr(property->name.data, '.')
               ? gen_format(writer, "%s.%s", type_text(writer, type), property->name.data)
               : gen_format(writer, "%s.%u", type_text(writer, type), property->key);
}

static const char *in_case(gen_writer *writer, const char *word, gen_case style) {
    return gen_type_name(writer, &(syn_type){.name = syn_text_of(word)}, style);
}

static uint64_t number_of(const syn_type *type) {
    return type->is_interface ? 0 : type->type_id;
}

static const char *claim(gen_scope *scope, const char *owner, const char *part, uint64_t number) {
    return gen_claim(scope, gen_format(scope->writer, "%s_%s", owner, part), "", number);
}

static void write_c_function(gen_scope *scope, const char *owner, const syn_property *property,
                             const char *verb, const char *parameters, const char *call) {
    gen_writer *writer = scope->writer;
    const char *part =
        gen_format(writer, "%s_%s", verb, gen_property_name(writer, property, GEN_SNAKE));
    gen_line(writer, "static inline void %s(\n\t%s) {\n\t%s;\n}",
             claim(scope, owner, part, property->key), parameters, call);
}

static void write_c_property(gen_scope *scope, const char *owner, const syn_type *type,
                             const syn_property *property) {
    gen_writer *writer = scope->writer;
    const char *word = syn_type_word(property->type);
    const char *named =
        gen_format(writer, "\"%s\", SYN_GUEST_%s", property_text(writer, type, property),
                   in_case(writer, word, GEN_UPPER));
    gen_blank(writer);
    comment(writer, gen_describe_property(writer, type, property));
    if (is_text(property)) {
        write_c_function(
            scope, owner, property, "set", "syn_guest_entity entity, const char *value",
            gen_format(writer, "syn_guest_set(entity, %s, value, syn_guest_length(value))", named));
        return;
    }
    write_c_function(
        scope, owner, property, "read",
        gen_format(writer, "syn_guest_query query, syn_guest_%s *out_values, uint32_t count", word),
        gen_format(writer, "syn_guest_read(query, %s, out_values, count)", named));
    write_c_function(scope, owner, property, "write",
                     gen_format(writer,
                                "syn_guest_query query, const syn_guest_%s *values, uint32_t count",
                                word),
                     gen_format(writer, "syn_guest_write(query, %s, values, count)", named));
    if (!type->is_interface) {
        write_c_function(
            scope, owner, property, "set",
            gen_format(writer, "syn_guest_entity entity, syn_guest_%s value", word),
            gen_format(writer, "syn_guest_set(entity, %s, &value, sizeof value)", named));
    }
}

static void write_c_type(gen_scope *scope, const syn_type *type) {
    gen_writer *writer = scope->writer;
    const char *owner = claim(scope, in_case(writer, writer->name_space, GEN_SNAKE),
                              gen_type_name(writer, type, GEN_SNAKE), number_of(type));
    const char *constant = claim(scope, in_case(writer, writer->name_space, GEN_UPPER),
                                 gen_type_name(writer, type, GEN_UPPER), number_of(type));
    gen_blank(writer);
    comment(writer, gen_describe_type(writer, type));
    gen_line(writer, "#define %s \"%s\"", constant, type_text(writer, type));
    for (uint32_t index = 0; index < type->property_count; index++) {
        if (is_visible(type, &type->properties[index])) {
            write_c_property(scope, owner, type, &type->properties[index]);
        }
    }
}

static void write_rust_type(gen_scope *scope, const syn_type *type) {
    gen_writer *writer = scope->writer;
    gen_scope members = {.writer = writer, .reserved = "NAME "};
    gen_blank(writer);
    comment(writer, gen_describe_type(writer, type));
    gen_open(writer, "pub mod %s {",
             gen_claim(scope, gen_type_name(writer, type, GEN_SNAKE), "_", number_of(type)));
    gen_line(writer, "use ::syntity_guest::*;\n\npub const NAME: &str = \"%s\";",
             type_text(writer, type));
    for (uint32_t index = 0; index < type->property_count; index++) {
        const syn_property *property = &type->properties[index];
        if (is_visible(type, property)) {
            comment(writer, gen_describe_property(writer, type, property));
            gen_line(writer, "pub const %s: Property<%s> = Property::new(\"%s\");",
                     gen_claim(&members, gen_property_name(writer, property, GEN_UPPER), "_",
                               property->key),
                     is_text(property) ? "str"
                                       : in_case(writer, syn_type_word(property->type), GEN_PASCAL),
                     property_text(writer, type, property));
        }
    }
    gen_close(writer, "}");
    gen_scope_free(&members);
}

static void write_types(gen_scope *scope, void (*write_type)(gen_scope *, const syn_type *)) {
    const syn_engine *engine = scope->writer->engine;
    for (uint32_t index = 0; index < engine->type_count; index++) {
        if (is_visible_type(&engine->types[index])) {
            write_type(scope, &engine->types[index]);
        }
    }
    gen_scope_free(scope);
}

static void write_c_file(gen_writer *writer) {
    gen_scope scope = {.writer = writer};
    const char *guard =
        claim(&scope, in_case(writer, writer->name_space, GEN_UPPER), "FOR_GUEST_H", 0);
    gen_line(writer, "/* " GEN_MARK " */\n#ifndef %s\n#define %s\n", guard, guard);
    syn_buffer_append(writer->code, gen_guest_header, gen_guest_header_length);
    write_types(&scope, write_c_type);
    gen_line(writer, "\n#endif");
}

#define RUST_WORDS                                                                                 \
    "abstract as async await become box break const continue crate do dyn else enum extern "       \
    "false final fn for gen if impl in let loop macro match mod move mut override priv pub ref "   \
    "return self static struct super trait true try type typeof unsafe unsized use virtual "       \
    "where while yield "

static void write_rust_file(gen_writer *writer) {
    gen_line(writer, "// " GEN_MARK "\n#![allow(warnings)]");
    write_types(&(gen_scope){.writer = writer, .reserved = RUST_WORDS}, write_rust_type);
}

const gen_language gen_c_guest = {.name = "c-guest",
                                  .default_name = "components",
                                  .extension = ".h",
                                  .indent = "    ",
                                  .refused_names = "SYN Syn syn SYNTITY Syntity syntity ",
                                  .has_namespace = true,
                                  .write = write_c_file};

const gen_language gen_rust_guest = {.name = "rust-guest",
                                     .default_name = "components",
                                     .extension = ".rs",
                                     .indent = "    ",
                                     .refused_names = RUST_WORDS,
                                     .write = write_rust_file};
