/* The OS to assume for a pod that names none. docs/rule.md gives the same lines, with reasons. */
#ifndef LIB_RULE_GUESS_H
#define LIB_RULE_GUESS_H

#include "lib/json/pod_spans.h"

struct guess {
    osfilter_systems system; /* 0 for no guess */
    const char *cause;
};

/* What the rule has already read from the pod. */
struct guess_facts {
    bool states_os;
    bool has_linux_field;
    bool selects_pool;
};

/* With no `default_os` this reads nothing, so the pod's other fields cost nothing. */
struct guess guess_os(struct source *source, const struct pod_fields *fields,
                      struct guess_facts facts, osfilter_systems default_os);

bool tolerates_virtual_nodes(struct source *source, struct span tolerations);

#endif
