/* A real repository gives no false finding. */
#include <sys/stat.h>
#include <unistd.h>

#include "harness.h"

/* Its recipes are left out, so nothing is rendered. */
static void write_repository(void)
{
    write_file(".osfilter.yaml", "exclude: [Chart.yaml, kustomization.yaml]");
    write_file("app.yaml", POD(ON("linux")));
    write_file("chart/Chart.yaml", "name: chart\n");
    write_file("chart/values.yaml", SPEC(FOR_WINDOWS));
    write_file("chart/templates/pod.yaml", BLOCK_POD);
    write_file("chart/templates/tests/job.yaml", "kind: {{ .Values.kind }}\n");
    write_file("overlay/kustomization.yaml", "patches:\n- path: more/a.yaml\n- patch: inline\n"
                                             "patchesStrategicMerge:\n- ../common/b.yml\n");
    write_file("overlay/more/a.yaml", BLOCK_POD);
    write_file("common/b.yml", BLOCK_POD);
    write_file("fragment.yaml", OBJECT("Pod", "", "spec: {containers: [{name: a}]}")
                                    OBJECT("Deployment", "", "spec: {replicas: 2}"));
    write_file("tsconfig.json", "{ // options\n}\n");
    write_file("README.md", BLOCK_POD);
    write_file(".cache/pod.yaml", BLOCK_POD);
    write_file("node_modules/a/pod.yaml", BLOCK_POD);
}

START_TEST(what_is_no_manifest_is_passed_over_and_counted)
{
    write_repository();
    const struct run *run = CHECK_JSON(NULL, ".");
    assert_number(run->err, run->status, 0);
    assert_same("files", each_workload(run, "file"), "app.yaml");
    assert_json("skipped", member_at(tree_of(run->out), "skipped"),
                "{'other_objects':0,'owned':0,'helm_templates':2,'patches':4,'excluded':2,"
                "'unvisited':2,'other_files':1,'unreadable':0}");
    run = RUN(NULL, "check", ".");
    assert_contains("advice", run->out, "give the chart's folder");
    assert_contains("advice", run->out, "only with its kustomization");
}
END_TEST

START_TEST(what_lies_above_the_folder_counts)
{
    write_repository();
    const struct run *run = CHECK_JSON(NULL, "overlay/more", "chart/templates");
    assert_same("files", each_workload(run, "file"), "");
    assert_number(run->err, run->status, 2);
}
END_TEST

static const char *const unfinished[] = { "chart/templates/pod.yaml", "overlay/more/a.yaml" };

START_TEST(a_named_template_or_patch_is_checked_but_never_fixed)
{
    write_repository();
    const char *path = unfinished[_i];
    const struct run *run = CHECK_JSON(NULL, "--fix", path);
    assert_number(path, run->status, 1);
    assert_contains(path, run->out, "cannot fix");
    assert_number(path, RUN(NULL, "check", "--fix", ".")->status, 0);
    assert_same(path, lasting(read_file(path, NULL)), BLOCK_POD);
}
END_TEST

START_TEST(nothing_under_a_broken_kustomization_is_fixed)
{
    write_file("kustomization.yaml", "patches: [\n");
    assert_contains("the note", RUN(NULL, "check", "--fix", write_file("a.yaml", BLOCK_POD))->out,
                    "may be a patch");
    assert_same("a.yaml", lasting(read_file("a.yaml", NULL)), BLOCK_POD);
}
END_TEST

START_TEST(the_hook_passes_over_what_a_walk_would)
{
    write_repository();
    assert_contains("the hook", lasting(read_file(SOURCE_DIR "/.pre-commit-hooks.yaml", NULL)),
                    "entry: osfilter check --allow-empty --force-exclude\n");
    const struct run *run =
        RUN(NULL, "check", "--allow-empty", "--force-exclude", "chart/templates/tests/job.yaml",
            "chart/values.yaml", "overlay/more/a.yaml", "tsconfig.json");
    assert_number(run->err, run->status, 0);
}
END_TEST

START_TEST(only_a_chart_has_templates)
{
    write_file("templates/pod.yaml", BLOCK_POD);
    assert_same("files", each_workload(CHECK_JSON(NULL, "."), "file"), "templates/pod.yaml");
}
END_TEST

static const struct {
    const char *glob;
    const char *files;
} globs[] = {
    { "old", "a/b.yaml c.JSON" },        { "./a/old/", "a/b.yaml c.JSON" },
    { "**/old/**", "a/b.yaml c.JSON" },  { "*.yaml", "c.JSON" },
    { "b.yaml", "a/old/d.yaml c.JSON" }, { "ld", "a/b.yaml a/old/d.yaml c.JSON" },
};

START_TEST(a_glob_leaves_out_what_it_matches)
{
    write_file("a/b.yaml", BLOCK_POD);
    write_file("a/old/d.yaml", BLOCK_POD);
    write_file("c.JSON", BLOCK_POD);
    const char *glob = globs[_i].glob;
    assert_same(glob, each_workload(CHECK_JSON(NULL, "--exclude", glob, "."), "file"),
                globs[_i].files);
    const struct run *run =
        CHECK_JSON(NULL, "--exclude", glob, "a/b.yaml", "a/old/d.yaml", "c.JSON");
    assert_same(glob, each_workload(run, "file"), globs[_i].files);
}
END_TEST

START_TEST(a_glob_does_not_match_above_the_folder)
{
    write_file("tests/repo/a.yaml", BLOCK_POD);
    write_file("tests/repo/testdata/b.yaml", BLOCK_POD);
    assert_same("files", each_workload(CHECK_JSON(NULL, "--exclude=test*", "tests/repo/"), "file"),
                "tests/repo/a.yaml");
}
END_TEST

START_TEST(links_and_pipes_do_no_harm)
{
    write_file(".deploy/a.yaml", BLOCK_POD);
    ck_assert(symlink(".", ".deploy/loop") == 0 && symlink("a.yaml", ".deploy/b.yaml") == 0 &&
              symlink("gone", ".deploy/.#a.yaml") == 0 && mkfifo(".deploy/pipe.yaml", 0600) == 0);
    const struct run *run = CHECK_JSON(NULL, ".deploy/", ".deploy/a.yaml");
    assert_same("complaints", run->err, "");
    assert_same("each file once", each_workload(run, "file"), ".deploy/a.yaml");
}
END_TEST

START_TEST(a_broken_manifest_in_a_folder_is_a_fault)
{
    write_file("a.json", "{\"kind\": \"Pod\",");
    write_file("b.yaml", "a: [\n");
    ck_assert(symlink("gone", "c.yaml") == 0);
    const struct run *run = CHECK_JSON(NULL, "--allow-empty", ".");
    assert_number(run->err, run->status, 2);
    assert_number(run->err, skipped(run, "unreadable"), 3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, what_is_no_manifest_is_passed_over_and_counted);
    tcase_add_test(tests, what_lies_above_the_folder_counts);
    ADD_ROWS(tests, a_named_template_or_patch_is_checked_but_never_fixed, unfinished);
    tcase_add_test(tests, nothing_under_a_broken_kustomization_is_fixed);
    tcase_add_test(tests, the_hook_passes_over_what_a_walk_would);
    tcase_add_test(tests, only_a_chart_has_templates);
    ADD_ROWS(tests, a_glob_leaves_out_what_it_matches, globs);
    tcase_add_test(tests, a_glob_does_not_match_above_the_folder);
    tcase_add_test(tests, links_and_pipes_do_no_harm);
    tcase_add_test(tests, a_broken_manifest_in_a_folder_is_a_fault);
}
