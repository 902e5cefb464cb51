/* Replaces a user's file in one step, with all that the file system knows of it kept. */
#ifndef CLI_EDIT_REPLACE_H
#define CLI_EDIT_REPLACE_H

#include <sys/stat.h>

#include "common/text.h"

/* `path` is a real one, so a symbolic link to the file stays a link, and `old` is its status.
 * Where a new file could not be like the old one, sets *obstacle and changes nothing.
 * False, with errno set, if the system refused. */
bool replace_file(const char *path, const struct stat *old, struct text bytes,
                  const char **obstacle);

#endif
