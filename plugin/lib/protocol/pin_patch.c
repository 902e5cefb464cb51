/* A patch that does not apply refuses the pod, whatever the webhook's failure policy. So a missing
 * map is added whole, and only what is there is removed. */
#include "lib/protocol/pin_patch.h"

#include <jansson.h>

#include "lib/rule/platform.h"

struct pin pin_read(struct source *source, const struct pod_fields *pod)
{
    struct span added_os, reason;
    span_pick(source, pod->metadata.annotations,
              (struct pick[]){
                  { ADDED_OS_ANNOTATION, &added_os }, { REASON_ANNOTATION, &reason }, { 0 } });
    return (struct pin){
        .selector = span_member_string(source, pod->spec.node_selector, OS_LABEL),
        .added_os = span_string(source, added_os),
        .reason = span_string(source, reason),
    };
}

struct patch {
    json_t *operations;
    const char *root;
    bool failed;
};

/* One of the two maps that a pin lives in. */
struct map {
    const char *parent;
    const char *name;
    bool has_parent;
    bool exists;
};

/* Takes over `value`. */
static void add(struct patch *patch, const char *parent, const char *path, json_t *value)
{
    patch->failed |= json_array_append_new(patch->operations, json_pack("{ss ss++ so}", "op", "add",
                                                                        "path", patch->root, parent,
                                                                        path, "value", value)) != 0;
}

static void set_key(struct patch *patch, struct map *map, const char *key, struct text found,
                    struct text wanted)
{
    if (found.data && wanted.data ? text_equal(found, wanted) : found.data == wanted.data)
        return;

    char path[sizeof "/nodeSelector/" + 2 * sizeof ADDED_OS_ANNOTATION];
    const char *slash = strchr(key, '/');
    snprintf(path, sizeof path, "%s/%.*s~1%s", map->name, (int)(slash - key), key, slash + 1);

    if (!wanted.data) {
        patch->failed |= json_array_append_new(patch->operations,
                                               json_pack("{ss ss++}", "op", "remove", "path",
                                                         patch->root, map->parent, path)) != 0;
        return;
    }
    if (!map->has_parent)
        add(patch, map->parent, "", json_object());
    if (map->exists)
        add(patch, map->parent, path, json_stringn(wanted.data, wanted.len));
    else
        add(patch, map->parent, map->name, json_pack("{ss%}", key, wanted.data, wanted.len));
    map->has_parent = map->exists = true;
}

static int append_dump(const char *data, size_t len, void *buffer)
{
    return buffer_append(buffer, data, len) ? 0 : -1;
}

void pin_write_patch(const struct pod_fields *pod, const char *root, struct pin found,
                     struct pin wanted, struct buffer *out)
{
    struct map selector = { "/spec", "/nodeSelector", pod->spec.is_present,
                            pod->spec.node_selector.data != NULL };
    struct map annotations = { "/metadata", "/annotations", pod->metadata.is_present,
                               pod->metadata.annotations.data != NULL };
    struct patch patch = { .operations = json_array(), .root = root };
    set_key(&patch, &selector, OS_LABEL, found.selector, wanted.selector);
    set_key(&patch, &annotations, ADDED_OS_ANNOTATION, found.added_os, wanted.added_os);
    set_key(&patch, &annotations, REASON_ANNOTATION, found.reason, wanted.reason);

    if (json_array_size(patch.operations) > 0)
        patch.failed |= json_dump_callback(patch.operations, append_dump, out, JSON_COMPACT) != 0;
    out->failed |= patch.failed;
    json_decref(patch.operations);
}
