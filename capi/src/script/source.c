/* Reads a script's source for the sake of its errors.
 *
 * The compiler ends its output with a comment for each original file: this mark, then pairs of a
 * line here and a line there, then the file's name, as `//# syntityLines=3:1,4:1,5:2 main.ts`. The
 * name is empty where the original is the scriptSource itself.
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
            syn_text file = {cursor, (uint32_t)strcspn(cursor, "\r\n")};
            syn_append_printable(buffer, file, MAX_FILE_NAME_BYTES);
            syn_buffer_format(buffer, "%s%lu", file.length ? ":" : "line ",
                              (unsigned long)original);
            return true;
        }
    }
    return false;
}
