/* Replaces a user's file in one step, with all that the file system knows of it kept. */
#ifndef CLI_EDIT_REPLACE_H
#define CLI_EDIT_REPLACE_H

#include <sys/stat.h>

#include "common/buffer.h"

#define CHANGED_MEANWHILE "another program changed it meanwhile"

/* Whether nothing has happened to the file since it had that status. */
bool file_is_untouched(const char *path, const struct stat *old);

struct replacement {
    const char *path;          /* a real one, so a symbolic link to the file stays a link */
    const struct stat *status; /* from before the file was first read */
    struct text before;
    struct text after;

    const char *obstacle;  /* why a new file could not be like the old one, which then stays */
    struct buffer failure; /* free it */
};

/* False, with the cause in `failure`, if the system refused, or if another program has written to the
 * file since `status`. The file is then as that program made it. */
bool replace_file(struct replacement *replacement);

#endif
