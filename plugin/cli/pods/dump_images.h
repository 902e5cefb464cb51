/* What the images of a dump's pods are built for. */
#ifndef CLI_PODS_DUMP_IMAGES_H
#define CLI_PODS_DUMP_IMAGES_H

#include "cli/pods/dump.h"

/* Fetches the pods' images into the batch, whose set must be in `options`. */
bool dump_read_images(struct pod_dump *dump, struct image_batch *batch);

void name_unread_images(const struct image_batch *batch);

#endif
