#include "cli/input/object_names.h"

#include "common/labels.h"

static bool has_suffix(struct text text, struct text suffix)
{
    return text.len >= suffix.len &&
           text_equal((struct text){ text.data + text.len - suffix.len, suffix.len }, suffix);
}

/* A Deployment or Rollout names a ReplicaSet after itself and the hash that labels the pods. */
static void name_owner(struct object_names *names, const char *kind, struct text hash)
{
    struct text name = names->controller.name;
    if (text_is(names->owner.kind, "ReplicaSet") && hash.len > 0 && name.len > hash.len + 1 &&
        has_suffix(name, hash) && name.data[name.len - hash.len - 1] == '-') {
        names->owner = (struct typed_name){ text_of(kind), { name.data, name.len - hash.len - 1 } };
        names->revision = hash;
    }
}

static struct typed_name read_controller(struct source *source, struct span references)
{
    struct typed_name controller = { 0 };
    struct scanner s;
    struct span reference, kind, name, is_controller;
    for (span_elements(&s, source, references); span_next_element(&s, &reference);) {
        span_pick(
            source, reference,
            (struct pick[]){
                { "kind", &kind }, { "name", &name }, { "controller", &is_controller }, { 0 } });
        if (!controller.kind.data || span_is_true(source, is_controller))
            controller =
                (struct typed_name){ span_string(source, kind), span_string(source, name) };
    }
    return controller;
}

/* Anything but a string is absent: the library judges the labels that decide a verdict. */
static struct text label_text(struct source *source, struct span value)
{
    return value.data && value.data[0] == '"' ? span_string(source, value) : (struct text){ 0 };
}

struct object_names read_object_names(const struct object *object)
{
    struct source *source = object->source;
    struct span namespace, name, labels, annotations, references;
    struct span deployment_hash, rollout_hash, hash, skip;
    span_pick(source, object->metadata,
              PICKS({ "namespace", &namespace }, { "name", &name },
                    { "labels", &labels,
                      PICKS({ "pod-template-hash", &deployment_hash },
                            { "rollouts-pod-template-hash", &rollout_hash },
                            { "controller-revision-hash", &hash }, { SKIP_LABEL, &skip }) },
                    { "annotations", &annotations }, { "ownerReferences", &references }));
    struct object_names names = {
        .namespace = span_string(source, namespace),
        .name = span_string(source, name),
        .controller = read_controller(source, references),
        .revision = label_text(source, hash),
        .annotations = annotations,
        .has_skip_label = skip.data != NULL,
    };
    names.owner = names.controller;
    name_owner(&names, "Deployment", label_text(source, deployment_hash));
    name_owner(&names, "Rollout", label_text(source, rollout_hash));
    return names;
}

/* Takes what follows the last slash off `path`, which is absent once nothing is left. */
static struct text take_last(struct text *path)
{
    struct text whole = *path;
    const char *slash = whole.data ? memrchr(whole.data, '/', whole.len) : NULL;
    *path = slash ? (struct text){ whole.data, (size_t)(slash - whole.data) } : (struct text){ 0 };
    return slash ? (struct text){ slash + 1, whole.len - path->len - 1 } : whole;
}

/* A manifest may leave its namespace out. */
static bool means_namespace(struct text typed, struct text namespace)
{
    return !typed.data || text_equal(typed, namespace.len > 0 ? namespace : text_of("default"));
}

bool is_short_name_of(struct text typed, struct text kind)
{
    static const struct {
        const char *kind;
        const char *short_name;
    } short_names[] = {
        { "Pod", "po" },          { "Deployment", "deploy" }, { "ReplicaSet", "rs" },
        { "StatefulSet", "sts" }, { "DaemonSet", "ds" },      { "ReplicationController", "rc" },
        { "CronJob", "cj" },      { "Rollout", "ro" },
    };

    for (size_t i = 0; i < COUNT_OF(short_names); i++)
        if (text_is(kind, short_names[i].kind) && text_is(typed, short_names[i].short_name))
            return true;
    return false;
}

static bool means_kind(struct text typed, struct text kind)
{
    const struct text name = text_take_part(&typed, ".");
    const bool is_plural = name.len == kind.len + 1 && name.data[kind.len] == 's';
    return is_short_name_of(name, kind) ||
           text_equal_any_case((struct text){ name.data, name.len - is_plural }, kind);
}

bool means_name(const char *typed, struct text namespace, struct text name)
{
    struct text rest = text_of(typed);
    return text_equal(take_last(&rest), name) && means_namespace(rest, namespace);
}

bool means_typed_name(const char *typed, struct text namespace, struct typed_name object)
{
    struct text rest = text_of(typed);
    return text_equal(take_last(&rest), object.name) && rest.len > 0 && object.kind.len > 0 &&
           means_kind(take_last(&rest), object.kind) && means_namespace(rest, namespace);
}
