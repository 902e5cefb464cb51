/* Making, reading and updating node sets. batch.c does the same at random. */
#include "lib/fixtures.h"

/* As in "a=linux b=". */
static const char *listing(const osfilter_nodes *nodes)
{
    const char *all = "";
    for (size_t i = 0; i < osfilter_nodes_count(nodes); i++)
        all = formatted("%s%s%s=%s", all, i ? " " : "", osfilter_nodes_name(nodes, i, NULL),
                        osfilter_nodes_os(nodes, i, NULL));
    return all;
}

static const struct {
    const char *name;
    const char *json;
    const char *listing;
} forms[] = {
    { "a Node", LINUX("a"), "a=linux" },
    { "an array keeps its order", "[" WINDOWS("b") "," LINUX("a") "]", "b=windows a=linux" },
    { "a NodeList", "{'kind':'NodeList','metadata':{'continue':''},'items':[" LINUX("a") "]}",
      "a=linux" },
    { "kubectl's List, with its kind last", "{'items':[{'kind':'Node'}],'kind':'List'}", "=" },
    { "with no kind, items make a list", "{'metadata':{},'items':[" UNKNOWN("a") "]}", "a=" },
    { "Go's empty list", "{'metadata':{},'items':null}", "" },
    { "a NodeList with no items", "{'kind':'NodeList'}", "" },
    { "a Node's items are an unknown field", "{'items':[{},{}],'kind':'Node'}", "=" },
    { "the last items win", "{'items':[" LINUX("a") "],'items':[" LINUX("b") "]}", "b=linux" },
    { "repeated and missing names are kept", "[" LINUX("a") ",{},{}," WINDOWS("a") "]",
      "a=linux = = a=windows" },
    { "the OS is lower-cased, the name not", NODE("\\u00c9A", "", RUNS("Windows")), "ÉA=windows" },
};

START_TEST(reads_each_form)
{
    osfilter_nodes *nodes = nodes_of(forms[_i].json);
    assert_same(forms[_i].name, listing(nodes), forms[_i].listing);
    osfilter_nodes_free(nodes);
}
END_TEST

START_TEST(finds_the_last_of_a_name_and_none_by_an_empty_one)
{
    osfilter_nodes *nodes = nodes_of("[" LINUX("a") ",{}," WINDOWS("a") "," LINUX("a\\u0000b") "]");
    size_t index = 9, len = 9;
    ck_assert_int_eq(osfilter_nodes_find(nodes, "", 0, &index), OSFILTER_ERROR_NOT_FOUND);
    ck_assert_int_eq(osfilter_nodes_find(nodes, NULL, 0, &index), OSFILTER_ERROR_NOT_FOUND);
    ck_assert_int_eq(osfilter_nodes_remove(nodes, "", 0), OSFILTER_ERROR_NOT_FOUND);
    ck_assert_uint_eq(index, 9);
    ck_assert_int_eq(osfilter_nodes_find(nodes, "a", 1, NULL), OSFILTER_OK);
    ck_assert(osfilter_nodes_find(nodes, "ab", 1, &index) == OSFILTER_OK && index == 2);
    ck_assert(osfilter_nodes_find(nodes, "a\0b", 3, &index) == OSFILTER_OK && index == 3);
    ck_assert(osfilter_nodes_name(nodes, 3, &len) && len == 3);
    ck_assert(osfilter_nodes_os(nodes, 2, &len) && len == strlen("windows"));
    ck_assert(!osfilter_nodes_name(nodes, 4, &len) && len == 0);
    ck_assert(!osfilter_nodes_os(nodes, SIZE_MAX, &len) && len == 0);
    osfilter_nodes_free(nodes);
}
END_TEST

static osfilter_status put(osfilter_nodes *nodes, const char *node)
{
    const char *json = requoted("%s", node);
    return osfilter_nodes_put(nodes, WITH_LEN(json), NULL);
}

START_TEST(put_replaces_in_place_or_appends_one_named_node)
{
    osfilter_nodes *nodes = nodes_of("[" LINUX("a") "," LINUX("b") "]");
    ck_assert_int_eq(put(nodes, WINDOWS("a")), OSFILTER_OK);
    ck_assert_int_eq(put(nodes, UNKNOWN("c")), OSFILTER_OK);
    ck_assert_int_eq(put(nodes, LINUX("")), OSFILTER_ERROR_FIELD);
    ck_assert_int_eq(put(nodes, "{'items':[" LINUX("d") "]}"), OSFILTER_ERROR_KIND);
    ck_assert_str_eq(listing(nodes), "a=windows b=linux c=");
    osfilter_nodes_free(nodes);
}
END_TEST

START_TEST(fields_are_read_as_json_is)
{
    const osfilter_label labels[] = {
        { { WITH_LEN("pool") }, { WITH_LEN("linux") } },
        { { WITH_LEN(BETA_OS) }, { WITH_LEN("Windows") } },
        { { WITH_LEN(BUILD) }, { NULL, 0 } },
    };
    osfilter_node_fields fields = { sizeof fields, .labels = labels, COUNT_OF(labels) };
    osfilter_nodes *nodes = nodes_of("[]");
    ck_assert_int_eq(osfilter_nodes_put_fields(nodes, &fields, NULL), OSFILTER_ERROR_FIELD);
    fields.name = (osfilter_text){ "new", 3 };
    ck_assert_int_eq(osfilter_nodes_put_fields(nodes, &fields, NULL), OSFILTER_OK);
    fields.name = (osfilter_text){ "older", 3 };
    fields.operating_system = (osfilter_text){ WITH_LEN("darwin") };
    fields.kubelet_version = (osfilter_text){ WITH_LEN("v1.33.0") };
    ck_assert_int_eq(osfilter_nodes_put_fields(nodes, &fields, NULL), OSFILTER_OK);
    ck_assert_str_eq(listing(nodes), "new=windows old=darwin");

    osfilter_verdict verdicts[2];
    osfilter_pod *pod = pod_of(POD(SELECTOR(BUILD, "") "," POD_RESOURCES), 0);
    ck_assert_int_eq(osfilter_filter(pod, nodes, verdicts, 2), OSFILTER_OK);
    ck_assert(verdicts[0] == OSFILTER_POD_LEVEL_RESOURCES && verdicts[1] == OSFILTER_FITS);
    osfilter_pod_free(pod);
    osfilter_nodes_free(nodes);
}
END_TEST

START_TEST(a_set_may_be_given_its_own_strings)
{
    osfilter_nodes *nodes = nodes_of("[" LINUX("a") "," WINDOWS("b") "," LINUX("a") "]");
    osfilter_node_fields fields = { sizeof fields };
    fields.name.data = osfilter_nodes_name(nodes, 1, &fields.name.len);
    fields.operating_system.data = osfilter_nodes_os(nodes, 0, &fields.operating_system.len);
    ck_assert_int_eq(osfilter_nodes_put_fields(nodes, &fields, NULL), OSFILTER_OK);
    ck_assert_int_eq(osfilter_nodes_remove(nodes, osfilter_nodes_name(nodes, 0, NULL), 1),
                     OSFILTER_OK);
    ck_assert_str_eq(listing(nodes), "b=linux");
    osfilter_nodes_free(nodes);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, reads_each_form, forms);
    tcase_add_test(tests, finds_the_last_of_a_name_and_none_by_an_empty_one);
    tcase_add_test(tests, put_replaces_in_place_or_appends_one_named_node);
    tcase_add_test(tests, fields_are_read_as_json_is);
    tcase_add_test(tests, a_set_may_be_given_its_own_strings);
}
