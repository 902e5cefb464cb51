"""`check --fix` and `pin` on trees that the real kubectl kustomize builds."""

import json
import re
import shutil

import pytest
from rig.objects import ARCH_LABEL
from rig.registry import Registry
from rig.tools import ROOT, as_kubectl_reads, output, run

FAULTS = ROOT / "tests/data/faults"
LINUX = {"kubernetes.io/os": "linux"}
GUESSING = "--images=false", "--default-os=linux"


def fix(folder):
    return run("osfilter", "check", *GUESSING, "--fix", folder).stdout


def selector(manifests):
    (workload,) = as_kubectl_reads(manifests)
    return workload["spec"]["template"]["spec"].get("nodeSelector")


def operation(path, value):
    patch = f"- {{op: add, path: /spec/{path}, value: {value}}}"
    return f"patches:\n- target: {{kind: Deployment}}\n  patch: |\n    {patch}\n"


@pytest.fixture
def tree(tmp_path):
    return shutil.copytree(FAULTS / "kustomize-prefix", tmp_path / "a tree")


@pytest.mark.parametrize("name", ["kustomize-images", "kustomize-prefix"])
@pytest.mark.parametrize("given", [".", "base", "base/web.yaml"])
def test_the_base_of_a_windows_overlay_is_left_alone(tmp_path, name, given):
    tree = shutil.copytree(FAULTS / name, tmp_path / name)
    assert "as built would not be given the same OS" in fix(tree / given)
    assert (tree / "base/web.yaml").read_text() == (FAULTS / name / "base/web.yaml").read_text()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (operation("replicas", 3) + "nameSuffix: -a\n", "fixed: added"),
        ("images: [{name: nginx, newName: mirror/nginx}]", "fixed: added"),
        ("images: [{name: nginx, newTag: windowsservercore-ltsc2022}]", "the same OS"),
        ("commonLabels: {kubernetes.io/os: windows}", "the same OS"),
        ("components: [../windows]", "the same OS"),
        ("patches: [{path: missing.yaml}]", "kubectl kustomize fails on it"),
    ],
)
def test_an_overlay_is_judged_as_it_is_built(tree, fields, words):
    (tree / "win/kustomization.yaml").write_text(f"resources: [../base]\n{fields}")
    (tree / "windows").mkdir()
    (tree / "windows/kustomization.yaml").write_text(
        "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
        + operation("template/spec/os", "{name: windows}")
    )
    files = sorted(tree.rglob("*"))
    assert words in fix(tree)
    assert sorted(tree.rglob("*")) == files
    built = output("kubectl", "kustomize", tree / "base")
    assert selector(built) == (LINUX if words == "fixed: added" else None)


def test_a_selector_from_its_own_kustomization_is_no_finding(tree):
    patch = operation("template/spec/nodeSelector", "{kubernetes.io/os: linux}")
    (tree / "base/kustomization.yaml").write_text(f"resources: [web.yaml]\n{patch}")
    assert "a patch selects one" in output("osfilter", "check", *GUESSING, tree)


def test_pin_gives_each_overlay_its_own_answer(tree):
    def pinned(folder):
        built = output("kubectl", "kustomize", tree / folder)
        return selector(output("osfilter", "pin", *GUESSING, stdin=built))

    assert pinned("base") == LINUX
    assert pinned("win") == {"agentpool": "win1"}


@pytest.fixture(scope="module")
def registry():
    with Registry() as running:
        running.put_index("app", "1", "linux/amd64")
        running.put_index("app", "2", "linux/amd64")
        running.put_index("app", "both", "linux/amd64", "linux/arm64")
        yield running


@pytest.fixture
def check(tree, registry, tmp_path):
    """On a base with an amd64 image."""
    base = tree / "base/web.yaml"
    base.write_text(re.sub(r"image: .*", f"image: {registry.host}/app:1", base.read_text()))
    flags = "--require-images=false", f"--registry-ca={registry.ca}"
    homes = {"XDG_CACHE_HOME": str(tmp_path), "DOCKER_CONFIG": str(tmp_path)}
    return lambda *more: run("osfilter", "check", *flags, *more, tree, **homes)


@pytest.mark.parametrize(
    ("tag", "written"), [("2", {ARCH_LABEL: "amd64"}), ("both", None), ("unread", None)]
)
def test_a_base_gets_an_architecture_only_if_each_overlay_needs_it(
    tree, registry, check, tag, written
):
    (tree / "win/kustomization.yaml").write_text(
        f"resources: [../base]\nimages: [{{name: '{registry.host}/app', newTag: '{tag}'}}]"
    )
    said = check("--platforms=linux/amd64,linux/arm64", "--fix").stdout
    assert selector(output("kubectl", "kustomize", tree / "base")) == written
    assert ("would not be given the same architecture" in said) == (written is None)


@pytest.mark.parametrize(("labels", "status"), [(LINUX, 1), (LINUX | {ARCH_LABEL: "amd64"}, 0)])
def test_a_patch_answers_a_finding_only_if_what_is_built_has_none(tree, check, labels, status):
    patch = operation("template/spec/nodeSelector", json.dumps(labels))
    (tree / "base/kustomization.yaml").write_text(f"resources: [web.yaml]\n{patch}")
    assert check("--platforms=linux/amd64,linux/arm64").returncode == status


def test_an_overlay_may_move_a_base_to_a_namespace_that_selects_nodes(tree):
    (namespace, _) = (FAULTS / "namespace-selector.yaml").read_text().split("---")
    (tree / "win/namespace.yaml").write_text(namespace)
    (tree / "win/kustomization.yaml").write_text(
        "namespace: legacy\nresources: [namespace.yaml, ../base]"
    )
    assert "would not be given the same OS" in fix(tree)


def test_an_image_that_a_kustomization_replaces_is_never_passed_in_silence(tree, registry, check):
    (tree / "base/kustomization.yaml").write_text(
        f"resources: [web.yaml]\n{operation('replicas', 3)}"
        f"images: [{{name: '{registry.host}/app', newTag: unread}}]"
    )
    done = check("--platforms=linux/amd64,linux/arm64")
    assert done.returncode == 1
    assert "A kustomization replaces images" in done.stdout


def test_a_patch_that_may_discard_the_fix_is_named(tree, check):
    patch = operation("template/spec/nodeSelector", "{pool: a}")
    (tree / "win/kustomization.yaml").write_text(f"resources: [../base]\n{patch}")
    said = check("--platforms=linux/amd64,linux/arm64", "--fix").stdout
    assert "win changes its nodeSelector, and a JSON patch there may replace" in said
