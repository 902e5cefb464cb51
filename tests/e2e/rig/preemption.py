"""Full nodes, and a pod that must evict another to run."""

from __future__ import annotations

from .cluster import Cluster
from .objects import NODES, PODS, nodes, os_of, pod

PRIORITY_CLASSES = "/apis/scheduling.k8s.io/v1/priorityclasses"

URGENT = pod("urgent", "windows", cpu="16", priorityClassName="urgent")


def fill_nodes(cluster: Cluster, **counts: int) -> set[str]:
    """Makes full nodes, each with one pod of its own name. Those on Linux are cheapest to evict."""
    for name, value in {"linux": 1, "windows": 2, "urgent": 3}.items():
        if not cluster.has(f"{PRIORITY_CLASSES}/{name}"):
            cluster.call("POST", PRIORITY_CLASSES, {"metadata": {"name": name}, "value": value})
    cluster.create(NODES, nodes(**counts))
    names = [node["metadata"]["name"] for node in nodes(**counts)]
    cluster.create(PODS, [pod(n, cpu="16", nodeName=n, priorityClassName=os_of(n)) for n in names])
    return set(names)


def evicted_for_a_windows_pod(cluster: Cluster, tenants: set[str]) -> set[str]:
    assert cluster.schedule([URGENT]) == {"urgent": "windows-0"}
    return tenants - set(cluster.placements())
