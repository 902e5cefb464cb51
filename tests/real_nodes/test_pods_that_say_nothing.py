"""Deployments that name no platform, spread over both nodes, with the webhook and without."""

import json

import pytest
from guests import ARCHITECTURES
from rig import tools
from rig.objects import DEPLOYMENTS, PODS, workload
from runnable_images import image
from workloads import (
    BAD_FORMAT,
    LIGHT,
    NO_MATCH,
    RAN,
    eventually,
    outcome,
    remove_workloads,
    runnable_pod,
)

APPS = ("portable", "indexed-a", "indexed-b", "single-a", "single-b")
FAILURES = {
    ("indexed-a", "arm64"): NO_MATCH,
    ("indexed-b", "amd64"): NO_MATCH,
    ("single-a", "arm64"): BAD_FORMAT,
    ("single-b", "amd64"): BAD_FORMAT,
}
REASONS = {NO_MATCH: "ImagePlatformMismatch", BAD_FORMAT: "ExecFormatError"}


@pytest.fixture
def deploy(cluster, registry):
    """Returns the app, node, name and outcome of each pod."""
    registry.push_runnable("portable", *ARCHITECTURES)
    for suffix, architecture in zip("ab", ARCHITECTURES):
        registry.push_runnable(f"indexed-{suffix}", architecture)
        registry.put_runnable(f"single-{suffix}", "1", architecture)

    def start(labels):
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
            deployment["spec"]["template"]["metadata"]["labels"].update(labels)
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


def why(cluster, name, *flags):
    kubeconfig = cluster.environment["KUBECONFIG"]
    flags = "--images=false", *flags
    done = tools.run("kubectl", "osfilter", "why", name, *flags, KUBECONFIG=kubeconfig)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def why_with(cluster, name, words, *flags):
    """Around each restart, an emulated kubelet reports the container as ready, or has no log."""

    def probe():
        said = why(cluster, name, *flags)
        print(said)
        return words in said and said

    return eventually(f"why to say {words!r} of {name}", probe)


def report_on(cluster, name, words=""):
    (report,) = json.loads(why_with(cluster, name, words, "-ojson"))["pods"]
    assert words in (report["message"] or ""), report
    return report


def test_with_the_webhook_they_all_run(release, deploy):
    pods = deploy({})
    assert [said for *_, said in pods] == [RAN] * 2 * len(APPS)
    assert {node for app, node, *_ in pods if app == "portable"} == set(ARCHITECTURES)


def test_without_it_some_fail_and_why_names_each_cause(cluster, deploy):
    pods = deploy({"osfilter/skip": "true"})
    assert {(app, node): said for app, node, _, said in pods if said != RAN} == FAILURES

    # One that crashes for a cause of its own.
    broken = runnable_pod("broken", labels={"osfilter/skip": "true"}, nodeName="amd64")
    broken["spec"]["containers"][0]["command"] = ["/busybox", "cat", "/missing"]
    cluster.call("POST", PODS, broken)

    for _, _, name, said in pods:
        if said == RAN:
            assert report_on(cluster, name)["state"] != "misplaced"
            continue
        report = report_on(cluster, name, said)
        assert (report["state"], report["reason"]) == ("misplaced", REASONS[said]), report
        assert REASONS[said] in why_with(cluster, name, said)

    report = report_on(cluster, "broken", "not even the start of its log")
    assert report["state"] != "misplaced" and "unexplained" not in report, report
