/* Strings that compare in one instruction. Nearly all that the rule compares, such as "windows"
 * and "amd64", fit in a symbol's code; a longer one has its length and hash there. */
#ifndef LIB_RULE_SYMBOL_H
#define LIB_RULE_SYMBOL_H

#include <stdint.h>

#include "common/hash.h"

struct symbol {
    uint64_t code; /* 0 when absent */
    const char *data;
};

#define SYMBOL_HASHED (UINT64_C(1) << 63)

enum {
    SYMBOL_HASH_BITS = 24
};

static inline struct symbol symbol_of(struct text text)
{
    if (!text.data)
        return (struct symbol){ 0 };
    if (text.len < sizeof(uint64_t))
        return (struct symbol){ pack_short(text), text.data };
    uint64_t hash = hash_text(0, text) >> (64 - SYMBOL_HASH_BITS);
    return (struct symbol){ SYMBOL_HASHED | (uint64_t)text.len << SYMBOL_HASH_BITS | hash,
                            text.data };
}

static inline struct text symbol_text(const struct symbol *symbol)
{
    uint64_t code = symbol->code;
    uint64_t len = code & SYMBOL_HASHED ? (code ^ SYMBOL_HASHED) >> SYMBOL_HASH_BITS
                   : code               ? (code >> 56) - 1
                                        : 0;
    return (struct text){ symbol->data, (size_t)len };
}

static inline bool symbol_is_set(const struct symbol *symbol)
{
    return symbol->code != 0;
}

static ALWAYS_INLINE bool symbol_equal(const struct symbol *a, const struct symbol *b)
{
    return a->code == b->code &&
           (!(a->code & SYMBOL_HASHED) || text_equal(symbol_text(a), symbol_text(b)));
}

/* To make symbols outlive their source: add up symbols_size(), allocate, and symbols_move() them
 * there. Each gains a terminator. symbols_move() returns the room that is left. */

static inline size_t symbols_size(const struct symbol *symbols, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += symbol_text(&symbols[i]).len + 1;
    return size;
}

static inline char *symbols_move(struct symbol *symbols, size_t count, char *room)
{
    for (struct symbol *symbol = symbols; count-- > 0; symbol++) {
        struct text text = symbol_text(symbol);
        symbol->data = room;
        if (text.len > 0)
            room = mempcpy(room, text.data, text.len);
        *room++ = '\0';
    }
    return room;
}

#endif
