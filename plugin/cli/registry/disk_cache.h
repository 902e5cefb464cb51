/* Images by digest, in the user's cache folder. It only saves requests, so it fails in silence:
 * a file that cannot be read is fetched again, and one that cannot be written is done without. */
#ifndef CLI_REGISTRY_DISK_CACHE_H
#define CLI_REGISTRY_DISK_CACHE_H

#include "cli/registry/digest.h"
#include "common/buffer.h"

/* `out` starts empty, and stays so on failure. */
bool disk_cache_read(const struct digest *digest, struct buffer *out);
void disk_cache_write(const struct digest *digest, struct text image);

#endif
