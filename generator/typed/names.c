#include "names.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/text.h"

static bool is_upper(uint32_t code) {
    return code >= 'A' && code <= 'Z';
}

static bool is_lower(uint32_t code) {
    return code >= 'a' && code <= 'z';
}

static bool is_digit(uint32_t code) {
    return code >= '0' && code <= '9';
}

/* Letters that C11, C#, Python and JavaScript all allow, and that no normalisation changes: most
 * Latin, Greek and Cyrillic ones, Hebrew, Arabic, kana, Han and Hangul. */
static bool is_portable_letter(uint32_t code) {
    static const uint32_t ranges[][2] = {
        {0xC0, 0xD6},     {0xD8, 0xF6},    {0xF8, 0x131},    {0x134, 0x13E},   {0x141, 0x148},
        {0x14A, 0x17E},   {0x391, 0x3A1},  {0x3A3, 0x3CE},   {0x400, 0x481},   {0x5D0, 0x5EA},
        {0x621, 0x63A},   {0x641, 0x64A},  {0x3041, 0x3096}, {0x30A1, 0x30FA}, {0x30FC, 0x30FC},
        {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3}};
    for (size_t index = 0; index < SYN_COUNT_OF(ranges); index++) {
        if (code >= ranges[index][0] && code <= ranges[index][1]) {
            return true;
        }
    }
    return false;
}

/* Gives a name as words with spaces between them. Other characters beyond ASCII become words such
 * as "U1F525", so that names of nothing else stay apart. */
static const char *split_words(gen_writer *writer, syn_text name) {
    syn_buffer words = {0};
    for (uint32_t offset = 0, before = 0, code = 0; offset < name.length; before = code) {
        uint32_t length = syn_utf8_decode(name, offset, &code);
        const char *bytes = name.data + offset;
        offset += length > 0 ? length : 1;
        /* "isARVisible2D" is "is AR Visible2D". */
        bool continues_word =
            (is_upper(before) || is_digit(before)) && !is_lower((uint8_t)name.data[offset]);
        if (is_upper(code) && !continues_word) {
            syn_buffer_append_byte(&words, ' ');
        }
        if (is_upper(code) || is_lower(code) || is_digit(code) || is_portable_letter(code)) {
            syn_buffer_append(&words, bytes, length);
        } else if (code >= 0x80) {
            syn_buffer_format(&words, " U%04X ", code);
        } else {
            syn_buffer_append_byte(&words, ' ');
        }
    }
    const char *text = gen_keep(writer, &words);
    return text + strspn(text, " ");
}

static const char *join_words(gen_writer *writer, const char *words, gen_case style) {
    syn_buffer name = {0};
    bool is_first_word = true;
    bool starts_word = true;
    for (; *words; words++) {
        uint8_t letter = (uint8_t)*words;
        if (letter == ' ') {
            is_first_word = false;
            starts_word = true;
            continue;
        }
        if (starts_word && !is_first_word && (style == GEN_SNAKE || style == GEN_UPPER)) {
            syn_buffer_append_byte(&name, '_');
        }
        if (style == GEN_SNAKE || (style == GEN_CAMEL && is_first_word)) {
            letter = is_upper(letter) ? (uint8_t)(letter - 'A' + 'a') : letter;
        } else if (style == GEN_UPPER || starts_word) {
            letter = is_lower(letter) ? (uint8_t)(letter - 'a' + 'A') : letter;
        }
        syn_buffer_append_byte(&name, letter);
        starts_word = false;
    }
    return gen_keep(writer, &name);
}

/* `kind` goes before a digit, and `number` stands in for a name without words. */
static const char *identifier(gen_writer *writer, syn_text name, const char *kind, uint64_t number,
                              gen_case style) {
    const char *words = split_words(writer, name);
    if (!words[0]) {
        words = gen_format(writer, "%s %" PRIu64, kind, number);
    } else if (is_digit((uint8_t)words[0])) {
        words = gen_format(writer, "%s %s", kind, words);
    }
    return join_words(writer, words, style);
}

/* An interface's id says nothing to a reader, and moves when a component is added. */
static uint64_t number_of(const syn_type *type) {
    return type->is_interface ? 0 : type->type_id;
}

const char *gen_type_name(gen_writer *writer, const syn_type *type, gen_case style) {
    return identifier(writer, type->name, "Type", number_of(type), style);
}

const char *gen_property_name(gen_writer *writer, const syn_property *property, gen_case style) {
    return identifier(writer, property->name, "Key", property->key, style);
}

const char *gen_option_name(gen_writer *writer, const syn_property *property, uint32_t index,
                            gen_case style) {
    return identifier(writer, property->options[index].name, "Option", index, style);
}

void gen_scope_free(gen_scope *scope) {
    syn_table_free(&scope->taken);
}

bool gen_is_listed(const char *words, const char *word) {
    size_t length = strlen(word);
    for (; words && *words; words += strcspn(words, " ") + 1) {
        if (strncmp(words, word, length) == 0 && words[length] == ' ') {
            return true;
        }
    }
    return false;
}

/* Names are kept as two hashes. Were those ever to collide, a name would only gain a number. */
static uint64_t hash_of(const char *name, uint64_t seed) {
    return syn_hash_text(syn_text_of(name), seed);
}

static bool is_taken(const gen_scope *scope, const char *name) {
    return scope && syn_table_find(&scope->taken, hash_of(name, 1), hash_of(name, 2));
}

static bool is_reserved(const gen_scope *scope, const char *name) {
    return gen_is_listed(scope->reserved, name) || is_taken(scope->outer, name);
}

const char *gen_claim(gen_scope *scope, const char *wanted, const char *suffix, uint64_t number) {
    gen_writer *writer = scope->writer;
    const char *name = wanted;
    if (is_reserved(scope, name)) {
        name = gen_format(writer, "%s%s", name, suffix);
    }
    while (!writer->arena.failed && (is_taken(scope, name) || is_reserved(scope, name))) {
        name = gen_format(writer, "%s_%" PRIu64, name, number);
    }
    writer->arena.failed |= !syn_table_put(&scope->taken, hash_of(name, 1), hash_of(name, 2), 0);
    return name;
}

const char **gen_claim_types(gen_scope *scope) {
    gen_writer *writer = scope->writer;
    const syn_engine *engine = writer->engine;
    const char **names = syn_arena_allocate(&writer->arena, engine->type_count, sizeof *names);
    for (uint32_t index = 0; names && index < engine->type_count; index++) {
        const syn_type *type = &engine->types[index];
        names[index] = gen_claim(scope, gen_type_name(writer, type, GEN_PASCAL),
                                 type->is_interface ? "Interface" : "Component", number_of(type));
    }
    return names;
}

const char **gen_claim_enums(gen_scope *scope, const syn_type *type) {
    gen_writer *writer = scope->writer;
    const char *owner = gen_type_name(writer, type, GEN_PASCAL);
    size_t length = strlen(owner);
    const char **names =
        syn_arena_allocate(&writer->arena, (size_t)type->property_count + 1, sizeof *names);
    for (uint32_t index = 0; names && index < type->property_count; index++) {
        const syn_property *property = &type->properties[index];
        if (property->option_count > 0) {
            /* Fog's fogMode is a FogMode. */
            const char *name = gen_property_name(writer, property, GEN_PASCAL);
            bool repeats = strncmp(name, owner, length) == 0 && is_upper((uint8_t)name[length]);
            names[index] = gen_claim(scope, gen_format(writer, "%s%s", repeats ? "" : owner, name),
                                     "Option", property->key);
        }
    }
    return names;
}

bool gen_accepts_name(const gen_language *language, const char *name, char separator) {
    char part[64];
    size_t length = 0;
    for (;; name++) {
        uint8_t letter = (uint8_t)*name;
        if (letter == 0 || *name == separator) {
            part[length] = 0;
            if (length == 0 || gen_is_listed(language->refused_names, part)) {
                return false;
            }
            if (letter == 0) {
                return true;
            }
            length = 0;
        } else if (length + 1 < sizeof part &&
                   (is_upper(letter) || is_lower(letter) ||
                    (length > 0 && (is_digit(letter) || letter == '_')))) {
            part[length++] = *name;
        } else {
            return false;
        }
    }
}
