/* What --fix makes of a file that overlays build on. */
#include <sys/stat.h>

#include "tree.h"

#define FIXED "fixed: added"
#define ANOTHER_OS                                                                               \
    "the overlay top uses it, and would not be given the same OS; pin each overlay instead, as " \
    "with: kubectl kustomize base | osfilter pin --images=false --default-os=linux\n"
#define TAKEN_BACK "with the selector, the overlay top fails to build, or changes in more"

static const struct {
    const char *name;
    const char *script;
    const char *words;
} builds[] = {
    { "the same need", FOLLOWS_BASE("a-web"), FIXED },
    { "that pin already", PRINTS(BUILT("web", ON("linux"))), FIXED },
    { "deleted", PRINTS(""), FIXED },
    { "its neighbour differs", PRINTS(BUILT("web-win", FOR_WINDOWS)), FIXED },
    { "another OS", PRINTS(BUILT("a-web", FOR_WINDOWS)), ANOTHER_OS },
    { "no guess", PRINTS(BUILT("web", "nodeSelector: {pool: a},")), ANOTHER_OS },
    { "used twice", PRINTS(BUILT("a-web", "") BUILT("b-web", ON("windows"))), ANOTHER_OS },
    { "renamed", FOLLOWS_BASE("shop"), TAKEN_BACK },
    { "renamed after its neighbour", FOLLOWS_BASE("web-win"), TAKEN_BACK },
    { "the fix breaks it", ONCE_FIXED("exit 1; ", PRINTS("")), TAKEN_BACK },
    { "the fix adds an object", ONCE_FIXED(PRINTS(POD("")), PRINTS("")), TAKEN_BACK },
    { "a failure", "exit 1", "top uses it, and is not rendered, as rendering fails; pin" },
};

START_TEST(a_base_is_fixed_only_if_each_result_agrees)
{
    write_tree();
    write_overlay("top", USES_BASE, builds[_i].script);
    const struct run *run = RUN(NULL, "check", GUESS, "--fail-on", "error", "--fix", "base");
    assert_contains(builds[_i].name, run->out, builds[_i].words);
    assert_contains("only what was asked for", run->out, "1 workload checked");
    assert_number(builds[_i].name, is_base_edited(), strcmp(builds[_i].words, FIXED) == 0);
}
END_TEST

START_TEST(an_overlay_that_another_builds_on_must_agree_too)
{
    write_tree();
    write_overlay("staging", USES_BASE, PRINTS(BUILT("web", FOR_WINDOWS)));
    write_overlay("prod", "resources: [../staging]", FOLLOWS_BASE("web"));
    assert_contains("the note", RUN(NULL, "check", GUESS, "--fix", ".")->out, "staging uses it");
    ck_assert(!is_base_edited());
}
END_TEST

static const struct {
    const char *script;
    const char *words;
} bases[] = {
    { PRINTS(BUILT("web", FOR_WINDOWS)), "base uses it, and would not be given the same OS" },
    { "exit 1", FIXED },
};

START_TEST(so_must_a_base_if_it_builds_by_itself)
{
    write_tree();
    write_file("base/.build", bases[_i].script);
    write_overlay("prod", USES_BASE, FOLLOWS_BASE("web"));
    const struct run *run = RUN(NULL, "check", GUESS, "--fix", ".");
    assert_contains("the note", run->out, bases[_i].words);
    assert_number(run->err, run->status, !is_base_edited());
}
END_TEST

START_TEST(a_selector_that_a_patch_replaces_is_still_a_finding)
{
    write_tree();
    write_overlay("a", USES_BASE, FOLLOWS_BASE("web"));
    write_overlay("b", USES_BASE, PRINTS(BUILT("web", "")));
    const struct run *run = CHECK_JSON(NULL, GUESS, "--fix", ".");
    assert_same("verdicts", verdicts_of(run), "linux:; linux windows: error os-unpinned");
    assert_contains("the note", run->out, "but a patch replaces that");
}
END_TEST

static const struct {
    const char *base;
    const char *path;
    const char *words;
} guards[] = {
    { BASE, "top", "not among the paths that were given" },
    { "{\"kind\": \"Deployment\"}", ".", "it is JSON" },
    { OBJECT("Deployment", "name: web", ""), ".", "not whole until an overlay has patched it" },
    { CONTROLLER("Deployment", "name: web", ON("linux")), ".", "which a patch takes away" },
    { CONTROLLER("Deployment", "name: web", "NodeSelector: {},"), ".", "mis-cased" },
    { DEPLOYMENT("x") DEPLOYMENT("z"), ".", "not known which object" },
    { DEPLOYMENT("web") "---\na: [", ".", "part of it cannot be read" },
};

START_TEST(a_source_has_the_guards_of_any_file)
{
    write_tree();
    write_file("base/web.yaml", guards[_i].base);
    write_overlay("top", USES_BASE, PRINTS(BUILT("web", "")));
    assert_contains("the note", RUN(NULL, "check", GUESS, "--fix", guards[_i].path)->out,
                    guards[_i].words);
    assert_same("the base", lasting(read_file("base/web.yaml", NULL)), guards[_i].base);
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

START_TEST(a_pipe_in_a_kustomizations_place_is_not_read)
{
    ck_assert(mkfifo("kustomization.yaml", 0600) == 0 && mkfifo("Chart.yaml", 0600) == 0);
    const struct run *run = CHECK_JSON(NULL, "--fix", write_file("a.yaml", BLOCK_POD));
    assert_contains("the note", run->out, "a kustomization that cannot be read");
    assert_same("the manifest", verdicts_of(run), "windows: error os-not-scheduled");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_base_is_fixed_only_if_each_result_agrees, builds);
    tcase_add_test(tests, an_overlay_that_another_builds_on_must_agree_too);
    ADD_ROWS(tests, so_must_a_base_if_it_builds_by_itself, bases);
    tcase_add_test(tests, a_selector_that_a_patch_replaces_is_still_a_finding);
    ADD_ROWS(tests, a_source_has_the_guards_of_any_file, guards);
    ADD_ROWS(tests, a_patch_is_known_from_anywhere_in_the_work_tree, namings);
    tcase_add_test(tests, a_pipe_in_a_kustomizations_place_is_not_read);
}
