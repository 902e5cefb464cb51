#include "common/tokenizer.h"

#include "common/unicode.h"
#include "common/word.h"

#if HAVE_AVX
#include <immintrin.h>
#endif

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

static COLD void note_fault(struct tokenizer *t, const char *at, const char *cause)
{
    if (!t->fault || at < t->fault) {
        t->fault = at;
        t->fault_cause = cause;
    }
}

/* Checks the block's escapes, and returns the bytes that directly follow their backslashes. */
static NEVER_INLINE uint64_t check_escapes(struct tokenizer *t, const char *block,
                                           uint64_t backslashes)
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
            note_fault(t, block + bit, "invalid escape in a string");
            break;
        }
        t->last_escape = block + bit;
        t->escape_end = block + bit + len;
        escaped |= (uint64_t)2 << bit;
        t->escaped_first = bit == BLOCK_SIZE - 1;
    }
    return escaped;
}

static NEVER_INLINE void check_characters(struct tokenizer *t, const char *block, uint64_t unusual)
{
    for (; unusual; unusual &= unusual - 1) {
        const char *at = block + __builtin_ctzll(unusual);
        if (at < t->character_end)
            continue;
        uint32_t code_point;
        size_t len = utf8_read(at, t->end, &code_point);
        if (len < 2) {
            note_fault(t, at,
                       len == 0 ? "invalid UTF-8 in a string"
                                : "line break or control character in a string");
            break;
        }
        t->character_end = at + len;
    }
}

/* Marks the tokens of the block at `base + offset`, whose 64 bytes are at `bytes`. */
static ALWAYS_INLINE uint64_t find_tokens(struct kernel kernel, struct tokenizer *t,
                                          const char *bytes, size_t offset)
{
    struct classes is = kernel.classify(bytes);
    if (UNLIKELY(is.backslash | t->escaped_first))
        is.quote &= ~check_escapes(t, t->base + offset, is.backslash);

    uint64_t inside = kernel.between(is.quote) ^ t->in_string;
    t->in_string = 0 - (inside >> 63);
    if (UNLIKELY(is.unusual & inside))
        check_characters(t, t->base + offset, is.unusual & inside);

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
        note_fault(t, t->end, "the input ends inside a string");
    while (t->fault && next > tokens && base + next[-1] > t->fault)
        next--;
    return (size_t)(next - tokens);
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

static ALWAYS_INLINE uint64_t between_portable(uint64_t quotes)
{
    for (int shift = 1; shift < 64; shift *= 2)
        quotes ^= quotes << shift;
    return quotes;
}

static ALWAYS_INLINE uint16_t *list_portable(uint16_t *tokens, size_t offset, uint64_t bits)
{
    for (; bits; bits &= bits - 1)
        *tokens++ = (uint16_t)(offset + (size_t)__builtin_ctzll(bits));
    return tokens;
}

static size_t tokenize_portable(struct tokenizer *t, uint16_t *tokens)
{
    return tokenize_with((struct kernel){ classify_portable, between_portable, list_portable }, t,
                         tokens);
}

/* ---- AVX2 ------------------------------------------------------------------------------------ */

#if HAVE_AVX

TARGET_AVX2 static ALWAYS_INLINE uint64_t top_bits(__m256i bytes)
{
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

/* The four blanks differ in their low four bits, so one look-up finds them all. */
static ALWAYS_INLINE __m128i blanks_by_low_bits(void)
{
    return _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0);
}

TARGET_AVX2 static ALWAYS_INLINE struct classes classify_avx2(const char *block)
{
    const __m256i blanks = _mm256_broadcastsi128_si256(blanks_by_low_bits());
    struct classes is = { 0 };
    for (int i = 0; i < BLOCK_SIZE; i += 32) {
        __m256i bytes = _mm256_loadu_si256((const void *)(block + i));
        is.quote |= top_bits(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"'))) << i;
        is.backslash |= top_bits(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\'))) << i;
        is.blank |= top_bits(_mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(blanks, bytes))) << i;
        /* The comparison is signed, so what is not ASCII is below a space too. */
        is.unusual |= top_bits(_mm256_cmpgt_epi8(_mm256_set1_epi8(' '), bytes)) << i;
    }
    return is;
}

TARGET_AVX2 static ALWAYS_INLINE uint64_t between_clmul(uint64_t quotes)
{
    /* Multiplying by all ones, without carries, is a running exclusive or. */
    __m128i product =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)quotes), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

/* For each value of a byte, the numbers of its set bits, lowest first and one to a byte. */
#define PUSH(byte, bit, rest) \
    ((rest) << 8 * ((byte) >> (bit)&1) | (uint64_t)((byte) >> (bit)&1) * (bit))
#define PUSH_4(b, i, rest) PUSH(b, i, PUSH(b, (i) + 1, PUSH(b, (i) + 2, PUSH(b, (i) + 3, rest))))
#define ROW_1(b) PUSH_4(b, 0, PUSH_4(b, 4, UINT64_C(0)))
#define ROW_4(b) ROW_1(b), ROW_1((b) + 1), ROW_1((b) + 2), ROW_1((b) + 3)
#define ROW_16(b) ROW_4(b), ROW_4((b) + 4), ROW_4((b) + 8), ROW_4((b) + 12)
#define ROW_64(b) ROW_16(b), ROW_16((b) + 16), ROW_16((b) + 32), ROW_16((b) + 48)
static const uint64_t set_bits[256] = { ROW_64(0), ROW_64(64), ROW_64(128), ROW_64(192) };

/* The same work for any bits: a loop over them would end in a branch that cannot be predicted. */
TARGET_AVX2 static ALWAYS_INLINE uint16_t *list_avx2(uint16_t *tokens, size_t offset, uint64_t bits)
{
    __m128i first = _mm_set1_epi16((int16_t)offset);
    __m128i eight = _mm_set1_epi16(8);
    uint8_t bytes[sizeof bits];
    memcpy(bytes, &bits, sizeof bits);
    /* Or GCC builds 16, 24 and the rest anew for each block, and takes three steps to each byte. */
    __asm__("" : "+x"(eight), "+m"(bytes));

#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof bytes; i++) {
        uint8_t byte = bytes[i];
        __m128i numbers = _mm_cvtepu8_epi16(_mm_loadl_epi64((const void *)&set_bits[byte]));
        _mm_storeu_si128((void *)tokens, _mm_add_epi16(numbers, first));
        tokens += __builtin_popcountll(byte);
        first = _mm_add_epi16(first, eight);
    }
    return tokens;
}

TARGET_AVX2 static size_t tokenize_avx2(struct tokenizer *t, uint16_t *tokens)
{
    return tokenize_with((struct kernel){ classify_avx2, between_clmul, list_avx2 }, t, tokens);
}

/* ---- AVX-512 --------------------------------------------------------------------------------- */

TARGET_AVX512 static ALWAYS_INLINE struct classes classify_avx512(const char *block)
{
    const __m512i blanks = _mm512_broadcast_i32x4(blanks_by_low_bits());
    __m512i bytes = _mm512_loadu_si512(block);
    return (struct classes){
        .quote = _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('"')),
        .backslash = _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\\')),
        .blank = _mm512_cmpeq_epi8_mask(bytes, _mm512_shuffle_epi8(blanks, bytes)),
        .unusual = _mm512_cmplt_epi8_mask(bytes, _mm512_set1_epi8(' ')),
    };
}

TARGET_AVX512 static ALWAYS_INLINE void store_plus(uint16_t *tokens, __m256i numbers, size_t offset)
{
    __m512i first = _mm512_set1_epi16((int16_t)offset);
    _mm512_storeu_si512(tokens, _mm512_add_epi16(_mm512_cvtepu8_epi16(numbers), first));
}

#define EIGHT_FROM(first) (EACH_BYTE(first) + UINT64_C(0x0706050403020100))

TARGET_AVX512 static ALWAYS_INLINE uint16_t *list_avx512(uint16_t *tokens, size_t offset,
                                                         uint64_t bits)
{
    static const uint64_t zero_to_63[] = {
        EIGHT_FROM(0),  EIGHT_FROM(8),  EIGHT_FROM(16), EIGHT_FROM(24),
        EIGHT_FROM(32), EIGHT_FROM(40), EIGHT_FROM(48), EIGHT_FROM(56),
    };
    __m512i numbers = _mm512_maskz_compress_epi8(bits, _mm512_loadu_si512(zero_to_63));
    int count = __builtin_popcountll(bits);
    store_plus(tokens, _mm512_castsi512_si256(numbers), offset);
    if (UNLIKELY(count > BLOCK_SIZE / 2))
        store_plus(tokens + BLOCK_SIZE / 2, _mm512_extracti64x4_epi64(numbers, 1), offset);
    return tokens + count;
}

TARGET_AVX512 static size_t tokenize_avx512(struct tokenizer *t, uint16_t *tokens)
{
    return tokenize_with((struct kernel){ classify_avx512, between_clmul, list_avx512 }, t, tokens);
}

#endif

static size_t tokenize_some(struct tokenizer *t, uint16_t *tokens)
{
#if HAVE_AVX
    if (t->vector_path == VECTOR_AVX512)
        return tokenize_avx512(t, tokens);
    if (t->vector_path == VECTOR_AVX2)
        return tokenize_avx2(t, tokens);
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
