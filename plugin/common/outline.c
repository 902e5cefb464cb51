#include "common/outline.h"

#include <stdlib.h>

static void list_tokens(struct outline *outline, const struct source *source)
{
    struct tokenizer *t = &outline->tokenizer;
    *t = tokenizer_over(source->json.data, source->json.len, source->vector_path);
    uint16_t *next = outline->tokens;
    for (size_t count; (count = tokenize(t, next)) > 0; next += count) {
        const uint16_t base = (uint16_t)(t->base - source->json.data);
        for (size_t i = 0; i < count; i++)
            next[i] += base;
    }
    outline->count = (size_t)(next - outline->tokens);
}

/* While one is open, its place in `closer_of` holds the one around it. */
static void pair_brackets(struct outline *outline)
{
    const char *base = outline->base;
    const size_t count = outline->count;
    uint16_t open = 0;
    size_t depth = 0;
    for (size_t i = 0; i < count; i++) {
        const char c = (char)(base[outline->tokens[i]] | ('[' ^ '{'));
        if (c < '{')
            continue;
        if (c == '{') {
            outline->opener_at[outline->tokens[i]] = (uint16_t)i;
            outline->closer_of[i] = open;
            open = (uint16_t)i;
            depth++;
        } else if (c == '}' && depth > 0) {
            const uint16_t around = outline->closer_of[open];
            outline->closer_of[open] = (uint16_t)i;
            open = around;
            depth--;
        }
    }
}

struct outline *outline_of(const struct source *source)
{
    const size_t len = source->json.len, room = len + TOKENS_CAPACITY;
    struct outline *outline = len <= LONGEST_OUTLINED
                                  ? malloc(sizeof *outline + (room + 2 * len) * sizeof(uint16_t))
                                  : NULL;
    if (!outline)
        return NULL;
    outline->base = source->json.data;
    outline->opener_at = outline->tokens + room;
    outline->closer_of = outline->opener_at + len;
    list_tokens(outline, source);
    pair_brackets(outline);
    return outline;
}
