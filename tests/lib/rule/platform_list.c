/* A cluster's platforms: reading a list, making one from nodes, and putting one in words. */
#include "lib/fixtures.h"

static const char *read_list(const char *list)
{
    osfilter_platforms *platforms;
    osfilter_error error;
    osfilter_status status = osfilter_platforms_parse(WITH_LEN(list), &platforms, &error);
    require_sound_error(status, &error, strlen(list));
    const char *result = status == OSFILTER_OK
                             ? names_of(platforms, UINT64_MAX)
                             : formatted("%d: %s", (int)error.offset, error.message);
    osfilter_platforms_free(platforms);
    return result;
}

#define WRITE(entry, spelling) "0: \"" entry "\" is no platform: write " spelling
#define ONE_LIKE "one like linux/arm64 or windows/amd64"

static const char *const lists[][2] = {
    { W2022 ",linux/arm64,linux/amd64", W2022 ",linux/arm64,linux/amd64" },
    { " linux/amd64, linux/arm64,\r\nlinux/amd64,", LINUXES },
    { W2022 ",windows/amd64",
      W2022 "," W2019 ",windows/amd64:10.0.25398,windows/amd64:10.0.26100" },
    { "windows/amd64:10.0.14393,windows/arm64:10.0.14393",
      "windows/amd64:10.0.14393,windows/arm64:10.0.14393" },
    { "linux/amd64,linux/aarch64", "12: \"linux/aarch64\" is no platform: write linux/arm64" },
    { "Linux/AMD64", WRITE("Linux/AMD64", "linux/amd64") },
    { "x86_64", WRITE("x86_64", "linux/amd64") },
    { "linux/arm64/v8", WRITE("linux/arm64/v8", "linux/arm64") },
    { "linux/amd64:10.0.20348", WRITE("linux/amd64:10.0.20348", "linux/amd64") },
    { "windows/amd64:ltsc2022", WRITE("windows/amd64:ltsc2022", W2022) },
    { "windows/x64/2019", WRITE("windows/x64/2019", W2019) },
    { "windows/amd64:20348", WRITE("windows/amd64:20348", W2022) },
    { W2022 ".2227", WRITE(W2022 ".2227", W2022) },
    { "windows/amd64:", WRITE("windows/amd64:", "windows/amd64") },
    { "windows/amd64:11", WRITE("windows/amd64:11", ONE_LIKE) },
    { "windows/amd64:10.0.99999", WRITE("windows/amd64:10.0.99999", ONE_LIKE) },
    { "windows/amd64:10.0.04364", WRITE("windows/amd64:10.0.04364", ONE_LIKE) },
    { "linux", WRITE("linux", ONE_LIKE) },
    { "darwin/arm64", WRITE("darwin/arm64", ONE_LIKE) },
    { "\033[1m\xC3\xA9/an-architecture-with-a-long-name",
      WRITE("?[1m?\?/an-architecture-with-a...", ONE_LIKE) },
    { "Nodes", WRITE("Nodes", "nodes") },
    { "node", WRITE("node", "nodes") },
    { "nodes,arm64", "6: \"arm64\" is no platform: write linux/arm64" },
    { " , ", "0: the list is empty: write one like linux/amd64,linux/arm64" },
};

START_TEST(a_list_is_read_or_refused_with_the_right_spelling)
{
    assert_same(lists[_i][0], read_list(lists[_i][0]), lists[_i][1]);
}
END_TEST

START_TEST(each_limit_and_one_step_over)
{
    static const char *const architectures[] = { "386",     "amd64",   "arm",     "arm64",
                                                 "loong64", "mips",    "mips64",  "mipsle",
                                                 "ppc64",   "ppc64le", "riscv64", "s390x" };
    const char *builds = "", *full = "linux/mips64le,windows/mips64le:10.0.17763,"
                                     "windows/mips64le:10.0.20348,windows/mips64le:10.0.26100";
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        full = formatted("%s,linux/%s,windows/%s", full, architectures[i], architectures[i]);
    assert_contains("64 platforms", read_list(full), "windows/s390x:10.0.26100");
    assert_contains("65", read_list(formatted("%s,windows/mips64le", full)), "over 64 platforms");

    for (int i = 0; i < 8; i++)
        builds = formatted("%swindows/amd64:10.0.3000%d,", builds, i);
    assert_contains("8 other builds", read_list(builds), ",windows/amd64:10.0.30007");
    builds = formatted("%swindows/amd64:10.0.30008", builds);
    assert_contains("9", read_list(builds), "over 8 Windows builds");
}
END_TEST

#define ON(name, os, arch, build) \
    NODE(name, LABEL(BUILD, build), RUNS(os) ",'architecture':'" arch "'")

START_TEST(nodes_give_a_sorted_list_and_are_found_in_one)
{
    osfilter_nodes *nodes =
        nodes_of(formatted("[%s,%s,%s,%s,%s,%s,%s]", WINDOWS("a"), ON("b", "linux", "arm64", ""),
                           LINUX("c"), UNKNOWN("d"), ON("e", "linux", "wasm32-wasi", ""),
                           ON("f", "windows", "amd64", "10.0.14393"), LINUX("g")));
    osfilter_platforms *list;
    require(osfilter_platforms_from_nodes(nodes, &list, NULL) == OSFILTER_OK);
    assert_same("the list", names_of(list, UINT64_MAX), LINUXES ",windows/amd64:10.0.14393," W2022);
    osfilter_platforms_free(list);

    require(osfilter_nodes_add(nodes, WITH_LEN(requoted(ON("h", "windows", "amd64", ""))), NULL) ==
            0);
    const osfilter_platforms *declared =
        on_platforms(assuming(0), "linux/amd64," W2019 "," W2022).platforms;
    static const struct {
        osfilter_status status;
        const char *found;
    } expected[] = {
        { OSFILTER_OK, W2022 },           { OSFILTER_ERROR_NOT_FOUND, "" },
        { OSFILTER_OK, "linux/amd64" },   { OSFILTER_ERROR_FIELD, "" },
        { OSFILTER_ERROR_FIELD, "" },     { OSFILTER_ERROR_NOT_FOUND, "" },
        { OSFILTER_OK, "linux/amd64" },   { OSFILTER_OK, W2019 "," W2022 },
        { OSFILTER_ERROR_NOT_FOUND, "" },
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        osfilter_platform_set found = 1;
        assert_number("a node", osfilter_platforms_find(declared, nodes, i, &found),
                      expected[i].status);
        assert_same("a node", names_of(declared, found), expected[i].found);
    }
    osfilter_nodes_free(nodes);
}
END_TEST

START_TEST(nodes_that_give_no_list_are_refused)
{
    osfilter_platforms *list;
    osfilter_nodes *nodes = nodes_of(UNKNOWN("a"));
    require(osfilter_platforms_from_nodes(nodes, &list, NULL) == OSFILTER_ERROR_NO_NODES && !list);
    for (int i = 0; i < 9; i++)
        require(osfilter_nodes_add(
                    nodes, WITH_LEN(requoted(ON("n", "windows", "amd64", "10.0.3000%d"), i)),
                    NULL) == OSFILTER_OK);
    require(osfilter_platforms_from_nodes(nodes, &list, NULL) == OSFILTER_ERROR_LIMIT && !list);
    osfilter_nodes_free(nodes);
}
END_TEST

START_TEST(unsound_arguments_are_refused)
{
    osfilter_options options = on_platforms(with_images(0), LINUXES);
    osfilter_nodes *nodes = nodes_of(LINUX("a"));
    osfilter_platforms *list;
    osfilter_platform_set found;
    const osfilter_status statuses[] = {
        osfilter_platforms_parse(NULL, 0, &list, NULL),
        osfilter_platforms_parse("linux/amd64", 11, NULL, NULL),
        osfilter_platforms_expand(NULL, 0, NULL, &list, NULL),
        osfilter_platforms_expand("linux/amd64", 11, NULL, NULL, NULL),
        osfilter_platforms_assume(NULL, NULL),
        osfilter_platforms_describe(NULL, 1, (char[16]){ 0 }, 16),
        osfilter_platforms_describe(options.platforms, 1, NULL, 16),
        osfilter_platforms_from_nodes(NULL, &list, NULL),
        osfilter_platforms_from_nodes(nodes, NULL, NULL),
        osfilter_platforms_find(NULL, nodes, 0, &found),
        osfilter_platforms_find(options.platforms, NULL, 0, &found),
        osfilter_platforms_find(options.platforms, nodes, 0, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_number(formatted("call %zu", i), statuses[i], OSFILTER_ERROR_ARGUMENT);
    require(osfilter_platforms_parse("linux/amd64\0", 12, &list, NULL) == OSFILTER_ERROR_FIELD);
    assert_same("no list", osfilter_platforms_name(NULL, 0, NULL), NULL);
    assert_number("has no platform", osfilter_platforms_of(NULL, OSFILTER_LINUX), 0);
    osfilter_nodes_free(nodes);

    osfilter_error error;
    options.default_os = OSFILTER_WINDOWS;
    require(osfilter_options_check(&options, &error) == OSFILTER_ERROR_ARGUMENT);
    assert_contains("an OS that is not listed", error.message, "the default OS is windows");
}
END_TEST

static const char *const expansions[][2] = {
    { "nodes", LINUXES },
    { W2022 ",nodes,linux/amd64,linux/s390x", W2022 "," LINUXES ",linux/s390x" },
};

START_TEST(the_entry_nodes_stands_for_their_platforms)
{
    const osfilter_options options =
        in_cluster(assuming(0), expansions[_i][0], ARM("a", "") "," AMD("a", ""));
    assert_same(expansions[_i][0], names_of(options.platforms, UINT64_MAX), expansions[_i][1]);
}
END_TEST

START_TEST(with_no_nodes_the_entry_stands_for_none)
{
    osfilter_platforms *list;
    require(osfilter_platforms_expand(WITH_LEN("nodes"), NULL, &list, NULL) ==
                OSFILTER_ERROR_NO_NODES &&
            !list);
    require(osfilter_platforms_parse(WITH_LEN("nodes,linux/arm64"), &list, NULL) ==
                OSFILTER_ERROR_NO_NODES &&
            !list);
    const osfilter_options options = on_platforms(assuming(OSFILTER_WINDOWS), "nodes,linux/arm64");
    assert_same("the list", names_of(options.platforms, UINT64_MAX), "linux/arm64");
    assert_number("it may lack the default OS", osfilter_options_check(&options, NULL),
                  OSFILTER_OK);
}
END_TEST

static const struct {
    const char *list;
    osfilter_platform_set set;
    const char *words;
} sets[] = {
    { LINUXES, 0, "" },
    { LINUXES, 2, "linux/arm64" },
    { USUAL, UINT64_MAX, "linux/amd64, linux/arm64 and windows/amd64" },
    { USUAL, 0xC, W2019 " and " W2022 },
    { "windows/amd64,linux/amd64,windows/amd64:10.0.14393,windows/arm64", UINT64_MAX,
      "windows/amd64, linux/amd64, windows/amd64:10.0.14393 and windows/arm64" },
};

START_TEST(a_set_is_put_in_words_if_they_fit)
{
    const osfilter_platforms *list = on_platforms(assuming(0), sets[_i].list).platforms;
    const size_t len = strlen(sets[_i].words);
    char words[OSFILTER_PLATFORM_WORDS] = "?";
    require(osfilter_platforms_describe(list, sets[_i].set, words, len) == OSFILTER_ERROR_CAPACITY);
    assert_same("with no room", words, "?");
    require(osfilter_platforms_describe(list, sets[_i].set, words, len + 1) == OSFILTER_OK);
    assert_same(sets[_i].list, words, sets[_i].words);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_list_is_read_or_refused_with_the_right_spelling, lists);
    tcase_add_test(tests, each_limit_and_one_step_over);
    tcase_add_test(tests, nodes_give_a_sorted_list_and_are_found_in_one);
    tcase_add_test(tests, nodes_that_give_no_list_are_refused);
    tcase_add_test(tests, unsound_arguments_are_refused);
    ADD_ROWS(tests, the_entry_nodes_stands_for_their_platforms, expansions);
    tcase_add_test(tests, with_no_nodes_the_entry_stands_for_none);
    ADD_ROWS(tests, a_set_is_put_in_words_if_they_fit, sets);
}
