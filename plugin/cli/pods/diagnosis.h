/* Each pod's state, from the library's verdicts and findings, and from what the pod and its siblings show. */
#ifndef CLI_PODS_DIAGNOSIS_H
#define CLI_PODS_DIAGNOSIS_H

#include "cli/pods/assessment.h"

/* Worst first. */
enum pod_state {
    POD_MISPLACED,
    POD_UNPLACEABLE,
    POD_UNPINNED,
    POD_OK,
    POD_STATE_COUNT,
};

/* What a state rests on; or, for a pod that is ok, what must be said of it. */
enum basis {
    BY_NOTHING,
    BY_VERDICT,     /* on its node, or its only node */
    BY_ERROR,       /* in its status or its log */
    BY_FALSE_CLAIM, /* that error, from an image that claims the node's platform */
    BY_BAD_COPY,    /* that error, while a sibling runs the same image on that platform */
    BY_OLD_COPY,    /* that error, from an earlier image of a tag that now fits */
    BY_DOUBT,       /* about an image */
    BY_SIBLINGS,    /* that run on another platform */
    BY_NO_FIT,      /* the verdict on every node */
    BY_CORDON,      /* of every node that fits */
    BY_NODE_TO_COME,
    BY_FINDING,        /* on its replacement */
    BY_RUNNING_ANYWAY, /* on a node that its images are not built for */
    BY_IMAGE_CHANGE,   /* it runs there, but perhaps from other images */
};

/* What might explain a pod that fails, and was not seen. */
enum unseen {
    UNSEEN_NOTHING,
    UNSEEN_LOG,
    UNSEEN_IMAGES,
};

struct diagnosis {
    const struct dumped_pod *pod;
    enum pod_state state;
    enum basis basis;
    const char *reason;                 /* static; NULL if it is ok */
    osfilter_verdict verdict;           /* 0 unless the state rests on one */
    const struct platform_error *error; /* with BY_ERROR and the three after it */
    enum unseen unseen;
};

/* Set `dump`; the rest is the result. */
struct pod_report {
    const struct pod_dump *dump;
    struct buffer diagnoses; /* struct diagnosis, for each pod that was asked about, in order */
    size_t totals[POD_STATE_COUNT];
    struct assessor *assessor;
};

/* False if memory ran out. */
bool diagnose_pods(struct pod_report *report);
void pod_report_free(struct pod_report *report);

const char *pod_state_name(enum pod_state state);

/* Whether a finding of assess_replacement() holds for the pod, given where it is seen to run. */
bool finding_holds(const struct dumped_pod *pod, const osfilter_assessment *a,
                   const osfilter_finding *finding);

/* The one that a diagnosis BY_FINDING rests on. It lasts as an assessment does. */
const osfilter_finding *finding_of(const struct pod_report *report, const struct diagnosis *d);

/* Whether that finding is about the platform that the pod runs on, from what may be other images. */
bool rests_on_image_change(const struct pod_report *report, const struct diagnosis *d);

/* Whether one of its images, or of its replacement's, was not read. */
bool lacks_an_image(const struct pod_dump *dump, const struct dumped_pod *pod);

/* Fills in the image of the container whose status or log has the error. False if it was not read. */
bool find_failing_image(const struct pod_dump *dump, const struct dumped_pod *pod,
                        osfilter_image_use *use);

/* Fills in the image that would not fit the pod's node, were it not doubted. False if none. */
bool find_doubtful_image(const struct pod_dump *dump, const struct dumped_pod *pod,
                         osfilter_image_use *use);

/* The same for the first of its replacement's that is doubted anywhere. */
bool find_any_doubtful_image(const struct pod_dump *dump, const struct dumped_pod *pod,
                             osfilter_image_use *use);

/* Whether what the webhook added to a pod that has no node keeps it off one that was read. */
bool is_held_by_webhook(const struct pod_report *report, const struct dumped_pod *pod);

/* Whether the pod is misplaced by how it fails, though the rule lets it be where it is. */
static inline bool is_inferred(const struct diagnosis *d)
{
    return d->state == POD_MISPLACED && d->basis != BY_VERDICT;
}

/* Whether it is misplaced for something about its node that others of that platform need not share. */
static inline bool blames_one_node(const struct diagnosis *d)
{
    return d->basis == BY_BAD_COPY || d->basis == BY_OLD_COPY ||
           (d->basis == BY_ERROR && d->error->suspect == SUSPECT_NODE);
}

static inline bool is_image_verdict(osfilter_verdict verdict)
{
    return verdict == OSFILTER_IMAGE_OS_MISMATCH || verdict == OSFILTER_IMAGE_ARCH_MISMATCH ||
           verdict == OSFILTER_IMAGE_BUILD_MISMATCH;
}

#endif
