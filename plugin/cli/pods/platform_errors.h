/* The words with which a kubelet, a container runtime or a program's loader refuses a platform. */
#ifndef CLI_PODS_PLATFORM_ERRORS_H
#define CLI_PODS_PLATFORM_ERRORS_H

#include "common/text.h"

/* What about the node a failure points to. */
enum suspect {
    SUSPECT_OS,
    SUSPECT_ARCHITECTURE,
    SUSPECT_BUILD,
    SUSPECT_UNKNOWN, /* any of those three */
    SUSPECT_NODE,    /* something that differs between nodes of one platform */
};

struct platform_error {
    const char *reason;
    enum suspect suspect;
    const char *meaning;
    bool is_only_likely;
    bool may_be_script; /* one with no #! line fails in the same way */
    const char *advice; /* with SUSPECT_NODE, which no selector mends */
};

/* Each find_ returns NULL if the text shows none. */

/* In a pod's status.reason and status.message. */
const struct platform_error *find_kubelet_error(struct text reason, struct text message);

/* In the message about a container that was not pulled or not started. */
const struct platform_error *find_runtime_error(struct text message);

/* Whether a failed pull's words are those of a wrong platform, and of other causes too. */
bool is_ambiguous_pull_error(struct text message);

/* In what a container wrote: its log, or its termination message. Only the first line counts, since
 * a program that has written before has run. *line is set to it. */
const struct platform_error *find_logged_error(struct text output, struct text *line);

#endif
