/* The inside of osfilter_images: what each image is built for, found by its name. */
#ifndef LIB_RULE_IMAGE_SET_H
#define LIB_RULE_IMAGE_SET_H

#include "common/error.h"
#include "common/index.h"
#include "lib/rule/architecture.h"
#include "lib/rule/windows_version.h"

/* One platform of an image, as the nodes that can run it. */
struct variant {
    uint64_t os;             /* a symbol's code; 0 for any */
    windows_version version; /* 0 for any */
    architecture_set architectures;
    architecture_set surely_on; /* those that need no fallback and no later processor */
    bool is_for_later_processor;
};

/* What it points to is in the one block that starts at `fields.platforms`. */
struct image {
    osfilter_image_fields fields;
    const struct variant *variants; /* one for each platform */
    struct text built_for;
};

struct osfilter_images {
    struct buffer images; /* struct image */
    struct index by_name;
};

/* Copies `fields`, less any attestations. On failure the set is as it was. */
osfilter_status image_set_put(osfilter_images *set, const osfilter_image_fields *fields,
                              osfilter_error *error);

/* NULL if there is none. */
const struct image *image_set_find(const osfilter_images *set, struct text name);

/* Frees what the set holds. A zeroed set is empty. */
void image_set_release(osfilter_images *set);

#endif
