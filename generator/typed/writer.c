#include "writer.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/number.h"
#include "base/text.h"
#include "schema/export.h"

enum { LINE_WIDTH = 100 };

static const char *format_list(gen_writer *writer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length > 0 ? syn_arena_allocate(&writer->arena, (size_t)length + 1, 1) : NULL;
    if (!text) {
        return "";
    }
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

const char *gen_format(gen_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(writer, format, arguments);
    va_end(arguments);
    return text;
}

const char *gen_keep(gen_writer *writer, syn_buffer *buffer) {
    writer->arena.failed |= buffer->failed;
    const char *text = syn_arena_copy(&writer->arena, syn_buffer_text(buffer)).data;
    syn_buffer_free(buffer);
    return text;
}

static void put_lines(gen_writer *writer, const char *text) {
    do {
        size_t tabs = strspn(text, "\t");
        size_t length = strcspn(text, "\n");
        for (size_t level = 0; length > 0 && level < writer->depth + tabs; level++) {
            syn_buffer_append_string(writer->code, writer->language->indent);
        }
        syn_buffer_append(writer->code, text + tabs, length - tabs);
        gen_blank(writer);
        text += length;
    } while (*text++);
}

void gen_line(gen_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_lines(writer, format_list(writer, format, arguments));
    va_end(arguments);
}

void gen_open(gen_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_lines(writer, format_list(writer, format, arguments));
    va_end(arguments);
    writer->depth++;
}

void gen_close(gen_writer *writer, const char *line) {
    writer->depth--;
    if (line) {
        put_lines(writer, line);
    }
}

void gen_blank(gen_writer *writer) {
    syn_buffer_append_byte(writer->code, '\n');
}

/* Schemas hold only valid UTF-8. */
static syn_text next_character(syn_text text, uint32_t *offset, uint32_t *out_code) {
    uint32_t length = syn_utf8_decode(text, *offset, out_code);
    syn_text character = {text.data + *offset, length > 0 ? length : 1};
    *offset += character.length;
    return character;
}

static bool is_line_break(uint32_t code) {
    return code == '\n' || code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029;
}

/* Controls, and what ends a line, reorders it on screen or is no XML. */
static bool is_invisible(uint32_t code) {
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || code == 0x61C || code == 0x200E ||
           code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

bool gen_is_blank(syn_text text) {
    for (uint32_t offset = 0, code = 0; offset < text.length;) {
        next_character(text, &offset, &code);
        if (code != ' ' && !is_invisible(code)) {
            return false;
        }
    }
    return true;
}

/* What stands for a character that means something in a comment, or NULL. */
static const char *comment_escape(gen_comment_style style, uint32_t before, uint32_t code) {
    if (style == GEN_COMMENT_XML) {
        return code == '<' ? "&lt;" : code == '>' ? "&gt;" : code == '&' ? "&amp;" : NULL;
    }
    if (style == GEN_COMMENT_DOCSTRING) {
        return code == '\\' ? "\\\\" : code == '"' && before == '"' ? "\\\"" : NULL;
    }
    bool is_trigraph = style == GEN_COMMENT_C && before == '?' && code == '?';
    return before == '*' && code == '/'                ? "\\/"
           : before == '/' && code == '*'              ? "\\*"
           : is_trigraph                               ? "\\?"
           : style == GEN_COMMENT_JSDOC && code == '@' ? "\\@"
                                                       : NULL;
}

/* Leaves spaces and newlines as the only white space, and neither at an end. */
static const char *escape_comment(gen_writer *writer, gen_comment_style style, syn_text text) {
    syn_buffer escaped = {0};
    uint32_t visible_length = 0;
    for (uint32_t offset = 0, before = 0, code = 0; offset < text.length; before = code) {
        syn_text character = next_character(text, &offset, &code);
        const char *escape = comment_escape(style, before, code);
        if (code == ' ' || is_invisible(code)) {
            if (visible_length > 0 && !(before == '\r' && code == '\n')) {
                syn_buffer_append_byte(&escaped, is_line_break(code) ? '\n' : ' ');
            }
            continue;
        }
        character = escape ? syn_text_of(escape) : character;
        syn_buffer_append(&escaped, character.data, character.length);
        visible_length = syn_short_length(&escaped);
    }
    escaped.length = visible_length;
    return gen_keep(writer, &escaped);
}

/* Takes as many words of a line as fit, and at least one. */
static const char *take_line(gen_writer *writer, const char **text, size_t width) {
    const char *start = *text;
    const char *end = start;
    const char *word = start;
    while (*word && *word != '\n') {
        const char *word_end = word + strcspn(word, " \n");
        if (end > start && (size_t)(word_end - start) > width) {
            break;
        }
        end = word_end;
        word = end + strspn(end, " ");
    }
    *text = word + (*word == '\n');
    return gen_format(writer, "%.*s", (int)(end - start), start);
}

void gen_comment(gen_writer *writer, gen_comment_style style, const char *text) {
    static const struct {
        const char *open, *close, *first, *prefix, *last;
    } styles[] = {
        [GEN_COMMENT_C] = {"/** ", " */", "/**", " *", " */"},
        [GEN_COMMENT_JSDOC] = {"/** ", " */", "/**", " *", " */"},
        [GEN_COMMENT_XML] = {"/// <summary>", "</summary>", "/// <summary>", "///",
                             "/// </summary>"},
        [GEN_COMMENT_DOCSTRING] = {"\"\"\"", "\"\"\"", "\"\"\"", "", "\"\"\""},
    };
    text = escape_comment(writer, style, syn_text_of(text));
    size_t length = strlen(text);
    size_t width = LINE_WIDTH - writer->depth * strlen(writer->language->indent);
    if (length == 0) {
        return;
    }
    /* A quote at the end would run into those that close a docstring. */
    if (!strchr(text, '\n') && text[length - 1] != '"' &&
        strlen(styles[style].open) + length + strlen(styles[style].close) <= width) {
        gen_line(writer, "%s%s%s", styles[style].open, text, styles[style].close);
        return;
    }
    const char *prefix = styles[style].prefix;
    gen_line(writer, "%s", styles[style].first);
    while (*text) {
        const char *line = take_line(writer, &text, width - strlen(prefix) - 1);
        gen_line(writer, "%s%s%s", prefix, *prefix && *line ? " " : "", line);
    }
    gen_line(writer, "%s", styles[style].last);
}

static void put_visibly(syn_buffer *buffer, syn_text character, uint32_t code) {
    if (is_invisible(code)) {
        syn_buffer_format(buffer, "\\u%04x", code);
    } else {
        syn_buffer_append(buffer, character.data, character.length);
    }
}

const char *gen_quote(gen_writer *writer, syn_text text) {
    syn_buffer quoted = {0};
    syn_buffer_append_byte(&quoted, '"');
    for (uint32_t offset = 0, code = 0; offset < text.length;) {
        syn_text character = next_character(text, &offset, &code);
        if (code == '"' || code == '\\' || code == '\n') {
            syn_buffer_format(&quoted, "\\%c", code == '\n' ? 'n' : (char)code);
        } else {
            put_visibly(&quoted, character, code);
        }
    }
    syn_buffer_append_byte(&quoted, '"');
    return gen_keep(writer, &quoted);
}

const char *gen_literal(gen_writer *writer, const syn_value *value) {
    if (syn_is_blob_type(value->type)) {
        return gen_quote(writer, value->as.text);
    }
    /* A float is read as a double, and only all of that one's digits compare equal to it. */
    syn_digits digits = syn_float_count(value->type) > 0
                            ? syn_number_from_double((double)value->as.number)
                            : syn_descriptor_of(value->type)->spell_lane(value, 0);
    return gen_format(writer, "%s", digits.text);
}

const char *gen_schema_json(gen_writer *writer) {
    /* Built-ins are left out, so that the code outlives a library that adds to them. */
    syn_engine declared = *writer->engine;
    syn_type *types = syn_arena_allocate(&writer->arena, declared.type_count, sizeof *types);
    declared.types = types;
    declared.type_count = declared.component_type_count = 0;
    for (uint32_t index = 0; types && index < writer->engine->type_count; index++) {
        const syn_type *type = &writer->engine->types[index];
        if (type->declared) {
            types[declared.type_count++] = *type;
            declared.component_type_count += !type->is_interface;
        }
    }
    syn_buffer exported = {0};
    syn_export_schemas(&declared, &exported);
    syn_text json = syn_text_of(gen_keep(writer, &exported));

    syn_buffer visible = {0};
    for (uint32_t offset = 0, code = 0; offset < json.length;) {
        syn_text character = next_character(json, &offset, &code);
        if (code == '\n') {
            syn_buffer_append_byte(&visible, '\n');
        } else {
            put_visibly(&visible, character, code);
        }
    }
    return gen_keep(writer, &visible);
}

bool gen_write_code(const gen_language *language, const syn_engine *engine, const char *name_space,
                    syn_buffer *out_code) {
    gen_writer writer = {
        .language = language, .engine = engine, .name_space = name_space, .code = out_code};
    language->write(&writer);
    bool whole = !writer.arena.failed && !out_code->failed;
    syn_arena_free(&writer.arena);
    return whole;
}
