/* --fix never turns a Windows overlay into a Linux one. The kubectl here is a script that prints
 * what it is told to; tests/e2e/test_kustomize.py runs the real one. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness.h"

#define DEPLOYMENT(name)                                                                  \
    "---\nkind: Deployment\nmetadata:\n  name: " name "\nspec:\n  template:\n    spec:\n" \
    "      containers:\n      - image: app\n"
#define BASE DEPLOYMENT("web") CONTROLLER("Deployment", "name: web-win", ON("windows"))
#define USES_BASE "resources: [../base]\n"
#define NEEDS_BUILD USES_BASE "patches: [{patch: a}]\n"

/* Under qemu, posix_spawn() cannot tell that a program is missing: the child just fails. */
#if IS_EMULATED
#define NO_KUBECTL "kubectl kustomize failed"
#else
#define NO_KUBECTL "kubectl cannot be run"
#endif
#define ANOTHER_OS "the overlay overlay uses it, and as built would not be given the same OS"
#define FIXED "fixed: added"

static void write_tree(const char *overlay)
{
    write_file("base/kustomization.yaml", "resources: [web.yaml]");
    write_file("base/web.yaml", BASE);
    write_file("overlay/kustomization.yaml", overlay);
    write_file("../tmp/.keep", "");
    setenv("PATH", formatted("%s/../bin", (char *)lasting(getcwd(NULL, 0))), 1);
    setenv("TMPDIR", "../tmp", 1);
}

static void write_kubectl(const char *script)
{
    ck_assert(chmod(write_file("../bin/kubectl", formatted("#!/bin/sh\n%s\n", script)), 0700) == 0);
}

static void assert_fix(const char *name, const char *words)
{
    const struct run *run = RUN(NULL, "check", "--default-os=linux", "--fix", "base");
    assert_contains(name, run->out, words);
    bool is_fixed = strcmp(words, FIXED) == 0;
    assert_number(name, strcmp(lasting(read_file("base/web.yaml", NULL)), BASE) != 0, is_fixed);
    if (!is_fixed)
        assert_contains(name, run->out, "| osfilter pin");
    ck_assert_msg(unlink("../tmp/.keep") == 0 && rmdir("../tmp") == 0, "a wrapper was left");
}

static const struct {
    const char *name;
    const char *kustomization;
    const char *words;
} overlays[] = {
    { "harmless fields",
      USES_BASE
      "namespace: a\nnamePrefix: b\ncommonLabels: {c: d}\nreplicas: [{name: web, count: 2}]\n"
      "configMapGenerator: [{name: e, literals: [f=http://g]}]",
      FIXED },
    { "a remote resource beside it", "resources: [../base, 'https://127.0.0.1/a']", FIXED },
    { "an overlay of another base", "resources: []\npatches: [{patch: a}]", FIXED },
    { "a patch", NEEDS_BUILD, NO_KUBECTL },
    { "a field from the future", USES_BASE "morphs: []", NO_KUBECTL },
    { "a field in another case", "Resources: [../base]\nPatches: []", NO_KUBECTL },
    { "the file by itself", "resources: [../base/web.yaml]\nreplacements: []", NO_KUBECTL },
    { "another image", USES_BASE "images: [{name: app, newName: b}]", NO_KUBECTL },
    { "another tag", USES_BASE "images: [{name: app, newTag: '2'}]", NO_KUBECTL },
    { "the OS label", USES_BASE "commonLabels: {kubernetes.io/os: windows}", NO_KUBECTL },
    { "labels sent elsewhere", USES_BASE "labels: [{pairs: {a: b}, fields: []}]", NO_KUBECTL },
    { "a remote base", "resources: [../base, github.com/a/b]\npatches: []",
      "github.com/a/b is a remote reference" },
    { "a remote patch", USES_BASE "patches: [{path: 'http://127.0.0.1/p'}]",
      "/p is a remote reference" },
    { "one in a transformer", USES_BASE "transformers: [\"kind: A\\npath: http://127.0.0.1/p\"]",
      "/p is a remote reference" },
    { "a folder of transformers", USES_BASE "transformers: [../base]",
      "may lead to a remote reference" },
    { "a broken transformer", USES_BASE "transformers: [\"a: [\\n\"]", "cannot be read" },
    { "a broken overlay", "resources:\n- ../base\n{{ if }}", "kustomization.yaml cannot be read" },
};

START_TEST(only_harmless_overlays_need_no_build)
{
    write_tree(overlays[_i].kustomization);
    assert_fix(overlays[_i].name, overlays[_i].words);
}
END_TEST

START_TEST(what_lies_between_and_beside_counts)
{
    write_tree("resources: [../.middle, ../remote]\ncomponents: []");
    write_file(".middle/kustomization.yaml", USES_BASE);
    write_file("remote/kustomization.yaml", "resources: ['git@127.0.0.1:a/b']");
    write_kubectl(": >../was-run");
    assert_fix("the note", "git@127.0.0.1:a/b is a remote reference");
    ck_assert_msg(access("../was-run", F_OK) != 0, "a tree with a remote reference was built");
}
END_TEST

#define BUILT(name, spec)                                                                         \
    CONTROLLER("Deployment",                                                                      \
               "name: " name                                                                      \
               ", annotations: {config.kubernetes.io/origin: 'path: ../../$HERE/base/web.yaml'}", \
               spec)
#define PRINTS(objects) "HERE=${PWD##*/}; echo \"" objects "\""

static const struct {
    const char *name;
    const char *script;
    const char *words;
} builds[] = {
    { "the same pin", PRINTS(BUILT("a-web", "") BUILT("a-web-win", ON("windows"))), FIXED },
    { "that pin already", PRINTS(BUILT("web", ON("linux"))), FIXED },
    { "deleted", PRINTS(""), FIXED },
    { "another OS", PRINTS(BUILT("a-web", FOR_WINDOWS)), ANOTHER_OS },
    { "no guess", PRINTS(BUILT("web", "nodeSelector: {pool: a},")), ANOTHER_OS },
    { "used twice", PRINTS(BUILT("a-web", "") BUILT("b-web", ON("windows"))), ANOTHER_OS },
    { "renamed", PRINTS(BUILT("shop", FOR_WINDOWS)), ANOTHER_OS },
    { "renamed after its neighbour",
      PRINTS(BUILT("web-win", FOR_WINDOWS) BUILT("web-win-win", ON("windows"))), ANOTHER_OS },
    { "a failure", "echo 'unknown anchor hunter2' >&2; exit 1",
      "(kubectl kustomize fails on it: run that for the cause)" },
    { "no origins", PRINTS(POD("")), "does not say which file" },
    { "no YAML", PRINTS("a: ["), "what it builds cannot be read" },
};

START_TEST(a_base_is_fixed_only_if_the_overlay_as_built_agrees)
{
    write_tree(NEEDS_BUILD);
    write_kubectl(builds[_i].script);
    assert_fix(builds[_i].name, builds[_i].words);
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
    write_tree(NEEDS_BUILD);
    write_file("base/kustomization.yaml", "resources: [web.yaml]\npatches: []");
    const struct run *run = CHECK_JSON(NULL, ".");
    assert_same("unbuilt", verdicts_of(run), "linux windows: warning os-unpinned; windows:");
    assert_contains("why", run->err, "base: its files are judged without its patches");

    write_kubectl(PRINTS(BUILT("web", ON("linux"))));
    run = CHECK_JSON(NULL, ".");
    assert_same("its own", verdicts_of(run), "linux windows:; windows:");
    assert_contains("the note", run->out, "a patch selects one");

    write_file("base/kustomization.yaml", "resources: [web.yaml]");
    assert_same("an overlay's", verdicts_of(CHECK_JSON(NULL, ".")),
                "linux windows: warning os-unpinned; windows:");
}
END_TEST

START_TEST(a_pipe_in_a_kustomizations_place_is_named)
{
    ck_assert(mkfifo("kustomization.yaml", 0600) == 0);
    const struct run *run = CHECK_JSON(NULL, write_file("a.yaml", BLOCK_POD));
    assert_contains("the notice", run->err, "kustomization.yaml: not read, as it is a named pipe");
    assert_same("the manifest", verdicts_of(run), "windows: error os-not-scheduled");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, only_harmless_overlays_need_no_build, overlays);
    tcase_add_test(tests, what_lies_between_and_beside_counts);
    ADD_ROWS(tests, a_base_is_fixed_only_if_the_overlay_as_built_agrees, builds);
    ADD_ROWS(tests, a_patch_is_known_from_anywhere_in_the_work_tree, namings);
    tcase_add_test(tests, a_selector_from_its_own_kustomization_counts);
    tcase_add_test(tests, a_pipe_in_a_kustomizations_place_is_named);
}
