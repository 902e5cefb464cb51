/* The tokenizer's kernel for arm64. */
#include "common/tokenizer_kernel.h"

#if HAVE_NEON
#include <arm_neon.h>

/* NEON cannot gather a bit from each lane. But where lane i of vector v answers for byte 4i + v,
 * shifts stack a lane's four answers, and narrowing joins them to those of the next lane. */
static ALWAYS_INLINE uint64_t gather_answers(uint8x16x4_t answers)
{
    uint8x16_t low = vsriq_n_u8(answers.val[1], answers.val[0], 1);
    uint8x16_t high = vsriq_n_u8(answers.val[3], answers.val[2], 1);
    uint8x16_t four = vsriq_n_u8(high, low, 2);
    uint8x16_t four_twice = vsriq_n_u8(four, four, 4);
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(four_twice), 4)), 0);
}

static ALWAYS_INLINE struct classes classify_neon(const char *block)
{
    static const uint8_t blanks[16] = {
        ['\t'] = UINT8_MAX, ['\n'] = UINT8_MAX, ['\r'] = UINT8_MAX
    };
    const uint8x16x4_t dealt = vld4q_u8((const uint8_t *)block);
    uint8x16x4_t quote, backslash, blank, unusual;
#pragma GCC unroll 4
    for (size_t v = 0; v < COUNT_OF(dealt.val); v++) {
        uint8x16_t bytes = dealt.val[v];
        quote.val[v] = vceqq_u8(bytes, vdupq_n_u8('"'));
        backslash.val[v] = vceqq_u8(bytes, vdupq_n_u8('\\'));
        /* The look-up replaces the answers of the bytes below 16, and leaves the others. */
        blank.val[v] = vqtbx1q_u8(vceqq_u8(bytes, vdupq_n_u8(' ')), vld1q_u8(blanks), bytes);
        /* The comparison is signed, so what is not ASCII is below a space too. */
        unusual.val[v] = vcltq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(' '));
    }
    return (struct classes){
        .quote = gather_answers(quote),
        .backslash = gather_answers(backslash),
        .blank = gather_answers(blank),
        .unusual = gather_answers(unusual),
    };
}

/* The same work for any bits: a loop over them would end in a branch that cannot be predicted. */
static ALWAYS_INLINE uint16_t *list_neon(uint16_t *tokens, size_t offset, uint64_t bits)
{
    uint64_t counts = vget_lane_u64(vreinterpret_u64_u8(vcnt_u8(vcreate_u8(bits))), 0);
    uint16x8_t first = vdupq_n_u16((uint16_t)offset);
#pragma GCC unroll 8
    for (int bit = 0; bit < BLOCK_SIZE; bit += 8) {
        vst1q_u16(tokens, vaddw_u8(first, vcreate_u8(set_bits[(uint8_t)(bits >> bit)])));
        tokens += (uint8_t)(counts >> bit);
        first = vaddq_u16(first, vdupq_n_u16(8));
    }
    return tokens;
}

/* Multiplying without carries is optional on arm64, and the shifts are only six instructions. */
size_t tokenize_neon(struct tokenizer *t, uint16_t *tokens)
{
    return tokenize_with((struct kernel){ classify_neon, between_by_shifts, list_neon }, t, tokens);
}

#endif
