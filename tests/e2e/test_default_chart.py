"""The chart with no value but its image and a mirror, the stock scheduler and a real registry."""

import re
import socket
import subprocess

import pytest
import yaml
from rig.daemon_sets import AGENT, agent, kubectl
from rig.objects import ARCH_LABEL, NODES, OS_LABEL, match, node_on, pod, terms_of, using
from rig.registry import Registry
from rig.servers import CHART, Webhook, helm_values, render_chart
from rig.tools import ROOT

AMD64, ARM64, WINDOWS = "linux/amd64", "linux/arm64", "windows/amd64/10.0.20348.1"
LISTED_WINDOWS = "windows/amd64:10.0.20348"
POOL = {"karpenter.sh/nodepool": "general"}
INDEXES = {
    "amd64-index": [AMD64],
    "amd64/busybox": [AMD64],
    "amd64-and-v7": [AMD64, "linux/arm/v7"],
    "graviton": [ARM64],
    "both": [AMD64, ARM64],
    "iis": [WINDOWS],
    "unasked": [AMD64],
}
# The scheduler takes another node if it may, so no pod lands well by luck.
SECOND_CHOICE = [{"key": "second-choice", "effect": "PreferNoSchedule"}]


@pytest.fixture(scope="module")
def registry():
    with Registry(uses_tls=False) as running:
        for name, platforms in INDEXES.items():
            running.put_index(name, "latest" if "/" in name else "1", *platforms)
        running.put_single("amd64-single", "1", AMD64)
        yield running


@pytest.fixture
def install(cluster, registry):
    def with_nodes(*nodes, mirror=registry.url, read_images=None, **values):
        cluster.create(NODES, nodes)
        mirrors = dict.fromkeys(["registry.example", "docker.io"], mirror)
        values["readImages"] = {"mirrors": mirrors, **(read_images or {})}
        webhook = Webhook(cluster, render_chart(cluster, timeoutSeconds=None, **values))
        webhook.register()
        return webhook

    return with_nodes


def running(image):
    return {"containers": using(f"registry.example/{image}:1")}


def fault(name):
    return yaml.safe_load((ROOT / "tests/data/faults" / name).read_text())


def nodes_taken(cluster, name, count=6, **spec):
    return set(cluster.schedule([pod(f"{name}-{i}", **spec) for i in range(count)]).values())


def notes(cluster, **values):
    flags = ["--dry-run=client", "--namespace=osfilter", helm_values(cluster, **values)]
    return cluster.run("helm", "install", "osfilter", CHART, *flags).split("\nNOTES:\n")[1]


def probe_passes(cluster):
    (command,) = re.findall(r"^  kubectl .* run probe .*", notes(cluster), re.M)
    environment = cluster.environment | {"PATH": f"{cluster.bin}:{cluster.environment['PATH']}"}
    done = subprocess.run(["sh", "-c", command], env=environment, capture_output=True, text=True)
    assert "rror" not in done.stderr
    return done.returncode == 0


@pytest.mark.parametrize(
    "values",
    [{}, {"platforms": [AMD64, ARM64]}, {"read_images": {"enabled": True}}],
    ids=["as-it-comes", "only-platforms", "only-readImages"],
)
def test_amd64_with_arm64(cluster, install, values):
    cluster.start_scheduler()
    amd64, arm64 = (
        node_on("amd-1", AMD64, POOL, taints=SECOND_CHOICE),
        node_on("arm-1", ARM64, POOL),
    )
    webhook = install(amd64, arm64, **values)
    webhook.wait_for_nodes(linux=2)
    assert f"guarding the platforms {AMD64} and {ARM64}\n" in webhook.process.log()

    skipped = {"labels": {"osfilter/skip": ""}, **running("amd64-index")}
    assert nodes_taken(cluster, "control", **skipped) == {"arm-1"}
    assert nodes_taken(cluster, "both", **running("both")) == {"arm-1"}
    for image in ("amd64-index", "amd64-single", "amd64-and-v7"):
        assert nodes_taken(cluster, image, **running(image)) == {"amd-1"}, image
    pooled = fault("pool.yaml")["spec"]["template"]["spec"]
    assert nodes_taken(cluster, "pool", **pooled) == {"amd-1"}

    tied = kubectl(cluster, "create --dry-run=server", fault("tied-to-a-node.yaml"))
    assert terms_of(tied["spec"]) == [[match(ARCH_LABEL, "NotIn", "arm64")]]
    assert "amd64-index" in cluster.warnings and "Node" in cluster.warnings
    assert probe_passes(cluster)


def test_linux_with_windows(cluster, install):
    cluster.start_scheduler()
    install(node_on("linux", AMD64, taints=SECOND_CHOICE), node_on("windows", WINDOWS))
    skipped = {"labels": {"osfilter/skip": ""}, **running("both")}
    assert nodes_taken(cluster, "control", **skipped) == {"windows"}
    for image in ("both", "amd64-single"):
        assert nodes_taken(cluster, image, 12, **running(image)) == {"linux"}, image

    cluster.call("PATCH", f"{NODES}/linux", {"spec": {"taints": None}})
    cluster.call("PATCH", f"{NODES}/windows", {"spec": {"taints": SECOND_CHOICE}})
    assert nodes_taken(cluster, "iis", **running("iis")) == {"windows"}
    assert probe_passes(cluster)


def test_one_platform_and_then_more(cluster, install, registry):
    cluster.start_scheduler()
    webhook = install(node_on("amd-1", AMD64, taints=SECOND_CHOICE))
    plain = pod("plain", **running("unasked"))
    admitted = kubectl(cluster, "create --dry-run=server", plain)
    assert not {"nodeSelector", "affinity"} & set(admitted["spec"])
    assert "annotations" not in admitted["metadata"] and not cluster.warnings
    assert not probe_passes(cluster)
    assert webhook.metric("webhook_images_total") == registry.manifest_reads("unasked", "HEAD") == 0

    cluster.create(NODES, [node_on("arm-1", ARM64)])
    webhook.wait_for_platforms(AMD64, ARM64)
    assert nodes_taken(cluster, "graviton", **running("graviton")) == {"arm-1"}
    assert nodes_taken(cluster, "index", **running("amd64-index")) == {"amd-1"}

    cluster.create(NODES, [node_on("windows", WINDOWS)])
    webhook.wait_for_platforms(AMD64, ARM64, LISTED_WINDOWS)
    assert nodes_taken(cluster, "iis", **running("iis")) == {"windows"}
    assert nodes_taken(cluster, "single", **running("amd64-single")) == {"amd-1"}
    before = kubectl(cluster, "apply", agent(**running("amd64-index")))["spec"]["template"]["spec"]
    assert before["nodeSelector"] == {OS_LABEL: "linux"}
    assert terms_of(before) == [[match(ARCH_LABEL, "NotIn", "arm64")]]

    # Both groups are scaled to zero, and then a new replica, which never saw them, takes over.
    for name in ("arm-1", "windows"):
        cluster.call("DELETE", f"{NODES}/{name}")
    webhook.wait_for_nodes(linux=1, windows=0)
    assert terms_of(cluster.try_pod(plain)["spec"]) == terms_of(before)
    install().wait_for_platforms(AMD64)
    kubectl(cluster, "apply", agent(hostname="changed", **running("amd64-index")))
    assert cluster.call("GET", AGENT)["spec"]["template"]["spec"] == before | {
        "hostname": "changed"
    }


def test_a_false_label_does_not_strand_a_pod_at_a_tainted_control_plane(cluster, install):
    """The single manifest says amd64, and may well hold arm64 programs that run today."""
    cluster.start_scheduler()
    taint = {"key": "node-role.kubernetes.io/control-plane", "effect": "NoSchedule"}
    webhook = install(node_on("control-plane", AMD64, taints=[taint]), node_on("arm-1", ARM64))
    admitted = kubectl(cluster, "create", pod("first", **running("amd64-single")))
    assert terms_of(admitted["spec"]) == [] and "amd64-single" in cluster.warnings
    assert cluster.wait_until_bound("first") == {"first": "arm-1"}

    cluster.call("PATCH", f"{NODES}/control-plane", {"spec": {"taints": SECOND_CHOICE}})
    again = pod("again", **running("amd64-single"))
    webhook.process.wait_for("the open Node", lambda: terms_of(cluster.try_pod(again)["spec"]))
    assert cluster.schedule([again]) == {"again": "control-plane"}


def test_where_no_registry_answers_only_the_first_pods_wait(cluster, install):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        mirror = f"http://127.0.0.1:{silent.getsockname()[1]}"
        webhook = install(node_on("amd-1", AMD64), node_on("windows", WINDOWS), mirror=mirror)
        first = kubectl(cluster, "create --dry-run=server", pod("a", "linux", **running("both")))
        assert first["spec"]["nodeSelector"] == {OS_LABEL: "linux"}
        assert "has not answered in time" in cluster.warnings
        webhook.process.wait_for("the time-out", lambda: webhook.metric("image_lookups_total"))

        for image in ("both", "iis", "amd64-index"):
            kubectl(cluster, "create --dry-run=server", pod("later", **running(image)))
            assert image in cluster.warnings
        assert webhook.metric("webhook_images_total", outcome="late") == 1
        assert not probe_passes(cluster)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({}, ["platforms of the cluster's Nodes.", "pods with private images are NOT guarded"]),
        ({"platforms": ["nodes", ARM64]}, [f"Nodes, and {ARM64}."]),
        ({"platforms": [AMD64, ARM64]}, [f"guards {AMD64}, {ARM64}, and no other"]),
        ({"readImages": {"pullSecrets": True}}, ["need credentials. It uses each pod's"]),
        ({"readImages": {"enabled": False}}, ["names no platform is NOT guarded"]),
    ],
)
def test_the_notes_say_what_is_guarded(control_plane, values, words):
    said = notes(control_plane, **values)
    assert all(each in said for each in words), said
    assert ("run probe" in said) == values.get("readImages", {}).get("enabled", True)
