/* Asks the library about a dump's pods. An answer lasts until the next of its kind is asked for. */
#ifndef CLI_PODS_ASSESSMENT_H
#define CLI_PODS_ASSESSMENT_H

#include "cli/pods/dump.h"

/* The listed platforms on which such pods are seen to run, and to fail for their platform. */
struct evidence {
    osfilter_platform_set running;
    osfilter_platform_set failing;
};

struct assessor;

/* NULL if memory ran out. */
struct assessor *assessor_new(const struct pod_dump *dump);
void assessor_free(struct assessor *assessor);

/* The verdict on each node. */
const osfilter_verdict *judge_nodes(struct assessor *assessor, const struct parsed_pod *parsed);

/* If memory runs out, that is noted, and the assessment is empty. */
const osfilter_assessment *assess_dumped(struct assessor *assessor, const struct parsed_pod *parsed,
                                         struct evidence seen);

/* What its replacement would be made from. */
static inline const struct parsed_pod *replacement_of(const struct dumped_pod *pod)
{
    return pod->template ? pod->template : pod->parsed;
}

/* The one that its state rests on. */
static inline const osfilter_assessment *assess_replacement(struct assessor *assessor,
                                                            const struct dumped_pod *pod)
{
    return assess_dumped(assessor, replacement_of(pod), (struct evidence){ pod->siblings_run_on });
}

#endif
