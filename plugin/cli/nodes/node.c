#include "cli/nodes/node.h"

#include "cli/nodes/os_image.h"

#define BUILD_LABEL "node.kubernetes.io/windows-build"

struct reading {
    struct source *source;
    struct span labels;
    struct span info;
    json_t *node;
};

static struct span node_info(const struct object *object)
{
    struct span status = member_if_object(object->source, object->whole, "status");
    return member_if_object(object->source, status, "nodeInfo");
}

bool is_node(const struct object *object)
{
    struct text version = { object->api_version.data, object->api_version.len };
    if (!object->kind.data)
        return object->metadata.data && node_info(object).data;
    return text_is(object->kind, "Node") && (!version.data || text_is(version, "\"v1\""));
}

bool node_remark(json_t *node, const char *list, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    json_t *remark = json_vsprintf(format, args);
    va_end(args);
    return json_array_append_new(json_object_get(node, list), remark) == 0;
}

static struct text label(const struct reading *r, const char *key)
{
    return span_member_string(r->source, r->labels, key);
}

static struct text info(const struct reading *r, const char *key)
{
    return span_member_string(r->source, r->info, key);
}

static struct text either(struct text first, struct text second)
{
    return first.len > 0 ? first : second;
}

static void set(const struct reading *r, const char *key, json_t *value)
{
    if (json_object_set_new(r->node, key, value) != 0)
        source_fail_memory(r->source);
}

static void set_text(const struct reading *r, const char *key, struct text value)
{
    set(r, key, tree_string(value));
}

/* `truth` is what `field` of nodeInfo says, or is empty. */
static void check_label(const struct reading *r, const char *key, bool is_required,
                        const char *field, struct text truth)
{
    struct text value = label(r, key);
    bool is_fine = true;
    if (value.len == 0 && is_required)
        is_fine = node_remark(r->node, "problems", "the label %s is missing", key);
    else if (value.len > 0 && truth.len > 0 && !text_equal(value, truth))
        is_fine =
            node_remark(r->node, "problems", "the label %s is \"%.*s\", but nodeInfo.%s says %.*s",
                        key, TEXT_ARGS(value), field, TEXT_ARGS(truth));
    if (!is_fine)
        source_fail_memory(r->source);
}

static void check_labels(const struct reading *r, struct text os)
{
    struct text reported_os = info(r, "operatingSystem").len > 0 ? os : (struct text){ 0 };
    check_label(r, "kubernetes.io/os", true, "operatingSystem", reported_os);
    check_label(r, "beta.kubernetes.io/os", false, "operatingSystem", reported_os);
    check_label(r, "kubernetes.io/arch", true, "architecture", info(r, "architecture"));
    check_label(r, "beta.kubernetes.io/arch", false, "architecture", info(r, "architecture"));
    if (text_is(os, "windows"))
        check_label(r, BUILD_LABEL, true, "kernelVersion", windows_build(info(r, "kernelVersion")));
}

static void describe_image(const struct reading *r, struct text os)
{
    struct text image = info(r, "osImage"), version = linux_version(image);
    const char *distribution = linux_distribution(image);
    if (text_is(os, "windows")) {
        /* The product's name need not have a year, and it is the build that an image must match. */
        distribution = "windows";
        version = either(windows_build(info(r, "kernelVersion")),
                         either(label(r, BUILD_LABEL), windows_image_build(image)));
    }
    set_text(r, "os_image", image);
    set_text(r, "distribution", text_of(distribution ? distribution : ""));
    set_text(r, "version", version);
}

static void describe(const struct reading *r, struct text name, struct text os)
{
    static const struct {
        const char *key;
        const char *stable;
        const char *beta;
    } places[] = {
        { "instance_type", "node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type" },
        { "zone", "topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone" },
        { "region", "topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region" },
    };

    set_text(r, "name", name);
    set_text(r, "os", os);
    set_text(r, "arch",
             either(info(r, "architecture"),
                    either(label(r, "kubernetes.io/arch"), label(r, "beta.kubernetes.io/arch"))));
    describe_image(r, os);
    set(r, "classification", json_null());
    set_text(r, "kubelet_version", info(r, "kubeletVersion"));
    set_text(r, "hostname", label(r, "kubernetes.io/hostname"));
    for (size_t i = 0; i < COUNT_OF(places); i++)
        set_text(r, places[i].key, either(label(r, places[i].stable), label(r, places[i].beta)));
    set_text(r, "machine", label(r, "node.gardener.cloud/machine-name"));
    set(r, "problems", json_array());
    set(r, "notes", json_array());
    check_labels(r, os);
}

json_t *node_describe(const struct plugin *lib, const struct object *object)
{
    osfilter_nodes *set = NULL;
    osfilter_error error;
    if (lib->nodes_parse(object->whole.data, object->whole.len, &set, &error) != OSFILTER_OK) {
        document_complain(object->document, object->whole.data, &error);
        return NULL;
    }
    struct text name, os;
    name.data = lib->nodes_name(set, 0, &name.len);
    os.data = lib->nodes_os(set, 0, &os.len);

    struct source *source = object->source;
    const struct reading r = { source, span_member(source, object->metadata, "labels"),
                               node_info(object), json_object() };
    describe(&r, name, os);
    lib->nodes_free(set);
    if (source_ok(source))
        return r.node;
    json_decref(r.node);
    return NULL;
}
