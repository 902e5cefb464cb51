"""The chart's pods under a kubelet: their probes, memory limit, preStop hook and Secret."""

import json
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http import HTTPStatus
from http.client import IncompleteRead

import pytest
from guests import ARCHITECTURES, HERE, is_ready
from rig.objects import ARCH_LABEL, EVENTS, OS_LABEL, PODS, match, pod, terms_of, using
from runnable_images import image
from workloads import RAN, eventually, outcome, remove_workloads, runnable_pod

PINNED, CUT_OFF = "pinned", "cut off"
MEMORY_LIMIT = 128 << 20


@pytest.fixture(scope="module")
def reviewed(registry):
    """A pod that the webhook must keep off arm64."""
    registry.push_runnable("reviewed", "amd64")
    return pod("reviewed", containers=using(image("reviewed")))


def restarts(pods):
    return sum(each["status"]["containerStatuses"][0]["restartCount"] for each in pods)


def replica_on(release, node):
    (replica,) = (each for each in release.pods() if each["spec"]["nodeName"] == node)
    return replica


def admit(cluster, link, reviewed):
    """What became of that pod in a dry run."""
    reply = cluster.send(link, "POST", f"{PODS}?dryRun=All", reviewed)
    answer = json.load(reply)
    if reply.status != HTTPStatus.CREATED:
        return answer["message"]
    terms = terms_of(answer["spec"])
    if terms == [[match(ARCH_LABEL, "NotIn", "arm64")]]:
        return PINNED
    return f"admitted with {terms} and the warning {reply.headers['Warning']}"


@contextmanager
def losing_no_review(cluster, reviewed):
    """Meanwhile the API server admits that pod again and again, from three clients."""
    endings, is_over = [], threading.Event()

    def ask():
        with closing(cluster.connect()) as link:
            while not is_over.wait(0.1):
                start = time.monotonic()
                ending = admit(cluster, link, reviewed)
                seconds = time.monotonic() - start
                if ending != PINNED or seconds > 1:
                    print(time.strftime("%X"), f"after {seconds:.1f} s: {ending}")
                endings.append(ending)

    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(ask) for _ in range(3)]
        try:
            eventually("the first reviews", lambda: len(endings) > 10)
            yield
            so_far = len(endings)
            eventually("the last reviews", lambda: len(endings) > so_far + 10)
        finally:
            is_over.set()
    for client in clients:
        client.result()
    print(Counter(endings))
    assert Counter(endings) == {PINNED: len(endings)}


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
        renewed = release.issue_certificate()
        # Any change to a pod has its kubelet look at the Secret, which otherwise takes a minute.
        release.kubectl("annotate", "pods", "--all", "--overwrite", f"renewed={hash(renewed)}")
        eventually("the renewal", lambda: all(release.certificate_of(p) == renewed for p in before))
    after = release.pods()
    assert [p["metadata"]["uid"] for p in after] == [p["metadata"]["uid"] for p in before]
    assert restarts(after) == restarts(before)


def test_no_review_is_lost_through_a_rolling_upgrade(cluster, release, reviewed):
    before = release.pods()
    with losing_no_review(cluster, reviewed):
        release.upgrade(f"--set=podAnnotations.replaces={before[0]['metadata']['name']}")
        release.wait_for_replicas(replacing=before)
    assert "FailedPreStopHook" not in release.kubectl("get", "events")


def test_the_second_scheduler_binds_pods_from_its_own_pod(cluster, release, request):
    request.addfinalizer(lambda: remove_workloads(cluster))
    request.addfinalizer(lambda: release.upgrade("--set=scheduler.enabled=false"))
    release.upgrade("--set=scheduler.enabled=true,scheduler.replicaCount=1")
    eventually("the scheduler", lambda: any(map(is_ready, release.pods("osfilter-scheduler"))))

    fields = {"schedulerName": "osfilter-scheduler", "labels": {"osfilter/skip": "true"}}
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
