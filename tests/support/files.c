#include "support/files.h"

#include <check.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void make_folders(const char *path)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char *folder = strndup(path, (size_t)(slash - path));
        ck_assert_msg(mkdir(folder, 0700) == 0 || errno == EEXIST, "cannot make %s", folder);
        free(folder);
    }
}

const char *write_bytes(const char *path, const void *data, size_t len)
{
    make_folders(path);
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file && fwrite(data, 1, len, file) == len && fclose(file) == 0,
                  "cannot write %s: %s", path, strerror(errno));
    return path;
}

const char *write_file(const char *path, const char *text)
{
    return write_bytes(path, text, strlen(text));
}

char *read_file(const char *path, size_t *len)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file && fstat(fileno(file), &status) == 0, "cannot read %s: %s", path,
                  strerror(errno));
    size_t size = (size_t)status.st_size;
    char *contents = calloc(size + 1, 1);
    ck_assert_msg(contents && fread(contents, 1, size, file) == size, "cannot read %s", path);
    fclose(file);
    if (len)
        *len = size;
    return contents;
}
