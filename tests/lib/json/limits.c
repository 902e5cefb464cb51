/* The library's limits: at each one, and one step over. */
#include "lib/protocol/reviews.h"
#include "support/caps.h"

enum {
    DEEPEST = 512,
    MOST_NODES = 1000000,
};

static osfilter_status as_pod(const char *json, osfilter_error *error)
{
    osfilter_verdict verdict;
    return osfilter_check(WITH_LEN(json), "{}", 2, NULL, &verdict, error);
}

static osfilter_status as_nodes(const char *json, osfilter_error *error)
{
    osfilter_nodes *nodes;
    osfilter_status status = osfilter_nodes_parse(WITH_LEN(json), &nodes, error);
    osfilter_nodes_free(nodes);
    return status;
}

static osfilter_status as_preemption(const char *json, osfilter_error *error)
{
    osfilter_reply *reply;
    osfilter_status status =
        osfilter_extender_preempt(WITH_LEN(json), NULL, NULL, 0, &reply, error);
    osfilter_reply_free(reply);
    return status;
}

static osfilter_status as_review(const char *json, osfilter_error *error)
{
    osfilter_reply *reply;
    osfilter_status status = osfilter_admission_review(WITH_LEN(json), NULL, 0, &reply, error);
    osfilter_reply_free(reply);
    return status;
}

/* The nesting goes where `json` has its ^, which is already `depth` levels down. */
static const struct {
    osfilter_status (*read)(const char *json, osfilter_error *error);
    const char *json;
    size_t depth;
} places[] = {
    { as_pod, "{'x':^}", 1 },
    { as_pod, POD("'affinity':{'podAffinity':^}"), 3 },
    { as_nodes, "{'items':[" NODE("n", "'x':^", "") "]}", 5 },
    { as_preemption, "{'Pod':" POD("'x':^") "}", 3 },
    { as_review, NEW_POD(POD("'x':^")), 4 },
};

static const char *nested(const char *json, size_t levels)
{
    int before = (int)strcspn(json, "^");
    return requoted("%.*s%s%s%s", before, json, repeated("[", levels), repeated("]", levels),
                    json + before + 1);
}

START_TEST(nesting)
{
    const char *json = places[_i].json;
    size_t room = DEEPEST - places[_i].depth;
    osfilter_error error;
    assert_number(json, places[_i].read(nested(json, room), &error), OSFILTER_OK);
    assert_number(json, places[_i].read(nested(json, 1000000), &error), OSFILTER_ERROR_LIMIT);
    assert_number(json, places[_i].read(nested(json, room + 1), &error), OSFILTER_ERROR_LIMIT);
    assert_contains(json, error.message, "limit of 512");
    assert_number(json, error.offset, strcspn(json, "^") + room);
}
END_TEST

static void assert_too_many(osfilter_status status, const osfilter_error *error)
{
    assert_number(error->message, status, OSFILTER_ERROR_LIMIT);
    assert_contains("the message", error->message, "limit of 1000000");
}

START_TEST(nodes_in_a_set)
{
    cap_resources(256);
    osfilter_nodes *nodes = nodes_of(formatted("[%s{}]", repeated("{},", MOST_NODES - 2)));
    const char *last = requoted(LINUX("last")), *extra = requoted(LINUX("extra"));
    osfilter_error error;
    assert_too_many(osfilter_nodes_add(nodes, WITH_LEN("[{},{}]"), &error), &error);
    ck_assert_str_eq(error.path, "[1]");
    ck_assert_int_eq(osfilter_nodes_put(nodes, WITH_LEN(last), NULL), OSFILTER_OK);
    assert_too_many(osfilter_nodes_put(nodes, WITH_LEN(extra), &error), &error);
    ck_assert_int_eq(osfilter_nodes_put(nodes, WITH_LEN(last), NULL), OSFILTER_OK);
    ck_assert_uint_eq(osfilter_nodes_count(nodes), MOST_NODES);
    osfilter_nodes_free(nodes);
}
END_TEST

/* So many that some of their hashes collide, and that anything quadratic meets the cap. */
START_TEST(every_node_may_be_a_platform_of_its_own)
{
    enum {
        COUNT = 200000
    };

    cap_resources(256);
    osfilter_nodes *nodes = nodes_of("[]");
    for (size_t i = 0; i < COUNT; i++) {
        char name[32];
        const osfilter_text text = { name, (size_t)snprintf(name, sizeof name, "node-%zu", i) };
        const osfilter_node_fields fields = { sizeof fields, 0, text, text };
        require(osfilter_nodes_put_fields(nodes, &fields, NULL) == OSFILTER_OK);
        assert_same("the OS", osfilter_nodes_os(nodes, i, NULL), name);
    }
    osfilter_nodes_free(nodes);
}
END_TEST

START_TEST(names_in_a_request)
{
    cap_resources(256);
    const char *request =
        requoted("{'Pod':{},'NodeNames':[%s'']}", repeated("'',", MOST_NODES - 1 + (size_t)_i));
    osfilter_reply *reply;
    ck_assert_int_eq(osfilter_extender_filter(WITH_LEN(request), NULL, NULL, 0, &reply, NULL),
                     OSFILTER_OK);
    ck_assert_uint_eq(osfilter_reply_count(reply, OSFILTER_FITS), _i ? 0 : MOST_NODES);
    assert_contains("the message", osfilter_reply_message(reply), _i ? "limit of 1000000" : "");
    osfilter_reply_free(reply);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, nesting, places);
    tcase_add_test(tests, nodes_in_a_set);
    tcase_add_test(tests, every_node_may_be_a_platform_of_its_own);
    tcase_add_loop_test(tests, names_in_a_request, 0, 2);
}
