#include "cli/nodes/node.h"

#include "cli/nodes/os_image.h"
#include "common/labels.h"

enum field {
    OS,
    BETA_OS,
    ARCH,
    BETA_ARCH,
    BUILD,
    HOSTNAME,
    INSTANCE_TYPE,
    BETA_INSTANCE_TYPE,
    ZONE,
    BETA_ZONE,
    REGION,
    BETA_REGION,
    MACHINE,
    REPORTED_OS,
    REPORTED_ARCH,
    KERNEL_VERSION,
    OS_IMAGE,
    KUBELET_VERSION,
    FIELDS,

    /* Those before it are labels. */
    FIRST_OF_NODE_INFO = REPORTED_OS,
};

static const char *const keys[FIELDS] = {
    [OS] = OS_LABEL,
    [BETA_OS] = BETA_OS_LABEL,
    [ARCH] = ARCH_LABEL,
    [BETA_ARCH] = BETA_ARCH_LABEL,
    [BUILD] = BUILD_LABEL,
    [HOSTNAME] = "kubernetes.io/hostname",
    [INSTANCE_TYPE] = INSTANCE_TYPE_LABEL,
    [BETA_INSTANCE_TYPE] = BETA_INSTANCE_TYPE_LABEL,
    [ZONE] = ZONE_LABEL,
    [BETA_ZONE] = BETA_ZONE_LABEL,
    [REGION] = REGION_LABEL,
    [BETA_REGION] = BETA_REGION_LABEL,
    [MACHINE] = "node.gardener.cloud/machine-name",
    [REPORTED_OS] = "operatingSystem",
    [REPORTED_ARCH] = "architecture",
    [KERNEL_VERSION] = "kernelVersion",
    [OS_IMAGE] = "osImage",
    [KUBELET_VERSION] = "kubeletVersion",
};

/* Its text follows it. A field that is empty is not kept. */
struct kept_field {
    uint32_t node; /* its index in the set */
    enum field field;
    size_t len;
};

struct reading {
    struct text fields[FIELDS];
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

static struct text either(struct text first, struct text second)
{
    return first.len > 0 ? first : second;
}

static void set_text(const struct reading *r, const char *key, struct text value)
{
    json_object_set_new(r->node, key, tree_string(value));
}

/* `truth` is what the field `reported` says, or is empty. */
static void check_label(const struct reading *r, enum field label, bool is_required,
                        enum field reported, struct text truth)
{
    struct text value = r->fields[label];
    if (value.len == 0 && is_required)
        node_remark(r->node, "problems", "the label %s is missing", keys[label]);
    else if (value.len > 0 && truth.len > 0 && !text_equal(value, truth))
        node_remark(r->node, "problems", "the label %s is \"%.*s\", but nodeInfo.%s says %.*s",
                    keys[label], TEXT_ARGS(value), keys[reported], TEXT_ARGS(truth));
}

static void check_labels(const struct reading *r)
{
    struct text reported_os = r->fields[REPORTED_OS].len > 0 ? r->os : (struct text){ 0 };
    check_label(r, OS, true, REPORTED_OS, reported_os);
    check_label(r, BETA_OS, false, REPORTED_OS, reported_os);
    check_label(r, ARCH, true, REPORTED_ARCH, r->fields[REPORTED_ARCH]);
    check_label(r, BETA_ARCH, false, REPORTED_ARCH, r->fields[REPORTED_ARCH]);
    if (text_is(r->os, "windows"))
        check_label(r, BUILD, true, KERNEL_VERSION, windows_build(r->fields[KERNEL_VERSION]));
}

static void describe_image(const struct reading *r)
{
    struct text image = r->fields[OS_IMAGE], version = linux_version(image);
    const char *distribution = linux_distribution(image);
    if (text_is(r->os, "windows")) {
        /* The product's name need not have a year, so the version is the build. The kernel's comes
         * first, since this report is where a wrong label should show. */
        distribution = "windows";
        version = either(windows_build(r->fields[KERNEL_VERSION]),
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
        enum field stable;
        enum field beta;
    } places[] = {
        { "instance_type", INSTANCE_TYPE, BETA_INSTANCE_TYPE },
        { "zone", ZONE, BETA_ZONE },
        { "region", REGION, BETA_REGION },
    };

    set_text(r, "name", r->name);
    set_text(r, "os", r->os);
    set_text(r, "arch", r->arch);
    describe_image(r);
    json_object_set_new(r->node, "classification", json_null());
    set_text(r, "kubelet_version", r->fields[KUBELET_VERSION]);
    set_text(r, "hostname", r->fields[HOSTNAME]);
    for (size_t i = 0; i < COUNT_OF(places); i++)
        set_text(r, places[i].key, either(r->fields[places[i].stable], r->fields[places[i].beta]));
    set_text(r, "machine", r->fields[MACHINE]);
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

static void keep_fields(struct node_reports *reports, const struct object *object)
{
    const uint32_t node = (uint32_t)reports->lib->nodes_count(reports->set);
    const struct span labels = span_member(object->source, object->metadata, "labels");
    const struct span info = node_info_of(object);
    for (enum field field = 0; field < FIELDS; field++) {
        const struct text text = span_member_string(
            object->source, field < FIRST_OF_NODE_INFO ? labels : info, keys[field]);
        const struct kept_field kept = { node, field, text.len };
        if (text.len > 0 && buffer_reserve(&reports->fields, sizeof kept + text.len)) {
            buffer_append(&reports->fields, &kept, sizeof kept);
            buffer_append(&reports->fields, text.data, text.len);
        }
    }
}

/* Takes those of one node off the front of `rest`. */
static void take_fields(struct text *rest, size_t node, struct text fields[FIELDS])
{
    for (struct kept_field kept; rest->len > 0;) {
        memcpy(&kept, rest->data, sizeof kept);
        if (kept.node != node)
            return;
        fields[kept.field] = (struct text){ rest->data + sizeof kept, kept.len };
        rest->data += sizeof kept + kept.len;
        rest->len -= sizeof kept + kept.len;
    }
}

bool node_reports_add(struct node_reports *reports, const struct object *object)
{
    const size_t len_before = reports->fields.len;
    osfilter_error error;
    keep_fields(reports, object);
    const bool is_added = source_ok(object->source) &&
                          (reports->lib->nodes_add(reports->set, object->whole.data,
                                                   object->whole.len, &error) == OSFILTER_OK ||
                           document_complain(object->document, object->whole.data, &error));
    if (!is_added)
        reports->fields.len = len_before;
    return is_added;
}

json_t *node_reports_describe(const struct node_reports *reports, const osfilter_platforms *list)
{
    const struct plugin *lib = reports->lib;
    const osfilter_nodes *set = reports->set;
    struct text rest = buffer_text(&reports->fields);
    json_t *nodes = json_array();
    for (size_t i = 0; i < lib->nodes_count(set); i++) {
        struct reading r = { .node = json_object() };
        take_fields(&rest, i, r.fields);
        r.name.data = lib->nodes_name(set, i, &r.name.len);
        r.os.data = lib->nodes_os(set, i, &r.os.len);
        r.arch.data = lib->nodes_arch(set, i, &r.arch.len);
        r.build.data = lib->nodes_build(set, i, &r.build.len);
        describe(&r);
        osfilter_platform_set found;
        if (list)
            check_listed(&r, lib->platforms_find(list, set, i, &found));
        json_array_append_new(nodes, r.node);
    }
    return nodes;
}
