/* What `osfilter pods` makes of crashed containers' logs. */
#include <string.h>
#include <time.h>

#include "objects.h"
#include "support/files.h"
#include "support/program.h"
#include "support/suite.h"
#include "support/test_strings.h"

#define RECORDED (DATA_DIR "/faults/real-nodes.json")
#define RUNC "exec /busybox: exec format error"
#define ON_ARM ON("arm") SELECTS("linux")

START_TEST(the_recorded_crashes_need_their_logs)
{
    assert_same("listed", RUN(NULL, "pods", "--list-logs", RECORDED)->out,
                "default lying-on-arm app previous\ndefault single-on-arm app current\n");
    const struct run *run = RUN(NULL, "pods", RECORDED);
    assert_contains("out", run->out,
                    "Failing, and not explained without their logs:\n"
                    "  Pod default/lying-on-arm on arm64\n"
                    "  Pod default/single-on-arm on arm64\n"
                    "  to read one: kubectl osfilter why default/lying-on-arm\n");
    assert_contains("summary", run->out, "; 2 failing pods not explained.\n");

    assert_contains("why", RUN(NULL, "pods", "--pod=single-on-arm", RECORDED)->out,
                    "its log was not read, and an image for another architecture shows only there");

    write_file("logs/default_single-on-arm_app.log", RUNC "\n");
    run = RUN(NULL, "pods", "--logs=logs", "--pod=single-on-arm", RECORDED);
    assert_contains("state", run->out, "misplaced [ExecFormatError]: ");
    assert_contains("quote", run->out, "the log of container app starts: " RUNC "\n");
    assert_contains("advice", run->out, "kubernetes.io/arch: amd64\n");
    assert_contains("the other", RUN(NULL, "pods", "--logs=logs", RECORDED)->out,
                    "3 misplaced, 0 unplaceable, 0 unpinned, 2 ok; 1 failing pod not explained.\n");
}
END_TEST

static const struct {
    const char *log;
    const char *words;
} logs[] = {
    /* clang-format off */
    { RUNC, "ExecFormatError" },
    { "\xEF\xBB\xBF\r\n" RUNC "\r\n", "ExecFormatError" },
    { "standard_init_linux.go:228: exec user process caused: exec format error\n", "ExecFormatError" },
    { "standard_init_linux.go:190: exec user process caused \"exec format error\"\n", "ExecFormatError" },
    { "exec container process `/app`: Exec format error\n", "ExecFormatError" },
    { "{\"msg\":\"exec container process `/app`: Exec format error\",\"level\":\"error\"}\n", "ExecFormatError" },
    { "[FATAL tini (7)] exec /app failed: Exec format error\n", "ExecFormatError" },
    { "[dumb-init] /app: Exec format error\n", "ExecFormatError" },
    { "/bin/sh: line 1: /app: Exec format error\n", "ExecFormatError" },
    { "plugin refresh: helper: Exec format error\n", "not even the start of its log" },
    { "/entry.sh: 3: exec: /app: Exec format error\n", "ExecFormatError" },
    { "/entry: line 3: /app: cannot execute binary file: Exec format error\n", "ExecFormatError" },
    { "Error: Error loading shared library /app/bcrypt_lib.node: Exec format error\n", "ExecFormatError" },
    { "ImportError: Error loading shared library libz.so.1: Exec format error (needed by /a.so)\n", "ExecFormatError" },
    { "<jemalloc>: Unsupported system page size\n", "PageSizeNotSupported" },
    { "/app: error while loading shared libraries: a.so: ELF load command alignment not page-aligned\n", "PageSizeNotSupported" },
    { "Fatal glibc error: CPU does not support x86-64-v2\n", "CPUNotSupported" },
    { "/app: CPU ISA level is lower than required\n", "CPUNotSupported" },
    { "This program can only be run on AMD64 processors with v3 microarchitecture support.\n", "CPUNotSupported" },

    { "", "not even the start of its log" },
    { "starting\n" RUNC "\n", "not even the start of its log" },
    { "build step 3 failed: " RUNC "\n", "not even the start of its log" },
    { "modprobe: ERROR: could not insert 'x': Exec format error\n", "not even the start of its log" },
    { "CPU does not support x86-64-v3, so the plain code is used\n", "not even the start of its log" },
    { "unable to retrieve container logs for containerd://1", "\"unexplained\": true" },
    /* clang-format on */
};

START_TEST(only_the_runtimes_or_the_loaders_first_line_counts)
{
    write_file("logs/shop_p_app.log", logs[_i].log);
    const struct run *run = RUN(POD("", ON_ARM, CRASHED), "pods", "--logs=logs", "-ojson", "-");
    assert_contains(logs[_i].log, run->out, logs[_i].words);
    assert_number(logs[_i].log, run->status, strchr("ECP", logs[_i].words[0]) != NULL);
}
END_TEST

START_TEST(only_that_line_is_shown_and_as_text)
{
    write_file("logs/shop_p_app.log", "exec /\033[2J\xFF: exec format error\npassword=1\n");
    for (const char *const *format = (const char *[]){ "-otext", "-ojson", "--pod=p", NULL };
         *format; format++) {
        const char *out = RUN(POD("", ON_ARM, CRASHED), "pods", "--logs=logs", *format, "-")->out;
        assert_contains(*format, out, "x1b[2J");
        ck_assert_msg(!strpbrk(out, "\033\xFF") && !strstr(out, "password"), "%s", out);
    }
}
END_TEST

START_TEST(one_log_speaks_for_an_owners_pods_on_one_platform)
{
    const char *input = LINUX_NODE ARM_NODE WEB("b", ON_ARM, CRASHED) WEB("a", ON_ARM, CRASHED)
        WEB("c", ON("lin") SELECTS("linux"), CRASHED);
    assert_same("all", RUN(input, "pods", "--list-logs", "-")->out,
                "shop a app previous\nshop c app previous\n");
    assert_same("one", RUN(input, "pods", "--list-logs", "--pod=b", "-")->out,
                "shop b app previous\n");
    write_file("logs/shop_a_app.log", RUNC);
    assert_contains("text", RUN(input, "pods", "--logs=logs", "-")->out,
                    "2 misplaced, 0 unplaceable, 0 unpinned, 1 ok; 1 failing pod not explained");
    assert_contains("json", RUN(input, "pods", "--logs=logs", "-ojson", "-")->out,
                    "the log of container app in a starts: " RUNC);

    assert_contains("advice", RUN(input, "pods", "--logs=logs", "-")->out, "arch: amd64\n");
    write_file("logs/shop_c_app.log", RUNC);
    assert_contains("on both", RUN(input, "pods", "--logs=logs", "-")->out, "a script's #! line\n");
}
END_TEST

START_TEST(where_a_sibling_runs_a_log_speaks_only_for_its_node)
{
    const char *input = LINUX_NODE NODE("two", "linux", "") NODE("three", "linux", "")
        WEB("a", ON("lin"), CRASHED) WEB("b", ON("lin"), CRASHED) WEB("c", ON("two"), CRASHED)
            WEB("d", ON("three"), RUNNING);
    assert_same("listed", RUN(input, "pods", "--list-logs", "-")->out,
                "shop a app previous\nshop c app previous\n");
    write_file("logs/shop_a_app.log", RUNC);
    const char *out = RUN(input, "pods", "--logs=logs", "-")->out;
    assert_contains("states", out, "2 misplaced, 0 unplaceable, 0 unpinned, 2 ok; 1 failing");
    assert_contains("cause", out,
                    "the copy of its image on lin is suspect: d runs the same image on three");
    ck_assert_msg(!strstr(out, "add to") && !strstr(out, "build its"), "%s", out);
}
END_TEST

/* With no probe, the kubelet reports it as ready from each start until it sees the next crash. */
START_TEST(a_container_that_has_just_restarted_is_not_yet_running)
{
    char started[32];
    const time_t start = time(NULL) - (_i ? 3600 : 0);
    strftime(started, sizeof started, "%FT%TZ", gmtime(&start));
    const char *pod = formatted(
        POD("", ON_ARM,
            "phase: Running," CONTAINER("ready: true, state: {running: {startedAt: '%s'}}," STATE(
                "lastState", "terminated", "Error", ""))),
        started);
    write_file("logs/shop_p_app.log", RUNC);
    const struct run *run = RUN(pod, "pods", "--logs=logs", "--pod=p", "-");
    assert_number(run->out, run->status, !_i);
    run = RUN(pod, "pods", "--pod=p", "-");
    assert_contains("with no log", run->out, _i ? "partly judged: " : "not explained: ");
}
END_TEST

START_TEST(each_crashed_container_counts)
{
#define FAILED(name) "{name: " name ", state: {terminated: {reason: Error}}},"
    const char *input = POD("", ON_ARM, "containerStatuses: [" FAILED("app") FAILED("proxy") "]");
    assert_same("listed", RUN(input, "pods", "--list-logs", "-")->out,
                "shop p app current\nshop p proxy current\n");
    write_file("logs/shop_p_app.log", "no proxy\n");
    assert_contains("one", RUN(input, "pods", "--logs=logs", "-")->out, "not explained");
    write_file("logs/shop_p_proxy.log", RUNC);
    assert_contains("both", RUN(input, "pods", "--logs=logs", "-")->out, "container proxy starts");
}
END_TEST

START_TEST(the_list_has_a_limit_and_only_valid_names)
{
    const char *input = NAMED_POD("../x", "", ON_ARM, CRASHED) NAMED_POD("-x", "", ON_ARM, CRASHED);
    for (int i = 10; i < 35; i++)
        input = formatted("%s" NAMED_POD("p%d", "", ON_ARM, CRASHED), input, i);
    const struct run *run = RUN(input, "pods", "--list-logs", "-");
    assert_number(run->out, (int)strlen(run->out), 20 * (int)strlen("shop p10 app previous\n"));
    assert_contains("err", run->err,
                    "25 logs could explain a crash, and the limit is the first 20");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_recorded_crashes_need_their_logs);
    ADD_ROWS(tests, only_the_runtimes_or_the_loaders_first_line_counts, logs);
    tcase_add_test(tests, only_that_line_is_shown_and_as_text);
    tcase_add_test(tests, one_log_speaks_for_an_owners_pods_on_one_platform);
    tcase_add_test(tests, where_a_sibling_runs_a_log_speaks_only_for_its_node);
    tcase_add_loop_test(tests, a_container_that_has_just_restarted_is_not_yet_running, 0, 2);
    tcase_add_test(tests, each_crashed_container_counts);
    tcase_add_test(tests, the_list_has_a_limit_and_only_valid_names);
}
