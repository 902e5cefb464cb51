/* Strategic merges: a JSON patch's "add" would either need a nodeSelector or replace it. */
#include "cli/pin/patches.h"

#include <stdlib.h>

#include "cli/edit/block_yaml.h"
#include "cli/util/tree.h"

/* ---- The target ------------------------------------------------------------------------------ */

/* kustomize reads each part of a target as a regular expression. */
static void set_pattern(json_t *target, const char *key, struct text value)
{
    struct buffer pattern = { 0 };
    for (size_t i = 0; i < value.len; i++) {
        buffer_puts(&pattern,
                    value.data[i] && strchr("\\.+*?()|[]{}^$", value.data[i]) ? "\\" : "");
        buffer_putc(&pattern, value.data[i]);
    }
    if (value.len > 0)
        json_object_set_new(target, key, tree_string(buffer_text(&pattern)));
    buffer_free(&pattern);
}

static bool has_namesake(const struct inventory *inventory, const struct workload *workload)
{
    for (size_t i = 0; i < workload_count(inventory); i++) {
        const struct workload *other = workload_at(inventory, i);
        if (other->namespace.len > 0 &&
            text_equal(pooled_text(inventory, other->self.name),
                       pooled_text(inventory, workload->self.name)) &&
            text_equal(pooled_text(inventory, other->self.kind),
                       pooled_text(inventory, workload->self.kind)))
            return true;
    }
    return false;
}

/* It names no version, which a chart may choose by the cluster. */
static json_t *target_of(const struct inventory *inventory, const struct workload *workload)
{
    const struct text version = pooled_text(inventory, workload->api_version);
    const char *slash = memchr(version.data, '/', version.len);
    struct text namespace = pooled_text(inventory, workload->namespace);
    /* A target with no namespace matches them all. To kustomize, an object with none is in this. */
    if (namespace.len == 0 && has_namesake(inventory, workload))
    namespace = text_of("default");

    json_t *target = json_object();
    set_pattern(target, "group",
                (struct text){ version.data, slash ? (size_t)(slash - version.data) : 0 });
    set_pattern(target, "kind", pooled_text(inventory, workload->self.kind));
    set_pattern(target, "name", pooled_text(inventory, workload->self.name));
    set_pattern(target, "namespace", namespace);
    return target;
}

/* ---- The patch ------------------------------------------------------------------------------- */

static json_t *add_object(json_t *parent, struct text key)
{
    return tree_set(parent, key, json_object()) ? tree_get(parent, key) : NULL;
}

static json_t *merge_of(const struct inventory *inventory, const struct patch *patch)
{
    const struct workload *workload = patch->workload;
    const struct text version = pooled_text(inventory, workload->api_version);
    json_t *merge =
        json_pack("{so* so s{so}}", "apiVersion", version.len > 0 ? tree_string(version) : NULL,
                  "kind", tree_string(pooled_text(inventory, workload->self.kind)), "metadata",
                  "name", tree_string(pooled_text(inventory, workload->self.name)));

    json_t *level = merge;
    const struct text path = pooled_text(inventory, workload->pod_path);
    for (const char *at = path.data, *dot;
         (dot = memchr(at, '.', path.len - (size_t)(at - path.data))); at = dot + 1)
        level = add_object(level, (struct text){ at, (size_t)(dot - at) });
    level = add_object(add_object(level, text_of("spec")), text_of("nodeSelector"));
    for (size_t key = 0; key < SELECTOR_KEYS; key++)
        if (patch->selector.values[key].data)
            json_object_set_new(level, selector_keys[key],
                                tree_string(patch->selector.values[key]));
    return merge;
}

/* ---- The list -------------------------------------------------------------------------------- */

/* Writes the value below a key of the list's entry, and releases it. */
static void put_member(struct buffer *out, const char *lead, json_t *value)
{
    static const char line_end[] = "\n      ";

    struct buffer json = { 0 };
    tree_write(&json, value);
    buffer_printf(out, "%s%s", lead, line_end);
    put_block_yaml(out, buffer_text(&json), line_end);
    if (!out->failed)
        out->len -= strlen(line_end + 1);
    buffer_free(&json);
}

static int compare_entries(const void *first, const void *second)
{
    const struct text a = buffer_text(first), b = buffer_text(second);
    const int order = memcmp(a.data, b.data, a.len < b.len ? a.len : b.len);
    return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

void put_patches(const struct inventory *inventory, const struct patch *patches, size_t count,
                 struct buffer *out)
{
    struct buffer *entries = calloc(count + 1, sizeof *entries);
    if (!entries)
        return;
    for (size_t i = 0; i < count; i++) {
        put_member(&entries[i], "  - target:", target_of(inventory, patches[i].workload));
        put_member(&entries[i], "    patch: |", merge_of(inventory, &patches[i]));
    }
    qsort(entries, count, sizeof *entries, compare_entries);

    buffer_puts(out, count > 0 ? "patches:\n" : "patches: []\n");
    for (size_t i = 0; i < count; i++) {
        buffer_append(out, entries[i].data, entries[i].len);
        buffer_free(&entries[i]);
    }
    free(entries);
}
