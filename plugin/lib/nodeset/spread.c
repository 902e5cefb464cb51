#include "lib/nodeset/spread.h"

#if HAVE_AVX
#include <immintrin.h>

enum {
    VECTOR_SIZE = 32,
    ROW_SIZE = 16, /* what one shuffle can look up */
    MOST_ROWS = 16,
};

/* A shuffle gives 0 for a negative index, and otherwise looks at its low four bits alone. So row r,
 * indexed by id - 16r, answers for its own ids and for all later ones. Each row holds its
 * difference from the row before, and the answers that are not wanted cancel out.
 * Ids from 128 on are negative from the start, and are looked up again with that bit flipped. */
TARGET_AVX2 static ALWAYS_INLINE __m256i look_up(const __m256i *rows, size_t row_count, __m256i ids)
{
    __m256i found = _mm256_shuffle_epi8(rows[0], ids);
    __m256i index = ids;
#pragma GCC unroll 16
    for (size_t r = 1; r < row_count; r++) {
        index = r == MOST_ROWS / 2 ? _mm256_xor_si256(ids, _mm256_set1_epi8(INT8_MIN))
                                   : _mm256_subs_epi8(index, _mm256_set1_epi8(ROW_SIZE));
        found = _mm256_xor_si256(found, _mm256_shuffle_epi8(rows[r], index));
    }
    return found;
}

TARGET_AVX2 static ALWAYS_INLINE void spread_vector(const __m256i *rows, size_t row_count,
                                                    const uint8_t *ids, uint8_t *out)
{
    __m256i found = look_up(rows, row_count, _mm256_loadu_si256((const void *)ids));
    _mm256_storeu_si256((void *)out, found);
}

TARGET_AVX2 static ALWAYS_INLINE void spread_rows(const struct byte_table *table, size_t row_count,
                                                  const uint8_t *ids, size_t count, uint8_t *out)
{
    __m256i rows[MOST_ROWS];
    __m256i previous = _mm256_setzero_si256();
#pragma GCC unroll 16
    for (size_t r = 0; r < row_count; r++) {
        __m256i row = _mm256_broadcastsi128_si256(
            _mm_loadu_si128((const void *)(table->entries + r * ROW_SIZE)));
        rows[r] = r == MOST_ROWS / 2 ? row : _mm256_xor_si256(row, previous);
        previous = row;
    }

    /* The first and last vectors overlap the rest, whose stores are then aligned. */
    size_t last = count - VECTOR_SIZE;
    spread_vector(rows, row_count, ids, out);
#pragma GCC unroll 4
    for (size_t i = VECTOR_SIZE - (uintptr_t)out % VECTOR_SIZE; i < last; i += VECTOR_SIZE)
        spread_vector(rows, row_count, ids + i, out + i);
    spread_vector(rows, row_count, ids + last, out + last);
}

/* A constant row count lets the compiler keep the rows in registers. */
TARGET_AVX2 static void spread_avx2(const struct byte_table *table, const uint8_t *ids,
                                    size_t count, uint8_t *out)
{
    size_t rows = (table->used + ROW_SIZE - 1) / ROW_SIZE;
    if (rows <= 1)
        spread_rows(table, 1, ids, count, out);
    else if (rows <= 2)
        spread_rows(table, 2, ids, count, out);
    else if (rows <= 4)
        spread_rows(table, 4, ids, count, out);
    else if (rows <= 8)
        spread_rows(table, 8, ids, count, out);
    else
        spread_rows(table, MOST_ROWS, ids, count, out);
}

#elif HAVE_NEON
#include <arm_neon.h>

enum {
    ROW_SIZE = sizeof(uint8x16x4_t),   /* what one instruction can look up */
    BATCH_SIZE = sizeof(uint8x16x4_t), /* what one can load or store */
};

/* A later row replaces the answers for its own ids, and leaves the others. */
static ALWAYS_INLINE uint8x16_t look_up(const struct byte_table *table, size_t width,
                                        uint8x16_t ids)
{
    if (width == sizeof ids)
        return vqtbl1q_u8(vld1q_u8(table->entries), ids);
    uint8x16_t found = vqtbl4q_u8(vld1q_u8_x4(table->entries), ids);
    for (size_t first = ROW_SIZE; first < width; first += ROW_SIZE)
        found = vqtbx4q_u8(found, vld1q_u8_x4(table->entries + first),
                           vsubq_u8(ids, vdupq_n_u8((uint8_t)first)));
    return found;
}

static ALWAYS_INLINE void spread_batch(const struct byte_table *table, size_t width,
                                       const uint8_t *ids, uint8_t *out)
{
    uint8x16x4_t batch = vld1q_u8_x4(ids);
#pragma GCC unroll 4
    for (size_t v = 0; v < COUNT_OF(batch.val); v++)
        batch.val[v] = look_up(table, width, batch.val[v]);
    vst1q_u8_x4(out, batch);
}

/* The last batch overlaps the one before. */
static ALWAYS_INLINE void spread_batches(const struct byte_table *table, size_t width,
                                         const uint8_t *ids, size_t count, uint8_t *out)
{
    size_t last = count - BATCH_SIZE;
    for (size_t i = 0; i < last; i += BATCH_SIZE)
        spread_batch(table, width, ids + i, out + i);
    spread_batch(table, width, ids + last, out + last);
}

/* A constant width leaves no branch in a batch. */
static void spread_neon(const struct byte_table *table, const uint8_t *ids, size_t count,
                        uint8_t *out)
{
    if (table->used <= sizeof(uint8x16_t))
        spread_batches(table, sizeof(uint8x16_t), ids, count, out);
    else if (table->used <= ROW_SIZE)
        spread_batches(table, ROW_SIZE, ids, count, out);
    else
        spread_batches(table, sizeof table->entries, ids, count, out);
}

#endif

void spread(const struct byte_table *table, const uint8_t *ids, size_t count, uint8_t *out,
            enum vector_path path)
{
#if HAVE_AVX
    if (path >= VECTOR_AVX2 && count >= VECTOR_SIZE) {
        spread_avx2(table, ids, count, out);
        return;
    }
#elif HAVE_NEON
    if (path == VECTOR_NEON && count >= BATCH_SIZE) {
        spread_neon(table, ids, count, out);
        return;
    }
#else
    (void)path;
#endif
    for (size_t i = 0; i < count; i++)
        out[i] = table->entries[ids[i]];
}
