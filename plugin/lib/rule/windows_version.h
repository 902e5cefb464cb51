/* Which Windows images run on which Windows nodes. */
#ifndef LIB_RULE_WINDOWS_VERSION_H
#define LIB_RULE_WINDOWS_VERSION_H

#include <stdint.h>

#include "common/platform_names.h"

/* major.minor.build as one number, with the build in its low half. 0 is unknown. */
typedef uint64_t windows_version;

#define WINDOWS_10(build) ((windows_version)10 << 48 | (build))

extern const windows_version server_builds[SERVER_BUILD_COUNT];

/* `text` must start with the version, and may go on with a revision. */
windows_version windows_version_of(struct text text);

enum {
    WINDOWS_VERSION_SIZE = sizeof "65535.65535.65535"
};

/* With a terminator. It is written to `room` unless it is one of `server_builds`. */
struct text windows_version_name(windows_version version, char room[WINDOWS_VERSION_SIZE]);

bool windows_version_fits(windows_version image, windows_version node);

#endif
