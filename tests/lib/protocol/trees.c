/* The reviews that need jansson's trees: each of its allocations fails in turn. */
#include <stdlib.h>

#include "lib/protocol/additions.h"

static long asked, doomed;

static void *malloc_unless_doomed(size_t size)
{
    return ++asked == doomed ? NULL : malloc(size);
}

#define AMD64 USES("amd64")
#define UPDATE(old, new) CHANGED_DAEMON_SET(DAEMON_SET("", old), DAEMON_SET("", new))
#define EACH_TYPE                                                                                  \
    "'podAffinity':{'a':[1,-9223372036854775807,0.5,true,false,null,'\\u0000\\n\\u00e9',{},[]],''" \
    ":{}}"
#define LAST_APPLIED \
    NOTES("'kubectl.kubernetes.io/last-applied-configuration':'{\\'spec\\':{\\'template\\':{}}}'")

static const struct {
    const char *name;
    const char *review;
} reviews[] = {
    { "make a term", NEW_POD(POD(AMD64 ",'affinity':{" EACH_TYPE "}")) },
    { "add to terms", NEW_POD(POD(AMD64 "," TERMS(TERM(IN_ZONE) ",{" BY_NAME "}"))) },
    { "remove exclusions", NEW_POD(WITH_TERMS(TERM(IN_ZONE "," NOT_ARM), USES("any-linux"))) },
    { "find a gated pod's terms",
      NEW_POD(POD(AMD64 ",'schedulingGates':[{}]," TERMS(TERM(IN_ZONE)))) },
    { "give a pod back a term", CHANGED_POD(OFF_ARM(AMD64), POD(AMD64)) },
    { "give it back a requirement",
      CHANGED_POD(WITH_TERMS("{" BY_NAME ",'matchExpressions':[" NOT_ARM "]}", AMD64),
                  POD(AMD64 "," TERMS("{" BY_NAME "}"))) },
    { "restore a template", UPDATE(OFF_ARM(USES("broken")), POD(USES("broken"))) },
    { "find its new image", UPDATE(OFF_ARM(AMD64), OFF_ARM(USES("broken"))) },
    { "find that it has none", UPDATE(OFF_ARM(USES("broken")), POD(USES("broken") ",'a':1")) },
    { "read its manifest",
      CHANGED_DAEMON_SET(DAEMON_SET("", OFF_ARM(AMD64)),
                         DAEMON_SET(LAST_APPLIED, OFF_ARM(USES("any-linux")))) },
};

START_TEST(a_failed_allocation_fails_the_call)
{
    const osfilter_options options = with_images(0);
    const char *review = requoted("%s", reviews[_i].review);
    osfilter_reply *reply;
    json_set_alloc_funcs(malloc_unless_doomed, free);
    asked = doomed = 0;
    require(osfilter_admission_review(WITH_LEN(review), &options, 0, &reply, NULL) == OSFILTER_OK);
    assert_same(reviews[_i].name, osfilter_reply_outcome(reply), "patched");
    osfilter_reply_free(reply);

    const long needed = asked;
    ck_assert_int_gt(needed, 0);
    for (doomed = 1; doomed <= needed; doomed++) {
        asked = 0;
        const osfilter_status status =
            osfilter_admission_review(WITH_LEN(review), &options, 0, &reply, NULL);
        assert_number(formatted("%s, allocation %ld", reviews[_i].name, doomed), status,
                      OSFILTER_ERROR_MEMORY);
    }
    json_set_alloc_funcs(malloc, free);
}
END_TEST

START_TEST(a_rewritten_affinity_keeps_each_type_of_value)
{
    const osfilter_options options = with_images(0);
    const char *review = requoted("%s", reviews[0].review);
    const json_t *before = member_at(tree_of(review), "request.object.spec.affinity.podAffinity");
    json_t *after = admit_with(review, &options, 0).patched;
    require(json_equal(member_at(after, "spec.affinity.podAffinity"), before));
}
END_TEST

START_TEST(a_key_that_a_tree_cannot_hold_is_not_cut_short)
{
    const osfilter_options options = with_images(0);
    const char *review = requoted(NEW_POD(POD(AMD64 ",'affinity':{'a\\u0000b':1}")));
    osfilter_reply *reply;
    require(osfilter_admission_review(WITH_LEN(review), &options, 0, &reply, NULL) == OSFILTER_OK);
    assert_same(review, outcome_of(reply), "unreadable/");
    osfilter_reply_free(reply);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_failed_allocation_fails_the_call, reviews);
    tcase_add_test(tests, a_rewritten_affinity_keeps_each_type_of_value);
    tcase_add_test(tests, a_key_that_a_tree_cannot_hold_is_not_cut_short);
}
