/* The extender's filter verb. */
#include <stdlib.h>

#include "lib/fixtures.h"

#define NAMES(pod, names) "{'Pod':" pod ",'Nodes':null,'NodeNames':[" names "]}"
#define OBJECTS(pod, items) \
    "{'Pod':" pod ",'Nodes':{'metadata':{},'items':" items "},'NodeNames':null}"
#define FOR_WINDOWS POD(SPEC_OS("windows"))

static osfilter_reply *answer(const char *request, unsigned mode)
{
    const osfilter_options options = assuming(mode & GUESSING ? OSFILTER_LINUX : 0);
    osfilter_nodes *nodes = mode & NOT_LOADED ? NULL : nodes_of(CLUSTER);
    osfilter_reply *reply;
    char *input = formatted("%s", request);
    assert_number(request,
                  osfilter_extender_filter(WITH_LEN(input), nodes, &options,
                                           mode & DRY ? OSFILTER_DRY_RUN : 0, &reply, NULL),
                  OSFILTER_OK);
    /* The reply refers to neither. */
    memset(input, '?', strlen(input));
    osfilter_nodes_free(nodes);
    return reply;
}

/* The names that pass, in either form; NULL if there is no list. */
static json_t *kept_in(json_t *body)
{
    json_t *names = member_at(body, "NodeNames"), *items = member_at(body, "Nodes.items");
    ck_assert(!json_is_array(names) || !items);
    if (!items)
        return json_is_array(names) ? names : NULL;
    names = tree_of("[]");
    for (size_t i = 0; i < json_array_size(items); i++)
        json_array_append(names, member_at(json_array_get(items, i), "metadata.name"));
    return names;
}

static const struct {
    const char *name;
    const char *request;
    unsigned mode;
    unsigned unknown;
    const char *outcome;
    const char *kept; /* NULL where the response is an Error */
    size_t rejected;
    const char *message; /* a part of it */
} rows[] = {
    { "order is kept", NAMES(POD(SYSCTLS), "'linux-1','windows-0','linux-0'"), LOADED, 0, "judged/",
      "['linux-1','linux-0']", 1 },
    { "no node that fits is no error", NAMES(FOR_WINDOWS, "'linux-0'"), LOADED, 0, "judged/", "[]",
      1 },
    { "nor are no names", NAMES(FOR_WINDOWS, ""), LOADED, 0, "judged/", "[]" },
    { "nor are no objects", OBJECTS(FOR_WINDOWS, "null"), LOADED, 0, "judged/", "[]" },
    { "keys may be in any case", "{'pod':" FOR_WINDOWS ",'x':1,'nodenames':['linux-0']}", LOADED, 0,
      "judged/", "[]", 1 },
    { "the last key wins", "{'Nodes':" CLUSTER ",'nodes':null,'Pod':{},'NodeNames':['a']}", LOADED,
      0, "judged/", "['a']" },
    { "names are unescaped", NAMES(FOR_WINDOWS, "'windows\\u002d0'"), LOADED, 0, "judged/",
      "['windows-0']" },
    { "the guess applies", NAMES("{}", "'linux-0','windows-0'"), GUESSING, 0, "judged/",
      "['linux-0']", 1 },
    { "objects are judged as sent",
      OBJECTS(FOR_WINDOWS, "[" WINDOWS("linux-0") "," UNKNOWN("windows-0") "]"), LOADED, 0,
      "judged/", "['linux-0']", 1 },
    { "objects need no node set", OBJECTS(FOR_WINDOWS, CLUSTER), NOT_LOADED, 0, "judged/",
      "['windows-0']", 2 },

    { "an unknown name has no OS", NAMES(FOR_WINDOWS, "'new','windows-0'"), LOADED, 1, "judged/",
      "['windows-0']", 1 },
    { "which does not refuse sysctls", NAMES(POD(SYSCTLS), "'new'"), LOADED, 1, "judged/",
      "['new']" },
    { "its labels have been checked", NAMES(POD(SELECTOR(OS, "windows")), "'new','linux-0'"),
      LOADED, 0, "judged/", "['new']", 1 },
    { "if that leaves none, the pod is retried", NAMES(FOR_WINDOWS, "'new','linux-0'"), LOADED, 1,
      "error/unknown-nodes", NULL, 0, "has not seen 1 of" },
    { "a pod for any OS needs no nodes", NAMES(POD(SELECTOR(OS, "linux")), "'a'"), NOT_LOADED, 0,
      "judged/", "['a']" },
    { "any other does", NAMES(POD(SYSCTLS), "'a'"), NOT_LOADED, 0, "error/no-nodes", NULL, 0,
      "not loaded" },
    { "as does a guessed one", NAMES("{}", "'a'"), NOT_LOADED | GUESSING, 0, "error/no-nodes", NULL,
      0, "not loaded" },

    { "a cut request", "{'Pod':{},'NodeNames':['a", LOADED, 0, "error/unreadable", NULL, 0,
      "NodeNames[0]: the input ends" },
    { "no pod", "{'NodeNames':[]}", LOADED, 0, "error/unreadable", NULL, 0, "no Pod" },
    { "no nodes", "{'Pod':{}}", LOADED, 0, "error/unreadable", NULL, 0,
      "neither Nodes nor NodeNames" },
    { "a bad pod", NAMES(POD("'os':'\\''"), "'a'"), LOADED, 0, "error/unreadable", NULL, 0,
      "Pod.spec.os: expected an object" },
    { "a null name", NAMES("{}", "'linux-0',null"), LOADED, 0, "error/unreadable", NULL, 0,
      "NodeNames[1]" },
    { "a bad name after an unknown one", NAMES(FOR_WINDOWS, "'new',1"), LOADED, 0,
      "error/unreadable", NULL, 0, "NodeNames[1]" },
    { "a bad node", OBJECTS("{}", "[{'status':1}]"), LOADED, 0, "error/unreadable", NULL, 0,
      "Nodes.items[0].status" },

    { "a dry run keeps every name", NAMES(FOR_WINDOWS, "'linux-0'"), DRY, 0, "judged/",
      "['linux-0']" },
    { "and every object", OBJECTS(FOR_WINDOWS, "[" LINUX("a") "]"), DRY, 0, "judged/", "['a']" },
    { "and waits for no node", NAMES(FOR_WINDOWS, "'new'"), DRY, 1, "error/unknown-nodes",
      "['new']", 0, "has not seen" },
    { "nor for the first list", NAMES(FOR_WINDOWS, "'a'"), DRY | NOT_LOADED, 0, "error/no-nodes",
      "['a']", 0, "not loaded" },
    { "and passes a bad pod", OBJECTS(POD("'os':1"), "[" LINUX("a") "]"), DRY, 0,
      "error/unreadable", "['a']", 0, "Pod.spec.os" },
    { "but cannot pass bad names", NAMES("{}", "1"), DRY, 0, "error/unreadable", NULL, 0,
      "NodeNames[0]" },
    { "or a cut request", "{", DRY, 0, "error/unreadable", NULL, 0, "end of the input" },
};

START_TEST(answers)
{
    const char *name = rows[_i].name;
    osfilter_reply *reply = answer(requoted("%s", rows[_i].request), rows[_i].mode);
    json_t *body = body_of(reply);
    const char *message = osfilter_reply_message(reply);
    assert_same(name, outcome_of(reply), rows[_i].outcome);
    assert_json(name, kept_in(body), rows[_i].kept);
    assert_json(name, member_at(body, "FailedNodes"), "{}");
    assert_number(name, json_object_size(member_at(body, "FailedAndUnresolvableNodes")),
                  rows[_i].rejected);
    assert_number(name, osfilter_reply_unknown_nodes(reply), rows[_i].unknown);
    assert_same(name, json_string_value(member_at(body, "Error")), rows[_i].kept ? "" : message);
    if (rows[_i].message)
        assert_contains(name, message, rows[_i].message);
    else
        assert_same(name, message, "");
    osfilter_reply_free(reply);
}
END_TEST

static const char *const recordings[] = { "filter-names", "filter-nodes" };

START_TEST(answers_the_real_scheduler)
{
    const char *why = osfilter_verdict_message(OSFILTER_POD_OS_MISMATCH);
    for (unsigned mode = LOADED; mode <= DRY; mode++) {
        osfilter_reply *reply = answer(recorded(recordings[_i]), mode);
        json_t *body = body_of(reply);
        json_t *rejected =
            mode == DRY ? json_object() : json_pack("{ssss}", "linux-0", why, "linux-1", why);
        ck_assert(json_equal(member_at(body, "FailedAndUnresolvableNodes"), rejected));
        ck_assert_uint_eq(json_array_size(kept_in(body)), mode == DRY ? 3 : 1);
        ck_assert(json_is_null(member_at(body, _i == 0 ? "Nodes" : "NodeNames")));
        ck_assert_uint_eq(osfilter_reply_count(reply, OSFILTER_FITS), 1);
        ck_assert_uint_eq(osfilter_reply_count(reply, OSFILTER_POD_OS_MISMATCH), 2);
        ck_assert_uint_eq(osfilter_reply_count(reply, 255), 0);
        ck_assert_str_eq(osfilter_reply_subject(reply), "default/iis");
        json_decref(rejected);
        osfilter_reply_free(reply);
    }
}
END_TEST

/* Names are looked up in batches, so this takes every count up to a few of those. */
START_TEST(any_number_of_names_keeps_its_order)
{
    static const char *const names[] = { "linux-0", "windows-0", "new", "linux-1", "new" };

    json_t *sent = json_array(), *wanted = json_array();
    size_t unknown = 0;
    for (size_t i = 0; i < 100; i++) {
        const char *name = names[i % COUNT_OF(names)];
        json_array_append_new(sent, json_string(name));
        if (name[0] == 'l')
            json_array_append_new(wanted, json_string(name));
        unknown += name[0] == 'n';

        char *list = json_dumps(sent, 0);
        osfilter_reply *reply =
            answer(requoted("{'Pod':" POD(SPEC_OS("linux")) ",'NodeNames':%s}", list), LOADED);
        ck_assert(json_equal(member_at(body_of(reply), "NodeNames"), wanted));
        ck_assert_uint_eq(osfilter_reply_unknown_nodes(reply), unknown);
        osfilter_reply_free(reply);
        free(list);
    }
    json_decref(sent);
    json_decref(wanted);
}
END_TEST

START_TEST(a_kept_node_is_copied_byte_for_byte)
{
    const char *node = requoted("{ 'z':'\\u003c',\n'a':18446744073709551616.0, 'a':1.50 }");
    osfilter_reply *reply = answer(requoted(OBJECTS("{}", "[ %s ,%s]"), node, node), LOADED);
    assert_contains("the body", osfilter_reply_body(reply, NULL), formatted("[%s,%s]", node, node));
    osfilter_reply_free(reply);
}
END_TEST

START_TEST(so_is_one_in_a_reply_of_huge_pages)
{
    const char *node = formatted("{\"a\":\"%*s\"}", 32 << 20, "");
    osfilter_reply *reply =
        answer(formatted("{\"Pod\":{},\"Nodes\":{\"items\":[%s]}}", node), LOADED);
    ck_assert_ptr_nonnull(memmem(WITH_LEN(osfilter_reply_body(reply, NULL)), WITH_LEN(node)));
    osfilter_reply_free(reply);
}
END_TEST

START_TEST(a_hostile_name_stays_a_name)
{
#define HOSTILE "\\',\\'Error\\':\\'\\\\\\n\\u001b"
    static const char *const requests[] = {
        NAMES(FOR_WINDOWS, "'windows-0','" HOSTILE "'"),
        OBJECTS(FOR_WINDOWS, "[" LINUX(HOSTILE) "]"),
    };

    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        osfilter_reply *reply = answer(requoted("%s", requests[i]), LOADED);
        json_t *rejected = member_at(body_of(reply), "FailedAndUnresolvableNodes");
        ck_assert_ptr_nonnull(json_object_get(rejected, "\",\"Error\":\"\\\n\x1B"));
        osfilter_reply_free(reply);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, answers, rows);
    ADD_ROWS(tests, answers_the_real_scheduler, recordings);
    tcase_add_test(tests, any_number_of_names_keeps_its_order);
    tcase_add_test(tests, a_kept_node_is_copied_byte_for_byte);
    tcase_add_test(tests, so_is_one_in_a_reply_of_huge_pages);
    tcase_add_test(tests, a_hostile_name_stays_a_name);
}
