/* The sentence for each finding. The pod's own text goes in as it is, up to a NUL or a limit. */
#ifndef LIB_RULE_FINDING_TEXT_H
#define LIB_RULE_FINDING_TEXT_H

#include "lib/rule/findings.h"

struct wording {
    struct buffer *out;
    const osfilter_pod *pod;
    const struct assessment *assessment;
    const struct finding *finding;
    struct text pod_path;
};

void describe_os_conflict(const struct wording *w);
void describe_no_platform(const struct wording *w);
void describe_os_not_scheduled(const struct wording *w);
void describe_os_unpinned(const struct wording *w);
void describe_image_conflict(const struct wording *w);
void describe_image_not_scheduled(const struct wording *w);
void describe_image_doubtful(const struct wording *w);
void describe_stale_pin(const struct wording *w);

/* For a DaemonSet's template that we keep to the platforms `left`, says which nodes will run without
 * it. False, with nothing written, for any other pod, or if it loses none. */
bool describe_lost_nodes(struct buffer *out, const osfilter_pod *pod,
                         const struct assessment *assessment, osfilter_platform_set left);

/* As in "the image web:1 of container app". */
void describe_image(struct buffer *out, const struct image_use *use);

#endif
