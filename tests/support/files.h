/* Files for tests. A relative path is in the test's own folder, which is removed afterwards, and
 * SOURCE_DIR is the repository. A failure fails the test. */
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H

#include <stddef.h>

#define DATA_DIR SOURCE_DIR "/tests/data"

/* These make the folders on the way, and return `path`. */
const char *write_file(const char *path, const char *text);
const char *write_bytes(const char *path, const void *data, size_t len);

/* The contents, with a terminator that *len does not count. `len` may be NULL. Free the result. */
char *read_file(const char *path, size_t *len);

#endif
