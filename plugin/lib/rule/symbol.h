/* Strings that compare in one instruction. Nearly all that the rule compares, such as "windows"
 * and "amd64", fit in a symbol's code; a longer one has its hash there. */
#ifndef LIB_RULE_SYMBOL_H
#define LIB_RULE_SYMBOL_H

#include <stdint.h>

#include "common/text.h"

struct symbol {
    uint64_t code; /* 0 when absent */
    struct text text;
};

#define SYMBOL_HASHED (UINT64_C(1) << 63)

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

/* Up to seven bytes, under their count plus one: never 0, and never SYMBOL_HASHED. */
static inline uint64_t pack_short(struct text text)
{
    uint64_t code = text.len + 1;
    for (size_t i = 0; i < text.len; i++)
        code = code << 8 | (unsigned char)text.data[i];
    return code;
}

static inline uint64_t hash_text(uint64_t seed, struct text text)
{
    uint64_t word;
    uint64_t hash = hash_mix(seed, text.len);
    if (text.len < sizeof word)
        return hash_mix(hash, pack_short(text));
    const char *last = text.data + text.len - sizeof word;
    for (const char *at = text.data; at < last; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = hash_mix(hash, word);
    }
    memcpy(&word, last, sizeof word);
    return hash_mix(hash_mix(hash, word), 0);
}

static inline struct symbol symbol_of(struct text text)
{
    if (!text.data)
        return (struct symbol){ 0 };
    bool is_short = text.len < sizeof(uint64_t);
    return (struct symbol){ is_short ? pack_short(text) : hash_text(0, text) | SYMBOL_HASHED,
                            text };
}

static inline bool symbol_is_set(const struct symbol *symbol)
{
    return symbol->code != 0;
}

static ALWAYS_INLINE bool symbol_equal(const struct symbol *a, const struct symbol *b)
{
    return a->code == b->code && (!(a->code & SYMBOL_HASHED) || text_equal(a->text, b->text));
}

/* To make symbols outlive their source: add up symbols_size(), allocate, and symbols_move() them
 * there. Each gains a terminator. symbols_move() returns the room that is left. */

static inline size_t symbols_size(const struct symbol *symbols, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += symbols[i].text.len + 1;
    return size;
}

static inline char *symbols_move(struct symbol *symbols, size_t count, char *room)
{
    for (struct symbol *symbol = symbols; count-- > 0; symbol++) {
        if (symbol->text.len > 0)
            memcpy(room, symbol->text.data, symbol->text.len);
        room[symbol->text.len] = '\0';
        symbol->text.data = room;
        room += symbol->text.len + 1;
    }
    return room;
}

#endif
