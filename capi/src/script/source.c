/* Reads a script's source for the sake of its errors.
 *
 * The compiler ends its output with a comment for each original file: this mark, then pairs of a
 * line here and a line there, then the file's name, as `//# syntityLines=3:1,4:1,5:2 main.ts`.
 */
#include "script/api.h"

static const char mark[] = "\n//# syntityLines=";

enum { MAX_FILE_NAME_BYTES = 256 };

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static uint32_t read_number(const char **cursor) {
    uint32_t number = 0;
    for (; is_digit(**cursor); ++*cursor) {
        number = number * 10 + (uint32_t)(**cursor - '0');
    }
    return number;
}

/* Reads the pairs at `*cursor`, and gives the original of `line`, or 0. */
static uint32_t read_pairs(const char **cursor, uint32_t line) {
    uint32_t original = 0;
    while (is_digit(**cursor)) {
        uint32_t here = read_number(cursor);
        *cursor += **cursor == ':';
        uint32_t there = read_number(cursor);
        *cursor += **cursor == ',';
        original = here == line ? there : original;
    }
    return original;
}

bool syn_source_append_place(syn_text source, uint32_t line, syn_buffer *buffer) {
    const char *cursor = strstr(source.data, mark);
    if (!cursor) {
        syn_buffer_format(buffer, "line %lu", (unsigned long)line);
        return true;
    }
    for (; cursor; cursor = strstr(cursor, mark)) {
        cursor += strlen(mark);
        uint32_t original = read_pairs(&cursor, line);
        if (original) {
            cursor += *cursor == ' ';
            syn_append_printable(buffer, (syn_text){cursor, (uint32_t)strcspn(cursor, "\r\n")},
                                 MAX_FILE_NAME_BYTES);
            syn_buffer_format(buffer, ":%lu", (unsigned long)original);
            return true;
        }
    }
    return false;
}

static syn_text line_of(syn_text source, uint32_t number) {
    const char *start = source.data;
    for (uint32_t line = 1; start && line < number; line++) {
        start = strchr(start, '\n');
        start = start ? start + 1 : NULL;
    }
    return start ? (syn_text){start, (uint32_t)strcspn(start, "\n")} : syn_text_of("");
}

static bool is_word_character(char character) {
    return is_digit(character) || character == '_' || character == '$' ||
           ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}

/* Whether `token` is in the line, and if it starts a word, at the start of one. */
static bool contains(syn_text line, const char *token) {
    uint32_t length = (uint32_t)strlen(token);
    for (uint32_t offset = 0; offset + length <= line.length; offset++) {
        bool inside_word =
            offset > 0 && is_word_character(*token) && is_word_character(line.data[offset - 1]);
        if (!inside_word && memcmp(line.data + offset, token, length) == 0) {
            return true;
        }
    }
    return false;
}

static const char *newer_syntax_in(syn_text line) {
    static const char *const signs[][2] = {
        {"import ", "import"},        {"export ", "export"},        {"class ", "a class"},
        {"async ", "async"},          {"await ", "await"},          {"let ", "let"},
        {"=>", "an arrow function"},  {"`", "a template string"},   {"...", "a spread"},
        {"?.", "optional chaining"},  {"??", "the ?? operator"},    {" of ", "for-of"},
        {"function*", "a generator"}, {"const {", "destructuring"}, {"const [", "destructuring"},
        {"var {", "destructuring"},   {"var [", "destructuring"},
    };
    for (size_t index = 0; index < SYN_COUNT_OF(signs); index++) {
        if (contains(line, signs[index][0])) {
            return signs[index][1];
        }
    }
    return NULL;
}

static bool names_newer_built_in(syn_text error) {
    static const char *const signs[] = {
        "identifier 'Map'",     "identifier 'Set'",     "identifier 'WeakMap'",
        "identifier 'WeakSet'", "identifier 'Promise'", "property 'includes'",
        "property 'find'",      "property 'findIndex'", "property 'fill'",
        "property 'flat'",      "property 'flatMap'",   "property 'from'",
        "property 'entries'",   "property 'values'",    "property 'padStart'",
        "property 'padEnd'",
    };
    for (size_t index = 0; index < SYN_COUNT_OF(signs); index++) {
        if (contains(error, signs[index])) {
            return true;
        }
    }
    return false;
}

static bool starts_with(syn_text text, const char *prefix) {
    return strncmp(text.data, prefix, strlen(prefix)) == 0;
}

void syn_source_append_advice(syn_text source, uint32_t line, syn_text error, syn_buffer *buffer) {
    if (strstr(source.data, mark)) {
        return;
    }
    /* The compiler's errors give a line; those of JSON.parse give an offset. */
    if (starts_with(error, "SyntaxError: ") && contains(error, "(line ")) {
        const char *feature = newer_syntax_in(line_of(source, line));
        if (feature) {
            syn_buffer_format(buffer, "; this line seems to use %s, which is modern JavaScript",
                              feature);
        }
    } else if (!names_newer_built_in(error)) {
        return;
    }
    syn_buffer_append_string(buffer, "; scripts run as ES5, so compile modern JavaScript or "
                                     "TypeScript first, with: syntity-script FILE");
}
