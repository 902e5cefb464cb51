#include "lib/protocol/daemon_set.h"

#include "lib/protocol/affinity.h"

static struct span template_of(struct source *source, struct span object)
{
    return span_member(source, span_member(source, object, "spec"), "template");
}

void daemon_set_read(struct daemon_set *daemon_set, struct source *source, struct span object)
{
    *daemon_set = (struct daemon_set){ .template = template_of(source, object) };
    struct span metadata = span_member(source, object, "metadata");
    if (metadata.data) {
        struct scanner s;
        scan_start_at(&s, source, metadata);
        pod_metadata_read(&daemon_set->metadata, &s);
    }
    if (!daemon_set->template.data)
        source_fail(source, object.data, OSFILTER_ERROR_FIELD, "there is no spec.template");
}

/* A template that cannot be read has none, and is no fault of the request. */
static struct stored_pin stored_pin_of(struct source *source, struct span template)
{
    struct pod_spans pod;
    if (!template.data || !source_ok(source))
        return (struct stored_pin){ 0 };
    pod_spans_read_at(&pod, source, template);
    struct stored_pin stored = stored_pin_read(source, &pod);
    if (source_ok(source) || source->error.status == OSFILTER_ERROR_MEMORY)
        return stored;
    source_recover(source);
    return (struct stored_pin){ 0 };
}

/* ---- Against the old template ---------------------------------------------------------------- */

static void remove_record(json_t *template)
{
    json_t *metadata = json_object_get(template, "metadata");
    json_t *annotations = json_object_get(metadata, "annotations");
    json_object_del(annotations, ADDED_OS_ANNOTATION);
    json_object_del(annotations, REASON_ANNOTATION);
    json_object_del(annotations, EXCLUDED_ANNOTATION);
    json_object_del(annotations, ADDED_ARCH_ANNOTATION);
    remove_if_empty(metadata, "annotations");
    remove_if_empty(template, "metadata");
}

enum part {
    OS_SELECTOR = 1,
    ARCH_SELECTOR = 2,
    REQUIREMENTS = 4,
};

/* Returns the parts that were there. */
static unsigned remove_additions(json_t *template, struct stored_pin stored)
{
    json_t *spec = json_object_get(template, "spec");
    json_t *selector = json_object_get(spec, "nodeSelector");
    const struct additions recorded = recorded_additions(stored);
    unsigned parts = 0;
    if (recorded.pin.system && json_object_del(selector, OS_LABEL) == 0)
        parts |= OS_SELECTOR;
    if (recorded.selected && json_object_del(selector, ARCH_LABEL) == 0)
        parts |= ARCH_SELECTOR;
    if (affinity_remove_exclusions(spec, exclusions_in_terms(recorded)))
        parts |= REQUIREMENTS;

    /* Whether we made an empty parent or the user did makes no difference. */
    remove_if_empty(spec, "nodeSelector");
    remove_if_empty(json_object_get(spec, "affinity"), "nodeAffinity");
    remove_if_empty(spec, "affinity");
    remove_if_empty(template, "spec");
    return parts;
}

/* As it has once we add what the manifest has just dropped, and are called again. */
static bool has_new_record(struct stored_pin old, struct stored_pin new)
{
    const bool has_same_form = text_equal(new.added_arch, old.added_arch);
    return (new.added_os.data && !text_equal(new.added_os, old.added_os)) ||
           (new.excluded.data && !(text_equal(new.excluded, old.excluded) && has_same_form)) ||
           (new.added_arch.data && !has_same_form);
}

/* Takes what is ours out of both trees. */
static enum template_change compare_without_ours(json_t *old, struct stored_pin old_pin,
                                                 json_t *new, struct stored_pin new_pin)
{
    remove_record(old);
    remove_record(new);
    const bool has_same_record =
        !has_new_record(old_pin, new_pin) && !has_new_record(new_pin, old_pin);
    if (!has_new_record(old_pin, new_pin) && json_equal(old, new))
        return RECORD_CHANGED;

    /* The old record may name what an update dropped while we were away. */
    const unsigned lacked = ~remove_additions(old, old_pin);
    const unsigned recorded = remove_additions(new, new_pin);
    if (json_equal(old, new))
        return has_same_record && recorded & lacked ? RECORD_MADE_TRUE : OURS_CHANGED;

    /* The manifest may have come to say a part of what we added, and drop the rest. */
    struct stored_pin as_recorded = old_pin;
    as_recorded.selector = new_pin.selector;
    as_recorded.arch_selector = new_pin.arch_selector;
    const unsigned said = remove_additions(new, as_recorded);
    return !(said & lacked) && json_equal(old, new) ? OURS_CHANGED : AUTHORS_CHANGED;
}

/* Adds the template's images to a set. Returns whether that made it larger. */
static bool add_images(struct source *source, json_t *set, const json_t *template)
{
    static const char *const lists[] = { "containers", "initContainers", "volumes" };

    size_t size = json_object_size(set);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const json_t *list = json_object_get(json_object_get(template, "spec"), lists[i]);
        for (size_t j = 0; j < json_array_size(list); j++) {
            const json_t *image = json_object_get(json_array_get(list, j), "image");
            image = json_is_object(image) ? json_object_get(image, "reference") : image;
            if (json_is_string(image) &&
                json_object_set_nocheck(set, json_string_value(image), json_true()) != 0)
                source_fail_memory(source);
        }
    }
    return json_object_size(set) > size;
}

struct template_update daemon_set_compare(const struct daemon_set *daemon_set,
                                          struct source *source, struct span old_object)
{
    struct span new = daemon_set->template, old = template_of(source, old_object);
    struct template_update update = {
        .old = old,
        .change = span_equal(old, new) ? NOTHING_CHANGED : AUTHORS_CHANGED,
    };
    if (!old.data || update.change == NOTHING_CHANGED)
        return update;

    /* The API server writes equal templates alike; another sender need not. */
    json_t *old_tree = tree_read(source, old), *new_tree = tree_read(source, new);
    update.old_pin = stored_pin_of(source, old);
    if (json_equal(old_tree, new_tree)) {
        update.change = NOTHING_CHANGED;
    } else if (our_os_pin(update.old_pin).system || update.old_pin.excluded.data) {
        update.change =
            compare_without_ours(old_tree, update.old_pin, new_tree, stored_pin_of(source, new));
        json_t *images = json_object();
        add_images(source, images, old_tree);
        update.has_new_image = add_images(source, images, new_tree);
        json_decref(images);
    }
    json_decref(old_tree);
    json_decref(new_tree);
    return update;
}

/* ---- What the user's manifest has ------------------------------------------------------------ */

/* A manifest that cannot be read says nothing. One saved from the cluster has our record too. */
static struct applied applied_by_client(const struct daemon_set *daemon_set, struct source *source,
                                        struct additions ours)
{
    struct text manifest = span_member_string(source, daemon_set->metadata.annotations,
                                              "kubectl.kubernetes.io/last-applied-configuration");
    if (!manifest.data)
        return (struct applied){ 0 };

    struct source inner;
    source_open(&inner, manifest.data, manifest.len);
    struct span template = template_of(&inner, span_of_source(&inner));
    struct stored_pin stored = stored_pin_of(&inner, template);
    struct applied applied = { stored.selector.data && !our_os_pin(stored).system };
    if (ours.selected) {
        applied.exclusions = stored.arch_selector.data && !has_our_arch_selector(stored);
    } else if (template.data && !stored.excluded.data && !exclusions_are_empty(ours.exclusions)) {
        json_t *tree = tree_read(&inner, template);
        applied.exclusions =
            affinity_remove_exclusions(json_object_get(tree, "spec"), ours.exclusions);
        json_decref(tree);
    }
    if (source_close(&inner, NULL) == OSFILTER_ERROR_MEMORY)
        source_fail_memory(source);
    return applied;
}

/* Server-side apply replaces the selector and the terms whole, so nothing that such a request
 * brings in them is left over from us. */
static void add_managed(struct source *source, struct span fields, struct additions ours,
                        struct applied *applied)
{
    struct span spec, metadata;
    span_pick(source, span_member(source, span_member(source, fields, "f:spec"), "f:template"),
              (struct pick[]){ { "f:spec", &spec }, { "f:metadata", &metadata }, { 0 } });
    struct span annotations = span_member(source, metadata, "f:annotations");
    struct span affinity =
        span_member(source, span_member(source, spec, "f:affinity"), "f:nodeAffinity");
    const bool has_selector = span_member(source, spec, "f:nodeSelector").data;
    const bool has_terms = span_member(source, affinity, "f:" REQUIRED_AFFINITY).data;
    applied->os_selector |=
        has_selector && !span_member(source, annotations, "f:" ADDED_OS_ANNOTATION).data;
    applied->exclusions |= (ours.selected ? has_selector : has_terms) &&
                           !span_member(source, annotations, "f:" EXCLUDED_ANNOTATION).data;
}

struct applied daemon_set_applied(const struct daemon_set *daemon_set, struct source *source,
                                  struct text manager, struct additions ours)
{
    struct applied applied = applied_by_client(daemon_set, source, ours);
    struct scanner s;
    struct span entry;
    for (span_elements(&s, source, daemon_set->metadata.managed_fields);
         span_next_element(&s, &entry);)
        if (text_is(span_member_string(source, entry, "operation"), "Apply") &&
            text_equal(span_member_string(source, entry, "manager"), manager))
            add_managed(source, span_member(source, entry, "fieldsV1"), ours, &applied);
    return applied;
}
