/* Admission of DaemonSets, whose template is patched, and must follow the user's later changes. */
#include "lib/protocol/reviews.h"

#define FOR(os) POD(SPEC_OS(os))
#define RECORDED(os) "'annotations':{" RECORD(os, "spec.os.name") "}"
#define PINNED(os) POD_WITH(RECORDED(os), SELECTOR(OS, os) "," SPEC_OS(os))
#define NO_RECORD "'annotations':{}"

/* An update from a template that we pinned to Windows. */
#define BECOMES(metadata, template) \
    CHANGED_DAEMON_SET(DAEMON_SET("", PINNED("windows")), DAEMON_SET(metadata, template))
#define STILL_PINNED(spec) POD_WITH(RECORDED("windows"), SELECTOR(OS, "windows") "" spec)
#define NOW_LINUX STILL_PINNED("," SPEC_OS("linux"))
#define EDITED STILL_PINNED("," SPEC_OS("windows") ",'hostname':'new'")
#define APPLIED(manifest) \
    "'annotations':{'kubectl.kubernetes.io/last-applied-configuration':'" manifest "'}"
#define OS_SELECTOR_IN_STRING "\\'spec\\':{\\'nodeSelector\\':{\\'" OS "\\':\\'windows\\'}}"
#define TEMPLATE_IN_STRING(members) "{\\'spec\\':{\\'template\\':{" members "}}}"

/* A request from the field manager "m", after a server-side apply by `manager`. */
#define MANAGED(manager, operation, fields, template)                              \
    REVIEW("apps", "DaemonSet", "UPDATE",                                          \
           "'options':{'fieldManager':'m'},'object':" DAEMON_SET(                  \
               "'managedFields':[{'manager':'" manager "','operation':'" operation \
               "','fieldsV1':{'f:spec':{'f:template':{" fields "}}}}]",            \
               template))
#define OWNS_SELECTOR "'f:spec':{'f:nodeSelector':{}}"
#define OWNS_RECORD "'f:metadata':{'f:annotations':{'f:osfilter/added-os':{}}}"

static const struct review_row rows[] = {
    { "a new template is pinned", NEW_DAEMON_SET(DAEMON_SET("", FOR("windows"))),
      "patched/os-field", PINNED("windows") },
    { "the guess is made on the template", NEW_DAEMON_SET("{'spec':{'template':{}}}"),
      "guessed/default-os",
      POD_WITH("'annotations':{" RECORD("linux", "default-os") "}", SELECTOR(OS, "linux")), NULL,
      OSFILTER_LINUX },
    { "a changed template is pinned",
      CHANGED_DAEMON_SET(DAEMON_SET("", POD("")), DAEMON_SET("", FOR("linux"))), "patched/os-field",
      PINNED("linux") },
    { "an unchanged one is not, or its pods would roll",
      CHANGED_DAEMON_SET(DAEMON_SET("", FOR("linux")),
                         DAEMON_SET("'labels':{'a':'b'}", FOR("linux"))),
      "unchanged/same-template" },
    { "however it is spelled",
      CHANGED_DAEMON_SET(DAEMON_SET("", POD(SYSCTLS ",'a':1")),
                         DAEMON_SET("", POD("'a': 1," SYSCTLS))),
      "unchanged/same-template" },

    { "a pin that is still right stays", BECOMES("", EDITED), "unchanged/pinned" },
    { "the pin follows the OS", BECOMES("", STILL_PINNED("," SPEC_OS("linux"))), "patched/os-field",
      PINNED("linux"), "will set nodeSelector " OS "=linux" },
    { "the record follows the reason", BECOMES("", STILL_PINNED("," HOST_PROCESS)),
      "guessed/host-process",
      POD_WITH("'annotations':{" RECORD("windows", "host-process") "}",
               SELECTOR(OS, "windows") "," HOST_PROCESS),
      NULL, OSFILTER_LINUX },
    { "the pin goes with its cause", BECOMES("", STILL_PINNED("")), "unpinned/no-default",
      POD_WITH(NO_RECORD, "'nodeSelector':{}"), "will remove" },
    { "and when the template runs on nothing",
      BECOMES("", STILL_PINNED("," SPEC_OS("windows") "," SYSCTLS)), "conflict/warned",
      POD_WITH(NO_RECORD, "'nodeSelector':{}," SPEC_OS("windows") "," SYSCTLS), "runs on no OS" },
    { "a selector that the user changed is theirs",
      BECOMES("", POD_WITH(RECORDED("windows"), SELECTOR(OS, "linux"))), "unchanged/pinned",
      POD_WITH(NO_RECORD, SELECTOR(OS, "linux")) },
    { "so is one that their manifest has",
      BECOMES(APPLIED(TEMPLATE_IN_STRING(OS_SELECTOR_IN_STRING)), STILL_PINNED("")),
      "unchanged/pinned", POD_WITH(NO_RECORD, SELECTOR(OS, "windows")) },
    { "but not one that we add once theirs is gone",
      BECOMES(APPLIED(TEMPLATE_IN_STRING(OS_SELECTOR_IN_STRING)), FOR("linux")), "patched/os-field",
      PINNED("linux") },
    { "nor one from a manifest that was saved with our record",
      BECOMES(APPLIED(TEMPLATE_IN_STRING(
                  OS_SELECTOR_IN_STRING
                  ",\\'metadata\\':{\\'annotations\\':{\\'osfilter/added-os\\':\\'windows\\'}}")),
              NOW_LINUX),
      "patched/os-field", PINNED("linux"), "will set" },
    { "a manifest without one leaves it ours", BECOMES(APPLIED(TEMPLATE_IN_STRING("")), NOW_LINUX),
      "patched/os-field", PINNED("linux"), "will set" },
    { "so does one that cannot be read", BECOMES(APPLIED("{"), NOW_LINUX), "patched/os-field",
      PINNED("linux"), "will set" },
    { "a selector from a server-side apply is the user's",
      MANAGED("m", "Apply", OWNS_SELECTOR, STILL_PINNED("")), "unchanged/pinned",
      POD_WITH(NO_RECORD, SELECTOR(OS, "windows")) },
    { "even against the guess", MANAGED("m", "Apply", OWNS_SELECTOR, STILL_PINNED("")),
      "unchanged/pinned", POD_WITH(NO_RECORD, SELECTOR(OS, "windows")), NULL, OSFILTER_LINUX },
    { "but not what we add to it in the same request",
      MANAGED("m", "Apply", OWNS_SELECTOR, FOR("windows")), "patched/os-field", PINNED("windows") },
    { "an apply with no selector leaves it ours", MANAGED("m", "Apply", "'f:spec':{}", NOW_LINUX),
      "patched/os-field", PINNED("linux"), "will set" },
    { "so does one of a manifest saved with our record",
      MANAGED("m", "Apply", OWNS_SELECTOR "," OWNS_RECORD, NOW_LINUX), "patched/os-field",
      PINNED("linux"), "will set" },
    { "and another manager's earlier apply", MANAGED("other", "Apply", OWNS_SELECTOR, NOW_LINUX),
      "patched/os-field", PINNED("linux"), "will set" },
    { "and a plain update", MANAGED("m", "Update", OWNS_SELECTOR, NOW_LINUX), "patched/os-field",
      PINNED("linux"), "will set" },
    { "the user's selector is never overruled",
      NEW_DAEMON_SET(DAEMON_SET("", POD(SELECTOR(OS, "linux") "," SPEC_OS("windows")))),
      "conflict/warned", NULL, "runs on no OS" },

    { "the skip label on the DaemonSet",
      NEW_DAEMON_SET(DAEMON_SET("'labels':{'osfilter/skip':'true'}", FOR("linux"))),
      "skipped/skip-label" },
    { "the skip label on its template",
      NEW_DAEMON_SET(DAEMON_SET("", POD_WITH("'labels':{'osfilter/skip':'true'}", SYSCTLS))),
      "skipped/skip-label" },
    { "a deletion", REVIEW("apps", "DaemonSet", "DELETE", "'object':null"),
      "skipped/other-request" },
    { "no template", NEW_DAEMON_SET("{}"), "unreadable/", NULL, "spec.template" },
    { "an unreadable template keeps its pin", BECOMES("", STILL_PINNED(",'os':1")), "unreadable/",
      NULL, "request.object.spec.template.spec.os" },
};

START_TEST(admits_a_daemon_set)
{
    assert_admits(&rows[_i], "spec.template");
}
END_TEST

START_TEST(one_in_conflict_can_still_lose_its_finalizer)
{
#define IN_CONFLICT POD(SPEC_OS("windows") "," SYSCTLS)
    const char *update = requoted(CHANGED_DAEMON_SET(DAEMON_SET("'finalizers':['a']", IN_CONFLICT),
                                                     DAEMON_SET("", IN_CONFLICT)));
    const char *create = requoted(NEW_DAEMON_SET(DAEMON_SET("", IN_CONFLICT)));
    ck_assert_ptr_null(admit(update, 0, OSFILTER_DENY_CONFLICTS).denial);
    ck_assert_ptr_nonnull(admit(create, 0, OSFILTER_DENY_CONFLICTS).denial);
}
END_TEST

START_TEST(the_recorded_one_is_left_to_its_runtime_class)
{
    struct admitted result = admit(recorded("admission-daemonset"), OSFILTER_LINUX, 0);
    ck_assert_str_eq(result.outcome, "unpinned/runtime-class");
    ck_assert_str_eq(result.subject, "default/ds");
    ck_assert_ptr_null(result.patched);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, admits_a_daemon_set, rows);
    tcase_add_test(tests, one_in_conflict_can_still_lose_its_finalizer);
    tcase_add_test(tests, the_recorded_one_is_left_to_its_runtime_class);
}
