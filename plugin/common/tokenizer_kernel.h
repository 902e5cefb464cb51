/* The tokenizer's loop, which each vector path compiles around its own kernel. */
#ifndef COMMON_TOKENIZER_KERNEL_H
#define COMMON_TOKENIZER_KERNEL_H

#include <string.h>

#include "common/tokenizer.h"

/* Bit i describes byte i of a block. */
struct classes {
    uint64_t quote;
    uint64_t backslash;
    uint64_t blank;
    uint64_t unusual; /* a control character, or not ASCII */
};

/* The three steps that each processor does in its own way. */
struct kernel {
    struct classes (*classify)(const char *block);
    /* Sets the bits from each odd-numbered quote up to, and without, the next. */
    uint64_t (*between)(uint64_t quotes);
    /* Writes `offset` plus each set bit's number, and returns the end. May use BLOCK_SIZE slots. */
    uint16_t *(*list)(uint16_t *tokens, size_t offset, uint64_t bits);
};

size_t tokenize_avx2(struct tokenizer *t, uint16_t *tokens);
size_t tokenize_avx512(struct tokenizer *t, uint16_t *tokens);
size_t tokenize_neon(struct tokenizer *t, uint16_t *tokens);

/* For each value of a byte, the numbers of its set bits, lowest first and one to a byte. */
extern const uint64_t set_bits[UINT8_MAX + 1];

static ALWAYS_INLINE uint64_t between_by_shifts(uint64_t quotes)
{
    for (int shift = 1; shift < 64; shift *= 2)
        quotes ^= quotes << shift;
    return quotes;
}

COLD void tokenizer_note_fault(struct tokenizer *t, const char *at, const char *cause);

/* Checks the block's escapes, and returns the bytes that directly follow their backslashes. */
NEVER_INLINE uint64_t tokenizer_check_escapes(struct tokenizer *t, const char *block,
                                              uint64_t backslashes);
NEVER_INLINE void tokenizer_check_characters(struct tokenizer *t, const char *block,
                                             uint64_t unusual);

/* Marks the tokens of the block at `base + offset`, whose 64 bytes are at `bytes`. */
static ALWAYS_INLINE uint64_t find_tokens(struct kernel kernel, struct tokenizer *t,
                                          const char *bytes, size_t offset)
{
    struct classes is = kernel.classify(bytes);
    if (UNLIKELY(is.backslash | t->escaped_first))
        is.quote &= ~tokenizer_check_escapes(t, t->base + offset, is.backslash);

    uint64_t inside = kernel.between(is.quote) ^ t->in_string;
    t->in_string = 0 - (inside >> 63);
    if (UNLIKELY(is.unusual & inside))
        tokenizer_check_characters(t, t->base + offset, is.unusual & inside);

    uint64_t opening_quotes = is.quote & inside;
    return opening_quotes | ~(inside | is.quote | is.blank);
}

/* Takes as many blocks as a 16-bit offset can reach, or as there is room for. */
static ALWAYS_INLINE size_t tokenize_with(struct kernel kernel, struct tokenizer *t,
                                          uint16_t *tokens)
{
    enum {
        REACH = UINT16_MAX + 1,
        PREFETCH_DISTANCE = 64 * BLOCK_SIZE,
    };

    const char *base = t->base = t->at;
    const size_t len = t->end - base < REACH ? (size_t)(t->end - base) : REACH;
    const uint16_t *enough = tokens + TOKENS_WANTED;
    uint16_t *next = tokens;
    size_t offset = 0;
    /* A block's tokens are listed a turn late, while the processor waits for the next block's. */
    uint64_t late = 0;
    for (; offset < len - len % BLOCK_SIZE && next < enough; offset += BLOCK_SIZE) {
        __builtin_prefetch((const void *)((uintptr_t)base + offset + PREFETCH_DISTANCE));
        uint64_t found = find_tokens(kernel, t, base + offset, offset);
        next = kernel.list(next, offset - BLOCK_SIZE, late);
        late = found;
    }
    next = kernel.list(next, offset - BLOCK_SIZE, late);
    if (offset < len && next < enough) {
        char padded[BLOCK_SIZE];
        memset(padded, ' ', sizeof padded);
        memcpy(padded, base + offset, len - offset);
        next = kernel.list(next, offset, find_tokens(kernel, t, padded, offset));
        offset = len;
    }

    t->at = base + offset;
    if (t->in_string && t->at == t->end)
        tokenizer_note_fault(t, t->end, "the input ends inside a string");
    while (t->fault && next > tokens && base + next[-1] > t->fault)
        next--;
    return (size_t)(next - tokens);
}

#endif
