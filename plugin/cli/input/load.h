/* Hands users' pod and node files to the library. These complain on failure. */
#ifndef CLI_INPUT_LOAD_H
#define CLI_INPUT_LOAD_H

#include <jansson.h>

#include "cli/util/loader.h"

/* The one workload in a file, and the RuntimeClasses beside it. Starts zeroed. */
struct pod_file {
    struct buffer json;          /* of the pod or template */
    struct buffer runtime_class; /* the name that it gives */
    json_t *runtime_classes;     /* as runtime_classes.h has them */
    bool has_skip_label;         /* on the object */
};

/* Other objects, such as its Service, are passed over. Release the file in either case. */
bool pod_file_load(struct pod_file *file, const struct plugin *lib, const char *path);
void pod_file_release(struct pod_file *file);

/* Digests the pod, with the selector of its RuntimeClass if the file has that. */
osfilter_pod *pod_file_digest(const struct pod_file *file, const struct plugin *lib,
                              const osfilter_options *options);

/* Each file must hold at least one node. */
osfilter_nodes *load_nodes(const struct plugin *lib, const char *const *paths, size_t count);

#endif
