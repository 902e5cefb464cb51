#include "cli/pods/platform_errors.h"

#include <fnmatch.h>
#include <stdio.h>

#include "common/bounds.h"

static const struct platform_error no_variant = {
    "ImagePlatformMismatch",
    SUSPECT_UNKNOWN,
    "its image is not built for its node's platform",
};
static const struct platform_error wrong_os = {
    "ImageOSMismatch",
    SUSPECT_OS,
    "its image is built for another OS",
};
static const struct platform_error likely_wrong_os = {
    "ImageOSMismatch",
    SUSPECT_OS,
    "its image is likely built for another OS",
    .is_only_likely = true,
};
static const struct platform_error wrong_build = {
    "ImageBuildMismatch",
    SUSPECT_BUILD,
    "its image is built for another Windows version",
};
static const struct platform_error likely_wrong_build = {
    "ImageBuildMismatch",
    SUSPECT_BUILD,
    "its image is likely built for another Windows version",
    .is_only_likely = true,
};
static const struct platform_error exec_format = {
    "ExecFormatError",
    SUSPECT_ARCHITECTURE,
    "its image is likely built for another architecture",
    .is_only_likely = true,
    .may_be_script = true,
};
static const struct platform_error foreign_library = {
    "ExecFormatError",
    SUSPECT_ARCHITECTURE,
    "a library in its image is likely built for another architecture",
    .is_only_likely = true,
};
static const struct platform_error old_processor = {
    "CPUNotSupported",
    SUSPECT_NODE,
    "its image likely needs a newer processor than its node has",
    .is_only_likely = true,
    .advice =
        "use an image that is built for older processors, or a node with a newer one; on a virtual "
        "machine, check its CPU type",
};
static const struct platform_error page_size = {
    "PageSizeNotSupported",
    SUSPECT_NODE,
    "its image is likely built for smaller memory pages than its node's kernel has",
    .is_only_likely = true,
    .advice = "use an image that is built for 64 KiB pages, or a node whose kernel has 4 KiB pages",
};

/* From pkg/kubelet/lifecycle. A Linux kubelet gives the last reason too, in other words, when its
 * feature gate is off. SysctlForbidden and NodeAffinity have many causes, so only the rule can tell
 * whether the platform is one. */
const struct platform_error *find_kubelet_error(struct text reason, struct text message)
{
    static const struct {
        struct platform_error error;
        const char *words;
    } refusals[] = {
        { { "PodOSNotSupported", SUSPECT_OS, "its kubelet refused it for spec.os.name" } },
        { { "PodOSSelectorNodeLabelDoesNotMatch", SUSPECT_OS,
            "its kubelet refused it for the pod's OS label" } },
        { { "PodLevelResourcesNotSupported", SUSPECT_OS,
            "its kubelet refused it for spec.resources" },
          "not supported on" },
    };

    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (text_is(reason, refusals[i].error.reason) &&
            (!refusals[i].words || text_contains_any_case(message, refusals[i].words)))
            return &refusals[i].error;
    return NULL;
}

const struct platform_error *find_runtime_error(struct text message)
{
    static const struct {
        const struct platform_error *error;
        const char *words[3]; /* all of them */
    } signs[] = {
        /* containerd */
        { &no_variant, { "no match for platform in manifest" } },
        { &likely_wrong_os, { "ProcessBaseLayer", "cannot find the path specified" } },
        { &likely_wrong_os, { "extract layer", "safefile.OpenRelative", "invalid character" } },
        { &likely_wrong_os, { "extract layer", "/Files/Program Files" } },
        /* CRI-O */
        { &no_variant, { "no image found in image index for architecture" } },
        { &no_variant, { "no image found in manifest list for architecture" } },
        /* Docker */
        { &no_variant, { "no matching manifest for" } },
        { &wrong_os, { "cannot be used on this platform" } },
        { &wrong_build, { "-based image is incompatible with a" } },
        /* Windows, in English and by the error's number */
        { &wrong_build, { "operating system does not match the host" } },
        { &likely_wrong_build, { "0xc0370101" } },
        /* Linux */
        { &exec_format, { "exec format error" } },
    };

    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        bool has_all = true;
        for (size_t j = 0; has_all && j < COUNT_OF(signs[i].words) && signs[i].words[j]; j++)
            has_all = text_contains_any_case(message, signs[i].words[j]);
        if (has_all)
            return signs[i].error;
    }
    return NULL;
}

/* containerd 2.1, of an index that fits only by a fallback; or of content that it has lost. */
bool is_ambiguous_pull_error(struct text message)
{
    return text_contains_any_case(message, "get image config descriptor: content digest");
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static struct text first_line(struct text text)
{
    while (text.len > 0 && is_space(text.data[0]))
        text = (struct text){ text.data + 1, text.len - 1 };
    const char *end = text.len > 0 ? memchr(text.data, '\n', text.len) : NULL;
    text.len = end ? (size_t)(end - text.data) : text.len;
    while (text.len > 0 && is_space(text.data[text.len - 1]))
        text.len--;
    return text;
}

const struct platform_error *find_logged_error(struct text output, struct text *line)
{
    static const struct {
        const struct platform_error *error;
        const char *glob;
    } lines[] = {
        { &exec_format, "exec *: exec format error" },                       /* runc */
        { &exec_format, "standard_init_linux.go:*exec format error*" },      /* runc before 1.1 */
        { &exec_format, "*exec container process `*`: Exec format error*" }, /* crun */
        { &exec_format, "\\[FATAL tini * failed: Exec format error" },
        { &exec_format, "\\[dumb-init] *: Exec format error" },
        { &exec_format, "?(*/)@(sh|ash|bash|dash|*.sh): *: Exec format error" },
        { &exec_format, "*: cannot execute binary file: Exec format error" }, /* bash */
        { &foreign_library, "*.@(node|so|so.[0-9]*): Exec format error*" },   /* musl */
        { &page_size, "<jemalloc>: Unsupported system page size*" },
        { &page_size, "*: ELF load command * not page-aligned" },                  /* glibc */
        { &old_processor, "*CPU does not support x86-64-v[2-4]" },                 /* glibc */
        { &old_processor, "*: CPU ISA level is lower than required" },             /* glibc */
        { &old_processor, "This program can only be run on * processors with *" }, /* Go */
    };

    char terminated[MAX_LOG_START + 1];
    *line = first_line(text_clip(output, MAX_LOG_START));
    snprintf(terminated, sizeof terminated, "%.*s", TEXT_ARGS(*line));
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (fnmatch(lines[i].glob, terminated, FNM_EXTMATCH) == 0)
            return lines[i].error;
    return NULL;
}
