/* Reads JSON in one pass, with no tree and no recursion. What it skips is checked too.
 *
 *     for (scan_object(s); scan_member(s, &key);)
 *         if (text_is(key, "name"))
 *             name = scan_string(s);
 *         else
 *             scan_skip(s);
 *
 * Each member or element is consumed by exactly one call. `null` reads as absent or empty, and
 * another wrong type is a fault. span.h goes back to values that were set aside. */
#ifndef COMMON_SCANNER_H
#define COMMON_SCANNER_H

#include "common/source.h"
#include "common/tokenizer.h"

struct scanner {
    struct source *source;
    const char *base;      /* what the tokens are offsets from */
    const uint16_t *token; /* the current one; there always is one, if only to mark the end */
    const uint16_t *tokens_end;
    const char *next_escape; /* there is none between the last string that was read and this */
    const struct outline *outline; /* by which to skip, or NULL */
    size_t depth;
    enum {
        SCAN_AFTER_VALUE,
        SCAN_OPENED,
        SCAN_ABSENT, /* what was to be opened is not there */
    } state;
    struct tokenizer tokenizer;
    uint16_t tokens[TOKENS_CAPACITY];
};

/* Starts at the source's first value, or at one that was set aside. */
void scan_start(struct scanner *s, struct source *source);
void scan_start_at(struct scanner *s, struct source *source, struct span value);

/* Starts on the tokens of the outline that was made of the source, and checks all that it passes. */
void scan_start_checking(struct scanner *s, struct source *source, const struct outline *outline);

/* Fails unless only white space is left. */
void scan_finish(struct scanner *s);

/* The first byte of the next value, and where it stands. */
static inline char scan_peek(const struct scanner *s)
{
    return s->base[*s->token];
}
const char *scan_position(const struct scanner *s);

void scan_object(struct scanner *s);
static ALWAYS_INLINE bool scan_member(struct scanner *s, struct text *key);

void scan_array(struct scanner *s);
bool scan_element(struct scanner *s);

/* The decoded string, which lasts as long as the source. */
static ALWAYS_INLINE struct text scan_string(struct scanner *s);

void scan_skip(struct scanner *s);

/* Skips a value and sets it aside. */
struct span scan_span(struct scanner *s);

/* What has been consumed since scan_position() gave `start`. */
struct span scan_span_since(const struct scanner *s, const char *start);

/* Fails on the next value, null included, for not being what was `expected`. */
COLD void scan_refuse(struct scanner *s, const char *expected);

/* ---- The usual cases, which need no call and no refill --------------------------------------- */

bool scan_any_member(struct scanner *s, struct text *key);
struct text scan_any_string(struct scanner *s);

/* Whether a string opens at this token, ends right before the next, and has no escape. */
static ALWAYS_INLINE bool scan_plain_string(const struct scanner *s, const uint16_t *token,
                                            struct text *inside)
{
    const char *quote = s->base + token[0], *after = s->base + token[1];
    *inside = (struct text){ quote + 1, (size_t)(after - quote) - 2 };
    return *quote == '"' && after[-1] == '"' && after <= s->next_escape;
}

static ALWAYS_INLINE bool scan_member(struct scanner *s, struct text *key)
{
    if (UNLIKELY(s->state == SCAN_ABSENT || s->tokens_end - s->token <= 3 || !source_ok(s->source)))
        return scan_any_member(s, key);
    const uint16_t *token = s->token;
    if (s->base[*token] == '}') {
        s->depth--;
        s->state = SCAN_AFTER_VALUE;
        s->token++;
        return false;
    }
    if (UNLIKELY((s->state == SCAN_AFTER_VALUE && s->base[*token++] != ',') ||
                 !scan_plain_string(s, token, key) || s->base[token[1]] != ':'))
        return scan_any_member(s, key);
    s->state = SCAN_AFTER_VALUE;
    s->token = token + 2;
    return true;
}

static ALWAYS_INLINE struct text scan_string(struct scanner *s)
{
    struct text inside;
    if (UNLIKELY(s->tokens_end - s->token <= 1 || !source_ok(s->source) ||
                 !scan_plain_string(s, s->token, &inside)))
        return scan_any_string(s);
    s->token++;
    return inside;
}

#endif
