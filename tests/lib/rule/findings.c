/* What each rule finds, and in which words. */
#include "lib/rule/assessments.h"

#define UNPINNED "os-unpinned -> os=?; fix nothing"
#define REFUSED(os) "os-not-scheduled -> os=" os
#define WITHHELD "os-not-scheduled -> os=?; fix nothing"
#define ON_LINUX SELECTOR(OS, "linux")

static const struct assessment_row rows[] = {
    { "a silent pod is unpinned", POD(""), UNPINNED,
      .message = "linux/amd64, linux/arm64 and windows/amd64 may not all run it, and it has no OS "
                 "selector\n" },
    { "the guess says where it should not go", POD(""), "os-unpinned -> os=linux", GUESS,
      .message = "windows/amd64 may not run it, and it has no OS selector; its OS is assumed" },
    { "one that opts out is not unpinned", POD(AFFINITY(OS, "Exists", "")), "" },
    { "spec.os needs a selector", POD(SPEC_OS("linux")), REFUSED("linux"),
      .message =
          "windows/amd64 nodes refuse it for spec.os.name, and it can be scheduled there\n" },
    { "a conflict", POD(SPEC_OS("linux") "," SELECTOR(OS, "windows")), "os-conflict",
      .message = "it runs on no OS: spec.nodeSelector rules out linux, and spec.os.name rules out "
                 "windows\n" },
    { "affinity alone is pinned, and is no finding", POD(AFFINITY(OS, "In", "'windows'")),
      "pin os=windows" },
    { "a value in the wrong case is named", POD(SELECTOR(OS, "Linux")), "os-conflict",
      .message = "rules out both linux and windows; it asks for \"Linux\"" },
    { "in affinity too", POD(AFFINITY(BETA_OS, "In", "'Windows','Linux'")), "os-conflict",
      .message = "it asks for \"Windows\"" },
    { "but not where it is only avoided", POD(AFFINITY(OS, "NotIn", "'Windows'")), "" },
    { "the label that stops a guess is named",
      POD("'nodeSelector':{'spot':'1','pool':'a','b':'c'}"), UNPINNED, GUESS,
      .message =
          "it selects on pool, which may mean one (if it does not, give --neutral-label pool)" },
    { "so is a node's name", POD(TERMS("{" BY_NAME "}")), UNPINNED, GUESS,
      .message = "on metadata.name" },
    { "whatever its values are", POD(TERMS(TERM("{'key':'pool','operator':'In','values':1}"))),
      UNPINNED, GUESS, .message = "on pool" },
    { "and the word that hints at Windows", POD(USES_BOTH("a/NanoServer", "b:ltsc2022")), UNPINNED,
      GUESS, .message = "\"nanoserver\" in it hints" },
    { "or the image", POD(USES("a/iis")), UNPINNED, GUESS, .message = "\"iis\"" },
    { "or the field, which outweighs a word",
      POD("'containers':[{'command':['a.exe'],'securityContext':{'windowsOptions':{}}}]"), UNPINNED,
      GUESS, .message = "\"windowsOptions\"" },
    { "but only where it stops the guess", POD(USES("a/iis") "," SELECTOR("pool", "a")), UNPINNED,
      GUESS, .message = "selector; no OS is assumed, as it selects on pool" },

    { "the skip label is the host's to honour", POD_WITH("'labels':{'osfilter/skip':''}", SYSCTLS),
      REFUSED("linux") " skip" },
    { "a pod for a virtual node is left alone", POD(SPEC_OS("windows") "," TOLERATES_VIRTUAL_NODES),
      "alone=virtual-node" },
    { "even a silent one", POD(TOLERATES_VIRTUAL_NODES), "alone=virtual-node" },
    { "however its toleration is spelled",
      POD(SYSCTLS ",'tolerations':[{'key':'\\u0076irtual-kubelet.io/provider'}]"),
      "alone=virtual-node" },
    { "or if it selects one", POD(SYSCTLS "," SELECTOR("type", "virtual-kubelet")),
      "alone=virtual-node" },
    { "by affinity too", POD(SYSCTLS "," AFFINITY("type", "In", "1,'virtual-kubelet'")),
      "alone=virtual-node" },
    { "but not for another type", POD(SYSCTLS "," SELECTOR("type", "spot")), REFUSED("linux") },
    { "nor if it avoids them", POD(SYSCTLS "," AFFINITY("type", "NotIn", "'virtual-kubelet'")),
      REFUSED("linux") },
    { "its conflict still shows", POD(SPEC_OS("windows") "," SYSCTLS "," TOLERATES_VIRTUAL_NODES),
      "os-conflict alone=virtual-node" },
    { "so does that of its images", POD(USES_BOTH("w2022", "amd64") "," TOLERATES_VIRTUAL_NODES),
      "image-conflict@0,1 alone=virtual-node" },
    { "an annotation that only mentions mirrors changes nothing",
      POD_WITH("'annotations':{'a':'mirror'}", ""), UNPINNED },
    { "a mirror pod is left alone",
      POD_WITH("'annotations':{'kubernetes.io/config.mirror':'1'}", SYSCTLS), "alone=mirror-pod" },
    { "whatever it says", POD_WITH(OWNED_BY("Node"), SPEC_OS("windows") "," SYSCTLS),
      "alone=mirror-pod" },
    { "or its images", POD_WITH(OWNED_BY("Node"), USES("w2022") "," BOUND "," SYSCTLS),
      "alone=mirror-pod" },

    { "spec.resources means Linux", POD(POD_RESOURCES), REFUSED("linux") },
    { "unless an older Windows kubelet may be running it",
      POD(POD_RESOURCES "," USES("a:ltsc2022")), WITHHELD,
      .message = "a windows kubelet before 1.34" },
    { "as in a pool", POD(POD_RESOURCES "," SELECTOR("pool", "a")), WITHHELD },
    { "though a Linux image settles that",
      POD(POD_RESOURCES "," SELECTOR("pool", "a") "," USES("any-linux")), REFUSED("linux") },
    { "and a Windows one leaves it", POD(POD_RESOURCES "," USES("w2022")),
      "os-not-scheduled image-conflict@0 -> os=?; fix nothing" },

    { "a class's selector is merged", POD(CLASS("win") "," SPEC_OS("windows")), "" },
    { "a DaemonSet needs it in its template", POD(CLASS("win")), REFUSED("windows"), TEMPLATE,
      .message = "but RuntimeClass win keeps them Pending" },
    { "and is content with that", POD(CLASS("win") "," SELECTOR(BETA_OS, "windows")), "",
      TEMPLATE },
    { "its class rules out an OS as a field does", POD(CLASS("win") "," SYSCTLS), "os-conflict",
      TEMPLATE, .message = "spec.runtimeClassName rules out linux" },
    { "a class may contest a label", POD(CLASS("pooled") "," SELECTOR("pool", "b")), "os-conflict",
      .message = "spec.nodeSelector and RuntimeClass pooled differ on pool" },
    { "or a field", POD(CLASS("win") "," SYSCTLS), "os-conflict",
      .message = "(with the selector of RuntimeClass win)" },
    { "a later null takes that back",
      POD(CLASS("win") ",'nodeSelector':{" LABEL(OS, "linux") ",'" OS "':null}"), "" },
    { "so does a later value",
      POD(CLASS("pooled") ",'nodeSelector':{'pool':'b','a':'b','pool':'a'}"), UNPINNED },
    { "a class's pool leaves the owner be",
      POD_WITH(OWNED_BY("DaemonSet"), CLASS("pooled") "," HOST_PROCESS), UNPINNED, GUESS,
      .message = "a DaemonSet owns it" },
    { "a class that is not at hand selects nothing for a live pod", POD(CLASS("other")), UNPINNED },
    { "and anything for a manifest", POD(CLASS("other")), "", MANIFEST },

    { "a bound pod gets no guess", POD(BOUND), UNPINNED, GUESS, .message = "it has a nodeName" },
    { "but does as if unbound", POD_WITH(OWNED_BY("DaemonSet"), BOUND "," TERMS("{" BY_NAME "}")),
      "os-unpinned -> os=linux", GUESS | UNBOUND },

    { "an image gives the OS", POD(USES("any-linux")), "image-not-scheduled@0 -> os=linux",
      .message = "windows/amd64 nodes cannot run its images, and it can be scheduled there: the "
                 "image any-linux of container a is built for linux/amd64, linux/arm64\n" },
    { "and the builds", POD(USES("w2019")),
      "image-not-scheduled@0 -> os=windows build!=10.0.20348,10.0.25398,10.0.26100; fix "
      "os=windows" },
    { "two images that differ on architecture", POD(USES_BOTH("amd64", "arm64")),
      "image-conflict@0,1",
      .message = "on no others: the image amd64 of container a is built for linux/amd64, and the "
                 "image arm64 of container b is built for linux/arm64\n" },
    { "only the image at fault is named", POD(USES_BOTH("any-linux", "amd64") "," ON_LINUX),
      "image-not-scheduled@1 -> arch=amd64" },
    { "and each that is, though the sentence has it once",
      POD(USES_BOTH("amd64", "absent") "," MOUNTS("amd64") "," ON_LINUX),
      "image-not-scheduled@0,2 -> arch=amd64", .message = "a is built for linux/amd64\n" },
    { "a volume's too", POD(USES("absent") "," MOUNTS("amd64") "," ON_LINUX),
      "image-not-scheduled@1 -> arch=amd64" },
    { "one that is used twice is named once", POD(USES_BOTH("amd64", "amd64") "," ON_LINUX),
      "image-not-scheduled@0,1 -> arch=amd64",
      .message = "there: the image amd64 of container a is built for linux/amd64\n" },
    { "what the selection ensures is not written",
      POD(USES("amd64") ",'nodeSelector':{" PLATFORM("linux") "}"), "" },
    { "nor a build that it rules out",
      POD(USES("w2022") "," AFFINITY(BUILD, "In", "'10.0.20348'") "," SELECTOR(OS, "windows")),
      "" },
    { "an image for both systems leaves the question", POD(USES("multi")),
      "os-unpinned image-not-scheduled@0 -> os=? build!=10.0.17763; fix nothing" },
    { "a volume is named as one", POD(MOUNTS("amd64") "," ON_LINUX),
      "image-not-scheduled@0 -> arch=amd64", .message = "of volume v" },
    { "a guess leaves no build to exclude", POD(USES("multi")), "os-unpinned -> os=linux", GUESS },
    { "a sidecar of the other OS", POD(USES_BOTH("w2022", "any-linux")), "image-conflict@0,1",
      GUESS },
    { "an image against the selector", POD(USES("w2022") "," ON_LINUX), "image-conflict@0" },
    { "the stated OS is still pinned", POD(USES("w2022") "," SPEC_OS("linux")),
      "os-not-scheduled image-conflict@0 -> os=linux" },
    { "an image for a Windows that is not listed", POD(USES("w2016")), "image-conflict@0" },
    { "images never pin a bound pod, so they do not answer for its OS",
      POD(USES("amd64") "," BOUND), UNPINNED },
    { "nor a DaemonSet's", POD_WITH(OWNED_BY("DaemonSet"), USES("amd64")), UNPINNED },
    { "but their conflict does", POD(USES("w2016") "," BOUND), "image-conflict@0" },
    { "nor do they pin one for a virtual node", POD(USES("amd64") "," TOLERATES_VIRTUAL_NODES),
      "alone=virtual-node" },
};

START_TEST(says)
{
    assert_assessed(&rows[_i], USUAL);
}
END_TEST

START_TEST(a_finding_has_its_rule_its_platforms_and_the_remedy)
{
    const osfilter_assessment *a =
        assessment_of(POD(SYSCTLS "," USES_BOTH("amd64-arm64v9", "any-linux")),
                      on_platforms(with_images(0), MIXED ",linux/s390x"));
    const struct {
        size_t rule;
        const char *platforms;
        const osfilter_remedy *remedy;
    } expected[] = { { 2, W2022, a->remedy },
                     { 5, "linux/s390x", a->remedy },
                     { 6, "linux/arm64", NULL } };
    assert_number("findings", a->finding_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const osfilter_finding *finding = a->findings[i];
        require(finding->rule == osfilter_rule_at(expected[i].rule) && finding->is_error);
        require(finding->remedy == expected[i].remedy);
        assert_same(finding->rule->name, names_of(a->platforms, finding->platforms),
                    expected[i].platforms);
    }
}
END_TEST

START_TEST(an_unpinned_pod_is_an_error_only_with_a_guess)
{
    require(!assessment_of(POD(""), assuming(0))->findings[0]->is_error);
    require(assessment_of(POD(""), assuming(OSFILTER_LINUX))->findings[0]->is_error);
}
END_TEST

START_TEST(the_rules_are_those_that_users_store)
{
    const char *all = "";
    const osfilter_rule *rule;
    for (size_t i = 0; (rule = osfilter_rule_at(i)); i++) {
        require(rule->summary[0] && rule->cause[0] && rule->advice[0]);
        all = formatted("%s%s %u%u,", all, rule->name, rule->is_error, rule->is_unplaceable);
    }
    assert_same("the rules", all,
                "os-conflict 11,no-platform 11,os-not-scheduled 10,os-unpinned 00,"
                "image-conflict 11,image-not-scheduled 10,image-doubtful 10,stale-pin 00,");
}
END_TEST

START_TEST(a_message_has_the_path_of_the_pod_and_no_more_of_its_text_than_the_limit)
{
    const osfilter_context context = { sizeof context, .pod_path = { "spec.template.x", 14 } };
    osfilter_pod *pod = pod_of(formatted(POD(SPEC_OS("%s")), repeated("x", 401)), 0);
    assert_contains(
        "the message", messages_of(assessed(pod, &context)),
        formatted(
            ": spec.template.spec.os.name rules out both linux and windows; it asks for \"%s...\"",
            repeated("x", 400)));
    osfilter_pod_free(pod);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, says, rows);
    tcase_add_test(tests, a_finding_has_its_rule_its_platforms_and_the_remedy);
    tcase_add_test(tests, an_unpinned_pod_is_an_error_only_with_a_guess);
    tcase_add_test(tests, the_rules_are_those_that_users_store);
    tcase_add_test(tests, a_message_has_the_path_of_the_pod_and_no_more_of_its_text_than_the_limit);
}
