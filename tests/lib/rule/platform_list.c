/* A cluster's platforms: reading the list, and assessing a pod against it. */
#include "lib/fixtures.h"

#define W2019 "windows/amd64:10.0.17763"
#define W2022 "windows/amd64:10.0.20348"
#define LINUXES "linux/amd64,linux/arm64"
#define MIXED LINUXES "," W2022

/* ---- The list -------------------------------------------------------------------------------- */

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

static const char *refusal_of(osfilter_options options)
{
    osfilter_pod *pod;
    osfilter_error error;
    require(osfilter_pod_parse("{}", 2, &options, &pod, &error) == OSFILTER_ERROR_ARGUMENT);
    return formatted("%s", error.message);
}

START_TEST(unsound_arguments_are_refused)
{
    osfilter_options options = on_platforms(with_images(0), LINUXES);
    osfilter_nodes *nodes = nodes_of(LINUX("a"));
    osfilter_platforms *list;
    osfilter_platform_set found;
    const osfilter_status statuses[] = {
        osfilter_platforms_parse(NULL, 0, &list, NULL),
        osfilter_platforms_parse("linux/amd64", 11, NULL, NULL),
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
    osfilter_nodes_free(nodes);

    options.default_os = OSFILTER_WINDOWS;
    assert_contains("an OS that is not listed", refusal_of(options), "the default OS is windows");
    options.architecture_count = 1;
    assert_contains("both", refusal_of(options), "give platforms alone");
    const uint32_t size = sizeof options;
    assert_contains("a later flag", refusal_of((osfilter_options){ size, .reserved2 = 1 }),
                    "reserved2");
    assert_contains("a later value",
                    refusal_of((osfilter_options){ size, .trust_single_manifests = 2 }),
                    "trust_single_manifests");
    assert_contains("no text", refusal_of((osfilter_options){ size, .namespace_selector.len = 1 }),
                    "namespace_selector");
}
END_TEST

/* ---- The assessment -------------------------------------------------------------------------- */

#define CLASS(name) "'runtimeClassName':'" name "'"
#define BOUND "'nodeName':'n'"

enum setting {
    GUESS = 1,
    TEMPLATE = 2,
};

static const struct {
    const char *name;
    const char *platforms; /* NULL for the default, with amd64 and arm64 */
    const char *pod;
    const char *said;
    const char *fitting;
    unsigned settings;
} rows[] = {
    { "with one OS, nothing is unpinned or guessed", LINUXES, POD(""), "cause=platforms", LINUXES,
      GUESS },
    { "nor does spec.os need a selector", LINUXES, POD(SPEC_OS("linux")), "", LINUXES },
    { "with two, the guess is made", MIXED, POD(""), "os-unpinned pin=linux", MIXED, GUESS },
    { "unless an architecture leaves one", MIXED, POD(SELECTOR(ARCH, "arm64")), "cause=platforms",
      "linux/arm64", GUESS },
    { "a listed OS refuses it", MIXED, POD(SPEC_OS("windows")), "os-not-scheduled pin=windows",
      W2022 },

    { "its fields leave no platform, and still call for their selector", LINUXES,
      POD(SPEC_OS("windows") "," USES("w2019")), "no-platform pin=windows", "" },
    { "its selector leaves none, and nothing is guessed", MIXED,
      POD(SELECTOR(ARCH, "s390x") "," USES("multi")), "no-platform cause=platforms", "", GUESS },
    { "nor is anything written for its images", MIXED,
      POD(SELECTOR(ARCH, "s390x") "," USES("amd64")), "no-platform", "" },
    { "a retired build leaves none", MIXED, POD(SELECTOR(BUILD, "10.0.17763")), "no-platform", "" },
    { "a conflict is still that", LINUXES, POD(SPEC_OS("linux") "," SELECTOR(OS, "windows")),
      "os-conflict", "" },
    { "a DaemonSet that selects none has no finding", LINUXES, POD(SELECTOR(OS, "windows")), "", "",
      TEMPLATE },
    { "one that makes pods which are refused has", LINUXES, POD(SPEC_OS("windows")),
      "no-platform pin=windows", "", TEMPLATE },
    { "a named node may be any", LINUXES, POD(BOUND "," SELECTOR(OS, "windows")), "", "" },
    { "and its images still count", LINUXES,
      POD(BOUND "," SELECTOR(OS, "windows") "," USES("amd64")), "image-conflict", "" },
    { "a bound pod gets no architecture", LINUXES, POD(BOUND "," USES("amd64")), "",
      "linux/amd64" },
    { "a virtual node may be any", LINUXES, POD(TOLERATES_VIRTUAL_NODES "," USES("w2022")), "",
      "" },
    { "so may a mirror pod's", LINUXES,
      POD_WITH("'ownerReferences':[{'kind':'Node'}]", SPEC_OS("windows")), "", "" },

    { "its images leave none, so nothing is written", "linux/arm64," W2022, POD(USES("amd64")),
      "image-conflict cause=image", "", GUESS },
    { "one architecture is left of several", LINUXES, POD(USES("amd64")),
      "image-not-scheduled excluded=" ARCH "=arm64 arch=amd64", "linux/amd64" },
    { "several are left", LINUXES ",linux/s390x", POD(USES("any-linux")),
      "image-not-scheduled excluded=" ARCH "=s390x", LINUXES },
    { "one of one needs no selector", "linux/amd64," W2022, POD(USES("amd64")),
      "image-not-scheduled pin=linux", "linux/amd64" },
    { "both an OS and an architecture", MIXED, POD(USES("arm64")),
      "image-not-scheduled pin=linux excluded=" ARCH "=amd64 arch=arm64", "linux/arm64" },
    { "only listed builds are excluded", LINUXES "," W2019 "," W2022, POD(USES("w2019")),
      "image-not-scheduled pin=windows excluded=" BUILD "=10.0.20348", W2019 },
    { "an image for every listed platform needs nothing", MIXED,
      POD(AFFINITY(OS, "Exists", "") "," USES("multi")), "", MIXED },
    { "an image volume's index counts", LINUXES, POD(USES("multi") "," MOUNTS("amd64")),
      "image-not-scheduled excluded=" ARCH "=arm64 arch=amd64", "linux/amd64" },
    { "its single manifest is data", LINUXES, POD(USES("multi") "," MOUNTS("one-w2019")), "",
      LINUXES },

    { "a set that cannot be expressed keeps its finding", MIXED,
      POD(AFFINITY(OS, "Exists", "") "," USES("crossed")), "image-not-scheduled choice",
      "linux/arm64," W2022 },
    { "with no list too", NULL, POD(AFFINITY(OS, "Exists", "") "," USES("crossed")),
      "image-not-scheduled choice", "" },
    { "where Windows on arm64 is not assumed", NULL,
      POD(AFFINITY(BUILD, "NotIn", "'10.0.17763'") "," USES("multi")), "", "" },
    { "with no list, an old build counts where it is selected", NULL,
      POD(SELECTOR(ARCH, "amd64") "," AFFINITY(BUILD, "In",
                                               "'10.0.14393','10.0.20348'") "," USES("w2016")),
      "image-not-scheduled pin=windows excluded=" BUILD "=10.0.20348", "" },
    { "or where no other is", NULL,
      POD(SELECTOR(ARCH, "amd64") "," USES("w2016") "," TERMS(
          TERM(MATCH(BUILD, "Exists", "") "," MATCH(
              BUILD, "NotIn", "'10.0.17763','10.0.20348','10.0.25398','10.0.26100'")))),
      "pin=windows", "" },
    { "and not otherwise", NULL, POD(AFFINITY(OS, "In", "'windows'") "," USES("w2016")),
      "image-conflict pin=windows", "" },
    { "a guess makes the choice", MIXED, POD(USES("crossed")),
      "os-unpinned image-not-scheduled pin=linux excluded=" ARCH "=amd64 arch=arm64",
      "linux/arm64," W2022, GUESS },
    { "a build that NotIn cannot record is a choice", W2022 ",windows/amd64:10.0.14393",
      POD(USES("w2022")), "image-not-scheduled choice", W2022 },

    { "a DaemonSet's class leaves one OS", "linux/arm64," W2022, POD(CLASS("arm")),
      "os-not-scheduled pin=linux", "linux/arm64", TEMPLATE },
    { "with no list, its architecture is left aside", NULL,
      POD(CLASS("arm") "," SELECTOR(OS, "linux") "," USES("any-linux")), "", "", TEMPLATE },
    { "with one, its class may leave one architecture", LINUXES, POD(CLASS("arm")),
      "os-not-scheduled choice", "linux/arm64", TEMPLATE },
};

static const char *with(const char *said, const char *lead, const char *word)
{
    return word && word[0] ? formatted("%s%s%s%s", said, said[0] ? " " : "", lead, word) : said;
}

START_TEST(says)
{
    osfilter_options options =
        with_runtime_classes(with_images(rows[_i].settings & GUESS ? OSFILTER_LINUX : 0));
    options = rows[_i].platforms ? on_platforms(options, rows[_i].platforms) : options;
    options.read_as = rows[_i].settings & TEMPLATE ? OSFILTER_AS_DAEMON_SET_TEMPLATE : 0;
    osfilter_pod *pod = pod_with(rows[_i].pod, &options);
    /* Which frees the first. */
    options = rows[_i].platforms ? on_platforms(options, rows[_i].platforms) : options;

    osfilter_assessment a = { sizeof a };
    require(osfilter_pod_assess(pod, &a) == OSFILTER_OK);
    const char *said = with(with("", "", a.finding), "", a.image_finding);
    said = with(said, "pin=", a.pin == OSFILTER_LINUX ? "linux" : a.pin ? "windows" : NULL);
    said = with(with(said, "excluded=", a.excluded), "arch=", a.pin_architecture);
    said = with(said, "", a.needs_choice ? "choice" : NULL);
    said = with(said, "cause=", options.default_os && !a.guessed ? a.guess_cause : NULL);
    assert_same(rows[_i].name, said, rows[_i].said);
    assert_same(rows[_i].name, names_of(options.platforms, a.platforms_fitting), rows[_i].fitting);
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(the_sets_narrow_step_by_step)
{
    const osfilter_options options = on_platforms(with_images(0), MIXED ",linux/s390x");
    osfilter_pod *pod = pod_with(
        POD(SYSCTLS "," AFFINITY(ARCH, "NotIn", "'s390x'") "," USES_BOTH("amd64", "app-arm64")),
        &options);
    osfilter_assessment a = { sizeof a };
    osfilter_image_use use = { sizeof use };
    require(osfilter_pod_assess(pod, &a) == OSFILTER_OK);
    assert_same("schedulable", names_of(options.platforms, a.platforms_schedulable), MIXED);
    assert_same("admitted", names_of(options.platforms, a.platforms_admitted), LINUXES);
    assert_same("fitting", names_of(options.platforms, a.platforms_fitting), "linux/amd64");
    assert_same("left", names_of(options.platforms, a.platforms_left), "linux/amd64");
    require(osfilter_pod_image(pod, 1, &use) == OSFILTER_OK);
    assert_same("unfit", names_of(options.platforms, use.platforms_unfit), W2022);
    assert_same("doubted", names_of(options.platforms, use.platforms_doubted),
                "linux/arm64,linux/s390x");
    osfilter_pod_free(pod);
}
END_TEST

static const char *const namespaces[][2] = {
    { OS "=windows", "namespace-selector" },
    { " spot = true , pool=a", "namespace-selector" },
    { " spot = true,," ARCH "=arm64, topology.kubernetes.io/zone=a ", "default-os" },
};

START_TEST(a_namespace_that_selects_nodes_stops_the_guess)
{
    osfilter_options options = assuming(OSFILTER_LINUX);
    options.namespace_selector = (osfilter_text){ WITH_LEN(namespaces[_i][0]) };
    osfilter_pod *pod = pod_with(POD(""), &options);
    osfilter_assessment a = { sizeof a };
    require(osfilter_pod_assess(pod, &a) == OSFILTER_OK);
    assert_same(namespaces[_i][0], a.guess_cause, namespaces[_i][1]);
    assert_same("it confines nothing", a.finding, "os-unpinned");
    osfilter_pod_free(pod);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_list_is_read_or_refused_with_the_right_spelling, lists);
    tcase_add_test(tests, each_limit_and_one_step_over);
    tcase_add_test(tests, nodes_give_a_sorted_list_and_are_found_in_one);
    tcase_add_test(tests, nodes_that_give_no_list_are_refused);
    tcase_add_test(tests, unsound_arguments_are_refused);
    ADD_ROWS(tests, says, rows);
    tcase_add_test(tests, the_sets_narrow_step_by_step);
    ADD_ROWS(tests, a_namespace_that_selects_nodes_stops_the_guess, namespaces);
}
