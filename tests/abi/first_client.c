/* A host that was written against the first release's header. It must run with every libosfilter.so.1,
 * so it is never brought up to date. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "1.0/osfilter.h"

#define TEXT(string) (string), strlen(string)
#define EXPECT(condition) ((condition) ? (void)0 : fail(#condition))

static void fail(const char *condition)
{
    fprintf(stderr, "expected: %s\n", condition);
    exit(EXIT_FAILURE);
}

static const char pod_json[] = "{\"spec\":{\"nodeSelector\":{\"spot\":\"true\"}}}";
static const char node_json[] =
    "{\"metadata\":{\"name\":\"l\",\"labels\":{\"kubernetes.io/os\":\"linux\"}}}";
static const osfilter_text neutral = { "spot", 4 };
static const osfilter_options options = { sizeof options, OSFILTER_LINUX, &neutral, 1 };

static void check_one_pair(void)
{
    osfilter_verdict verdict;
    osfilter_error error;
    EXPECT(osfilter_check(TEXT(pod_json), TEXT(node_json), &options, &verdict, &error) ==
           OSFILTER_OK);
    EXPECT(verdict == OSFILTER_FITS);
    osfilter_check(TEXT("{\"spec\":1}"), TEXT(node_json), NULL, &verdict, &error);
    EXPECT(error.status == OSFILTER_ERROR_FIELD && error.offset == 8);
    EXPECT(strcmp(error.path, "spec") == 0 && strncmp(error.message, TEXT("pod: ")) == 0);
}

static void judge_a_pod(const osfilter_nodes *nodes)
{
    osfilter_pod *pod;
    osfilter_verdict verdicts[2];
    osfilter_assessment assessment = { sizeof assessment };
    EXPECT(osfilter_pod_parse(TEXT(pod_json), &options, &pod, NULL) == OSFILTER_OK);
    EXPECT(osfilter_filter(pod, nodes, verdicts, 2) == OSFILTER_OK);
    EXPECT(verdicts[0] == OSFILTER_FITS && verdicts[1] == OSFILTER_ASSUMED_OS_MISMATCH);
    EXPECT(strcmp(osfilter_verdict_reason(verdicts[1]), "AssumedOSMismatch") == 0);
    EXPECT(osfilter_pod_assess(pod, &assessment) == OSFILTER_OK);
    EXPECT(assessment.pin == OSFILTER_LINUX && strcmp(assessment.pin_reason, "default-os") == 0);
    osfilter_pod_free(pod);
}

static void answer_a_request(const osfilter_nodes *nodes)
{
    const char *request = "{\"Pod\":{},\"NodeNames\":[\"w\"]}";
    osfilter_reply *reply;
    EXPECT(osfilter_extender_filter(TEXT(request), nodes, &options, OSFILTER_DRY_RUN, &reply,
                                    NULL) == OSFILTER_OK);
    EXPECT(osfilter_reply_count(reply, OSFILTER_ASSUMED_OS_MISMATCH) == 1);
    EXPECT(strstr(osfilter_reply_body(reply, NULL), "[\"w\"]"));
    EXPECT(strcmp(osfilter_reply_outcome(reply), "judged") == 0);
    osfilter_reply_free(reply);
}

int main(void)
{
    const osfilter_label label = { { TEXT("kubernetes.io/os") }, { TEXT("windows") } };
    const osfilter_node_fields fields = { sizeof fields, 0, { "w", 1 }, .labels = &label, 1 };
    osfilter_nodes *nodes;
    EXPECT(osfilter_abi_version() >> 16 == OSFILTER_ABI_MAJOR);
    EXPECT(osfilter_nodes_parse(TEXT(node_json), &nodes, NULL) == OSFILTER_OK);
    EXPECT(osfilter_nodes_put_fields(nodes, &fields, NULL) == OSFILTER_OK);
    check_one_pair();
    judge_a_pod(nodes);
    answer_a_request(nodes);
    osfilter_nodes_free(nodes);
    return EXIT_SUCCESS;
}
