#include "cli/check/kustomization.h"

#include <stdlib.h>

#include "cli/check/patches.h"
#include "cli/check/path.h"
#include "cli/util/tree.h"

/* Opens the file that `entry` names, and sets `real_path`. Or else `entry` is the content itself. */
static void open_entry(struct reader *reader, struct text folder, struct text entry,
                       char real_path[PATH_MAX])
{
    char path[PATH_MAX];
    struct stat status;
    if (path_join(path, text_starts_with(entry, "/") ? text_of("") : folder, entry) &&
        realpath(path, real_path) && stat(real_path, &status) == 0 && S_ISREG(status.st_mode)) {
        reader_open(reader, real_path);
    } else {
        real_path[0] = '\0';
        reader_open_text(reader, "", entry.len > 0 ? entry : text_of("\n"));
    }
}

/* `json` is a path, a patch written in place, or a mapping with one of the two. */
static void add_patch(struct layout *layout, struct text folder, struct source *source,
                      struct span json)
{
    struct patch_entry entry = { folder, source, member_if_object(source, json, "target") };
    if (json.data[0] == '{') {
        struct span path = span_member(source, json, "path");
        json = path.data ? path : span_member(source, json, "patch");
    }
    char real_path[PATH_MAX];
    struct reader reader;
    open_entry(&reader, folder, span_string(source, json), real_path);
    if (real_path[0])
        layout->failed |= !tree_set(layout->patches, text_of(real_path), json_true());
    patch_read(layout->inventory, &entry, &reader);
    reader_close_quietly(&reader);
}

static void for_each(struct layout *layout, struct text folder, struct source *source,
                     struct span list, __typeof__(add_patch) *add)
{
    struct scanner s;
    struct span entry;
    for (span_elements(&s, source, list); span_next_element(&s, &entry);)
        add(layout, folder, source, entry);
}

/* A PatchTransformer is written like an entry of `patches`; its older sibling has `paths`. */
static void add_transformers(struct layout *layout, struct text folder, struct source *parent,
                             struct span entry)
{
    char real_path[PATH_MAX];
    struct reader reader;
    open_entry(&reader, folder, span_string(parent, entry), real_path);
    while (reader_next(&reader)) {
        struct source source;
        struct span root = document_root(&reader.document);
        source_open(&source, root.data, root.len);
        if (text_starts_with(span_member_string(&source, root, "kind"), "Patch")) {
            add_patch(layout, folder, &source, root);
            for_each(layout, folder, &source, span_member(&source, root, "paths"), add_patch);
        }
        source_close(&source, NULL);
    }
    reader_close_quietly(&reader);
}

bool kustomization_read(struct layout *layout, struct text folder, const char *path)
{
    static const char *const fields[] = { "patches", "patchesStrategicMerge", "patchesJson6902" };

    bool is_fine = true;
    struct reader reader;
    for (reader_open(&reader, path); reader_next(&reader);) {
        struct source source;
        struct span root = document_root(&reader.document);
        source_open(&source, root.data, root.len);
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            for_each(layout, folder, &source, span_member(&source, root, fields[i]), add_patch);
        for_each(layout, folder, &source, span_member(&source, root, "transformers"),
                 add_transformers);
        is_fine &= source_close(&source, NULL) == OSFILTER_OK;
    }
    return reader_close_quietly(&reader) && is_fine;
}
