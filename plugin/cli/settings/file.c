#include "cli/settings/file.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input/reader.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

/* ---- Finding it ------------------------------------------------------------------------------ */

/* Writes the path of `name` in the folder that is `levels` above the working one. */
static bool exists_above(size_t levels, const char *name, struct buffer *path)
{
    struct stat status;
    path->len = 0;
    for (size_t i = 0; i < levels; i++)
        buffer_puts(path, "../");
    buffer_puts(path, name);
    return lstat(buffer_string(path), &status) == 0;
}

/* 0 outside a work tree, too. */
static size_t levels_to_top_of_work_tree(struct buffer *path)
{
    char folder[PATH_MAX];
    size_t levels = 0;
    for (const char *slash = getcwd(folder, sizeof folder); slash; slash = strchr(slash + 1, '/'))
        if (exists_above(levels++, ".git", path))
            return levels - 1;
    return exists_above(levels, ".git", path) ? levels : 0;
}

static bool find_nearest(struct buffer *path)
{
    const size_t top = levels_to_top_of_work_tree(path);
    for (size_t levels = 0; levels <= top; levels++) {
        if (exists_above(levels, SETTINGS_FILE, path))
            return true;
        if (exists_above(levels, ".osfilter.yml", path))
            inform("%s is not read: name it " SETTINGS_FILE, buffer_string(path));
    }
    return false;
}

/* A link could lead to a file of secrets, which an error would quote, or to standard input. */
static bool is_plain_file(const char *path)
{
    struct stat status;
    return (lstat(path, &status) == 0 && S_ISREG(status.st_mode)) ||
           complain("%s: is no plain file, and a link is followed only if --config names it", path);
}

/* ---- Reading it ------------------------------------------------------------------------------ */

/* These run code, choose where logins go, write files, or change what a pipeline is given. */
static bool is_forbidden(struct text key)
{
    return text_is(key, "plugin") || text_starts_with(key, "registry-") || text_is(key, "fix") ||
           text_is(key, "output") || text_is(key, "config");
}

static bool load_bytes(const char *path, struct buffer *out)
{
    FILE *file = buffer_reserve(out, MAX_SETTINGS_FILE + 1) ? fopen(path, "rbe") : NULL;
    if (file)
        out->len = fread(out->data, 1, MAX_SETTINGS_FILE + 1, file);
    const bool is_read = (file && !ferror(file)) || complain("%s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    return is_read && (out->len <= MAX_SETTINGS_FILE ||
                       complain("%s: is over the limit of %d KiB", path, MAX_SETTINGS_FILE >> 10));
}

static bool read_document(const struct settings_reading *reading, struct document *document)
{
    const struct span root = document_root(document);
    if (document->number > 1)
        return complain("%s:%zu: a second document starts here: put all settings in one",
                        document->file, document_line(document, root.data));
    struct source source;
    source_open(&source, root.data, root.len);
    settings_read_keys(reading, document, &source, root);
    return document_close_source(document, &source);
}

static bool read_file(const struct settings_reading *reading, const char *path)
{
    struct buffer bytes = { 0 };
    bool is_fine = load_bytes(path, &bytes);
    if (is_fine && bytes.len > 0) {
        struct reader reader;
        for (reader_open_text(&reader, path, buffer_text(&bytes)); is_fine && reader_next(&reader);)
            is_fine = read_document(reading, &reader.document);
        is_fine &= reader_close(&reader);
    }
    buffer_free(&bytes);
    return is_fine;
}

bool settings_file_read(struct settings_file *file, struct settings *settings,
                        const struct usage *usage, bool (*is_of_another_command)(struct text key))
{
    const struct settings_reading reading = { settings, usage, is_forbidden,
                                              is_of_another_command };
    struct buffer path = { 0 };
    bool is_fine = true;
    if (file->named)
        buffer_puts(&path, file->named);
    if (file->named || find_nearest(&path)) {
        is_fine = (file->named || is_plain_file(buffer_string(&path))) &&
                  read_file(&reading, buffer_string(&path));
        if (!is_fine || !realpath(dirname(path.data), file->folder))
            file->folder[0] = '\0';
    }
    buffer_free(&path);
    return is_fine && may_give_results();
}
