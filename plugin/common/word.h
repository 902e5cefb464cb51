/* Eight bytes at a time, in an ordinary register. A test gives the top bit of each byte. */
#ifndef COMMON_WORD_H
#define COMMON_WORD_H

#include <stdint.h>
#include <string.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The first byte becomes the lowest. */
static inline uint64_t word_load(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

static inline uint32_t half_word_load(const char *bytes)
{
    uint32_t half;
    memcpy(&half, bytes, sizeof half);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    half = __builtin_bswap32(half);
#endif
    return half;
}

/* `limit` is 128 at most. */
static inline uint64_t bytes_below(uint64_t word, unsigned limit)
{
    return ~(((word & EACH_BYTE(0x7F)) + EACH_BYTE(0x80 - limit)) | word) & EACH_BYTE(0x80);
}

static inline uint64_t bytes_equal(uint64_t word, unsigned char byte)
{
    return bytes_below(word ^ EACH_BYTE(byte), 1);
}

static inline size_t count_leading_digits(uint64_t word)
{
    uint64_t others = bytes_below(word ^ EACH_BYTE('0'), 10) ^ EACH_BYTE(0x80);
    return others ? (size_t)__builtin_ctzll(others) / 8 : sizeof word;
}

#endif
