/* One pod against one node. */
#include "lib/arguments.h"
#include "lib/json/node_reader.h"
#include "lib/node_fields.h"
#include "lib/rule/rule.h"

/* An offset means little until the caller knows which of the two documents it is in. */
static osfilter_status blame(osfilter_error *error, const osfilter_error *fault, const char *side)
{
    if (fault->status == OSFILTER_ERROR_ARGUMENT || fault->status == OSFILTER_ERROR_MEMORY)
        return error_set(error, fault->status, "%s", fault->message);
    error_set(error, fault->status, "%s: %s", side, fault->message);
    if (error) {
        error->offset = fault->offset;
        memcpy(error->path, fault->path, sizeof error->path);
    }
    return fault->status;
}

/* False if memory ran out. */
static bool judge_facts(const osfilter_pod *pod, const struct node_facts *facts,
                        osfilter_verdict *out)
{
    struct platform platform;
    struct buffer scratch = { 0 };
    bool is_described = platform_describe(&platform, facts, &scratch);
    if (is_described)
        *out = judge(pod, &platform);
    buffer_free(&scratch);
    return is_described;
}

static osfilter_status judge_node(const osfilter_pod *pod, const char *json, size_t len,
                                  osfilter_verdict *out, osfilter_error *error)
{
    struct node_facts facts;
    struct source source;
    source_open(&source, json, len);
    node_read_source(&source, &facts);
    if (source_ok(&source) && !judge_facts(pod, &facts, out))
        source_fail_memory(&source);
    return source_close(&source, error);
}

osfilter_status osfilter_pod_judge(const osfilter_pod *pod, const osfilter_node_fields *node,
                                   osfilter_verdict *out, osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = 0;
    if (!pod)
        return refuse_null(error, "pod");
    struct node_facts facts;
    osfilter_node_fields checked;
    osfilter_status status = node_fields_read(&facts, &checked, node, error);
    return status != OSFILTER_OK || judge_facts(pod, &facts, out) ? status : error_no_memory(error);
}

osfilter_status osfilter_check(const char *pod_json, size_t pod_len, const char *node_json,
                               size_t node_len, const osfilter_options *options,
                               osfilter_verdict *out, osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = 0;
    if (!pod_json || !node_json)
        return refuse_null(error, pod_json ? "node_json" : "pod_json");

    osfilter_pod *pod;
    osfilter_error fault;
    if (osfilter_pod_parse(pod_json, pod_len, options, &pod, &fault) != OSFILTER_OK)
        return blame(error, &fault, "pod");
    osfilter_status status = judge_node(pod, node_json, node_len, out, &fault);
    osfilter_pod_free(pod);
    return status == OSFILTER_OK ? error_clear(error) : blame(error, &fault, "node");
}
