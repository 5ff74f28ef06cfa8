#include "log.h"

#include <stdio.h>
#include <time.h>

#include "base/error.h"

void syn_server_log(const char *format, ...) {
    syn_error line;
    va_list arguments;
    va_start(arguments, format);
    syn_error_set_list(&line, SYN_OK, format, arguments);
    va_end(arguments);
    for (char *letter = line.text; *letter; letter++) {
        if ((unsigned char)*letter < ' ') {
            *letter = '?';
        }
    }
    char stamp[32] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){time(NULL)}, &parts)) {
        (void)strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", &parts);
    }
    (void)fprintf(stderr, "%s %s\n", stamp, line.text);
}
