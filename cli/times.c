#include "times.h"

#include <time.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };

cli_time_text cli_format_time(int64_t seconds) {
    cli_time_text time = {"?"};
    const struct tm *fields = gmtime(&(time_t){(time_t)seconds});
    if (fields) {
        (void)strftime(time.text, sizeof time.text, "%Y-%m-%dT%H:%M:%SZ", fields);
    }
    return time;
}

static bool take(const char **text, char letter) {
    bool is_next = **text == letter;
    *text += is_next;
    return is_next;
}

static bool take_number(const char **text, int digits, int least, int most, int *out_number) {
    for (*out_number = 0; digits > 0 && **text >= '0' && **text <= '9'; digits--) {
        *out_number = *out_number * 10 + *(*text)++ - '0';
    }
    return digits == 0 && *out_number >= least && *out_number <= most;
}

static bool take_hour_and_minute(const char **text, int *out_hour, int *out_minute) {
    return take_number(text, 2, 0, 23, out_hour) && take(text, ':') &&
           take_number(text, 2, 0, 59, out_minute);
}

/* Years start in March here, so that a leap day is the last of its year. `month` may be 13. */
static int64_t days_since_1970(int year, int month, int day) {
    enum { DAYS_BEFORE_1970 = 719469 };
    int64_t years = year - (month <= 2);
    int64_t months = month <= 2 ? month + 9 : month - 3;
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day -
           DAYS_BEFORE_1970;
}

static bool take_date(const char **text, struct tm *fields, int64_t *out_days) {
    int year = 0;
    int month = 0;
    if (!take_number(text, 4, 1970, 9999, &year) || !take(text, '-') ||
        !take_number(text, 2, 1, 12, &month) || !take(text, '-') ||
        !take_number(text, 2, 1, 31, &fields->tm_mday)) {
        return false;
    }
    fields->tm_year = year - 1900;
    fields->tm_mon = month - 1;
    *out_days = days_since_1970(year, month, fields->tm_mday);
    return *out_days < days_since_1970(year, month + 1, 1);
}

bool cli_parse_time(const char *text, int64_t *out_seconds) {
    struct tm fields = {.tm_isdst = -1};
    int64_t days = 0;
    if (!take_date(&text, &fields, &days) || !(take(&text, 'T') || take(&text, ' ')) ||
        !take_hour_and_minute(&text, &fields.tm_hour, &fields.tm_min) ||
        (take(&text, ':') && !take_number(&text, 2, 0, 59, &fields.tm_sec))) {
        return false;
    }
    if (!*text) {
        *out_seconds = mktime(&fields);
        return *out_seconds != -1;
    }
    int hours = 0;
    int minutes = 0;
    int sign = take(&text, '+') ? 1 : (take(&text, '-') ? -1 : 0);
    if (!(sign ? take_hour_and_minute(&text, &hours, &minutes) : take(&text, 'Z'))) {
        return false;
    }
    *out_seconds = days * DAY + (int64_t)(fields.tm_hour - sign * hours) * HOUR +
                   (int64_t)(fields.tm_min - sign * minutes) * MINUTE + fields.tm_sec;
    return !*text;
}
