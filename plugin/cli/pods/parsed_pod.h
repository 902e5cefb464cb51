/* A Pod, or a DaemonSet's template, as the library holds it. Those that are alike share one. */
#ifndef CLI_PODS_PARSED_POD_H
#define CLI_PODS_PARSED_POD_H

#include "cli/edit/selector_lines.h"
#include "cli/input/objects.h"
#include "common/index.h"

struct pod_dump;

struct parsed_pod {
    osfilter_pod *pod;
    uint32_t read_as;
    struct spec_shape shape;
    bool has_skip_label;       /* on its DaemonSet itself */
    struct text runtime_class; /* a template's; admission has given a Pod the class's selector */
    struct text json;          /* trimmed, to parse again and to explain */
};

/* Starts zeroed. */
struct parsed_pods {
    struct buffer all; /* struct parsed_pod *, each with its strings after it */
    struct index by_json;
    const struct parsed_pod *last; /* that was asked for; replicas come in a row */
    struct buffer trimmed;         /* room for the one at hand */
};

/* Finds or makes the one for `pod`, with the dump's options as they are now. `how` has all but its
 * `pod` and `json`. NULL, having complained, on failure. */
const struct parsed_pod *parse_in_object(struct pod_dump *dump, const struct object *object,
                                         struct span pod, struct parsed_pod how);

/* Finds or makes its like with the skip label. NULL if memory ran out. */
const struct parsed_pod *parse_as_skipped(struct pod_dump *dump, const struct parsed_pod *parsed);

/* Another copy, for the caller to free, that knows only those images. NULL if memory ran out. */
osfilter_pod *parse_with_images(const struct pod_dump *dump, const struct parsed_pod *parsed,
                                const osfilter_images *images);

/* Pods come before the Nodes and images that they are held against, so this parses each again once
 * those are known. Complains on failure. */
bool dump_parse_again(struct pod_dump *dump);

void parsed_pods_free(struct pod_dump *dump);

#endif
