#include "cli/input/walk.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "cli/input/reader.h"
#include "cli/util/terminal.h"

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static const char *without_prefix(const char *string, const char *prefix)
{
    return text_starts_with(text_of(string), prefix) ? string + strlen(prefix) : string;
}

/* A glob may match from any folder of the path on, so "old", "old/" and "./old" are alike.
 * One with no folder of its own sees only the part `below`, lest it match where a checkout lies. */
static bool matches(const char *typed_glob, const char *path, const char *below, int flags)
{
    const char *start = without_prefix(without_prefix(typed_glob, "./"), "**/");
    size_t len = strlen(start);
    char glob[PATH_MAX];
    snprintf(glob, sizeof glob, "%.*s", (int)(len - (len > 0 && start[len - 1] == '/')), start);
    for (const char *tail = strchr(glob, '/') ? path : below; fnmatch(glob, tail, flags) != 0;
         tail++) {
        tail = strchr(tail, '/');
        if (!tail)
            return false;
    }
    return true;
}

/* As in "deploy/web.yaml", however the path was typed. NULL if it is not below `root`. */
static const char *path_from_root(const char *root, const char *path, char out[2 * PATH_MAX])
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    const char *slash = strrchr(path, '/');
    if (!realpath(dirname(folder), out))
        return NULL;
    snprintf(strchr(out, '\0'), PATH_MAX, "/%s", slash ? slash + 1 : path);
    const size_t len = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(out, root, len) == 0 && out[len] == '/' ? out + len + 1 : NULL;
}

static bool leaves_out(struct walk *walk, const char *path, const char *below, int flags)
{
    char real_path[2 * PATH_MAX];
    const char *rooted =
        walk->exclude_root ? path_from_root(walk->exclude_root, path, real_path) : NULL;
    for (size_t i = 0; i < BUFFER_COUNT(&walk->excludes, const char *); i++) {
        const char *glob = BUFFER_ITEMS(&walk->excludes, const char *)[i];
        /* A glob that starts with a slash is tied to the root, and so sees the slash after it. */
        if (rooted ? matches(glob, rooted - (glob[0] == '/'), rooted, FNM_LEADING_DIR)
                   : matches(glob, path, below, flags)) {
            walk->excluded++;
            return true;
        }
    }
    return false;
}

static void add_file(struct walk *walk, const char *path, bool is_regular, bool is_named)
{
    char real_path[PATH_MAX];
    struct input_file file = { strdup(path),
                               is_regular && realpath(path, real_path) ? strdup(real_path) : NULL,
                               .is_named = is_named };
    const char *identity = file.real_path ? file.real_path : path;
    const json_t *earlier = json_object_get(walk->seen, identity);
    json_int_t index = (json_int_t)BUFFER_COUNT(&walk->files, struct input_file);
    if (earlier) {
        struct input_file *files = BUFFER_ITEMS(&walk->files, struct input_file);
        files[json_integer_value(earlier)].is_named |= is_named;
    } else if (file.path && buffer_reserve(&walk->files, sizeof file) &&
               json_object_set_new_nocheck(walk->seen, identity, json_integer(index)) == 0 &&
               buffer_append(&walk->files, &file, sizeof file)) {
        return;
    }
    free(file.path);
    free(file.real_path);
}

static void cannot_read(struct walk *walk, const char *path, int cause)
{
    if (!walk->is_quiet)
        complain("%s: %s", path, strerror(cause));
    walk->unreadable++;
}

bool is_argo_override(const char *name)
{
    return strcmp(name, ".argocd-source.yaml") == 0 ||
           fnmatch(".argocd-source-*.yaml", name, 0) == 0;
}

static bool is_unvisited_name(const struct walk *walk, const char *name)
{
    return strcmp(name, ".git") == 0 || strcmp(name, "node_modules") == 0 ||
           (name[0] == '.' && !walk->takes_hidden &&
            !(walk->takes_argo_overrides && is_argo_override(name)));
}

/* Returns whether to go into it, should it be a folder. */
static bool visit_entry(struct walk *walk, const FTSENT *entry, size_t root_len)
{
    const char *path = without_prefix(entry->fts_path, "./");
    struct stat target;
    int cause = stat(entry->fts_path, &target) == 0 ? 0 : errno;
    bool is_folder = !cause && S_ISDIR(target.st_mode);
    if (!is_folder && !has_extension(path, ".yaml") && !has_extension(path, ".yml") &&
        !has_extension(path, ".json") && strcmp(entry->fts_name, "Kustomization") != 0)
        return false;
    if (leaves_out(walk, path, without_prefix(entry->fts_path + root_len, "/"), 0))
        return false;

    if (is_unvisited_name(walk, entry->fts_name) || (is_folder && entry->fts_info == FTS_SL)) {
        walk->unvisited +=
            strcmp(entry->fts_name, ".git") != 0 && strcmp(entry->fts_name, ".osfilter.yaml") != 0;
        return false;
    }
    if (cause)
        cannot_read(walk, path, cause);
    else if (S_ISREG(target.st_mode))
        add_file(walk, path, true, false);
    return is_folder;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void walk_folder(struct walk *walk, char *path)
{
    FTS *tree =
        fts_open((char *[]){ path, NULL }, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    if (!tree) {
        cannot_read(walk, path, errno);
        return;
    }
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            cannot_read(walk, entry->fts_path, entry->fts_errno);
        else if (entry->fts_level > 0 && entry->fts_info != FTS_DP &&
                 !visit_entry(walk, entry, strlen(path)))
            fts_set(tree, entry, FTS_SKIP);
    }
    fts_close(tree);
}

bool walk_paths(struct walk *walk, struct operands paths)
{
    walk->seen = json_object();
    if (walk->pages)
        add_file(walk, walk->pages->label, false, true);
    for (size_t i = 0; !walk->pages && i < paths.count; i++) {
        char *path = paths.items[i];
        struct stat target;
        if (strcmp(path, "-") == 0)
            add_file(walk, path, false, true);
        else if (stat(path, &target) != 0)
            cannot_read(walk, path, errno);
        else if (S_ISDIR(target.st_mode))
            walk_folder(walk, path);
        else if (!leaves_out(walk, path, path[0] == '/' ? strrchr(path, '/') + 1 : path,
                             FNM_LEADING_DIR))
            add_file(walk, path, S_ISREG(target.st_mode), true);
    }
    return may_give_results();
}

void walk_load(struct walk *walk)
{
    for (size_t i = 0; i < BUFFER_COUNT(&walk->files, struct input_file); i++) {
        struct input_file *file = &BUFFER_ITEMS(&walk->files, struct input_file)[i];
        if (!read_bytes(file->path, &file->bytes))
            cannot_read(walk, file_label(file->path), errno);
    }
}

void walk_free(struct walk *walk)
{
    for (size_t i = 0; i < BUFFER_COUNT(&walk->files, struct input_file); i++) {
        free(BUFFER_ITEMS(&walk->files, struct input_file)[i].path);
        free(BUFFER_ITEMS(&walk->files, struct input_file)[i].real_path);
        buffer_free(&BUFFER_ITEMS(&walk->files, struct input_file)[i].bytes);
    }
    buffer_free(&walk->files);
    buffer_free(&walk->excludes);
    json_decref(walk->seen);
}

/* Repositories hold JSON with comments, and templates of other tools' settings. */
static bool is_foreign(const struct input_file *file, const struct reader *reader)
{
    if (file->is_named || !file->real_path ||
        !(reader->met_template || has_extension(file->path, ".json")))
        return false;
    struct buffer bytes = { 0 };
    bool result = read_bytes(file->path, &bytes) &&
                  !memchr(buffer_text(&bytes).data, 0, bytes.len) &&
                  !text_contains_any_case(buffer_text(&bytes), "apiVersion") &&
                  !text_contains_any_case(buffer_text(&bytes), "\"kind\"") &&
                  !text_contains_any_case(buffer_text(&bytes), "kind:");
    buffer_free(&bytes);
    return result;
}

struct tolerant_visit {
    const struct walk *walk;
    bool (*visit)(const struct object *, void *);
    void *context;
    bool is_fine;
};

static bool visit_and_go_on(const struct object *object, void *context)
{
    struct tolerant_visit *v = context;
    refuse_misspelt_kind(object);
    if (source_ok(object->source))
        v->is_fine &= v->visit(object, v->context);
    v->is_fine &= document_recover(object->document, object->source);
    return !v->walk->is_stopped;
}

static void read_file(struct walk *walk, const struct input_file *file, struct text bytes,
                      bool (*visit)(const struct object *, void *), void *context)
{
    struct tolerant_visit v = { walk, visit, context, true };
    struct reader reader;
    if (bytes.data)
        reader_open_text(&reader, file_label(file->path), bytes);
    else
        reader_open(&reader, file->path);
    reader.yaml.earlier = walk->aliases;
    reader.splits_lists = true;
    while (!walk->is_stopped && reader_next(&reader))
        if (!visit_objects(&reader.document, visit_and_go_on, &v))
            v.is_fine = false;
    walk->aliases = reader.yaml.earlier;

    if (reader.problem.len > 0 && is_foreign(file, &reader)) {
        reader_close_quietly(&reader);
        walk->foreign++;
    } else if (!reader_close(&reader) || !v.is_fine) {
        walk->unreadable++;
    }
}

void walk_read(struct walk *walk, const struct input_file *file,
               bool (*visit)(const struct object *, void *), void *context)
{
    if (!walk->pages) {
        read_file(walk, file, (struct text){ file->bytes.data, file->bytes.len }, visit, context);
        return;
    }
    for (struct text page; !walk->is_stopped && walk->pages->next(walk->pages, &page);)
        read_file(walk, file, page, visit, context);
    walk->unreadable += walk->pages->has_failed;
}
