"""Pods that are applied again, and pods that a queue holds at a scheduling gate."""

import re

import pytest
from rig.daemon_sets import kubectl
from rig.later_webhook import later_webhook
from rig.objects import (
    ARCH_LABEL,
    JOBS,
    NODES,
    OS_LABEL,
    PODS,
    affinity,
    job,
    match,
    nodes,
    os_of,
    pod,
    terms_of,
    using,
)
from rig.process import wait_for
from rig.servers import reading_from
from rig.twins import ARM64_TOLERATION

LINUX, WINDOWS, POOL = {OS_LABEL: "linux"}, {OS_LABEL: "windows"}, {"pool": "a"}
GATES = [{"name": "queue.example/admission"}]
ZONE_A, ZONE_B = (match("topology.kubernetes.io/zone", "In", zone) for zone in "ab")
NOT_ARM = match(ARCH_LABEL, "NotIn", "arm64")


@pytest.fixture
def amd64(registry):
    return using(registry.push("amd64", "linux/amd64"))


@pytest.fixture
def start(start_webhook, registry):
    return lambda **values: start_webhook(**reading_from(registry), **values)


def placement(stored):
    return stored["spec"].get("nodeSelector"), terms_of(stored["spec"])


def patch_spec(cluster, name, **fields):
    return cluster.call("PATCH", f"{PODS}/{name}", {"spec": fields})


def apply_as_queue(cluster, name, **fields):
    body = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": fields}
    return cluster.call("APPLY", f"{PODS}/{name}?fieldManager=queue&force=true", body)


@pytest.mark.parametrize("command", ["apply", "apply --server-side"])
def test_a_pod_is_applied_again_with_no_look_up(cluster, start, amd64, command):
    start()
    manifest = pod(
        "tool", "linux", containers=amd64, nodeSelector=POOL, affinity=affinity([ZONE_A])
    )
    first = kubectl(cluster, command, manifest)
    assert placement(first) == ({**POOL, **LINUX}, [[ZONE_A, NOT_ARM]])

    webhook = start()
    again = kubectl(cluster, command, manifest)
    assert (again["spec"], cluster.warnings) == (first["spec"], "")
    assert again["metadata"]["annotations"] == first["metadata"]["annotations"]
    assert webhook.metric("webhook_reviews_total", cause="restored") == 1
    assert webhook.metric("image_lookups_total") == 0


def test_so_is_one_that_has_been_labelled_to_be_skipped_since(cluster, start, amd64):
    start()
    manifest = pod("tool", containers=amd64, affinity=affinity([ZONE_A]))
    first = kubectl(cluster, "apply", manifest)
    assert placement(first) == (LINUX, [[ZONE_A, NOT_ARM]])
    manifest["metadata"]["labels"] = {"osfilter/skip": "true"}
    for _ in range(2):
        assert kubectl(cluster, "apply", manifest)["spec"] == first["spec"]


@pytest.mark.parametrize("platforms", [["linux/amd64", "linux/arm64"], ["windows/amd64"]])
def test_a_dump_is_applied_twice_after_its_image_changed(
    cluster, start, registry, amd64, platforms
):
    start()
    dump = kubectl(cluster, "create --dry-run=server", pod("tool", containers=amd64))
    assert placement(dump) == (LINUX, [[NOT_ARM]])
    dump["metadata"] = {"name": "tool", "annotations": dump["metadata"]["annotations"]}

    registry.push("amd64", *platforms)
    start()
    first = kubectl(cluster, "apply", dump)
    assert placement(first) != placement(dump)
    assert kubectl(cluster, "apply", dump)["spec"] == first["spec"]


def test_a_pod_with_too_many_terms_for_ours_can_still_be_replaced(cluster, start, amd64):
    start()
    terms = affinity(*([match("pool", "In", str(i))] for i in range(3000)))
    created = kubectl(cluster, "create", pod("wide", containers=amd64, affinity=terms))
    assert "too large" in cluster.warnings
    assert created["spec"]["nodeSelector"] == LINUX
    as_written = {**created["spec"], "affinity": terms, "nodeSelector": None}
    replaced = cluster.call("PUT", f"{PODS}/wide", pod("wide") | {"spec": as_written})
    assert replaced["spec"] == created["spec"]


def test_a_queue_places_a_gated_pod_and_then_we_add_the_rest(cluster, start, amd64):
    start()
    stored = cluster.call("POST", PODS, pod("queued", containers=amd64, schedulingGates=GATES))
    assert placement(stored) == (LINUX, [])
    stored = patch_spec(
        cluster, "queued", affinity=affinity([ZONE_A], [ZONE_B]), schedulingGates=None
    )
    assert placement(stored) == (LINUX, [[ZONE_A, NOT_ARM], [ZONE_B, NOT_ARM]])


def test_a_queue_that_applies_its_own_fields_keeps_ours(cluster, start, amd64):
    start()
    fields = {"containers": amd64, "affinity": affinity([ZONE_A]), "schedulingGates": GATES}
    cluster.call("POST", PODS, pod("queued", "linux", **fields))
    spot = match("spot", "In", "true")
    stored = apply_as_queue(cluster, "queued", nodeSelector=POOL, affinity=affinity([ZONE_A, spot]))
    assert placement(stored) == ({**POOL, **LINUX}, [[ZONE_A, NOT_ARM, spot]])


def test_the_guess_waits_for_the_last_gate(cluster, start_webhook):
    start_webhook(defaultOS="linux")
    gates = [*GATES, {"name": "quota.example/check"}]
    cluster.create(PODS, [pod(name, schedulingGates=gates) for name in ("silent", "placed")])
    assert placement(patch_spec(cluster, "silent", schedulingGates=GATES)) == (None, [])
    assert placement(patch_spec(cluster, "silent", schedulingGates=None)) == (LINUX, [])
    stored = patch_spec(cluster, "placed", nodeSelector=WINDOWS, schedulingGates=None)
    assert placement(stored) == (WINDOWS, [])


def test_a_gate_from_a_later_webhook_takes_back_the_guess_and_the_affinity(
    cluster, start, registry
):
    start(defaultOS="linux")
    image = using(registry.push("either", "linux/amd64", "windows/amd64"))
    with later_webhook(cluster, {"schedulingGates": GATES}):
        assert placement(cluster.try_pod(pod("a", containers=image))) == (LINUX, [[NOT_ARM]])
        gated = cluster.try_pod(pod("a", labels={"later": ""}, containers=image))
    assert not {"nodeSelector", "affinity"} & set(gated["spec"])
    assert "annotations" not in gated["metadata"]


def test_a_toleration_is_given_back_and_a_later_sidecar_takes_it_away(cluster, start, registry):
    webhook = start(tolerateArch=["arm64"])
    both = registry.push("both", "linux/amd64", "linux/arm64")
    manifest = pod("tool", containers=using(both), tolerations=[{"key": "a", "operator": "Exists"}])
    for command in ("apply", "apply", "apply --server-side --force-conflicts"):
        stored = kubectl(cluster, command, manifest)
        assert stored["spec"]["tolerations"].count(ARM64_TOLERATION) == 1
        assert stored["metadata"]["annotations"]["osfilter/tolerated"] == f"{ARCH_LABEL}=arm64"
    assert webhook.metric("webhook_reviews_total", cause="restored") >= 2

    with later_webhook(cluster, {"containers": using(both, f"{registry.host}/private:1")}):
        injected = cluster.try_pod(pod("a", labels={"later": ""}, containers=using(both)))
    assert ARM64_TOLERATION not in injected["spec"]["tolerations"]
    assert "osfilter/tolerated" not in injected["metadata"]["annotations"]


def test_a_gate_is_lifted_despite_a_conflict_and_while_we_are_down(cluster, start_webhook):
    webhook = start_webhook(defaultOS="linux", denyConflicts=True, failurePolicy="Fail")
    cluster.create(PODS, [pod(name, schedulingGates=GATES) for name in "ab"])
    patch_spec(cluster, "a", nodeSelector={OS_LABEL: "Linux"}, schedulingGates=None)
    assert webhook.metric("webhook_reviews_total", outcome="conflict", cause="warned") == 1
    webhook.process.kill()
    assert placement(patch_spec(cluster, "b", schedulingGates=None)) == (None, [])


def test_an_ordinary_update_is_not_sent(cluster, start, amd64):
    webhook = start(tolerateArch=["amd64"])
    own = {"containers": amd64, "affinity": affinity([ZONE_A])}
    pods = [
        pod("ours", **own),
        pod("gated", **own, schedulingGates=GATES),
        pod("none", nodeSelector=LINUX),
    ]
    cluster.create(PODS, pods)
    before = webhook.metric("webhook_reviews_total")
    for name in ("ours", "gated", "none"):
        for patch in [
            {"metadata": {"labels": {"team": "a"}, "annotations": {"team": "a"}}},
            {"metadata": {"finalizers": ["example.com/hold"]}},
            [{"op": "replace", "path": "/spec/containers/0/image", "value": "other"}],
        ]:
            cluster.call("PATCH", f"{PODS}/{name}", patch)
        cluster.call("PATCH", f"{PODS}/{name}/status", {"status": {"message": "a"}})
    patch_spec(cluster, "gated", nodeSelector=POOL)
    assert webhook.metric("webhook_reviews_total") == before

    # The API server would also send nothing if it could not evaluate the condition.
    metrics = cluster.call("GET", "/metrics")
    assert re.search(r'match_condition_exclusions_total{.*name="pod-updates', metrics)
    assert not re.search(r'match_condition_evaluation_errors_total{.*name="pod-updates', metrics)


def test_a_queued_jobs_pods_are_bound_where_they_run(cluster, start_webhook):
    cluster.create(NODES, nodes(linux=1, windows=3))
    start_webhook(defaultOS="linux")
    cluster.start_scheduler()
    cluster.start_controllers()
    manifest = job("batch", schedulingGates=GATES)
    manifest["spec"]["parallelism"] = 6
    cluster.create(JOBS, [manifest])
    wait_for("six pods", lambda: len(cluster.placements()) == 6)
    for name in cluster.placements():
        patch_spec(cluster, name, schedulingGates=None)
    assert set(map(os_of, cluster.wait_until_bound(*cluster.placements()).values())) == {"linux"}
