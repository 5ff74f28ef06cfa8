#include "base/json_writer.h"

#include "base/number.h"
#include "base/text.h"

static void append_escape(syn_buffer *buffer, uint32_t code_point) {
    static const char meanings[] = "\"\\\n\r\t";
    static const char letters[] = "\"\\nrt";
    const char *known =
        code_point < 0x80 ? memchr(meanings, (int)code_point, sizeof meanings - 1) : NULL;
    if (known) {
        syn_buffer_append_byte(buffer, '\\');
        syn_buffer_append(buffer, &letters[known - meanings], 1);
    } else {
        syn_buffer_format(buffer, "\\u%04x", code_point);
    }
}

void syn_json_quote(syn_buffer *buffer, syn_text text) {
    syn_buffer_append_byte(buffer, '"');
    uint32_t written = 0;
    for (uint32_t offset = 0; offset < text.length;) {
        uint32_t code_point = (uint8_t)text.data[offset];
        uint32_t length = code_point < 0x80 ? 1 : syn_utf8_decode(text, offset, &code_point);
        if (length > 0 && code_point >= 0x20 && code_point != '"' && code_point != '\\') {
            offset += length;
            continue;
        }
        syn_buffer_append(buffer, text.data + written, offset - written);
        append_escape(buffer, length ? code_point : 0xFFFD);
        written = ++offset;
    }
    if (written < text.length) {
        syn_buffer_append(buffer, text.data + written, text.length - written);
    }
    syn_buffer_append_byte(buffer, '"');
}

static void break_line(syn_json_writer *writer) {
    syn_buffer_append_byte(writer->buffer, '\n');
    for (uint32_t level = 0; level < writer->depth; level++) {
        syn_buffer_append(writer->buffer, "  ", 2);
    }
}

static void begin_item(syn_json_writer *writer) {
    if (!writer->after_name && writer->depth > 0) {
        if (writer->after_item) {
            syn_buffer_append(writer->buffer, ", ", writer->inline_depth ? 2 : 1);
        }
        if (!writer->inline_depth) {
            break_line(writer);
        }
    }
    writer->after_name = false;
    writer->after_item = true;
}

static void begin(syn_json_writer *writer, uint8_t bracket, syn_json_layout layout) {
    begin_item(writer);
    syn_buffer_append_byte(writer->buffer, bracket);
    writer->depth++;
    writer->inline_depth += writer->inline_depth > 0 || layout == SYN_JSON_INLINE;
    writer->after_item = false;
}

static void end(syn_json_writer *writer, uint8_t bracket) {
    writer->depth--;
    if (writer->inline_depth > 0) {
        writer->inline_depth--;
    } else if (writer->after_item) {
        break_line(writer);
    }
    syn_buffer_append_byte(writer->buffer, bracket);
    writer->after_item = true;
}

void syn_json_begin_object(syn_json_writer *writer, syn_json_layout layout) {
    begin(writer, '{', layout);
}

void syn_json_end_object(syn_json_writer *writer) {
    end(writer, '}');
}

void syn_json_begin_array(syn_json_writer *writer, syn_json_layout layout) {
    begin(writer, '[', layout);
}

void syn_json_end_array(syn_json_writer *writer) {
    end(writer, ']');
}

syn_json_writer *syn_json_member(syn_json_writer *writer, const char *name) {
    syn_json_put_string(writer, syn_text_of(name));
    syn_buffer_append(writer->buffer, ": ", 2);
    writer->after_name = true;
    return writer;
}

void syn_json_put_string(syn_json_writer *writer, syn_text text) {
    begin_item(writer);
    syn_json_quote(writer->buffer, text);
}

void syn_json_put_raw(syn_json_writer *writer, syn_text json) {
    begin_item(writer);
    syn_buffer_append(writer->buffer, json.data, json.length);
}

void syn_json_put_bool(syn_json_writer *writer, bool boolean) {
    syn_json_put_raw(writer, syn_text_of(boolean ? "true" : "false"));
}

static void put_digits(syn_json_writer *writer, syn_digits digits) {
    syn_json_put_raw(writer, (syn_text){digits.text, digits.length});
}

void syn_json_put_int(syn_json_writer *writer, int64_t integer) {
    put_digits(writer, syn_number_from_int(integer));
}

void syn_json_put_double(syn_json_writer *writer, double number) {
    put_digits(writer, syn_number_from_double(number));
}
