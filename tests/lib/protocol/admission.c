/* Admission of pods, and the AdmissionReview around it. */
#include "lib/protocol/reviews.h"

#define PINNED(os, reason, spec) \
    POD_WITH("'annotations':{" RECORD(os, reason) "}", SELECTOR(OS, os) "" spec)
#define FOR_WINDOWS POD(SPEC_OS("windows"))
#define IN_CONFLICT POD(SPEC_OS("windows") "," SELECTOR(OS, "linux"))

static const struct review_row rows[] = {
    { "spec.os", NEW_POD(FOR_WINDOWS), "patched/os-field",
      PINNED("windows", "spec.os.name", "," SPEC_OS("windows")) },
    { "sysctls", NEW_POD(POD(SYSCTLS)), "patched/sysctls",
      PINNED("linux", "spec.securityContext.sysctls", "," SYSCTLS) },
    { "pod-level resources", NEW_POD(POD(POD_RESOURCES)), "patched/pod-resources",
      PINNED("linux", "spec.resources", "," POD_RESOURCES) },
    { "affinity for Windows", NEW_POD(POD(AFFINITY(OS, "In", "'windows'"))), "patched/affinity",
      PINNED("windows", "spec.affinity.nodeAffinity", "," AFFINITY(OS, "In", "'windows'")) },
    { "the OS label, with all that the user wrote",
      NEW_POD(POD_WITH(OS_LABELLED("linux") ",'annotations':{'a':'b'}", SELECTOR("c", "d"))),
      "patched/os-label",
      POD_WITH(OS_LABELLED("linux") ",'annotations':{'a':'b'," RECORD(
                   "linux", "metadata.labels[\\'" OS "\\']") "}",
               "'nodeSelector':{'c':'d'," LABEL(OS, "linux") "}") },
    { "a guess, on a pod with nothing to patch into", NEW_POD("{}"), "guessed/default-os",
      PINNED("linux", "default-os", ""), NULL, OSFILTER_LINUX },
    { "null maps are added whole",
      NEW_POD(POD_WITH("'annotations':null", "'nodeSelector':null," HOST_PROCESS)),
      "guessed/host-process", PINNED("windows", "host-process", "," HOST_PROCESS), NULL,
      OSFILTER_LINUX },
    { "a record that was copied in is put right",
      NEW_POD(POD_WITH("'annotations':{" RECORD("linux", "x") "}", SPEC_OS("windows"))),
      "patched/os-field", PINNED("windows", "spec.os.name", "," SPEC_OS("windows")) },

    { "a silent pod", NEW_POD(POD("")), "unpinned/no-default" },
    { "a pod that is not guessed for", NEW_POD(POD(SELECTOR("pool", "a"))),
      "unpinned/other-selector", .default_os = OSFILTER_LINUX },
    { "a pod with its own selector", NEW_POD(POD(SPEC_OS("linux") "," SELECTOR(BETA_OS, "linux"))),
      "unchanged/pinned" },
    { "a conflict names both fields", NEW_POD(IN_CONFLICT), "conflict/warned", NULL,
      "spec.os.name rules out linux, and spec.nodeSelector rules out windows" },

    { "the skip label", NEW_POD(POD_WITH("'labels':{'osfilter/skip':''}", SPEC_OS("linux"))),
      "skipped/skip-label" },
    { "a mirror pod",
      NEW_POD(POD_WITH("'annotations':{'kubernetes.io/config.mirror':'1'}", SPEC_OS("linux"))),
      "skipped/mirror-pod" },
    { "a pod for a virtual node", NEW_POD(POD(SPEC_OS("linux") "," TOLERATES_VIRTUAL_NODES)),
      "skipped/virtual-node" },
    { "an update with no old object", REVIEW("", "Pod", "UPDATE", "'object':" FOR_WINDOWS),
      "skipped/other-request" },
    { "a subresource", REVIEW("", "Pod", "CREATE", "'subResource':'binding','object':" FOR_WINDOWS),
      "skipped/other-request" },
    { "another group's Pod", REVIEW("example.com", "Pod", "CREATE", "'object':" FOR_WINDOWS),
      "skipped/other-request" },
    { "another kind", REVIEW("", "Service", "CREATE", "'object':{}"), "skipped/other-request" },
    { "a Deployment, whose pods come later",
      REVIEW("apps", "Deployment", "CREATE", "'object':" DAEMON_SET("", FOR_WINDOWS)),
      "skipped/other-request" },

    { "a wrong type", NEW_POD(POD("'os':'a\\nb'")), "unreadable/", NULL,
      "request.object.spec.os: expected an object" },
    { "a map that no patch would apply to", NEW_POD(POD_WITH("'annotations':[]", SPEC_OS("linux"))),
      "unreadable/", NULL, "metadata.annotations" },
    { "another kind of object", NEW_POD("{'kind':'Node'}"), "unreadable/", NULL, "expected a Pod" },
    { "no object", NEW_POD("null"), "unreadable/", NULL, "request.object" },
};

START_TEST(admits_a_pod)
{
    assert_admits(&rows[_i], NULL);
}
END_TEST

START_TEST(the_recorded_pod_gains_its_pin_and_nothing_else)
{
    struct admitted result = admit(recorded("admission-pod"), 0, 0);
    json_t *expected = member_at(tree_of(recorded("admission-pod")), "request.object");
    json_object_update_recursive(expected,
                                 tree_of(requoted(PINNED("windows", "spec.os.name", ""))));
    assert_same("the pod", dump_of(result.patched), dump_of(expected));
    ck_assert_str_eq(result.subject, "default/iis");
}
END_TEST

START_TEST(only_a_conflict_is_denied)
{
    struct admitted result = admit(requoted(NEW_POD(IN_CONFLICT)), 0, OSFILTER_DENY_CONFLICTS);
    ck_assert_str_eq(result.outcome, "conflict/denied");
    assert_contains("the denial", result.denial, "spec.os.name rules out linux");
    ck_assert_ptr_null(result.patched);
    ck_assert_ptr_null(admit(requoted(NEW_POD(FOR_WINDOWS)), 0, OSFILTER_DENY_CONFLICTS).denial);
    ck_assert_ptr_null(admit(requoted(NEW_POD("3")), 0, OSFILTER_DENY_CONFLICTS).denial);
}
END_TEST

static const struct {
    const char *review;
    const char *warning;
} dry_runs[] = {
    { NEW_POD(FOR_WINDOWS), "would set nodeSelector " OS "=windows (spec.os.name)" },
    { NEW_POD(IN_CONFLICT), "would deny" },
};

START_TEST(a_dry_run_warns_of_what_it_would_do)
{
    const char *review = requoted("%s", dry_runs[_i].review);
    assert_contains(review, admit(review, 0, OSFILTER_DRY_RUN | OSFILTER_DENY_CONFLICTS).warning,
                    dry_runs[_i].warning);
}
END_TEST

static const struct {
    const char *metadata;
    const char *subject;
} subjects[] = {
    { "'generateName':'web-'", "asked/web-" },
    { "'namespace':'own','name':'a\\n\\u001b\\'','generateName':'b'", "own/a\n\x1B\"" },
    { "'name':7", "asked/" },
};

START_TEST(names_its_subject)
{
    const char *review =
        requoted(REVIEW("", "Pod", "CREATE", "'namespace':'asked','object':" POD_WITH("%s", "")),
                 subjects[_i].metadata);
    assert_same(review, admit(review, 0, 0).subject, subjects[_i].subject);
}
END_TEST

static const struct {
    const char *name;
    const char *body;
    osfilter_status status;
} non_reviews[] = {
    { "nothing", "", OSFILTER_ERROR_SYNTAX },
    { "a cut review", "{'request':{'uid':'u'}", OSFILTER_ERROR_SYNTAX },
    { "a list", "[]", OSFILTER_ERROR_FIELD },
    { "no request", "{'kind':'AdmissionReview'}", OSFILTER_ERROR_FIELD },
    { "a number for a uid", "{'request':{'uid':1}}", OSFILTER_ERROR_FIELD },
    { "a bare pod", "{'kind':'Pod'}", OSFILTER_ERROR_KIND },
    { "another version", "{'apiVersion':'admission.k8s.io/v1beta1','request':{'uid':'u'}}",
      OSFILTER_ERROR_KIND },
};

START_TEST(what_is_no_review_fails_the_call)
{
    const char *body = requoted("%s", non_reviews[_i].body);
    osfilter_error error;
    osfilter_reply *reply;
    osfilter_status status = osfilter_admission_review(WITH_LEN(body), NULL, 0, &reply, &error);
    assert_number(non_reviews[_i].name, status, non_reviews[_i].status);
    require_sound_error(status, &error, strlen(body));
    ck_assert_ptr_null(reply);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, admits_a_pod, rows);
    tcase_add_test(tests, the_recorded_pod_gains_its_pin_and_nothing_else);
    tcase_add_test(tests, only_a_conflict_is_denied);
    ADD_ROWS(tests, a_dry_run_warns_of_what_it_would_do, dry_runs);
    ADD_ROWS(tests, names_its_subject, subjects);
    ADD_ROWS(tests, what_is_no_review_fails_the_call, non_reviews);
}
