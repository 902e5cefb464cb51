/* Admission of what already carries something of ours, and of what its images call for. */
#include "lib/protocol/additions.h"

static const struct review_row pods[] = {
    { "a later spec.os replaces our guess", NEW_POD(GUESSED(SPEC_OS("windows"))),
      "patched/os-field",
      POD_WITH(NOTES(RECORD("windows", "spec.os.name")),
               SELECTOR(OS, "windows") "," SPEC_OS("windows")),
      "will set nodeSelector " OS "=windows", GUESS },
    { "so does hostProcess", NEW_POD(GUESSED(HOST_PROCESS)), "guessed/host-process",
      POD_WITH(NOTES(RECORD("windows", "host-process")), SELECTOR(OS, "windows") "," HOST_PROCESS),
      "will set", GUESS },
    { "which is a guess too, and so gives way to an image's pin",
      NEW_POD(BY_IMAGE("linux", HOST_PROCESS)), "unchanged/pinned", NULL, NULL, GUESS },
    { "a later selector for Windows removes it",
      NEW_POD(POD_WITH(NOTES(RECORD("linux", "default-os")),
                       "'nodeSelector':{" LABEL(OS, "linux") "," LABEL(BETA_OS, "windows") "}")),
      "unchanged/pinned", POD_WITH(NOTES(""), SELECTOR(BETA_OS, "windows")), "will remove", GUESS },
    { "a field that agrees changes nothing", NEW_POD(GUESSED(SPEC_OS("linux"))), "unchanged/pinned",
      NULL, NULL, GUESS },
    { "nor does a hint", NEW_POD(GUESSED(USES("a:ltsc2022"))), "unchanged/pinned", NULL, NULL,
      GUESS },
    { "nor the end of the guess", NEW_POD(GUESSED(USES("a"))), "unchanged/pinned", NULL, NULL,
      PLAIN },
    { "nor a conflict of the pod's own", NEW_POD(GUESSED(SYSCTLS "," SPEC_OS("windows"))),
      "conflict/warned", NULL, "runs on no OS", IMAGES },
    { "a value in the wrong case is named", NEW_POD(POD(SELECTOR(OS, "Linux\\n"))),
      "conflict/warned", NULL,
      "spec.nodeSelector rules out both linux and windows; it asks for \"Linux?\", and nodes say",
      PLAIN },
    { "with only printable ASCII", NEW_POD(POD(SPEC_OS("a\\u007fb"))), "conflict/warned", NULL,
      "it asks for \"a?b\"", PLAIN },

    { "an image pins", NEW_POD(POD(USES("any-linux"))), "patched/image",
      BY_IMAGE("linux", USES("any-linux")), NULL, IMAGES },
    { "and excludes", NEW_POD(POD(USES("amd64"))), "patched/image", OFF_ARM(USES("amd64")), NULL,
      IMAGES },
    { "in each term but an empty one",
      NEW_POD(POD(USES("amd64") "," TERMS(TERM(IN_ZONE) ",{},{" BY_NAME "}"))), "patched/image",
      WITH_TERMS(TERM(IN_ZONE "," NOT_ARM) ",{},{" BY_NAME ",'matchExpressions':[" NOT_ARM "]}",
                 USES("amd64")),
      NULL, IMAGES },
    { "for a pod with its own selector too",
      NEW_POD(POD(ON_LINUX "," USES("amd64") ",'affinity':{'nodeAffinity':null}")), "patched/image",
      POD_WITH(NOTES(NO_ARM_RECORD), ON_LINUX "," USES("amd64") "," TERMS(TERM(NOT_ARM))), NULL,
      IMAGES },
    { "an image replaces an inherited guess",
      NEW_POD(
          GUESSED(USES("one-w2019") ",'runtimeClassName':'a'," AFFINITY(ARCH, "In", "'amd64'"))),
      "patched/image",
      BY_IMAGE("windows",
               USES("one-w2019") ",'runtimeClassName':'a'," AFFINITY(ARCH, "In", "'amd64'")),
      "will set", IMAGES },
    { "inherited exclusions go when the image no longer needs them",
      NEW_POD(OFF_ARM(USES("any-linux"))), "patched/image", BY_IMAGE("linux", USES("any-linux")),
      "will remove the exclusions", IMAGES },
    { "the pod's own like requirement stays",
      NEW_POD(WITH_TERMS(TERM(NOT_ARM "," NOT_ARM), USES("any-linux"))), "patched/image",
      BY_IMAGE("linux", TERMS(TERM(NOT_ARM)) "," USES("any-linux")), "will remove the exclusions",
      IMAGES },
    { "a multi-OS image leaves an inherited pin", NEW_POD(BY_IMAGE("linux", USES("multi"))),
      "unchanged/pinned", NULL, NULL, IMAGES },
    { "an unread image takes nothing away", NEW_POD(OFF_ARM(USES_BOTH("broken", "absent"))),
      "unchanged/pinned", NULL,
      "does not know the platform of the image broken of container a: HTTP 429; nor that of 1 more",
      IMAGES },
    { "but exclusions that leave no node go",
      NEW_POD(WITH_TERMS(TERM(MATCH(ARCH, "In", "'arm64'") "," NOT_ARM), USES("a"))),
      "patched/image", BY_IMAGE("linux", AFFINITY(ARCH, "In", "'arm64'") "," USES("a")),
      "will remove", PLAIN },
    { "terms that we would not have left so are the user's",
      NEW_POD(WITH_TERMS(TERM(NOT_ARM) "," TERM(IN_ZONE "," NOT_ARM), USES("any-linux"))),
      "unchanged/pinned",
      BY_IMAGE("linux", TERMS(TERM(NOT_ARM) "," TERM(IN_ZONE "," NOT_ARM)) "," USES("any-linux")),
      NULL, IMAGES },
    { "spec.resources does not contradict a Windows pin for certain",
      NEW_POD(BY_IMAGE("windows", USES("a:ltsc2022") "," POD_RESOURCES)), "unchanged/pinned", NULL,
      NULL, PLAIN },
    { "turning images off takes nothing away", NEW_POD(OFF_ARM(USES("any-linux"))),
      "unchanged/pinned", NULL, NULL, PLAIN },
    { "a DaemonSet's pod is not touched",
      NEW_POD(POD_WITH("'ownerReferences':[{'kind':'DaemonSet'}]," NOTES(
                           RECORD("linux", "image") "," NO_ARM_RECORD),
                       ON_LINUX "," USES_BOTH("absent", "w2022"))),
      "unchanged/pinned", NULL, NULL, IMAGES },
    { "a pod that names its node keeps its exclusions",
      NEW_POD(OFF_ARM(USES("any-linux") ",'nodeName':'n'")), "unchanged/pinned", NULL, NULL,
      IMAGES },
    { "but its fields still replace a guess",
      NEW_POD(GUESSED(SPEC_OS("windows") ",'nodeName':'n'")), "patched/os-field",
      POD_WITH(NOTES(RECORD("windows", "spec.os.name")),
               SELECTOR(OS, "windows") "," SPEC_OS("windows") ",'nodeName':'n'"),
      "will set", PLAIN },
    { "images that run nowhere are only warned of", NEW_POD(POD(USES_BOTH("w2022", "any-linux"))),
      "conflict/image", NULL,
      "is built for windows/amd64 10.0.20348, and the image any-linux of container b", IMAGES },
    { "a record that we did not write is no record",
      NEW_POD(POD_WITH(EXCLUDED(ARCH "=arm64,"),
                       ON_LINUX "," TERMS(TERM(NOT_ARM)) "," USES("any-linux"))),
      "unchanged/pinned",
      POD_WITH(NOTES(""), ON_LINUX "," TERMS(TERM(NOT_ARM)) "," USES("any-linux")), NULL, IMAGES },
};

START_TEST(admits_a_pod)
{
    assert_admits(&pods[_i], NULL);
}
END_TEST

#define IN_POOL(pool) "'nodeSelector':{" LABEL(OS, "linux") "," LABEL("pool", pool) "}"
#define GUESS_NOTES NOTES(RECORD("linux", "default-os"))
#define RENAMED ",'hostname':'new'"
#define GUESSED_WINDOWS(spec) \
    POD_WITH(NOTES(RECORD("windows", "default-os")), SELECTOR(OS, "windows") "," spec)
#define ONLY_OFF_ARM(spec) \
    POD_WITH(NOTES(NO_ARM_RECORD), ON_LINUX "," TERMS(TERM(NOT_ARM)) "," spec)
#define RECORD_IN_STRING "\\'osfilter/excluded\\':\\'" ARCH "=arm64\\'"
#define LAST_APPLIED(annotations, terms)                                                          \
    NOTES("'kubectl.kubernetes.io/last-applied-configuration':'{\\'spec\\':{\\'template\\':{"     \
          "\\'metadata\\':{\\'annotations\\':{" annotations "}},"                                 \
          "\\'spec\\':{\\'affinity\\':{\\'nodeAffinity\\':{"                                      \
          "\\'requiredDuringSchedulingIgnoredDuringExecution\\':{\\'nodeSelectorTerms\\':[" terms \
          "]}}}}}}}'")
#define NOT_ARM_IN_STRING                                                                     \
    "{\\'matchExpressions\\':[{\\'key\\':\\'" ARCH "\\',\\'operator\\':\\'NotIn\\',\\'values" \
    "\\':[\\'arm64\\']}]}"
#define APPLIES_TERMS(annotations, old, new)                                                       \
    REVIEW(                                                                                        \
        "apps", "DaemonSet", "UPDATE",                                                             \
        "'options':{'fieldManager':'m'},'oldObject':" DAEMON_SET("", old) ",'object':" DAEMON_SET( \
            "'managedFields':[{'manager':'m','operation':'Apply','fieldsV1':{'f:spec':{'f:"        \
            "template':{'f:metadata':{'f:annotations':{" annotations "}},"                         \
            "'f:spec':{'f:affinity':{'f:nodeAffinity':{'f:"                                        \
            "requiredDuringSchedulingIgnoredDuringExecution':{}}}}}}}}]",                          \
            new))

static const struct review_row templates[] = {
    { "a guess outlasts a pool's label",
      UPDATE(GUESSED(USES("a")), POD_WITH(GUESS_NOTES, IN_POOL("general"))), "unchanged/pinned",
      NULL,
      "keeps the nodeSelector " OS
      "=linux that it guessed; state the OS if that is wrong for nodes with the label pool",
      GUESS },
    { "also where the apply replaced the whole selector",
      UPDATE(GUESSED(USES("a")), POD_WITH(GUESS_NOTES, SELECTOR("pool", "general"))),
      "patched/restored", POD_WITH(GUESS_NOTES, IN_POOL("general")), "the label pool", GUESS },
    { "and the end of the guess", UPDATE(GUESSED(USES("a")), GUESSED(USES("b"))),
      "unchanged/pinned", NULL, NULL, PLAIN },
    { "and an edit that drops only its reason",
      UPDATE(GUESSED(USES("a")),
             POD_WITH(NOTES(LABEL("osfilter/added-os", "linux")), ON_LINUX "," USES("b"))),
      "patched/restored", GUESSED(USES("b")), NULL, PLAIN },
    { "but not a pool that hints at Windows",
      UPDATE(GUESSED(USES("a")), POD_WITH(GUESS_NOTES, IN_POOL("win2022"))),
      "unpinned/other-selector", POD_WITH(NOTES(""), SELECTOR("pool", "win2022")), "will remove",
      GUESS },
    { "nor hostProcess", UPDATE(GUESSED(USES("a")), GUESSED(HOST_PROCESS)), "unpinned/no-default",
      POD_WITH(NOTES(""), "'nodeSelector':{}," HOST_PROCESS), "will remove", PLAIN },
    { "nor a RuntimeClass", UPDATE(GUESSED(USES("a")), GUESSED("'runtimeClassName':'a'")),
      "unpinned/runtime-class", POD_WITH(NOTES(""), "'nodeSelector':{},'runtimeClassName':'a'"),
      "will remove", GUESS },
    { "nor opting out", UPDATE(GUESSED(USES("a")), GUESSED(AFFINITY(OS, "Exists", ""))),
      "unpinned/os-stated", POD_WITH(NOTES(""), "'nodeSelector':{}," AFFINITY(OS, "Exists", "")),
      "will remove", GUESS },
    { "a field takes its place, even where the images contradict that field",
      UPDATE(GUESSED(USES("a")), GUESSED(SYSCTLS "," USES("w2022"))), "patched/sysctls",
      POD_WITH(NOTES(RECORD("linux", "spec.securityContext.sysctls")),
               ON_LINUX "," SYSCTLS "," USES("w2022")),
      "[image-conflict]", IMAGES },
    { "a guess of Windows outlasts a hint",
      UPDATE(GUESSED_WINDOWS(USES("a")), GUESSED_WINDOWS(USES("a:ltsc2022"))), "unchanged/pinned",
      NULL, NULL, PLAIN },
    { "all of ours goes for a virtual node",
      UPDATE(OFF_ARM(USES("amd64")), OFF_ARM(TOLERATES_VIRTUAL_NODES)), "skipped/virtual-node",
      POD_WITH(NOTES(""), "'nodeSelector':{}," TOLERATES_VIRTUAL_NODES), "will remove", IMAGES },
    { "and a sync does not bring it back",
      UPDATE(GUESSED(TOLERATES_VIRTUAL_NODES), POD(TOLERATES_VIRTUAL_NODES)),
      "skipped/virtual-node", NULL, NULL, GUESS },

    { "a sync that drops ours gets it back, whatever the image is now",
      UPDATE(OFF_ARM(USES("w2022")), POD(USES("w2022"))), "patched/restored",
      OFF_ARM(USES("w2022")), NULL, IMAGES },
    { "or if its manifest has come to say the same, and drops only our record",
      UPDATE(GUESSED(USES("a")), POD(ON_LINUX "," USES("a"))), "patched/restored",
      GUESSED(USES("a")), NULL, GUESS },
    { "even if ours was only an exclusion",
      UPDATE(ONLY_OFF_ARM(USES("absent")), POD(ON_LINUX "," USES("absent"))), "patched/restored",
      ONLY_OFF_ARM(USES("absent")), NULL, IMAGES },
    { "so does a sync that replaces just the terms",
      UPDATE(WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), USES("absent")),
             WITH_TERMS(TERM(IN_ZONE), USES("absent"))),
      "patched/restored", WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), USES("absent")), NULL, IMAGES },
    { "even where the user's own have a requirement like ours",
      UPDATE(WITH_TERMS(TERM(NOT_ARM "," NOT_ARM) "," TERM(IN_ZONE "," NOT_ARM), USES("amd64")),
             WITH_TERMS(TERM(NOT_ARM) "," TERM(IN_ZONE), USES("amd64"))),
      "patched/restored",
      WITH_TERMS(TERM(NOT_ARM "," NOT_ARM) "," TERM(IN_ZONE "," NOT_ARM), USES("amd64")), NULL,
      IMAGES },
    { "and such terms are no sync of ours",
      UPDATE(OFF_ARM(USES("amd64")), WITH_TERMS(TERM(NOT_ARM) "," TERM(IN_ZONE), USES("amd64"))),
      "patched/image", SELECTING(TERM(NOT_ARM) "," TERM(IN_ZONE), USES("amd64")), NULL, IMAGES },
    { "an image that is no longer pulled keeps its pin",
      UPDATE(BY_IMAGE("windows", USES("w2022")),
             BY_IMAGE("windows", "'containers':[{'image':'w2022','imagePullPolicy':'Never'}]")),
      "unchanged/pinned", NULL, "its pull policy is Never", OSFILTER_LINUX, true },
    { "so do images that run nowhere together",
      UPDATE(BY_IMAGE("linux", USES("any-linux")),
             BY_IMAGE("linux", USES_BOTH("any-linux", "w2022"))),
      "conflict/image", NULL, "[image-conflict]", IMAGES },
    { "a pin for spec.resources outlasts a pool's label",
      UPDATE(POD(""),
             POD_WITH(NOTES(RECORD("linux", "spec.resources")), IN_POOL("a") "," POD_RESOURCES)),
      "unchanged/pinned", NULL, NULL, PLAIN },
    { "but not one that hints at Windows",
      UPDATE(POD(""), POD_WITH(NOTES(RECORD("linux", "spec.resources")),
                               IN_POOL("win2022") "," POD_RESOURCES)),
      "unpinned/other-selector", POD_WITH(NOTES(""), SELECTOR("pool", "win2022") "," POD_RESOURCES),
      "will remove", PLAIN },
    { "a pin to Windows outlasts spec.resources",
      UPDATE(BY_IMAGE("windows", USES("a:ltsc2022")),
             BY_IMAGE("windows", USES("a:ltsc2022") "," POD_RESOURCES)),
      "unchanged/pinned", NULL, NULL, PLAIN },
    { "a guess from earlier in the request is ours, whoever applies the selector",
      REVIEW("apps", "DaemonSet", "UPDATE",
             "'options':{'fieldManager':'m'},'oldObject':" DAEMON_SET(
                 "", POD("")) ",'object':" DAEMON_SET("'managedFields':[{'manager':'m','operation':"
                                                      "'Apply','fieldsV1':{'f:spec':{'f:template':{"
                                                      "'f:spec':{'f:nodeSelector':{}}}}}}]",
                                                      GUESSED(SPEC_OS("windows")))),
      "patched/os-field",
      POD_WITH(NOTES(RECORD("windows", "spec.os.name")),
               SELECTOR(OS, "windows") "," SPEC_OS("windows")),
      "will set", GUESS },
    { "another change keeps it all while the image cannot be read",
      UPDATE(OFF_ARM(USES("broken")), POD(USES("broken") RENAMED)), "patched/restored",
      OFF_ARM(USES("broken") RENAMED), "HTTP 429", IMAGES },
    { "unless that would leave no node",
      UPDATE(OFF_ARM(USES("broken")),
             WITH_TERMS(TERM(MATCH(ARCH, "In", "'arm64'") "," NOT_ARM), USES("broken"))),
      "patched/image",
      POD_WITH(NOTES(""), "'nodeSelector':{}," AFFINITY(ARCH, "In", "'arm64'") "," USES("broken")),
      "will remove the exclusions", IMAGES },
    { "a new image that cannot be read keeps the OS alone",
      UPDATE(OFF_ARM(USES("amd64")), OFF_ARM(USES("absent"))), "patched/image",
      BY_IMAGE("linux", USES("absent")), "has not been read yet", IMAGES },
    { "so does any new one with images off", UPDATE(OFF_ARM(USES("amd64")), OFF_ARM(USES("w2022"))),
      "patched/image", BY_IMAGE("linux", USES("w2022")), "will remove the exclusions", PLAIN },
    { "both follow a new image", UPDATE(OFF_ARM(USES("amd64")), OFF_ARM(USES("multi"))),
      "patched/image",
      POD_WITH(EXCLUDED(BUILD "=10.0.17763"),
               "'nodeSelector':{}," USES("multi") "," AFFINITY(BUILD, "NotIn", "'10.0.17763'")),
      "will exclude nodes with " BUILD "=10.0.17763", IMAGES },
    { "a kept guess gets the exclusions for its OS",
      UPDATE(GUESSED(USES("a")), GUESSED(USES("multi"))), "unchanged/pinned", NULL, NULL, IMAGES },
    { "which for Windows leave out a build",
      UPDATE(GUESSED_WINDOWS(USES("a")), GUESSED_WINDOWS(USES("multi") "," TERMS(TERM(ON_AMD64)))),
      "patched/image",
      POD_WITH(NOTES(RECORD("windows", "default-os") "," NO_2019_RECORD),
               SELECTOR(OS, "windows") "," USES("multi") "," TERMS(TERM(ON_AMD64 "," NOT_2019))),
      NULL, IMAGES },
    { "unless the template names its node",
      UPDATE(GUESSED_WINDOWS(USES("a")), GUESSED_WINDOWS(USES("multi") ",'nodeName':'n'")),
      "unchanged/pinned", NULL, NULL, IMAGES },

    { "a requirement in the user's manifest is theirs",
      CHANGED_DAEMON_SET(
          DAEMON_SET("", OFF_ARM(USES("amd64"))),
          DAEMON_SET(LAST_APPLIED("", NOT_ARM_IN_STRING), OFF_ARM(USES("any-linux")))),
      "unchanged/pinned", BY_IMAGE("linux", TERMS(TERM(NOT_ARM)) "," USES("any-linux")), NULL,
      IMAGES },
    { "one that it lacks is ours",
      CHANGED_DAEMON_SET(DAEMON_SET("", OFF_ARM(USES("amd64"))),
                         DAEMON_SET(LAST_APPLIED("", "{}"), OFF_ARM(USES("any-linux")))),
      "patched/image", BY_IMAGE("linux", USES("any-linux")), "will remove", IMAGES },
    { "so is one that was saved with our record",
      CHANGED_DAEMON_SET(DAEMON_SET("", OFF_ARM(USES("amd64"))),
                         DAEMON_SET(LAST_APPLIED(RECORD_IN_STRING, NOT_ARM_IN_STRING),
                                    OFF_ARM(USES("any-linux")))),
      "patched/image", BY_IMAGE("linux", USES("any-linux")), "will remove", IMAGES },
    { "one from a server-side apply is theirs",
      APPLIES_TERMS("", OFF_ARM(USES("amd64")), OFF_ARM(USES("any-linux"))), "unchanged/pinned",
      BY_IMAGE("linux", TERMS(TERM(NOT_ARM)) "," USES("any-linux")), NULL, IMAGES },
    { "but not what we add to it in the same request",
      APPLIES_TERMS("", POD(""), POD(USES("amd64") "," TERMS(TERM(IN_ZONE)))), "patched/image",
      SELECTING(TERM(IN_ZONE), USES("amd64")), NULL, IMAGES },
    { "nor one that is applied with our record",
      APPLIES_TERMS("'f:osfilter/excluded':{}", OFF_ARM(USES("amd64")), OFF_ARM(USES("any-linux"))),
      "patched/image", BY_IMAGE("linux", USES("any-linux")), "will remove", IMAGES },
    { "an old template that cannot be read has nothing of ours",
      UPDATE(POD_WITH("'annotations':1", ""), POD(USES("any-linux"))), "patched/image",
      BY_IMAGE("linux", USES("any-linux")), NULL, IMAGES },
};

START_TEST(admits_a_template)
{
    assert_admits(&templates[_i], "spec.template");
}
END_TEST

START_TEST(images_alone_never_deny)
{
    const osfilter_options options = with_images(0);
    const char *review = requoted(NEW_POD(POD(ON_LINUX "," USES("w2022"))));
    struct admitted result = admit_with(review, &options, OSFILTER_DENY_CONFLICTS);
    ck_assert_ptr_null(result.denial);
    assert_contains(review, result.warning, "is built for windows/amd64 10.0.20348");
}
END_TEST

START_TEST(a_warning_stays_short)
{
    const osfilter_options options = with_images(0);
    const char *name = repeated("x", 300);
    const char *review = requoted(
        NEW_POD(POD("'containers':[{'name':'%s','image':'amd64'},{'name':'%s','image':'w2022'}]")),
        name, name);
    const char *warning = admit_with(review, &options, 0).warning;
    assert_contains("its end", warning, "... [image-conflict]");
    ck_assert_uint_lt(strlen(warning), 1024);
}
END_TEST

START_TEST(an_affinity_of_too_many_values_is_left_whole)
{
    const osfilter_options options = with_images(0);
    for (size_t over = 0; over <= 1; over++) {
        const char *review = requoted(
            NEW_POD(POD_WITH(NOTES(NO_ARM_RECORD), USES("any-linux") ",'affinity':{'a':[%s1]}")),
            repeated("1,", 29997 + over));
        osfilter_reply *reply;
        require(osfilter_admission_review(WITH_LEN(review), &options, 0, &reply, NULL) == 0);
        assert_same("the outcome", osfilter_reply_outcome(reply), over ? "unreadable" : "patched");
        osfilter_reply_free(reply);
    }
}
END_TEST

START_TEST(an_affinity_that_cannot_be_rewritten_is_left_whole)
{
    const osfilter_options options = with_images(0);
    const char *review = requoted(NEW_POD(POD(USES("amd64") ",'affinity':{'a':1e999}")));
    osfilter_reply *reply;
    require(osfilter_admission_review(WITH_LEN(review), &options, 0, &reply, NULL) == OSFILTER_OK);
    assert_same(review, outcome_of(reply), "unreadable/");
    assert_json(review, member_at(body_of(reply), "response.patch"), NULL);
    osfilter_reply_free(reply);
}
END_TEST

START_TEST(a_dry_run_names_the_label_that_stops_a_guess)
{
    const char *review = requoted(NEW_POD(POD(SELECTOR("pool", "a"))));
    assert_contains(review, admit(review, OSFILTER_LINUX, OSFILTER_DRY_RUN).warning,
                    "neutral: pool");
    assert_same(review, admit(review, OSFILTER_LINUX, 0).warning, NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, admits_a_pod, pods);
    ADD_ROWS(tests, admits_a_template, templates);
    tcase_add_test(tests, images_alone_never_deny);
    tcase_add_test(tests, a_warning_stays_short);
    tcase_add_test(tests, an_affinity_of_too_many_values_is_left_whole);
    tcase_add_test(tests, an_affinity_that_cannot_be_rewritten_is_left_whole);
    tcase_add_test(tests, a_dry_run_names_the_label_that_stops_a_guess);
}
