/* NULL pointers, short buffers, and structs from earlier and later headers. */
#include "lib/fixtures.h"

static osfilter_error error;

#define assert_refused(call) assert_number(#call, call, OSFILTER_ERROR_ARGUMENT)
#define assert_refused_for(call, cause) \
    (assert_refused(call), assert_contains(#call, error.message, cause))

START_TEST(null_is_refused_by_name)
{
    osfilter_verdict verdict = OSFILTER_FITS;
    assert_refused_for(osfilter_check("{}", 2, "{}", 2, NULL, NULL, &error), "out is NULL");
    assert_refused_for(osfilter_check(NULL, 2, "{}", 2, NULL, &verdict, &error), "pod_json");
    ck_assert_uint_eq(verdict, 0);
    assert_refused_for(osfilter_check("{}", 2, NULL, 2, NULL, &verdict, &error), "node_json");

    osfilter_pod *pod = (void *)&error;
    assert_refused_for(osfilter_pod_parse("{}", 2, NULL, NULL, &error), "out");
    assert_refused_for(osfilter_pod_parse(NULL, 2, NULL, &pod, &error), "json");
    ck_assert_ptr_null(pod);

    osfilter_nodes *nodes = (void *)&error;
    assert_refused(osfilter_nodes_new(NULL, NULL));
    assert_refused(osfilter_nodes_new_detailed(NULL, NULL));
    assert_refused_for(osfilter_nodes_parse("{}", 2, NULL, &error), "out");
    assert_refused_for(osfilter_nodes_parse(NULL, 2, &nodes, &error), "json");
    ck_assert_ptr_null(nodes);

    nodes = nodes_of(CLUSTER);
    pod = pod_of("{}", 0);
    assert_refused_for(osfilter_nodes_add(NULL, "{}", 2, &error), "nodes");
    assert_refused_for(osfilter_nodes_put(NULL, "{}", 2, &error), "nodes");
    assert_refused_for(osfilter_nodes_put(nodes, NULL, 2, &error), "json");
    assert_refused_for(osfilter_nodes_put_fields(NULL, &(osfilter_node_fields){ 0 }, &error),
                       "nodes");
    assert_refused_for(osfilter_nodes_put_fields(nodes, NULL, &error), "fields");
    assert_refused(osfilter_nodes_remove(NULL, "a", 1));
    assert_refused(osfilter_nodes_remove(nodes, NULL, 1));
    assert_refused(osfilter_nodes_find(NULL, "a", 1, NULL));
    assert_refused(osfilter_nodes_find(nodes, NULL, 1, NULL));
    assert_refused(osfilter_filter(NULL, nodes, &verdict, 1));
    assert_refused(osfilter_filter(pod, NULL, &verdict, 1));
    assert_refused(osfilter_filter(pod, nodes, NULL, 3));

    osfilter_assessment *assessment = (void *)&error;
    assert_refused_for(osfilter_pod_assess(pod, NULL, NULL, &error), "out");
    assert_refused_for(osfilter_pod_assess(NULL, NULL, &assessment, &error), "pod");
    ck_assert_ptr_null(assessment);
    assert_refused_for(osfilter_options_check(
                           &(osfilter_options){ sizeof(osfilter_options), .nodes = nodes }, &error),
                       "osfilter_nodes_new_detailed");
    ck_assert_int_eq(osfilter_options_check(NULL, NULL), OSFILTER_OK);
    osfilter_nodes_free(nodes);
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(a_message_refuses_null_and_unknown_flags)
{
    const osfilter_options unsized = { 0 };
    osfilter_reply *reply = (void *)&error;
    assert_refused_for(osfilter_extender_filter("{}", 2, NULL, NULL, 0, NULL, &error), "out");
    assert_refused_for(osfilter_extender_preempt(NULL, 2, NULL, NULL, 0, &reply, &error),
                       "request");
    ck_assert_ptr_null(reply);
    assert_refused_for(osfilter_admission_review("{}", 2, &unsized, 0, &reply, &error), "size");
    assert_refused_for(osfilter_admission_review("{}", 2, NULL, 16, &reply, &error), "flag 0x10");
    assert_refused(
        osfilter_extender_filter("{}", 2, NULL, NULL, OSFILTER_DENY_CONFLICTS, &reply, NULL));
    assert_refused(
        osfilter_extender_preempt("{}", 2, NULL, NULL, OSFILTER_DENY_CONFLICTS, &reply, NULL));
}
END_TEST

START_TEST(null_objects_are_empty)
{
    size_t len = 1;
    ck_assert_uint_eq(osfilter_nodes_count(NULL), 0);
    ck_assert_ptr_null(osfilter_nodes_name(NULL, 0, NULL));
    ck_assert_ptr_null(osfilter_nodes_os(NULL, 0, NULL));
    ck_assert_str_eq(osfilter_reply_body(NULL, &len), "");
    ck_assert_uint_eq(len, 0);
    ck_assert_uint_eq(osfilter_reply_count(NULL, OSFILTER_FITS), 0);
    ck_assert_uint_eq(osfilter_reply_unknown_nodes(NULL), 0);
    ck_assert_str_eq(outcome_of(NULL), "/");
    ck_assert_str_eq(osfilter_reply_subject(NULL), "");
    ck_assert_str_eq(osfilter_reply_message(NULL), "");
    osfilter_pod_free(NULL);
    osfilter_assessment_free(NULL);
    osfilter_nodes_free(NULL);
    osfilter_reply_free(NULL);
}
END_TEST

START_TEST(a_short_buffer_is_not_written)
{
    osfilter_pod *pod = pod_of("{}", 0);
    osfilter_nodes *nodes = nodes_of(CLUSTER), *empty = nodes_of("[]");
    osfilter_verdict verdicts[4] = { 9, 9, 9, 9 };
    ck_assert_int_eq(osfilter_filter(pod, empty, NULL, 0), OSFILTER_OK);
    ck_assert_int_eq(osfilter_filter(pod, nodes, NULL, 0), OSFILTER_ERROR_CAPACITY);
    ck_assert_int_eq(osfilter_filter(pod, nodes, verdicts, 2), OSFILTER_ERROR_CAPACITY);
    ck_assert_mem_eq(verdicts, "\11\11\11\11", 4);
    ck_assert_int_eq(osfilter_filter(pod, nodes, verdicts, 4), OSFILTER_OK);
    ck_assert_mem_eq(verdicts, "\1\1\1\11", 4);
    osfilter_nodes_free(empty);
    osfilter_nodes_free(nodes);
    osfilter_pod_free(pod);
}
END_TEST

enum {
    OPTIONS_SIZE = sizeof(osfilter_options),
    CONTEXT_SIZE = sizeof(osfilter_context),
    FIELDS_SIZE = sizeof(osfilter_node_fields),
};

static const osfilter_text null_text = { NULL, 1 };

/* `later` stands for a field from a later header. With no `cause` the options are accepted. */
static const struct {
    const char *name;
    struct {
        osfilter_options known;
        uint64_t later;
    } options;
    const char *cause;
    osfilter_verdict verdict;
} option_rows[] = {
    { "a later struct with its new field unset",
      { { OPTIONS_SIZE + 8, OSFILTER_LINUX } },
      NULL,
      OSFILTER_ASSUMED_OS_MISMATCH },
    { "nothing past `size` is read", { { 4, OSFILTER_LINUX, NULL, 9 }, 1 }, NULL, OSFILTER_FITS },
    { "a later struct with its new field set", { { OPTIONS_SIZE + 8 }, 1 }, "does not know" },
    { "a size that was left out", { { 0, OSFILTER_LINUX } }, "options.size is 0" },
    { "a size that is rubbish", { { 0xDEADBEEF } }, "options.size" },
    { "two systems at once",
      { { OPTIONS_SIZE, OSFILTER_LINUX | OSFILTER_WINDOWS } },
      "default_os" },
    { "a count with no labels", { { OPTIONS_SIZE, 0, NULL, 1 } }, "neutral_labels" },
    { "a length with no label", { { OPTIONS_SIZE, 0, &null_text, 1 } }, "neutral_labels" },
};

START_TEST(reads_options)
{
    const char *name = option_rows[_i].name, *cause = option_rows[_i].cause;
    const char *node = requoted(WINDOWS("n"));
    osfilter_verdict verdict;
    assert_number(
        name,
        osfilter_check("{}", 2, WITH_LEN(node), &option_rows[_i].options.known, &verdict, &error),
        cause ? OSFILTER_ERROR_ARGUMENT : OSFILTER_OK);
    assert_contains(name, error.message, cause ? cause : "");
    assert_number(name, verdict, option_rows[_i].verdict);
}
END_TEST

static const osfilter_taint null_taints[] = { { .key = { NULL, 1 } },
                                              { .value = { NULL, 1 } },
                                              { .effect = { NULL, 1 } } };
static const osfilter_label null_labels[] = { { .key = { NULL, 1 } }, { .value = { NULL, 1 } } };

static const struct {
    const char *name;
    osfilter_node_fields fields;
    const char *cause;
} field_rows[] = {
    { "no size", { 0, 0, { "n", 1 } }, "fields.size" },
    { "a later value", { FIELDS_SIZE, 2, { "n", 1 } }, "is_unschedulable" },
    { "NULL taints", { FIELDS_SIZE, 0, { "n", 1 }, .taint_count = 1 }, "taints" },
    { "a taint's NULL key",
      { FIELDS_SIZE, 0, { "n", 1 }, .taints = &null_taints[0], 1 },
      "taints" },
    { "a taint's NULL value",
      { FIELDS_SIZE, 0, { "n", 1 }, .taints = &null_taints[1], 1 },
      "taints" },
    { "a taint's NULL effect",
      { FIELDS_SIZE, 0, { "n", 1 }, .taints = &null_taints[2], 1 },
      "taints" },
    { "a NULL name", { FIELDS_SIZE, 0, { NULL, 1 } }, "NULL" },
    { "a NULL OS", { FIELDS_SIZE, 0, { "n", 1 }, { NULL, 1 } }, "NULL" },
    { "a NULL version", { FIELDS_SIZE, 0, { "n", 1 }, .kubelet_version = { NULL, 1 } }, "NULL" },
    { "NULL labels", { FIELDS_SIZE, 0, { "n", 1 }, .label_count = 1 }, "labels" },
    { "a NULL key", { FIELDS_SIZE, 0, { "n", 1 }, .labels = null_labels, 1 }, "labels" },
    { "a NULL value", { FIELDS_SIZE, 0, { "n", 1 }, .labels = null_labels + 1, 1 }, "labels" },
};

START_TEST(refuses_bad_fields)
{
    osfilter_nodes *nodes = nodes_of("[]");
    assert_refused_for(osfilter_nodes_put_fields(nodes, &field_rows[_i].fields, &error),
                       field_rows[_i].cause);
    assert_number(field_rows[_i].name, osfilter_nodes_count(nodes), 0);
    osfilter_nodes_free(nodes);
}
END_TEST

static const struct {
    osfilter_context context;
    const char *cause;
} contexts[] = {
    { { 0 }, "context.size" },
    { { CONTEXT_SIZE, 2 }, "context.has_marked_pin" },
    { { CONTEXT_SIZE, .pod_path = { NULL, 1 } }, "NULL" },
    { { CONTEXT_SIZE, .ignored_rule_count = 1 }, "NULL" },
    { { CONTEXT_SIZE, .ignored_rules = &null_text, 1 }, "NULL" },
};

START_TEST(refuses_a_bad_context)
{
    osfilter_pod *pod = pod_of("{}", 0);
    osfilter_assessment *assessment;
    assert_refused_for(osfilter_pod_assess(pod, &contexts[_i].context, &assessment, &error),
                       contexts[_i].cause);
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(an_image_use_fills_just_its_size)
{
    struct {
        osfilter_image_use known;
        uint64_t later;
    } out = { { offsetof(osfilter_image_use, container), 7, "7" }, 7 };
    const osfilter_options options = with_images(0);
    osfilter_pod *pod = pod_with(POD(USES("absent")), &options);
    ck_assert_int_eq(osfilter_pod_image(pod, 0, &out.known), OSFILTER_OK);
    ck_assert(out.known.is_missing == 1 && out.known.container[0] == '7' && out.later == 7);

    out.known.size = sizeof out;
    ck_assert_int_eq(osfilter_pod_image(pod, 0, &out.known), OSFILTER_OK);
    ck_assert(out.known.size == sizeof out && out.known.container[0] == 'a' && out.later == 0);
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(each_status_has_its_own_message)
{
    for (osfilter_status a = -1; a <= OSFILTER_ERROR_NO_NODES; a++)
        for (osfilter_status b = -1; b < a; b++)
            ck_assert_str_ne(osfilter_status_message(a), osfilter_status_message(b));
    ck_assert_str_eq(osfilter_status_message(INT32_MAX), osfilter_status_message(-1));
    ck_assert_uint_eq(osfilter_abi_version(), OSFILTER_ABI_MAJOR << 16 | OSFILTER_ABI_MINOR);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, null_is_refused_by_name);
    tcase_add_test(tests, a_message_refuses_null_and_unknown_flags);
    tcase_add_test(tests, null_objects_are_empty);
    tcase_add_test(tests, a_short_buffer_is_not_written);
    ADD_ROWS(tests, reads_options, option_rows);
    ADD_ROWS(tests, refuses_bad_fields, field_rows);
    ADD_ROWS(tests, refuses_a_bad_context, contexts);
    tcase_add_test(tests, an_image_use_fills_just_its_size);
    tcase_add_test(tests, each_status_has_its_own_message);
}
