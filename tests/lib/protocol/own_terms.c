/* A DaemonSet with terms of its own gets a selector for its one architecture, and keeps its terms. */
#include "lib/protocol/additions.h"

#define AMD64 USES("amd64")
#define RENAMED ",'hostname':'new'"
#define ZONED TERMS(TERM(IN_ZONE))
#define SELECTED(spec) SELECTING(TERM(IN_ZONE), spec)
#define IN_TERMS(spec) WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), spec)
#define CREATED(template) NEW_DAEMON_SET(DAEMON_SET("", template))
#define BY_AUTHOR(spec) POD_WITH(NOTES(RECORD("linux", "image")), ON_LINUX_AMD64 "," spec)
#define WITHOUT_SELECTOR(spec) \
    POD_WITH(NOTES(RECORD("linux", "image") "," AMD64_RECORD), ON_LINUX "," spec)
#define CHANGED(metadata, old, new)                                  \
    REVIEW("apps", "DaemonSet", "UPDATE",                            \
           "'options':{'fieldManager':'m'},'oldObject':" DAEMON_SET( \
               "", old) ",'object':" DAEMON_SET(metadata, new))
#define LAST_APPLIED(annotations, selector)                                                   \
    NOTES("'kubectl.kubernetes.io/last-applied-configuration':'{\\'spec\\':{\\'template\\':{" \
          "\\'metadata\\':{\\'annotations\\':{" annotations                                   \
          "}},\\'spec\\':{\\'nodeSelector\\':{" selector "}}}}}'")
#define AMD64_IN_STRING(key) "\\'" key "\\':\\'amd64\\'"
#define MANAGES(spec)                                                                             \
    "'managedFields':[{'manager':'m','operation':'Apply','fieldsV1':{'f:spec':{'f:template':{'f:" \
    "spec':{" spec "}}}}}]"
#define MANAGES_TERMS \
    MANAGES(          \
        "'f:affinity':{'f:nodeAffinity':{'f:requiredDuringSchedulingIgnoredDuringExecution':{}}}")

static const struct review_row templates[] = {
    { "its terms stay as they are", CREATED(POD(ZONED "," AMD64)), "patched/image", SELECTED(AMD64),
      NULL, IMAGES },
    { "without any, it gets a term", CREATED(POD("'affinity':{}," AMD64)), "patched/image",
      OFF_ARM(AMD64), NULL, IMAGES },
    { "a build needs the terms in any case", CREATED(POD(ZONED "," USES("w2022"))), "patched/image",
      POD_WITH(
          NOTES(RECORD("windows", "image") "," LABEL("osfilter/excluded", BUILD "=10.0.17763")),
          SELECTOR(OS, "windows") "," TERMS(
              TERM(IN_ZONE "," MATCH(BUILD, "NotIn", "'10.0.17763'"))) "," USES("w2022")),
      NULL, IMAGES },
    { "a replace gets it back", UPDATE(SELECTED(USES("absent")), POD(ZONED "," USES("absent"))),
      "patched/restored", SELECTED(USES("absent")), NULL, IMAGES },
    { "so does an apply of the selector",
      UPDATE(SELECTED(AMD64), WITHOUT_SELECTOR(ZONED "," AMD64)), "patched/restored",
      SELECTED(AMD64), NULL, IMAGES },
    { "or a manifest that has come to say a part of it",
      UPDATE(SELECTED(AMD64), POD(SELECTOR(ARCH, "amd64") "," ZONED "," AMD64)), "patched/restored",
      SELECTED(AMD64), NULL, IMAGES },
    { "a selector that was lost in an outage may be put back",
      UPDATE(WITHOUT_SELECTOR(ZONED "," AMD64), SELECTED(AMD64)), "unchanged/pinned", NULL, NULL,
      IMAGES },
    { "so may a requirement", UPDATE(WITH_TERMS(TERM(IN_ZONE), AMD64), IN_TERMS(AMD64)),
      "unchanged/pinned", NULL, NULL, IMAGES },
    { "also by a replace",
      UPDATE(WITHOUT_SELECTOR(ZONED "," AMD64), POD(SELECTOR(ARCH, "amd64") "," ZONED "," AMD64)),
      "patched/image", BY_AUTHOR(ZONED "," AMD64), NULL, IMAGES },
    { "a requirement in its place is recorded as one",
      UPDATE(WITHOUT_SELECTOR(TERMS(TERM(NOT_ARM)) "," AMD64), WITHOUT_SELECTOR(AMD64)),
      "patched/image", OFF_ARM(AMD64), NULL, IMAGES },
    { "but a dump of an earlier form rolls nothing", UPDATE(SELECTED(AMD64), IN_TERMS(AMD64)),
      "patched/restored", SELECTED(AMD64), NULL, IMAGES },
    { "the author's requirement is not taken for ours then",
      UPDATE(SELECTED(AMD64), WITHOUT_SELECTOR(TERMS(TERM(IN_ZONE "," NOT_ARM)) "," AMD64)),
      "unchanged/pinned", BY_IMAGE("linux", TERMS(TERM(IN_ZONE "," NOT_ARM)) "," AMD64), NULL,
      IMAGES },
    { "nor beside our selector",
      UPDATE(SELECTED(AMD64), SELECTING(TERM(IN_ZONE "," NOT_ARM), AMD64)), "patched/image",
      BY_IMAGE("linux", TERMS(TERM(IN_ZONE "," NOT_ARM)) "," AMD64), "will remove the exclusions",
      IMAGES },
    { "it goes once the image has both", UPDATE(SELECTED(AMD64), SELECTED(USES("any-linux"))),
      "patched/image", BY_IMAGE("linux", ZONED "," USES("any-linux")), "will remove the exclusions",
      IMAGES },
    { "it follows the image to the other", UPDATE(SELECTED(AMD64), SELECTED(USES("arm64"))),
      "patched/image",
      POD_WITH(NOTES(RECORD("linux", "image") "," LABEL(
                   "osfilter/excluded", ARCH "=amd64") "," LABEL("osfilter/added-arch", "arm64")),
               "'nodeSelector':{" LABEL(OS, "linux") "," LABEL(ARCH, "arm64") "}," ZONED
                                                                              "," USES("arm64")),
      "will exclude", IMAGES },
    { "it goes for a new image that cannot be read",
      UPDATE(SELECTED(AMD64), SELECTED(USES("broken"))), "patched/image",
      BY_IMAGE("linux", ZONED "," USES("broken")), "will remove", IMAGES },
    { "and stays for the same one",
      UPDATE(SELECTED(USES("broken")), POD(ZONED "," USES("broken") RENAMED)), "patched/restored",
      SELECTED(USES("broken") RENAMED), "HTTP 429", IMAGES },
    { "it becomes a term when the author's go",
      UPDATE(SELECTED(AMD64),
             POD_WITH(NOTES(RECORD("linux", "image") "," AMD64_RECORD), ON_LINUX_AMD64 "," AMD64)),
      "patched/image", OFF_ARM(AMD64), NULL, IMAGES },
    { "what 1.2.0 wrote is given back", UPDATE(IN_TERMS(AMD64), POD(ZONED "," AMD64)),
      "patched/restored", IN_TERMS(AMD64), NULL, IMAGES },
    { "until the template changes", UPDATE(IN_TERMS(AMD64), IN_TERMS(AMD64 RENAMED)),
      "patched/image", SELECTED(AMD64 RENAMED), NULL, IMAGES },

    { "the author's own is never changed",
      UPDATE(SELECTED(AMD64), BY_AUTHOR(ZONED "," USES("any-linux"))), "unchanged/pinned", NULL,
      NULL, IMAGES },
    { "and needs no exclusion beside it",
      UPDATE(IN_TERMS(USES("broken")), BY_AUTHOR(ZONED "," USES("broken"))), "unchanged/pinned",
      NULL, "HTTP 429", IMAGES },
    { "once the author drops it, ours is recorded as ours",
      UPDATE(BY_AUTHOR(ZONED "," AMD64), POD(ZONED "," AMD64)), "patched/image", SELECTED(AMD64),
      NULL, IMAGES },
    { "and so is a requirement",
      UPDATE(BY_IMAGE("linux", TERMS(TERM(NOT_ARM)) "," AMD64), POD(AMD64)), "patched/image",
      OFF_ARM(AMD64), NULL, IMAGES },
    { "and an OS",
      UPDATE(POD_WITH(NOTES(NO_ARM_RECORD), ON_LINUX "," TERMS(TERM(NOT_ARM)) "," AMD64),
             POD(AMD64)),
      "patched/image", OFF_ARM(AMD64), NULL, IMAGES },
    { "one that kubectl applied is the author's",
      CHANGED(LAST_APPLIED("", AMD64_IN_STRING(ARCH)), SELECTED(AMD64),
              SELECTED(USES("any-linux"))),
      "unchanged/pinned", BY_AUTHOR(ZONED "," USES("any-linux")), NULL, IMAGES },
    { "not if it was applied with our record",
      CHANGED(LAST_APPLIED(AMD64_IN_STRING("osfilter/added-arch"), AMD64_IN_STRING(ARCH)),
              SELECTED(AMD64), SELECTED(USES("any-linux"))),
      "patched/image", BY_IMAGE("linux", ZONED "," USES("any-linux")), "will remove", IMAGES },
    { "or not at all", CHANGED(LAST_APPLIED("", ""), SELECTED(AMD64), SELECTED(USES("any-linux"))),
      "patched/image", BY_IMAGE("linux", ZONED "," USES("any-linux")), "will remove", IMAGES },
    { "one from a server-side apply is the author's",
      CHANGED(MANAGES("'f:nodeSelector':{}"), SELECTED(AMD64), SELECTED(USES("any-linux"))),
      "unchanged/pinned", BY_AUTHOR(ZONED "," USES("any-linux")), NULL, IMAGES },
    { "not from one of the terms alone",
      CHANGED(MANAGES_TERMS, SELECTED(AMD64), SELECTED(USES("any-linux"))), "patched/image",
      BY_IMAGE("linux", ZONED "," USES("any-linux")), "will remove", IMAGES },
};

START_TEST(admits_a_template)
{
    assert_admits(&templates[_i], "spec.template");
}
END_TEST

#define DAEMON_POD(notes, spec) POD_WITH(OWNED_BY("DaemonSet") "," NOTES(notes), spec "," AMD64)
#define OUR_DAEMON_POD DAEMON_POD(RECORD("linux", "image") "," AMD64_RECORD, ON_LINUX_AMD64)

static const struct review_row pods[] = {
    { "the DaemonSet's pod keeps it", NEW_POD(OUR_DAEMON_POD), "unchanged/pinned", NULL, NULL,
      IMAGES },
    { "an update gets it back", CHANGED_POD(OUR_DAEMON_POD, DAEMON_POD("", "'nodeSelector':{}")),
      "patched/restored", OUR_DAEMON_POD, NULL, IMAGES },
    { "but is left to be refused if it asks for another",
      CHANGED_POD(DAEMON_POD(AMD64_RECORD, SELECTOR(ARCH, "amd64")),
                  DAEMON_POD(AMD64_RECORD, SELECTOR(ARCH, "arm64"))),
      "skipped/other-request", NULL, NULL, IMAGES },
    { "lifting its gate changes nothing",
      CHANGED_POD(POD_WITH(NOTES(AMD64_RECORD), SELECTOR(ARCH, "amd64") "," GATED),
                  POD_WITH(NOTES(AMD64_RECORD), SELECTOR(ARCH, "amd64") "," AMD64)),
      "skipped/other-request", NULL, NULL, IMAGES },
    { "an update's record does not make a stored selector ours",
      CHANGED_POD(BY_AUTHOR(ZONED "," GATED), SELECTED(AMD64)), "patched/restored",
      BY_AUTHOR(ZONED "," AMD64), NULL, IMAGES },
    { "even beside exclusions of ours, so it still raises a doubt",
      CHANGED_POD(POD_WITH(NOTES(NO_ARM_RECORD), ON_LINUX_AMD64 "," TERMS(TERM(NOT_ARM)) "," GATED),
                  POD_WITH(NOTES(AMD64_RECORD),
                           ON_LINUX_AMD64 "," TERMS(TERM(NOT_ARM)) "," USES("one-arm64"))),
      "patched/restored",
      POD_WITH(NOTES(NO_ARM_RECORD), ON_LINUX_AMD64 "," TERMS(TERM(NOT_ARM)) "," USES("one-arm64")),
      "[image-doubtful]", IMAGES },
    { "a copy of that pod is judged as any other", NEW_POD(SELECTED(AMD64)), "patched/image",
      IN_TERMS(AMD64), NULL, IMAGES },
    { "and can be applied again", CHANGED_POD(IN_TERMS(AMD64), SELECTED(AMD64)), "patched/restored",
      IN_TERMS(AMD64), NULL, IMAGES },
    { "also where it lost all", CHANGED_POD(BY_IMAGE("linux", ZONED "," AMD64), SELECTED(AMD64)),
      "patched/restored", BY_IMAGE("linux", ZONED "," AMD64), "will remove", IMAGES },
    { "our selector raises no doubt, as the author's would", NEW_POD(SELECTED(USES("one-arm64"))),
      "patched/image",
      POD_WITH(NOTES(RECORD("linux", "image") "," LABEL("osfilter/excluded", ARCH "=amd64")),
               ON_LINUX
               "," TERMS(TERM(IN_ZONE "," MATCH(ARCH, "NotIn", "'amd64'"))) "," USES("one-arm64")),
      "will exclude", IMAGES },
    { "a record of no architecture is not ours",
      NEW_POD(POD_WITH(NOTES(LABEL("osfilter/added-arch", "z80")), SELECTOR(ARCH, "z80"))),
      "conflict/no-platform", POD_WITH(NOTES(""), SELECTOR(ARCH, "z80")), "[no-platform]", IMAGES },
};

START_TEST(admits_a_pod)
{
    assert_admits(&pods[_i], NULL);
}
END_TEST

#define S390X LINUX_ON("s390x", "z", "a", "")
#define NO_ARM_BUT(notes, spec) POD_WITH(NOTES(notes), SELECTOR(ARCH, "amd64") "," ZONED "," spec)

static const struct {
    const char *name;
    const char *list;
    const char *nodes;
    const char *review;
    const char *selected; /* or NULL */
    const char *excluded;
} lists[] = {
    { "one architecture is left", "nodes", BOTH_IN_POOL, CREATED(POD(ZONED "," AMD64)), "amd64",
      "arm64" },
    { "of three", "nodes", BOTH_IN_POOL "," S390X, CREATED(POD(ZONED "," AMD64)), "amd64",
      "arm64,s390x" },
    { "a Node settles a single manifest", "nodes", BOTH_IN_POOL,
      CREATED(POD(TERMS(TERM(MATCH("pool", "In", "'a'"))) "," USES("one-amd64"))), "amd64",
      "arm64" },
    { "two are left", "nodes", BOTH_IN_POOL "," S390X, CREATED(POD(ZONED "," USES("any-linux"))),
      NULL, "s390x" },
    { "another may have no Node just now", "nodes", ARM("a", "") "," S390X,
      CREATED(POD(ZONED "," USES("any-linux"))), NULL, "s390x" },
    { "which an exact list rules out", "linux/arm64,linux/s390x", NULL,
      CREATED(POD(ZONED "," USES("any-linux"))), "arm64", "s390x" },
    { "it stays once the excluded one has left", "nodes", AMD("a", ""),
      UPDATE(NO_ARM_BUT(AMD64_RECORD, AMD64), POD(ZONED "," AMD64 RENAMED)), "amd64", "arm64" },
    { "but not for a new image that is not read", "nodes", AMD("a", ""),
      UPDATE(NO_ARM_BUT(AMD64_RECORD, AMD64), POD(ZONED "," USES("absent"))), NULL, "arm64" },
    { "nor for one that another architecture runs", "nodes", AMD("a", "") "," S390X,
      UPDATE(POD_WITH(NOTES(LABEL("osfilter/excluded",
                                  ARCH "=s390x") "," LABEL("osfilter/added-arch", "amd64")),
                      SELECTOR(ARCH, "amd64") "," ZONED "," AMD64),
             POD(ZONED "," USES("any-linux"))),
      NULL, "s390x" },
    { "nor where a third has come, and the image is not read", "nodes", BOTH_IN_POOL "," S390X,
      UPDATE(NO_ARM_BUT(AMD64_RECORD, USES("broken")), POD(ZONED "," USES("broken") RENAMED)), NULL,
      "arm64" },
    { "beside the author's selector of a pool", "nodes", BOTH_IN_POOL,
      CREATED(POD(SELECTOR("pool", "a") "," ZONED "," AMD64)), "amd64", "arm64" },
    { "a build is excluded too", "linux/amd64,linux/arm64," W2019 "," W2022, NULL,
      CREATED(POD(ZONED "," USES_BOTH("amd64-anywhere", "multi"))), NULL,
      "arm64;" BUILD "=10.0.17763" },
};

START_TEST(selects_only_where_that_loses_no_platform)
{
    const osfilter_options options = in_cluster(with_images(0), lists[_i].list, lists[_i].nodes);
    json_t *patched = admit_with(requoted("%s", lists[_i].review), &options, 0).patched;
    const json_t *notes = member_at(patched, "spec.template.metadata.annotations");
    const json_t *selector = member_at(patched, "spec.template.spec.nodeSelector");
    assert_same(lists[_i].name, json_string_value(json_object_get(selector, ARCH)),
                lists[_i].selected);
    assert_same(lists[_i].name, json_string_value(json_object_get(notes, "osfilter/added-arch")),
                lists[_i].selected);
    assert_same(lists[_i].name, json_string_value(json_object_get(notes, "osfilter/excluded")),
                formatted(ARCH "=%s", lists[_i].excluded));
}
END_TEST

static const struct {
    const char *name;
    const char *pod;
    const char *excluded;
    const char *doubtful;
} assessed_rows[] = {
    { "it counts as our exclusion", SELECTED(AMD64), "linux/arm64,linux/s390x", "" },
    { "and raises no doubt", SELECTED(USES("one-arm64")), "linux/arm64,linux/s390x", "" },
    { "as the author's does", BY_AUTHOR(USES("one-arm64")), "", "linux/amd64" },
    { "or one that was changed",
      POD_WITH(NOTES(LABEL("osfilter/added-arch", "s390x")), ON_LINUX_AMD64 "," USES("one-arm64")),
      "", "linux/amd64" },
    { "or a requirement like ours", SELECTING(TERM(NOT_ARM), USES("one-arm64")),
      "linux/arm64,linux/s390x", "linux/amd64" },
    { "or its RuntimeClass",
      POD_WITH(NOTES(LABEL("osfilter/added-arch", "arm64")),
               SELECTOR(ARCH, "arm64") "," CLASS("arm") "," USES("one-amd64")),
      "linux/amd64,linux/s390x", "linux/arm64" },
};

START_TEST(an_assessment_knows_it_for_ours)
{
    const osfilter_options options =
        with_runtime_classes(on_platforms(with_images(0), LINUXES ",linux/s390x"));
    const osfilter_assessment *a = assessment_of(assessed_rows[_i].pod, options);
    assert_same(assessed_rows[_i].name, names_of(a->platforms, a->excluded),
                assessed_rows[_i].excluded);
    assert_same(assessed_rows[_i].name, names_of(a->platforms, a->doubtful),
                assessed_rows[_i].doubtful);
}
END_TEST

START_TEST(the_nodes_that_a_daemon_set_loses_are_named)
{
    const osfilter_options options = in_cluster(with_images(0), "nodes", BOTH_IN_POOL);
    static const char *const told[] = { CREATED(POD(AMD64)), CREATED(POD(ZONED "," AMD64)) };
    static const char *const untold[] = { CREATED(POD(USES("any-linux"))), NEW_POD(POD(AMD64)),
                                          CREATED(POD(SELECTOR(ARCH, "amd64") "," AMD64)),
                                          UPDATE(OFF_ARM(AMD64), POD(AMD64)) };
    for (size_t i = 0; i < COUNT_OF(told); i++)
        assert_contains(told[i], admit_with(requoted("%s", told[i]), &options, 0).lost,
                        "osfilter: linux/arm64 nodes will run without this DaemonSet");
    for (size_t i = 0; i < COUNT_OF(untold); i++)
        assert_same(untold[i], admit_with(requoted("%s", untold[i]), &options, 0).lost, NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, admits_a_template, templates);
    ADD_ROWS(tests, admits_a_pod, pods);
    ADD_ROWS(tests, selects_only_where_that_loses_no_platform, lists);
    ADD_ROWS(tests, an_assessment_knows_it_for_ours, assessed_rows);
    tcase_add_test(tests, the_nodes_that_a_daemon_set_loses_are_named);
}
