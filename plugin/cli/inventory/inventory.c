#include "cli/inventory/inventory.h"

#include <stdlib.h>

#include "cli/inventory/kept_assessments.h"

void inventory_free(struct inventory *inventory)
{
    walk_free(&inventory->walk);
    free(inventory->files);
    buffer_free(&inventory->workloads);
    buffer_free(&inventory->remarks);
    assessments_free(&inventory->assessments, inventory->lib);
    buffer_free(&inventory->pool);
    if (inventory->nodes)
        inventory->lib->nodes_free(inventory->nodes);
    json_decref(inventory->namespaces);
    json_decref(inventory->pod_makers);
    json_decref(inventory->read_kinds);
    json_decref(inventory->other_kinds);
    json_decref(inventory->runtime_classes);
}

struct file_workloads next_file(const struct inventory *inventory, size_t *index)
{
    struct workload *first = workload_at(inventory, *index), *end = first;
    for (; *index < workload_count(inventory) && end->file == first->file; ++*index)
        end++;
    return (struct file_workloads){ first, end };
}

json_t *kept_spec(const struct inventory *inventory, const struct workload *workload)
{
    const struct text json = pooled_text(inventory, workload->pod);
    json_t *pod = json_loadb(json.data, json.len, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    json_t *spec = json_incref(json_object_get(pod, "spec"));
    json_decref(pod);
    return spec;
}

struct pooled pool_add(struct inventory *inventory, struct text text)
{
    size_t start = inventory->pool.len;
    buffer_append(&inventory->pool, text.data, text.len);
    return pooled_since(inventory, start);
}

struct pooled pool_printf(struct inventory *inventory, const char *format, ...)
{
    size_t start = inventory->pool.len;
    va_list args;
    va_start(args, format);
    buffer_vprintf(&inventory->pool, format, args);
    va_end(args);
    return pooled_since(inventory, start);
}

struct text take_listed(struct text *list)
{
    const struct text item = { list->data, strnlen(list->data, list->len) };
    const size_t taken = item.len + (item.len < list->len);
    *list = (struct text){ list->data + taken, list->len - taken };
    return item;
}

void remark(struct inventory *inventory, const osfilter_rule *rule, const char *format, ...)
{
    size_t start = inventory->pool.len;
    va_list args;
    va_start(args, format);
    buffer_vprintf(&inventory->pool, format, args);
    va_end(args);
    struct remark made = { rule, pooled_since(inventory, start) };
    buffer_append(&inventory->remarks, &made, sizeof made);
}

void list_skipped(const struct inventory *inventory, struct skipped out[SKIPPED_KINDS])
{
    const struct walk *walk = &inventory->walk;
    const struct skipped all[SKIPPED_KINDS] = {
        { "other_objects", inventory->other_objects, "other object", "other objects",
          inventory->read_objects },
        { "owned", inventory->owned, "object shown at its owner", "objects shown at their owners" },
        { "helm_templates", inventory->templates, "Helm template", "Helm templates" },
        { "patches", inventory->patches, "patch", "patches" },
        { "excluded", walk->excluded, "excluded path", "excluded paths" },
        { "unvisited", walk->unvisited, "hidden, linked or node_modules path",
          "hidden, linked or node_modules paths" },
        { "other_files", walk->foreign, "file of another format", "files of other formats" },
        { "unreadable", walk->unreadable, "unreadable file", "unreadable files" },
    };
    memcpy(out, all, sizeof all);
}
