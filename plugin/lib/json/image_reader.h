/* Picks the platforms out of an image's index or config. Faults go to the source. */
#ifndef LIB_JSON_IMAGE_READER_H
#define LIB_JSON_IMAGE_READER_H

#include "common/source.h"

/* Appends an osfilter_image_platform for each, which borrows from the source.
 * Returns whether it is the config of a single manifest. */
bool image_read(struct source *source, struct buffer *platforms);

#endif
