#include "lib/daemon_set.h"

#include <jansson.h>

#include "lib/pin.h"
#include "lib/platform.h"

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
