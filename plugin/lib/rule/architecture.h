/* Processor architectures, by their Go names, which are those that nodes report. */
#ifndef LIB_RULE_ARCHITECTURE_H
#define LIB_RULE_ARCHITECTURE_H

#include <stdint.h>

#include "common/platform_names.h"

/* A bit for each of `architecture_names`, and one for any other. */
typedef uint16_t architecture_set;

enum {
    UNKNOWN_ARCHITECTURE = 1 << ARCHITECTURE_COUNT,
    KNOWN_ARCHITECTURES = UNKNOWN_ARCHITECTURE - 1,
    ALL_ARCHITECTURES = KNOWN_ARCHITECTURES | UNKNOWN_ARCHITECTURE,
};

architecture_set architecture_named(struct text name);

/* Those of the nodes whose own code an image built for `name` is. An unknown one may run anything. */
architecture_set architectures_native_to(struct text name);

/* Those, and the 64-bit ones that may fall back to it. */
architecture_set architectures_running(struct text name);

/* Whether the variant asks for more than each processor of that architecture has. */
bool is_for_later_processor(struct text name, struct text variant);

#endif
