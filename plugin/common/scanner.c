#include "common/scanner.h"

#include "common/bounds.h"
#include "common/outline.h"
#include "common/word.h"

/* The token at the end of the input and after a fault. Nothing in the grammar matches it. */
static const char no_token[] = "";

static void stop(struct scanner *s)
{
    s->base = no_token;
    s->tokens[0] = 0;
    s->token = s->tokens;
    s->tokens_end = s->tokens + 1;
}

static void refill(struct scanner *s)
{
    struct tokenizer *t = &s->tokenizer;
    size_t count = source_ok(s->source) ? tokenize(t, s->tokens) : 0;
    s->base = t->base;
    s->token = s->tokens;
    s->tokens_end = s->tokens + count;
    if (count > 0)
        return;
    if (t->fault)
        source_fail(s->source, t->fault, OSFILTER_ERROR_SYNTAX, "%s", t->fault_cause);
    stop(s);
}

static ALWAYS_INLINE void advance(struct scanner *s)
{
    if (UNLIKELY(++s->token == s->tokens_end))
        refill(s);
}

static ALWAYS_INLINE const char *current(const struct scanner *s)
{
    return s->base + *s->token;
}

const char *scan_position(const struct scanner *s)
{
    return s->base == no_token ? s->tokenizer.end : current(s);
}

static ALWAYS_INLINE bool is_opener(char c)
{
    return c == '{' || c == '[';
}

static bool has_byte_order_mark(struct text text)
{
    return text_starts_with(text, "\xEF\xBB\xBF") || text_starts_with(text, "\xFF\xFE") ||
           text_starts_with(text, "\xFE\xFF");
}

static COLD void fail_syntax(struct scanner *s, const char *expected)
{
    const char *at = scan_position(s);
    if (at == s->tokenizer.end)
        source_fail(s->source, at, OSFILTER_ERROR_SYNTAX, "expected %s, found the end of the input",
                    expected);
    else if (at == s->source->json.data && has_byte_order_mark(s->source->json))
        source_fail(s->source, at, OSFILTER_ERROR_SYNTAX,
                    "expected %s, found a byte-order mark (give UTF-8 without one)", expected);
    else if (*at > ' ' && *at <= '~')
        source_fail(s->source, at, OSFILTER_ERROR_SYNTAX, "expected %s, found '%c'", expected, *at);
    else
        source_fail(s->source, at, OSFILTER_ERROR_SYNTAX, "expected %s, found byte 0x%02X",
                    expected, (unsigned char)*at);
    stop(s);
}

static COLD void fail_depth(struct scanner *s)
{
    source_fail(s->source, current(s), OSFILTER_ERROR_LIMIT,
                "nesting is deeper than the limit of %d levels", MAX_DEPTH);
    stop(s);
}

static COLD void fail_separator(struct scanner *s, char closer)
{
    fail_syntax(s, closer == '}' ? "',' or '}'" : "',' or ']'");
}

/* One search serves all the strings up to the next escape, and most documents need none. */
static const char *find_escape(struct scanner *s, const char *from)
{
    const char *last = s->tokenizer.last_escape;
    const char *found = last && last >= from ? memchr(from, '\\', (size_t)(last - from) + 1) : NULL;
    s->next_escape = found ? found : s->tokenizer.at;
    return s->next_escape;
}

static void reset(struct scanner *s, struct source *source)
{
    s->source = source;
    s->outline = NULL;
    s->depth = 0;
    s->state = SCAN_AFTER_VALUE;
}

static void take_tokens(struct scanner *s, const struct outline *outline, size_t first)
{
    s->tokenizer = outline->tokenizer;
    s->base = outline->base;
    s->token = outline->tokens + first;
    s->tokens_end = outline->tokens + outline->count;
}

void scan_start_at(struct scanner *s, struct source *source, struct span value)
{
    reset(s, source);
    if (source->outline && source_ok(source) && is_opener(value.data[0])) {
        s->outline = source->outline;
        take_tokens(s, s->outline, s->outline->opener_at[value.data - s->outline->base]);
        /* The search for an escape need not go past the value. */
        if (s->tokenizer.last_escape && s->tokenizer.last_escape >= value.data + value.len)
            s->tokenizer.last_escape = value.data + value.len - 1;
    } else {
        s->tokenizer = tokenizer_over(value.data, value.len, source->vector_path);
        refill(s);
    }
    find_escape(s, value.data);
}

void scan_start_checking(struct scanner *s, struct source *source, const struct outline *outline)
{
    reset(s, source);
    take_tokens(s, outline, 0);
    if (outline->count == 0)
        refill(s);
    find_escape(s, outline->base);
}

void scan_start(struct scanner *s, struct source *source)
{
    scan_start_at(s, source, (struct span){ source->json.data, source->json.len });
}

void scan_finish(struct scanner *s)
{
    if (s->base != no_token)
        fail_syntax(s, "the end of the input");
}

/* ---- Numbers, true, false and null ----------------------------------------------------------- */

/* These return the end of what they match, or NULL. */

static const char *match_digits(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && ascii_is_digit(*at))
        at++;
    return at > start ? at : NULL;
}

static const char *match_number(const char *at, const char *end)
{
    at += *at == '-';
    at = at < end && *at == '0' ? at + 1 : match_digits(at, end);
    if (at && at < end && *at == '.')
        at = match_digits(at + 1, end);
    if (at && at < end && ascii_lower(*at) == 'e') {
        at++;
        at = match_digits(at + (at < end && (*at == '+' || *at == '-')), end);
    }
    return at;
}

static ALWAYS_INLINE const char *match_word(const char *at, const char *end, const char *word)
{
    return text_starts_with((struct text){ at, (size_t)(end - at) }, word) ? at + strlen(word)
                                                                           : NULL;
}

static const char *match_scalar(const char *at, const char *end)
{
    switch (*at) {
    case 't':
        return match_word(at, end, "true");
    case 'f':
        return match_word(at, end, "false");
    case 'n':
        return match_word(at, end, "null");
    default:
        return *at == '-' || ascii_is_digit(*at) ? match_number(at, end) : NULL;
    }
}

static bool skip_scalar(struct scanner *s)
{
    const char *start = current(s);
    const char *end = match_scalar(start, s->tokenizer.end);
    if (!end) {
        fail_syntax(s, "a value");
        return false;
    }
    /* Each of its bytes is a token. */
    size_t left = (size_t)(end - start);
    while (UNLIKELY(left >= (size_t)(s->tokens_end - s->token))) {
        left -= (size_t)(s->tokens_end - s->token);
        refill(s);
    }
    s->token += left;
    return true;
}

/* ---- Skipping, where most of the time goes --------------------------------------------------- */

/* The scanner's place, copied out so that it stays in registers. */
struct cursor {
    const char *base;
    const uint16_t *token;
    const uint16_t *end;
};

static ALWAYS_INLINE struct cursor cursor_of(const struct scanner *s)
{
    return (struct cursor){ s->base, s->token, s->tokens_end };
}

static ALWAYS_INLINE char step(struct scanner *s, struct cursor *cursor)
{
    if (UNLIKELY(++cursor->token == cursor->end)) {
        refill(s);
        *cursor = cursor_of(s);
    }
    return cursor->base[*cursor->token];
}

static ALWAYS_INLINE struct scanner *at_cursor(struct scanner *s, struct cursor cursor)
{
    s->token = cursor.token;
    return s;
}

/* Nearly every scalar is a small whole number. This passes one with no branch on its length, and
 * leaves anything else to skip_scalar(). */
static ALWAYS_INLINE bool step_over_integer(const struct scanner *s, struct cursor *cursor, char c)
{
    enum {
        LOOKAHEAD = 2 * sizeof(uint64_t)
    };

    const char *at = cursor->base + *cursor->token;
    if (c < '1' || c > '9' || s->tokenizer.end - at <= LOOKAHEAD ||
        cursor->end - cursor->token <= LOOKAHEAD)
        return false;
    size_t len = count_leading_digits(word_load(at));
    len += count_leading_digits(word_load(at + len));
    if (len == LOOKAHEAD || at[len] == '.' || ascii_lower(at[len]) == 'e')
        return false;
    cursor->token += len;
    return true;
}

/* One label for each state of the grammar; `c` is the byte that it has to decide on. */
static void skip_container(struct scanner *s)
{
    struct cursor cursor = cursor_of(s);
    char closers[MAX_DEPTH];
    const size_t room = MAX_DEPTH - s->depth;
    size_t depth = 0;
    char closer = 0;
    char c = scan_peek(s);

open:
    if (UNLIKELY(depth == room)) {
        fail_depth(at_cursor(s, cursor));
        return;
    }
    closers[depth++] = closer;
    closer = (char)(c == '{' ? '}' : ']');
    c = step(s, &cursor);
    if (c == closer)
        goto close;

item:
    if (closer == '}') {
        if (UNLIKELY(c != '"')) {
            fail_syntax(at_cursor(s, cursor), "a key in double quotes");
            return;
        }
        if (UNLIKELY(step(s, &cursor) != ':')) {
            fail_syntax(at_cursor(s, cursor), "':'");
            return;
        }
        c = step(s, &cursor);
    }
    if (c == '"') {
        c = step(s, &cursor);
    } else if (is_opener(c)) {
        goto open;
    } else if (step_over_integer(s, &cursor, c)) {
        c = cursor.base[*cursor.token];
    } else {
        if (!skip_scalar(at_cursor(s, cursor)))
            return;
        cursor = cursor_of(s);
        c = scan_peek(s);
    }

after_item:
    if (c == ',') {
        c = step(s, &cursor);
        goto item;
    }
    if (UNLIKELY(c != closer)) {
        fail_separator(at_cursor(s, cursor), closer);
        return;
    }

close:
    c = step(s, &cursor);
    closer = closers[--depth];
    if (depth > 0)
        goto after_item;
    at_cursor(s, cursor);
}

void scan_skip(struct scanner *s)
{
    char c = scan_peek(s);
    if (c == '"') {
        advance(s);
    } else if (!is_opener(c)) {
        skip_scalar(s);
    } else if (s->outline) {
        s->token = s->outline->tokens + s->outline->closer_of[s->token - s->outline->tokens];
        advance(s);
    } else {
        skip_container(s);
    }
}

/* ---- Reading --------------------------------------------------------------------------------- */

struct span scan_span_since(const struct scanner *s, const char *start)
{
    if (!source_ok(s->source))
        return (struct span){ 0 };
    /* Only white space lies between a value and the next token. */
    const char *end = scan_position(s);
    while ((unsigned char)end[-1] <= ' ')
        end--;
    return (struct span){ start, (size_t)(end - start) };
}

struct span scan_span(struct scanner *s)
{
    const char *start = current(s);
    scan_skip(s);
    return *start == 'n' ? (struct span){ 0 } : scan_span_since(s, start);
}

void scan_refuse(struct scanner *s, const char *expected)
{
    const char *start = current(s);
    scan_skip(s);
    if (source_ok(s->source))
        source_fail_type(s->source, scan_span_since(s, start), expected);
    stop(s);
}

static void skip_null(struct scanner *s, const char *expected)
{
    if (scan_peek(s) == 'n')
        skip_scalar(s);
    else
        scan_refuse(s, expected);
}

static ALWAYS_INLINE struct text take_string(struct scanner *s)
{
    const char *quote = current(s);
    advance(s);
    struct span quoted = scan_span_since(s, quote);
    if (UNLIKELY(!quoted.data))
        return (struct text){ 0 };
    struct text inside = { quote + 1, quoted.len - 2 };
    return find_escape(s, quote) < quote + quoted.len ? source_unescape(s->source, inside) : inside;
}

struct text scan_any_string(struct scanner *s)
{
    if (scan_peek(s) == '"')
        return take_string(s);
    skip_null(s, "a string");
    return (struct text){ 0 };
}

static void open_container(struct scanner *s, char opener, const char *expected)
{
    if (scan_peek(s) != opener) {
        skip_null(s, expected);
        s->state = SCAN_ABSENT;
        return;
    }
    /* No reader's own nesting comes near the limit, which only skipping can reach. */
    s->depth++;
    s->state = SCAN_OPENED;
    advance(s);
}

void scan_object(struct scanner *s)
{
    open_container(s, '{', "an object");
}

void scan_array(struct scanner *s)
{
    open_container(s, '[', "a list");
}

static ALWAYS_INLINE bool next_item(struct scanner *s, char closer)
{
    bool is_absent = s->state == SCAN_ABSENT;
    bool is_first = s->state == SCAN_OPENED;
    s->state = SCAN_AFTER_VALUE;
    if (is_absent || !source_ok(s->source))
        return false;
    if (scan_peek(s) == closer) {
        s->depth--;
        advance(s);
        return false;
    }
    if (is_first)
        return true;
    if (UNLIKELY(scan_peek(s) != ',')) {
        fail_separator(s, closer);
        return false;
    }
    advance(s);
    return true;
}

bool scan_element(struct scanner *s)
{
    return next_item(s, ']');
}

bool scan_any_member(struct scanner *s, struct text *key)
{
    if (!next_item(s, '}'))
        return false;
    if (scan_peek(s) != '"') {
        fail_syntax(s, "a key in double quotes");
        return false;
    }
    *key = take_string(s);
    if (scan_peek(s) != ':') {
        fail_syntax(s, "':'");
        return false;
    }
    advance(s);
    return true;
}
