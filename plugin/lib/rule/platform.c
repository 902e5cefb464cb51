#include "lib/rule/platform.h"

const char *system_name(osfilter_systems system)
{
    return system == OSFILTER_LINUX ? "linux" : "windows";
}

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

static struct platform platform_of_os(struct text os, struct text kubelet_version)
{
    struct platform platform = { .os = symbol_of(os) };
    if (text_is(os, "linux"))
        platform.system = OSFILTER_LINUX;
    else if (text_is(os, "windows"))
        platform.system = OSFILTER_WINDOWS;
    platform.is_known_non_linux = os.data && platform.system != OSFILTER_LINUX;
    platform.refuses_pod_resources =
        platform.is_known_non_linux && checks_pod_resources(kubelet_version);
    return platform;
}

struct platform platform_stand_in(osfilter_systems system)
{
    struct text none = { 0 };
    return platform_of_os(system ? text_of(system_name(system)) : none, none);
}

/* nodeInfo comes first because it is the very constant that the kubelet compares with. */
static struct text reported_os(const struct node_facts *facts)
{
    if (facts->operating_system.len > 0)
        return facts->operating_system;
    if (facts->labels[LABEL_OS].len > 0)
        return facts->labels[LABEL_OS];
    if (facts->labels[LABEL_BETA_OS].len > 0)
        return facts->labels[LABEL_BETA_OS];
    return (struct text){ 0 };
}

bool platform_describe(struct platform *platform, const struct node_facts *facts,
                       struct buffer *scratch)
{
    /* Virtual kubelets report "Linux" and "Windows". */
    struct text os = reported_os(facts);
    if (os.data) {
        if (!buffer_reserve(scratch, os.len))
            return false;
        for (size_t i = 0; i < os.len; i++)
            scratch->data[i] = ascii_lower(os.data[i]);
        os.data = scratch->data;
    }

    *platform = platform_of_os(os, facts->kubelet_version);
    platform->has_labels = true;
    for (size_t i = 0; i < LABEL_COUNT; i++)
        platform->labels[i] = symbol_of(facts->labels[i]);

    /* The kubelet corrects this label before it matches a pod's selector. */
    if (facts->labels[LABEL_OS].data && os.data &&
        !text_equal_any_case(facts->labels[LABEL_OS], os))
        platform->labels[LABEL_OS] = platform->os;
    return true;
}

bool platform_equal(const struct platform *a, const struct platform *b)
{
    for (size_t i = 0; i < LABEL_COUNT; i++)
        if (!symbol_equal(&a->labels[i], &b->labels[i]))
            return false;
    return symbol_equal(&a->os, &b->os) && a->refuses_pod_resources == b->refuses_pod_resources;
}

uint64_t platform_hash(uint64_t seed, const struct platform *platform)
{
    uint64_t hash = hash_mix(seed, platform->os.code);
    for (size_t i = 0; i < LABEL_COUNT; i++)
        hash = hash_mix(hash, platform->labels[i].code);
    return hash_mix(hash, platform->refuses_pod_resources);
}
