"""Karpenter, whose kwok provider makes Node objects, with the stock scheduler. ./dev autoscaler
builds it, and sets KARPENTER and KARPENTER_SOURCE."""

import os
from pathlib import Path

import pytest
from rig.cluster import running_cluster
from rig.objects import ARCH_LABEL, BUILD_LABEL, NODES, OS_LABEL, match, pod, using
from rig.servers import reading_from

pytestmark = pytest.mark.skipif("KARPENTER" not in os.environ, reason="run ./dev autoscaler")

PLATFORMS = ["linux/amd64", "linux/arm64", "windows/amd64:10.0.17763", "windows/amd64:10.0.20348"]
NODE_CLASS = {"group": "karpenter.kwok.sh", "kind": "KWOKNodeClass", "name": "default"}


@pytest.fixture
def control_plane():
    """One for each test, since Karpenter's objects have finalizers."""
    with running_cluster() as cluster:
        yield cluster


def labels_of(platform):
    return dict(zip((OS_LABEL, ARCH_LABEL, BUILD_LABEL), platform.replace(":", "/").split("/")))


def name_of(platform):
    return platform.replace("/", "-").replace(":10.0.", "-")


def node_pool(platform, weight):
    requirements = [match(key, "In", value) for key, value in labels_of(platform).items()]
    template = {"spec": {"nodeClassRef": NODE_CLASS, "requirements": requirements}}
    return {
        "metadata": {"name": name_of(platform)},
        "spec": {"weight": weight, "template": template},
    }


def start_karpenter(cluster, platforms):
    """It has a pool for each platform, and prefers them in that order."""
    source = Path(os.environ["KARPENTER_SOURCE"])
    cluster.run(
        "kubectl", "create", "-f", source / "pkg/apis/crds", "-f", source / "kwok/apis/crds"
    )
    cluster.run("kubectl", "wait", "--for=condition=Established", "--timeout=120s", "crd", "--all")
    node_class = {"apiVersion": "karpenter.kwok.sh/v1alpha1", "kind": "KWOKNodeClass"}
    cluster.create(
        "/apis/karpenter.kwok.sh/v1alpha1/kwoknodeclasses",
        [{**node_class, "metadata": {"name": "default"}}],
    )
    cluster.create(
        "/apis/karpenter.sh/v1/nodepools",
        [
            {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", **node_pool(platform, 100 - i)}
            for i, platform in enumerate(platforms)
        ],
    )
    cluster.spawn("karpenter", os.environ["KARPENTER"], "--disable-leader-election")


def misplaced_from_zero(cluster, registry, platforms):
    """Creates a pod for each platform, which only its image shows. Returns the platforms whose pod
    was bound to a node of another."""
    start_karpenter(cluster, platforms)
    cluster.start_scheduler()
    assert cluster.items(NODES) == []
    images = {each: registry.push(name_of(each), each.replace(":", "/")) for each in platforms}
    placed = cluster.schedule(
        [pod(name_of(each), containers=using(images[each])) for each in images]
    )
    labels = {node["metadata"]["name"]: node["metadata"]["labels"] for node in cluster.items(NODES)}
    return [
        each
        for each in platforms
        if not labels_of(each).items() <= labels[placed[name_of(each)]].items()
    ]


@pytest.mark.parametrize(
    "order", [PLATFORMS, PLATFORMS[::-1]], ids=["linux-first", "windows-first"]
)
def test_each_pod_gets_a_node_of_its_os_architecture_and_build(
    cluster, start_webhook, registry, order
):
    start_webhook(**reading_from(registry), platforms=PLATFORMS)
    assert misplaced_from_zero(cluster, registry, order) == []


def test_without_the_webhook_all_get_the_preferred_pool(cluster, registry):
    assert misplaced_from_zero(cluster, registry, PLATFORMS) == PLATFORMS[1:]
