#include "cli/nodes/node.h"

#include "cli/nodes/os_image.h"
#include "cli/util/memory.h"
#include "common/labels.h"

struct reading {
    struct source *source;
    struct span labels;
    struct span info;
    json_t *node;

    /* As the library has them. */
    struct text name;
    struct text os;
    struct text arch;
    struct text build;
};

void node_remark(json_t *node, const char *list, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    json_t *remark = json_vsprintf(format, args);
    va_end(args);
    json_array_append_new(json_object_get(node, list), remark);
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

static void set_text(const struct reading *r, const char *key, struct text value)
{
    json_object_set_new(r->node, key, tree_string(value));
}

/* `truth` is what `field` of nodeInfo says, or is empty. */
static void check_label(const struct reading *r, const char *key, bool is_required,
                        const char *field, struct text truth)
{
    struct text value = label(r, key);
    if (value.len == 0 && is_required)
        node_remark(r->node, "problems", "the label %s is missing", key);
    else if (value.len > 0 && truth.len > 0 && !text_equal(value, truth))
        node_remark(r->node, "problems", "the label %s is \"%.*s\", but nodeInfo.%s says %.*s", key,
                    TEXT_ARGS(value), field, TEXT_ARGS(truth));
}

static void check_labels(const struct reading *r)
{
    struct text reported_os = info(r, "operatingSystem").len > 0 ? r->os : (struct text){ 0 };
    check_label(r, OS_LABEL, true, "operatingSystem", reported_os);
    check_label(r, BETA_OS_LABEL, false, "operatingSystem", reported_os);
    check_label(r, ARCH_LABEL, true, "architecture", info(r, "architecture"));
    check_label(r, BETA_ARCH_LABEL, false, "architecture", info(r, "architecture"));
    if (text_is(r->os, "windows"))
        check_label(r, BUILD_LABEL, true, "kernelVersion", windows_build(info(r, "kernelVersion")));
}

static void describe_image(const struct reading *r)
{
    struct text image = info(r, "osImage"), version = linux_version(image);
    const char *distribution = linux_distribution(image);
    if (text_is(r->os, "windows")) {
        /* The product's name need not have a year, so the version is the build. The kernel's comes
         * first, since this report is where a wrong label should show. */
        distribution = "windows";
        version = either(windows_build(info(r, "kernelVersion")),
                         either(r->build, windows_image_build(image)));
    }
    set_text(r, "os_image", image);
    set_text(r, "distribution", text_of(distribution ? distribution : ""));
    set_text(r, "version", version);
}

static void describe(const struct reading *r)
{
    static const struct {
        const char *key;
        const char *stable;
        const char *beta;
    } places[] = {
        { "instance_type", INSTANCE_TYPE_LABEL, BETA_INSTANCE_TYPE_LABEL },
        { "zone", ZONE_LABEL, BETA_ZONE_LABEL },
        { "region", REGION_LABEL, BETA_REGION_LABEL },
    };

    set_text(r, "name", r->name);
    set_text(r, "os", r->os);
    set_text(r, "arch", r->arch);
    describe_image(r);
    json_object_set_new(r->node, "classification", json_null());
    set_text(r, "kubelet_version", info(r, "kubeletVersion"));
    set_text(r, "hostname", label(r, "kubernetes.io/hostname"));
    for (size_t i = 0; i < COUNT_OF(places); i++)
        set_text(r, places[i].key, either(label(r, places[i].stable), label(r, places[i].beta)));
    set_text(r, "machine", label(r, "node.gardener.cloud/machine-name"));
    json_object_set_new(r->node, "problems", json_array());
    json_object_set_new(r->node, "notes", json_array());
    check_labels(r);
}

static void check_listed(const struct reading *r, osfilter_status found)
{
    if (found == OSFILTER_ERROR_NOT_FOUND)
        node_remark(r->node, "problems", "its platform, %.*s/%.*s%s%.*s, is not in --platforms",
                    TEXT_ARGS(r->os), TEXT_ARGS(r->arch), r->build.len > 0 ? ":" : "",
                    TEXT_ARGS(r->build));
    else if (found != OSFILTER_OK)
        node_remark(r->node, "notes",
                    "its OS or architecture is unknown, so it is not held against --platforms");
}

json_t *node_describe(const struct plugin *lib, osfilter_nodes *set, const osfilter_platforms *list,
                      const struct object *object)
{
    const size_t index = lib->nodes_count(set);
    osfilter_error error;
    if (memory_note(lib->nodes_add(set, object->whole.data, object->whole.len, &error)) !=
        OSFILTER_OK) {
        document_complain(object->document, object->whole.data, &error);
        return NULL;
    }
    struct source *source = object->source;
    struct reading r = { source, span_member(source, object->metadata, "labels"),
                         node_info_of(object), json_object() };
    r.name.data = lib->nodes_name(set, index, &r.name.len);
    r.os.data = lib->nodes_os(set, index, &r.os.len);
    r.arch.data = lib->nodes_arch(set, index, &r.arch.len);
    r.build.data = lib->nodes_build(set, index, &r.build.len);
    describe(&r);
    osfilter_platform_set found;
    if (list)
        check_listed(&r, lib->platforms_find(list, set, index, &found));
    if (source_ok(source))
        return r.node;
    json_decref(r.node);
    return NULL;
}
