#include "cli/registry/disk_cache.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input/reader.h"

/* Raise its number with any change to what manifest.h writes for an image, or to what that means. */
#define FOLDER "/osfilter/images-v2"

/* A file is a line with the digest of the rest, and then an image. So one that is half written, by a run
 * that was interrupted or is still going, is never believed. */

static bool put_path(const struct digest *digest, struct buffer *out)
{
    const char *folder = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (folder && folder[0] == '/')
        buffer_puts(out, folder);
    else if (home && home[0])
        buffer_printf(out, "%s/.cache", home);
    else
        return false;
    buffer_printf(out, FOLDER "/%s", digest->string);
    return buffer_string(out)[0] != '\0';
}

bool disk_cache_read(const struct digest *digest, struct buffer *out)
{
    struct buffer path = { 0 };
    struct digest checksum;
    const char *newline = put_path(digest, &path) && read_bytes(path.data, out) && out->len > 0
                              ? memchr(out->data, '\n', out->len)
                              : NULL;
    size_t len = newline ? (size_t)(newline - out->data) : 0;
    const struct text image =
        newline ? (struct text){ newline + 1, out->len - len - 1 } : text_of("");
    bool is_good = newline && digest_parse((struct text){ out->data, len }, &checksum) &&
                   digest_matches(&checksum, image);
    buffer_consume(out, is_good ? len + 1 : out->len);
    buffer_free(&path);
    return is_good;
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

void disk_cache_write(const struct digest *digest, struct text image)
{
    struct buffer path = { 0 };
    if (put_path(digest, &path)) {
        const struct digest checksum = digest_of(image);
        make_folders(path.data);
        int file = open(path.data, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (file >= 0) {
            if (dprintf(file, "%s\n", checksum.string) < 0 ||
                write(file, image.data, image.len) != (ssize_t)image.len)
                unlink(path.data);
            close(file);
        }
    }
    buffer_free(&path);
}
