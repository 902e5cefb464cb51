#include "common/tokenizer_kernel.h"
#include "common/unicode.h"
#include "common/word.h"

#define PUSH(byte, bit, rest) \
    ((rest) << 8 * ((byte) >> (bit)&1) | (uint64_t)((byte) >> (bit)&1) * (bit))
#define PUSH_4(b, i, rest) PUSH(b, i, PUSH(b, (i) + 1, PUSH(b, (i) + 2, PUSH(b, (i) + 3, rest))))
#define ROW_1(b) PUSH_4(b, 0, PUSH_4(b, 4, UINT64_C(0)))
#define ROW_4(b) ROW_1(b), ROW_1((b) + 1), ROW_1((b) + 2), ROW_1((b) + 3)
#define ROW_16(b) ROW_4(b), ROW_4((b) + 4), ROW_4((b) + 8), ROW_4((b) + 12)
#define ROW_64(b) ROW_16(b), ROW_16((b) + 16), ROW_16((b) + 32), ROW_16((b) + 48)
const uint64_t set_bits[] = { ROW_64(0), ROW_64(64), ROW_64(128), ROW_64(192) };

void tokenizer_note_fault(struct tokenizer *t, const char *at, const char *cause)
{
    if (!t->fault || at < t->fault) {
        t->fault = at;
        t->fault_cause = cause;
    }
}

uint64_t tokenizer_check_escapes(struct tokenizer *t, const char *block, uint64_t backslashes)
{
    uint64_t escaped = t->escaped_first;
    t->escaped_first = 0;
    for (; backslashes; backslashes &= backslashes - 1) {
        int bit = __builtin_ctzll(backslashes);
        if (block + bit < t->escape_end)
            continue;
        uint32_t code_point;
        size_t len = escape_read(block + bit, t->end, &code_point);
        if (len == 0) {
            tokenizer_note_fault(t, block + bit, "invalid escape in a string");
            break;
        }
        t->last_escape = block + bit;
        t->escape_end = block + bit + len;
        escaped |= (uint64_t)2 << bit;
        t->escaped_first = bit == BLOCK_SIZE - 1;
    }
    return escaped;
}

void tokenizer_check_characters(struct tokenizer *t, const char *block, uint64_t unusual)
{
    for (; unusual; unusual &= unusual - 1) {
        const char *at = block + __builtin_ctzll(unusual);
        if (at < t->character_end)
            continue;
        uint32_t code_point;
        size_t len = utf8_read(at, t->end, &code_point);
        if (len < 2) {
            tokenizer_note_fault(t, at,
                                 len == 0 ? "invalid UTF-8 in a string"
                                          : "line break or control character in a string");
            break;
        }
        t->character_end = at + len;
    }
}

/* ---- Portable -------------------------------------------------------------------------------- */

/* Gathers the eight top bits into one byte. */
static uint64_t gather(uint64_t top_bits)
{
    return top_bits * UINT64_C(0x0002040810204081) >> 56;
}

static ALWAYS_INLINE struct classes classify_portable(const char *block)
{
    struct classes is = { 0 };
    for (int i = 0; i < BLOCK_SIZE; i += 8) {
        uint64_t word = word_load(block + i);
        is.quote |= gather(bytes_equal(word, '"')) << i;
        is.backslash |= gather(bytes_equal(word, '\\')) << i;
        is.blank |= gather(bytes_equal(word, ' ') | bytes_equal(word, '\n') |
                           bytes_equal(word, '\r') | bytes_equal(word, '\t'))
                    << i;
        is.unusual |= gather(bytes_below(word, ' ') | (word & EACH_BYTE(0x80))) << i;
    }
    return is;
}

static ALWAYS_INLINE uint16_t *list_portable(uint16_t *tokens, size_t offset, uint64_t bits)
{
    for (; bits; bits &= bits - 1)
        *tokens++ = (uint16_t)(offset + (size_t)__builtin_ctzll(bits));
    return tokens;
}

static size_t tokenize_portable(struct tokenizer *t, uint16_t *tokens)
{
    return tokenize_with((struct kernel){ classify_portable, between_by_shifts, list_portable }, t,
                         tokens);
}

/* ---- Choosing -------------------------------------------------------------------------------- */

static size_t tokenize_some(struct tokenizer *t, uint16_t *tokens)
{
#if HAVE_AVX
    if (t->vector_path == VECTOR_AVX512)
        return tokenize_avx512(t, tokens);
    if (t->vector_path == VECTOR_AVX2)
        return tokenize_avx2(t, tokens);
#elif HAVE_NEON
    if (t->vector_path == VECTOR_NEON)
        return tokenize_neon(t, tokens);
#endif
    return tokenize_portable(t, tokens);
}

size_t tokenize(struct tokenizer *t, uint16_t tokens[TOKENS_CAPACITY])
{
    size_t count = 0;
    while (count == 0 && t->at < t->end && !t->fault)
        count = tokenize_some(t, tokens);
    return count;
}
