/* What the hot path asks of GCC and Clang, and of the processor. */
#ifndef COMMON_COMPILER_H
#define COMMON_COMPILER_H

#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* An unoptimised build keeps each function whole, for the debugger and for coverage. */
#ifdef __OPTIMIZE__
#define ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE inline
#endif

#define NEVER_INLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))
#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#if defined(__x86_64__) && !defined(OSFILTER_PORTABLE)
#define HAVE_AVX 1
#define TARGET_AVX2 __attribute__((target("avx2,pclmul,popcnt")))
#define TARGET_AVX512 __attribute__((target("avx512bw,avx512vbmi2,pclmul,popcnt")))
#else
#define HAVE_AVX 0
#endif

#if defined(__AARCH64EL__) && defined(__ARM_NEON) && !defined(OSFILTER_PORTABLE)
#define HAVE_NEON 1
#else
#define HAVE_NEON 0
#endif

/* A processor that can take one path can take those before it. */
enum vector_path {
    VECTOR_PORTABLE,
#if HAVE_AVX
    VECTOR_AVX2,
    VECTOR_AVX512,
#elif HAVE_NEON
    VECTOR_NEON,
#endif
};

static inline enum vector_path best_vector_path(void)
{
#if HAVE_AVX
    /* VBMI2 also leaves out Skylake's servers, which slow their clock for AVX-512. */
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("pclmul"))
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2")
                   ? VECTOR_AVX512
                   : VECTOR_AVX2;
    return VECTOR_PORTABLE;
#elif HAVE_NEON
    return VECTOR_NEON;
#else
    return VECTOR_PORTABLE;
#endif
}

#endif
