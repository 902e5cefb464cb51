/* A repository's settings, in .osfilter.yaml. A pull request from a stranger may have written them. */
#ifndef CLI_SETTINGS_FILE_H
#define CLI_SETTINGS_FILE_H

#include <limits.h>

#include "cli/settings/settings.h"

#define SETTINGS_FILE ".osfilter.yaml"

struct settings_file {
    const char *named;     /* by --config; if NULL, the nearest one in the Git work tree is read */
    char folder[PATH_MAX]; /* the real path of the one that holds it, once it is read; or "" */
};

/* `is_of_another_command` says which keys to pass over. True if there is no file, too. */
bool settings_file_read(struct settings_file *file, struct settings *settings,
                        const struct usage *usage, bool (*is_of_another_command)(struct text key));

#endif
