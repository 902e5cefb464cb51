/* Each pod's state, from the library's verdicts and the pod's status. */
#ifndef CLI_PODS_DIAGNOSIS_H
#define CLI_PODS_DIAGNOSIS_H

#include "cli/pods/dump.h"

/* Worst first. */
enum pod_state {
    POD_MISPLACED,
    POD_UNPLACEABLE,
    POD_UNPINNED,
    POD_OK,
    POD_STATE_COUNT,
};

#define NO_NODE SIZE_MAX

struct diagnosis {
    const struct dumped_pod *pod;
    enum pod_state state;
    const char *reason;       /* static; NULL if it is ok */
    size_t node;              /* the index of its node, or of its only node; or NO_NODE */
    osfilter_verdict verdict; /* behind the state; 0 if the status or a finding is */
};

/* Set `dump`; the rest is the result. */
struct pod_report {
    const struct pod_dump *dump;
    struct buffer diagnoses; /* struct diagnosis, for each pod that was asked about, in order */
    size_t totals[POD_STATE_COUNT];
    osfilter_verdict *verdicts; /* room for one on each node */
};

/* Complains on failure. */
bool diagnose_pods(struct pod_report *report);
void pod_report_free(struct pod_report *report);

const char *pod_state_name(enum pod_state state);

/* NO_NODE if the dump has none of that name. */
size_t find_node(const struct pod_dump *dump, const char *name);

/* The verdict on each node. They last until the next call. */
const osfilter_verdict *judge_nodes(const struct pod_report *report, const osfilter_pod *pod);

/* What its replacement would be made from. */
static inline const struct parsed_pod *replacement_of(const struct dumped_pod *pod)
{
    return pod->template ? pod->template : &pod->parsed;
}

osfilter_assessment assess_parsed(const struct pod_dump *dump, const struct parsed_pod *parsed);

static inline bool is_image_verdict(osfilter_verdict verdict)
{
    return verdict == OSFILTER_IMAGE_OS_MISMATCH || verdict == OSFILTER_IMAGE_ARCH_MISMATCH ||
           verdict == OSFILTER_IMAGE_BUILD_MISMATCH;
}

#endif
