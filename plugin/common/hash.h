/* Hashes for index.h. */
#ifndef COMMON_HASH_H
#define COMMON_HASH_H

#include "common/text.h"
#include "common/word.h"

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

/* Up to seven bytes, under their count plus one: never 0, and with the top bit clear. From four bytes
 * on, two loads that overlap take them all. */
static inline uint64_t pack_short(struct text text)
{
    uint64_t bytes = 0;
    if (text.len >= sizeof(uint32_t)) {
        size_t last = text.len - sizeof(uint32_t);
        bytes = half_word_load(text.data) | (uint64_t)half_word_load(text.data + last) << 8 * last;
    } else {
        for (size_t i = 0; i < text.len; i++)
            bytes |= (uint64_t)(unsigned char)text.data[i] << 8 * i;
    }
    return (uint64_t)(text.len + 1) << 56 | bytes;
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

#endif
