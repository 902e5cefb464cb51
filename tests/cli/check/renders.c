/* What is rendered, and where its findings are placed. */
#include <stdlib.h>
#include <unistd.h>

#include "tree.h"

static const struct {
    const char *args[3];
    const char *built_from;
} choices[] = {
    { { "." }, "dev prod chart" },
    { { "base" }, "base" },
    { { "prod" }, "prod" },
    { { "prod/kustomization.yaml", "base/web.yaml" }, "prod" },
    { { "base", "prod" }, "base prod" },
    { { "--exclude=dev", "--exclude=chart", "." }, "prod" },
    { { "chart" }, "chart" },
    { { "chart/charts/sub" }, "chart/charts/sub" },
    { { "--force-exclude", "base/web.yaml" }, "dev prod" },
    { { "--force-exclude", "base/kustomization.yaml" }, "dev prod" },
    { { "--force-exclude", ".osfilter.yaml" }, "dev prod chart" },
    { { "--force-exclude", "prod/patch.yaml" }, "prod" },
    { { "--force-exclude", "chart/charts/sub/values.yaml" }, "chart" },
    { { "--force-exclude", "--allow-empty", "library/Chart.yaml" }, "" },
};

START_TEST(what_is_named_or_not_included_is_rendered)
{
    write_tree();
    write_overlay(".middle", USES_BASE, "exit 1");
    write_file("dev/Kustomization", "resources: [../.middle]");
    write_file("dev/.build", PRINTS(BUILT("web", "")));
    write_overlay("prod", USES_BASE "patches: [path: patch.yaml]", PRINTS(BUILT("web", "")));
    write_file("prod/patch.yaml", BLOCK_POD);
    write_overlay("component", "kind: Component", "exit 1");
    write_chart("chart", "name: a", PRINTS(POD("")));
    write_chart("chart/charts/sub", "name: a", PRINTS(POD("")));
    write_chart("library", "type: library", "exit 1");
    write_file(".osfilter.yaml", "");
    const char *const *args = choices[_i].args;
    const struct run *run = CHECK_JSON(NULL, args[0], args[1], args[2]);
    assert_number(run->err, run->status, 0);
    assert_same(args[0], each_workload(run, "built_from"), choices[_i].built_from);
}
END_TEST

START_TEST(a_place_is_the_source_or_else_the_recipe)
{
    write_tree();
    write_overlay("prod", USES_BASE,
                  PRINTS(BUILT("a-web-win", "") BUILT("other", "") POD("")
                             POD_WITH(ORIGIN(".git/config"), "")));
    write_chart("chart", "name: a",
                PRINTS("# Source: a/templates/pod.yaml\n" BLOCK_POD
                       "---\n# Source: a/charts/b/templates/c.yaml\n" BLOCK_POD));
    const struct run *run = CHECK_JSON(NULL, ".");
    assert_same("files", each_workload(run, "file"),
                "base/web.yaml base/web.yaml chart/Chart.yaml chart/templates/pod.yaml "
                "prod/kustomization.yaml prod/kustomization.yaml");
    assert_same("lines", each_workload(run, "line"), "1 11 1 1 1 1");
    assert_contains("the values", run->err, "Rendered with default values");

    ck_assert(chdir("prod") == 0);
    setenv("TMPDIR", "../../tmp", 1);
    assert_contains("from within", RUN(NULL, "check", ".")->out,
                    "\n../base/web.yaml:11: warning: Deployment a-web-win (built from .): ");
    assert_contains("the advice", RUN(NULL, "check", ".")->out, "patch of ., if other overlays");
    assert_contains("for a chart", RUN(NULL, "check", "../chart")->out, "in the chart's values");
}
END_TEST

START_TEST(what_overlays_share_is_printed_once)
{
    write_tree();
    write_overlay("a", USES_BASE, PRINTS(BUILT("a-web, namespace: a", FOR_WINDOWS)));
    write_overlay("b", USES_BASE, PRINTS(BUILT("b-web, namespace: b", FOR_WINDOWS)));
    write_overlay("c", USES_BASE, PRINTS(BUILT("web", ON("linux"))));
    const struct run *run = RUN(NULL, "check", ".");
    assert_contains("the text", run->out,
                    "3 workloads checked: 1 error, 0 warnings.\n\n"
                    "base/web.yaml:2: error: Deployment web (built from a and b): ");
    assert_contains("the advice", run->out, "\n  put that in a patch of a and b, as other");
    const json_t *sarif = tree_of(RUN(NULL, "check", "-osarif", ".")->out);
    const json_t *results =
        json_object_get(json_array_get(json_object_get(sarif, "runs"), 0), "results");
    assert_number("SARIF", (long long)json_array_size(results), 1);
    assert_same("JSON", each_workload(CHECK_JSON(NULL, "."), "name"), "a-web b-web web");
}
END_TEST

#define CLASS(os) \
    OBJECT("RuntimeClass", "name: c", "scheduling: {nodeSelector: {kubernetes.io/os: " os "}}")
#define WINDOWS_NAMESPACE                                                          \
    OBJECT("Namespace",                                                            \
           "name: n1, annotations: {openshift.io/node-selector: kubernetes.io/os=" \
           "windows}",                                                             \
           "")

START_TEST(what_is_built_with_a_workload_outweighs_the_rest)
{
    write_tree();
    write_overlay("a", USES_BASE, PRINTS(BUILT("web", "runtimeClassName: c,") CLASS("linux")));
    write_overlay("b", USES_BASE, PRINTS(BUILT("web", "runtimeClassName: c,") CLASS("windows")));
    write_overlay("c", USES_BASE, PRINTS(BUILT("web", "") WINDOWS_NAMESPACE));
    write_overlay("d", USES_BASE,
                  PRINTS(BUILT("web, namespace: n1", "") OBJECT("Namespace", "name: n1", "")));
    assert_same("verdicts", verdicts_of(CHECK_JSON(NULL, GUESS, ".")),
                "linux:; windows:; linux windows: warning os-unpinned; "
                "linux windows: error os-unpinned");
}
END_TEST

static const struct {
    const char *path, *text;
} unstaged[] = {
    { "far/namespace.yaml", WINDOWS_NAMESPACE POD(FOR_WINDOWS) },
    { "far/.build", PRINTS(WINDOWS_NAMESPACE POD(FOR_WINDOWS)) },
    { "failing/a.yaml", WINDOWS_NAMESPACE },
};

START_TEST(what_is_not_staged_counts_and_is_not_reported)
{
    static const char pod[] = "kind: Pod\nmetadata: {namespace: n1}\nspec:\n  containers:\n"
                              "  - image: app\n";

    write_tree();
    write_file("broken.yaml", "kind: Namespace\na: [");
    ck_assert(symlink("gone", "gone.yaml") == 0);
    write_overlay("failing", "resources: [a.yaml]", "exit 1");
    write_overlay("far", "", "");
    write_file(unstaged[_i].path, unstaged[_i].text);
    const struct run *run =
        CHECK_JSON(NULL, GUESS, "--fix", "--force-exclude", write_file("app/pod.yaml", pod));
    assert_number(run->err, run->status, 0);
    assert_same("files", each_workload(run, "file"), "app/pod.yaml");
    assert_same("the pod", lasting(read_file("app/pod.yaml", NULL)), pod);
    ck_assert(!is_base_edited());
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, what_is_named_or_not_included_is_rendered, choices);
    tcase_add_test(tests, a_place_is_the_source_or_else_the_recipe);
    tcase_add_test(tests, what_overlays_share_is_printed_once);
    tcase_add_test(tests, what_is_built_with_a_workload_outweighs_the_rest);
    ADD_ROWS(tests, what_is_not_staged_counts_and_is_not_reported, unstaged);
}
