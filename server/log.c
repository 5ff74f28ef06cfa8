#include "log.h"

#include <stdio.h>
#include <time.h>

#include "base/error.h"

/* The length of a character that may end a line or steer a terminal, or 0. */
static size_t control_length(const unsigned char *at) {
    if (at[0] < ' ' || at[0] == 0x7F) {
        return 1;
    }
    if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] <= 0x9F) {
        return 2;
    }
    bool is_separator = at[0] == 0xE2 && at[1] == 0x80 && (at[2] == 0xA8 || at[2] == 0xA9);
    return is_separator ? 3 : 0;
}

static void replace_controls(char *text) {
    char *out = text;
    for (const char *at = text; *at; out++) {
        size_t length = control_length((const unsigned char *)at);
        *out = (char)(length == 0 ? *at : (*at == '\n' ? '|' : '?'));
        at += length ? length : 1;
    }
    *out = '\0';
}

void syn_server_log(const char *format, ...) {
    syn_error line;
    va_list arguments;
    va_start(arguments, format);
    syn_error_set_list(&line, SYN_OK, format, arguments);
    va_end(arguments);
    replace_controls(line.text);
    char stamp[32] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){time(NULL)}, &parts)) {
        (void)strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", &parts);
    }
    (void)fprintf(stderr, "%s %s\n", stamp, line.text);
}
