/* How the program finds its plugin, and what it says of a wrong one. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/inputs.h"

#define STUB(name) STUB_DIR "/" name ".so"

static const struct {
    const char *path;
    const char *cause;
    const char *detail;
} broken[] = {
    { "nowhere.so", "is missing", "--plugin" },
    { "text.so", "cannot be loaded", "text.so" },
    { STUB("UNRESOLVED"), "cannot be loaded", "defined_nowhere" },
    { STUB("STRANGER"), "is not an osfilter plugin", "osfilter_abi_version" },
    { STUB("EARLIER_MAJOR"), "is incompatible", "has ABI 1." },
    { STUB("LATER_MAJOR"), "is incompatible", "has ABI 3." },
    { STUB("INCOMPLETE"), "is incomplete", "has no osfilter_" },
    /* A bare name is a file here, and is never looked for among the system's libraries. */
    { "libc.so.6", "is missing", "./libc.so.6" },
};

START_TEST(a_broken_plugin_is_refused_with_its_cause)
{
    write_file("text.so", "not a library\n");
    const struct run *run =
        RUN(WINDOWS_POD, "filter", "--plugin", broken[_i].path, "-", two_nodes());
    assert_refused(broken[_i].path, run, broken[_i].cause);
    assert_contains("the file", run->err, broken[_i].path);
    assert_contains("the detail", run->err, broken[_i].detail);
    assert_number("--version", RUN(NULL, "--plugin", broken[_i].path, "--version")->status, 2);
}
END_TEST

START_TEST(a_later_minor_version_is_accepted)
{
    setenv("OSFILTER_PLUGIN", STUB("LATER_MINOR"), 1);
    assert_contains("--version", RUN(NULL, "--version")->out, "ABI 2.999");
    assert_verdicts("the verdicts", RUN(WINDOWS_POD, "filter", "-o", "json", "-", two_nodes()),
                    ON_WINDOWS_ONLY);
}
END_TEST

START_TEST(a_later_rule_needs_no_change_in_the_program)
{
    const char *pod = "kind: Pod\nspec: {containers: [{image: app}]}";
    setenv("OSFILTER_PLUGIN", STUB("LATER_RULE"), 1);
    const struct run *run = RUN(pod, "check", "-");
    assert_contains("text", run->out, ": it needs small pages [page-size]\n");
    assert_number("its status", run->status, 1);
    assert_number("silenced", RUN(pod, "check", "--ignore=page-size", "-")->status, 0);
    assert_contains("SARIF", RUN(pod, "check", "-osarif", "-")->out, "Its advice");
    assert_contains("--help", RUN(NULL, "check", "--help")->out, "Its summary");
    assert_contains("pin", RUN(pod, "pin")->err, "[page-size]");
}
END_TEST

START_TEST(the_flag_beats_the_environment_which_beats_the_default)
{
    ck_assert_int_eq(symlink(LIBRARY, "mine.so"), 0);
    setenv("OSFILTER_PLUGIN", "", 1);
    assert_contains("by default", RUN(NULL, "--version")->out, "libosfilter.so.2");
    setenv("OSFILTER_PLUGIN", "nowhere.so", 1);
    assert_contains("the environment", RUN(NULL, "--version")->err, "nowhere.so");
    assert_contains("the flag", RUN(NULL, "--plugin", "mine.so", "--version")->out,
                    "from ./mine.so");
    assert_verdicts("the flag before the command",
                    RUN(WINDOWS_POD, "--plugin=mine.so", "filter", "-ojson", "-", two_nodes()),
                    ON_WINDOWS_ONLY);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_broken_plugin_is_refused_with_its_cause, broken);
    tcase_add_test(tests, a_later_minor_version_is_accepted);
    tcase_add_test(tests, a_later_rule_needs_no_change_in_the_program);
    tcase_add_test(tests, the_flag_beats_the_environment_which_beats_the_default);
}
