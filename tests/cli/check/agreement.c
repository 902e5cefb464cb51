/* `pin` and the webhook give the same pod the same selector, and so does `check --fix` where there
 * is a finding. The random pods have none of what they are documented to differ on: osfilter/skip,
 * osfilter/ignore, a RuntimeClass in the input. */
#include "common/buffer.h"
#include "harness.h"
#include "osfilter.h"
#include "support/patch.h"
#include "support/random.h"

enum {
    PODS = 400
};

#define REQUIRED(expression)                                                        \
    "'affinity':{'nodeAffinity':{'requiredDuringSchedulingIgnoredDuringExecution':" \
    "{'nodeSelectorTerms':[{'matchExpressions':[" expression "]}]}}},"

/* One of the choices, or more often nothing. */
#define MAYBE(array) (random_below(4) == 0 ? ONE_OF(array) : "")

static const char *random_pod(void)
{
    static const char *const metadata[] = {
        "'labels':{'kubernetes.io/os':'linux'},",
        "'labels':{'kubernetes.io/os':'windows'},",
        "'annotations':{'kubernetes.io/config.mirror':'a'},",
        "'ownerReferences':[{'kind':'DaemonSet','name':'d','controller':true}],",
    };
    static const char *const systems[] = { "'os':{'name':'linux'},", "'os':{'name':'windows'}," };
    static const char *const selectors[] = {
        "'nodeSelector':{},",
        "'nodeSelector':{'kubernetes.io/os':'linux'},",
        "'nodeSelector':{'beta.kubernetes.io/os':'windows'},",
        "'nodeSelector':{'kubernetes.io/arch':'arm64'},",
        "'nodeSelector':{'node.kubernetes.io/windows-build':'10.0.20348'},",
        "'nodeSelector':{'pool':'a'},",
        "'nodeSelector':{'type':'virtual-kubelet'},",
    };
    static const char *const affinities[] = {
        REQUIRED("{'key':'kubernetes.io/os','operator':'Exists'}"),
        REQUIRED("{'key':'kubernetes.io/os','operator':'In','values':['linux']}"),
        REQUIRED("{'key':'kubernetes.io/os','operator':'NotIn','values':['linux']}"),
        REQUIRED("{'key':'kubernetes.io/os','operator':'In','values':['linux','windows']}"),
        REQUIRED("{'key':'topology.kubernetes.io/zone','operator':'In','values':['a']}"),
    };
    static const char *const contexts[] = {
        "'securityContext':{'sysctls':[{'name':'a','value':'b'}]},",
        "'securityContext':{'windowsOptions':{'hostProcess':true}},",
    };
    static const char *const others[] = {
        "'resources':{'limits':{'cpu':'1'}},",
        "'nodeName':'n',",
        "'tolerations':[{'key':'virtual-kubelet.io/provider'}],",
        "'tolerations':[{'key':'os','value':'win2019'}],",
    };
    static const char *const images[] = { "nginx", "nginx", "nanoserver" };

    /* One at a time: C does not say in which order arguments are worked out. */
    const char *start = formatted("'metadata':{%s'name':'p'},'spec':{", MAYBE(metadata));
    start = formatted("%s%s", start, MAYBE(systems));
    start = formatted("%s%s", start, MAYBE(selectors));
    start = formatted("%s%s", start, MAYBE(affinities));
    start = formatted("%s%s", start, MAYBE(contexts));
    start = formatted("%s%s", start, MAYBE(others));
    return formatted("%s'containers':[{'name':'c','image':'%s'}]}", start, ONE_OF(images));
}

static const char *random_object(void)
{
    const char *pod = random_pod();
    return random_below(4) > 0
               ? requoted("{'apiVersion':'v1','kind':'Pod',%s}", pod)
               : requoted("{'apiVersion':'apps/v1','kind':'DaemonSet','spec':{'template':{%s}}}",
                          pod);
}

static const char *selector_of(json_t *object)
{
    json_t *template = member_at(object, "spec.template");
    return dump_of(member_at(template ? template : object, "spec.nodeSelector"));
}

/* Returns the object as the API server would store it. */
static json_t *admitted(const char *object, osfilter_systems default_os, bool *is_by_affinity)
{
    bool is_pod = strstr(object, "\"Pod\"");
    const char *review = requoted(
        "{'apiVersion':'admission.k8s.io/v1','kind':'AdmissionReview','request':{'uid':'u',"
        "'operation':'CREATE','kind':{'group':'%s','version':'v1','kind':'%s'},"
        "'resource':{'group':'%s','version':'v1','resource':'%s'},'object':%s}}",
        is_pod ? "" : "apps", is_pod ? "Pod" : "DaemonSet", is_pod ? "" : "apps",
        is_pod ? "pods" : "daemonsets", object);
    const osfilter_options options = { sizeof options, default_os };
    osfilter_reply *reply;
    ck_assert_int_eq(osfilter_admission_review(WITH_LEN(review), &options, 0, &reply, NULL),
                     OSFILTER_OK);
    *is_by_affinity = strcmp(osfilter_reply_cause(reply), "affinity") == 0;
    json_t *tree = tree_of(review);
    apply_answer(tree, tree_of(osfilter_reply_body(reply, NULL)));
    osfilter_reply_free(reply);
    return member_at(tree, "request.object");
}

static const char *const guesses[] = {
    [0] = NULL,
    [OSFILTER_LINUX] = "--default-os=linux",
    [OSFILTER_WINDOWS] = "--default-os=windows",
};

START_TEST(fix_pin_and_the_webhook_write_the_same_selector)
{
    const char *objects[PODS];
    struct buffer file = { 0 };
    seed_random(_i + 1);
    for (size_t i = 0; i < PODS; i++) {
        objects[i] = random_object();
        buffer_printf(&file, "--- %s\n", objects[i]);
    }
    write_file("a.yaml", buffer_string(&file));
    char *pinned_lines = lasting(strdup(RUN(NULL, "pin", "a.yaml", guesses[_i])->out));
    const struct run *run = RUN(NULL, "check", "--fix", "a.yaml", guesses[_i]);
    assert_same("complaints", run->err, "");
    buffer_free(&file);

    size_t pinned = 0;
    char *lines = lasting(read_file("a.yaml", NULL));
    for (size_t i = 0; i < PODS; i++) {
        const char *fixed = strsep(&lines, "\n") + strlen("--- ");
        bool is_by_affinity;
        json_t *stored = admitted(objects[i], (osfilter_systems)_i, &is_by_affinity);
        assert_same(objects[i], selector_of(tree_of(strsep(&pinned_lines, "\n") + strlen("--- "))),
                    selector_of(stored));
        /* The assumed list has no Windows on arm64. */
        const bool has_one_os = is_by_affinity || strstr(objects[i], "arm64");
        if (!has_one_os || strcmp(fixed, objects[i]) != 0)
            assert_same(objects[i], selector_of(tree_of(fixed)), selector_of(stored));
        pinned += strcmp(fixed, objects[i]) != 0;
    }
    ck_assert_uint_gt(pinned, PODS / 10);
    ck_assert_uint_lt(pinned, PODS - PODS / 10);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, fix_pin_and_the_webhook_write_the_same_selector, guesses);
}
