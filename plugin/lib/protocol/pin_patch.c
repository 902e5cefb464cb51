/* A patch that does not apply refuses the pod, whatever the webhook's failure policy. So a missing
 * map is added whole, and only what is there is removed. */
#include "lib/protocol/pin_patch.h"

#include "lib/protocol/affinity.h"

struct stored_pin stored_pin_read(struct source *source, const struct pod_spans *pod)
{
    struct span added_os, reason, excluded;
    span_pick(source, pod->metadata.annotations,
              (struct pick[]){ { ADDED_OS_ANNOTATION, &added_os },
                               { REASON_ANNOTATION, &reason },
                               { EXCLUDED_ANNOTATION, &excluded },
                               { 0 } });
    return (struct stored_pin){
        .selector = span_member_string(source, pod->spec.node_selector, OS_LABEL),
        .added_os = span_string(source, added_os),
        .reason = span_string(source, reason),
        .excluded = span_string(source, excluded),
    };
}

static json_t *spec_with_affinity(struct span affinity)
{
    return json_pack("{so*}", "affinity",
                     affinity.data ? json_loadb(affinity.data, affinity.len, JSON_ALLOW_NUL, NULL)
                                   : NULL);
}

struct exclusions our_exclusions(struct stored_pin stored, const struct pod_spans *pod)
{
    if (!stored.excluded.data)
        return (struct exclusions){ 0 };
    const struct exclusions recorded = exclusions_parse(stored.excluded);
    json_t *spec = spec_with_affinity(pod->spec.affinity);
    bool are_there = affinity_remove_exclusions(spec, recorded);
    json_decref(spec);
    return are_there ? recorded : (struct exclusions){ 0 };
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

static void remove_at(struct patch *patch, const char *parent, const char *path)
{
    patch->failed |=
        json_array_append_new(patch->operations, json_pack("{ss ss++}", "op", "remove", "path",
                                                           patch->root, parent, path)) != 0;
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
        remove_at(patch, map->parent, path);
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

/* A term has no name to address it by, so the affinity is written whole. */
static void set_affinity(struct patch *patch, struct source *source, struct span found,
                         const struct pin_change *change)
{
    json_t *spec = spec_with_affinity(found);
    json_t *old = json_deep_copy(json_object_get(spec, "affinity"));
    if (found.data && !old)
        source_fail(source, found.data, OSFILTER_ERROR_FIELD, "it cannot be rewritten");
    affinity_remove_exclusions(spec, change->removed);
    patch->failed |= !affinity_add_exclusions(spec, change->added);

    json_t *new = json_object_get(spec, "affinity");
    if (new && !json_equal(old, new))
        add(patch, "/spec", "/affinity", json_incref(new));
    else if (!new &&old)
        remove_at(patch, "/spec", "/affinity");
    json_decref(spec);
    json_decref(old);
}

static int append_dump(const char *data, size_t len, void *buffer)
{
    return buffer_append(buffer, data, len) ? 0 : -1;
}

void pin_patch_write(struct source *source, const struct pod_spans *pod, const char *root,
                     const struct pin_change *change, struct buffer *out)
{
    const struct stored_pin found = change->found, wanted = change->wanted;
    struct map selector = { "/spec", "/nodeSelector", pod->spec.is_present,
                            pod->spec.node_selector.data != NULL };
    struct map annotations = { "/metadata", "/annotations", pod->metadata.is_present,
                               pod->metadata.annotations.data != NULL };
    struct patch patch = { .operations = json_array(), .root = root };
    set_key(&patch, &selector, OS_LABEL, found.selector, wanted.selector);
    set_key(&patch, &annotations, ADDED_OS_ANNOTATION, found.added_os, wanted.added_os);
    set_key(&patch, &annotations, REASON_ANNOTATION, found.reason, wanted.reason);
    set_key(&patch, &annotations, EXCLUDED_ANNOTATION, found.excluded, wanted.excluded);
    if (!exclusions_are_empty(exclusions_union(change->removed, change->added)))
        set_affinity(&patch, source, pod->spec.affinity, change);

    if (json_array_size(patch.operations) > 0)
        patch.failed |= json_dump_callback(patch.operations, append_dump, out, JSON_COMPACT) != 0;
    out->failed |= patch.failed;
    json_decref(patch.operations);
}
