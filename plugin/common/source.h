/* One JSON document that is being read, and the first fault found in it. After a fault every
 * read gives "absent" and every loop ends, so a reader checks once, when it closes the source. */
#ifndef COMMON_SOURCE_H
#define COMMON_SOURCE_H

#include "common/error.h"

struct source {
    struct text json;
    enum vector_path vector_path;
    bool omits_path; /* of a fault, which takes another pass over all that is before it */
    char *decoded;   /* strings that had escapes, each at its own offset; allocated on demand */
    const struct outline *outline; /* may be NULL; its owner sets it */
    osfilter_error error;
};

/* A value as it stands in a source, known to be valid JSON. NULL `data` is absent or null. */
struct span {
    const char *data;
    size_t len;
};

/* Its JSON, with any quotes and escapes. */
static inline struct text span_json(struct span value)
{
    return (struct text){ value.data, value.len };
}

/* Byte for byte, so the same value written another way differs. */
static inline bool span_equal(struct span a, struct span b)
{
    return text_equal(span_json(a), span_json(b));
}

static inline void source_open(struct source *source, const char *json, size_t len)
{
    source->json = (struct text){ json, len };
    source->vector_path = best_vector_path();
    source->omits_path = false;
    source->decoded = NULL;
    source->outline = NULL;
    error_clear(&source->error);
}

static inline bool source_ok(const struct source *source)
{
    return source->error.status == OSFILTER_OK;
}

/* Returns the first fault's status, and copies it to `error` unless that is NULL.
 * Strings that were read from the source die here. */
osfilter_status source_close(struct source *source, osfilter_error *error);

/* Records a fault at `at`, unless there is one already. */
PRINTF_LIKE(4, 5)
COLD void source_fail(struct source *source, const char *at, osfilter_status status,
                      const char *format, ...);
COLD void source_fail_memory(struct source *source);

/* These record "expected <expected>, found <value>", for a field and for an object's `kind`. */
COLD void source_fail_type(struct source *source, struct span value, const char *expected);
COLD void source_fail_kind(struct source *source, struct span kind, const char *expected);

/* Hands over the fault and forgets it, for a reader that can do without that part. */
osfilter_error source_recover(struct source *source);

/* Decodes the inside of one of the source's strings. */
struct text source_unescape(struct source *source, struct text inside);

#endif
