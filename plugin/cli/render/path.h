#ifndef CLI_RENDER_PATH_H
#define CLI_RENDER_PATH_H

#include <jansson.h>
#include <limits.h>
#include <stdio.h>

#include "common/buffer.h"

/* False if the result would be too long to exist. */
static inline bool path_join(char out[PATH_MAX], struct text folder, struct text name)
{
    return snprintf(out, PATH_MAX, "%.*s/%.*s", TEXT_ARGS(folder), TEXT_ARGS(name)) < PATH_MAX;
}

/* Joins, and says whether there is such a thing. */
bool path_exists(char out[PATH_MAX], struct text folder, const char *name);

bool is_regular_file(const char *path);

/* "." if it has no slash. */
struct text folder_of_path(struct text path);
const char *name_in_path(const char *path);

/* These take real paths. A folder is within itself. `folders` is a set. */
bool is_within(const char *path, struct text folder);
bool is_within_any(const char *path, json_t *folders);

/* Cuts a real path to the top of its Git work tree. False if it is in none. */
bool cut_to_work_tree(char *path);

/* Writes the way from the working folder to a real path. */
void put_relative_path(struct buffer *out, const char *path);

/* Quotes it if a shell needs that. */
void put_shell_word(struct buffer *out, const char *word);

#endif
