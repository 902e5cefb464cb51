/* A Pod, or a DaemonSet's template, as the library holds it. */
#ifndef CLI_PODS_PARSED_POD_H
#define CLI_PODS_PARSED_POD_H

#include "cli/edit/selector_lines.h"
#include "cli/input/objects.h"

struct pod_dump;

struct parsed_pod {
    osfilter_pod *pod;
    uint32_t read_as;
    struct spec_shape shape;
    bool has_skip_label;         /* on its DaemonSet itself */
    struct buffer runtime_class; /* a template's; admission has given a Pod the class's selector */
    char *json;                  /* its metadata and spec, to parse again and to explain */
};

/* Makes its `json`. NULL if memory ran out. */
char *copy_pod(struct span metadata, struct span spec);

/* These two use the dump's options as they are now, and complain on failure. */
bool parse_in_object(const struct pod_dump *dump, const struct object *object, struct span pod,
                     struct parsed_pod *parsed);
bool parse_again(const struct pod_dump *dump, struct parsed_pod *parsed);

/* Another copy, for the caller to free, that knows only those images. NULL if memory ran out. */
osfilter_pod *parse_with_images(const struct pod_dump *dump, const struct parsed_pod *parsed,
                                const osfilter_images *images);

void free_parsed(const struct pod_dump *dump, struct parsed_pod *parsed);

#endif
