/* What a node's osImage and kernelVersion say. The results are parts of the input, or static. */
#ifndef CLI_NODES_OS_IMAGE_H
#define CLI_NODES_OS_IMAGE_H

#include "common/windows_build.h"

/* A lower-case id, mostly that of os-release; NULL if the image is not known. */
const char *linux_distribution(struct text os_image);

/* The first word that starts with a digit, or v and a digit, less brackets and that v. */
struct text linux_version(struct text os_image);

/* The build that the image names, by number or by its Windows Server release. */
struct text windows_image_build(struct text os_image);

/* Whether two versions have the same numbers, so that 934.8 is 934.8.0, and then the same tail. */
bool versions_equal(struct text a, struct text b);

#endif
