/* Filling in and wording an osfilter_error. `error` may be NULL wherever it is written. */
#ifndef COMMON_ERROR_H
#define COMMON_ERROR_H

#include "common/buffer.h"
#include "osfilter.h"

static inline osfilter_status error_clear(osfilter_error *error)
{
    if (error) {
        error->offset = 0;
        error->status = OSFILTER_OK;
        error->path[0] = '\0';
        error->message[0] = '\0';
    }
    return OSFILTER_OK;
}

/* These return `status`. */
PRINTF_LIKE(3, 4)
osfilter_status error_set(osfilter_error *error, osfilter_status status, const char *format, ...);
PRINTF_LIKE(3, 0)
osfilter_status error_vset(osfilter_error *error, osfilter_status status, const char *format,
                           va_list args);

static inline osfilter_status error_no_memory(osfilter_error *error)
{
    error_set(error, OSFILTER_ERROR_MEMORY, "out of memory");
    return OSFILTER_ERROR_MEMORY;
}

/* Sets the offset, and the path that leads to it. `json` must be valid up to there.
 * Working the path out afterwards spares every reader from keeping track of it. */
void error_locate(osfilter_error *error, struct text json, size_t offset);

/* Writes "path: message". */
void error_describe(const osfilter_error *error, struct buffer *out);

#endif
