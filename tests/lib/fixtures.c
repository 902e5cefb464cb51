#include "lib/fixtures.h"

/* Nothing in it passes for what the library should have written. */
static osfilter_error dirty_error(void)
{
    osfilter_error error;
    memset(&error, 'x', sizeof error);
    return error;
}

static void assert_succeeded(const char *json, osfilter_status status, const osfilter_error *error)
{
    require_sound_error(status, error, SIZE_MAX);
    assert_same(json, error->message, "");
}

osfilter_options assuming(osfilter_systems system)
{
    static const osfilter_text neutral[] = { { NULL, 0 }, { "spot, and no terminator", 4 } };
    return (osfilter_options){ sizeof(osfilter_options), system, neutral, COUNT_OF(neutral) };
}

/* The library must not keep its input. */
static void spoil(char *json)
{
    memset(json, '?', strlen(json));
}

osfilter_pod *pod_of(const char *json, osfilter_systems default_os)
{
    osfilter_pod *pod;
    osfilter_error error = dirty_error();
    osfilter_options options = assuming(default_os);
    char *input = requoted("%s", json);
    assert_succeeded(json, osfilter_pod_parse(WITH_LEN(input), &options, &pod, &error), &error);
    spoil(input);
    return pod;
}

osfilter_nodes *nodes_of(const char *json)
{
    osfilter_nodes *nodes;
    osfilter_error error = dirty_error();
    char *input = requoted("%s", json);
    assert_succeeded(json, osfilter_nodes_parse(WITH_LEN(input), &nodes, &error), &error);
    spoil(input);
    return nodes;
}

osfilter_verdict verdict_of(const char *pod, const char *node, osfilter_systems default_os)
{
    osfilter_verdict alone, in_batch;
    osfilter_error error = dirty_error();
    osfilter_options options = assuming(default_os);
    const char *pod_json = requoted("%s", pod), *node_json = requoted("%s", node);
    assert_succeeded(
        pod, osfilter_check(WITH_LEN(pod_json), WITH_LEN(node_json), &options, &alone, &error),
        &error);

    osfilter_pod *digest = pod_of(pod, default_os);
    osfilter_nodes *nodes = nodes_of(node);
    assert_number(pod, osfilter_filter(digest, nodes, &in_batch, 1), OSFILTER_OK);
    assert_number(pod, in_batch, alone);
    osfilter_nodes_free(nodes);
    osfilter_pod_free(digest);
    return alone;
}

osfilter_assessment assessment_of(const char *pod, osfilter_systems default_os)
{
    osfilter_assessment assessment = { sizeof assessment };
    osfilter_pod *digest = pod_of(pod, default_os);
    assert_number(pod, osfilter_pod_assess(digest, &assessment), OSFILTER_OK);
    osfilter_pod_free(digest);
    return assessment;
}

char *recorded(const char *name)
{
    return lasting(read_file(formatted(DATA_DIR "/wire/%s.json", name), NULL));
}

char *outcome_of(const osfilter_reply *reply)
{
    return formatted("%s/%s", osfilter_reply_outcome(reply), osfilter_reply_cause(reply));
}

json_t *body_of(const osfilter_reply *reply)
{
    size_t len;
    const char *body = osfilter_reply_body(reply, &len);
    assert_number(body, len, strlen(body));
    return tree_of(body);
}
