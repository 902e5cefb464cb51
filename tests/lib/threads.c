/* Threads that share const objects, and update their own, get the answers that one thread gets.
 * `./dev threads` runs this under ThreadSanitizer, and fails if it leaves an export out. */
#include <pthread.h>

#include "common/buffer.h"
#include "lib/protocol/reviews.h"
#include "lib/typed.h"

#define THE_POD \
    POD_WITH("'namespace':'n'", USES_BOTH("w2022", "absent") ",'imagePullSecrets':[{'name':'s'}]")

/* Made before the threads start, and only read by them. */
static struct {
    const char *pod_json, *node_json, *cluster_json, *image_json;
    const char *filter_json, *preempt_json, *review_json;
    osfilter_pod_fields pod_fields;
    osfilter_node_fields node_fields;
    osfilter_options options;
    osfilter_pod *pod;
    osfilter_nodes *nodes;
    osfilter_reply *reply;
} shared;

static void succeeds(osfilter_status status)
{
    require(status == OSFILTER_OK);
}

static void describe_nodes(struct buffer *out, const osfilter_pod *pod, const osfilter_nodes *nodes)
{
    osfilter_verdict verdicts[4];
    succeeds(osfilter_filter(pod, nodes, verdicts, COUNT_OF(verdicts)));
    for (size_t i = 0; i < osfilter_nodes_count(nodes); i++) {
        size_t index, unfit = SIZE_MAX;
        const char *name = osfilter_nodes_name(nodes, i, NULL);
        succeeds(osfilter_nodes_find(nodes, WITH_LEN(name), &index));
        osfilter_status status = osfilter_pod_unfit_image(pod, nodes, i, &unfit);
        buffer_printf(out, "%s %zu %s %s %s %s %s %zu %s\n", name, index,
                      osfilter_nodes_os(nodes, i, NULL), osfilter_nodes_arch(nodes, i, NULL),
                      osfilter_nodes_build(nodes, i, NULL), osfilter_verdict_reason(verdicts[i]),
                      osfilter_verdict_message(verdicts[i]), unfit,
                      osfilter_status_message(status));
    }
}

static void describe_pod(struct buffer *out, const osfilter_pod *pod)
{
    osfilter_assessment *assessment;
    osfilter_image_use use = { sizeof use };
    osfilter_verdict verdict;
    succeeds(osfilter_pod_assess(pod, NULL, &assessment, NULL));
    succeeds(osfilter_pod_image(pod, 0, &use));
    succeeds(osfilter_pod_judge(pod, &shared.node_fields, &verdict, NULL));
    buffer_printf(out, "%s %zu %s %u\n", assessment->findings[0]->message,
                  assessment->preventive_fix->selector_count, use.built_for, verdict);
    osfilter_assessment_free(assessment);
    describe_nodes(out, pod, shared.nodes);
}

static void describe_reply(struct buffer *out, const osfilter_reply *reply)
{
    buffer_printf(out, "%zu ", osfilter_reply_known_images(reply));
    buffer_printf(out, "%s %zu %zu %s %s %s %s %s %s %s %s\n", osfilter_reply_body(reply, NULL),
                  osfilter_reply_count(reply, OSFILTER_FITS), osfilter_reply_unknown_nodes(reply),
                  osfilter_reply_outcome(reply), osfilter_reply_cause(reply),
                  osfilter_reply_subject(reply), osfilter_reply_message(reply),
                  osfilter_reply_missing_image(reply, 0, NULL),
                  osfilter_reply_pull_secret(reply, 0, NULL), osfilter_reply_namespace(reply),
                  osfilter_reply_service_account(reply));
}

static void read_shared(struct buffer *out)
{
    osfilter_verdict verdict;
    osfilter_image_fields image = { sizeof image };
    succeeds(osfilter_check(WITH_LEN(shared.pod_json), WITH_LEN(shared.node_json), &shared.options,
                            &verdict, NULL));
    succeeds(osfilter_images_get(shared.options.images, WITH_LEN("multi"), &image));
    succeeds(osfilter_options_check(&shared.options, NULL));
    osfilter_platform_set fitting;
    succeeds(osfilter_images_fitting(shared.options.images, WITH_LEN("multi"),
                                     shared.options.platforms, &fitting));
    buffer_printf(out, "%llx ", (unsigned long long)fitting);
    buffer_printf(out, "%s %u %s %u %zu\n", osfilter_rule_at(0)->name, osfilter_abi_version(),
                  osfilter_vector_path(), verdict, image.platform_count);
    describe_pod(out, shared.pod);
    describe_reply(out, shared.reply);
}

static void answer_requests(struct buffer *out)
{
    osfilter_reply *replies[3];
    succeeds(osfilter_extender_filter(WITH_LEN(shared.filter_json), shared.nodes, &shared.options,
                                      0, &replies[0], NULL));
    succeeds(osfilter_extender_preempt(WITH_LEN(shared.preempt_json), shared.nodes, &shared.options,
                                       0, &replies[1], NULL));
    succeeds(osfilter_admission_review(WITH_LEN(shared.review_json), &shared.options, 0,
                                       &replies[2], NULL));
    for (size_t i = 0; i < COUNT_OF(replies); i++) {
        describe_reply(out, replies[i]);
        osfilter_reply_free(replies[i]);
    }
}

static void update_own_nodes(struct buffer *out)
{
    osfilter_nodes *sets[3];
    succeeds(osfilter_nodes_parse(WITH_LEN(shared.cluster_json), &sets[0], NULL));
    succeeds(osfilter_nodes_put(sets[0], WITH_LEN(shared.node_json), NULL));
    succeeds(osfilter_nodes_remove(sets[0], WITH_LEN("linux-0")));
    succeeds(osfilter_nodes_new_detailed(&sets[1], NULL));
    succeeds(osfilter_nodes_add(sets[1], WITH_LEN(shared.cluster_json), NULL));
    succeeds(osfilter_nodes_put_fields(sets[1], &shared.node_fields, NULL));
    succeeds(osfilter_nodes_new(&sets[2], NULL));
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        describe_nodes(out, shared.pod, sets[i]);
        osfilter_nodes_free(sets[i]);
    }
}

static void update_own_images(struct buffer *out)
{
    osfilter_images *images;
    osfilter_image_fields image = { sizeof image };
    succeeds(osfilter_images_new(&images, NULL));
    succeeds(osfilter_images_get(shared.options.images, WITH_LEN("w2022"), &image));
    succeeds(osfilter_images_put_fields(images, &image, NULL));
    succeeds(osfilter_images_put(images, WITH_LEN("absent"), WITH_LEN(shared.image_json), NULL));

    osfilter_pod *pod;
    const osfilter_options options = { sizeof options, .images = images };
    succeeds(osfilter_pod_parse(WITH_LEN(shared.pod_json), &options, &pod, NULL));
    osfilter_images_free(images);
    describe_pod(out, pod);
    osfilter_pod_free(pod);
}

static void list_platforms(struct buffer *out)
{
    osfilter_platforms *lists[4];
    succeeds(osfilter_platforms_parse(WITH_LEN("linux/amd64,windows/amd64"), &lists[0], NULL));
    succeeds(osfilter_platforms_from_nodes(shared.nodes, &lists[1], NULL));
    succeeds(
        osfilter_platforms_expand(WITH_LEN("nodes"), shared.options.platforms, &lists[2], NULL));
    succeeds(osfilter_platforms_assume(&lists[3], NULL));
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        char words[OSFILTER_PLATFORM_WORDS];
        succeeds(osfilter_platforms_describe(
            lists[i], osfilter_platforms_of(lists[i], OSFILTER_WINDOWS), words, sizeof words));
        buffer_puts(out, words);
        osfilter_platform_set found;
        succeeds(osfilter_platforms_find(lists[i], shared.nodes, 2, &found));
        buffer_printf(out, "%s %u\n", osfilter_platforms_name(lists[i], 1, NULL), (unsigned)found);
        osfilter_platforms_free(lists[i]);
    }
    size_t index;
    buffer_printf(out, "%d\n", osfilter_pod_doubtful_image(shared.pod, shared.nodes, 0, &index));
}

static void *call_everything(void *out)
{
    read_shared(out);
    answer_requests(out);
    update_own_nodes(out);
    update_own_images(out);
    list_platforms(out);

    osfilter_pod *pod;
    succeeds(osfilter_pod_from_fields(&shared.pod_fields, &shared.options, &pod, NULL));
    describe_pod(out, pod);
    osfilter_pod_free(pod);
    return NULL;
}

static void make_shared(void)
{
    shared.pod_json = requoted(THE_POD);
    shared.node_json = requoted(WINDOWS("new"));
    shared.cluster_json = requoted(CLUSTER);
    shared.image_json = requoted(BUILT_FOR("windows", "amd64", "10.0.26100.1"));
    shared.filter_json = requoted("{'Pod':" THE_POD ",'NodeNames':['linux-0','windows-0']}");
    shared.preempt_json = requoted("{'Pod':" THE_POD ",'NodeNameToMetaVictims':{'windows-0':{}}}");
    shared.review_json =
        requoted(CHANGED_DAEMON_SET(DAEMON_SET("", POD("")), DAEMON_SET("", THE_POD)));
    shared.pod_fields = pod_fields_of(tree_of(shared.pod_json));
    shared.node_fields = node_fields_of(tree_of(shared.node_json));
    shared.options = in_cluster(with_runtime_classes(with_images(OSFILTER_LINUX)),
                                "nodes,windows/amd64", BOTH_IN_POOL "," WIN("20348"));
    shared.pod = pod_with(THE_POD, &shared.options);
    shared.nodes = nodes_of(CLUSTER);
    succeeds(osfilter_admission_review(WITH_LEN(shared.review_json), &shared.options, 0,
                                       &shared.reply, NULL));
}

START_TEST(threads_get_what_one_thread_gets)
{
    pthread_t threads[4];
    struct buffer answers[COUNT_OF(threads)] = { 0 }, alone = { 0 };
    make_shared();
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        require(pthread_create(&threads[i], NULL, call_everything, &answers[i]) == 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        require(pthread_join(threads[i], NULL) == 0);

    /* This comes last, so that it cannot have filled a cache for them. */
    call_everything(&alone);
    assert_contains("one thread", buffer_string(&alone), "ImageBuildMismatch");
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_same("a thread", buffer_string(&answers[i]), buffer_string(&alone));
        buffer_free(&answers[i]);
    }
    buffer_free(&alone);
    osfilter_reply_free(shared.reply);
    osfilter_nodes_free(shared.nodes);
    osfilter_pod_free(shared.pod);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, threads_get_what_one_thread_gets);
}
