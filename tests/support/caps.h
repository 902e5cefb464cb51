#ifndef SUPPORT_CAPS_H
#define SUPPORT_CAPS_H

#include <sys/resource.h>

#include "support/require.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HAS_SHADOW_MEMORY 1
#elif defined(__has_feature)
#define HAS_SHADOW_MEMORY (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define HAS_SHADOW_MEMORY 0
#endif

/* Caps this test and the programs that it runs. Processor time does not depend on the machine's
 * load, and this much of it stops only what is worse than linear. */
static inline void cap_resources(rlim_t mebibytes)
{
    const struct rlimit time = { 120, 120 }, memory = { mebibytes << 20, mebibytes << 20 };
    require(setrlimit(RLIMIT_CPU, &time) == 0);
    /* A sanitizer maps terabytes, so the optimised build is the one that is held to this. */
    require(HAS_SHADOW_MEMORY || setrlimit(RLIMIT_AS, &memory) == 0);
}

#endif
