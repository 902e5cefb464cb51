#include "cli/inventory/rules.h"

const struct rule_entry rules[RULE_COUNT] = {
    [RULE_NOT_SCHEDULED] = {
        "os-not-scheduled", true, "The pod can be scheduled on an OS whose kubelet refuses it",
        "spec.os, the pod's own OS label, sysctls and pod-level resources bind the kubelet, but not the scheduler.",
        "Add kubernetes.io/os to the pod's nodeSelector.",
    },
    [RULE_CONFLICT] = {
        "os-conflict", true, "The pod runs on no OS",
        "One of the pod's fields rules out Linux, and one rules out Windows.",
        "Change one of the fields that the message names.",
    },
    [RULE_INVALID] = {
        "os-invalid", true, "The API server refuses the pod for its spec.os",
        "spec.os.name is neither linux nor windows, or the pod has a field that is forbidden for that OS.",
        "Correct the name, or remove the field.",
    },
    [RULE_UNPINNED] = {
        "os-unpinned", false, "Nothing says which OS the pod is meant for",
        "No selector or required affinity names an OS, so the pod can land on Linux or on Windows.",
        "Add kubernetes.io/os to the pod's nodeSelector. For a multi-OS image, require the affinity kubernetes.io/os Exists.",
    },
    [RULE_DEPRECATED_LABEL] = {
        "deprecated-label", false, "The pod selects on a deprecated node label",
        "Its selector or node affinity has a beta label, which nodes may stop carrying.",
        "Use the replacement that the message names.",
    },
    [RULE_UNKNOWN_VALUE] = {
        "unknown-label-value", false, "The pod selects on a value that no node has",
        "Kubelets label a node with Go's name for its architecture, and with a Windows build such as 10.0.20348.",
        "Use the value that the message names.",
    },
    [RULE_IMAGE_CONFLICT] = {
        "image-conflict", true, "The pod can be scheduled only where its images cannot run",
        "No platform that the pod selects has a variant of each of its images.",
        "Change the image, or the selector.",
    },
    [RULE_IMAGE_NOT_SCHEDULED] = {
        "image-not-scheduled", true, "The pod can be scheduled where its images cannot run",
        "The scheduler does not know which OS, architecture and Windows build an image is built for.",
        "Add the selector or the affinity that the message names.",
    },
    [RULE_NO_PLATFORM] = {
        "no-platform", true, "The pod runs on none of the cluster's platforms",
        "Its own fields, selector or node affinity rule out each platform that --platforms lists.",
        "Change what it asks for, or add its platform to the cluster and to the list.",
    },
    [RULE_IMAGE_DOUBTFUL] = {
        "image-doubtful", false, "The pod's image may not run on every architecture that it selects",
        "The image is a single manifest, and its name, or what the pod selects, speaks against the architecture that it states.",
        "Select the image's true architecture, or publish it as an index. For a label that is no architecture's, give --neutral-label or --trust-single-manifests.",
    },
};

enum rule rule_named(struct text name)
{
    enum rule rule = 0;
    while (rule < RULE_COUNT && !text_is(name, rules[rule].name))
        rule++;
    return rule;
}

static bool is_separator(char c)
{
    return c == ',' || c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

bool next_rule_name(struct text *list, struct text *name)
{
    for (; list->len > 0 && is_separator(list->data[0]); list->len--)
        list->data++;
    *name = (struct text){ list->data, 0 };
    for (; list->len > 0 && !is_separator(list->data[0]); list->len--, name->len++)
        list->data++;
    return name->len > 0;
}
