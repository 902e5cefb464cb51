/* What the library says of itself, its statuses and its verdicts. */
#include "lib/rule/rule.h"

uint32_t osfilter_abi_version(void)
{
    return OSFILTER_ABI_MAJOR << 16 | OSFILTER_ABI_MINOR;
}

const char *osfilter_vector_path(void)
{
    static const char *const names[] = {
        [VECTOR_PORTABLE] = "portable",
#if HAVE_AVX
        [VECTOR_AVX2] = "avx2",
        [VECTOR_AVX512] = "avx2+avx512", /* AVX2 filters, and AVX-512 parses */
#elif HAVE_NEON
        [VECTOR_NEON] = "neon",
#endif
    };
    return names[best_vector_path()];
}

const char *osfilter_status_message(osfilter_status status)
{
    static const char *const messages[] = {
        [OSFILTER_OK] = "success",
        [OSFILTER_ERROR_ARGUMENT] = "an argument is NULL or not understood",
        [OSFILTER_ERROR_MEMORY] = "out of memory",
        [OSFILTER_ERROR_SYNTAX] = "the input is not valid JSON",
        [OSFILTER_ERROR_FIELD] = "a field has the wrong type, or is missing",
        [OSFILTER_ERROR_KIND] = "the input is another kind of object",
        [OSFILTER_ERROR_LIMIT] = "the input is over a limit",
        [OSFILTER_ERROR_CAPACITY] = "the buffer is too small for the answer",
        [OSFILTER_ERROR_NOT_FOUND] = "no node or image has that name or index",
        [OSFILTER_ERROR_NO_NODES] = "the nodes are not loaded yet",
    };

    return (size_t)status < COUNT_OF(messages) ? messages[status] : "unknown status";
}

/* The scheduler counts nodes by identical message, so none of these may name a node. They are
 * written into JSON as they stand. */
static const struct {
    const char *reason;
    const char *message;
} verdicts[VERDICT_LIMIT] = {
    [0] = { "Unknown", "node(s) were rejected for an unknown reason" },
    [OSFILTER_FITS] = { "Fits", "node(s) fit the pod" },
    [OSFILTER_SYSCTL_FORBIDDEN] = {
        "SysctlForbidden",
        "node(s) had an OS that refuses the pod's spec.securityContext.sysctls",
    },
    [OSFILTER_POD_LABEL_MISMATCH] = {
        "PodOSSelectorNodeLabelDoesNotMatch",
        "node(s) didn't match the pod's kubernetes.io/os label",
    },
    [OSFILTER_POD_OS_MISMATCH] = {
        "PodOSNotSupported",
        "node(s) didn't match the pod's spec.os.name",
    },
    [OSFILTER_NODE_AFFINITY] = {
        "NodeAffinity",
        "node(s) didn't match the platform in the pod's nodeSelector or affinity",
    },
    [OSFILTER_POD_LEVEL_RESOURCES] = {
        "PodLevelResourcesNotSupported",
        "node(s) had an OS that refuses the pod's spec.resources",
    },
    [OSFILTER_ASSUMED_OS_MISMATCH] = {
        "AssumedOSMismatch",
        "node(s) didn't match the OS assumed for a pod with no spec.os.name",
    },
    [OSFILTER_NODE_OS_UNKNOWN] = {
        "NodeOSUnknown",
        "node(s) had no known OS to match the pod's spec.os.name or OS label",
    },
    [OSFILTER_IMAGE_OS_MISMATCH] = {
        "ImageOSMismatch",
        "node(s) had an OS that one of the pod's images is not built for",
    },
    [OSFILTER_IMAGE_ARCH_MISMATCH] = {
        "ImageArchMismatch",
        "node(s) had an architecture that one of the pod's images is not built for",
    },
    [OSFILTER_IMAGE_BUILD_MISMATCH] = {
        "ImageBuildMismatch",
        "node(s) had a Windows build that one of the pod's images is not built for",
    },
};

const char *osfilter_verdict_reason(osfilter_verdict verdict)
{
    return verdicts[verdict < VERDICT_LIMIT ? verdict : 0].reason;
}

const char *osfilter_verdict_message(osfilter_verdict verdict)
{
    return verdicts[verdict < VERDICT_LIMIT ? verdict : 0].message;
}
