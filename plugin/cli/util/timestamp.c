#include "cli/util/timestamp.h"

#include <stdio.h>

bool parse_time(struct text text, time_t *out)
{
    char copy[64];
    struct tm parts = { 0 };
    if (snprintf(copy, sizeof copy, "%.*s", TEXT_ARGS(text)) != (int)text.len ||
        strspn(copy, "0123456789") != strlen("2006"))
        return false;
    const char *rest = strptime(copy, "%Y-%m-%d", &parts);
    if (rest && *rest) {
        rest = strptime(rest, "T%H:%M:%S", &parts);
        rest = rest ? strptime(rest + strspn(rest, ".0123456789"), "%z", &parts) : NULL;
    }
    long offset = parts.tm_gmtoff;
    int day = parts.tm_mday;
    *out = timegm(&parts) - offset;
    /* timegm() turns the 30th of February into a day in March. */
    return rest && !*rest && parts.tm_mday == day;
}
