/* Tables of pods, each with what its assessment should say. */
#ifndef LIB_RULE_ASSESSMENTS_H
#define LIB_RULE_ASSESSMENTS_H

#include "lib/fixtures.h"

enum setting {
    GUESS = 1, /* of Linux */
    TEMPLATE = 2,
    UNBOUND = 4,
    MANIFEST = 8,
    TRUST = 16,
    MARKED = 32,
};

struct assessment_row {
    const char *name;
    const char *pod;
    const char *said; /* as summary_of() gives it */
    unsigned settings;
    const char *platforms; /* NULL for the table's */
    const char *nodes;
    const char *message; /* a part of the findings' messages */
    const char *caution; /* the remedy's, whole; "" for none */
    const char *fitting;
    const char *namespace_selector;
    const char *ignored; /* a rule */
    osfilter_platform_set running, failing;
};

/* The pod has the images of with_images(), and the classes of with_runtime_classes(). */
void assert_assessed(const struct assessment_row *row, const char *platforms);

/* As in "image-not-scheduled@0,1 -> os=linux arch!=s390x; fix os=linux". Each finding has its
 * images after the @, and is in brackets if it is silenced. The remedy follows the arrow, and then
 * `fix` and `pin`, each only where it differs from the one before. One that lifts the pin
 * starts with "lift". */
const char *summary_of(const osfilter_assessment *assessment);

/* The findings' messages, a line each. */
const char *messages_of(const osfilter_assessment *assessment);

/* A copy of the pod, with what the remedy adds. */
json_t *with_remedy(json_t *pod, const osfilter_remedy *remedy);

#endif
