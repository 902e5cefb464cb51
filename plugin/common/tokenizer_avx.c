/* The tokenizer's kernels for x86-64. */
#include "common/tokenizer_kernel.h"
#include "common/word.h"

#if HAVE_AVX
#include <immintrin.h>

/* ---- AVX2 ------------------------------------------------------------------------------------ */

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

TARGET_AVX2 size_t tokenize_avx2(struct tokenizer *t, uint16_t *tokens)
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

TARGET_AVX512 size_t tokenize_avx512(struct tokenizer *t, uint16_t *tokens)
{
    return tokenize_with((struct kernel){ classify_avx512, between_clmul, list_avx512 }, t, tokens);
}

#endif
