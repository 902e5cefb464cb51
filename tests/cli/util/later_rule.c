/* Stands in front of the real library, as a later one with one more rule, which every pod breaks. */
#include <dlfcn.h>
#include <string.h>

#include "osfilter.h"

#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

static const osfilter_rule rule = { "page-size", "Its summary", "Its cause", "Its advice", 1 };

const osfilter_rule *osfilter_rule_at(size_t index)
{
    return index == 0 ? &rule : REAL(osfilter_rule_at)(index - 1);
}

osfilter_status osfilter_pod_assess(const osfilter_pod *pod, const osfilter_context *context,
                                    osfilter_assessment **out, osfilter_error *error)
{
    static osfilter_finding finding = { &rule, 1, .message = "it needs small pages" };
    static const osfilter_finding *const findings[] = { &finding };

    const osfilter_status status = REAL(osfilter_pod_assess)(pod, context, out, error);
    if (status != OSFILTER_OK)
        return status;
    for (size_t i = 0; context && i < context->ignored_rule_count; i++)
        finding.is_silenced |=
            strncmp(context->ignored_rules[i].data, rule.name, context->ignored_rules[i].len) == 0;
    (*out)->findings = findings;
    (*out)->finding_count = 1;
    return OSFILTER_OK;
}
