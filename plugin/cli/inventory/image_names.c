/* Without a registry, an image's name is all there is. It proves nothing, so these are notes. */
#include "cli/inventory/pod_parts.h"
#include "common/platform_names.h"

/* Narrower than the hints that stop a guess: "windows" is in the names of Linux images too. */
static bool is_named_for_windows(struct text image)
{
    static const char *const words[] = { "servercore", "nanoserver", "ltsc20",
                                         "dotnet/framework/" };

    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (memmem(image.data, image.len, words[i], strlen(words[i])))
            return true;
    return false;
}

static struct text tag_of(struct text image)
{
    const char *digest = memchr(image.data, '@', image.len);
    size_t len = digest ? (size_t)(digest - image.data) : image.len;
    const char *colon = memrchr(image.data, ':', len);
    return colon ? (struct text){ colon, len - (size_t)(colon - image.data) } : text_of("");
}

/* Returns whether there was anything to say. */
static bool check_image_name(const struct pod_parts *pod, struct text image,
                             osfilter_systems system)
{
    if (!image.data || !is_named_for_windows(image))
        return false;
    struct text build = build_in_tag(tag_of(image));
    if (system == OSFILTER_LINUX)
        remark(pod->inventory, NO_RULE,
               "it runs only on linux nodes, but by its name %.*s is a Windows image: --images "
               "would tell",
               TEXT_ARGS(image));
    else if (build.data)
        remark(pod->inventory, NO_RULE,
               "by its name %.*s is built for Windows %.*s, but no build is selected: if nodes of "
               "other builds may join, add '" BUILD_LABEL ": %.*s' to %sspec.nodeSelector",
               TEXT_ARGS(image), TEXT_ARGS(build), TEXT_ARGS(build), pod->path);
    return system == OSFILTER_LINUX || build.data;
}

void check_image_names(const struct pod_parts *pod)
{
    struct source *source = pod->source;
    const struct placement *placement = &pod->workload->placement;
    osfilter_systems system = placement->admitted & placement->schedulable;
    /* A class may select a build or give Hyper-V isolation, HostProcess runs on any build, and a
     * virtual node has no build label. */
    bool needs_build = system == OSFILTER_WINDOWS && !pod->selects_build &&
                       !placement->seeks_virtual_node && !pod->runtime_class_name.data &&
                       !memmem(pod->spec.data, pod->spec.len, "hostProcess", strlen("hostProcess"));
    if (system != OSFILTER_LINUX && !needs_build)
        return;

    struct buffer *remarks = &pod->inventory->remarks;
    for (size_t list = 0; list < CONTAINER_LISTS; list++) {
        struct scanner s;
        struct span container, all = pod->containers[list];
        if (!all.data || !is_named_for_windows((struct text){ all.data, all.len }))
            continue;
        for (span_elements(&s, source, all); span_next_element(&s, &container);) {
            if (check_image_name(pod, span_member_string(source, container, "image"), system) &&
                !remarks->failed) {
                BUFFER_ITEMS(remarks, struct remark)
                [BUFFER_COUNT(remarks, struct remark) - 1].is_from_image_name = true;
                return;
            }
        }
    }
}
