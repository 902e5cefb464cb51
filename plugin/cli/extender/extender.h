/* Carries kube-scheduler's requests to the library, with the cached nodes. */
#ifndef CLI_EXTENDER_EXTENDER_H
#define CLI_EXTENDER_EXTENDER_H

#include "cli/server/server.h"

struct extender_settings {
    struct server_options server;
    size_t max_body;
    struct buffer node_files; /* const char *; with none, the nodes are watched */
    const char *kubeconfig;   /* NULL for the pod's service account */
};

/* As server_run(). */
bool extender_run(const struct plugin *lib, const osfilter_options *options,
                  const struct extender_settings *settings);

#endif
