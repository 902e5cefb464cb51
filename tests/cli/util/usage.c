/* The command line. */
#include "cli/inputs.h"

START_TEST(version_names_the_abi_and_the_vector_path)
{
    const struct run *run = RUN(NULL, "--version");
    assert_number(run->err, run->status, 0);
    assert_contains("--version", run->out, "ABI 2.");
    ck_assert(strstr(run->out, "vector path avx2") || strstr(run->out, "vector path neon") ||
              strstr(run->out, "vector path portable"));
}
END_TEST

START_TEST(help_has_flags_and_examples_and_needs_no_plugin)
{
    assert_contains("--help", RUN(NULL, "--help")->out, "\n  filter ");
    const struct run *run = RUN(NULL, "filter", "--plugin", "nowhere.so", "-h");
    assert_number(run->err, run->status, 0);
    assert_contains("-h", run->out, "--default-os linux|windows");
    assert_contains("-h", run->out, "is built for; on by default\n");
    assert_contains("-h", run->out, "and Nodes there are\n");
    assert_contains("-h", run->out, "kubectl get nodes -o json | osfilter filter pod.yaml -");
}
END_TEST

static const char *const commands[] = { "filter", "check", "pin",      "plan",   "image",
                                        "pods",   "nodes", "extender", "webhook" };

START_TEST(help_fits_the_page_and_keeps_its_column)
{
    const size_t column = 34, page = 100;
    const char *help = RUN_AS_TYPED(NULL, commands[_i], "--help")->out;
    const char *flags = strstr(help, "\nFlags:\n") + strlen("\nFlags:\n");
    for (const char *line = help, *end; (end = strchr(line, '\n')); line = end + 1) {
        const size_t len = (size_t)(end - line);
        ck_assert_msg(len <= page, "too long: %.*s", (int)len, line);
        const char *gap = len > 6 ? memmem(line + 6, len - 6, "  ", 2) : NULL;
        if (gap && line >= flags && line < strstr(flags, "\n\n"))
            ck_assert_msg(gap + strspn(gap, " ") == line + column, "out of line: %.*s", (int)len,
                          line);
    }
}
END_TEST

static const struct {
    const char *args[5];
    const char *message;
} misuses[] = {
    { { NULL }, "no command given; see 'osfilter --help'" },
    { { "fliter" }, "unknown command \"fliter\"" },
    { { "filter", "pod.yaml" }, "at least one node file; see 'osfilter filter --help'" },
    { { "filter", "-", "-" }, "standard input can be read only once" },
    { { "filter", "--token=secret" }, "unknown flag --token;" },
    { { "filter", "--images=" }, "--images takes true or false, not \"\"" },
    { { "check", "--arch=amd64" }, "unknown flag --arch;" },
    { { "filter", "-x" }, "unknown flag -x" },
    { { "filter", "--default", "linux" }, "write --default-os in full" },
    { { "filter", "--default-os" }, "--default-os needs a value" },
    { { "filter", "--default-os", "Linux" }, "--default-os takes linux|windows, not \"Linux\"" },
    { { "filter", "--help=yes" }, "--help takes true or false, not \"yes\"" },
    { { "filter", "-o", "yaml" }, "not \"yaml\"" },
    { { "filter", "--neutral-label", "spot=true" }, "takes one label key" },
    { { "filter", "no\x1B[2J\n.yaml", "-" }, "no\\x1b[2J\\x0a.yaml: No such file or directory" },
    { { "filter", ".", "-" }, ".: Is a directory" },
};

START_TEST(misuse_is_refused)
{
    assert_refused("misuse", run_program(NULL, misuses[_i].args), misuses[_i].message);
}
END_TEST

static const struct {
    const char *flags[2];
    bool is_on;
} switches[] = {
    { { "--allow-empty" }, true },
    { { "--allow-empty=true" }, true },
    { { "--allow-empty=1" }, true },
    { { "--allow-empty=false" }, false },
    { { "--allow-empty=False" }, false },
    { { "--allow-empty", "--allow-empty=false" }, false },
    { { "--allow-empty=false", "--allow-empty" }, true },
};

START_TEST(a_switch_takes_true_and_false_and_the_last_one_counts)
{
    const struct run *run = RUN("", "check", "-", switches[_i].flags[0], switches[_i].flags[1]);
    assert_number(run->err, run->status, switches[_i].is_on ? 0 : 2);
    assert_number(run->err, strstr(run->err, "found no workload") == NULL, switches[_i].is_on);
}
END_TEST

START_TEST(the_guess_takes_its_flags)
{
    const char *pod = "kind: Pod\nspec: {nodeSelector: {spot: 'true', gpu: a}}\n";
#define FILTER(...) RUN(pod, "filter", "-", two_nodes(), "--output=json", __VA_ARGS__)
    assert_verdicts("one of two", FILTER("--default-os=linux", "--neutral-label=gpu"), ON_BOTH);
    assert_verdicts("linux",
                    FILTER("--default-os=linux", "--neutral-label=gpu", "--neutral-label", "spot"),
                    "l=Fits w=AssumedOSMismatch ");
    assert_verdicts(
        "windows", FILTER("--default-os", "windows", "--neutral-label=gpu", "--neutral-label=spot"),
        "l=AssumedOSMismatch w=Fits ");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, version_names_the_abi_and_the_vector_path);
    tcase_add_test(tests, help_has_flags_and_examples_and_needs_no_plugin);
    ADD_ROWS(tests, help_fits_the_page_and_keeps_its_column, commands);
    ADD_ROWS(tests, misuse_is_refused, misuses);
    ADD_ROWS(tests, a_switch_takes_true_and_false_and_the_last_one_counts, switches);
    tcase_add_test(tests, the_guess_takes_its_flags);
}
