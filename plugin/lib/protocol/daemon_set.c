#include "lib/protocol/daemon_set.h"

#include <jansson.h>

#include "lib/protocol/pin_patch.h"
#include "lib/rule/platform.h"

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
        daemon_set->managed_fields = span_member(source, metadata, "managedFields");
    }
    if (!daemon_set->template.data)
        source_fail(source, object.data, OSFILTER_ERROR_FIELD, "there is no spec.template");
}

bool daemon_set_had_template(const struct daemon_set *daemon_set, struct source *source,
                             struct span old_object)
{
    struct span new = daemon_set->template;
    struct span old = template_of(source, old_object);
    if (!old.data)
        return false;
    if (text_equal((struct text){ old.data, old.len }, (struct text){ new.data, new.len }))
        return true;

    /* The API server writes equal templates alike; another sender need not. */
    json_t *old_tree = json_loadb(old.data, old.len, JSON_ALLOW_NUL, NULL);
    json_t *new_tree = json_loadb(new.data, new.len, JSON_ALLOW_NUL, NULL);
    bool are_equal = json_equal(old_tree, new_tree);
    json_decref(old_tree);
    json_decref(new_tree);
    return are_equal;
}

bool daemon_set_applied_os_selector(const struct daemon_set *daemon_set, struct source *source)
{
    struct text manifest = span_member_string(source, daemon_set->metadata.annotations,
                                              "kubectl.kubernetes.io/last-applied-configuration");
    if (!manifest.data)
        return false;

    /* A manifest that cannot be read says nothing. One saved from the cluster has our pin. */
    struct source applied;
    struct pin pin = { 0 };
    source_open(&applied, manifest.data, manifest.len);
    struct span template = template_of(&applied, span_of_source(&applied));
    if (template.data) {
        struct pod_fields pod;
        pod_fields_read_span(&pod, &applied, template);
        pin = pin_read(&applied, &pod);
    }
    bool has_own = pin.selector.data && !pin_is_ours(pin);
    if (source_close(&applied, NULL) == OSFILTER_ERROR_MEMORY)
        source_fail_memory(source);
    return has_own;
}

/* As above, a manifest that has our record was saved from the cluster, pin and all. */
static bool has_own_selector(struct source *source, struct span fields)
{
    struct span spec, metadata;
    span_pick(source, span_member(source, span_member(source, fields, "f:spec"), "f:template"),
              (struct pick[]){ { "f:spec", &spec }, { "f:metadata", &metadata }, { 0 } });
    struct span annotations = span_member(source, metadata, "f:annotations");
    return span_member(source, spec, "f:nodeSelector").data &&
           !span_member(source, annotations, "f:" ADDED_OS_ANNOTATION).data;
}

bool daemon_set_selector_is_managed_by(const struct daemon_set *daemon_set, struct source *source,
                                       struct text manager)
{
    struct scanner s;
    struct span entry;
    for (span_elements(&s, source, daemon_set->managed_fields); span_next_element(&s, &entry);)
        if (text_is(span_member_string(source, entry, "operation"), "Apply") &&
            text_equal(span_member_string(source, entry, "manager"), manager) &&
            has_own_selector(source, span_member(source, entry, "fieldsV1")))
            return true;
    return false;
}
