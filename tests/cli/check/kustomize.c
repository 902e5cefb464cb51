/* --fix never turns a Windows overlay into a Linux one, and patches give no false finding. */
#include "harness.h"

#define BASE                                                                    \
    "kind: Deployment\nmetadata:\n  name: web\nspec:\n  template:\n    spec:\n" \
    "      containers:\n      - image: app\n"
#define PATCH_FOR(name, spec) \
    "{kind: Deployment, metadata: {name: " name "}, spec: {template: {spec: {" spec "}}}}"
#define MERGE(spec) "patches:\n- patch: |\n    --- " PATCH_FOR("web", spec) "\n"
#define OPERATION(target, path, value)               \
    "patches:\n- target: {" target "}\n  patch: |\n" \
    "    - {op: add, path: /spec/template/spec/" path ", value: " value "}\n"
#define WINDOWS_AFFINITY                                                                   \
    "{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: " \
    "[{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [windows]}]}]}}}"

static const struct {
    const char *name;
    const char *kustomization;
    bool is_fixed;
} overlays[] = {
    { "another image", MERGE("containers: [{image: app2}]"), true },
    { "a Windows image", MERGE("containers: [{image: nanoserver}]"), false },
    { "a selector that overrides ours", MERGE(ON("windows")), true },
    { "a pool", MERGE("nodeSelector: {pool: a}"), false },
    { "a zone", MERGE("nodeSelector: {topology.kubernetes.io/zone: a}"), true },
    { "spec.os", MERGE(FOR_WINDOWS), false },
    { "the same spec.os", MERGE("os: {name: linux}"), true },
    { "affinity", MERGE("affinity: " WINDOWS_AFFINITY), false },
    { "another workload", "patches:\n- patch: |\n    --- " PATCH_FOR("db", FOR_WINDOWS), true },
    { "an operation", OPERATION("name: web", "affinity", WINDOWS_AFFINITY), false },
    { "on an element", OPERATION("name: 'w.*'", "containers/0/image", "servercore"), false },
    { "on an escaped key", OPERATION("", "nodeSelector/kubernetes.io~1os", "windows"), true },
    { "on every Deployment", OPERATION("kind: Deployment", "os", "{name: windows}"), false },
    { "on another kind", OPERATION("kind: Job", "os", "{name: windows}"), true },
};

START_TEST(a_base_gets_no_guess_that_its_overlay_is_at_odds_with)
{
    const char *name = overlays[_i].name;
    write_file(".git/HEAD", "");
    write_file("base/web.yaml", BASE);
    write_file("overlay/kustomization.yaml", overlays[_i].kustomization);
    const struct run *run = RUN(NULL, "check", "--default-os=linux", "--fix", "base");
    assert_same(name, run->err, "");
    assert_contains(name, run->out, overlays[_i].is_fixed ? "fixed: added" : "may mean another OS");
    assert_number(name, strcmp(lasting(read_file("base/web.yaml", NULL)), BASE) != 0,
                  overlays[_i].is_fixed);
}
END_TEST

static const struct {
    const char *kustomization;
    const char *path; /* that is checked */
} namings[] = {
    { "patches: [{path: ../p.yaml}]", "repo/p.yaml" },
    { "patches: [{path: ../p.yaml}]", "repo" },
    { "transformers: [t.yaml]", "repo" },
    { "transformers:\n- |\n  kind: PatchStrategicMergeTransformer\n  paths: [../p.yaml]", "repo" },
};

START_TEST(a_patch_is_known_from_anywhere_in_the_work_tree)
{
    write_file("repo/.git/HEAD", "");
    write_file("repo/overlay/kustomization.yaml", namings[_i].kustomization);
    write_file("repo/overlay/t.yaml", "kind: PatchTransformer\npath: ../p.yaml\n");
    write_file("repo/p.yaml", BLOCK_POD);
    const struct run *run = CHECK_JSON(NULL, "--fix", "--force-exclude", "--allow-empty",
                                       "--exclude=overlay", namings[_i].path);
    assert_number(run->out, skipped(run, "patches"), 1);
    assert_same("the patch", lasting(read_file("repo/p.yaml", NULL)), BLOCK_POD);
}
END_TEST

START_TEST(a_selector_from_its_own_kustomization_counts)
{
    write_file("base/web.yaml", BASE);
    write_file("overlay/kustomization.yaml", MERGE(ON("windows")));
    assert_same("an overlay's", verdicts_of(CHECK_JSON(NULL, ".")),
                "linux windows: warning os-unpinned");

    write_file("base/kustomization.yaml", "patchesStrategicMerge: [os.yaml]");
    write_file("base/os.yaml", "--- " PATCH_FOR("web", ON("linux")));
    const struct run *run = CHECK_JSON(NULL, ".");
    assert_same("its own", verdicts_of(run), "linux windows:");
    assert_contains("the note", run->out, "a patch selects one");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_base_gets_no_guess_that_its_overlay_is_at_odds_with, overlays);
    ADD_ROWS(tests, a_patch_is_known_from_anywhere_in_the_work_tree, namings);
    tcase_add_test(tests, a_selector_from_its_own_kustomization_counts);
}
