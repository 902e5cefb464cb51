/* Where the API server keeps each kind. */
#ifndef CLI_LIVE_KINDS_H
#define CLI_LIVE_KINDS_H

#include "cli/live/session.h"

struct api_kind {
    const char *name;
    const char *plural;
    const char *root; /* as in /apis/apps/v1 */
    bool is_global;   /* and not in a namespace */
};

enum built_in_kind {
    KIND_DEPLOYMENT,
    KIND_STATEFUL_SET,
    KIND_DAEMON_SET,
    KIND_REPLICA_SET,
    KIND_REPLICATION_CONTROLLER,
    KIND_CRON_JOB,
    KIND_JOB,
    KIND_POD, /* the last of the workloads */
    KIND_NODE,
    KIND_NAMESPACE,
    KIND_RUNTIME_CLASS,
};

extern const struct api_kind built_in_kinds[];

/* The path of its objects in a namespace, or in all if that is NULL. */
void put_kind_path(struct buffer *out, const struct api_kind *kind, const char *namespace);

/* The built-in workload that `typed` means, as kubectl takes it: deploy, Deployment or
 * deployments.apps. NULL if there is none. */
const struct api_kind *find_built_in_workload(struct text typed);

/* The other kinds that a cluster serves. Starts zeroed. */
struct discovery {
    struct buffer kinds; /* struct api_kind */
    json_t *strings;     /* which those point into */
    bool is_partial;     /* some API did not answer */
};

/* Adds the kinds that `names` mean, in that same way. Complains if no API can be asked. */
bool discover_kinds(struct discovery *found, struct session *session, const char *const *names,
                    size_t count);
void discovery_free(struct discovery *found);

#endif
