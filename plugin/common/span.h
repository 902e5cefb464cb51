/* Reads values that the scanner set aside. Unless the source has an outline, each call scans its
 * span again. An absent span reads as absent or empty; a wrong type is a fault. */
#ifndef COMMON_SPAN_H
#define COMMON_SPAN_H

#include "common/scanner.h"

/* Checks the whole source, and returns its one value. */
struct span span_of_source(struct source *source);

struct text span_string(struct source *source, struct span value);
bool span_is_true(struct source *source, struct span value);

struct span span_member(struct source *source, struct span object, const char *key);

/* span_string() of span_member(). */
struct text span_member_string(struct source *source, struct span object, const char *key);

/* A member to set aside, and where. A list of them ends with `{ 0 }`. */
struct pick {
    const char *key;
    struct span *value;
    const struct pick *within; /* its own members to set aside, if any */
};

#define PICKS(...) ((const struct pick[]){ __VA_ARGS__, { 0 } })

/* Several members in one pass. */
void span_pick(struct source *source, struct span object, const struct pick *picks);

/* Loops. Nulls are passed over, and a repeated key is met each time that it was written.
 *
 *     for (span_elements(&s, source, list); span_next_element(&s, &item);) */
void span_elements(struct scanner *s, struct source *source, struct span array);
bool span_next_element(struct scanner *s, struct span *element);

void span_members(struct scanner *s, struct source *source, struct span object);
bool span_next_member(struct scanner *s, struct text *key, struct span *value);

/* Whether an array has any element. */
bool span_has_elements(struct source *source, struct span array);

/* False only if no key or string in the value can have `word`, which holds no slash. It is much
 * quicker than a scan. */
bool span_may_hold(struct span value, const char *word);

/* Whether a fault in the first `len` bytes of a stream may be only that they end where they do. */
bool may_be_cut(const osfilter_error *fault, size_t len);

/* For streams of one JSON value after another: the length of the first, with the white space that
 * surrounds it. 0 if there is none yet, or it is invalid; *error is then set only if more input,
 * which `is_final` rules out, could not mend it. */
size_t span_measure_first(struct text stream, bool is_final, osfilter_error *error);

#endif
