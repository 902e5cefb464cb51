/* One admission request, and the steps that carry out the pin policy on its pod or template. */
#ifndef LIB_PROTOCOL_ADMISSION_H
#define LIB_PROTOCOL_ADMISSION_H

#include "lib/protocol/admission_review.h"
#include "lib/protocol/warnings.h"
#include "lib/rule/pin_policy.h"

struct admission {
    struct exchange *exchange;
    struct admission_request request;
    struct buffer patch;
    bool is_denied;
    bool is_stopped;

    enum terraform_resource terraform;
    struct span template; /* a DaemonSet's */
    bool is_template;
    bool is_gated; /* a new pod that has a scheduling gate */
    struct pod_spans spans;
    struct stored_pin found;
    struct stored_tolerations tolerations; /* a Pod's, where we give or gave any */
    struct additions ours;                 /* the part of those two that we added */
    architecture_set counted_on;           /* the tolerations of ours that it is sure to end with */
    struct exclusions stored_exclusions;   /* ours in the terms of an update's old pod */
    osfilter_pod pod;                      /* without what is ours, but with `counted_on` */
    struct assessment assessment;
};

/* The requests other than a new pod. */
void admit_pod_update(struct admission *a);
void admit_daemon_set(struct admission *a);

/* Fills `spans`, `found`, `tolerations` and `ours`. */
void admission_find_ours(struct admission *a, struct span pod);

/* Whether we give any, or the object says that we did. */
static inline bool admission_heeds_tolerations(const struct admission *a)
{
    return a->found.tolerated.data || a->exchange->options.tolerated_architecture_count > 0;
}

/* Fills `pod` and `assessment` from those. False after a fault. */
bool admission_read_pod(struct admission *a);

bool admission_has_gates(struct admission *a, const struct pod_spans *pod);

/* With a cause, makes that the outcome and returns true. */
bool admission_skip(struct admission *a, const char *cause);

/* Lists the images that the answer lacks, and says whether the host wants to fetch them first. */
bool admission_stops_for_images(struct admission *a);

/* False if the pod is left alone, or has to wait for its images. */
bool admission_is_ready(struct admission *a);

/* The tolerations that a Pod should have beside `wanted`. Where they open Nodes that may settle a
 * doubt, the pod is read again and this returns true: what is wanted must then be asked anew. */
bool admission_tolerates_anew(struct admission *a, struct additions *wanted);

/* Sets the outcome and the warnings. Returns what of `wanted` is to be written, which is less where
 * the object's owner or its size forbids more than the `earlier` additions. */
struct additions admission_conclude(struct admission *a, struct additions wanted,
                                    struct additions earlier);

/* Writes the patch from `ours` to `wanted`. The next three are its parts. */
void admission_patch(struct admission *a, struct additions wanted);
struct pin_change admission_change_of_pin(const struct admission *a, struct os_pin pin);
void admission_change_architecture(const struct admission *a, struct pin_change *change,
                                   architecture_set selected);
void admission_write_change(struct admission *a, const struct pin_change *change);

#endif
