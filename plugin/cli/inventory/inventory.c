#include "cli/inventory/inventory.h"

#include <stdlib.h>

#include "cli/inventory/kept_assessments.h"
#include "cli/render/choose.h"

void inventory_free(struct inventory *inventory)
{
    for (struct manifest_file *file = inventory->files; file && file->input; file++)
        buffer_free(&file->sources);
    free(inventory->files);
    for (size_t i = 0; i < BUFFER_COUNT(&inventory->other_files, void *); i++) {
        struct other_file *other = BUFFER_ITEMS(&inventory->other_files, struct other_file *)[i];
        buffer_free(&other->file.sources);
        free(other->input.path);
        free(other->input.real_path);
        free(other);
    }
    buffer_free(&inventory->other_files);
    json_decref(inventory->other_file_indexes);
    walk_free(&inventory->walk);
    renders_free(&inventory->renders);
    buffer_free(&inventory->unrendered);
    buffer_free(&inventory->check_flags);
    buffer_free(&inventory->pin_flags);
    buffer_free(&inventory->workloads);
    buffer_free(&inventory->remarks);
    assessments_free(&inventory->assessments, inventory->lib);
    buffer_free(&inventory->pool);
    buffer_free(&inventory->last_pod.json);
    buffer_free(&inventory->last_pod.owner);
    if (inventory->nodes)
        inventory->lib->nodes_free(inventory->nodes);
    json_decref(inventory->namespaces);
    json_decref(inventory->patched_folders);
    json_decref(inventory->pod_makers);
    json_decref(inventory->read_kinds);
    json_decref(inventory->other_kinds);
    json_decref(inventory->runtime_classes);
}

static struct file_workloads next_alike(const struct inventory *inventory, size_t *index,
                                        bool (*are_alike)(const struct workload *,
                                                          const struct workload *))
{
    struct workload *first = workload_at(inventory, *index), *end = first + 1;
    for (++*index; *index < workload_count(inventory) && are_alike(first, end); ++*index)
        end++;
    return (struct file_workloads){ first, end };
}

static bool share_file(const struct workload *a, const struct workload *b)
{
    return a->file == b->file;
}

static bool share_site(const struct workload *a, const struct workload *b)
{
    const struct site one = site_of(a), other = site_of(b);
    return a->file == b->file && one.document > 0 && one.document == other.document &&
           one.spec_offset == other.spec_offset;
}

static bool share_source(const struct workload *a, const struct workload *b)
{
    return a->source && a->source == b->source;
}

struct file_workloads next_file(const struct inventory *inventory, size_t *index)
{
    return next_alike(inventory, index, share_file);
}

struct file_workloads next_site(const struct inventory *inventory, size_t *index)
{
    return next_alike(inventory, index, share_site);
}

struct file_workloads next_source(const struct inventory *inventory, size_t *index)
{
    return next_alike(inventory, index, share_source);
}

void drop_witnesses(struct inventory *inventory)
{
    size_t kept = 0;
    for (size_t i = 0; i < workload_count(inventory); i++)
        if (!workload_at(inventory, i)->is_witness)
            *workload_at(inventory, kept++) = *workload_at(inventory, i);
    inventory->workloads.len = kept * sizeof(struct workload);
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
        { "unreadable", walk->unreadable, "file or folder that cannot be read or built",
          "files or folders that cannot be read or built" },
    };
    memcpy(out, all, sizeof all);
}
