/* The parts of an image's name, [HOST/]PATH[:TAG][@DIGEST], as Docker tells them apart. */
#ifndef COMMON_IMAGE_NAME_H
#define COMMON_IMAGE_NAME_H

#include "common/text.h"

#define DOCKER_HUB "docker.io"
#define OFFICIAL_IMAGES "library/" /* the folder there of a path that has none */

/* Each but `path` may be absent. None has been checked. */
struct image_name {
    struct text host;
    struct text path;
    struct text tag;
    struct text digest;
};

struct image_name image_name_split(struct text name);

static inline bool image_is_on_docker_hub(struct image_name name)
{
    return !name.host.data || text_is(name.host, DOCKER_HUB) ||
           text_is(name.host, "index." DOCKER_HUB);
}

#endif
