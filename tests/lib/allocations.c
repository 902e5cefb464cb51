/* Each of the library's own allocations fails in turn, in each call. The linker sends them here;
 * jansson's, which it may not report, are left alone. */
#include "lib/protocol/reviews.h"
#include "lib/typed.h"

void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
void __real_free(void *old), __wrap_free(void *old);

static long asked;  /* allocations so far */
static long doomed; /* the one of them that fails; 0 for none */
static long live;

static void *counted(void *block)
{
    live += block != NULL;
    return block;
}

void *__wrap_malloc(size_t size)
{
    return ++asked == doomed ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return ++asked == doomed ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *old, size_t size)
{
    if (!old)
        return __wrap_malloc(size);
    return ++asked == doomed ? NULL : __real_realloc(old, size);
}

void __wrap_free(void *old)
{
    live -= old != NULL;
    __real_free(old);
}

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
    osfilter_reply *reply;
};

/* Made before any allocation is counted. */
static osfilter_pod_fields typed_pod;
static osfilter_pod *plain_pod;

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

static osfilter_status images_new(struct attempt *a)
{
    return osfilter_images_new(&a->new_images, &a->error);
}

static osfilter_status images_put(struct attempt *a)
{
    return osfilter_images_put(a->images, "a", 1, WITH_LEN(a->json), &a->error);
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

/* FULL_SET has eight nodes, so that one more makes each of a set's tables grow. */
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
    { "judge one node", pod_judge, "" },
    { "make an image set", images_new, "" },
    { "put an image", images_put, INDEX(ENTRY("linux", "arm", "") "," ENTRY("\\u0061", "b", "")) },
    { "patch a pod by its images", review, NEW_POD(IMAGE_POD) },
    { "stop for images", review, NEW_DAEMON_SET(DAEMON_SET("'namespace':'n'", POD(USES("absent")))),
      OSFILTER_STOP_FOR_IMAGES },
    { "restore a DaemonSet", review,
      CHANGED_DAEMON_SET(DAEMON_SET("", OUR_TEMPLATE), DAEMON_SET("", "{}")) },
    { "deny a pod", review, NEW_POD(POD(SPEC_OS("aix"))), OSFILTER_DENY_CONFLICTS },
    { "warn of a bad pod", review, NEW_POD("1") },
    { "repin a DaemonSet", review,
      NEW_DAEMON_SET(DAEMON_SET("'annotations':{'kubectl.kubernetes.io/"
                                "last-applied-configuration':'{\\'\\\\u0061\\':1}'}",
                                OUR_TEMPLATE)) },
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

static struct attempt prepare(const char *json, uint32_t flags, const char *set)
{
    struct attempt a = { json, with_images(OSFILTER_LINUX), flags };
    require(osfilter_images_new(&a.images, NULL) == OSFILTER_OK);
    require(osfilter_nodes_parse(WITH_LEN(set), &a.nodes, NULL) == OSFILTER_OK);
    return a;
}

static void release(struct attempt *a)
{
    osfilter_nodes_free(a->nodes);
    osfilter_nodes_free(a->new_nodes);
    osfilter_pod_free(a->new_pod);
    osfilter_images_free(a->images);
    osfilter_images_free(a->new_images);
    osfilter_reply_free(a->reply);
}

START_TEST(a_failed_allocation_is_a_clean_error)
{
    const char *name = calls[_i].name, *json = requoted("%s", calls[_i].json);
    const char *set = requoted(FULL_SET);
    typed_pod = pod_fields_of(tree_of(requoted(RICH_POD)));
    plain_pod = pod_of("{}", 0);
    struct attempt before = prepare(json, calls[_i].flags, set),
                   after = prepare(json, calls[_i].flags, set);
    asked = 0;
    assert_number(name, calls[_i].call(&after), OSFILTER_OK);
    const long needed = asked;
    ck_assert_int_gt(needed, 0);

    for (long failing = 1; failing <= needed; failing++) {
        const char *what = formatted("%s, allocation %ld", name, failing);
        long live_before = live;
        struct attempt a = prepare(json, calls[_i].flags, set);
        doomed = asked + failing;
        assert_number(what, calls[_i].call(&a), OSFILTER_ERROR_MEMORY);
        require_sound_error(OSFILTER_ERROR_MEMORY, &a.error, strlen(json));
        assert_number(what, a.verdict || a.new_pod || a.new_nodes || a.new_images || a.reply,
                      false);
        assert_same_nodes(what, a.nodes, before.nodes);

        /* The set is still sound, so the same call now does what it should have. */
        assert_number(what, calls[_i].call(&a), OSFILTER_OK);
        assert_same_nodes(what, a.nodes, after.nodes);
        release(&a);
        assert_number(what, live, live_before);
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

    osfilter_assessment assessment = { sizeof assessment };
    asked = 0;
    require(osfilter_filter(pod, nodes, verdicts, sizeof verdicts) == OSFILTER_OK);
    require(osfilter_pod_assess(pod, &assessment) == OSFILTER_OK);
    while (osfilter_nodes_count(nodes) > 0)
        require(osfilter_nodes_remove(nodes, WITH_LEN(osfilter_nodes_name(nodes, 0, NULL))) == 0);
    assert_number("allocations", asked, 0);
    osfilter_nodes_free(nodes);
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(churn_leaves_no_platforms_behind)
{
    const char *set = requoted(FULL_SET);
    struct attempt a = prepare("", 0, set);
    long live_before = live;
    for (int i = 0; i < 5000; i++) {
        char os[16];
        osfilter_node_fields fields = { sizeof fields, 0, { "c", 1 }, { os } };
        fields.operating_system.len = (size_t)snprintf(os, sizeof os, "%d", i);
        require(osfilter_nodes_put_fields(a.nodes, &fields, NULL) == OSFILTER_OK);
    }
    require(live - live_before < 100);
    release(&a);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_failed_allocation_is_a_clean_error, calls);
    ADD_ROWS(tests, judging_and_removing_allocate_nothing, platform_counts);
    tcase_add_test(tests, churn_leaves_no_platforms_behind);
}
