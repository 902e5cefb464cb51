/* Which images a pod's node holds for it, and whether their names still give those. A tag can move,
 * so that a pod runs may say nothing of its replacement. */
#ifndef CLI_PODS_IMAGE_IDS_H
#define CLI_PODS_IMAGE_IDS_H

#include "cli/pods/parsed_pod.h"

/* An imageID is one of these, or empty:
 *   REPOSITORY@DIGEST   what the tag gave when it was pulled. Docker puts docker-pullable:// first,
 *                       and CRI-O may give the digest of the index's entry for its node.
 *   DIGEST              the config's, for an image that was loaded and not pulled */
struct image_ids {
    struct buffer pairs; /* a container's name and its ID, each with a terminator */
    bool may_be_of_entries;
};

struct image_change {
    enum {
        IMAGE_UNCHANGED, /* or it was not read, so nothing is held against the pod */
        IMAGE_MOVED,
        IMAGE_MAY_HAVE_MOVED,
    } kind;
    const char *image;
    const char *held_digest; /* "" if the ID has none */
    const char *named_digest;
};

struct image_ids read_image_ids(struct source *source, struct span containers,
                                struct span init_containers, struct span status);

/* Whether two siblings are known to have different images. */
bool image_ids_differ(const struct image_ids *a, const struct image_ids *b, bool is_one_platform);

/* Holds a container's ID against the digest that the registry gave for its image. */
struct image_change image_change_of(const struct pod_dump *dump, const struct image_ids *ids,
                                    const osfilter_image_use *use);

/* The same for the first image of `replacement` that may not fit the node, and is not known to be
 * the one that is held there. It asks no registry. */
struct image_change find_harmful_change(const struct pod_dump *dump, const struct image_ids *ids,
                                        const struct parsed_pod *replacement, size_t node);

#endif
