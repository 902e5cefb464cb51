/* A patch that does not apply refuses the pod, whatever the webhook's failure policy. So a missing
 * map is added whole, and only what is there is removed. */
#include "lib/protocol/pin_patch.h"

#include <stdio.h>

#include "lib/protocol/affinity.h"

struct stored_pin stored_pin_read(struct source *source, const struct pod_spans *pod)
{
    struct span added_os, reason, excluded, added_arch, tolerated, os, arch;
    span_pick(source, pod->spec.node_selector, PICKS({ OS_LABEL, &os }, { ARCH_LABEL, &arch }));
    span_pick(source, pod->metadata.annotations,
              (struct pick[]){ { ADDED_OS_ANNOTATION, &added_os },
                               { REASON_ANNOTATION, &reason },
                               { EXCLUDED_ANNOTATION, &excluded },
                               { ADDED_ARCH_ANNOTATION, &added_arch },
                               { TOLERATED_ANNOTATION, &tolerated },
                               { 0 } });
    return (struct stored_pin){
        .selector = span_string(source, os),
        .added_os = span_string(source, added_os),
        .reason = span_string(source, reason),
        .excluded = span_string(source, excluded),
        .arch_selector = span_string(source, arch),
        .added_arch = span_string(source, added_arch),
        .tolerated = span_string(source, tolerated),
    };
}

struct additions recorded_additions(struct stored_pin stored)
{
    const struct os_pin pin = our_os_pin(stored);
    struct additions recorded = { pin.system ? pin : (struct os_pin){ 0 },
                                  exclusions_parse(stored.excluded) };
    if (has_our_arch_selector(stored))
        recorded.selected = architecture_named(stored.added_arch);
    else if (stored.added_arch.data)
        recorded.exclusions = (struct exclusions){ 0 };
    return recorded;
}

bool has_exclusions(struct source *source, const struct pod_spans *pod,
                    struct exclusions exclusions)
{
    if (exclusions_are_empty(exclusions))
        return false;
    json_t *spec = spec_with_affinity(source, pod->spec.affinity);
    const bool has_them = affinity_remove_exclusions(spec, exclusions);
    json_decref(spec);
    return has_them;
}

struct additions our_additions(struct source *source, struct stored_pin stored,
                               const struct pod_spans *pod)
{
    if (!stored.added_os.data && !stored.excluded.data && !stored.added_arch.data) /* saves time */
        return (struct additions){ 0 };
    struct additions ours = recorded_additions(stored);
    if (!ours.selected && !has_exclusions(source, pod, ours.exclusions))
        ours.exclusions = (struct exclusions){ 0 };
    return ours;
}

bool has_own_terms(struct source *source, const struct pod_spans *pod, struct exclusions ours)
{
    json_t *spec = spec_with_affinity(source, pod->spec.affinity);
    bool has_any = affinity_has_own_terms(spec, ours);
    json_decref(spec);
    return has_any;
}

struct patch {
    struct buffer *out;
    const char *root;
};

/* Writes all of an operation but its value and closing brace. `key` may be NULL. */
static void start_operation(struct patch patch, const char *op, const char *path, const char *key)
{
    struct buffer *out = patch.out;
    buffer_puts(out, out->len > 0 ? ",{\"op\":\"" : "[{\"op\":\"");
    buffer_puts(out, op);
    buffer_puts(out, "\",\"path\":\"");
    buffer_puts(out, patch.root);
    buffer_puts(out, path);
    if (key) {
        const char *slash = strchr(key, '/');
        buffer_putc(out, '/');
        buffer_append(out, key, (size_t)(slash - key));
        buffer_puts(out, "~1");
        buffer_puts(out, slash + 1);
    }
    buffer_puts(out, strcmp(op, "add") == 0 ? "\",\"value\":" : "\"");
}

/* One of the two maps that a pin lives in. */
struct map {
    const char *parent;
    const char *path;
    bool has_parent;
    bool exists;
};

static void ensure_parent(struct patch patch, struct map *map)
{
    if (!map->has_parent) {
        start_operation(patch, "add", map->parent, NULL);
        buffer_puts(patch.out, "{}}");
    }
    map->has_parent = true;
}

static void set_key(struct patch patch, struct map *map, const char *key, struct text found,
                    struct text wanted)
{
    if (found.data && wanted.data ? text_equal(found, wanted) : found.data == wanted.data)
        return;
    ensure_parent(patch, map);
    start_operation(patch, wanted.data ? "add" : "remove", map->path, map->exists ? key : NULL);
    if (!map->exists) {
        buffer_putc(patch.out, '{');
        buffer_put_quoted(patch.out, text_of(key));
        buffer_putc(patch.out, ':');
    }
    if (wanted.data)
        buffer_put_quoted(patch.out, wanted);
    buffer_puts(patch.out, map->exists ? "}" : "}}");
    map->exists = true;
}

static int append_dump(const char *data, size_t len, void *buffer)
{
    return buffer_append(buffer, data, len) ? 0 : -1;
}

/* A term has no name to address it by, so the affinity is written whole. */
static void edit_affinity(struct patch patch, struct map *in_spec, struct source *source,
                          struct span found, const struct pin_change *change)
{
    json_t *spec = spec_with_affinity(source, found), *before = spec_with_affinity(source, found);
    json_t *old_spec = spec_with_affinity(source, change->old_affinity);
    affinity_remove_exclusions(spec, change->removed);
    if (!affinity_restore_exclusions(spec, old_spec, change->restored) ||
        !affinity_add_exclusions(spec, change->added))
        source_fail_memory(source);

    if (source_ok(source) && !json_equal(before, spec)) {
        const json_t *after = json_object_get(spec, "affinity");
        ensure_parent(patch, in_spec);
        start_operation(patch, after ? "add" : "remove", "/spec/affinity", NULL);
        if (after && json_dump_callback(after, append_dump, patch.out, JSON_COMPACT) != 0)
            source_fail_memory(source);
        buffer_putc(patch.out, '}');
    }
    json_decref(old_spec);
    json_decref(before);
    json_decref(spec);
}

/* A toleration has no name either, but the list may be long, so ours are addressed by their places. */
static void edit_tolerations(struct patch patch, struct map *in_spec, bool has_list,
                             const struct pin_change *change)
{
    for (unsigned left = change->tolerations_removed; left; left &= left - 1) {
        const size_t *places = change->tolerations->places, place = places[__builtin_ctz(left)];
        size_t gone_before = 0;
        for (unsigned gone = change->tolerations_removed ^ left; gone; gone &= gone - 1)
            gone_before += places[__builtin_ctz(gone)] < place;
        char path[sizeof "/spec/tolerations/18446744073709551615"];
        snprintf(path, sizeof path, "/spec/tolerations/%zu", place - gone_before);
        start_operation(patch, "remove", path, NULL);
        buffer_putc(patch.out, '}');
    }
    for (unsigned left = change->tolerations_added; left; left &= left - 1, has_list = true) {
        ensure_parent(patch, in_spec);
        start_operation(patch, "add", has_list ? "/spec/tolerations/-" : "/spec/tolerations", NULL);
        buffer_puts(patch.out, has_list ? "" : "[");
        toleration_write(patch.out, (architecture_set)left);
        buffer_puts(patch.out, has_list ? "}" : "]}");
    }
}

void pin_patch_write(struct source *source, const struct pod_spans *pod, const char *root,
                     const struct pin_change *change, struct buffer *out)
{
    const struct patch patch = { out, root };
    const struct stored_pin found = change->found, wanted = change->wanted;
    struct map selector = { "/spec", "/spec/nodeSelector", pod->spec.is_present,
                            pod->spec.node_selector.data != NULL };
    struct map annotations = { "/metadata", "/metadata/annotations", pod->metadata.is_present,
                               pod->metadata.annotations.data != NULL };
    set_key(patch, &selector, OS_LABEL, found.selector, wanted.selector);
    set_key(patch, &annotations, ADDED_OS_ANNOTATION, found.added_os, wanted.added_os);
    set_key(patch, &annotations, REASON_ANNOTATION, found.reason, wanted.reason);
    set_key(patch, &annotations, EXCLUDED_ANNOTATION, found.excluded, wanted.excluded);
    set_key(patch, &selector, ARCH_LABEL, found.arch_selector, wanted.arch_selector);
    set_key(patch, &annotations, ADDED_ARCH_ANNOTATION, found.added_arch, wanted.added_arch);
    set_key(patch, &annotations, TOLERATED_ANNOTATION, found.tolerated, wanted.tolerated);
    edit_tolerations(patch, &selector, pod->spec.tolerations.data != NULL, change);

    const bool moves_exclusions =
        !exclusions_are_empty(exclusions_union(change->removed, change->added));
    if ((moves_exclusions && pod->spec.affinity.data) || !exclusions_are_empty(change->restored)) {
        edit_affinity(patch, &selector, source, pod->spec.affinity, change);
    } else if (moves_exclusions) {
        ensure_parent(patch, &selector);
        start_operation(patch, "add", "/spec/affinity", NULL);
        affinity_write(out, change->added);
        buffer_putc(out, '}');
    }
    buffer_puts(out, out->len > 0 ? "]" : "");
}
