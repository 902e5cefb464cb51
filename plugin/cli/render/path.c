#include "cli/render/path.h"

#include <sys/stat.h>
#include <unistd.h>

bool path_exists(char out[PATH_MAX], struct text folder, const char *name)
{
    return path_join(out, folder, text_of(name)) && access(out, F_OK) == 0;
}

bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

struct text folder_of_path(struct text path)
{
    const char *slash = path.len > 0 ? memrchr(path.data, '/', path.len) : NULL;
    return slash ? (struct text){ path.data, (size_t)(slash - path.data) } : text_of(".");
}

const char *name_in_path(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool is_within(const char *path, struct text folder)
{
    return folder.data && strncmp(path, folder.data, folder.len) == 0 &&
           (path[folder.len] == '/' || !path[folder.len]);
}

bool is_within_any(const char *path, json_t *folders)
{
    for (void *at = json_object_iter(folders); at; at = json_object_iter_next(folders, at))
        if (is_within(path, text_of(json_object_iter_key(at))))
            return true;
    return false;
}

bool cut_to_work_tree(char *path)
{
    char git[PATH_MAX];
    for (struct text folder = text_of(path); folder.len > 0; folder = folder_of_path(folder)) {
        if (path_exists(git, folder, ".git")) {
            path[folder.len] = '\0';
            return true;
        }
    }
    return false;
}

void put_relative_path(struct buffer *out, const char *path)
{
    char here[PATH_MAX];
    struct text common = text_of(getcwd(here, sizeof here) ? here : "");
    const size_t start = out->len;
    for (; common.len > 0 && !is_within(path, common); common = folder_of_path(common))
        buffer_puts(out, "/..");
    /* It is no help to climb to the root. */
    if (common.len == 0) {
        out->len = start;
        buffer_puts(out, path);
        return;
    }
    buffer_puts(out, path + common.len);
    if (out->len == start)
        buffer_putc(out, '.');
    else
        memmove(out->data + start, out->data + start + 1, --out->len - start);
}

void put_shell_word(struct buffer *out, const char *word)
{
    bool is_plain = word[0];
    for (const char *at = word; *at; at++)
        is_plain &= ascii_is_alnum(*at) || strchr("%+,-./:=@_", *at);
    buffer_puts(out, is_plain ? "" : "'");
    for (; *word; word++)
        if (*word == '\'')
            buffer_puts(out, "'\\''");
        else
            buffer_putc(out, *word);
    buffer_puts(out, is_plain ? "" : "'");
}
