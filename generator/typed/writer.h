/* What the back ends write with: indented lines, comments and literals.
 *
 * Strings that these functions give live as long as the writer. Running out of memory gives empty
 * ones, and is noticed once, at the end.
 */
#ifndef SYN_TYPED_WRITER_H
#define SYN_TYPED_WRITER_H

#include "schema/schema.h"
#include "spellings.h"
#include "typed.h"

struct gen_writer {
    const gen_language *language;
    const syn_engine *engine;
    const char *name_space;
    syn_buffer *code;
    uint32_t depth;
    syn_arena arena;
};

typedef enum gen_comment_style {
    GEN_COMMENT_C,
    GEN_COMMENT_JSDOC,
    GEN_COMMENT_XML,
    GEN_COMMENT_DOCSTRING
} gen_comment_style;

SYN_PRINTF(2) const char *gen_format(gen_writer *writer, const char *format, ...);

/** Moves the contents of `buffer` into the writer, and frees it. */
const char *gen_keep(gen_writer *writer, syn_buffer *buffer);

/** Writes one or more lines, each at the present depth. A tab that starts one indents it more. */
SYN_PRINTF(2) void gen_line(gen_writer *writer, const char *format, ...);

/** Like gen_line, and indents what follows. */
SYN_PRINTF(2) void gen_open(gen_writer *writer, const char *format, ...);

/** Ends the indentation, and writes `line` unless it is NULL. */
void gen_close(gen_writer *writer, const char *line);

void gen_blank(gen_writer *writer);

/** Whether a comment of this text would say nothing. */
bool gen_is_blank(syn_text text);

/** Writes any text as a documentation comment, wrapped. Writes nothing for empty text. */
void gen_comment(gen_writer *writer, gen_comment_style style, const char *text);

/** A string literal that C#, Python and TypeScript read alike. */
const char *gen_quote(gen_writer *writer, syn_text text);

/** A literal of an option's value, as Python and TypeScript read it from a property. */
const char *gen_literal(gen_writer *writer, const syn_value *value);

/** The schemas that the documents brought, as JSON with nothing invisible in it. */
const char *gen_schema_json(gen_writer *writer);

/* Documentation, as plain text. */

const char *gen_describe_type(gen_writer *writer, const syn_type *type);

const char *gen_describe_property(gen_writer *writer, const syn_type *type,
                                  const syn_property *property);

/** `fallback` stands in for a missing description. */
const char *gen_describe_option(const syn_option *option, const char *fallback);

/** The name of a type or a property for a sentence, even if it has none. */
const char *gen_type_label(gen_writer *writer, const syn_type *type);

const char *gen_property_label(gen_writer *writer, const syn_property *property);

#endif
