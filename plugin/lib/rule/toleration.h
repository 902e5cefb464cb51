/* Tolerations, and the one that we give: kubernetes.io/arch=NAME:NoSchedule, the taint that GKE puts
 * on its arm64 nodes. */
#ifndef LIB_RULE_TOLERATION_H
#define LIB_RULE_TOLERATION_H

#include "lib/rule/architecture.h"

struct toleration {
    struct text key;
    struct text operator_name;
    struct text value;
    struct text effect;
};

bool tolerates(const struct toleration *toleration, struct text key, struct text value,
               struct text effect);

/* Ours, for the first architecture of the set. */
struct toleration toleration_of_first(architecture_set architectures);

/* The architecture for which we would write just this; or none. */
architecture_set architecture_if_written_as_ours(const struct toleration *toleration);

/* The architectures whose taint it tolerates, however it is written. */
architecture_set architectures_tolerated_by(const struct toleration *toleration);

#endif
