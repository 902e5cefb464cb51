/* Where a pod can run, with no nodes at hand. */
#include "common/buffer.h"
#include "common/systems.h"
#include "lib/fixtures.h"
#include "support/random.h"

enum {
    NONE = 0,
    L = OSFILTER_LINUX,
    W = OSFILTER_WINDOWS,
    BOTH = L | W
};

#define OS_FIELD "spec.os.name"
#define LABEL_FIELD "metadata.labels[\"" OS "\"]"
#define SYSCTLS_FIELD "spec.securityContext.sysctls"
#define SELECTOR_FIELD "spec.nodeSelector"
#define AFFINITY_FIELD "spec.affinity.nodeAffinity"

static const struct {
    const char *name;
    const char *pod;
    osfilter_systems schedulable;
    const char *not_linux, *not_windows;
    const char *pin;
    const char *default_os;
} rows[] = {
    { "a silent pod runs on both", POD(""), BOTH },
    { "a guess pins it, and rules nothing out", POD(""), BOTH, NULL, NULL, "windows", "windows" },
    { "spec.os", POD(SPEC_OS("windows")), BOTH, OS_FIELD, NULL, "windows" },
    { "the OS label", POD_WITH(OS_LABELLED("linux"), ""), BOTH, NULL, LABEL_FIELD, "linux" },
    { "sysctls come before the guess", POD(SYSCTLS), BOTH, NULL, SYSCTLS_FIELD, "linux",
      "windows" },
    { "pod-level resources", POD(POD_RESOURCES), BOTH, NULL, "spec.resources", "linux" },
    { "a third OS runs on neither", POD(SPEC_OS("darwin")), BOTH, OS_FIELD, OS_FIELD },
    { "two fields in conflict", POD(SPEC_OS("windows") "," SYSCTLS), BOTH, OS_FIELD,
      SYSCTLS_FIELD },
    { "a field and a selector in conflict", POD(SPEC_OS("windows") "," SELECTOR(OS, "linux")), L,
      OS_FIELD, SELECTOR_FIELD },
    { "the kubelet's field is the one named", POD(SPEC_OS("windows") "," SELECTOR(OS, "windows")),
      W, OS_FIELD },
    { "a beta selector confines", POD(SELECTOR(BETA_OS, "linux")), L, NULL, SELECTOR_FIELD },
    { "a build selector means Windows", POD(SELECTOR(BUILD, "10.0.17763")), W, SELECTOR_FIELD },
    { "the two OS labels are equal",
      POD(SELECTOR(BETA_OS, "linux") "," AFFINITY(OS, "In", "'windows'")), NONE, AFFINITY_FIELD,
      SELECTOR_FIELD },
    { "affinity for Linux needs no pin", POD(AFFINITY(OS, "NotIn", "'windows'")), L, NULL,
      AFFINITY_FIELD },
    { "affinity for Windows gets one, for EKS", POD(AFFINITY(OS, "In", "'windows'")), W,
      AFFINITY_FIELD, NULL, "windows" },
    { "but not twice", POD(SELECTOR(OS, "windows") "," AFFINITY(OS, "In", "'windows'")), W,
      SELECTOR_FIELD },
    { "affinity for either is narrowed", POD(SPEC_OS("linux") "," AFFINITY(OS, "Exists", "")), BOTH,
      NULL, OS_FIELD, "linux" },
    { "no architecture rules out an OS", POD(SELECTOR(ARCH, "riscv64")), L },
    { "but two do", POD(SELECTOR(ARCH, "arm64") "," AFFINITY(BETA_ARCH, "In", "'amd64'")), NONE,
      AFFINITY_FIELD, AFFINITY_FIELD },
    { "no terms can never be met", POD(TERMS("")), NONE, AFFINITY_FIELD, AFFINITY_FIELD, NULL,
      "linux" },
};

START_TEST(assesses)
{
    const char *name = rows[_i].name, *guess = rows[_i].default_os;
    const osfilter_assessment *a =
        assessment_of(rows[_i].pod, assuming(guess ? system_named(text_of(guess)) : 0));
    for (osfilter_systems system = L; system <= W; system++)
        assert_number(name, !(a->schedulable & osfilter_platforms_of(a->platforms, system)),
                      !(rows[_i].schedulable & system));
    assert_same(name, a->linux_ruled_out_by, rows[_i].not_linux);
    assert_same(name, a->windows_ruled_out_by, rows[_i].not_windows);
    assert_same(
        name, a->preventive_fix->selector_count ? a->preventive_fix->selector[0].value.data : NULL,
        rows[_i].pin);
}
END_TEST

static osfilter_systems systems_left_to(const char *pod)
{
    const osfilter_assessment *a = assessment_of(pod, assuming(0));
    return (a->linux_ruled_out_by ? 0U : L) | (a->windows_ruled_out_by ? 0U : W);
}

START_TEST(a_long_list_that_can_be_met_is_no_conflict)
{
    const char *pod =
        formatted(POD(TERMS(TERM(MATCH(ARCH, "In", "%s'b'") "," MATCH(ARCH, "NotIn", "'a'")))),
                  repeated("'a',", 1000));
    ck_assert_uint_eq(systems_left_to(pod), BOTH);
}
END_TEST

static void put_random_term(struct buffer *out)
{
    static const char *const keys[] = { OS, BETA_OS, ARCH, BETA_ARCH, BUILD, "pool" };
    static const char *const tests[] = {
        "'In','values':['linux','a']",
        "'In','values':['windows','b']",
        "'In','values':['a','b']",
        "'NotIn','values':['linux','a']",
        "'NotIn','values':['windows','b']",
        "'Exists'",
        "'DoesNotExist'",
    };

    buffer_puts(out, "{'matchExpressions':[");
    for (size_t left = 1 + random_below(3); left > 0; left--) {
        buffer_put_separator(out);
        buffer_printf(out, "{'key':'%s',", ONE_OF(keys));
        buffer_printf(out, "'operator':%s}", ONE_OF(tests));
    }
    buffer_puts(out, "]}");
}

/* Each value that put_random_term() names, and one that it does not. */
static osfilter_nodes *every_platform(const char *os)
{
    static const char *const values[] = { "a", "b", "linux", "windows", "other" };

    struct buffer list = { 0 };
    for (size_t i = 0; i < COUNT_OF(values) * COUNT_OF(values); i++) {
        const char *arch = values[i / COUNT_OF(values)];
        const char *build = os[0] == 'w' ? formatted("'%s'", values[i % COUNT_OF(values)]) : "null";
        buffer_put_separator(&list);
        buffer_printf(&list,
                      NODE("",
                           LABEL(OS, "%s") "," LABEL(BETA_OS, "%s") "," LABEL(ARCH, "%s") "," LABEL(
                               BETA_ARCH, "%s") ",'" BUILD "':%s",
                           ""),
                      os, os, arch, arch, build);
    }
    osfilter_nodes *nodes = nodes_of(formatted("[%s]", buffer_string(&list)));
    buffer_free(&list);
    return nodes;
}

static bool fits_any(const osfilter_pod *pod, const osfilter_nodes *nodes)
{
    osfilter_verdict verdicts[32] = { 0 };
    require(osfilter_filter(pod, nodes, verdicts, sizeof verdicts) == OSFILTER_OK);
    return memchr(verdicts, OSFILTER_FITS, sizeof verdicts) != NULL;
}

START_TEST(schedulable_means_that_some_node_would_fit)
{
    static const char *const selectors[] = {
        "", "", LABEL(OS, "linux"), LABEL(BETA_OS, "windows"), LABEL(ARCH, "a"), LABEL(BUILD, "b")
    };

    osfilter_nodes *on_linux = every_platform("linux"), *on_windows = every_platform("windows");
    unsigned seen = 0;
    seed_random(1);
    for (int round = 0; round < 2000; round++) {
        struct buffer terms = { 0 };
        for (size_t left = 1 + random_below(2); left > 0; left--) {
            buffer_put_separator(&terms);
            put_random_term(&terms);
        }
        const char *json = formatted(POD("'nodeSelector':{%s}," TERMS("%s")), ONE_OF(selectors),
                                     buffer_string(&terms));
        osfilter_pod *pod = pod_of(json, 0);
        unsigned expected = (fits_any(pod, on_linux) ? L : 0) | (fits_any(pod, on_windows) ? W : 0);
        assert_number(json, systems_left_to(json), expected);
        seen |= 1U << expected;
        osfilter_pod_free(pod);
        buffer_free(&terms);
    }
    assert_number("each of the four answers came up", seen, 0xF);
    osfilter_nodes_free(on_linux);
    osfilter_nodes_free(on_windows);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, assesses, rows);
    tcase_add_test(tests, a_long_list_that_can_be_met_is_no_conflict);
    tcase_add_test(tests, schedulable_means_that_some_node_would_fit);
}
