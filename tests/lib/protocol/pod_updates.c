/* Pods with scheduling gates, and updates of pods. */
#include "lib/protocol/additions.h"

#define IN_ZONE_B MATCH("topology.kubernetes.io/zone", "In", "'b'")
#define ON_SPOT MATCH("spot", "Exists", "")
#define ON_WINDOWS SELECTOR(OS, "windows")
#define IN_POOL SELECTOR("pool", "a")
#define FOR_LINUX SPEC_OS("linux")
#define STATED_NOTES NOTES(RECORD("linux", "spec.os.name"))
#define STATED(spec) POD_WITH(STATED_NOTES, ON_LINUX "," FOR_LINUX "," spec)
#define STATED_IN_POOL(spec) \
    POD_WITH(STATED_NOTES, "'nodeSelector':{'pool':'a'," LABEL(OS, "linux") "}," FOR_LINUX "," spec)
#define BARE(spec) POD_WITH(NOTES(""), "'nodeSelector':{}," spec)
#define FROM_DAEMON_SET(notes, spec) \
    POD_WITH("'ownerReferences':[{'kind':'DaemonSet'}]," NOTES(notes), spec)
#define AMD64 USES("amd64")

static const struct review_row rows[] = {
    { "a gated pod gets no guess", NEW_POD(POD(GATED)), "unpinned/gated", NULL, NULL, GUESS },
    { "not even for hostProcess", NEW_POD(POD(GATED "," HOST_PROCESS)), "unpinned/gated", NULL,
      NULL, GUESS },
    { "the gate is the cause only where there is a guess", NEW_POD(POD(GATED)),
      "unpinned/no-default" },
    { "an empty list is no gate", NEW_POD(POD("'schedulingGates':[]")), "guessed/default-os",
      GUESSED("'schedulingGates':[]"), NULL, GUESS },
    { "it gets what its fields call for", NEW_POD(POD(FOR_LINUX "," GATED)), "patched/os-field",
      STATED(GATED), NULL, GUESS },
    { "and its images, but no affinity", NEW_POD(POD(AMD64 "," GATED)), "patched/image",
      BY_IMAGE("linux", AMD64 "," GATED), NULL, IMAGES },
    { "terms of its own get the exclusions", NEW_POD(POD(AMD64 "," GATED "," TERMS(TERM(IN_ZONE)))),
      "patched/image", WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), AMD64 "," GATED), NULL, IMAGES },
    { "a later gate takes back the guess", NEW_POD(GUESSED(GATED)), "unpinned/gated", BARE(GATED),
      NULL, GUESS },
    { "and the term that we made", NEW_POD(OFF_ARM(AMD64 "," GATED)), "patched/image",
      BY_IMAGE("linux", AMD64 "," GATED), NULL, IMAGES },
    { "a field that agrees with the guess takes its place", NEW_POD(GUESSED(FOR_LINUX "," GATED)),
      "patched/os-field", STATED(GATED), NULL, GUESS },
    { "a pin for an image that cannot be read stays",
      NEW_POD(BY_IMAGE("linux", USES("broken") "," GATED)), "unchanged/pinned", NULL, "HTTP 429",
      IMAGES },
    { "a DaemonSet's pod keeps its template's guess",
      NEW_POD(FROM_DAEMON_SET(RECORD("linux", "default-os"), ON_LINUX "," GATED)),
      "unchanged/pinned", NULL, NULL, GUESS },

    { "an ordinary update", CHANGED_POD(POD(FOR_LINUX), POD(FOR_LINUX "," AMD64)),
      "skipped/other-request", NULL, NULL, OSFILTER_LINUX, true },
    { "one that keeps ours", CHANGED_POD(OFF_ARM(AMD64), OFF_ARM(USES("w2022"))),
      "skipped/other-request", NULL, NULL, IMAGES },
    { "one that leaves a gate", CHANGED_POD(POD(GATED), POD(GATED "," AMD64)),
      "skipped/other-request", NULL, NULL, IMAGES },
    { "a dropped selector comes back",
      CHANGED_POD(STATED_IN_POOL(AMD64), POD_WITH(STATED_NOTES, IN_POOL "," FOR_LINUX "," AMD64)),
      "patched/restored", STATED_IN_POOL(AMD64), NULL, IMAGES },
    { "so does all that a replace drops, whatever the image is",
      CHANGED_POD(OFF_ARM(AMD64), POD(USES("absent"))), "patched/restored", OFF_ARM(USES("absent")),
      NULL, IMAGES },
    { "and a record alone",
      CHANGED_POD(OFF_ARM(AMD64), POD(ON_LINUX "," TERMS(TERM(NOT_ARM)) "," AMD64)),
      "patched/restored", OFF_ARM(AMD64), NULL, PLAIN },
    { "and what a pod that is labelled to be skipped has",
      CHANGED_POD(GUESSED(AMD64), POD_WITH("'labels':{'osfilter/skip':''}", AMD64)),
      "patched/restored",
      POD_WITH("'labels':{'osfilter/skip':''}," NOTES(RECORD("linux", "default-os")),
               ON_LINUX "," AMD64),
      NULL, PLAIN },
    { "each exclusion goes back to its place in its term",
      CHANGED_POD(
          WITH_TERMS(TERM(IN_ZONE "," NOT_ARM "," ON_SPOT) "," TERM(IN_ZONE_B "," NOT_ARM), GATED),
          WITH_TERMS(TERM(IN_ZONE "," ON_SPOT "," ON_AMD64) "," TERM(IN_ZONE_B), GATED)),
      "patched/restored",
      WITH_TERMS(TERM(IN_ZONE "," NOT_ARM "," ON_SPOT "," ON_AMD64) "," TERM(IN_ZONE_B "," NOT_ARM),
                 GATED),
      NULL, PLAIN },
    { "also behind the pod's own like requirement",
      CHANGED_POD(WITH_TERMS(TERM(NOT_ARM "," NOT_ARM), AMD64), WITH_TERMS(TERM(NOT_ARM), AMD64)),
      "patched/restored", WITH_TERMS(TERM(NOT_ARM "," NOT_ARM), AMD64), NULL, PLAIN },
    { "and in the term that 1.1 made for a gated pod",
      CHANGED_POD(OFF_ARM(GATED), WITH_TERMS(TERM(IN_ZONE), GATED)), "patched/restored",
      WITH_TERMS(TERM(NOT_ARM "," IN_ZONE), GATED), NULL, PLAIN },
    { "the pod's own requirement does not come back",
      CHANGED_POD(WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), AMD64),
                  WITH_TERMS(TERM(IN_ZONE_B) ",null", AMD64)),
      "skipped/other-request", NULL, NULL, PLAIN },
    { "nor do its own terms",
      CHANGED_POD(WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), AMD64),
                  POD_WITH(NOTES(RECORD("linux", "image") "," NO_ARM_RECORD), ON_LINUX)),
      "skipped/other-request", NULL, NULL, PLAIN },
    { "nor its own selector", CHANGED_POD(POD(ON_LINUX), POD("")), "skipped/other-request", NULL,
      NULL, GUESS },
    { "nor what a record names, but the pod never had",
      CHANGED_POD(FROM_DAEMON_SET(NO_ARM_RECORD, TERMS("{" BY_NAME "}")),
                  POD(TERMS("{" BY_NAME "}"))),
      "skipped/other-request", NULL, NULL, PLAIN },
    { "another OS for a pod with no gate is the API server's to refuse",
      CHANGED_POD(GUESSED(AMD64), POD(ON_WINDOWS)), "skipped/other-request", NULL, NULL, GUESS },
    { "a dump that is applied again gets the OS that its pod was given",
      CHANGED_POD(BY_IMAGE("windows", AMD64), OFF_ARM(AMD64)), "patched/restored",
      BY_IMAGE("windows", AMD64), "will set nodeSelector " OS "=windows", PLAIN },
    { "or none", CHANGED_POD(BARE(AMD64), OFF_ARM(AMD64)), "patched/restored", BARE(AMD64),
      "will remove the nodeSelector", PLAIN },
    { "and its pod's exclusions in place of its own",
      CHANGED_POD(OFF_ARM(AMD64),
                  POD_WITH(NOTES(RECORD("linux", "image") "," LABEL("osfilter/excluded", ARCH
                                                                    "=arm64,s390x")),
                           ON_LINUX "," AFFINITY(ARCH, "NotIn", "'arm64','s390x'") "," AMD64)),
      "patched/restored", OFF_ARM(AMD64), "will exclude", PLAIN },
    { "but a record alone takes nothing from the pod's own terms",
      CHANGED_POD(POD(TERMS(TERM(NOT_ARM))), POD_WITH(NOTES(NO_ARM_RECORD), TERMS(TERM(NOT_ARM)))),
      "skipped/other-request", NULL, NULL, PLAIN },
    { "a gated pod keeps ours, with a warning",
      CHANGED_POD(STATED(GATED), POD_WITH(STATED_NOTES, ON_WINDOWS "," FOR_LINUX "," GATED)),
      "patched/restored", STATED(GATED), "will set nodeSelector " OS "=linux", PLAIN },
    { "an affinity that cannot be read", CHANGED_POD(OFF_ARM(AMD64), POD("'affinity':1")),
      "unreadable/", NULL, "request.object.spec.affinity", PLAIN },

    { "lifting the last gate brings the guess", CHANGED_POD(POD(GATED), POD(USES("a"))),
      "guessed/default-os", GUESSED(USES("a")), NULL, GUESS },
    { "unless the queue chose an OS", CHANGED_POD(POD(GATED), POD(ON_WINDOWS)), "unchanged/pinned",
      NULL, NULL, GUESS },
    { "or a pool", CHANGED_POD(POD(GATED), POD(IN_POOL)), "unpinned/other-selector", NULL, NULL,
      GUESS },
    { "or a virtual node", CHANGED_POD(POD(GATED), POD(SELECTOR("type", "virtual-kubelet"))),
      "skipped/virtual-node", NULL, NULL, GUESS },
    { "it brings the affinity",
      CHANGED_POD(BY_IMAGE("linux", AMD64 "," GATED), BY_IMAGE("linux", AMD64)), "patched/image",
      OFF_ARM(AMD64), NULL, IMAGES },
    { "in each of the queue's terms, while it gives back the selector",
      CHANGED_POD(BY_IMAGE("linux", AMD64 "," GATED),
                  POD(AMD64 "," TERMS(TERM(IN_ZONE) "," TERM(IN_ZONE_B)))),
      "patched/image", WITH_TERMS(TERM(IN_ZONE "," NOT_ARM) "," TERM(IN_ZONE_B "," NOT_ARM), AMD64),
      NULL, IMAGES },
    { "it removes no exclusion",
      CHANGED_POD(WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), GATED),
                  POD(USES("any-linux") "," TERMS(TERM(IN_ZONE)))),
      "patched/restored", WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), USES("any-linux")), NULL, IMAGES },
    { "and adds none that would leave no node",
      CHANGED_POD(WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), GATED),
                  WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), USES("arm64"))),
      "unchanged/pinned", NULL, "leaves it no node", IMAGES },
    { "a stored guess stays, though it is wrong",
      CHANGED_POD(GUESSED(GATED), GUESSED(USES("w2022"))), "unchanged/pinned", NULL,
      "leaves it no node", IMAGES },
    { "one from earlier in the request gives way",
      CHANGED_POD(POD(GATED), GUESSED(AFFINITY(OS, "In", "'windows'"))), "patched/affinity",
      POD_WITH(NOTES(RECORD("windows", "spec.affinity.nodeAffinity")),
               ON_WINDOWS "," AFFINITY(OS, "In", "'windows'")),
      "will set", GUESS },
    { "a record does not make the old object's selector ours",
      CHANGED_POD(POD(ON_LINUX "," GATED), GUESSED(USES("w2022"))), "conflict/image", NULL,
      "[image-conflict]", IMAGES },
};

START_TEST(admits_a_pod)
{
    assert_admits(&rows[_i], NULL);
}
END_TEST

#define NOT_S390X MATCH(ARCH, "NotIn", "'s390x'")
#define NOT_EITHER MATCH(ARCH, "NotIn", "'arm64','s390x'")
#define EXCLUDING(values, terms) \
    POD_WITH(EXCLUDED(ARCH "=" values), ON_LINUX "," AMD64 "," TERMS(TERM(terms)))
#define GROWN EXCLUDING("arm64,s390x", IN_ZONE "," NOT_S390X "," NOT_EITHER)

START_TEST(exclusions_that_grow_are_added_beside_the_earlier_ones_and_both_come_back)
{
    const struct review_row grows = { "growing",
                                      CHANGED_POD(POD_WITH(EXCLUDED(ARCH "=s390x"), GATED
                                                           "," TERMS(TERM(IN_ZONE "," NOT_S390X))),
                                                  EXCLUDING("s390x", IN_ZONE "," NOT_S390X)),
                                      "patched/image",
                                      GROWN,
                                      "will exclude",
                                      IMAGES };
    const struct review_row comes_back = { "coming back",
                                           CHANGED_POD(GROWN, EXCLUDING("arm64,s390x", IN_ZONE)),
                                           "patched/restored", GROWN };
    assert_admits(&grows, NULL);
    assert_admits(&comes_back, NULL);
}
END_TEST

START_TEST(lifting_a_gate_is_never_denied)
{
    const char *review = requoted(CHANGED_POD(POD(GATED), POD(FOR_LINUX "," ON_WINDOWS)));
    const struct admitted result = admit(review, 0, OSFILTER_DENY_CONFLICTS);
    assert_same(review, result.outcome, "conflict/warned");
    assert_same(review, result.denial, NULL);
    assert_same(review, strstr(result.warning, "leaves it no node"), NULL);
}
END_TEST

#define ZONED_OFF_S390X TERMS(TERM(IN_ZONE "," NOT_S390X))

static const struct review_row lifted_with_another_record[] = {
    { "a dump's exclusions that are not stored are replaced",
      CHANGED_POD(POD(GATED "," TERMS(TERM(IN_ZONE))), EXCLUDING("s390x", IN_ZONE "," NOT_S390X)),
      "patched/image", EXCLUDING("arm64,s390x", IN_ZONE "," NOT_EITHER), "will exclude", IMAGES },
    { "the author's are not made ours",
      CHANGED_POD(POD(GATED "," ZONED_OFF_S390X), EXCLUDING("s390x", IN_ZONE "," NOT_S390X)),
      "patched/image", EXCLUDING("arm64", IN_ZONE "," NOT_S390X "," NOT_ARM), "will exclude",
      IMAGES },
    { "ours raise no doubt once their record is dropped",
      CHANGED_POD(POD_WITH(EXCLUDED(ARCH "=s390x"), GATED "," ZONED_OFF_S390X),
                  POD(ON_LINUX "," USES("one-amd64") "," ZONED_OFF_S390X)),
      "patched/image",
      POD_WITH(EXCLUDED(ARCH "=arm64,s390x"), ON_LINUX
               "," USES("one-amd64") "," TERMS(TERM(IN_ZONE "," NOT_S390X "," NOT_EITHER))),
      NULL, IMAGES },
};

START_TEST(what_is_stored_is_whose_its_own_record_says)
{
    assert_admits(&lifted_with_another_record[_i], NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, what_is_stored_is_whose_its_own_record_says, lifted_with_another_record);
    ADD_ROWS(tests, admits_a_pod, rows);
    tcase_add_test(tests,
                   exclusions_that_grow_are_added_beside_the_earlier_ones_and_both_come_back);
    tcase_add_test(tests, lifting_a_gate_is_never_denied);
}
