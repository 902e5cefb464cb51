/* For the command line: gathers the names of images, and reads them side by side into a set. */
#ifndef CLI_REGISTRY_BATCH_H
#define CLI_REGISTRY_BATCH_H

#include <jansson.h>

#include "cli/registry/registry.h"

struct batch_image {
    struct buffer name;
    struct image_answer answer; /* once it has been fetched */
    size_t first_spelling;      /* the index of the first name for the same image */
    bool is_of_pod;
};

/* A zeroed one is closed: it takes names and does nothing with them. */
struct image_batch {
    const struct plugin *lib;
    struct registry *registry;
    osfilter_images *set;
    bool lacks_images_flag; /* so no failure advises --images=false */

    struct buffer images; /* struct batch_image, each name once, in the order added */
    json_t *index_by_name;
    size_t fetched_count;
    size_t unread_count; /* of those */
};

/* Complains on failure. Close it in either case. */
bool image_batch_open(struct image_batch *batch, const struct plugin *lib,
                      const struct registry_options *options);
void image_batch_close(struct image_batch *batch);

void image_batch_add(struct image_batch *batch, struct text name);

/* The same for a name that a pod gives. */
void image_batch_add_of_pod(struct image_batch *batch, struct text name);

/* Adds those that the set lacked when the pod was made. Returns whether there were any. */
bool image_batch_add_missing(struct image_batch *batch, const osfilter_pod *pod);

/* Reads what was added since the last call, with a progress line if standard error is a terminal.
 * An image that cannot be read goes in the set with the cause, and nothing is printed for it.
 * False only if memory or threads ran out. */
bool image_batch_fetch(struct image_batch *batch);

/* NULL unless it has been fetched. */
const struct batch_image *image_batch_find(const struct image_batch *batch, const char *name);

/* The same, but they only go in the set: they are neither counted nor described. Call it last. */
bool image_batch_fetch_unlisted(struct image_batch *batch);

/* It has no platforms if it could not be read. */
osfilter_image_fields image_batch_fields(const struct image_batch *batch,
                                         const struct batch_image *image);

/* The member `images` of a report in JSON. NULL if memory ran out. */
json_t *image_batch_describe(const struct image_batch *batch);

#endif
