#include "cli/inventory/sources.h"

#include <stdlib.h>

#include "cli/input/pin_comment.h"
#include "cli/input/reader.h"
#include "cli/input/workload.h"
#include "cli/inventory/pod_parts.h"
#include "cli/util/tree.h"

struct manifest_file *file_at_path(struct inventory *inventory, const char *real_path)
{
    const size_t given = BUFFER_COUNT(&inventory->walk.files, struct input_file);
    const json_t *index = json_object_get(inventory->walk.seen, real_path);
    if (index)
        return &inventory->files[json_integer_value(index)];
    if ((index = json_object_get(inventory->other_file_indexes, real_path)))
        return &BUFFER_ITEMS(&inventory->other_files,
                             struct other_file *)[json_integer_value(index)]
                    ->file;

    const size_t count = BUFFER_COUNT(&inventory->other_files, void *);
    struct other_file *other = calloc(1, sizeof *other);
    if (!other || !buffer_append(&inventory->other_files, &other, sizeof(void *))) {
        free(other);
        return NULL;
    }
    struct buffer path = { 0 };
    put_relative_path(&path, real_path);
    other->input = (struct input_file){ strdup(buffer_string(&path)), strdup(real_path) };
    buffer_free(&path);
    other->file = (struct manifest_file){
        &other->input, given + count,
        .why_no_fix = "it is excluded, hidden, or not among the paths that were given"
    };
    return other->input.path && other->input.real_path &&
                   tree_set(inventory->other_file_indexes, text_of(real_path),
                            json_integer((json_int_t)count))
               ? &other->file
               : NULL;
}

struct source_reading {
    struct inventory *inventory;
    struct manifest_file *file;
};

/* It is not judged: an overlay may supply what it lacks, or replace what is wrong. */
static bool add_source(const struct object *object, void *context)
{
    const struct source_reading *r = context;
    struct inventory *inventory = r->inventory;
    struct source *source = object->source;
    struct source_object found = {
        pool_add(inventory, object->kind),
        pool_add(inventory, span_member_string(source, object->metadata, "name")),
        pool_add(inventory, span_member_string(source, object->metadata, "namespace")),
        document_line(object->document, object->whole.data),
    };
    struct workload scratch = { 0 };
    struct pod_parts pod = { inventory, &scratch, object, source, "" };
    const struct span json = workload_pod(object);
    if (json.data) {
        const size_t remarks = inventory->remarks.len;
        pod_parts_read(&pod, json);
        check_selectors(&pod);
        check_stray_fields(&pod);
        inventory->remarks.len = remarks;
    }
    found.site = (struct site){ object->document->number,
                                document_offset(object->document,
                                                (pod.spec.data ? pod.spec : object->whole).data) };
    found.obstacle = !object->document->is_yaml    ? JSON_OBSTACLE
                     : scratch.has_ineffective_key ? INEFFECTIVE_KEY_OBSTACLE
                     : !pod.spec.data || !source_ok(source)
                         ? "its pod is not whole until an overlay has patched it"
                         : NULL;
    for (size_t key = 0; key < SELECTOR_KEYS; key++)
        if (span_member_string(source, pod.node_selector, selector_keys[key]).len > 0)
            found.selector_keys |= 1U << key;
    found.marked_pin =
        pool_add(inventory, marked_pin_in(object->document, source, pod.node_selector));
    source_recover(source);
    buffer_append(&r->file->sources, &found, sizeof found);
    return true;
}

static void read_sources(struct inventory *inventory, struct manifest_file *file)
{
    struct reader reader;
    for (reader_open(&reader, file->input->real_path); reader_next(&reader);)
        visit_objects(&reader.document, add_source, &(struct source_reading){ inventory, file });
    if (!reader_close_quietly(&reader))
        file->why_no_fix = PARTLY_UNREADABLE_OBSTACLE;
    file->has_read_sources = true;
}

const struct source_object *find_source(struct inventory *inventory, struct manifest_file *file,
                                        const struct object *built)
{
    if (!file->has_read_sources)
        read_sources(inventory, file);
    const struct text name = span_member_string(built->source, built->metadata, "name"),
                      namespace = span_member_string(built->source, built->metadata, "namespace");
    const struct source_object *all = BUFFER_ITEMS(&file->sources, struct source_object),
                               *best = NULL;
    size_t best_score = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&file->sources, struct source_object); i++) {
        if (!text_equal(pooled_text(inventory, all[i].kind), built->kind))
            continue;
        /* An overlay may put a prefix and a suffix on a name, or replace it. */
        const struct text part = pooled_text(inventory, all[i].name);
        const bool is_in_name = name.data && memmem(name.data, name.len, part.data, part.len);
        const size_t score =
            1 + (is_in_name ? 2 * part.len +
                                  text_equal(pooled_text(inventory, all[i].namespace), namespace)
                            : 0);
        if (score >= best_score)
            best = score > best_score ? &all[i] : NULL;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}
