/* For files that are read again when they change. */
#ifndef CLI_UTIL_FILE_TIME_H
#define CLI_UTIL_FILE_TIME_H

#include <stdbool.h>
#include <sys/stat.h>

/* Zero for NULL, and for what is no regular file: a pipe can be read only once. */
static inline struct timespec file_modified_at(const char *path)
{
    struct stat file;
    bool is_regular = path && stat(path, &file) == 0 && S_ISREG(file.st_mode);
    return is_regular ? file.st_mtim : (struct timespec){ 0 };
}

static inline bool file_has_changed(const char *path, struct timespec then)
{
    const struct timespec now = file_modified_at(path);
    return (now.tv_sec || now.tv_nsec) &&
           (now.tv_sec != then.tv_sec || now.tv_nsec != then.tv_nsec);
}

#endif
