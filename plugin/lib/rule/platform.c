#include "lib/rule/platform.h"

#include "common/windows_build.h"

/* Takes the number at the front of `text`, and the one character after it. -1 if there is none. */
static int take_number(struct text *text)
{
    enum {
        MOST_DIGITS = 6
    };

    int number = 0;
    size_t len = 0;
    for (; len < text->len && len < MOST_DIGITS && ascii_is_digit(text->data[len]); len++)
        number = number * 10 + (text->data[len] - '0');
    if (len == 0)
        return -1;
    len += len < text->len;
    *text = (struct text){ text->data + len, text->len - len };
    return number;
}

/* Kubelets look at pod-level resources from 1.34 on. An unreadable version counts as new. */
static bool checks_pod_resources(struct text version)
{
    if (text_starts_with(version, "v"))
        version = (struct text){ version.data + 1, version.len - 1 };
    int major = take_number(&version);
    int minor = take_number(&version);
    return minor < 0 || major > 1 || (major == 1 && minor >= 34);
}

static ALWAYS_INLINE void describe_os(struct platform *platform, struct text os,
                                      struct text kubelet_version)
{
    platform->os = symbol_of(os);
    platform->system = system_named(os);
    platform->is_known_non_linux = os.data && platform->system != OSFILTER_LINUX;
    platform->refuses_pod_resources =
        platform->is_known_non_linux && checks_pod_resources(kubelet_version);
    platform->usual = platform->system == OSFILTER_LINUX ? USUAL_LINUX : USUAL_PLATFORMS;
}

struct platform platform_stand_in(osfilter_systems system)
{
    struct platform platform = { .architecture = UNKNOWN_ARCHITECTURE };
    describe_os(&platform, system_text(system), (struct text){ 0 });
    return platform;
}

static uint8_t usual_build(windows_version version)
{
    for (unsigned i = 0; i < SERVER_BUILD_COUNT; i++)
        if (server_builds[i] == version)
            return (uint8_t)i;
    return USUAL_PLATFORMS;
}

/* nodeInfo comes first because it is the very constant that the kubelet was built with. */
static struct text reported(struct text info, struct text label, struct text beta_label)
{
    return info.len > 0         ? info
           : label.len > 0      ? label
           : beta_label.len > 0 ? beta_label
                                : (struct text){ 0 };
}

static void describe_build(struct platform *platform, const struct node_facts *facts)
{
    struct text label = facts->labels[LABEL_BUILD];
    platform->build = symbol_of(label.len > 0 ? label : windows_build(facts->info.kernel_version));
    platform->version = windows_version_of(symbol_text(&platform->build));
    platform->usual = usual_build(platform->version);
}

static uint8_t os_class_of(const struct platform *platform)
{
    if (!platform->system || !symbol_equal(&platform->labels[LABEL_OS], &platform->os))
        return OS_CLASSES;
    return platform->system == OSFILTER_LINUX ? CLASS_LINUX
           : platform->refuses_pod_resources  ? CLASS_WINDOWS
                                              : CLASS_OLD_WINDOWS;
}

bool platform_describe(struct platform *platform, const struct node_facts *facts,
                       struct buffer *scratch)
{
    /* Virtual kubelets report "Linux" and "Windows". */
    const struct text *labels = facts->labels;
    struct text os =
        reported(facts->info.operating_system, labels[LABEL_OS], labels[LABEL_BETA_OS]);
    if (os.data) {
        if (!buffer_reserve(scratch, os.len))
            return false;
        for (size_t i = 0; i < os.len; i++)
            scratch->data[i] = ascii_lower(os.data[i]);
        os.data = scratch->data;
    }

    describe_os(platform, os, facts->info.kubelet_version);
    platform->has_labels = true;
    for (size_t i = 0; i < LABEL_COUNT; i++)
        platform->labels[i] = symbol_of(labels[i]);
    platform->arch =
        symbol_of(reported(facts->info.architecture, labels[LABEL_ARCH], labels[LABEL_BETA_ARCH]));
    platform->architecture = architecture_named(symbol_text(&platform->arch));
    platform->build = (struct symbol){ 0 };
    platform->version = 0;
    if (platform->system == OSFILTER_WINDOWS)
        describe_build(platform, facts);

    /* The kubelet corrects this label before it matches a pod's selector. */
    if (labels[LABEL_OS].data && os.data &&
        !symbol_equal(&platform->labels[LABEL_OS], &platform->os) &&
        !text_equal_any_case(labels[LABEL_OS], os))
        platform->labels[LABEL_OS] = platform->os;
    platform->os_class = os_class_of(platform);
    return true;
}

bool platform_equal(const struct platform *a, const struct platform *b)
{
    for (size_t i = 0; i < LABEL_COUNT; i++)
        if (!symbol_equal(&a->labels[i], &b->labels[i]))
            return false;
    return symbol_equal(&a->os, &b->os) && symbol_equal(&a->arch, &b->arch) &&
           symbol_equal(&a->build, &b->build) &&
           a->refuses_pod_resources == b->refuses_pod_resources;
}

uint64_t platform_hash(uint64_t seed, const struct platform *platform)
{
    uint64_t hash = hash_mix(seed, platform->os.code);
    hash = hash_mix(hash_mix(hash, platform->arch.code), platform->build.code);
    for (size_t i = 0; i < LABEL_COUNT; i++)
        hash = hash_mix(hash, platform->labels[i].code);
    return hash_mix(hash, platform->refuses_pod_resources);
}
