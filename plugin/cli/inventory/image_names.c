/* Without a registry, an image's name is all there is. It proves nothing, so these are notes. */
#include "cli/inventory/pod_parts.h"
#include "common/image_name.h"
#include "common/platform_names.h"

/* Narrower than the hints that stop a guess: "windows" is in the names of Linux images too. */
static bool is_named_for_windows(struct text image)
{
    static const char *const words[] = { "servercore", "nanoserver", "ltsc20",
                                         "dotnet/framework/" };

    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_contains(image, words[i]))
            return true;
    return false;
}

static bool is_host_process(struct source *source, struct span context)
{
    const struct span flag = member_if_object(
        source, member_if_object(source, context, "windowsOptions"), "hostProcess");
    return flag.data && flag.data[0] == 't';
}

static void remark_on_name(const struct pod_parts *pod, osfilter_systems only_on, bool is_moot)
{
    struct buffer *remarks = &pod->inventory->remarks;
    if (remarks->failed)
        return;
    struct remark *last =
        &BUFFER_ITEMS(remarks, struct remark)[BUFFER_COUNT(remarks, struct remark) - 1];
    last->only_on = only_on;
    last->is_moot_with_images = is_moot;
}

struct windows_images {
    struct span first;        /* containers */
    struct span with_a_build; /* the first whose tag names one */
    bool has_host_process;
};

static struct text image_of(const struct pod_parts *pod, struct span container)
{
    return span_member_string(pod->source, container, "image");
}

static struct windows_images find_windows_images(const struct pod_parts *pod)
{
    struct windows_images found = { .has_host_process =
                                        is_host_process(pod->source, pod->security_context) };
    for (size_t list = 0; list < CONTAINER_LISTS; list++) {
        struct scanner s;
        struct span container;
        for (span_elements(&s, pod->source, pod->containers[list]);
             span_next_element(&s, &container);) {
            const struct text image = image_of(pod, container);
            found.has_host_process |= is_host_process(
                pod->source, member_if_object(pod->source, container, "securityContext"));
            if (!image.data || !is_named_for_windows(image))
                continue;
            found.first = found.first.data ? found.first : container;
            if (!found.with_a_build.data && build_in_tag(image_name_split(image).tag).data)
                found.with_a_build = container;
        }
    }
    return found;
}

static bool is_pulled(const struct pod_parts *pod, struct span container)
{
    const struct span policy = member_if_object(pod->source, container, "imagePullPolicy");
    return !text_is(span_json(policy), "\"Never\"");
}

static bool may_have_windows_image(const struct pod_parts *pod)
{
    bool may_have = false;
    for (size_t list = 0; list < CONTAINER_LISTS; list++)
        may_have |=
            pod->containers[list].data && is_named_for_windows(span_json(pod->containers[list]));
    return may_have;
}

/* Which note holds depends on the pod's OS, which later input may settle. */
void check_image_names(const struct pod_parts *pod)
{
    if (!may_have_windows_image(pod))
        return;
    const struct windows_images found = find_windows_images(pod);
    if (!found.first.data)
        return;
    remark(pod->inventory, NO_RULE,
           "it runs only on linux nodes, but by its name %.*s is a Windows image%s",
           TEXT_ARGS(image_of(pod, found.first)),
           is_pulled(pod, found.first) ? ": reading it would tell" : "");
    remark_on_name(pod, OSFILTER_LINUX, is_pulled(pod, found.first));

    /* A class may select a build or give Hyper-V isolation, HostProcess runs on any build, and a
     * virtual node has no build label. */
    if (!found.with_a_build.data || pod->selects_build || pod->runtime_class_name.data ||
        found.has_host_process || pod->workload->placement.assessment->left_alone)
        return;
    const struct text image = image_of(pod, found.with_a_build),
                      build = build_in_tag(image_name_split(image).tag);
    remark(pod->inventory, NO_RULE,
           "by its name %.*s is built for Windows %.*s, but no build is selected: if nodes of "
           "other builds may join, add '" BUILD_LABEL ": %.*s' to %sspec.nodeSelector",
           TEXT_ARGS(image), TEXT_ARGS(build), TEXT_ARGS(build), pod->path);
    remark_on_name(pod, OSFILTER_WINDOWS,
                   is_pulled(pod, found.with_a_build) && !pod->node_name.data);
}
