/* Each of the library's own allocations fails in turn, in each call. The linker sends them here;
 * protocol/trees.c fails jansson's. */
#include "support/allocations.h"
#include "lib/protocol/reviews.h"
#include "lib/typed.h"

struct allocations allocations;

/* One attempt at a call: what it is given, and what it may make. */
struct attempt {
    const char *json;
    osfilter_options options;
    uint32_t flags;
    osfilter_nodes *nodes;
    osfilter_error error;
    osfilter_verdict verdict;
    osfilter_pod *new_pod;
    osfilter_nodes *new_nodes;
    osfilter_images *images;
    osfilter_images *new_images;
    osfilter_platforms *new_platforms;
    osfilter_assessment *assessment;
    osfilter_reply *reply;
};

/* Made before any allocation is counted. */
static osfilter_pod_fields typed_pod; /* for pod_from_fields(), from its `json` */
static osfilter_pod *plain_pod;
static osfilter_options cluster_options;

static osfilter_status check(struct attempt *a)
{
    static const char node[] = "{\"status\":{\"nodeInfo\":{\"operatingSystem\":\"\\u004cinux\"}}}";
    return osfilter_check(WITH_LEN(a->json), WITH_LEN(node), &a->options, &a->verdict, &a->error);
}

static osfilter_status pod_parse(struct attempt *a)
{
    return osfilter_pod_parse(WITH_LEN(a->json), &a->options, &a->new_pod, &a->error);
}

static osfilter_status nodes_parse(struct attempt *a)
{
    return osfilter_nodes_parse(WITH_LEN(a->json), &a->new_nodes, &a->error);
}

static osfilter_status nodes_add(struct attempt *a)
{
    return osfilter_nodes_add(a->nodes, WITH_LEN(a->json), &a->error);
}

static osfilter_status nodes_put(struct attempt *a)
{
    return osfilter_nodes_put(a->nodes, WITH_LEN(a->json), &a->error);
}

/* `json` is just the name. */
static osfilter_status put_fields(struct attempt *a)
{
    const osfilter_node_fields fields = { sizeof fields, 0, { WITH_LEN(a->json) }, { "aix", 3 } };
    return osfilter_nodes_put_fields(a->nodes, &fields, &a->error);
}

static osfilter_status pod_from_fields(struct attempt *a)
{
    return osfilter_pod_from_fields(&typed_pod, &a->options, &a->new_pod, &a->error);
}

static osfilter_status pod_judge(struct attempt *a)
{
    const osfilter_node_fields node = { sizeof node, .operating_system = { "Linux", 5 } };
    return osfilter_pod_judge(plain_pod, &node, &a->verdict, &a->error);
}

static osfilter_status platforms_parse(struct attempt *a)
{
    return osfilter_platforms_parse(WITH_LEN(a->json), &a->new_platforms, &a->error);
}

static osfilter_status platforms_assume(struct attempt *a)
{
    return osfilter_platforms_assume(&a->new_platforms, &a->error);
}

static osfilter_status platforms_expand(struct attempt *a)
{
    return osfilter_platforms_expand(WITH_LEN(a->json), a->options.platforms, &a->new_platforms,
                                     &a->error);
}

static osfilter_status nodes_new_detailed(struct attempt *a)
{
    return osfilter_nodes_new_detailed(&a->new_nodes, &a->error);
}

static osfilter_status pod_assess(struct attempt *a)
{
    return osfilter_pod_assess(plain_pod, NULL, &a->assessment, &a->error);
}

static osfilter_status images_new(struct attempt *a)
{
    return osfilter_images_new(&a->new_images, &a->error);
}

static osfilter_status images_put(struct attempt *a)
{
    return osfilter_images_put(a->images, WITH_LEN("linux"), WITH_LEN(a->json), &a->error);
}

/* `json` is just the name. */
static osfilter_status images_put_fields(struct attempt *a)
{
    static const osfilter_image_platform platform = { { "windows", 7 } };
    const osfilter_image_fields fields = { sizeof fields, 1, { WITH_LEN(a->json) }, &platform, 1 };
    return osfilter_images_put_fields(a->images, &fields, &a->error);
}

static osfilter_status filter(struct attempt *a)
{
    return osfilter_extender_filter(WITH_LEN(a->json), a->nodes, &a->options, a->flags, &a->reply,
                                    &a->error);
}

static osfilter_status preempt(struct attempt *a)
{
    return osfilter_extender_preempt(WITH_LEN(a->json), a->nodes, &a->options, a->flags, &a->reply,
                                     &a->error);
}

static osfilter_status review(struct attempt *a)
{
    return osfilter_admission_review(WITH_LEN(a->json), &a->options, a->flags, &a->reply,
                                     &a->error);
}

#define EXISTS MATCH(ARCH, "Exists", "") ","
#define RICH_POD                                                                                \
    POD_WITH("'name':'p'", SPEC_OS("windows") "," TERMS(TERM(EXISTS EXISTS EXISTS EXISTS MATCH( \
                               OS, "In", "'a','b','c','d','e','f','w\\u0069ndows'"))))
#define IMAGE_POD POD(USES_BOTH("w2019", "absent") ",'imagePullSecrets':[{'name':'s'}]")
#define DOUBTED_POD                                               \
    POD(USES("one-amd64") "," SELECTOR("pool", "a") "," AFFINITY( \
        "pool", "In", "'a'") "," TOLERATES("'key':'k'"))
#define OWN(name) NODE(name, "", RUNS(name))
#define FULL_SET                                                                        \
    "[" OWN("linux") "," OWN("windows") "," OWN("c") "," OWN("d") "," OWN("e") "," OWN( \
        "f") "," OWN("g") "," OWN("h") "]"
#define PAGE "{'items':[" OWN("i") "," OWN("linux") "," OWN("\\u006a") "," LINUX("k") ",{}]}"
#define NAMES(pod, names) "{'Pod':" pod ",'NodeNames':[" names "]}"
#define VICTIMS(pod) \
    "{'Pod':" pod ",'NodeNameToMetaVictims':{'windows':{'Pods':[{'UID':'\\u0061'}]}}}"
#define OUR_TEMPLATE \
    POD_WITH("'annotations':{" RECORD("windows", "spec.os.name") "}", SELECTOR(OS, "windows"))

#define APPLIED(manifest) \
    "'annotations':{'kubectl.kubernetes.io/last-applied-configuration':'" manifest "'}"
#define APPLIED_SELECTOR                                                          \
    APPLIED("{\\'spec\\':{\\'template\\':{\\'spec\\':{\\'nodeSelector\\':{\\'" OS \
            "\\':\\'w\\\\u0069ndows\\'}}}}}")
#define OUR_IMAGE_TEMPLATE                                            \
    POD_WITH("'annotations':{" RECORD("windows", "spec.os.name") "}", \
             SELECTOR(OS, "windows") "," USES("any-linux"))

/* Among a row's flags: the node set is whole. */
#define DETAILED (1U << 31)

/* FULL_SET has eight nodes, and the set of images has one of each name, so that one more makes
 * a set's tables grow. */
static const struct {
    const char *name;
    osfilter_status (*call)(struct attempt *);
    const char *json;
    uint32_t flags;
} calls[] = {
    { "check", check, RICH_POD },
    { "parse a pod", pod_parse, RICH_POD },
    { "parse nodes", nodes_parse, FULL_SET },
    { "add a page", nodes_add, PAGE },
    { "put a new node", nodes_put, OWN("\\u0069") },
    { "replace a node", nodes_put, WINDOWS("linux") },
    { "put new fields", put_fields, "i" },
    { "replace fields", put_fields, "windows" },
    { "filter names", filter, NAMES(RICH_POD, "'linux','windows','c','d','new'") },
    { "filter an escaped name", filter, NAMES("{}", "'\\u0063'") },
    { "filter objects", filter, "{'Pod':" RICH_POD ",'Nodes':" PAGE "}" },
    { "filter to an Error", filter, NAMES(RICH_POD, "'new'") },
    { "filter a bad pod in a dry run", filter, NAMES("1", "'\\u0063'"), OSFILTER_DRY_RUN },
    { "preempt", preempt, VICTIMS(RICH_POD) },
    { "preempt for a plain pod", preempt, VICTIMS("{}") },
    { "preempt for a bad pod in a dry run", preempt, VICTIMS("1"), OSFILTER_DRY_RUN },
    { "patch a pod", review, NEW_POD(RICH_POD) },
    { "parse a pod with images", pod_parse, IMAGE_POD },
    { "make a pod from fields", pod_from_fields, RICH_POD },
    { "make one with images", pod_from_fields, IMAGE_POD },
    { "judge one node", pod_judge, "" },
    { "list platforms", platforms_parse, "windows/amd64" },
    { "assume them", platforms_assume, "" },
    { "expand a list", platforms_expand, "nodes" },
    { "assess a pod", pod_assess, "" },
    { "make a detailed set", nodes_new_detailed, "" },
    { "add to one", nodes_add, "[" AMD("a", TAINTED("NoSchedule")) "," ARM("a", "") "]", DETAILED },
    { "put a new node in one", nodes_put, AMD("a", TAINTED("NoSchedule")), DETAILED },
    { "replace a node of one", nodes_put, LINUX_ON("amd64", "linux", "a", CORDONED), DETAILED },
    { "put fields in one", put_fields, "i", DETAILED },
    { "parse a pod with a doubt", pod_parse, DOUBTED_POD },
    { "make one from fields", pod_from_fields, DOUBTED_POD },
    { "settle its doubt", review, NEW_POD(DOUBTED_POD) },
    { "make an image set", images_new, "" },
    { "put a new image's fields", images_put_fields, "i" },
    { "replace an image's fields", images_put_fields, "linux" },
    { "filter by images", filter, NAMES(IMAGE_POD, "'linux','windows'") },
    { "preempt by images", preempt, VICTIMS(IMAGE_POD) },
    { "add exclusions to an affinity", review,
      NEW_POD(POD(USES("amd64") "," TERMS(TERM(EXISTS EXISTS EXISTS MATCH("a", "Exists", ""))))) },
    { "warn of an image conflict", review, NEW_POD(POD(USES_BOTH("w2019", "any-linux"))) },
    { "replace an image", images_put,
      INDEX(ENTRY("linux", "arm", "") "," ENTRY("\\u0061", "b", "")) },
    { "patch a pod by its images", review, NEW_POD(IMAGE_POD) },
    { "stop for images", review, NEW_DAEMON_SET(DAEMON_SET("'namespace':'n'", POD(USES("absent")))),
      OSFILTER_STOP_FOR_IMAGES },
    { "restore a DaemonSet", review,
      CHANGED_DAEMON_SET(DAEMON_SET("", OUR_TEMPLATE), DAEMON_SET("", "{}")) },
    { "give a pod back its exclusions", review,
      CHANGED_POD(POD_WITH(EXCLUDED(ARCH "=arm64"), AFFINITY(ARCH, "NotIn", "'arm64'")), "{}") },
    { "deny a pod", review, NEW_POD(POD(SPEC_OS("aix"))), OSFILTER_DENY_CONFLICTS },
    { "warn of a bad pod", review, NEW_POD("1") },
    { "yield to a DaemonSet's manifest", review,
      CHANGED_DAEMON_SET(DAEMON_SET("", OUR_TEMPLATE),
                         DAEMON_SET(APPLIED_SELECTOR, OUR_IMAGE_TEMPLATE)) },
    { "read an escape in an old template", review,
      CHANGED_DAEMON_SET(DAEMON_SET("", POD(SELECTOR(OS, "l\\u0069nux"))), DAEMON_SET("", "{}")) },
};

static void assert_same_nodes(const char *what, const osfilter_nodes *found,
                              const osfilter_nodes *expected)
{
    assert_number(what, osfilter_nodes_count(found), osfilter_nodes_count(expected));
    for (size_t i = 0; i < osfilter_nodes_count(expected); i++) {
        size_t at = 0, expected_at = 0;
        const char *name = osfilter_nodes_name(expected, i, NULL);
        assert_same(what, osfilter_nodes_name(found, i, NULL), name);
        assert_same(what, osfilter_nodes_os(found, i, NULL), osfilter_nodes_os(expected, i, NULL));
        osfilter_nodes_find(found, WITH_LEN(name), &at);
        osfilter_nodes_find(expected, WITH_LEN(name), &expected_at);
        assert_number(what, at, expected_at);
    }
}

static const char *os_of_image(const osfilter_images *images, const char *name)
{
    osfilter_image_fields found = { sizeof found };
    bool is_found = osfilter_images_get(images, WITH_LEN(name), &found) == OSFILTER_OK;
    return is_found ? found.platforms[0].os.data : NULL;
}

static void assert_same_sets(const char *what, const struct attempt *found,
                             const struct attempt *expected)
{
    static const char *const names[] = { "linux", "windows", "i" };

    assert_same_nodes(what, found->nodes, expected->nodes);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_same(what, os_of_image(found->images, names[i]),
                    os_of_image(expected->images, names[i]));
}

static struct attempt prepare(const char *json, uint32_t flags, const char *set)
{
    struct attempt a = { json, cluster_options, flags };
    require(osfilter_images_new(&a.images, NULL) == OSFILTER_OK);
    require((flags & DETAILED ? osfilter_nodes_new_detailed : osfilter_nodes_new)(&a.nodes, NULL) ==
            0);
    require(osfilter_nodes_add(a.nodes, WITH_LEN(set), NULL) == OSFILTER_OK);
    for (size_t i = 0; i < osfilter_nodes_count(a.nodes); i++)
        require(osfilter_images_put(a.images, WITH_LEN(osfilter_nodes_name(a.nodes, i, NULL)),
                                    WITH_LEN("{\"os\":\"aix\"}"), NULL) == OSFILTER_OK);
    return a;
}

static void release(struct attempt *a)
{
    osfilter_nodes_free(a->nodes);
    osfilter_nodes_free(a->new_nodes);
    osfilter_pod_free(a->new_pod);
    osfilter_images_free(a->images);
    osfilter_images_free(a->new_images);
    osfilter_platforms_free(a->new_platforms);
    osfilter_assessment_free(a->assessment);
    osfilter_reply_free(a->reply);
}

START_TEST(a_failed_allocation_is_a_clean_error)
{
    const char *name = calls[_i].name, *json = requoted("%s", calls[_i].json);
    const char *set = requoted(FULL_SET);
    if (calls[_i].call == pod_from_fields)
        typed_pod = pod_fields_of(tree_of(json));
    plain_pod = pod_of("{}", 0);
    cluster_options = in_cluster(with_images(OSFILTER_LINUX), USUAL, BOTH_IN_POOL);
    struct attempt before = prepare(json, calls[_i].flags, set),
                   after = prepare(json, calls[_i].flags, set);
    allocations.asked = 0;
    assert_number(name, calls[_i].call(&after), OSFILTER_OK);
    const long needed = allocations.asked;
    ck_assert_int_gt(needed, 0);

    for (long failing = 1; failing <= needed; failing++) {
        const char *what = formatted("%s, allocation %ld", name, failing);
        long live_before = allocations.live;
        struct attempt a = prepare(json, calls[_i].flags, set);
        allocations.doomed = allocations.asked + failing;
        assert_number(what, calls[_i].call(&a), OSFILTER_ERROR_MEMORY);
        require_sound_error(OSFILTER_ERROR_MEMORY, &a.error, strlen(json));
        assert_number(what,
                      a.verdict || a.new_pod || a.new_nodes || a.new_images || a.new_platforms ||
                          a.assessment || a.reply,
                      false);
        assert_same_sets(what, &a, &before);

        /* The sets are still sound, so the same call now does what it should have. */
        assert_number(what, calls[_i].call(&a), OSFILTER_OK);
        assert_same_sets(what, &a, &after);
        assert_same(what, osfilter_reply_body(a.reply, NULL),
                    osfilter_reply_body(after.reply, NULL));
        release(&a);
        assert_number(what, allocations.live, live_before);
    }
    release(&before);
    release(&after);
    osfilter_pod_free(plain_pod);
}
END_TEST

static const int platform_counts[] = { 1, 1000 };

START_TEST(judging_and_removing_allocate_nothing)
{
    const osfilter_options options = with_images(OSFILTER_LINUX);
    osfilter_pod *pod = pod_with(_i ? RICH_POD : IMAGE_POD, &options);
    osfilter_nodes *nodes = nodes_of("[]");
    osfilter_verdict verdicts[1000];
    for (int i = 0; i < (int)COUNT_OF(verdicts); i++) {
        const char *node = requoted(NODE("%d", "", RUNS("%d")), i, i % platform_counts[_i]);
        require(osfilter_nodes_put(nodes, WITH_LEN(node), NULL) == OSFILTER_OK);
    }

    osfilter_image_use use = { sizeof use };
    const osfilter_status expected = _i ? OSFILTER_ERROR_NOT_FOUND : OSFILTER_OK;
    size_t index;
    allocations.asked = 0;
    require(osfilter_filter(pod, nodes, verdicts, sizeof verdicts) == OSFILTER_OK);
    require(osfilter_pod_image(pod, 0, &use) == expected);
    require(osfilter_pod_unfit_image(pod, nodes, 0, &index) == expected);
    require(os_of_image(options.images, "w2019"));
    require(osfilter_nodes_arch(nodes, 0, NULL) && osfilter_nodes_build(nodes, 0, NULL));
    while (osfilter_nodes_count(nodes) > 0)
        require(osfilter_nodes_remove(nodes, WITH_LEN(osfilter_nodes_name(nodes, 0, NULL))) == 0);
    assert_number("allocations", allocations.asked, 0);
    osfilter_nodes_free(nodes);
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(churn_leaves_no_platforms_or_words_behind)
{
    const char *set = requoted(FULL_SET);
    struct attempt a = prepare("", DETAILED, set);
    long live_before = allocations.live;
    for (int i = 0; i < 5000; i++) {
        char os[16];
        osfilter_node_fields fields = { sizeof fields, 0, { "c", 1 }, { os } };
        fields.operating_system.len = (size_t)snprintf(os, sizeof os, "%d", i);
        const osfilter_label label = { fields.operating_system, fields.operating_system };
        fields.labels = &label;
        fields.label_count = 1;
        require(osfilter_nodes_put_fields(a.nodes, &fields, NULL) == OSFILTER_OK);
    }
    require(allocations.live - live_before < 100);
    release(&a);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_failed_allocation_is_a_clean_error, calls);
    ADD_ROWS(tests, judging_and_removing_allocate_nothing, platform_counts);
    tcase_add_test(tests, churn_leaves_no_platforms_or_words_behind);
}
