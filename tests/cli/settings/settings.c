/* .osfilter.yaml and --config. pin/for_tools.c has the faults of a KRM function's config. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/check/harness.h"
#include "cli/inputs.h"

#define FILE_NAME ".osfilter.yaml"
#define LINUX "default-os: linux\n"
#define WINDOWS "default-os: windows\n"
#define POOLED_POD POD("nodeSelector: {a: b, c: d},")

/* The OS that pin gave to a pod. */
static const char *pinned_os(const struct run *run)
{
    assert_number(run->err, run->status, 0);
    return strstr(run->out, "os: linux")     ? "linux"
           : strstr(run->out, "os: windows") ? "windows"
                                             : "";
}

static const struct {
    const char *name;
    const char *files[3][2];
    const char *os; /* in top/a/b */
} searches[] = {
    { "the working directory", { { "top/a/b/" FILE_NAME, LINUX } }, "linux" },
    { "no higher outside a work tree", { { "top/a/" FILE_NAME, LINUX } }, "" },
    { "the top of the work tree",
      { { "top/.git/HEAD", "" }, { "top/" FILE_NAME, LINUX } },
      "linux" },
    { "a linked work tree", { { "top/.git", "gitdir: x" }, { "top/" FILE_NAME, LINUX } }, "linux" },
    { "not above it", { { "top/a/.git/HEAD", "" }, { "top/" FILE_NAME, LINUX } }, "" },
    { "the nearest",
      { { "top/.git/HEAD", "" }, { "top/" FILE_NAME, LINUX }, { "top/a/" FILE_NAME, WINDOWS } },
      "windows" },
    { "the nearest alone, though it is empty",
      { { "top/.git/HEAD", "" }, { "top/" FILE_NAME, LINUX }, { "top/a/" FILE_NAME, "" } },
      "" },
};

START_TEST(the_nearest_file_is_read)
{
    for (size_t i = 0; i < COUNT_OF(searches[_i].files) && searches[_i].files[i][0]; i++)
        write_file(searches[_i].files[i][0], searches[_i].files[i][1]);
    write_file("top/a/b/pod.yaml", POD(""));
    ck_assert(chdir("top/a/b") == 0);
    assert_same(searches[_i].name, pinned_os(RUN(NULL, "pin", "pod.yaml")), searches[_i].os);
}
END_TEST

START_TEST(config_takes_its_place)
{
    write_file(FILE_NAME, "unknown: key");
    write_file("ci/settings", WINDOWS);
    assert_same("a file", pinned_os(RUN(POD(""), "pin", "--config", "ci/settings")), "windows");
    assert_same("none", pinned_os(RUN(POD(""), "pin", "--config=/dev/null")), "");
    assert_refused("absent", RUN(POD(""), "pin", "--config=lost"), "lost: No such file");
    assert_refused("a folder", RUN(POD(""), "pin", "--config=ci"), "ci: Is a directory");
    assert_refused("endless", RUN(POD(""), "pin", "--config=/dev/zero"), "limit of 64 KiB");
    assert_number("other commands read none", RUN(POD(""), "pods", "-")->status, 0);
}
END_TEST

START_TEST(a_flag_outweighs_its_key)
{
    write_file(FILE_NAME, LINUX "neutral-label: [a, c]\nallow-empty: true\nimages: true");
    assert_same("the keys", pinned_os(RUN(POOLED_POD, "pin")), "linux");
    assert_same("a value", pinned_os(RUN(POOLED_POD, "pin", "--default-os=windows")), "windows");
    assert_same("a list is replaced", pinned_os(RUN(POOLED_POD, "pin", "--neutral-label=a")), "");
    assert_number("a switch's key", RUN("", "check", "-")->status, 0);
    assert_number("a switch", RUN("", "check", "--allow-empty=false", "-")->status, 2);
}
END_TEST

START_TEST(a_key_turns_a_default_off)
{
    assert_contains("the default", RUN_AS_TYPED(POD(""), "pin")->err, "cannot read the image");
    write_file(FILE_NAME, LINUX "images: false");
    assert_same("images", pinned_os(RUN_AS_TYPED(POD(""), "pin")), "linux");
}
END_TEST

START_TEST(a_key_of_another_command_is_passed_over)
{
    assert_contains("not ignored", RUN(POD(""), "check", "-")->out, "[os-unpinned]");
    write_file(FILE_NAME, "ignore: [os-unpinned]\nfail-on: warning");
    assert_number("check", RUN(POD(""), "check", "-")->status, 0);
    assert_contains("pin", RUN(POD(""), "pin")->err, "[os-unpinned]");
}
END_TEST

static const char *const faults[][2] = {
    { LINUX "plugin: ./a.so", ":2: plugin: may be given only on the command line" },
    { "registry-mirror: [a=https://b]", ":1: [\"registry-mirror\"]: may be given only" },
    { "registry-config: a", "may be given only" },
    { "registry-ca: a", "may be given only" },
    { "fix: true", "fix: may be given only" },
    { "output: json", "output: may be given only" },
    { "config: other.yaml", "config: may be given only" },
    { "\"pl\\u0075gin\": a", "may be given only" },
    { "<<: {plugin: a}", "may be given only" },
    { LINUX "\ndefaultOS: linux", ":3: defaultOS: unknown key" },
    { "help: true", "unknown key" },
    { "listen: ':1'", "unknown key" },
    { "\"a\\e[2J\": b", "unknown key" },
    { LINUX "platforms: []", ":2: platforms: is empty" },
    { "platforms:\n" LINUX, ":1: platforms: is empty" },
    { "platforms: ''", "platforms: is empty" },
    { "platforms:\n- linux/amd64\n-\n", ":3: platforms[1]: is empty" },
    { "{\"platforms\": [ ]}", "platforms: is empty" },
    { "{\"images\":\n  null}", ":2: images: is empty" },
    { "exclude: []", "exclude: is empty" },
    { LINUX WINDOWS, ":2: [\"default-os\"]: is set twice" },
    { LINUX "---\n" WINDOWS, ":3: a second document" },
    { "default-os: Linux", "expected linux|windows, found \"Linux\"" },
    { "images: 'false'", "images: expected true or false" },
    { "platforms: [[linux/amd64]]", "platforms[0]: expected a string" },
    { LINUX "platforms: [linux/x64]", ":2: platforms: " },
    { "neutral-label:\n- a\n- b=c", ":3: neutral-label takes one label key" },
    { "- " LINUX, ":1: expected an object" },
    { LINUX "platforms: [a", FILE_NAME ":" },
};

START_TEST(a_fault_names_the_file_the_line_and_the_cause)
{
    write_file(FILE_NAME, faults[_i][0]);
    assert_refused(faults[_i][0], RUN(POD(""), "check", "-"), faults[_i][1]);
    const struct run *run = RUN(POD(""), "pin", "--config", FILE_NAME);
    assert_refused(faults[_i][0], run, faults[_i][1]);
    assert_contains(faults[_i][0], run->err, "osfilter: " FILE_NAME ":");
    ck_assert_ptr_null(strchr(run->err, '\x1B'));
}
END_TEST

START_TEST(an_unknown_rule_has_its_line)
{
    write_file(FILE_NAME, "ignore:\n- os-unpinned\n- unpinned");
    assert_refused("ignore", RUN("", "check", "-"), FILE_NAME ":3: ignore takes a rule");
}
END_TEST

START_TEST(only_a_plain_file_is_found)
{
    write_file("secret", "hunter2");
    ck_assert(symlink("secret", FILE_NAME) == 0);
    const struct run *run = RUN(POD(""), "pin");
    assert_refused("a link", run, FILE_NAME ": is no plain file");
    ck_assert_ptr_null(strstr(run->err, "hunter2"));
    write_file("secret", LINUX);
    assert_same("a named link", pinned_os(RUN(POD(""), "pin", "--config", FILE_NAME)), "linux");

    ck_assert(unlink(FILE_NAME) == 0 && mkfifo(FILE_NAME, 0600) == 0);
    assert_refused("a pipe", RUN(POD(""), "pin"), "is no plain file");
}
END_TEST

START_TEST(the_other_spelling_is_named)
{
    write_file(".osfilter.yml", LINUX);
    assert_contains(".yml", RUN(POD(""), "pin")->err, ".osfilter.yml is not read: name it");
}
END_TEST

#define FUNCTION(spec)                                                                         \
    "kind: ResourceList\nitems: [{kind: Pod, " SPEC(                                           \
        "nodeSelector: {a: b},") "}]\n"                                                        \
                                 "functionConfig: {apiVersion: osfilter/v1, kind: Pin, spec: " \
                                 "{" spec "}}\n"

START_TEST(a_functions_config_outweighs_the_file_and_yields_to_a_flag)
{
    write_file(FILE_NAME, LINUX "neutral-label: a");
    assert_same("the file", pinned_os(RUN_AS_TYPED(FUNCTION("images: false"), "pin")), "linux");
    const char *input = FUNCTION("default-os: \"windows\"");
    assert_same("the config", pinned_os(RUN(input, "pin")), "windows");
    assert_same("a flag", pinned_os(RUN(input, "pin", "--default-os=linux")), "linux");
}
END_TEST

START_TEST(a_functions_config_keeps_every_key_of_the_last_major_release)
{
    write_file("logins.json", "{}");
    const char *input = FUNCTION(
        "default-os: \"linux\", neutral-label: [a], platforms: [linux/amd64, windows/amd64], "
        "images: false, require-images: false, trust-single-manifests: true, "
        "registry-mirror: ['a=http://127.0.0.1'], registry-config: logins.json, "
        "registry-ca: ca.crt");
    assert_same("pinned", pinned_os(RUN_AS_TYPED(input, "pin")), "linux");
}
END_TEST

static const struct {
    const char *glob;
    size_t left; /* of the workloads in deploy */
} globs[] = {
    { "deploy/old", 2 }, { "./deploy/old/", 2 }, { "/deploy/old", 2 },
    { "old", 1 },        { "/old", 3 },          { "deploy/web/*.yaml", 1 },
    { "top", 3 },        { "top/deploy", 3 },    { "deploy", 0 },
};

static size_t count_workloads(const struct run *run)
{
    return json_array_size(member_at(tree_of(run->out), "workloads"));
}

START_TEST(a_glob_leaves_out_the_same_files_from_any_folder)
{
    const char *glob = globs[_i].glob;
    write_file("top/.git/HEAD", "");
    write_file("top/" FILE_NAME, formatted("exclude: ['%s']", glob));
    write_file("top/deploy/old/a.yaml", POD(""));
    write_file("top/deploy/web/b.yaml", POD(""));
    write_file("top/deploy/web/old/c.yaml", POD(""));
    const char *absolute = lasting(realpath("top/deploy", NULL));

    const char *const ways[][4] = {
        { "top", "." },
        { ".", "deploy" },
        { ".", absolute },
        { "deploy", "." },
        { ".", "old/a.yaml", "web/b.yaml", "web/old/c.yaml" },
        { "web", "../old", "." },
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        ck_assert(chdir(ways[i][0]) == 0);
        const struct run *run = CHECK_JSON(NULL, ways[i][1], ways[i][2], ways[i][3]);
        assert_number(formatted("%s, way %zu", glob, i), count_workloads(run), globs[_i].left);
    }
    assert_number("a flag replaces it", count_workloads(CHECK_JSON(NULL, "--exclude=x", "..")), 3);
}
END_TEST

START_TEST(the_pre_commit_hook_needs_no_flag_and_may_be_given_the_file)
{
    write_file(FILE_NAME, LINUX "exclude: [old]");
    write_file("pod.yaml", "kind: Pod\nspec:\n  containers:\n  - image: app\n");
    write_file("old/pod.yaml", "{");
    const struct run *run = RUN(NULL, "check", "--allow-empty", "--force-exclude", "--fix",
                                FILE_NAME, "pod.yaml", "old/pod.yaml");
    assert_number(run->err, run->status, 0);
    assert_contains("pod.yaml", lasting(read_file("pod.yaml", NULL)), "kubernetes.io/os: linux");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, the_nearest_file_is_read, searches);
    tcase_add_test(tests, config_takes_its_place);
    tcase_add_test(tests, a_flag_outweighs_its_key);
    tcase_add_test(tests, a_key_turns_a_default_off);
    tcase_add_test(tests, a_key_of_another_command_is_passed_over);
    ADD_ROWS(tests, a_fault_names_the_file_the_line_and_the_cause, faults);
    tcase_add_test(tests, an_unknown_rule_has_its_line);
    tcase_add_test(tests, only_a_plain_file_is_found);
    tcase_add_test(tests, the_other_spelling_is_named);
    tcase_add_test(tests, a_functions_config_outweighs_the_file_and_yields_to_a_flag);
    tcase_add_test(tests, a_functions_config_keeps_every_key_of_the_last_major_release);
    ADD_ROWS(tests, a_glob_leaves_out_the_same_files_from_any_folder, globs);
    tcase_add_test(tests, the_pre_commit_hook_needs_no_flag_and_may_be_given_the_file);
}
