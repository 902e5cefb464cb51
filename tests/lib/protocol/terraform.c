/* Pods and DaemonSets that Terraform's provider manages, and would replace if we added to them. */
#include "lib/protocol/additions.h"

#define ENTRY_OF(manager, field) \
    "{'manager':'" manager "','fieldsV1':{'f:spec':{'f:" field "':{}}}}"
#define MANAGED(manager, field) \
    "'managedFields':[" ENTRY_OF("other", field) "," ENTRY_OF(manager, field) "]"
#define TYPED MANAGED("HashiCorp", "containers")
#define MANIFEST MANAGED("Terraform", "containers")
#define AMD64 USES("amd64")
#define RENAMED ",'hostname':'new'"
#define OURS NOTES(RECORD("linux", "image") "," NO_ARM_RECORD)
#define PATCHED(metadata) POD_WITH(metadata "," OURS, ON_LINUX "," TERMS(TERM(NOT_ARM)) "," AMD64)
#define LINES(selector) \
    "give it " selector " = { \"" OS "\" = \"linux\", \"" ARCH "\" = \"amd64\" }"

static const struct review_row pods[] = {
    { "a typed resource is told the lines", NEW_POD(POD_WITH(TYPED, AMD64)), "skipped/terraform",
      NULL, "as Terraform would replace it at every apply: " LINES("node_selector"), IMAGES },
    { "a manifest in its own spelling", NEW_POD(POD_WITH(MANIFEST, AMD64)), "skipped/terraform",
      NULL, LINES("nodeSelector"), IMAGES },
    { "a guess is a line too", NEW_POD(POD_WITH(TYPED, "")), "skipped/terraform", NULL,
      "node_selector = { \"" OS "\" = \"linux\" }", GUESS },
    { "so is the architecture alone", NEW_POD(POD_WITH(TYPED, ON_LINUX "," AMD64)),
      "skipped/terraform", NULL, "node_selector = { \"" ARCH "\" = \"amd64\" }", IMAGES },
    { "and an exclusion", NEW_POD(POD_WITH(TYPED, USES("w2022"))), "skipped/terraform", NULL,
      "\"windows\" }, and in each required node affinity term { key = \"" BUILD "\", operator = "
      "\"NotIn\", values = [\"10.0.17763\"] }",
      IMAGES },
    { "of several builds", NEW_POD(POD_WITH(TYPED, USES("w2019"))), "skipped/terraform", NULL,
      "values = [\"10.0.20348\", \"10.0.25398\", \"10.0.26100\"] }", IMAGES },
    { "with the lines, it hears nothing", NEW_POD(POD_WITH(TYPED, ON_LINUX_AMD64 "," AMD64)),
      "unchanged/pinned", NULL, NULL, IMAGES },
    { "a conflict is still told", NEW_POD(POD_WITH(TYPED, SPEC_OS("windows") "," ON_LINUX)),
      "conflict/warned", NULL, "[os-conflict]" },
    { "lifting its gate adds nothing", CHANGED_POD(POD(GATED), POD_WITH(TYPED, AMD64)),
      "skipped/terraform", NULL, LINES("node_selector"), IMAGES },
    { "what it was given before is given back", CHANGED_POD(PATCHED(TYPED), POD_WITH(TYPED, AMD64)),
      "patched/restored", PATCHED(TYPED), NULL, IMAGES },
    { "a pod that it only labelled is patched",
      NEW_POD(POD_WITH(MANAGED("Terraform", "other"), AMD64)), "patched/image",
      PATCHED(MANAGED("Terraform", "other")), NULL, IMAGES },
    { "so is one of a manager with a like name",
      NEW_POD(POD_WITH(MANAGED("Terraform-Helm", "containers"), AMD64)), "patched/image",
      PATCHED(MANAGED("Terraform-Helm", "containers")), NULL, IMAGES },
};

START_TEST(admits_a_pod)
{
    assert_admits(&pods[_i], NULL);
}
END_TEST

#define OWNED(template) DAEMON_SET(MANAGED("HashiCorp", "selector"), template)
#define CHANGE(old, new) CHANGED_DAEMON_SET(OWNED(old), OWNED(new))
#define WRITTEN_OUT(spec) POD(ON_LINUX "," TERMS(TERM(NOT_ARM)) "," spec)
#define S390X_RECORDED(spec)                                                                     \
    POD_WITH(NOTES(RECORD("linux", "image") "," LABEL(                                           \
                 "osfilter/excluded", ARCH "=s390x") "," LABEL("osfilter/added-arch", "amd64")), \
             ON_LINUX_AMD64 "," TERMS(TERM(IN_ZONE)) "," spec)

static const struct review_row templates[] = {
    { "a new one is told the lines", NEW_DAEMON_SET(OWNED(POD(AMD64))), "skipped/terraform", NULL,
      LINES("node_selector"), IMAGES },
    { "so is a changed one", CHANGE(POD(AMD64), POD(AMD64 RENAMED)), "skipped/terraform", NULL,
      LINES("node_selector"), IMAGES },
    { "what it was given before is given back", CHANGE(OFF_ARM(AMD64), POD(AMD64)),
      "patched/restored", OFF_ARM(AMD64), NULL, IMAGES },
    { "also when it changes", CHANGE(OFF_ARM(AMD64), POD(AMD64 RENAMED)), "patched/image",
      OFF_ARM(AMD64 RENAMED), NULL, IMAGES },
    { "as it was written",
      CHANGE(WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), AMD64),
             POD(TERMS(TERM(IN_ZONE)) "," AMD64 RENAMED)),
      "patched/image", WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), AMD64 RENAMED), NULL, IMAGES },
    { "in either way",
      CHANGE(SELECTING(TERM(IN_ZONE), AMD64), POD(TERMS(TERM(IN_ZONE)) "," AMD64 RENAMED)),
      "patched/image", SELECTING(TERM(IN_ZONE), AMD64 RENAMED), NULL, IMAGES },
    { "but nothing more", CHANGE(BY_IMAGE("linux", USES("any-linux")), POD(AMD64)), "patched/image",
      BY_IMAGE("linux", AMD64), LINES("node_selector"), IMAGES },
    { "nor what has become wrong", CHANGE(OFF_ARM(AMD64), POD(USES("w2022"))), "skipped/terraform",
      NULL, "\"windows\"", IMAGES },
    { "the lines take its place", CHANGE(OFF_ARM(AMD64), POD(ON_LINUX_AMD64 "," AMD64)),
      "unchanged/pinned", NULL, NULL, IMAGES },
    { "so does a copy of it, which leaves no record", CHANGE(OFF_ARM(AMD64), WRITTEN_OUT(AMD64)),
      "unchanged/pinned", NULL, NULL, IMAGES },
    { "which is not judged anew",
      CHANGE(OFF_ARM(USES("any-linux")), POD_WITH(NOTES(NO_ARM_RECORD), ON_LINUX
                                                  "," TERMS(TERM(NOT_ARM)) "," USES("any-linux"))),
      "unchanged/pinned", NULL, NULL, IMAGES },
    { "a selector stays with its record, whatever it now stands for",
      CHANGE(S390X_RECORDED(AMD64), POD(TERMS(TERM(IN_ZONE)) "," AMD64 RENAMED)), "patched/image",
      S390X_RECORDED(AMD64 RENAMED), LINES("node_selector"), IMAGES },
    { "a copy is the author's even while its image cannot be read",
      CHANGE(OFF_ARM(USES("broken")), WRITTEN_OUT(USES("broken") RENAMED)), "unchanged/pinned",
      NULL, "HTTP 429", IMAGES },
};

START_TEST(admits_a_template)
{
    assert_admits(&templates[_i], "spec.template");
}
END_TEST

START_TEST(a_toleration_is_a_line_too)
{
    osfilter_options options = with_images(0);
    options.tolerated_architectures = &(const osfilter_text){ "arm64", 5 };
    options.tolerated_architecture_count = 1;
    const struct admitted result =
        admit_with(requoted(NEW_POD(POD_WITH(TYPED, ON_LINUX "," USES("any-linux")))), &options, 0);
    assert_json("the patch", result.patched, NULL);
    assert_contains("the warning", result.warning,
                    "give it the toleration { key = \"" ARCH
                    "\", value = \"arm64\", effect = \"NoSchedule\" }");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, admits_a_pod, pods);
    ADD_ROWS(tests, admits_a_template, templates);
    tcase_add_test(tests, a_toleration_is_a_line_too);
}
