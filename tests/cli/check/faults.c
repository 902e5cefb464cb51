/* The manifests in tests/data/faults, each one example of a kind that is easy to get wrong. */
#include "harness.h"

#define GUESS "--default-os=linux"
#define UNPINNED "linux windows: warning os-unpinned"
#define GUESSED "linux windows: error os-unpinned"

static const struct fault_file {
    const char *file;
    const char *flag;
    const char *verdicts; /* after --fix */
    const char *words;
    const char *added; /* by --fix; NULL if the file must stay as it is */
} faults[] = {
    { "virtual-windows", NULL, "windows:", "meant for a virtual node" },
    { "dotnet-framework", GUESS, UNPINNED, "dotnet/framework\\\" in it hints at windows" },
    { "taint-steered", GUESS, UNPINNED, "\"win\\\" in it hints at windows" },
    { "runtimeclass-daemonset", NULL, "windows:", "fixed: added kubernetes.io/os: windows",
      "    spec:\n      nodeSelector:\n        kubernetes.io/os: windows\n" },
    { "runtimeclass-pool", GUESS, UNPINNED, "a DaemonSet owns it" },
    { "capital-linux", NULL, ": error os-conflict",
      "asks for \\\"Linux\\\", and nodes say linux or windows, in lower case" },

    { "namespace-selector", GUESS, UNPINNED,
      "its Namespace legacy has the annotation scheduler.alpha.kubernetes.io/node-selector" },
    { "affinity-value", NULL, ": warning unknown-label-value", "write arm" },
    { "preferred-placeholder", NULL, "windows:", "fixed: added",
      "    spec:\n      nodeSelector:\n        kubernetes.io/os: windows\n" },

    { "sops", GUESS, GUESSED, "encrypted with sops" },
    { "ytt", GUESS, GUESSED, "a template's directives" },
    { "knative", GUESS, GUESSED, "it is a custom resource" },
    { "empty-selector", GUESS, "linux:", "fixed: added",
      "nodeSelector: {kubernetes.io/os: linux}\n" },
    { "duplicate-selector", GUESS, UNPINNED,
      "nodeSelector is written twice: the one near line 20 overrides the one near line 15" },
    { "line-separator", GUESS, "linux:", "fixed: added",
      "\nspec:\n  nodeSelector:\n    kubernetes.io/os: linux\n  containers:" },
    { "custom-resources", GUESS, "linux:; windows: error os-not-scheduled; " GUESSED "; " GUESSED,
      "\"other_kinds\":{\"Prometheus\": 1, \"Workflow\": 1, \"HelmRelease\": 1}",
      "kubernetes.io/os: linux\n" },
    { "operator-bundle", GUESS, GUESSED,
      "\"path\":\"spec.install.spec.deployments[0].spec.template\"" },
    { "operator-cr", GUESS, "linux:", "\"other_kinds\":{\"Prometheus\": 1}" },
    { "values-no-node-has", NULL, ": warning unknown-label-value; : warning unknown-label-value",
      "\\\"ltsc2022\\\", which no node has: write 10.0.20348" },
    { "windows-image-linux-selector", NULL, "linux:", "is a Windows image" },
    { "ltsc2019-no-build", NULL, "windows:", "add 'node.kubernetes.io/windows-build: 10.0.17763'" },
};

static const char *manifest(const char *name)
{
    return lasting(read_file(formatted(DATA_DIR "/faults/%s.yaml", name), NULL));
}

START_TEST(each_is_judged_rightly_and_fixed_only_where_that_is_safe)
{
    const struct fault_file *fault = &faults[_i];
    const char *before = manifest(fault->file);
    const struct run *run = CHECK_JSON(NULL, "--fix", write_file("a.yaml", before), fault->flag);
    assert_same(fault->file, verdicts_of(run), fault->verdicts);
    assert_contains(fault->file, run->out, fault->words);
    const char *after = lasting(read_file("a.yaml", NULL));
    if (fault->added)
        assert_contains(fault->file, after, fault->added);
    else
        assert_same(fault->file, after, before);
}
END_TEST

START_TEST(a_daemon_set_needs_more_than_its_runtime_class)
{
    const struct run *run = CHECK_JSON(manifest("runtimeclass-daemonset"), "-");
    assert_same("the finding", verdicts_of(run), "windows: error os-not-scheduled");
    assert_contains("the cause", run->out, "a DaemonSet needs the selector in its own template");
}
END_TEST

START_TEST(a_virtual_node_is_not_asked_for_a_build)
{
    const struct run *run = CHECK_JSON(manifest("virtual-windows"), "-");
    assert_contains("the note", run->out, "\"notes\":[\"it gets no OS selector");
}
END_TEST

START_TEST(a_line_end_that_editors_do_not_count_is_named)
{
    const struct run *run =
        RUN(NULL, "check", "--fix", GUESS, write_file("a.yaml", manifest("line-separator")));
    assert_contains("the notice", run->err, "U+2028");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, each_is_judged_rightly_and_fixed_only_where_that_is_safe, faults);
    tcase_add_test(tests, a_daemon_set_needs_more_than_its_runtime_class);
    tcase_add_test(tests, a_virtual_node_is_not_asked_for_a_build);
    tcase_add_test(tests, a_line_end_that_editors_do_not_count_is_named);
}
