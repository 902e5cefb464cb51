"""`pin -o patches`, and `pin` as a KRM function, in the real kustomize."""

import json
import os
import re

import pytest
import yaml
from rig.objects import using, workload
from rig.odd_objects import BUILT_IN, DAMAGED, Plain, dump, odd_documents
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


@pytest.fixture
def images(registry):
    return [f"{registry.host}/{name}:1" for name in ("amd64", "both")]


def kustomize(folder, manifests, fields="", *flags, tool="kustomize"):
    (folder / "all.yaml").write_bytes(manifests.encode())
    (folder / "kustomization.yaml").write_text(f"resources: [all.yaml]\n{fields}")
    command = ("kubectl", "kustomize") if tool == "kubectl" else (os.environ["KUSTOMIZE"], "build")
    return run(*command, *flags, folder)


def build(*arguments, **options):
    built = kustomize(*arguments, **options)
    assert built.returncode == 0, built.stderr
    return built.stdout


def objects(manifests):
    def identity(one):
        metadata = one["metadata"]
        return one["apiVersion"], one["kind"], metadata.get("namespace") or "", metadata["name"]

    return {identity(one): one for one in as_kubectl_reads(manifests)}


def pin(manifests, *flags):
    return output("osfilter", "pin", *flags, stdin=manifests)


def assert_patches_give_what_pin_gives(folder, manifests, *flags, tool="kustomize"):
    """Some objects kustomize changes with no patch at all, as by making `yes` a string. For
    those, `pin` is given what it makes of them."""
    patches = run("osfilter", "pin", "-opatches", *flags, stdin=manifests)
    assert patches.returncode == 0, patches.stderr
    unpatched = build(folder, manifests, tool=tool)
    patched = build(folder, manifests, patches.stdout, tool=tool)
    given, plain, found = objects(manifests), objects(unpatched), objects(patched)
    pinned, pinned_plain = objects(pin(manifests, *flags)), objects(pin(unpatched, *flags))

    assert found.keys() == given.keys() and found != plain
    refused = [key for key in given if key[-1].startswith(DAMAGED) and pinned[key] != given[key]]
    assert patches.stderr.count("left unpinned: with a patch, kustomize") == len(refused)
    for key, one in found.items():
        wanted = pinned[key] if plain[key] == given[key] else pinned_plain[key]
        assert one == (plain[key] if key in refused else wanted), key
    return patches.stdout


@pytest.mark.parametrize("tool", ["kustomize", "kubectl"])
def test_patches_give_what_pin_gives(tmp_path, images, flags, tool, request):
    documents = odd_documents(f"{request.config.getoption('seed')} {tool}", images, 150)
    patches = assert_patches_give_what_pin_gives(tmp_path, "".join(documents), *flags, tool=tool)
    assert pin("".join(reversed(documents)), "-opatches", *flags) == patches


def test_the_api_server_accepts_those_objects(cluster, images, request):
    for namespace in ("shop", "0"):
        cluster.add_namespace(namespace)
    seed = f"{request.config.getoption('seed')} kubectl"
    manifests = "".join(odd_documents(seed, images, 150, kinds=BUILT_IN))
    created = cluster.run(
        "kubectl", "create", "--dry-run=server", "--validate=warn", "-oname", "-f-", stdin=manifests
    )
    assert len(created.split()) == len(objects(manifests)) and DAMAGED in created


def web(name="web", **spec):
    return workload("Deployment", name, "linux", **spec)


def test_an_annotation_that_only_kustomize_makes_a_string_is_not_changed(tmp_path):
    """The API server would refuse these as they stand."""
    typed = {DAMAGED: ["1000000", "1.10", "010", "1e2", "True"], "web": ["999999", "-1", "false"]}
    made = [web(f"{name}-{i}") for name, values in typed.items() for i in range(len(values))]
    for one, value in zip(made, [*typed[DAMAGED], *typed["web"]]):
        one["metadata"]["annotations"] = {"a": Plain(value)}
    manifests = "".join(map(dump, made))
    patched = build(tmp_path, manifests, pin(manifests, "-opatches", "--images=false"))
    for one, found in zip(made, yaml.safe_load_all(patched), strict=True):
        assert found["metadata"] == one["metadata"]
        has_selector = "nodeSelector" in found["spec"]["template"]["spec"]
        assert has_selector != one["metadata"]["name"].startswith(DAMAGED)


def build_after_change(folder, before, after):
    patches = pin(yaml.safe_dump(before), "-opatches", "--images=false")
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


@pytest.fixture
def workloads(images):
    made = [workload("Deployment", f"w{i}", containers=using(one)) for i, one in enumerate(images)]
    return yaml.safe_dump_all(made)


def test_as_a_function_it_takes_its_settings_from_its_config(tmp_path, registry, workloads, flags):
    built = build(tmp_path, workloads, function(registry), *EXEC)
    assert objects(built) == objects(pin(workloads, *flags)) != objects(workloads)


@pytest.mark.usefixtures("flags")
def test_a_bad_setting_or_an_unread_image_fails_the_build(tmp_path, registry, workloads):
    built = kustomize(tmp_path, workloads, function(registry, defaultOS="linux"), *EXEC)
    assert built.returncode != 0
    assert "functionConfig.spec.defaultOS: unknown key" in built.stderr
    built = kustomize(tmp_path, workloads.replace("both:1", "both:2"), function(registry), *EXEC)
    assert built.returncode != 0
    assert "cannot read the image" in built.stderr
