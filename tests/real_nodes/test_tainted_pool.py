"""The chart with `tolerateArch`, where the arm64 node is tainted as GKE's are."""

import pytest
from guests import ARCHITECTURES
from reviews import losing_no_review
from rig.objects import ARCH_LABEL, PODS, pod
from runnable_images import image
from workloads import LIGHT, RAN, eventually, outcome, remove_workloads

TAINT = f"{ARCH_LABEL}=arm64:NoSchedule"
PROVEN = {name: {"image": image(name)} for name in ("pool-portable", "pool-arm64")}
UNPROVEN = {
    "pool-amd64": {"image": image("pool-amd64")},
    "pool-fallback": {"image": image("pool-fallback")},
    # Both nodes hold this one, and no registry does.
    "pool-unreadable": {"image": "localhost/osfilter:test", "command": ["echo", RAN]},
}


def tolerate_arm64(release):
    release.upgrade("--set=tolerateArch={arm64}")
    release.wait_for_replicas()


@pytest.fixture
def _tainted_pool(cluster, registry, release):
    registry.push_runnable("pool-portable", *ARCHITECTURES)
    for architecture in ARCHITECTURES:
        registry.push_runnable(f"pool-{architecture}", architecture)
    registry.push_with_fallback("pool-fallback")
    tolerate_arm64(release)
    cluster.run("kubectl", "taint", "node", "arm64", TAINT)
    yield
    remove_workloads(cluster)
    cluster.run("kubectl", "taint", "node", "arm64", f"{TAINT}-")
    cluster.run("kubectl", "uncordon", "amd64")


def scheduler_message(cluster, name):
    """Why it is not scheduled, or nothing."""
    conditions = cluster.call("GET", f"{PODS}/{name}")["status"].get("conditions", [])
    return next((c.get("message") for c in conditions if c["type"] == "PodScheduled"), None)


def test_no_review_is_lost_through_the_rolling_upgrade(cluster, release, reviewed):
    before = {each["metadata"]["uid"] for each in release.pods()}
    with losing_no_review(cluster, reviewed):
        tolerate_arm64(release)
    assert before.isdisjoint(each["metadata"]["uid"] for each in release.pods())
    assert "FailedPreStopHook" not in release.kubectl("get", "events")


@pytest.mark.usefixtures("_tainted_pool")
def test_only_proven_pods_land_there(cluster):
    # So each pod takes the pool if it can, and no open Node settles the doubt about the fallback.
    cluster.run("kubectl", "cordon", "amd64")
    for name, container in (PROVEN | UNPROVEN).items():
        fields = {"containers": [{"name": "app", **container}], "restartPolicy": "Never", **LIGHT}
        cluster.call("POST", PODS, pod(name, **fields))

    assert cluster.wait_until_bound(*PROVEN) == dict.fromkeys(PROVEN, "arm64")
    for name in UNPROVEN:
        said = eventually(f"{name} to be refused", lambda n=name: scheduler_message(cluster, n))
        assert "1 node(s) had untolerated taint" in said

    cluster.run("kubectl", "uncordon", "amd64")
    assert cluster.wait_until_bound(*UNPROVEN) == dict.fromkeys(UNPROVEN, "amd64")
    assert {outcome(cluster, name) for name in PROVEN | UNPROVEN} == {RAN}
