#include <stdlib.h>
#include <sys/stat.h>

#include "cli/input/objects.h"
#include "cli/input/reader.h"
#include "cli/render/path.h"
#include "cli/render/recipe.h"
#include "cli/util/tree.h"

struct kustomization_reading {
    struct recipe *recipe;
    struct document *document; /* NULL within a plugin's settings, which keep its entry's line */
    size_t line;
};

typedef void entry_reader(struct kustomization_reading *, struct source *, struct span);

static void add_path(json_t *list, const char *path)
{
    json_array_append_new(list, json_string_nocheck(path));
}

/* The first one is told. */
static void hinder(const struct kustomization_reading *k, enum hindrance hindrance)
{
    if (k->recipe->hindrance)
        return;
    k->recipe->hindrance = hindrance;
    k->recipe->hindrance_line = k->line;
}

/* Sets `real_path`, and returns its S_IFMT bits; 0 if there is no such thing. As in kustomize, ".."
 * takes back the name before it, even that of a link. */
static mode_t resolve(const struct recipe *recipe, struct text entry, char real_path[PATH_MAX])
{
    char path[PATH_MAX] = "";
    if (entry.len == 0 || json_string_length(recipe->folder) + entry.len + 2 > sizeof path)
        return 0;
    if (entry.data[0] != '/')
        snprintf(path, sizeof path, "%s", json_string_value(recipe->folder));
    for (size_t len = strlen(path); entry.len > 0; path[len] = '\0') {
        const struct text name = text_take_part(&entry, "/");
        if (text_is(name, ".."))
            len = len > 0 ? folder_of_path(text_of(path)).len : 0;
        else if (name.len > 0 && !text_is(name, "."))
            len += (size_t)snprintf(path + len, sizeof path - len, "/%.*s", TEXT_ARGS(name));
    }
    struct stat status;
    return realpath(path, real_path) && stat(real_path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

static void for_each(struct kustomization_reading *k, struct source *source, struct span list,
                     entry_reader *read)
{
    struct scanner s;
    struct span entry;
    for (span_elements(&s, source, list); span_next_element(&s, &entry);) {
        if (k->document)
            k->line = document_line(k->document, entry.data);
        read(k, source, entry);
    }
}

static bool is_one_line(struct text text)
{
    return text.len == 0 || !memchr(text.data, '\n', text.len);
}

/* ---- Fields ---------------------------------------------------------------------------------- */

/* kustomize takes a URL wherever it takes a file, and a generator takes "KEY=" before either. */
static void read_input(struct kustomization_reading *k, struct text entry)
{
    char real_path[PATH_MAX];
    if (!is_one_line(entry))
        return;
    if (text_contains_any_case(entry, "http://") || text_contains_any_case(entry, "https://"))
        hinder(k, IS_REMOTE);
    while (entry.len > 0 && resolve(k->recipe, entry, real_path) != S_IFREG)
        text_take_part(&entry, "=");
    if (entry.len > 0)
        add_path(k->recipe->inputs, real_path);
}

static bool holds_free_text(struct text key)
{
    static const char *const keys[] = { "literals", "patch",  "annotations", "commonAnnotations",
                                        "metadata", "labels", "commonLabels" };

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_equal_any_case(key, text_of(keys[i])))
            return true;
    return false;
}

/* Any string may name a file, so a field that kustomize gains needs no change here. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static void read_inputs(struct kustomization_reading *k, struct source *source, struct span value)
{
    struct scanner s;
    struct text key;
    struct span member;
    if (value.data[0] == '"')
        read_input(k, span_string(source, value));
    else if (value.data[0] == '[')
        for_each(k, source, value, read_inputs);
    else if (value.data[0] == '{')
        for (span_members(&s, source, value); span_next_member(&s, &key, &member);)
            if (!holds_free_text(key))
                read_inputs(k, source, member);
}

/* kustomize tries these as Git addresses before it looks for a folder. */
static bool may_be_git_address(struct text entry)
{
    return text_contains_any_case(text_clip(entry, strlen("github.com")), "github.com") ||
           text_contains_any_case(entry, ":") || text_contains_any_case(entry, "?");
}

static void read_resource(struct kustomization_reading *k, struct source *source, struct span json)
{
    char real_path[PATH_MAX];
    const struct text entry = span_string(source, json);
    const mode_t type = resolve(k->recipe, entry, real_path);
    if (type == S_IFREG || type == S_IFDIR)
        add_path(k->recipe->resources, real_path);
    if (text_contains_any_case(entry, "://") || (type != S_IFREG && may_be_git_address(entry)))
        hinder(k, IS_REMOTE);
    else if (type != S_IFREG && type != S_IFDIR && entry.len > 0)
        hinder(k, LACKS_RESOURCE);
}

static bool read_plugin_object(const struct object *object, void *context)
{
    if (!text_is(span_json(object->api_version), "\"builtin\""))
        hinder(context, HAS_PLUGIN);
    else if (text_is(object->kind, "HelmChartInflationGenerator"))
        hinder(context, HAS_HELM_CHARTS);
    read_inputs(context, object->source, object->whole);
    source_recover(object->source);
    return true;
}

/* A transformer, generator or validator: a file, its content, or a kustomization that makes it. */
static void read_plugin(struct kustomization_reading *k, struct source *source, struct span json)
{
    char real_path[PATH_MAX];
    const struct text entry = span_string(source, json);
    struct reader reader;
    if (resolve(k->recipe, entry, real_path) == S_IFREG) {
        read_input(k, entry);
        reader_open(&reader, real_path);
    } else if (!is_one_line(entry)) {
        reader_open_text(&reader, "", entry);
    } else {
        read_resource(k, source, json);
        hinder(k, HAS_PLUGIN);
        return;
    }
    struct kustomization_reading within = { k->recipe, .line = k->line };
    while (reader_next(&reader))
        visit_objects(&reader.document, read_plugin_object, &within);
    if (!reader_close_quietly(&reader))
        hinder(k, IS_UNREADABLE);
}

static void read_helm_chart(struct kustomization_reading *k, struct source *source,
                            struct span json)
{
    hinder(k, HAS_HELM_CHARTS);
    read_inputs(k, source, json);
}

static void read_field(struct kustomization_reading *k, struct source *source, struct text key,
                       struct span value)
{
    static const struct {
        const char *key;
        entry_reader *read_entry;
    } lists[] = {
        { "resources", read_resource },    { "bases", read_resource },
        { "components", read_resource },   { "transformers", read_plugin },
        { "generators", read_plugin },     { "validators", read_plugin },
        { "helmCharts", read_helm_chart }, { "helmChartInflationGenerator", read_helm_chart },
    };

    /* kustomize takes a field's name in any case. */
    k->line = document_line(k->document, value.data);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (text_equal_any_case(key, text_of(lists[i].key))) {
            for_each(k, source, value, lists[i].read_entry);
            return;
        }
    }
    if (text_equal_any_case(key, text_of("kind"))) {
        k->recipe->is_part = text_is(span_string(source, value), "Component");
    } else if (text_is(key, "metadata")) {
        json_decref(k->recipe->ignored_rules);
        k->recipe->ignored_rules = tree_string(span_member_string(
            source, span_member(source, value, "annotations"), IGNORE_ANNOTATION));
    } else if (!holds_free_text(key)) {
        read_inputs(k, source, value);
    }
}

/* ---- The file -------------------------------------------------------------------------------- */

static bool read_fields(struct recipe *recipe, const char *path)
{
    bool is_fine = true;
    struct reader reader;
    struct kustomization_reading k = { recipe, &reader.document };
    for (reader_open(&reader, path); reader_next(&reader);) {
        struct source source;
        struct scanner s;
        struct text key;
        struct span root = document_root(&reader.document), value;
        source_open(&source, root.data, root.len);
        for (span_members(&s, &source, root); span_next_member(&s, &key, &value);)
            read_field(&k, &source, key, value);
        if (source_close(&source, NULL) != OSFILTER_OK) {
            recipe->hindrance_line = k.line;
            is_fine = false;
        }
    }
    size_t lines[2];
    yaml_reader_fault_lines(&reader.yaml, lines);
    if (reader.problem.len > 0)
        recipe->hindrance_line = lines[0];
    return reader_close_quietly(&reader) && is_fine;
}

/* Once it is mended or rendered, it may use whatever it names. */
static void take_words_for_resources(struct recipe *recipe, const char *path)
{
    char real_path[PATH_MAX];
    struct buffer bytes = { 0 };
    read_bytes(path, &bytes);
    const char *at = buffer_string(&bytes);
    for (size_t len; *at; at += len + (at[len] != '\0')) {
        len = strcspn(at, " \t\r\n[],\"'");
        if (resolve(recipe, (struct text){ at, len }, real_path))
            add_path(recipe->resources, real_path);
    }
    buffer_free(&bytes);
}

void kustomization_read(struct recipe *recipe)
{
    const char *path = json_string_value(recipe->file);
    recipe->resources = json_array();
    recipe->inputs = json_array();
    const bool is_regular = is_regular_file(path);
    if (is_regular && read_fields(recipe, path))
        return;
    if (is_regular)
        take_words_for_resources(recipe, path);
    recipe->hindrance = IS_UNREADABLE;
}

void recipe_release(struct recipe *recipe)
{
    json_decref(recipe->folder);
    json_decref(recipe->file);
    json_decref(recipe->resources);
    json_decref(recipe->inputs);
    json_decref(recipe->ignored_rules);
}
