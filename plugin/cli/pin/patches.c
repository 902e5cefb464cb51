/* Strategic merges, as a rule: a JSON patch's "add" either needs a nodeSelector or replaces it, and so
 * goes wrong when a chart changes. */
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
    struct text scope = pooled_text(inventory, workload->namespace);
    /* A target with no namespace matches them all. To kustomize, an object with none is in this. */
    if (scope.len == 0 && has_namesake(inventory, workload))
        scope = text_of("default");

    json_t *target = json_object();
    set_pattern(target, "group",
                (struct text){ version.data, slash ? (size_t)(slash - version.data) : 0 });
    set_pattern(target, "kind", pooled_text(inventory, workload->self.kind));
    set_pattern(target, "name", pooled_text(inventory, workload->self.name));
    set_pattern(target, "namespace", scope);
    return target;
}

/* ---- The patch ------------------------------------------------------------------------------- */

static json_t *add_object(json_t *parent, struct text key)
{
    return tree_set(parent, key, json_object()) ? tree_get(parent, key) : NULL;
}

static json_t *labels_of(struct selector selector)
{
    json_t *labels = json_object();
    for (size_t key = 0; key < SELECTOR_KEYS; key++)
        if (selector.values[key].data)
            json_object_set_new(labels, selector_keys[key], tree_string(selector.values[key]));
    return labels;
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
    for (struct text rest = pooled_text(inventory, workload->pod_path); rest.len > 0;)
        level = add_object(level, text_take_part(&rest, "."));
    json_object_set_new(add_object(level, text_of("spec")), "nodeSelector",
                        labels_of(patch->selector));
    return merge;
}

/* ---- Where a merge would lose something ------------------------------------------------------ */

/* An entry that names no protocol may be taken for one of any. */
static bool has_repeated_key(const json_t *list, const char *key)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        for (size_t j = 0; j < i; j++) {
            const json_t *a = json_array_get(list, i), *b = json_array_get(list, j);
            const struct text one = tree_member(a, "protocol"), other = tree_member(b, "protocol");
            if (json_equal(json_object_get(a, key), json_object_get(b, key)) &&
                (!one.data || !other.data || text_equal(one, other)))
                return true;
        }
    }
    return false;
}

/* kustomize keeps one entry for each merge key, in every list of the object that it merges into. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static bool would_lose_entries(const json_t *holder)
{
    static const char *const merged_lists[][2] = {
        { "env", "name" },     { "ports", "containerPort" },   { "volumeMounts", "mountPath" },
        { "volumes", "name" }, { "imagePullSecrets", "name" }, { "hostAliases", "ip" },
    };
    static const char *const container_lists[] = { "containers", "initContainers" };

    bool would_lose = false;
    for (size_t i = 0; i < COUNT_OF(merged_lists); i++)
        would_lose |=
            has_repeated_key(json_object_get(holder, merged_lists[i][0]), merged_lists[i][1]);
    for (size_t i = 0; i < COUNT_OF(container_lists); i++) {
        const json_t *containers = json_object_get(holder, container_lists[i]);
        for (size_t j = 0; j < json_array_size(containers); j++)
            would_lose |= would_lose_entries(json_array_get(containers, j));
    }
    return would_lose;
}

static json_t *operations_of(const struct inventory *inventory, const struct patch *patch,
                             json_t *selector)
{
    struct buffer path = { 0 };
    for (struct text rest = pooled_text(inventory, patch->workload->pod_path); rest.len > 0;) {
        const struct text key = text_take_part(&rest, ".");
        buffer_printf(&path, "/%.*s", TEXT_ARGS(key));
    }
    json_t *labels = labels_of(patch->selector);
    json_object_update(labels, selector);
    json_t *operations = json_pack("[{ss ss+ so}]", "op", "add", "path", buffer_string(&path),
                                   "/spec/nodeSelector", "value", labels);
    buffer_free(&path);
    return operations;
}

static json_t *patch_of(const struct inventory *inventory, const struct patch *patch)
{
    json_t *spec = kept_spec(inventory, patch->workload);
    json_t *result = would_lose_entries(spec)
                         ? operations_of(inventory, patch, json_object_get(spec, "nodeSelector"))
                         : merge_of(inventory, patch);
    json_decref(spec);
    return result;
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
        put_member(&entries[i], "    patch: |", patch_of(inventory, &patches[i]));
    }
    qsort(entries, count, sizeof *entries, compare_entries);

    buffer_puts(out, count > 0 ? "patches:\n" : "patches: []\n");
    for (size_t i = 0; i < count; i++) {
        buffer_append(out, entries[i].data, entries[i].len);
        buffer_free(&entries[i]);
    }
    free(entries);
}
