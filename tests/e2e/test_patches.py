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


@pytest.mark.parametrize(
    "repeats",
    [
        {"ports": [{"name": name, "containerPort": 80} for name in ("http", "metrics")]},
        {"ports": [{"containerPort": 53}, {"containerPort": 53, "protocol": "UDP"}]},
        {"ports": [{"containerPort": 53, "protocol": name} for name in ("TCP", "UDP")]},
        {"env": [{"name": name, "value": str(i)} for i, name in enumerate("ABA")]},
    ],
)
def test_no_patch_drops_entries_that_share_a_merge_key(tmp_path, repeats):
    containers = [{"name": "app", "image": "app", **repeats}]
    made = workload("Deployment", "web", "linux", containers=containers, nodeSelector={"a": "b"})
    assert_patches_give_what_pin_gives(tmp_path, yaml.safe_dump(made), "--images=false")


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
    assert "functionConfig.spec.defaultOS: expected one of pin's flags" in built.stderr
    built = kustomize(tmp_path, workloads.replace("both:1", "both:2"), function(registry), *EXEC)
    assert built.returncode != 0
    assert "cannot read the image" in built.stderr
