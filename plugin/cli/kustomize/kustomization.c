#include "cli/kustomize/kustomization.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "cli/input/objects.h"
#include "cli/input/reader.h"
#include "cli/kustomize/path.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"
#include "common/labels.h"

typedef void field_reader(struct kustomization *, struct source *, struct span);

static void add_string(json_t *list, struct text text)
{
    json_array_append_new(list, json_stringn_nocheck(text.data, text.len));
}

static void forbid_build(struct kustomization *k, const char *why, struct text what)
{
    if (k->why_no_build)
        return;
    struct buffer words = { 0 };
    buffer_printf(&words, "%.*s %s", TEXT_ARGS(text_clip(what, 200)), why);
    k->why_no_build = tree_string(buffer_text(&words));
    buffer_free(&words);
}

/* Sets `real_path`, and returns its S_IFMT bits. 0 if there is no such thing. */
static mode_t resolve(const struct kustomization *k, struct text entry, char real_path[PATH_MAX])
{
    char path[PATH_MAX];
    struct stat status;
    struct text folder = text_starts_with(entry, "/") ? text_of("") : tree_text(k->folder);
    return entry.len > 0 && path_join(path, folder, entry) && realpath(path, real_path) &&
                   stat(real_path, &status) == 0
               ? status.st_mode & S_IFMT
               : 0;
}

static void for_each(struct kustomization *k, struct source *source, struct span list,
                     field_reader *read)
{
    struct scanner s;
    struct span entry;
    for (span_elements(&s, source, list); span_next_element(&s, &entry);)
        read(k, source, entry);
}

/* ---- Remote references ----------------------------------------------------------------------- */

static bool is_one_line(struct text text)
{
    return text.len == 0 || !memchr(text.data, '\n', text.len);
}

/* kustomize takes a URL wherever it takes a file. A URL after "KEY=" counts too. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static void find_urls(struct kustomization *k, struct source *source, struct span value)
{
    if (value.data[0] == '[') {
        for_each(k, source, value, find_urls);
    } else if (value.data[0] == '{') {
        struct scanner s;
        struct text key;
        struct span member;
        for (span_members(&s, source, value); span_next_member(&s, &key, &member);)
            if (!text_is(key, "literals") && !text_is(key, "patch") && !text_is(key, "annotations"))
                find_urls(k, source, member);
    } else if (value.data[0] == '"') {
        struct text text = span_string(source, value);
        if (is_one_line(text) && text_contains_any_case(text, "://"))
            forbid_build(k, "is a remote reference", text);
    }
}

/* kustomize tries these as Git addresses before it looks for a folder. */
static bool may_be_git_address(struct text entry)
{
    return text_contains_any_case(text_clip(entry, strlen("github.com")), "github.com") ||
           text_contains_any_case(entry, ":") || text_contains_any_case(entry, "?");
}

/* ---- Fields ---------------------------------------------------------------------------------- */

static void read_resource(struct kustomization *k, struct source *source, struct span json)
{
    char real_path[PATH_MAX];
    struct text entry = span_string(source, json);
    mode_t type = resolve(k, entry, real_path);
    if (type == S_IFREG || type == S_IFDIR)
        add_string(k->resources, text_of(real_path));
    if (type != S_IFREG && (type != S_IFDIR || may_be_git_address(entry)))
        forbid_build(k, "is a remote reference, or is missing", entry);
}

/* `json` is a path, a patch written in place, or a mapping with one of the two. */
static void read_patch(struct kustomization *k, struct source *source, struct span json)
{
    char real_path[PATH_MAX];
    struct span path = json.data[0] == '{' ? span_member(source, json, "path") : json;
    if (resolve(k, span_string(source, path), real_path) == S_IFREG)
        add_string(k->patches, text_of(real_path));
}

/* A PatchTransformer is written like an entry of `patches`; its older sibling has `paths`. */
static bool read_plugin_object(const struct object *object, void *context)
{
    struct kustomization *k = context;
    find_urls(k, object->source, object->whole);
    if (text_starts_with(object->kind, "Patch")) {
        read_patch(k, object->source, object->whole);
        for_each(k, object->source, span_member(object->source, object->whole, "paths"),
                 read_patch);
    }
    source_recover(object->source);
    return true;
}

/* A transformer, generator or validator: a file, or its content. */
static void read_plugin(struct kustomization *k, struct source *source, struct span json)
{
    char real_path[PATH_MAX];
    struct text entry = span_string(source, json);
    struct reader reader;
    if (resolve(k, entry, real_path) == S_IFREG) {
        reader_open(&reader, real_path);
    } else if (!is_one_line(entry)) {
        reader_open_text(&reader, "", entry);
    } else {
        forbid_build(k, "is no local file, and may lead to a remote reference", entry);
        return;
    }
    while (reader_next(&reader))
        visit_objects(&reader.document, read_plugin_object, k);
    if (!reader_close_quietly(&reader))
        forbid_build(k, "cannot be read", entry);
}

static void read_image(struct kustomization *k, struct source *source, struct span image)
{
    struct scanner s;
    struct text key;
    struct span value;
    for (span_members(&s, source, image); span_next_member(&s, &key, &value);)
        k->changes_images |= !text_is(key, "name");
}

/* Unless they are ones that we read, or `fields` sends them somewhere else. */
static bool are_harmless_labels(struct span json)
{
    struct text text = span_json(json);
    return !text_contains_any_case(text, OS_LABEL) && !text_contains_any_case(text, "osfilter/") &&
           !text_contains_any_case(text, "\"fields\"");
}

static void read_field(struct kustomization *k, struct source *source, struct text key,
                       struct span value)
{
    static const struct {
        const char *key;
        enum {
            HARMLESS = 1,
            LABELS,
            OTHER
        } effect;
        field_reader *read_entry;
    } fields[] = {
        { "apiVersion", HARMLESS },
        { "kind", HARMLESS },
        { "metadata", HARMLESS },
        { "resources", HARMLESS, read_resource },
        { "bases", HARMLESS, read_resource },
        { "namespace", HARMLESS },
        { "namePrefix", HARMLESS },
        { "nameSuffix", HARMLESS },
        { "replicas", HARMLESS },
        { "images", HARMLESS, read_image },
        { "configMapGenerator", HARMLESS },
        { "secretGenerator", HARMLESS },
        { "generatorOptions", HARMLESS },
        { "buildMetadata", HARMLESS },
        { "sortOptions", HARMLESS },
        { "labels", LABELS },
        { "commonLabels", LABELS },
        { "commonAnnotations", LABELS },
        { "components", OTHER, read_resource },
        { "patches", OTHER, read_patch },
        { "patchesStrategicMerge", OTHER, read_patch },
        { "patchesJson6902", OTHER, read_patch },
        { "transformers", OTHER, read_plugin },
        { "generators", OTHER, read_plugin },
        { "validators", OTHER, read_plugin },
    };

    /* kustomize takes a field's name in any case. */
    size_t i = 0;
    while (i < COUNT_OF(fields) && !text_equal_any_case(key, text_of(fields[i].key)))
        i++;
    bool is_known = i < COUNT_OF(fields);
    if (is_known && fields[i].effect == LABELS) {
        k->has_other_effects |= !are_harmless_labels(value);
        return;
    }
    k->has_other_effects |= !is_known || fields[i].effect == OTHER;
    k->is_component |= text_is(key, "kind") && text_is(span_string(source, value), "Component");
    find_urls(k, source, value);
    if (is_known && fields[i].read_entry)
        for_each(k, source, value, fields[i].read_entry);
}

/* ---- The file -------------------------------------------------------------------------------- */

static bool read_fields(struct kustomization *k, const char *path)
{
    bool is_fine = true;
    struct reader reader;
    for (reader_open(&reader, path); reader_next(&reader);) {
        struct source source;
        struct scanner s;
        struct text key;
        struct span root = document_root(&reader.document), value;
        source_open(&source, root.data, root.len);
        for (span_members(&s, &source, root); span_next_member(&s, &key, &value);)
            read_field(k, &source, key, value);
        is_fine &= source_close(&source, NULL) == OSFILTER_OK;
    }
    return reader_close_quietly(&reader) && is_fine;
}

/* Once it is mended or rendered, it may use whatever it names. */
static void take_words_for_resources(struct kustomization *k, const char *path)
{
    char real_path[PATH_MAX];
    struct buffer bytes = { 0 };
    read_bytes(path, &bytes);
    const char *at = buffer_string(&bytes);
    for (size_t len; *at; at += len + (at[len] != '\0')) {
        len = strcspn(at, " \t\r\n[],\"'");
        if (resolve(k, (struct text){ at, len }, real_path))
            add_string(k->resources, text_of(real_path));
    }
    buffer_free(&bytes);
}

struct kustomization kustomization_read(struct text folder, const char *path)
{
    struct kustomization k = { json_stringn_nocheck(folder.data, folder.len), json_array(),
                               json_array() };
    struct stat status = { 0 };
    bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (!k.folder || (is_regular && read_fields(&k, path)))
        return k;

    if (is_regular)
        take_words_for_resources(&k, path);
    else
        inform("%s: not read, as it is %s and not a regular file", path,
               S_ISFIFO(status.st_mode) ? "a named pipe (FIFO)" : "a folder or a device");
    k.is_unreadable = k.has_other_effects = true;
    forbid_build(&k, "cannot be read", text_of(path));
    return k;
}

void kustomization_free(struct kustomization *kustomization)
{
    json_decref(kustomization->folder);
    json_decref(kustomization->resources);
    json_decref(kustomization->patches);
    json_decref(kustomization->why_no_build);
}
