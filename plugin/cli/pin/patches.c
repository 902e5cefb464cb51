/* JSON patches, which touch nothing but their own path. A strategic merge rebuilds every list and map
 * of its target, and so drops nulls, and entries whose merge key is repeated, empty or missing. */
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

static void put_kind_and_name(struct buffer *out, const struct inventory *inventory,
                              const struct workload *workload)
{
    out->len = 0;
    buffer_printf(out, "%.*s %.*s", TEXT_ARGS(pooled_text(inventory, workload->self.kind)),
                  TEXT_ARGS(pooled_text(inventory, workload->self.name)));
}

/* The set of the kinds and names that some workload has together with a namespace. */
static json_t *namespaced_names(const struct inventory *inventory)
{
    json_t *names = json_object();
    struct buffer key = { 0 };
    for (size_t i = 0; i < workload_count(inventory); i++) {
        put_kind_and_name(&key, inventory, workload_at(inventory, i));
        if (workload_at(inventory, i)->namespace.len > 0)
            tree_set(names, buffer_text(&key), json_true());
    }
    buffer_free(&key);
    return names;
}

/* It names no version, which a chart may choose by the cluster. */
static json_t *target_of(const struct inventory *inventory, const struct workload *workload,
                         const json_t *namespaced)
{
    const struct text version = pooled_text(inventory, workload->api_version);
    const char *slash = memchr(version.data, '/', version.len);
    struct text scope = pooled_text(inventory, workload->namespace);
    struct buffer key = { 0 };
    put_kind_and_name(&key, inventory, workload);
    /* A target with no namespace matches them all. To kustomize, an object with none is in this. */
    if (scope.len == 0 && tree_get(namespaced, buffer_text(&key)))
        scope = text_of("default");
    buffer_free(&key);

    json_t *target = json_object();
    if (slash)
        set_pattern(target, "group", (struct text){ version.data, (size_t)(slash - version.data) });
    else if (version.len > 0) /* The core group has no name, and an empty pattern matches all. */
        json_object_set_new(target, "group", json_string("^$"));
    set_pattern(target, "kind", pooled_text(inventory, workload->self.kind));
    set_pattern(target, "name", pooled_text(inventory, workload->self.name));
    set_pattern(target, "namespace", scope);
    return target;
}

/* ---- The patch ------------------------------------------------------------------------------- */

static void put_selector_pointer(struct buffer *out, struct text pod_path)
{
    while (pod_path.len > 0) {
        const struct text key = text_take_part(&pod_path, ".");
        buffer_printf(out, "/%.*s", TEXT_ARGS(key));
    }
    buffer_puts(out, "/spec/nodeSelector");
}

static void put_label_pointer(struct buffer *out, const char *label)
{
    buffer_putc(out, '/');
    for (; *label; label++)
        if (*label == '/')
            buffer_puts(out, "~1");
        else
            buffer_putc(out, *label);
}

static void add_operation(json_t **operations, const char *name, struct buffer *pointer,
                          json_t *value)
{
    tree_append(operations, json_pack("{ss ss so}", "op", name, "path", buffer_string(pointer),
                                      "value", value));
}

/* Each label is added alone, so the others stay as the chart then has them. No operation makes a map
 * only where there is none, so if the chart gains a nodeSelector, the test stops the build rather
 * than have it replaced. To kustomize, a missing member is null. */
static json_t *patch_of(const struct inventory *inventory, const struct patch *patch)
{
    json_t *operations = json_array(), *spec = kept_spec(inventory, patch->workload);
    struct buffer pointer = { 0 };
    put_selector_pointer(&pointer, pooled_text(inventory, patch->workload->pod_path));
    if (!json_is_object(json_object_get(spec, "nodeSelector"))) {
        add_operation(&operations, "test", &pointer, json_null());
        add_operation(&operations, "add", &pointer, json_object());
    }
    const size_t selector_len = pointer.len;
    for (size_t key = 0; key < SELECTOR_KEYS; key++) {
        if (!patch->selector.values[key].data)
            continue;
        pointer.len = selector_len;
        put_label_pointer(&pointer, selector_keys[key]);
        add_operation(&operations, "add", &pointer, tree_string(patch->selector.values[key]));
    }
    buffer_free(&pointer);
    json_decref(spec);
    return operations;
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
    json_t *namespaced = namespaced_names(inventory);
    for (size_t i = 0; i < count; i++) {
        put_member(&entries[i],
                   "  - target:", target_of(inventory, patches[i].workload, namespaced));
        put_member(&entries[i], "    patch: |", patch_of(inventory, &patches[i]));
    }
    json_decref(namespaced);
    qsort(entries, count, sizeof *entries, compare_entries);

    buffer_puts(out, count > 0 ? "patches:\n" : "patches: []\n");
    for (size_t i = 0; i < count; i++) {
        buffer_append(out, entries[i].data, entries[i].len);
        buffer_free(&entries[i]);
    }
    free(entries);
}
