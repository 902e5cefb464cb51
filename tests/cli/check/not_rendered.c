/* What is not rendered, and what a render may not reach. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tree.h"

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
#define SET_OF_PLAIN(more) \
    DEPLOYER("argoproj.io", "ApplicationSet", "template: {spec: {source: {path: plain}}}, " more)
#define GENERATES(source) "generators: [list: {template: {spec: {source: {" source "}}}}]"

static const struct {
    const char *name;
    const char *object;
    bool is_judged;
    const char *args[2]; /* the whole tree by default */
} deployers[] = {
    { "a chart of k3s", DEPLOYER("helm.cattle.io", "HelmChart", ""), false },
    { "Flux's source of that name", DEPLOYER("source.toolkit.fluxcd.io", "HelmChart", ""), true },
    { "a chart", ARGO("source: {chart: a, path: plain}"), false },
    { "one with a template in its values",
      ARGO("source: {chart: a, helm: {valuesObject: {a: {spec: {containers: [image: a]}}}}}"),
      false },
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
    { "a patch of its source", SET_OF_PLAIN("templatePatch: 'spec: {source: {}}'"), false },
    { "or of its labels", SET_OF_PLAIN("templatePatch: 'metadata: {}'"), true },
    { "a generator's source", SET_OF_PLAIN(GENERATES("path: gone")), false },
    { "a folder that an overlay takes from", FLUX("path: loose"), false },
    { "wrong types", ARGO_SET("sources: a, source: {path: 7}"), false },
};

START_TEST(what_a_deployer_deploys_is_judged_or_not_rendered)
{
    write_tree();
    write_file("loose/a.yaml", POD(""));
    write_overlay("prod", "resources: [../base, ../loose/a.yaml]", PRINTS(BUILT("web", "")));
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

#define OTHER_IMAGES "kustomize: {images: [a]}"
#define PATCHES_PROD FLUX("path: prod, images: [name: app]")
#define SET_AT(path, settings) ARGO_SET("source: {path: '" path "', " settings "}")

static const struct {
    const char *name;
    const char *file;
    const char *content;
    bool is_guarded;
    const char *args[2];
} patchers[] = {
    { "it is not given", "flux/a.yaml", PATCHES_PROD, true, { "base", "prod" } },
    { "or not staged", "a.yaml", PATCHES_PROD, true, { "--force-exclude", "base/web.yaml" } },
    { "or excluded", "flux/a.yaml", PATCHES_PROD, true, { "--exclude=flux", "." } },
    { "or hidden", ".flux/a.yaml", PATCHES_PROD, true, { "." } },
    { "before a fault", ".flux/a.yaml", PATCHES_PROD "---\n[", true, { "." } },
    { "a folder of overlays", "a.yaml", FLUX("path: all, images: [name: a]"), true, { "." } },
    { "any path", "a.yaml", SET_AT("{{path}}", OTHER_IMAGES), true, { "." } },
    { "any below an overlay's parent",
      "a.yaml",
      SET_AT("all/x{{e}}", OTHER_IMAGES),
      true,
      { "." } },
    { "any below another", "a.yaml", SET_AT("other/{{e}}", OTHER_IMAGES), false, { "." } },
    { "any chart", "a.yaml", SET_AT("{{path}}", "helm: {values: a}"), false, { "." } },
    { "a variable", "a.yaml", FLUX("path: '${E}', images: [name: a]"), true, { "." } },
    { "the top", "a.yaml", FLUX("images: [name: a]"), true, { "." } },
    { "a component", "a.yaml", FLUX("path: other, components: [../base]"), true, { "." } },
    { "a patch of another",
      "a.yaml",
      FLUX("path: other, patches: [patch: /spec/images]"),
      true,
      { "." } },
    { "or of a pod", "a.yaml", FLUX("path: other, patches: [patch: /0/image]"), false, { "." } },
    { "a generator", "a.yaml", SET_OF_PLAIN(GENERATES(OTHER_IMAGES)), true, { "." } },
    { "an override", "prod/.argocd-source.yaml", OTHER_IMAGES, true, { "." } },
    { "one application's", "all/a/.argocd-source-a.yaml", OTHER_IMAGES, true, { "base", "prod" } },
    { "one of no image", "prod/.argocd-source.yaml", "kustomize: {namePrefix: a}", false, { "." } },
    { "no patch", "flux/a.yaml", FLUX("path: prod"), false, { "base", "prod" } },
};

START_TEST(what_patches_a_base_counts_wherever_it_is)
{
    write_tree();
    write_overlay("prod", USES_BASE, FOLLOWS_BASE("web"));
    write_overlay("all/a", "resources: [../../base]", FOLLOWS_BASE("web"));
    write_file("other/a/README", "");
    write_file(patchers[_i].file, patchers[_i].content);
    const char *const *args = patchers[_i].args;
    const struct run *run = RUN(NULL, "check", GUESS, "--fix", args[0], args[1]);
    assert_number(patchers[_i].name, is_base_edited(), !patchers[_i].is_guarded);
    assert_number(run->out, strstr(run->out, "deploys it with patches") != NULL,
                  patchers[_i].is_guarded);
}
END_TEST

START_TEST(so_does_one_that_a_chart_or_an_overlay_makes)
{
    write_tree();
    write_overlay("prod", USES_BASE, FOLLOWS_BASE("web"));
    if (_i % 2 == 0) {
        write_chart("apps", "name: a", PRINTS(PATCHES_PROD));
        write_file("apps/templates/a.yaml", "{{ if }}\n" FLUX("path: prod"));
    } else {
        write_overlay("apps", "resources: [a.yaml]", PRINTS(PATCHES_PROD));
        write_file("apps/a.yaml", FLUX("path: prod"));
    }
    const struct run *run =
        RUN(NULL, "check", GUESS, "--fix", _i < 2 ? "--force-exclude" : "prod", "base");
    assert_contains("the note", run->out, "deploys it with patches");
    ck_assert(!is_base_edited());
}
END_TEST

START_TEST(an_image_that_argo_cd_overrides_is_not_passed)
{
    write_tree();
    write_overlay("prod", USES_BASE, PRINTS(BUILT("web", "")));
    write_file("prod/.argocd-source-web.yaml", OTHER_IMAGES);
    const struct run *run = RUN(NULL, "check", ".");
    assert_number(run->err, run->status, 1);
    assert_contains("the finding", run->out,
                    "prod/.argocd-source-web.yaml:1: error: Argo CD application prod: not judged");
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

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, nothing_is_downloaded_and_no_plugin_runs, hindered);
    ADD_ROWS(tests, a_failure_is_told_by_its_kind_and_never_quoted, failures);
    tcase_add_test(tests, a_cycle_is_not_passed_in_silence);
    tcase_add_test(tests, a_program_in_the_tree_is_never_run);
    tcase_add_test(tests, a_render_gets_none_of_our_environment);
    ADD_ROWS(tests, a_chart_with_a_link_out_of_the_work_tree_is_not_rendered, links);
    tcase_add_test(tests, many_helm_releases_are_one_finding);
    ADD_ROWS(tests, what_a_deployer_deploys_is_judged_or_not_rendered, deployers);
    tcase_add_test(tests, what_a_deployer_patches_is_not_fixed);
    ADD_ROWS(tests, what_patches_a_base_counts_wherever_it_is, patchers);
    tcase_add_loop_test(tests, so_does_one_that_a_chart_or_an_overlay_makes, 0, 4);
    tcase_add_test(tests, an_image_that_argo_cd_overrides_is_not_passed);
    tcase_add_test(tests, sarif_leaves_the_count_in_the_log);
    tcase_add_test(tests, sarif_names_a_file_of_the_repository_or_none);
}
