#include "cli/nodes/gardener.h"

#include "cli/nodes/os_image.h"
#include "cli/util/timestamp.h"

void gardener_open(struct gardener *gardener, time_t now)
{
    *gardener =
        (struct gardener){ now, json_object(), json_object(), json_object(), json_object() };
}

void gardener_close(struct gardener *gardener)
{
    json_decref(gardener->machines);
    json_decref(gardener->machines_by_node);
    json_decref(gardener->classes);
    json_decref(gardener->versions);
}

/* ---- Reading --------------------------------------------------------------------------------- */

static json_t *class_key(const struct object *object, struct text name)
{
    struct text namespace = span_member_string(object->source, object->metadata, "namespace");
    return json_sprintf("%.*s/%.*s", TEXT_ARGS(namespace), TEXT_ARGS(name));
}

static void read_machine(struct gardener *gardener, const struct object *object, struct text name,
                         struct span labels)
{
    struct source *source = object->source;
    struct text class =
        span_member_string(source, span_member(source, object->spec, "class"), "name");
    if (class.len == 0) /* Cluster API has a Machine too. */
        return;
    json_t *machine =
        json_pack("{so so}", "name", tree_string(name), "class", class_key(object, class));
    struct text node = span_member_string(source, labels, "node");
    if (node.len > 0)
        tree_set(gardener->machines_by_node, node, json_incref(machine));
    tree_set(gardener->machines, name, machine);
}

static void read_class(struct gardener *gardener, const struct object *object, struct text name,
                       struct span labels)
{
    struct text os = span_member_string(object->source, labels, "operatingSystemName");
    struct text written = span_member_string(object->source, labels, "operatingSystemVersion");
    struct buffer id = { 0 }, version = { 0 };
    for (size_t i = 0; i < os.len; i++)
        buffer_putc(&id, ascii_lower(os.data[i]));
    /* A label's value cannot hold a plus sign. */
    for (size_t i = 0; i < written.len; i++)
        buffer_putc(&version, (char)(written.data[i] == '_' ? '+' : written.data[i]));

    json_t *key = class_key(object, name);
    tree_set(gardener->classes, tree_text(key),
             json_pack("{so so}", "distribution", tree_string(buffer_text(&id)), "version",
                       tree_string(buffer_text(&version))));
    json_decref(key);
    buffer_free(&id);
    buffer_free(&version);
}

static time_t read_time(struct source *source, struct span value)
{
    time_t time = 0;
    if (!parse_time(span_string(source, value), &time))
        source_fail_type(source, value, "a time such as 2026-01-31T23:59:59Z");
    return time;
}

/* As CurrentLifecycleClassification, in Gardener. */
static struct text classify(struct source *source, struct span version, time_t now)
{
    struct span stated, expiry, lifecycle, stage;
    span_pick(source, version,
              (struct pick[]){ { "classification", &stated },
                               { "expirationDate", &expiry },
                               { "lifecycle", &lifecycle },
                               { 0 } });
    if (!span_has_elements(source, lifecycle)) {
        if (expiry.data && read_time(source, expiry) < now)
            return text_of("expired");
        return stated.data ? span_string(source, stated) : text_of("supported");
    }

    struct text current = text_of("unavailable");
    struct scanner s;
    for (span_elements(&s, source, lifecycle); span_next_element(&s, &stage);) {
        struct span start = span_member(source, stage, "startTime");
        if (!start.data || read_time(source, start) <= now)
            current = span_member_string(source, stage, "classification");
    }
    return current;
}

static struct text without_build(struct text version)
{
    const char *plus = version.len > 0 ? memchr(version.data, '+', version.len) : NULL;
    return (struct text){ version.data, plus ? (size_t)(plus - version.data) : version.len };
}

/* Leaves out all that equal versions may differ in: zeros, separators and a leading v. Few unequal
 * ones share a key. */
static struct text version_key(struct buffer *key, struct text image, struct text version)
{
    buffer_printf(key, "%.*s ", TEXT_ARGS(image));
    for (size_t i = 0; i < version.len; i++)
        if (ascii_is_alnum(version.data[i]) && !strchr("0v", version.data[i]))
            buffer_putc(key, version.data[i]);
    return buffer_text(key);
}

static void index_version(struct gardener *gardener, struct text image, struct text version,
                          json_t *entry)
{
    struct buffer buffer = { 0 };
    struct text key = version_key(&buffer, image, version);
    if (!tree_get(gardener->versions, key))
        tree_set(gardener->versions, key, json_array());
    json_array_append(tree_get(gardener->versions, key), entry);
    buffer_free(&buffer);
}

static void read_image(struct gardener *gardener, struct source *source, struct span image)
{
    struct text name = span_member_string(source, image, "name");
    struct scanner s;
    struct span version;
    span_elements(&s, source, span_member(source, image, "versions"));
    while (span_next_element(&s, &version)) {
        struct text number = span_member_string(source, version, "version");
        json_t *entry = json_pack("{so so}", "version", tree_string(number), "classification",
                                  tree_string(classify(source, version, gardener->now)));
        struct text bare = without_build(number);
        if (source_ok(source))
            index_version(gardener, name, number, entry);
        if (source_ok(source) && bare.len < number.len)
            index_version(gardener, name, bare, entry);
        json_decref(entry);
    }
}

static void read_profile(struct gardener *gardener, struct source *source, struct span spec)
{
    struct scanner s;
    struct span image;
    gardener->has_profile = true;
    span_elements(&s, source, span_member(source, spec, "machineImages"));
    while (span_next_element(&s, &image))
        read_image(gardener, source, image);
}

void gardener_read(struct gardener *gardener, const struct object *object)
{
    struct source *source = object->source;
    bool is_machine = text_is(object->kind, "Machine");
    if (is_machine || text_is(object->kind, "MachineClass")) {
        struct text name = span_member_string(source, object->metadata, "name");
        struct span labels = span_member(source, object->metadata, "labels");
        (is_machine ? read_machine : read_class)(gardener, object, name, labels);
    } else if (text_is(object->kind, "CloudProfile")) {
        read_profile(gardener, source, object->spec);
    } else if (text_is(object->kind, "NamespacedCloudProfile")) {
        /* Its status has its own spec merged with its parent's. */
        struct span status = span_member(source, object->whole, "status");
        read_profile(gardener, source, span_member(source, status, "cloudProfileSpec"));
    }
}

/* ---- Joining --------------------------------------------------------------------------------- */

static void take_if_known(json_t *node, const json_t *class, const char *key)
{
    json_t *value = json_object_get(class, key);
    if (json_is_string(value))
        json_object_set(node, key, value);
}

static void take_from_class(const struct gardener *gardener, json_t *node)
{
    struct text named = tree_member(node, "machine");
    json_t *machine = named.data ? tree_get(gardener->machines, named) : NULL;
    if (!machine)
        machine = tree_get(gardener->machines_by_node, tree_member(node, "name"));
    if (!machine) {
        if (named.data && json_object_size(gardener->machines) > 0)
            node_remark(node, "notes", "its Machine %.*s is not in the input", TEXT_ARGS(named));
        return;
    }
    json_object_set(node, "machine", json_object_get(machine, "name"));

    const char *key = tree_member(machine, "class").data;
    const json_t *class = json_object_get(gardener->classes, key);
    if (!class)
        node_remark(node, "notes", "its MachineClass %s is not in the input",
                    key + (key[0] == '/'));
    take_if_known(node, class, "distribution");
    take_if_known(node, class, "version");
}

static json_t *find_version(const struct gardener *gardener, struct text image, struct text wanted,
                            bool ignores_build)
{
    struct buffer key = { 0 };
    const json_t *similar = tree_get(gardener->versions, version_key(&key, image, wanted));
    buffer_free(&key);
    for (size_t i = 0; i < json_array_size(similar); i++) {
        struct text version = tree_member(json_array_get(similar, i), "version");
        if (versions_equal(ignores_build ? without_build(version) : version, wanted))
            return json_array_get(similar, i);
    }
    return NULL;
}

static void take_from_profile(const struct gardener *gardener, json_t *node)
{
    struct text name = tree_member(node, "distribution"), version = tree_member(node, "version");
    if (!name.data || !version.data) {
        node_remark(node, "notes",
                    "its image or version is unknown, so the CloudProfile cannot be asked");
        return;
    }
    /* What follows a plus sign only tells apart versions that are otherwise equal. */
    json_t *entry = find_version(gardener, name, version, false);
    if (!entry)
        entry = find_version(gardener, name, without_build(version), true);
    if (!entry) {
        node_remark(node, "notes", "%.*s %.*s is not in the CloudProfile", TEXT_ARGS(name),
                    TEXT_ARGS(version));
        return;
    }
    json_object_set(node, "classification", json_object_get(entry, "classification"));
    if (text_is(tree_member(entry, "classification"), "expired"))
        node_remark(node, "problems", "%.*s %.*s has expired", TEXT_ARGS(name), TEXT_ARGS(version));
}

void gardener_describe(const struct gardener *gardener, json_t *node)
{
    take_from_class(gardener, node);
    if (gardener->has_profile)
        take_from_profile(gardener, node);
}
