/* The images and Secrets that a reply lists for its host to fetch. */
#include "lib/protocol/additions.h"

#define LACKING "'containers':[{'image':'x'},{'image':'amd64'},{'image':'y'},{'image':'x'}]"
#define IN_TEAM(object) REVIEW("", "Pod", "CREATE", "'namespace':'team','object':" object)

/* The outcome, and then the images | the namespace | the Secrets | the service account. */
static const struct {
    const char *name;
    const char *review;
    const char *listed;
} lacks[] = {
    { "each image once", IN_TEAM(POD(LACKING ",'serviceAccountName':'a'")), "stopped: x y|team||" },
    { "the pod's Secrets",
      IN_TEAM(POD(LACKING ",'imagePullSecrets':[{'name':'s'},{},{'name':'t'}]")),
      "stopped: x y|team| s t|" },
    { "a template's account",
      NEW_DAEMON_SET(DAEMON_SET("'namespace':'n'", POD(LACKING ",'serviceAccountName':'a'"))),
      "stopped: x y|n||a" },
    { "which has a default", NEW_DAEMON_SET(DAEMON_SET("", POD(LACKING))),
      "stopped: x y|||default" },
    { "and gives way to its Secrets",
      NEW_DAEMON_SET(DAEMON_SET("", POD(LACKING ",'imagePullSecrets':[{'name':'s'}]"))),
      "stopped: x y|| s|" },
    { "nothing if all are known", IN_TEAM(POD(USES_BOTH("amd64", "broken"))), "patched:|||" },
    { "or are placeholders", IN_TEAM(POD(USES_BOTH("amd64", "auto"))), "patched:|||" },
    { "or the pod is bound", IN_TEAM(POD(LACKING ",'nodeName':'n'")), "unpinned:|||" },
    { "or left alone", NEW_DAEMON_SET(DAEMON_SET("", POD(LACKING "," TOLERATES_VIRTUAL_NODES))),
      "skipped:|||" },
    { "or runs on no OS", IN_TEAM(POD(LACKING "," SPEC_OS("aix"))), "conflict:|||" },
    { "or for a sync", UPDATE(OFF_ARM(LACKING), POD(LACKING)), "patched:|||" },
};

static const char *joined(const osfilter_reply *reply,
                          const char *(*item)(const osfilter_reply *, size_t, size_t *))
{
    const char *list = "";
    for (size_t i = 0; item(reply, i, NULL); i++)
        list = formatted("%s %s", list, item(reply, i, NULL));
    return list;
}

static const char *listed_by(const osfilter_reply *reply)
{
    return formatted("%s:%s|%s|%s|%s", osfilter_reply_outcome(reply),
                     joined(reply, osfilter_reply_missing_image), osfilter_reply_namespace(reply),
                     joined(reply, osfilter_reply_pull_secret),
                     osfilter_reply_service_account(reply));
}

START_TEST(a_reply_lists_the_images_that_it_lacks)
{
    const osfilter_options options = with_images(0);
    const char *review = requoted("%s", lacks[_i].review);
    osfilter_reply *reply;
    require(osfilter_admission_review(WITH_LEN(review), &options, OSFILTER_STOP_FOR_IMAGES, &reply,
                                      NULL) == OSFILTER_OK);
    assert_same(lacks[_i].name, listed_by(reply), lacks[_i].listed);
    assert_number("only a stop has no body", osfilter_reply_body(reply, NULL)[0] == '\0',
                  strstr(lacks[_i].listed, "stopped") != NULL);
    osfilter_reply_free(reply);
}
END_TEST

static const struct {
    const char *name;
    const char *review;
    size_t known;
} uses[] = {
    { "a failure is known too", IN_TEAM(POD(USES_BOTH("amd64", "broken"))), 2 },
    { "each counts once", IN_TEAM(POD(USES_BOTH("amd64", "amd64"))), 1 },
    { "a missing one does not", IN_TEAM(POD(USES_BOTH("amd64", "x"))), 1 },
    { "nor a placeholder", IN_TEAM(POD(USES_BOTH("amd64", "auto"))), 1 },
    { "nor a name with a NUL", IN_TEAM(POD(USES_BOTH("amd64", "x\\u0000y"))), 1 },
    { "a bound pod needs none", IN_TEAM(POD(USES("amd64") ",'nodeName':'n'")), 0 },
};

START_TEST(a_reply_counts_the_images_that_it_found)
{
    const osfilter_options options = with_images(0);
    const char *review = requoted("%s", uses[_i].review);
    osfilter_reply *reply;
    require(osfilter_admission_review(WITH_LEN(review), &options, 0, &reply, NULL) == OSFILTER_OK);
    assert_number(uses[_i].name, osfilter_reply_known_images(reply), uses[_i].known);
    assert_number("no reply", osfilter_reply_known_images(NULL), 0);
    osfilter_reply_free(reply);
}
END_TEST

START_TEST(a_reply_lists_no_more_secrets_than_the_limit)
{
    const osfilter_options options = with_images(0);
    const char *secrets = "{}";
    for (int i = 0; i < 65; i++)
        secrets = formatted("%s,{'name':'%d'}", secrets, i);
    const char *review = requoted(NEW_POD(POD(LACKING ",'imagePullSecrets':[%s]")), secrets);
    osfilter_reply *reply;
    require(osfilter_admission_review(WITH_LEN(review), &options, 0, &reply, NULL) == OSFILTER_OK);
    assert_same("the 64th", osfilter_reply_pull_secret(reply, 63, NULL), "63");
    assert_same("the 65th", osfilter_reply_pull_secret(reply, 64, NULL), NULL);
    osfilter_reply_free(reply);
}
END_TEST

START_TEST(so_does_an_extenders)
{
    const osfilter_options options = with_images(0);
    const char *request = requoted("{'Pod':" POD(LACKING) ",'Nodes':{'items':" CLUSTER "}}");
    osfilter_reply *reply;
    require(osfilter_extender_filter(WITH_LEN(request), NULL, &options, 0, &reply, NULL) == 0);
    assert_same("the reply", listed_by(reply), "judged: x y|||");
    assert_number("rejected", osfilter_reply_count(reply, OSFILTER_IMAGE_OS_MISMATCH), 1);
    osfilter_reply_free(reply);
    assert_same("no reply", listed_by(NULL), ":|||");
}
END_TEST

static const struct {
    const char *review;
    const char *outcome;
} unread[] = {
    { CHANGED_POD(OFF_ARM(USES("amd64")), POD(USES("absent"))), "patched/restored" },
    { CHANGED_POD(OFF_ARM(GATED), POD(USES("absent") "," GATED)), "patched/restored" },
    { CHANGED_POD(OFF_ARM(GATED), POD(USES("absent"))), "stopped/missing-images" },
};

START_TEST(only_lifting_the_last_gate_asks_for_images)
{
    const osfilter_options options = with_images(0);
    const char *review = requoted("%s", unread[_i].review);
    osfilter_reply *reply;
    require(osfilter_admission_review(WITH_LEN(review), &options, OSFILTER_STOP_FOR_IMAGES, &reply,
                                      NULL) == OSFILTER_OK);
    assert_same(review, outcome_of(reply), unread[_i].outcome);
    assert_same(review, osfilter_reply_missing_image(reply, 0, NULL),
                strstr(unread[_i].outcome, "stopped") ? "absent" : NULL);
    osfilter_reply_free(reply);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_reply_lists_the_images_that_it_lacks, lacks);
    ADD_ROWS(tests, a_reply_counts_the_images_that_it_found, uses);
    tcase_add_test(tests, a_reply_lists_no_more_secrets_than_the_limit);
    tcase_add_test(tests, so_does_an_extenders);
    ADD_ROWS(tests, only_lifting_the_last_gate_asks_for_images, unread);
}
