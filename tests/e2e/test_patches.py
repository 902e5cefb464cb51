"""`pin -o patches`, and `pin` as a KRM function, in the real kustomize."""

import json
import os
import re

import pytest
import yaml
from rig.objects import using, workload
from rig.registry import Registry
from rig.tools import ROOT, as_kubectl_reads, output, run

PLATFORMS = "linux/amd64,linux/arm64,windows/amd64"


@pytest.fixture(scope="module")
def registry():
    with Registry() as running:
        running.push("amd64", "linux/amd64")
        running.push("both", "linux/amd64", "linux/arm64")
        yield running


@pytest.fixture
def flags(registry, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path / "docker"))
    return [f"--platforms={PLATFORMS}", f"--registry-ca={registry.ca}"]


def named(made, namespace=None, **changes):
    made["metadata"] |= {"namespace": namespace} if namespace else {}
    return made | changes


@pytest.fixture
def workloads(registry):
    """Each kind, and names that a careless target would confuse."""
    amd64, both = (using(f"{registry.host}/{name}:1") for name in ("amd64", "both"))
    placed = {"containers": both, "nodeSelector": {"kubernetes.io/os": "linux"}}
    template = {"template": {"spec": {"containers": amd64}}}
    return yaml.safe_dump_all(
        [
            workload("Deployment", "web.a", containers=amd64, nodeSelector={"pool": "a"}),
            workload("Deployment", "web-a", **placed),
            workload("Deployment", "twin", containers=amd64),
            named(workload("Deployment", "twin", **placed), "other"),
            named(workload("DaemonSet", "twin", containers=both), "other"),
            workload("StatefulSet", "db", containers=amd64),
            named(workload("StatefulSet", "db", **placed), apiVersion="apps.kruise.io/v1beta1"),
            named(workload("Rollout", "next", containers=amd64), apiVersion="argoproj.io/v1alpha1"),
            {"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": "2026"},
             "spec": {"jobTemplate": {"spec": template}}},
            {"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "no"}, **template},
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "tool"},
             "spec": {"containers": amd64, "nodeSelector": None}},
        ]
    )  # fmt: skip


def kustomize(folder, manifests, fields, *flags):
    (folder / "all.yaml").write_text(manifests)
    (folder / "kustomization.yaml").write_text(f"resources: [all.yaml]\n{fields}")
    return run(os.environ["KUSTOMIZE"], "build", *flags, folder)


def objects(manifests):
    return sorted(json.dumps(one, sort_keys=True) for one in as_kubectl_reads(manifests))


def assert_patches_give_what_pin_gives(folder, manifests, *flags):
    patches = output("osfilter", "pin", "-o", "patches", *flags, stdin=manifests)
    built = kustomize(folder, manifests, patches)
    assert built.returncode == 0, built.stderr
    pinned = output("osfilter", "pin", *flags, stdin=manifests)
    assert objects(built.stdout) == objects(pinned) != objects(manifests)
    assert output("osfilter", "pin", "-opatches", *flags, stdin=built.stdout) == "patches: []\n"
    return patches


def test_patches_give_what_pin_gives_in_any_order(tmp_path, workloads, flags):
    patches = assert_patches_give_what_pin_gives(tmp_path, workloads, *flags)
    assert len(yaml.safe_load(patches)["patches"]) == 8
    reordered = yaml.safe_dump_all(reversed(list(yaml.safe_load_all(workloads))))
    assert output("osfilter", "pin", "-opatches", *flags, stdin=reordered) == patches


def in_container(**fields):
    return {"containers": [{"name": "app", "image": "app", **fields}]}


LOST_IN_A_MERGE = [
    in_container(ports=[{"name": name, "containerPort": 80} for name in ("http", "metrics")]),
    in_container(ports=[{"containerPort": 53}, {"containerPort": 53, "protocol": "UDP"}]),
    in_container(env=[{"name": name, "value": str(i)} for i, name in enumerate("ABA")]),
    in_container(env=[None, {"name": "A", "value": None}, {"name": "B"}]),
    in_container(env=[], resources={}, securityContext=None, args=["", "yes", "010"]),
    {"imagePullSecrets": [{"name": None}, {"name": "real"}]},
    {"imagePullSecrets": [{"name": "real"}, {"name": ""}]},
    {"imagePullSecrets": [{}, {"name": "real"}]},
    {"volumes": [{"name": "a", "emptyDir": None}, {"name": "b", "emptyDir": {}}]},
    {"topologySpreadConstraints": [{"topologyKey": "a", "maxSkew": n} for n in (1, 2)]},
    {"activeDeadlineSeconds": 2**53},
]


def web(name="web", **spec):
    return workload("Deployment", name, "linux", **in_container() | spec)


@pytest.mark.parametrize("selector", [{}, *({"nodeSelector": s} for s in (None, {}, {"a": "b"}))])
def test_a_patch_changes_the_selector_alone(tmp_path, selector):
    made = [web(f"web-{i}", **spec, **selector) for i, spec in enumerate(LOST_IN_A_MERGE)]
    assert_patches_give_what_pin_gives(tmp_path, yaml.safe_dump_all(made), "--images=false")


def build_after_change(folder, before, after):
    patches = output("osfilter", "pin", "-opatches", "--images=false", stdin=yaml.safe_dump(before))
    return kustomize(folder, yaml.safe_dump(after), patches)


@pytest.mark.parametrize("before", [{}, {"pool": "old", "gone": "soon"}])
def test_a_patch_keeps_the_labels_that_a_chart_later_has(tmp_path, before):
    built = build_after_change(tmp_path, web(nodeSelector=before), web(nodeSelector={"pool": "a"}))
    pinned = web(nodeSelector={"pool": "a", "kubernetes.io/os": "linux"})
    assert yaml.safe_load(built.stdout) == pinned


def test_a_selector_that_a_chart_gains_stops_the_build_and_is_not_replaced(tmp_path):
    built = build_after_change(tmp_path, web(), web(nodeSelector={"pool": "a"}))
    assert built.returncode != 0 and "/spec/template/spec/nodeSelector" in built.stderr


def test_and_so_on_what_helm_renders(tmp_path):
    chart = ROOT / "plugin/deploy/chart"
    rendered = output(
        "helm", "template", "a", chart, "-n", "b", "--set=image.repository=r.example/a"
    )
    unselected = list(filter(None, yaml.safe_load_all(rendered)))
    for one in unselected:
        one.get("spec", {}).get("template", {}).get("spec", {}).pop("nodeSelector", None)
    assert_patches_give_what_pin_gives(
        tmp_path, yaml.safe_dump_all(unselected), "--images=false", "--default-os=linux"
    )


def function(registry, **changes):
    """The example in docs/pin.md."""
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/pin.md").read_text(), re.S)
    (config,) = [yaml.safe_load(block) for block in blocks if "kind: Pin" in block]
    config["spec"] |= {"registry-ca": str(registry.ca), "platforms": PLATFORMS.split(",")} | changes
    return f"transformers:\n- |\n  {json.dumps(config)}\n"


EXEC = "--enable-alpha-plugins", "--enable-exec"


def test_as_a_function_it_takes_its_settings_from_its_config(tmp_path, registry, workloads, flags):
    built = kustomize(tmp_path, workloads, function(registry), *EXEC)
    assert built.returncode == 0, built.stderr
    assert objects(built.stdout) == objects(output("osfilter", "pin", *flags, stdin=workloads))


@pytest.mark.usefixtures("flags")
def test_a_bad_setting_or_an_unread_image_fails_the_build(tmp_path, registry, workloads):
    built = kustomize(tmp_path, workloads, function(registry, defaultOS="linux"), *EXEC)
    assert built.returncode != 0
    assert "functionConfig.spec.defaultOS: unknown key" in built.stderr
    built = kustomize(tmp_path, workloads.replace("both:1", "both:2"), function(registry), *EXEC)
    assert built.returncode != 0
    assert "cannot read the image" in built.stderr
