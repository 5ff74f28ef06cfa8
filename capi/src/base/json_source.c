#include "base/json_source.h"

#include <stdio.h>

#include "base/text.h"

static bool starts_with(syn_text text, const char *prefix, uint32_t length) {
    return text.length >= length && memcmp(text.data, prefix, length) == 0;
}

void syn_json_locate(syn_text source, uint32_t offset, syn_json_place *place) {
    if (place->line == 0 || place->offset > offset) {
        *place = (syn_json_place){0, 1, 1};
    }
    for (; place->offset < offset && place->offset < source.length; place->offset++) {
        char byte = source.data[place->offset];
        bool before_feed =
            place->offset + 1 < source.length && source.data[place->offset + 1] == '\n';
        if (byte == '\n' || (byte == '\r' && !before_feed)) {
            place->line++;
            place->column = 1;
        } else if (((uint8_t)byte & 0xC0) != 0x80) {
            place->column++;
        }
    }
}

syn_json_place syn_json_place_at(syn_json *json, uint32_t offset) {
    if (json->located.line == 0 || json->located.offset > offset) {
        json->located = json->origin;
    }
    syn_json_locate(json->source, offset, &json->located);
    return json->located;
}

static bool is_name_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_' || character == '$' ||
           character == '-';
}

syn_text syn_json_word(const syn_json *json) {
    syn_text word = {json->source.data + json->offset, 0};
    while (word.length < json->source.length - json->offset) {
        char character = word.data[word.length];
        if (!is_name_character(character) && character != '.' && character != '+') {
            break;
        }
        word.length++;
    }
    return word;
}

static bool fail_at_end(syn_json *json) {
    if (json->depth == 0) {
        return syn_json_fail(json, json->offset, "the document is empty; it must hold JSON");
    }
    const syn_json_frame *frame = &json->frames[json->depth - 1];
    syn_json_place opened = frame->start == SYN_JSON_GONE ? json->outer_places[json->depth - 1]
                                                          : syn_json_place_at(json, frame->start);
    return syn_json_fail(json, json->offset,
                         "the document ends inside the %s opened at line %u, column %u; it is "
                         "truncated, or a '%c' is missing",
                         frame->is_object ? "object" : "array", opened.line, opened.column,
                         frame->is_object ? '}' : ']');
}

/* The habits of other formats and of editors. */
static const char *known_mistake(syn_text rest) {
    static const struct {
        const char *start;
        const char *message;
    } mistakes[] = {
        {"//", "JSON has no comments; remove this one"},
        {"/*", "JSON has no comments; remove this one"},
        {"#", "JSON has no comments; remove this one"},
        {"'", "JSON has no single quotes; use double quotes"},
        {"\xE2\x80\x9C", "this is a curly quote; use straight double quotes"},
        {"\xE2\x80\x9D", "this is a curly quote; use straight double quotes"},
        {"\xC2\xA0", "this is a no-break space (U+00A0); use an ordinary space"},
        {"\xEF\xBB\xBF", "a byte order mark may only start the file; remove this one"},
        {"```", "this is a Markdown code fence; remove the lines that start with it"},
        {"<<<<<<<", "this is a merge conflict marker; resolve the conflict"},
        {"<", "this looks like HTML or XML, not JSON; check where the document came from"}};
    for (size_t index = 0; index < SYN_COUNT_OF(mistakes); index++) {
        if (starts_with(rest, mistakes[index].start, (uint32_t)strlen(mistakes[index].start))) {
            return mistakes[index].message;
        }
    }
    return NULL;
}

bool syn_json_unexpected(syn_json *json, const char *expected) {
    syn_text rest = {json->source.data + json->offset, json->source.length - json->offset};
    if (rest.length == 0) {
        return fail_at_end(json);
    }
    const char *mistake = known_mistake(rest);
    if (mistake) {
        return syn_json_fail(json, json->offset, "%s", mistake);
    }
    uint32_t code_point = 0;
    syn_text found = {rest.data, syn_utf8_decode(rest, 0, &code_point)};
    if (code_point < 0x20 || code_point > 0x7E) {
        return syn_json_fail(json, json->offset, "found the character U+%04X; expected %s",
                             code_point, expected);
    }
    syn_text word = syn_json_word(json);
    return syn_json_fail(
        json, json->offset, "found %s; expected %s",
        code_point == '"' ? "a string" : syn_quote(word.length ? word : found).text, expected);
}

const char *syn_json_token_phrase(syn_json_token token) {
    static const char *const phrases[] = {"nothing",  "nothing",  "null",     "false",    "true",
                                          "a number", "a string", "an array", "an object"};
    return phrases[token];
}

static void add_step(syn_json_path *path, const char *step) {
    size_t used = strlen(path->text);
    bool cut = used >= 3 && strcmp(path->text + used - 3, "...") == 0;
    if (!cut) {
        bool fits = used + strlen(step) + sizeof "..." <= sizeof path->text;
        (void)snprintf(path->text + used, sizeof path->text - used, "%s", fits ? step : "...");
    }
}

void syn_json_path_add_index(syn_json_path *path, uint32_t index) {
    char step[16];
    (void)snprintf(step, sizeof step, "[%u]", index);
    add_step(path, step);
}

void syn_json_path_add_name(syn_json_path *path, syn_text name) {
    bool plain = name.length > 0 && name.length <= 64;
    for (uint32_t index = 0; plain && index < name.length; index++) {
        plain = is_name_character(name.data[index]);
    }
    char step[sizeof(syn_quoted) + 2];
    if (plain) {
        (void)snprintf(step, sizeof step, "%s%.*s", path->text[0] ? "." : "", (int)name.length,
                       name.data);
    } else {
        (void)snprintf(step, sizeof step, "[%s]", syn_quote(name).text);
    }
    add_step(path, step);
}
