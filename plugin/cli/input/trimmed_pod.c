#include "cli/input/trimmed_pod.h"

#include "cli/input/objects.h"
#include "common/labels.h"

/* A list of them ends with `{ 0 }`, and applies to an object or to each of a list's. */
struct field {
    struct text key;
    const struct field *within; /* NULL keeps all of it */
    enum binding {
        BINDS_NO_POD,
        BINDS_ANY_POD,        /* to a node */
        BINDS_DAEMON_SET_POD, /* in any other, its author wrote it */
    } binding;
    bool is_required; /* an element that lacks it is left out */
};

#define KEY(string)                \
    {                              \
        string, sizeof(string) - 1 \
    }
#define FIELDS(...) ((const struct field[]){ __VA_ARGS__, { { 0 } } })

/* These must cover osfilter_pod_fields. */

/* clang-format off */
static const struct field metadata_fields[] = {
    { KEY("labels"), FIELDS({ KEY(OS_LABEL) }, { KEY(SKIP_LABEL) }) },
    { KEY("annotations"), FIELDS({ KEY(MIRROR_ANNOTATION) }, { KEY(ADDED_OS_ANNOTATION) },
                                 { KEY(EXCLUDED_ANNOTATION) }, { KEY(ADDED_ARCH_ANNOTATION) }) },
    { KEY("ownerReferences"), FIELDS({ KEY("kind") }) },
    { { 0 } },
};

static const struct field container_fields[] = {
    { KEY("name") },
    { KEY("image") },
    { KEY("imagePullPolicy") },
    { KEY("command") },
    { KEY("securityContext"), FIELDS({ KEY("windowsOptions") }) },
    { { 0 } },
};

static const struct field term_fields[] = {
    { KEY("matchExpressions") },
    { KEY("matchFields"), FIELDS({ KEY("key") }, { KEY("operator") },
                                 { KEY("values"), .binding = BINDS_DAEMON_SET_POD }) },
    { { 0 } },
};

static const struct field node_affinity_fields[] = {
    { KEY(REQUIRED_AFFINITY), FIELDS({ KEY("nodeSelectorTerms"), term_fields }) },
    { KEY("preferredDuringSchedulingIgnoredDuringExecution") },
    { { 0 } },
};

static const struct field spec_fields[] = {
    { KEY("nodeName"), .binding = BINDS_ANY_POD },
    { KEY("os") },
    { KEY("nodeSelector") },
    { KEY("affinity"), FIELDS({ KEY("nodeAffinity"), node_affinity_fields }) },
    { KEY("tolerations") },
    { KEY("runtimeClassName") },
    { KEY("resources") },
    { KEY("securityContext"), FIELDS({ KEY("sysctls") }, { KEY("windowsOptions") }) },
    { KEY("containers"), container_fields },
    { KEY("initContainers"), container_fields },
    { KEY("volumes"), FIELDS({ KEY("name") }, { KEY("image"), .is_required = true }) },
    /* By these it tells a workload from a pod. */
    { KEY("template") },
    { KEY("jobTemplate") },
    { { 0 } },
};

static const struct field pod_fields[] = {
    { KEY("metadata"), metadata_fields },
    { KEY("spec"), spec_fields },
    { { 0 } },
};
/* clang-format on */

static const struct field *find_field(const struct field *fields, struct text key)
{
    for (; fields->key.data; fields++)
        if (text_equal(fields->key, key))
            return fields;
    return NULL;
}

struct trimming {
    struct buffer *out;
    struct scanner *scanner;
    struct source *source;
    struct span pod;
    bool is_bound;
};

static bool is_daemon_set_pod(struct source *source, struct span pod)
{
    const struct span owners =
        member_if_object(source, member_if_object(source, pod, "metadata"), "ownerReferences");
    if (!owners.data || owners.data[0] != '[')
        return false;
    struct scanner s;
    struct span owner;
    for (span_elements(&s, source, owners); span_next_element(&s, &owner);)
        if (text_is(span_json(member_if_object(source, owner, "kind")), "\"DaemonSet\""))
            return true;
    return false;
}

static bool is_kept(const struct trimming *t, const struct field *field)
{
    if (field->binding == BINDS_NO_POD || t->is_bound)
        return true;
    return field->binding == BINDS_DAEMON_SET_POD && !is_daemon_set_pod(t->source, t->pod);
}

static bool put_value(const struct trimming *t, const struct field *fields);

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static bool put_object(const struct trimming *t, const struct field *fields)
{
    struct buffer *out = t->out;
    struct scanner *s = t->scanner;
    bool is_complete = true;
    for (const struct field *field = fields; field->key.data; field++)
        is_complete &= !field->is_required;

    struct text key;
    buffer_putc(out, '{');
    for (scan_object(s); scan_member(s, &key);) {
        const struct field *field = find_field(fields, key);
        if (!field || !is_kept(t, field)) {
            scan_skip(s);
            continue;
        }
        is_complete |= field->is_required;
        buffer_put_separator(out);
        buffer_putc(out, '"');
        buffer_append(out, key.data, key.len);
        buffer_puts(out, "\":");
        put_value(t, field->within);
    }
    buffer_putc(out, '}');
    return is_complete;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static void put_list(const struct trimming *t, const struct field *fields)
{
    struct buffer *out = t->out;
    struct scanner *s = t->scanner;
    buffer_putc(out, '[');
    for (scan_array(s); scan_element(s);) {
        const size_t len_before = out->len;
        buffer_put_separator(out);
        if (!put_value(t, fields))
            out->len = len_before;
    }
    buffer_putc(out, ']');
}

/* False if it lacks a required field. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static bool put_value(const struct trimming *t, const struct field *fields)
{
    struct buffer *out = t->out;
    struct scanner *s = t->scanner;
    if (fields && scan_peek(s) == '{')
        return put_object(t, fields);
    if (fields && scan_peek(s) == '[') {
        put_list(t, fields);
        return true;
    }
    const char *start = scan_position(s);
    scan_skip(s);
    const struct span value = scan_span_since(s, start);
    buffer_append(out, value.data, value.len);
    return true;
}

void put_trimmed_pod(struct buffer *out, struct source *source, struct span pod, bool is_bound)
{
    struct scanner s;
    scan_start_at(&s, source, pod);
    put_value(&(struct trimming){ out, &s, source, pod, is_bound }, pod_fields);
}
