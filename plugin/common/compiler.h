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
#define HAVE_AVX2 1
#define TARGET_AVX2 __attribute__((target("avx2,pclmul,popcnt")))
#else
#define HAVE_AVX2 0
#endif

/* Whether functions marked TARGET_AVX2 may run here. */
static inline bool cpu_has_avx2(void)
{
#if HAVE_AVX2
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("pclmul");
#else
    return false;
#endif
}

#endif
