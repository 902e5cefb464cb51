/* The inside of osfilter_pod: all that the rule knows of a pod. */
#ifndef LIB_RULE_POD_H
#define LIB_RULE_POD_H

#include "lib/rule/guess.h"
#include "lib/rule/selection.h"

struct osfilter_pod {
    bool has_sysctls;
    bool has_pod_resources;
    struct guess guess;
    struct symbol os_label;
    struct symbol os_name;
    struct selection selection;
};

/* The pod borrows from `source`, and needs pod_release() even after a fault. */
void pod_digest(osfilter_pod *pod, struct source *source, const struct pod_fields *fields,
                const osfilter_options *options);
void pod_release(osfilter_pod *pod);

#endif
