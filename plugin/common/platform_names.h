/* The values that nodes carry in their architecture and build labels, and what people write. */
#ifndef COMMON_PLATFORM_NAMES_H
#define COMMON_PLATFORM_NAMES_H

#include "common/text.h"

/* Users' objects store these names, in osfilter/excluded, so the lists only grow. */

/* Go's name, which nodes report, and then other spellings. Sorted. */
#define ARCHITECTURES(X)                                                         \
    X("386", "i386", "i686")                                                     \
    X("amd64", "x86_64", "x86-64", "x64", "x86")                                 \
    X("arm", "armv7", "armv7l", "armhf", "arm32", "arm32v7", "armv6", "arm32v6") \
    X("arm64", "aarch64", "armv8", "arm64v8")                                    \
    X("loong64", "loongarch64")                                                  \
    X("mips", NULL)                                                              \
    X("mips64", NULL)                                                            \
    X("mips64le", "mips64el")                                                    \
    X("mipsle", "mipsel")                                                        \
    X("ppc64", NULL)                                                             \
    X("ppc64le", "ppc64el")                                                      \
    X("riscv64", NULL)                                                           \
    X("s390x", NULL)

/* The releases of Windows Server that Kubernetes runs on, oldest first: the build, the name, and
 * then the words for it in images' tags. */
#define SERVER_BUILDS(X)                 \
    X(17763, "2019", "ltsc2019", "1809") \
    X(20348, "2022", "ltsc2022")         \
    X(25398, "23H2", NULL)               \
    X(26100, "2025", "ltsc2025")

enum {
    ARCHITECTURE_COUNT = 13,
    SERVER_BUILD_COUNT = 4,
};

extern const char *const architecture_names[ARCHITECTURE_COUNT];
extern const char *const server_build_names[SERVER_BUILD_COUNT];

/* Whether it has the form of a build label, as 10.0.20348 has. */
bool is_windows_build(struct text value);

/* What a node would carry, as arm64 for aarch64 and 10.0.20348 for ltsc2022. Absent if unknown. */
struct text architecture_meant(struct text value);
struct text build_meant(struct text value);

/* The same for an image's tag, such as windowsservercore-ltsc2022. */
struct text build_in_tag(struct text tag);

#endif
