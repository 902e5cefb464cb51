/* What is rendered, what is not, and what --fix makes of it. The kubectl and helm here run the script
 * .build in the folder that they are given; tests/e2e/test_kustomize.py runs the real ones. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness.h"

#define DEPLOYMENT(name)                                                                  \
    "---\nkind: Deployment\nmetadata:\n  name: " name "\nspec:\n  template:\n    spec:\n" \
    "      containers:\n      - image: app\n"
#define BASE DEPLOYMENT("web") DEPLOYMENT("web-win")
#define USES_BASE "resources: [../base]\n"

#define ORIGIN(file) "annotations: {config.kubernetes.io/origin: 'path: $way/../" file "'}"
#define BUILT(name, spec) CONTROLLER("Deployment", "name: " name ", " ORIGIN("base/web.yaml"), spec)
#define PRINTS(objects) "echo \"" objects "\"\n"
#define ONCE_FIXED(after, before) \
    "if /bin/grep -q nodeSelector $way/../base/web.yaml; then " after "else " before "fi"
#define FOLLOWS_BASE(name) ONCE_FIXED(PRINTS(BUILT(name, ON("linux"))), PRINTS(BUILT(name, "")))

#define GUESS "--default-os=linux"

static void write_program(const char *path, const char *script)
{
    ck_assert(chmod(write_file(path, formatted("#!/bin/sh\n%s\n", script)), 0700) == 0);
}

static void write_overlay(const char *folder, const char *kustomization, const char *script)
{
    write_file(formatted("%s/kustomization.yaml", folder), kustomization);
    write_file(formatted("%s/.build", folder), script);
}

static void write_chart(const char *folder, const char *chart, const char *script)
{
    write_file(formatted("%s/Chart.yaml", folder), chart);
    write_file(formatted("%s/values.yaml", folder), "a: b");
    write_file(formatted("%s/templates/pod.yaml", folder), "{{ a }}");
    write_file(formatted("%s/.build", folder), script);
}

static void write_tree(void)
{
    write_file(".git/config", "");
    write_file("base/web.yaml", BASE);
    write_overlay("base", "resources: [web.yaml]", FOLLOWS_BASE("web"));
    write_program("../bin/kubectl", "IFS='\"' read -r _ way _ <kustomization.yaml; . $way/.build");
    write_program("../bin/helm", ". $3/.build");
    write_file("../tmp/.keep", "");
    setenv("PATH", formatted("%s/../bin", (char *)lasting(getcwd(NULL, 0))), 1);
    setenv("TMPDIR", "../tmp", 1);
}

static bool is_base_edited(void)
{
    ck_assert_msg(unlink("../tmp/.keep") == 0 && rmdir("../tmp") == 0, "a folder was left");
    write_file("../tmp/.keep", "");
    return strcmp(lasting(read_file("base/web.yaml", NULL)), BASE) != 0;
}

/* ---- What is judged -------------------------------------------------------------------------- */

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

/* ---- What is not rendered -------------------------------------------------------------------- */

#define PLUGIN(fields) "transformers: [\"apiVersion: builtin\\n" fields "\"]"
#define SILENCED "annotations: {osfilter/ignore: not-rendered}"

static const struct {
    const char *kustomization;
    int status;
    const char *words;
} hindered[] = {
    { "resources:\n- ../base\n- github.com/a/b", 1, ".yaml:3: error: kustomization top: not" },
    { "Bases: ['git@127.0.0.1:hunter2']", 1, "would have to be downloaded" },
    { "patches: [{path: 'HTTP://127.0.0.1/hunter2'}]", 1, "would have to be downloaded" },
    { "secretGenerator: [files: ['a=https://127.0.0.1']]", 1, "would have to be downloaded" },
    { PLUGIN("path: http://127.0.0.1/p"), 1, "would have to be downloaded" },
    { PLUGIN("kind: HelmChartInflationGenerator"), 1, "--enable-helm top | osfilter check" },
    { "helmCharts: [repo: 'https://127.0.0.1']", 1, "--enable-helm top | osfilter check" },
    { "generators: [../base/web.yaml]", 1, "--enable-exec top | osfilter check" },
    { "transformers: [../base]", 1, "a folder of transformers" },
    { "{resources: ['a:b'], metadata: {" SILENCED "}}", 0, "0 warnings, 1 not rendered" },
    { "transformers: [\"a: [\\n\"]", 2, "cannot be read" },
    { "resources:\n- ../base\n{{ if }}", 2, "cannot be read" },
    { "resources: 7", 2, "cannot be read" },
    { "resources:\n- ../bsae", 2, ".yaml:2: cannot build top, as a resource is missing" },
};

START_TEST(nothing_is_downloaded_and_no_plugin_runs)
{
    write_tree();
    write_overlay("top", hindered[_i].kustomization, ": >$way/was-run");
    const struct run *run = RUN(NULL, "check", "--allow-empty", "top");
    assert_number(run->err, run->status, hindered[_i].status);
    assert_contains(run->err, run->status == 2 ? run->err : run->out, hindered[_i].words);
    ck_assert(!strstr(run->out, "hunter2") && access("top/was-run", F_OK) != 0);
}
END_TEST

#define FAILS(words) "echo '" words " hunter2' >&2; exit 1"

static const struct {
    const char *script;
    int status;
    const char *words;
} failures[] = {
    { FAILS("Error: execution error at (a):"), 1, "helm template -f VALUES 'a b' | osfilter" },
    { FAILS("missing in charts/ directory:"), 1, "helm template --dependency-update 'a b' |" },
    { FAILS("unknown flag: --skip-schema-validation"), 1, "helm 3.16 or later" },
    { FAILS("parse error"), 2, "as rendering fails; for the cause, run: helm template 'a b'\n" },
    { "kill -KILL $$", 2, "rendering fails" },
    { "exec /bin/cat /dev/zero", 2, "the limit of 64 MiB" },
    { PRINTS("a: ["), 2, "<built from a b>:" },
};

START_TEST(a_failure_is_told_by_its_kind_and_never_quoted)
{
    write_tree();
    write_program("../bin/helm", ". \"$3/.build\"");
    write_chart("a b", "name: a", failures[_i].script);
    const struct run *run = RUN(NULL, "check", "a b");
    assert_number(run->err, run->status, failures[_i].status);
    assert_contains(run->err, run->status == 2 ? run->err : run->out, failures[_i].words);
    ck_assert(!strstr(run->out, "hunter2") && !strstr(run->err, "hunter2") && !is_base_edited());
}
END_TEST

START_TEST(a_cycle_is_not_passed_in_silence)
{
    write_tree();
    write_overlay("a", "resources: [../b]", "exit 1");
    write_overlay("b", "resources: [../a]", "exit 1");
    assert_contains("the cycle", RUN(NULL, "check", ".")->err, "cannot build a, as rendering");
}
END_TEST

START_TEST(a_program_in_the_tree_is_never_run)
{
    write_tree();
    const char *here = lasting(getcwd(NULL, 0));
    write_program("bin/kubectl", PRINTS(POD("")));
    ck_assert(unlink("../bin/kubectl") == 0 &&
              symlink(formatted("%s/bin/kubectl", here), "../bin/kubectl") == 0);
    setenv("PATH", formatted(":bin:%s/bin:%s", here, getenv("PATH")), 1);
    for (int i = 0; i < 9; i++)
        write_overlay(formatted("o%d", i), USES_BASE, "");
    const struct run *run = RUN(NULL, "check", "--exclude", "old", "--neutral-label", "it's",
                                "--fail-on", "warning", "--fix", "-otext", "--", ".");
    assert_number(run->err, run->status, 1);
    assert_contains(
        "one finding", run->out,
        "0 workloads checked: 1 error, 0 warnings, 9 not rendered.\n\n"
        "o0/kustomization.yaml:1: error: 9 kustomizations (o0, o1, o2, o3, o4, o5 and 3 "
        "more): not judged, as kubectl is not on the PATH, outside the tree "
        "[not-rendered]\n"
        "  check each, as with: kubectl kustomize o0 | osfilter check --images=false "
        "--neutral-label 'it'\\''s' --fail-on warning -otext -\n");
}
END_TEST

START_TEST(a_render_gets_none_of_our_environment)
{
    write_tree();
    setenv("TOKEN", "hunter2", 1);
    write_chart("chart", "name: a", PRINTS(OBJECT("Pod", "name: a$TOKEN$2", SPEC(""))));
    assert_same("the name", each_workload(CHECK_JSON(NULL, "chart"), "name"),
                "a--skip-schema-validation");
    setenv("TMPDIR", "missing", 1);
    assert_contains("no folder", RUN(NULL, "check", "chart")->err, "a temporary folder cannot");
}
END_TEST

static const struct {
    const char *target;
    int status;
} links[] = {
    { "../base/web.yaml", 0 }, { "../base", 0 }, { "../../tmp/.keep", 1 }, { "../beside", 1 },
    { "../.git/config", 1 },   { "..", 1 },      { "nowhere", 1 },
};

START_TEST(a_chart_with_a_link_out_of_the_work_tree_is_not_rendered)
{
    write_tree();
    write_chart("chart", "name: a", PRINTS(POD("")));
    ck_assert(mkdir("beside", 0700) == 0 && symlink("../../tmp", "beside/out") == 0 &&
              symlink(links[_i].target, "chart/link") == 0);
    const struct run *run = RUN(NULL, "check", "chart");
    assert_number(links[_i].target, run->status, links[_i].status);
    assert_number(run->out, strstr(run->out, "a link leads out") != NULL, links[_i].status);
}
END_TEST

#define HELM_RELEASE(metadata) \
    OBJECT("HelmRelease", metadata, "apiVersion: helm.toolkit.fluxcd.io/v2")

START_TEST(many_helm_releases_are_one_finding)
{
    const char *all = BLOCK_POD HELM_RELEASE("name: quiet, " SILENCED);
    for (int i = 0; i < 67; i++)
        all = formatted("%s" HELM_RELEASE("name: r%d"), all, i);
    const struct run *run = CHECK_JSON(NULL, "--fix", write_file("a.yaml", all));
    assert_number(run->err, run->status, 1);
    json_t *findings = member_at(tree_of(run->out), "findings");
    assert_number("findings", (long long)json_array_size(findings), 1);
    const json_t *places = member_at(json_array_get(findings, 0), "places");
    assert_number("places", (long long)json_array_size(places), 67);
    assert_json("below what was fixed", json_array_get(places, 0),
                "{'file':'a.yaml','line':14,'name':'r0'}");

    run = RUN(NULL, "check", "--ignore=not-rendered", "a.yaml");
    assert_number(run->out, run->status, 0);
    assert_contains("silenced", run->out, "Not checked: 68 HelmRelease");
}
END_TEST

#define DEPLOYER(group, kind, spec) \
    OBJECT(kind, "name: a", "apiVersion: " group "/v1\nspec: {" spec "}")
#define FLUX(spec) DEPLOYER("kustomize.toolkit.fluxcd.io", "Kustomization", spec)
#define ARGO(spec) DEPLOYER("argoproj.io", "Application", spec)
#define ARGO_SET(spec) DEPLOYER("argoproj.io", "ApplicationSet", "template: {spec: {" spec "}}")

static const struct {
    const char *name;
    const char *object;
    bool is_judged;
    const char *args[2]; /* the whole tree by default */
} deployers[] = {
    { "a chart of k3s", DEPLOYER("helm.cattle.io", "HelmChart", ""), false },
    { "Flux's source of that name", DEPLOYER("source.toolkit.fluxcd.io", "HelmChart", ""), true },
    { "a chart", ARGO("source: {chart: a, path: plain}"), false },
    { "a folder", ARGO("source: {path: plain}, sources: []"), true },
    { "an overlay", FLUX("path: ./prod/, patches: []"), true },
    { "a base that is judged only in its overlay", FLUX("path: base"), false },
    { "that base, named", FLUX("path: base"), true, { ".", "base" } },
    { "a chart of the tree", ARGO("source: {path: chart, helm: {releaseName: a}}"), true },
    { "with values", ARGO("source: {path: chart, helm: {valueFiles: [a.yaml]}}"), false },
    { "other images", FLUX("path: prod, images: [name: app]"), false },
    { "a plugin", ARGO("source: {path: plain, plugin: {}}"), false },
    { "a folder that is not here", ARGO("source: {path: gone}"), false },
    { "or not given", ARGO("source: {path: plain}"), false, { "apps", "prod" } },
    { "an overlay that is not given", FLUX("path: prod"), false, { "apps", "plain" } },
    { "a folder that is not staged", FLUX("path: plain"), true, { "--force-exclude", "apps" } },
    { "such an overlay", FLUX("path: prod"), true, { "--force-exclude", "apps" } },
    { "any repository's top", FLUX("path: ./"), false },
    { "a folder outside", FLUX("path: ../bin"), false, { "--force-exclude", "apps" } },
    { "no source", ARGO(""), false },
    { "each source", ARGO("sources: [path: plain, ref: a, path: prod]"), true },
    { "all but one", ARGO("sources: [chart: a, path: prod]"), false },
    { "a set", ARGO_SET("source: {path: plain}"), true },
    { "a generated path", ARGO_SET("source: {path: '{{path}}'}"), false },
    { "wrong types", ARGO_SET("sources: a, source: {path: 7}"), false },
};

START_TEST(what_a_deployer_deploys_is_judged_or_not_rendered)
{
    write_tree();
    write_overlay("prod", USES_BASE, PRINTS(BUILT("web", "")));
    write_chart("chart", "name: a", PRINTS(POD("")));
    write_file("plain/a.yaml", POD(""));
    write_file("apps/a.yaml", deployers[_i].object);
    const char *const *args = deployers[_i].args;
    const struct run *run = RUN(NULL, "check", "--allow-empty", args[0] ? args[0] : ".", args[1]);
    assert_number(deployers[_i].name, run->status, !deployers[_i].is_judged);
    assert_number(run->out, strstr(run->out, "apps/a.yaml:2: error: ") != NULL, run->status);
    ck_assert_msg(!strstr(run->out, "Not checked"), "%s", run->out);
}
END_TEST

START_TEST(what_a_deployer_patches_is_not_fixed)
{
    write_tree();
    write_overlay("prod", USES_BASE, FOLLOWS_BASE("web"));
    write_file("plain/a.yaml", BLOCK_POD);
    write_file("other/a.yaml", BLOCK_POD);
    write_file("z.yaml", FLUX("path: prod, images: [name: app]")
                             ARGO("source: {path: plain, kustomize: {images: [a]}}"));
    assert_contains("the note", RUN(NULL, "check", GUESS, "--fix", ".")->out,
                    "Flux or Argo CD deploys it with patches");
    ck_assert(!is_base_edited());
    assert_same("the plain file", lasting(read_file("plain/a.yaml", NULL)), BLOCK_POD);
    assert_contains("any other", lasting(read_file("other/a.yaml", NULL)), "nodeSelector");
}
END_TEST

START_TEST(sarif_leaves_the_count_in_the_log)
{
    const struct run *run = RUN(BLOCK_POD, "check", "-osarif", "-");
    assert_number(run->err, run->status, 1);
    assert_contains("the count", run->err, "1 workload checked: 1 error, 0 warnings\n");
}
END_TEST

START_TEST(sarif_names_a_file_of_the_repository_or_none)
{
    const char *rendered = "# Source: a/templates/b.yaml\n" BLOCK_POD;
    ck_assert(!strstr(RUN(rendered, "check", "-osarif", "-")->out, "locations"));
    ck_assert(!strstr(RUN(rendered, "check", "-osarif", "/dev/stdin")->out, "locations"));
    write_file("a/templates/b.yaml", "");
    assert_contains("the template", RUN(rendered, "check", "-osarif", "-")->out,
                    "{\"uri\":\"a/templates/b.yaml\"},\"region\":{\"startLine\":1,");
}
END_TEST

/* ---- --fix ----------------------------------------------------------------------------------- */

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
    ADD_ROWS(tests, what_is_named_or_not_included_is_rendered, choices);
    tcase_add_test(tests, a_place_is_the_source_or_else_the_recipe);
    tcase_add_test(tests, what_overlays_share_is_printed_once);
    tcase_add_test(tests, what_is_built_with_a_workload_outweighs_the_rest);
    ADD_ROWS(tests, what_is_not_staged_counts_and_is_not_reported, unstaged);
    ADD_ROWS(tests, nothing_is_downloaded_and_no_plugin_runs, hindered);
    ADD_ROWS(tests, a_failure_is_told_by_its_kind_and_never_quoted, failures);
    tcase_add_test(tests, a_cycle_is_not_passed_in_silence);
    tcase_add_test(tests, a_program_in_the_tree_is_never_run);
    tcase_add_test(tests, a_render_gets_none_of_our_environment);
    ADD_ROWS(tests, a_chart_with_a_link_out_of_the_work_tree_is_not_rendered, links);
    tcase_add_test(tests, many_helm_releases_are_one_finding);
    ADD_ROWS(tests, what_a_deployer_deploys_is_judged_or_not_rendered, deployers);
    tcase_add_test(tests, what_a_deployer_patches_is_not_fixed);
    tcase_add_test(tests, sarif_leaves_the_count_in_the_log);
    tcase_add_test(tests, sarif_names_a_file_of_the_repository_or_none);
    ADD_ROWS(tests, a_base_is_fixed_only_if_each_result_agrees, builds);
    tcase_add_test(tests, an_overlay_that_another_builds_on_must_agree_too);
    ADD_ROWS(tests, so_must_a_base_if_it_builds_by_itself, bases);
    tcase_add_test(tests, a_selector_that_a_patch_replaces_is_still_a_finding);
    ADD_ROWS(tests, a_source_has_the_guards_of_any_file, guards);
    ADD_ROWS(tests, a_patch_is_known_from_anywhere_in_the_work_tree, namings);
    tcase_add_test(tests, a_pipe_in_a_kustomizations_place_is_not_read);
}
