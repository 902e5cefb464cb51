"""`check --fix` and `pin` on trees that the real kubectl kustomize builds."""

import shutil

import pytest
from rig.tools import ROOT, as_kubectl_reads, output, run

FAULTS = ROOT / "tests/data/faults"
LINUX = {"kubernetes.io/os": "linux"}


def fix(folder):
    return run("osfilter", "check", "--default-os=linux", "--fix", folder).stdout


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
        ("patches: [{path: missing.yaml}]", "missing.yaml"),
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
    assert "a patch selects one" in output("osfilter", "check", "--default-os=linux", tree)


def test_pin_gives_each_overlay_its_own_answer(tree):
    def pinned(folder):
        built = output("kubectl", "kustomize", tree / folder)
        return selector(output("osfilter", "pin", "--default-os=linux", stdin=built))

    assert pinned("base") == LINUX
    assert pinned("win") == {"agentpool": "win1"}
