/* One of a pod's images, as every report gives it. */
#ifndef CLI_INVENTORY_LISTED_IMAGE_H
#define CLI_INVENTORY_LISTED_IMAGE_H

#include "common/buffer.h"

/* The strings of an osfilter_image_use that a report gives. */
enum {
    LISTED_CONTAINER,
    LISTED_IMAGE,
    LISTED_BUILT_FOR,
    LISTED_DOUBT,
    LISTED_SKIPPED,
    LISTED_WHY_UNJUDGED, /* whether it was skipped or could not be read */
    LISTED_DOUBT_MESSAGE,
    LISTED_STRINGS
};

struct listed_image {
    bool is_volume;
    struct text strings[LISTED_STRINGS];
};

/* Call it once images have been fetched: one that is still missing is put down to --images=false. */
struct listed_image listed_image_of(const osfilter_image_use *use);

/* As the next element of a JSON array. A mention has only the container and the image's name. */
void put_listed_image(struct buffer *out, const struct listed_image *image);
void put_image_mention(struct buffer *out, const struct listed_image *image);

/* The JSON member `built_for`, after a comma: an array of platforms, spelled as in --platforms. */
void put_built_for(struct buffer *out, struct text built_for);

#endif
