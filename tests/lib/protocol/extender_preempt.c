/* The extender's preempt verb. */
#include "lib/fixtures.h"

#define FOR_WINDOWS POD(SPEC_OS("windows"))
#define UIDS(pod, nodes) \
    "{'Pod':" pod ",'NodeNameToVictims':null,'NodeNameToMetaVictims':{" nodes "}}"
#define PODS(pod, nodes) \
    "{'Pod':" pod ",'NodeNameToVictims':{" nodes "},'NodeNameToMetaVictims':null}"
#define EVICT(node, uid) "'" node "':{'Pods':[{'UID':'" uid "'}],'NumPDBViolations':0}"

static osfilter_reply *answer(const char *request, unsigned mode, osfilter_error *error)
{
    osfilter_nodes *nodes = mode & NOT_LOADED ? NULL : nodes_of(CLUSTER);
    osfilter_reply *reply;
    osfilter_status status = osfilter_extender_preempt(
        WITH_LEN(request), nodes, NULL, mode & DRY ? OSFILTER_DRY_RUN : 0, &reply, error);
    require_sound_error(status, error, strlen(request));
    osfilter_nodes_free(nodes);
    return reply;
}

static void assert_keeps(const char *what, const osfilter_reply *reply, const char *kept)
{
    assert_json(what, body_of(reply), formatted("{'NodeNameToMetaVictims':{%s}}", kept));
}

static const struct {
    const char *name;
    const char *request;
    unsigned mode;
    unsigned unknown;
    const char *outcome;
    const char *kept;
} rows[] = {
    { "a wrong node is left out", UIDS(FOR_WINDOWS, EVICT("linux-0", "a")), LOADED, 0, "judged/",
      "" },
    { "whole pods become UIDs",
      PODS("{}", "'linux-0':{'Pods':[{'metadata':{'uid':'a'}},{'metadata':{'uid':'b'}}],'"
                 "NumPDBViolations':2}"),
      LOADED, 0, "judged/", "'linux-0':{'Pods':[{'UID':'a'},{'UID':'b'}],'NumPDBViolations':2}" },
    { "keys may be in any case",
      "{'pod':{},'x':1,'nodenametometavictims':{'a':{'pods':[{'uid':'b'}]}}}", LOADED, 0, "judged/",
      EVICT("a", "b") },
    { "a node with no victims is echoed", UIDS("{}", "'a':{'Pods':null}"), LOADED, 0, "judged/",
      "'a':{'Pods':[],'NumPDBViolations':0}" },
    { "no null goes back to panic the scheduler",
      UIDS("{}", "'a':null,'b':{'Pods':[null,{'UID':'c'}]}"), LOADED, 0, "judged/",
      EVICT("b", "c") },
    { "the last key wins",
      UIDS("{}", "'a':{'Pods':[{'UID':'b'}],'NumPDBViolations':1,'NumPDBViolations':null}"), LOADED,
      0, "judged/", EVICT("a", "b") },
    { "no candidates", "{'Pod':{}}", LOADED, 0, "judged/", "" },
    { "names and UIDs stay text", UIDS("{}", EVICT("\\'\\n", "\\\\\\u001b")), LOADED, 0, "judged/",
      EVICT("\\'\\n", "\\\\\\u001b") },
    { "an unknown name has no OS", UIDS(FOR_WINDOWS, EVICT("new", "a")), LOADED, 1, "judged/", "" },
    { "its labels have been checked", UIDS(POD(SELECTOR(OS, "linux")), EVICT("new", "a")), LOADED,
      0, "judged/", EVICT("new", "a") },
    { "a pod for any OS needs no nodes", UIDS("{}", EVICT("a", "b")), NOT_LOADED, 0, "judged/",
      EVICT("a", "b") },
    { "a dry run keeps a wrong node", UIDS(FOR_WINDOWS, EVICT("linux-0", "a")), DRY, 0, "judged/",
      EVICT("linux-0", "a") },
    { "and does not wait for the first list", UIDS(FOR_WINDOWS, EVICT("a", "b")), DRY | NOT_LOADED,
      0, "error/no-nodes", EVICT("a", "b") },
    { "and passes a bad pod", UIDS("1", EVICT("a", "b")), DRY, 0, "error/unreadable",
      EVICT("a", "b") },
};

START_TEST(answers)
{
    osfilter_error error;
    osfilter_reply *reply = answer(requoted("%s", rows[_i].request), rows[_i].mode, &error);
    assert_same(rows[_i].name, error.message, "");
    assert_same(rows[_i].name, outcome_of(reply), rows[_i].outcome);
    assert_keeps(rows[_i].name, reply, rows[_i].kept);
    assert_number(rows[_i].name, osfilter_reply_unknown_nodes(reply), rows[_i].unknown);
    osfilter_reply_free(reply);
}
END_TEST

static const struct {
    const char *name;
    const char *request;
    unsigned mode;
    osfilter_status status;
    const char *path;
} failures[] = {
    { "a pod for one OS needs the nodes", UIDS(FOR_WINDOWS, EVICT("a", "b")), NOT_LOADED,
      OSFILTER_ERROR_NO_NODES, "" },
    { "a cut request", "{'Pod':{", DRY, OSFILTER_ERROR_SYNTAX, "Pod" },
    { "no pod", "{}", LOADED, OSFILTER_ERROR_FIELD, "" },
    { "a workload", UIDS(POD("'template':{}"), ""), LOADED, OSFILTER_ERROR_KIND,
      "Pod.spec.template" },
    { "a victim with no UID", PODS("{}", "'a':{'Pods':[{}]}"), LOADED, OSFILTER_ERROR_FIELD,
      "NodeNameToVictims.a.Pods[0]" },
    { "half a violation", UIDS("{}", "'a':{'NumPDBViolations':0.5}"), LOADED, OSFILTER_ERROR_FIELD,
      "NodeNameToMetaVictims.a.NumPDBViolations" },
};

START_TEST(what_cannot_be_judged_fails_the_call)
{
    osfilter_error error;
    ck_assert_ptr_null(answer(requoted("%s", failures[_i].request), failures[_i].mode, &error));
    assert_number(failures[_i].name, error.status, failures[_i].status);
    assert_same(failures[_i].name, error.path, failures[_i].path);
}
END_TEST

static const struct {
    const char *name;
    const char *kept;
} recordings[] = {
    { "preempt-names", EVICT("windows-0", "8d753471-9a01-4197-a449-ba18687e0e44") },
    { "preempt-nodes", EVICT("windows-0", "e08a0bb1-ae15-4164-afd0-55aed406fc8b") },
};

START_TEST(answers_the_real_scheduler)
{
    osfilter_error error;
    osfilter_reply *reply = answer(recorded(recordings[_i].name), LOADED, &error);
    assert_keeps(recordings[_i].name, reply, recordings[_i].kept);
    ck_assert_uint_eq(osfilter_reply_count(reply, OSFILTER_POD_OS_MISMATCH), 2);
    ck_assert_str_eq(osfilter_reply_subject(reply), "default/vip");
    osfilter_reply_free(reply);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, answers, rows);
    ADD_ROWS(tests, what_cannot_be_judged_fails_the_call, failures);
    ADD_ROWS(tests, answers_the_real_scheduler, recordings);
}
