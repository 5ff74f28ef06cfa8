#include "base/json.h"

#include "base/encoding.h"
#include "base/hash.h"
#include "base/json_source.h"
#include "base/number.h"
#include "base/text.h"

/* The first names of an object are compared one by one, and later ones are hashed. */
enum { NARROW_NAMES = 12 };

void syn_json_open(syn_json *json, const uint8_t *bytes, uint32_t byte_count, uint32_t max_bytes) {
    memset(json, 0, sizeof *json);
    json->source = json->name = json->text = syn_text_of("");
    if (byte_count > max_bytes) {
        syn_json_fail(json, 0, "the document has %u bytes, over the limit of %u; split it up",
                      byte_count, max_bytes);
    } else if (syn_bytes_to_text((syn_text){(const char *)bytes, byte_count}, &json->converted,
                                 &json->source, &json->error) != SYN_OK) {
        json->error_offset = json->source.length;
    }
}

void syn_json_close(syn_json *json) {
    syn_buffer_free(&json->converted);
    syn_buffer_free(&json->string);
    syn_buffer_free(&json->names);
    syn_free(json->name_offsets.items);
    syn_table_free(&json->wide_names);
}

void syn_json_rewind(syn_json *json) {
    json->offset = json->depth = json->name_offsets.count = 0;
    syn_buffer_clear(&json->names);
    syn_table_free(&json->wide_names);
}

static syn_text name_at(const syn_json *json, uint32_t index) {
    uint32_t start = json->name_offsets.items[index];
    uint32_t end = index + 1 < json->name_offsets.count ? json->name_offsets.items[index + 1]
                                                        : syn_short_length(&json->names);
    return (syn_text){(const char *)json->names.data + start, end - start - 1};
}

bool syn_json_fail(syn_json *json, uint32_t offset, const char *format, ...) {
    json->token = SYN_JSON_FAILED;
    if (json->error.status != SYN_OK) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    syn_error_set_list(&json->error, SYN_ERR_VALUE, format, arguments);
    va_end(arguments);
    json->error_offset = offset;
    for (uint32_t depth = 0; depth < json->depth && json->frames[depth].in_item; depth++) {
        const syn_json_frame *frame = &json->frames[depth];
        if (frame->is_object) {
            syn_json_path_add_name(&json->error_path,
                                   name_at(json, frame->first_name + frame->count - 1));
        } else {
            syn_json_path_add_index(&json->error_path, frame->count - 1);
        }
    }
    return false;
}

bool syn_json_fail_memory(syn_json *json) {
    json->token = SYN_JSON_FAILED;
    syn_error_set(&json->error, SYN_ERR_MEMORY, "out of memory");
    return false;
}

/* The next byte that is not white space, or -1 at the end. */
static int peek(syn_json *json) {
    for (uint32_t offset = json->offset; offset < json->source.length; offset++) {
        char byte = json->source.data[offset];
        if (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t') {
            json->offset = offset;
            return (uint8_t)byte;
        }
    }
    json->offset = json->source.length;
    return -1;
}

/* Reads \uXXXX. */
static bool read_unit(syn_text source, uint32_t offset, uint32_t *out_unit) {
    if (source.length - offset < 6 || memcmp(source.data + offset, "\\u", 2) != 0) {
        return false;
    }
    *out_unit = 0;
    for (uint32_t index = offset + 2; index < offset + 6; index++) {
        uint32_t digit = (uint32_t)(uint8_t)source.data[index] - '0';
        uint32_t letter = ((uint32_t)(uint8_t)source.data[index] | 0x20) - 'a';
        if (digit > 9 && letter > 5) {
            return false;
        }
        *out_unit = *out_unit << 4 | (digit > 9 ? letter + 10 : digit);
    }
    return true;
}

static bool read_unicode_escape(syn_json *json) {
    uint32_t code_point = 0;
    uint32_t low = 0;
    if (!read_unit(json->source, json->offset, &code_point)) {
        return syn_json_fail(json, json->offset,
                             "\\u needs four hexadecimal digits; for a backslash write \\\\");
    }
    if (code_point == 0) {
        return syn_json_fail(json, json->offset, "text may not contain NUL; remove the \\u0000");
    }
    if (code_point >> 10 == 0xD800 >> 10 && read_unit(json->source, json->offset + 6, &low) &&
        low >> 10 == 0xDC00 >> 10) {
        code_point = 0x10000 + ((code_point & 0x3FF) << 10 | (low & 0x3FF));
        json->offset += 6;
    } else if (code_point >> 11 == 0xD800 >> 11) {
        return syn_json_fail(json, json->offset,
                             "\\u%04X is a lone surrogate; add its other half or remove it",
                             code_point);
    }
    char encoded[4];
    syn_buffer_append(&json->string, encoded, syn_utf8_encode(code_point, encoded));
    json->offset += 6;
    return true;
}

static bool read_escape(syn_json *json) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    char letter = json->source.data[json->offset + 1];
    const char *known = memchr(letters, letter, sizeof letters - 1);
    if (letter == 'u') {
        return read_unicode_escape(json);
    }
    if (!known) {
        return syn_json_fail(json, json->offset,
                             "JSON has no such escape; for a backslash write \\\\");
    }
    syn_buffer_append(&json->string, &meanings[known - letters], 1);
    json->offset += 2;
    return true;
}

/* Passes the characters that stand for themselves. */
static uint32_t skip_plain(syn_text source, uint32_t offset) {
    while (offset < source.length && (uint8_t)source.data[offset] >= 0x20 &&
           source.data[offset] != '"' && source.data[offset] != '\\') {
        offset++;
    }
    return offset;
}

static bool fail_in_string(syn_json *json, uint32_t start) {
    uint32_t left = json->source.length - json->offset;
    uint8_t byte = left ? (uint8_t)json->source.data[json->offset] : 0;
    if (left == 0 || byte == '\\') {
        return syn_json_fail(json, start,
                             "the document ends inside this string; it is truncated, or the "
                             "closing quote is missing");
    }
    if (byte == '\n' || byte == '\r') {
        return syn_json_fail(json, json->offset,
                             "the line ends inside a string; add the closing quote, or write a "
                             "line break as \\n");
    }
    return syn_json_fail(json, json->offset,
                         "a string may not hold a raw control character; write \\u%04X", byte);
}

static bool read_string(syn_json *json) {
    uint32_t start = json->offset++;
    syn_buffer_clear(&json->string);
    for (;;) {
        uint32_t end = skip_plain(json->source, json->offset);
        if ((uint64_t)json->string.length + (end - json->offset) > SYN_JSON_MAX_STRING_BYTES) {
            return syn_json_fail(json, start,
                                 "the string is over the limit of %d bytes; shorten it",
                                 SYN_JSON_MAX_STRING_BYTES);
        }
        syn_buffer_append(&json->string, json->source.data + json->offset, end - json->offset);
        json->offset = end;
        if (end < json->source.length && json->source.data[end] == '"') {
            break;
        }
        if (json->source.length - end < 2 || json->source.data[end] != '\\') {
            return fail_in_string(json, start);
        }
        if (!read_escape(json)) {
            return false;
        }
    }
    json->offset++;
    json->text = syn_buffer_text(&json->string);
    return !json->string.failed || syn_json_fail_memory(json);
}

static bool is_repeated(syn_json *json, const syn_json_frame *frame, syn_text name) {
    for (uint32_t index = 0; index < frame->count && index < NARROW_NAMES; index++) {
        if (syn_text_equal(name_at(json, frame->first_name + index), name)) {
            return true;
        }
    }
    if (frame->count < NARROW_NAMES) {
        return false;
    }
    /* Different names with one hash part under another seed. */
    for (uint64_t seed = 0;; seed++) {
        uint64_t hash = syn_hash_text(name, seed);
        const uint64_t *earlier = syn_table_find(&json->wide_names, frame->start, hash);
        if (!earlier) {
            if (!syn_table_put(&json->wide_names, frame->start, hash, json->name_offsets.count)) {
                syn_json_fail_memory(json);
            }
            return false;
        }
        if (syn_text_equal(name_at(json, (uint32_t)*earlier), name)) {
            return true;
        }
    }
}

static bool read_name(syn_json *json, const syn_json_frame *frame) {
    int first = peek(json);
    json->name_start = json->offset;
    if (first != '"') {
        syn_text word = syn_json_word(json);
        return word.length ? syn_json_fail(json, json->offset,
                                           "JSON has no unquoted names; write %s in double quotes",
                                           syn_quote(word).text)
                           : syn_json_unexpected(json, "a member's name in double quotes");
    }
    if (!read_string(json)) {
        return false;
    }
    if (is_repeated(json, frame, json->text)) {
        return syn_json_fail(json, json->name_start, "duplicate member %s; keep only one",
                             syn_quote(json->text).text);
    }
    if (!syn_buffer_reserve(&json->names, (size_t)json->text.length + 1) ||
        !SYN_PUSH(json->name_offsets, syn_short_length(&json->names))) {
        return syn_json_fail_memory(json);
    }
    syn_buffer_append(&json->names, json->text.data, (size_t)json->text.length + 1);
    json->name = name_at(json, json->name_offsets.count - 1);
    return json->error.status == SYN_OK;
}

static bool fail_at_word(syn_json *json, syn_text word) {
    if (json->depth > 0 && json->offset + word.length == json->source.length) {
        json->offset = json->source.length;
        return syn_json_unexpected(json, "a value");
    }
    syn_text bare = word.data[0] == '-' ? (syn_text){word.data + 1, word.length - 1} : word;
    if (syn_text_equal(bare, syn_text_of("NaN")) || syn_text_equal(bare, syn_text_of("Infinity"))) {
        return syn_json_fail(json, json->offset,
                             "JSON has no NaN or infinity; use a finite number");
    }
    if (strchr("0123456789+-.", word.data[0])) {
        return syn_json_fail(json, json->offset,
                             "%s is not a JSON number; write it like 12, -0.5 or 1e3, with no "
                             "leading zero, plus sign or suffix",
                             syn_quote(word).text);
    }
    return syn_json_fail(json, json->offset,
                         "%s is not a JSON value; put text in double quotes, and write true, "
                         "false and null in lower case",
                         syn_quote(word).text);
}

static bool read_word(syn_json *json) {
    syn_text word = syn_json_word(json);
    if (word.length == 0) {
        return syn_json_unexpected(json, "a value");
    }
    if (syn_number_length(word) == word.length) {
        json->token = SYN_JSON_NUMBER;
    } else if (syn_text_equal(word, syn_text_of("true"))) {
        json->token = SYN_JSON_TRUE;
    } else if (syn_text_equal(word, syn_text_of("false"))) {
        json->token = SYN_JSON_FALSE;
    } else if (syn_text_equal(word, syn_text_of("null"))) {
        json->token = SYN_JSON_NULL;
    } else {
        return fail_at_word(json, word);
    }
    json->text = word;
    json->offset += word.length;
    return true;
}

static bool read_value(syn_json *json) {
    int first = peek(json);
    json->start = json->offset;
    if (first == '"') {
        json->token = SYN_JSON_STRING;
        return read_string(json);
    }
    if (first != '[' && first != '{') {
        return read_word(json);
    }
    if (json->depth == SYN_JSON_MAX_DEPTH) {
        return syn_json_fail(json, json->offset,
                             "nesting is deeper than the limit of %d levels; flatten it",
                             SYN_JSON_MAX_DEPTH);
    }
    json->frames[json->depth++] = (syn_json_frame){
        .start = json->offset++, .first_name = json->name_offsets.count, .is_object = first == '{'};
    json->token = first == '{' ? SYN_JSON_OBJECT : SYN_JSON_ARRAY;
    return true;
}

static bool close_frame(syn_json *json, const syn_json_frame *frame) {
    if (frame->first_name < json->name_offsets.count) {
        json->names.length = json->name_offsets.items[frame->first_name];
        json->name_offsets.count = frame->first_name;
    }
    json->depth--;
    json->start = json->offset++;
    json->token = SYN_JSON_END;
    return true;
}

static bool read_item(syn_json *json, syn_json_frame *frame) {
    int closer = frame->is_object ? '}' : ']';
    int next = peek(json);
    frame->in_item = false;
    if (next == closer) {
        return close_frame(json, frame);
    }
    if (frame->count > 0) {
        if (next != ',') {
            return syn_json_unexpected(json,
                                       frame->is_object ? "a comma or '}'" : "a comma or ']'");
        }
        uint32_t comma = json->offset++;
        if (peek(json) == closer) {
            return syn_json_fail(json, comma, "JSON has no trailing commas; remove this comma");
        }
    }
    if (frame->is_object && !read_name(json, frame)) {
        return false;
    }
    frame->count++;
    frame->in_item = true;
    if (frame->is_object) {
        if (peek(json) != ':') {
            return syn_json_unexpected(json, "a colon after the member's name");
        }
        json->offset++;
    }
    return read_value(json);
}

syn_json_token syn_json_next(syn_json *json) {
    if (json->error.status != SYN_OK) {
        return SYN_JSON_FAILED;
    }
    if (json->depth > 0) {
        read_item(json, &json->frames[json->depth - 1]);
    } else if (json->offset == 0) {
        read_value(json);
    } else if (peek(json) < 0) {
        json->token = SYN_JSON_END;
    } else {
        syn_json_unexpected(json, "the end of the document, so remove the trailing text");
    }
    return json->token;
}

void syn_json_skip(syn_json *json) {
    if (json->token == SYN_JSON_ARRAY || json->token == SYN_JSON_OBJECT) {
        uint32_t depth = json->depth;
        while (json->depth >= depth && syn_json_next(json) != SYN_JSON_FAILED) {
        }
    }
}
