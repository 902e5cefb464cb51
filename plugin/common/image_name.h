/* The parts of an image's name, [HOST/]PATH[:TAG][@DIGEST], as Docker tells them apart. */
#ifndef COMMON_IMAGE_NAME_H
#define COMMON_IMAGE_NAME_H

#include "common/text.h"

/* Each but `path` may be absent. None has been checked. */
struct image_name {
    struct text host;
    struct text path;
    struct text tag;
    struct text digest;
};

struct image_name image_name_split(struct text name);

#endif
