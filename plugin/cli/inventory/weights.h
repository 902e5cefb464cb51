/* What `plan` needs to know of each workload beside its assessment: what it requests, and whose it
 * is. While an inventory has a weighing, a live Pod is judged even though it has an owner, since it
 * may have containers and affinity that its template lacks. One record stands for a row of replicas. */
#ifndef CLI_INVENTORY_WEIGHTS_H
#define CLI_INVENTORY_WEIGHTS_H

#include "cli/input/requests.h"
#include "cli/inventory/pod_parts.h"

struct weight {
    struct requests requests; /* of all its pods: live ones, or those that its replicas would be */
    size_t pods;
    bool is_stored;            /* by an API server, so its pods are those that a dump has */
    struct pooled owner_label; /* its value */
    struct pooled maker_kind, maker_name; /* of a live Pod or a ReplicaSet, if it has an owner */
    size_t node_names_at, node_names_len; /* in the weighing's: where its pods are running */
};

/* Set the first; the rest starts zeroed. */
struct weighing {
    const char *owner_label; /* a key, or NULL */

    struct buffer weights;    /* struct weight */
    json_t *namespace_labels; /* a Namespace's name to its value of that key */
    bool has_live_pods;
    bool has_workload_ref;    /* an Argo Rollout makes pods from another object's template */
    json_t *pod_uids;         /* a set, kept only if there are several files */
    struct buffer node_names; /* each ends with a NUL */
};

void weighing_free(struct weighing *weighing);

static inline struct weight *weight_of(const struct inventory *inventory,
                                       const struct workload *workload)
{
    return &BUFFER_ITEMS(&inventory->weighing->weights, struct weight)[workload->weight];
}

/* A Pod that is from a cluster, and not from a manifest. */
bool is_live_pod(const struct object *object);

/* True of a live Pod that has finished or was read before, and of a ReplicaSet that its owner has
 * scaled to zero. Ask once of each object. */
bool weighs_nothing(struct inventory *inventory, const struct object *object);

/* For the workload that is being read. What cannot be read is complained of, and weighs nothing. */
void weigh_workload(const struct pod_parts *pod);

/* Adds a live Pod to the weight of the last workload. */
void weigh_replica(struct inventory *inventory, const struct object *object);

void weigh_namespace(struct inventory *inventory, const struct object *object);

/* The listed platforms on which its pods run; none if that is not known. */
osfilter_platform_set platform_running(const struct inventory *inventory,
                                       const struct workload *workload);

#endif
