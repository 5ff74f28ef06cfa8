/* Times as people read and write them. */
#ifndef SYN_CLI_TIMES_H
#define SYN_CLI_TIMES_H

#include "base/common.h"

typedef struct cli_time_text {
    char text[32];
} cli_time_text;

/** Seconds since 1970 as `2027-01-05T14:30:00Z`. */
cli_time_text cli_format_time(int64_t seconds);

/** Reads `YYYY-MM-DD`, a `T` or a space, `HH:MM` or `HH:MM:SS`, and then `Z`, `+HH:MM`, `-HH:MM`,
 * or nothing for local time. False for anything else. */
bool cli_parse_time(const char *text, int64_t *out_seconds);

#endif
