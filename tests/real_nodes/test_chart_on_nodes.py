"""The chart's pods under a kubelet: their probes, memory limit and Secret."""

import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import IncompleteRead

import pytest
from guests import ARCHITECTURES, HERE, is_ready
from reviews import PINNED, losing_no_review
from rig.objects import ARCH_LABEL, EVENTS, OS_LABEL, PODS
from workloads import RAN, SKIP, eventually, outcome, remove_workloads, runnable_pod

CUT_OFF = "cut off"
MEMORY_LIMIT = 128 << 20


def restarts(pods):
    return sum(each["status"]["containerStatuses"][0]["restartCount"] for each in pods)


def replica_on(release, node):
    (replica,) = (each for each in release.pods() if each["spec"]["nodeName"] == node)
    return replica


def test_a_replica_is_ready_on_each_architecture(release):
    pods = release.pods()
    assert {p["spec"]["nodeName"]: is_ready(p) for p in pods} == dict.fromkeys(ARCHITECTURES, True)
    assert restarts(pods) == 0


@pytest.mark.parametrize("node", ARCHITECTURES)
def test_a_burst_stays_under_the_memory_limit(release, reviewed, node):
    replica = replica_on(release, node)
    review = json.loads((HERE.parent / "data/wire/admission-pod.json").read_text())

    def body(padding):
        metadata = {"name": "burst", "annotations": {"padding": "x" * padding}}
        review["request"]["object"] = {**reviewed, "metadata": metadata}
        return json.dumps(review).encode()

    def ask(link, request):
        with closing(link), suppress(OSError, IncompleteRead):
            link.request("POST", "/mutate?timeout=30s", request)
            reply = link.getresponse()
            return PINNED if b'"patch"' in reply.read() else reply.status
        return CUT_OFF

    def burst(requests):
        links = [release.connect(replica) for _ in requests]
        with ThreadPoolExecutor(len(links)) as pool:
            return list(pool.map(ask, links, requests))

    usual, large = [body(10_000)] * 100, [body(3_000_000)] * 50
    assert sum(map(len, large)) > MEMORY_LIMIT
    # The first lookup would be late in such a burst.
    eventually("the image to be read", lambda: burst(usual[:1]) == [PINNED])
    assert burst(large[:4]) == [PINNED] * 4
    endings = burst(large + usual)

    files = ["/proc/1/status", *(f"/sys/fs/cgroup/memory.{each}" for each in ("events", "max"))]
    said = release.kubectl("exec", replica["metadata"]["name"], "--", "cat", *files)
    print(Counter(endings), re.search("VmHWM.*", said)[0])
    assert set(endings[len(large) :]) == {PINNED}
    # An emulated node cannot receive all the large in the 30 s that a request has.
    assert set(endings) <= {PINNED, 503, CUT_OFF}
    assert said.endswith(f"\n{MEMORY_LIMIT}\n")
    assert "\nmax 0\n" in said, "the kernel had to hold it to its limit"
    assert restarts([replica_on(release, node)]) == restarts([replica])


def test_no_review_is_lost_through_a_renewed_certificate(cluster, release, reviewed):
    before = release.pods()
    with losing_no_review(cluster, reviewed):
        release.trust_the_clusters_authority()
        renewed = release.renew_certificate()
        # Any change to a pod has its kubelet look at the Secret, which otherwise takes a minute.
        release.kubectl("annotate", "pods", "--all", "--overwrite", f"renewed={hash(renewed)}")
        eventually("the renewal", lambda: all(release.certificate_of(p) == renewed for p in before))
    after = release.pods()
    assert [p["metadata"]["uid"] for p in after] == [p["metadata"]["uid"] for p in before]
    assert restarts(after) == restarts(before)


def test_the_second_scheduler_binds_pods_from_its_own_pod(cluster, release, request):
    request.addfinalizer(lambda: remove_workloads(cluster))
    request.addfinalizer(release.upgrade)
    release.upgrade("--set=scheduler.enabled=true,scheduler.replicaCount=1")
    eventually("the scheduler", lambda: any(map(is_ready, release.pods("osfilter-scheduler"))))

    fields = {"schedulerName": "osfilter-scheduler", "labels": SKIP}
    for node in ARCHITECTURES:
        selector = {OS_LABEL: "linux", ARCH_LABEL: node}
        cluster.call("POST", PODS, runnable_pod(f"for-{node}", nodeSelector=selector, **fields))
    # The stock scheduler would bind this one.
    cluster.call("POST", PODS, runnable_pod("for-windows", os="windows", **fields))

    assert [outcome(cluster, f"for-{node}") for node in ARCHITECTURES] == [RAN, RAN]
    cluster.wait_for_event("FailedScheduling", "2 node(s) didn't match the pod's spec.os.name")
    assert cluster.placements() == {"for-amd64": "amd64", "for-arm64": "arm64", "for-windows": ""}
    bindings = cluster.items(
        f"{EVENTS}?fieldSelector=reason=Scheduled,involvedObject.name=for-arm64"
    )
    assert {event["reportingComponent"] for event in bindings} == {"osfilter-scheduler"}
