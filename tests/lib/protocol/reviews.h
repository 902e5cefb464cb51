/* Sending objects through admission, as the API server does. */
#ifndef LIB_PROTOCOL_REVIEWS_H
#define LIB_PROTOCOL_REVIEWS_H

#include "lib/fixtures.h"

#define REVIEW(group, kind, operation, rest)                                                       \
    "{'request':{'uid':'u','kind':{'group':'" group "','kind':'" kind "'},'operation':'" operation \
    "'," rest "}}"
#define NEW_POD(pod) REVIEW("", "Pod", "CREATE", "'object':" pod)
#define CHANGED_POD(old, pod) REVIEW("", "Pod", "UPDATE", "'oldObject':" old ",'object':" pod)
#define DAEMON_SET(metadata, template) \
    "{'metadata':{" metadata "},'spec':{'template':" template "}}"
#define NEW_DAEMON_SET(object) REVIEW("apps", "DaemonSet", "CREATE", "'object':" object)
#define CHANGED_DAEMON_SET(old, object) \
    REVIEW("apps", "DaemonSet", "UPDATE", "'oldObject':" old ",'object':" object)

/* Our annotations, as members of a map. */
#define RECORD(os, reason) LABEL("osfilter/added-os", os) "," LABEL("osfilter/reason", reason)

struct admitted {
    const char *outcome; /* as outcome_of() gives it */
    const char *subject;
    const char *warning; /* or NULL */
    const char *lost;    /* or NULL: the nodes that a DaemonSet loses, which end the warning */
    const char *denial;  /* or NULL */
    json_t *patched;     /* the object once it is patched, or NULL if there was no patch */
};

/* `review` is real JSON. Also checks the response's shape, that a second pass changes nothing, and
 * that a dry run comes to the same outcome and does nothing. */
struct admitted admit(const char *review, osfilter_systems default_os, uint32_t flags);
struct admitted admit_with(const char *review, const osfilter_options *options, uint32_t flags);

struct review_row {
    const char *name;
    const char *review;
    const char *outcome;
    const char *patched; /* what stands at the path given to assert_admits(); NULL for no patch */
    const char *warning; /* a part of it; NULL for none */
    osfilter_systems default_os;
    bool has_images;
};

/* `path` is that of the pod in the object, or NULL for the object itself. */
void assert_admits(const struct review_row *row, const char *path);

#endif
