/* The images that are never looked up, and so count as not read. */
#ifndef LIB_RULE_SKIPPED_IMAGES_H
#define LIB_RULE_SKIPPED_IMAGES_H

#include "common/text.h"

struct skip {
    const char *cause; /* as osfilter_image_use has it in `skipped` */
    const char *words;
};

/* Static; NULL for an image that is to be read. */
const struct skip *skip_of_image(struct text image, struct text pull_policy, bool has_skip_label,
                                 const osfilter_options *options);

#endif
