/* Hands users' pod and node files to the library. These complain on failure. */
#ifndef CLI_INPUT_LOAD_H
#define CLI_INPUT_LOAD_H

#include "cli/util/loader.h"

/* Digests the one workload in a file. Other objects, such as its Service, are passed over.
 * `json`, unless NULL, gets the text that was digested. */
osfilter_pod *load_pod(const struct plugin *lib, const char *path, const osfilter_options *options,
                       struct buffer *json);

/* Each file must hold at least one node. */
osfilter_nodes *load_nodes(const struct plugin *lib, const char *const *paths, size_t count);

#endif
