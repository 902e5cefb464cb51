/* What the filter and preempt verbs share: one pod, judged against nodes that are given by name.
 * The messages are k8s.io/kube-scheduler/extender/v1, whose keys Go reads in any letter case. */
#ifndef LIB_PROTOCOL_EXTENDER_H
#define LIB_PROTOCOL_EXTENDER_H

#include "lib/protocol/reply.h"

struct judged_pod {
    osfilter_pod pod;
    const osfilter_nodes *nodes;
    osfilter_verdict *verdicts;  /* for each of `nodes` */
    osfilter_verdict on_unknown; /* for any other name */
    bool os_matters;             /* some OS would refuse the pod, whatever the labels say */
    osfilter_reply *reply;
};

static inline bool key_is(struct text key, const char *name)
{
    return text_equal_any_case(key, text_of(name));
}

/* `nodes` may be NULL. Faults go to the exchange's source; release the pod in any case. */
void judged_pod_read(struct judged_pod *judged, struct exchange *exchange, struct span pod,
                     const osfilter_nodes *nodes);
void judged_pod_release(struct judged_pod *judged);

/* Judges up to NAME_BATCH names, and counts the verdicts in the reply. With no pod, all fit. */
void judge_names(const struct judged_pod *judged, const struct text *names, size_t count,
                 osfilter_verdict *verdicts);

/* Whether there can be no answer until the host has its nodes. */
static inline bool must_wait_for_nodes(const struct judged_pod *judged)
{
    return !judged->nodes && judged->os_matters;
}

#endif
