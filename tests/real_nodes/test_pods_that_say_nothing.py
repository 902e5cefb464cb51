"""Deployments that name no platform, spread over both nodes, with the webhook and without."""

import json

import pytest
from guests import ARCHITECTURES
from reviews import wait_for_webhook
from rig import tools
from rig.objects import DEPLOYMENTS, PODS, WEBHOOKS, workload
from runnable_images import image
from workloads import (
    BAD_FORMAT,
    LIGHT,
    NO_CONTENT,
    NO_MATCH,
    RAN,
    eventually,
    outcome,
    remove_workloads,
    runnable_pod,
)

APPS = ("portable", "indexed-a", "indexed-b", "single-a", "single-b", "fallback")
FAILURES = {
    ("indexed-a", "arm64"): NO_MATCH,
    ("indexed-b", "amd64"): NO_MATCH,
    ("single-a", "arm64"): BAD_FORMAT,
    ("single-b", "amd64"): BAD_FORMAT,
    ("fallback", "arm64"): NO_CONTENT,
}
# What `why` calls each, when it reads images, and from the node's words and the siblings alone.
REASONS = {
    NO_MATCH: ("ImageArchMismatch", "ImagePlatformMismatch"),
    BAD_FORMAT: ("ImageArchMismatch", "ExecFormatError"),
    NO_CONTENT: ("image-doubtful", "FailsOnPlatform"),
}


@pytest.fixture
def deploy(cluster, registry):
    """Returns the app, node, name and outcome of each pod."""
    registry.push_runnable("portable", *ARCHITECTURES)
    registry.push_with_fallback("fallback")
    for suffix, architecture in zip("ab", ARCHITECTURES):
        registry.push_runnable(f"indexed-{suffix}", architecture)
        registry.put_runnable(f"single-{suffix}", "1", architecture)

    def start():
        for app in APPS:
            spread = {
                "topologyKey": "kubernetes.io/hostname",
                "maxSkew": 1,
                "whenUnsatisfiable": "DoNotSchedule",
                "labelSelector": {"matchLabels": {"app": app}},
            }
            fields = {"containers": [{"name": "app", "image": image(app)}], **LIGHT}
            deployment = workload("Deployment", app, topologySpreadConstraints=[spread], **fields)
            deployment["spec"]["replicas"] = 2
            cluster.call("POST", DEPLOYMENTS, deployment)
        eventually(
            "the pods", lambda: sum(map(bool, cluster.placements().values())) == 2 * len(APPS)
        )
        placed = cluster.placements().items()
        return [
            (name.rsplit("-", 2)[0], node, name, outcome(cluster, name)) for name, node in placed
        ]

    yield start
    remove_workloads(cluster)


@pytest.fixture
def _no_webhook(cluster, release, reviewed):
    """The label osfilter/skip would also stop `why` from reading the images."""
    cluster.call("DELETE", WEBHOOKS)
    eventually("the webhook to go", lambda: "affinity" not in cluster.try_pod(reviewed)["spec"])
    yield
    release.upgrade()
    wait_for_webhook(cluster, reviewed)


def why(cluster, name, flag, words=""):
    """Asks until it has the words: around a restart, a container may look ready or have no log."""
    kubeconfig = cluster.environment["KUBECONFIG"]

    def probe():
        done = tools.run("kubectl", "osfilter", "why", name, flag, "-ojson", KUBECONFIG=kubeconfig)
        assert done.returncode in (0, 1), done.stderr
        (report,) = json.loads(done.stdout)["pods"]
        print(report)
        return words in (report["message"] or "") and report

    return eventually(f"why to say {words!r} of {name}", probe)


def test_with_the_webhook_they_all_run(release, deploy):
    pods = deploy()
    assert [said for *_, said in pods] == [RAN] * 2 * len(APPS)
    assert {node for app, node, *_ in pods if app == "portable"} == set(ARCHITECTURES)


@pytest.mark.usefixtures("_no_webhook")
def test_without_it_some_fail_and_why_names_each_cause(cluster, registry, deploy):
    pods = deploy()
    assert {(app, node): said for app, node, _, said in pods if said != RAN} == FAILURES

    # One that crashes for a cause of its own.
    broken = runnable_pod("broken", nodeName="amd64")
    broken["spec"]["containers"][0]["command"] = ["/busybox", "cat", "/missing"]
    cluster.call("POST", PODS, broken)

    with_images, without_images = f"--registry-ca={registry.ca}", "--images=false"
    for _, _, name, said in pods:
        if said == RAN:
            assert why(cluster, name, with_images)["state"] != "misplaced"
            continue
        reports = [
            why(cluster, name, with_images, "the kubelet says"),
            why(cluster, name, without_images, said),
        ]
        assert [(r["state"], r["reason"]) for r in reports] == [
            ("misplaced", reason) for reason in REASONS[said]
        ]

    report = why(cluster, "broken", with_images, "not even the start of its log")
    assert report["state"] != "misplaced" and "unexplained" not in report, report
