/* Each allocation of the program, the library and jansson fails in turn, while a command runs in
 * this process. It then gives the clean result, or exits with 2 and says that memory ran out. */
#include <glob.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "allocations/mocks.h"
#include "allocations/server_work.h"
#include "support/allocations.h"
#include "support/files.h"
#include "support/isolation.h"
#include "support/require.h"
#include "support/suite.h"
#include "support/test_strings.h"

/* The program's own main(), and its own wrappers with the failing functions behind them. */
int program_main(int argc, char **argv);
#define main program_main
#define __real_malloc failing_malloc
#define __real_calloc failing_calloc
#define __real_realloc failing_realloc
#include "cli/main.c"        /* NOLINT(bugprone-suspicious-include) */
#include "cli/util/memory.c" /* NOLINT(bugprone-suspicious-include) */

struct allocations allocations;

/* ---- The surroundings ------------------------------------------------------------------------ */

#define FAULTS(name) (DATA_DIR "/faults/" name)
#define CORPUS(name) (SOURCE_DIR "/tests/fuzz/corpus/" name)
#define POD(metadata, spec) \
    "---\n# Source: a/b.yaml\napiVersion: v1\nkind: Pod\nmetadata: {" metadata "}\nspec:\n" spec
#define RUNS(image) "  containers: [{name: \"\\u0061\", image: '" image "'}]\n"

static const struct {
    const char *path, *text;
} files[] = {
    { "pods.yaml", POD("name: &n a, labels: {<<: {app: *n}}, annotations: {a: \"\\t\", b: 1}",
                       RUNS(IMAGE)) POD("name: b", "  os: {name: windows}\n" RUNS(IMAGE)) },
    { "moved.yaml",
      "{kind: Node, metadata: {name: z, labels: {kubernetes.io/os: linux, kubernetes.io/arch: "
      "s390x}}}\n" POD(
          "name: p", "  nodeName: z\n" RUNS(IMAGE)) "status: {phase: Running, containerStatuses: "
                                                    "[{name: a, imageID: x, state: {running: {}}}],"
                                                    " ephemeralContainerStatuses: [state: "
                                                    "{waiting: {message: exec format error}}]}" },
    { "pinned.yaml",
      POD("name: a",
          "  nodeSelector:\n    kubernetes.io/arch: arm64 # osfilter: from its images\n" RUNS(
              IMAGE)) },
    { "agent.yaml", "kind: ResourceList\nitems: [{kind: DaemonSet, spec: {template: {spec: "
                    "{containers: [image: a]}}}}]" },
    { "pod.json", "{\"kind\": \"Pod\", \"spec\": {\"containers\": [{\"image\": \"" IMAGE "\"}]}}" },
    { "k/.git/config", "" },
    { "k/base/kustomization.yaml", "resources: [a.yaml]" },
    { "k/base/a.yaml", POD("name: a", RUNS("a")) },
    { "k/one/kustomization.yaml", "{resources: [../base], patches: [path: patch.yaml]}" },
    { "k/one/patch.yaml", "" },
    { "k/two/kustomization.yaml", "resources: [../base]" },
    { "k/class.yaml", "kind: RuntimeClass\nmetadata: {name: c}" },
    { "c/chart/Chart.yaml", "annotations: {osfilter/ignore: os-unpinned}" },
    { "c/remote/kustomization.yaml", "resources: ['a:b']" },
    { "c/release.yaml", "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease}" },
    /* The real ones take too long to be run for each allocation. */
    { "bin/kubectl",
      "#!/bin/sh\nfor word; do case $word in --unix-socket=*)\n"
      "  /bin/ln -s \"$PWD/api\" \"${word#*=}\"; echo Starting to serve; exit;; esac; done\n"
      "IFS='\"' read -r _ way _ <kustomization.yaml; a=$way/../base/a.yaml\n"
      "while IFS= read -r line; do case $line in metadata*) "
      "echo \"metadata: {annotations: {config.kubernetes.io/origin: 'path: $a'}}\";; "
      "*) printf '%s\\n' \"$line\"; esac; done <$a" },
    { "bin/helm", "#!/bin/sh\necho '{kind: Pod, spec: {containers: [image: a]}}'" },
    { "nodes.yaml", "kind: Node\nmetadata: {name: a}\n---\nkind: Node\nmetadata: {name: &n b}" },
    { "logs/default_p_app.log", "exec /app: exec format error\n" },
    { "token", "secret\n" },
    { "kubeconfig", "{current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],"
                    " clusters: [{name: c, cluster: {server: 'https://127.0.0.1', "
                    "tls-server-name: s}}], users: [{name: u, user: {tokenFile: token}}]}" },
};

/* Long enough to be read an item at a time, in few allocations. */
static void write_long_list(void)
{
    struct buffer list = { 0 };
    for (size_t i = 0; i < 8; i++)
        buffer_printf(&list,
                      "%s{\"kind\": \"Pod\", \"spec\": {\"containers\": [{\"image\": \"a\"}]}}%*s",
                      i == 0 ? "{\"kind\": \"List\", \"items\": [" : ",", 50000, "");
    buffer_puts(&list, "]}");
    write_file("long.json", buffer_string(&list));
    buffer_free(&list);
}

static void set_up(void)
{
    const char *here = lasting(getcwd(NULL, 0));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        require(chmod(write_file(files[i].path, files[i].text), S_IRWXU) == 0);
    write_long_list();
    clearenv();
    isolate_environment();
    setenv("OSFILTER_PLUGIN", LIBRARY, 1);
    setenv("PATH", formatted("%s/bin", here), 1);
    setenv("TMPDIR", here, 1);
    setenv("DOCKER_CONFIG", here, 1);
    setenv("DOCKER_AUTH_CONFIG", requoted(CONFIG("")), 1);
    setenv("XDG_CACHE_HOME", here, 1);
    prepare_server_work();
    start_registry();
    start_api();
}

/* ---- The test -------------------------------------------------------------------------------- */

#define GUESS "--default-os=linux"
#define MIRROR "--registry-mirror", mirror

static const struct row {
    int status;        /* of the clean run */
    const char *shows; /* a part of its output */
    char *args[8];
    bool (*in_server)(void); /* in place of a command */
} rows[] = {
    { 1, "a/b.yaml", { "check", GUESS, "pods.yaml", "pod.json", FAULTS("capital-linux.yaml") } },
    { 1, "findings", { "check", "-ojson", "pods.yaml", FAULTS("runtimeclass-daemonset.yaml") } },
    { 1, "ruleId", { "check", "-osarif", "--ignore=os-conflict", "pods.yaml" } },
    { 1,
      "workloads",
      { "check", GUESS, CORPUS("commands/custom.yaml"), FAULTS("operator-cr.yaml") } },
    { 0, "fixed", { "check", GUESS, "--fix", "pods.yaml" } },
    { 0, "k/one and k/two): fixed", { "check", GUESS, "--fix", "--exclude=old", "k" } },
    { 1, "were given", { "check", GUESS, "--fix", "--force-exclude", "k/one/patch.yaml" } },
    { 1, "not-rendered", { "check", "-ojson", "c" } },
    { 1, "fixed", { "check", "--fix", "--images", MIRROR, "pods.yaml" } },
    { 0,
      "took",
      { "check", "--fix", "--images", "--platforms=linux/amd64", MIRROR, "pinned.yaml" } },
    { 0, "Notifications", { "check", GUESS, "--fix", "-osarif", "agent.yaml" } },
    { 0, "results", { "pin", GUESS, "agent.yaml" } },
    { 0, "nodeSelector", { "pin", GUESS, "pods.yaml", "pod.json" } },
    { 0, "target", { "pin", "-opatches", GUESS, CORPUS("fix/resource-list.yaml"), "pods.yaml" } },
    { 1, "fixed", { "check", "--fix", "--config", CORPUS("settings/all.yaml"), "pods.yaml" } },
    { 0, "functionConfig", { "pin", CORPUS("fix/resource-list.yaml") } },
    { 1,
      "legacy",
      { "check", GUESS, "--platforms=nodes", FAULTS("namespace-selector.yaml"), "pods.yaml",
        DEMO("nodes.yaml") } },
    { 0, "Rebuild", { "plan", "--to=linux/arm64", "--images", MIRROR, "pods.yaml" } },
    { 0, "<svg", { "plan", "--to=linux/arm64", "-ohtml", "--images", MIRROR, "pods.yaml" } },
    { 0,
      "\"pods\":1",
      { "plan", "--to=linux/arm64", "-ojson", "--owner-label=team",
        CORPUS("commands/requests.yaml") } },
    { 1, "misplaced", { "pods", GUESS, CORPUS("commands/pods.yaml") } },
    { 0, "8 pods", { "pods", "long.json" } },
    { 0, "8 workloads", { "check", "long.json" } },
    { 1, "misplaced", { "pods", "-ojson", CORPUS("commands/pods.yaml") } },
    { 1,
      "starts",
      { "pods", "--platforms=nodes", "--logs=logs", CORPUS("commands/crashes.yaml") } },
    { 0, "current", { "pods", "--list-logs", "--pod=sts/web", CORPUS("commands/crashes.yaml") } },
    { 0, "windows", { "pods", "--pod=b", "pods.yaml", DEMO("nodes.yaml") } },
    { 1, "expired", { "nodes", "--now=2030-01-01", CORPUS("commands/gardener.yaml") } },
    { 1, "expired", { "nodes", "--now=2030-01-01", "-ojson", CORPUS("commands/gardener.yaml") } },
    { 0, "available", { "filter", FAULTS("runtimeclass-pool.yaml"), DEMO("nodes.yaml") } },
    { 0, "fits", { "filter", "-ojson", DEMO("iis.yaml"), DEMO("nodes.yaml") } },
    { 0, "10.0.20348", { "image", "-ojson", MIRROR, IMAGE } },
    { 1, "not signed", { "image", "-ojson", MIRROR, "127.0.0.1/refused", "##[" } },
    { 1,
      "amd64",
      { "check", "--images", "--platforms=linux/amd64,linux/arm64", MIRROR, "pods.yaml" } },
    { 1, "imageID", { "pods", "--images", MIRROR, "--pod=p", "moved.yaml" } },
    { 1, "built_for", { "check", "-ojson", "--images", MIRROR, "pods.yaml" } },
    { 0,
      "skip-image",
      { "filter", "-ojson", "--images", "--skip-image=*", "pod.json", DEMO("nodes.yaml") } },
    { 0, "is built for", { "filter", "--images", MIRROR, "pod.json", DEMO("nodes.yaml") } },
    { 1, "starts", { "why", "-A", "w", "a", "--as=b" } },
    { 0, "s secret", { "a kubeconfig" }, read_kubeconfig },
    { 0, "2 nodes", { "the extender's nodes" }, read_fixed_nodes },
    { 0, "YTpj", { "a pull Secret" }, read_pull_secret },
    { 0, "10.0.20348", { "Docker's config and an index" }, read_index },
    { 0, "JSONPatch", { "a review" }, review_pod },
};

struct outcome {
    long allocations;
    int status;
    char *out, *err, *files[COUNT_OF(files)];
};

static int run_row(const struct row *row)
{
    if (row->in_server) {
        memory_watch();
        terminal_start_log(print_log_line);
        return row->in_server() ? EXIT_FINE : EXIT_BAD_INPUT;
    }
    char *argv[COUNT_OF(row->args) + 2] = { "osfilter", row->args[0] };
    int argc = 2;
    if (strcmp(argv[1], "why") == 0)
        argv[0] = "kubectl-osfilter";
    if (strcmp(argv[1], "nodes") != 0 && strcmp(argv[1], "image") != 0)
        argv[argc++] = "--images=false";
    for (char *const *arg = row->args + 1; *arg; arg++)
        argv[argc++] = *arg;
    return program_main(argc, argv);
}

/* Takes the files as the run left them, and puts them and the cache back as they were. */
static void collect_files(struct outcome *outcome)
{
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        outcome->files[i] = lasting(read_file(files[i].path, NULL));
        if (strcmp(outcome->files[i], files[i].text) != 0)
            write_file(files[i].path, files[i].text);
    }
    glob_t found;
    /* No temporary file or folder is left. */
    require(glob("{,*/*/}{.,}osfilter-*", GLOB_BRACE, NULL, &found) != 0);
    glob("osfilter/images-v2/*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
}

static struct outcome attempt(const struct row *row, long doomed)
{
    struct outcome outcome;
    size_t out_len, err_len;
    FILE *real_out = stdout, *real_err = stderr;
    stdout = open_memstream(&outcome.out, &out_len);
    stderr = open_memstream(&outcome.err, &err_len);
    allocations.asked = 0;
    allocations.doomed = doomed;
    outcome.status = run_row(row);
    allocations.doomed = 0;
    outcome.allocations = allocations.asked;
    fclose(stdout);
    fclose(stderr);
    stdout = real_out;
    stderr = real_err;
    lasting(outcome.out);
    lasting(outcome.err);
    collect_files(&outcome);
    return outcome;
}

START_TEST(a_failed_allocation_changes_nothing_or_is_told)
{
    const struct row *row = &rows[_i];
    set_up();
    const struct outcome clean = attempt(row, 0);
    assert_number(formatted("%s%s", clean.err, clean.out), clean.status, row->status);
    assert_contains(row->args[0], clean.out, row->shows);
    ck_assert_int_gt(clean.allocations, 0);
    for (long doomed = 1; doomed <= clean.allocations; doomed++) {
        const struct outcome found = attempt(row, doomed);
        const char *what = formatted("%s, allocation %ld: %s", row->args[0], doomed, found.err);
        const bool has_stopped = found.status == EXIT_BAD_INPUT;
        if (has_stopped) {
            assert_contains(what, found.err, "out of memory");
            assert_contains(what, clean.out, found.out);
        } else {
            assert_number(what, found.status, clean.status);
            assert_same(what, found.out, clean.out);
            assert_same(what, found.err, clean.err);
        }
        for (size_t i = 0; i < COUNT_OF(files); i++)
            if (!has_stopped || strcmp(found.files[i], files[i].text) != 0)
                assert_same(what, found.files[i], clean.files[i]);
    }
}
END_TEST

static void *fail_to_allocate(void *unused)
{
    allocations.doomed = allocations.asked + 1;
    require(!__wrap_malloc(1) && memory_failures() == 1);
    return unused;
}

START_TEST(a_failure_in_another_thread_ends_a_command_and_voids_no_work_of_a_server)
{
    pthread_t thread;
    const size_t failures = memory_failures();
    memory_watch();
    require(pthread_create(&thread, NULL, fail_to_allocate, NULL) == 0);
    require(pthread_join(thread, NULL) == 0);
    ck_assert(!may_give_results());
    ck_assert(had_memory_since(failures));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_failure_in_another_thread_ends_a_command_and_voids_no_work_of_a_server);
    ADD_ROWS(tests, a_failed_allocation_changes_nothing_or_is_told, rows);
}
