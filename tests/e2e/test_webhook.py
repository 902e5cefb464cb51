"""Pods, with the stock scheduler and only the webhook."""

import json
import re

import pytest
import yaml
from rig.cluster import ApiError
from rig.later_webhook import later_webhook
from rig.objects import (
    DAEMON_SETS,
    DEPLOYMENTS,
    NODES,
    OS_LABEL,
    PODS,
    RUNTIME_CLASSES,
    WEBHOOKS,
    misplaced,
    nodes,
    pod,
    single_os_pods,
    workload,
)
from rig.process import wait_for
from rig.servers import render_chart
from rig.tools import ROOT

WINDOWS = {OS_LABEL: "windows"}
LINUX = {OS_LABEL: "linux"}


def selector(cluster, manifest, namespace="default"):
    return cluster.try_pod(manifest, namespace)["spec"].get("nodeSelector")


def test_no_pod_is_misplaced(cluster, start_webhook):
    cluster.create(NODES, nodes(linux=10, windows=10))
    start_webhook()
    cluster.start_scheduler()
    assert misplaced(cluster.schedule(single_os_pods(100))) == []


def test_the_api_server_applies_each_shape_of_patch(cluster, start_webhook):
    """Only a DaemonSet's patches remove keys or replace a selector."""
    start_webhook()
    ours = {"osfilter/added-os": "windows", "osfilter/reason": "spec.os.name"}
    stale = {"osfilter/added-os": "linux", "osfilter/reason": "spec.resources"}
    for own_selector in (None, {}, {"pool": "a"}):
        for annotations in (None, {}, {"a/b": "é"}, stale):
            manifest = pod("iis", "windows", nodeSelector=own_selector)
            manifest["metadata"] = {"generateName": "iis-", "annotations": annotations}
            admitted = cluster.try_pod(manifest)
            assert admitted["spec"]["nodeSelector"] == {**(own_selector or {}), **WINDOWS}
            assert admitted["metadata"]["annotations"] == {**(annotations or {}), **ours}


def test_affinity_to_windows_becomes_a_selector_too(cluster, start_webhook):
    start_webhook()
    term = {"matchExpressions": [{"key": OS_LABEL, "operator": "In", "values": ["windows"]}]}
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
    assert selector(cluster, pod("iis", affinity={"nodeAffinity": required})) == WINDOWS


def test_a_runtime_class_brings_its_own_selector(cluster, start_webhook):
    start_webhook(defaultOS="linux")
    scheduling = {"nodeSelector": WINDOWS}
    cluster.create(
        RUNTIME_CLASSES, [{"metadata": {"name": "hcs"}, "handler": "hcs", "scheduling": scheduling}]
    )
    for os in ("windows", ""):
        admitted = cluster.try_pod(pod("iis", os, runtimeClassName="hcs"))
        assert admitted["spec"]["nodeSelector"] == WINDOWS
        assert "annotations" not in admitted["metadata"]


def test_the_guess_and_neutral_labels(cluster, start_webhook):
    start_webhook(defaultOS="linux", neutralLabels=["spot"])
    assert selector(cluster, pod("a")) == LINUX
    assert selector(cluster, pod("a", nodeSelector={"spot": "a"})) == {"spot": "a", **LINUX}
    assert selector(cluster, pod("a", nodeSelector={"pool": "a"})) == {"pool": "a"}


def test_our_guess_gives_way_to_a_field_that_a_later_webhook_adds(cluster, start_webhook):
    start_webhook(defaultOS="linux")
    with later_webhook(cluster, {"os": {"name": "windows"}}):
        admitted = cluster.try_pod(pod("a", labels={"later": ""}))
        assert admitted["spec"]["nodeSelector"] == WINDOWS
        assert admitted["metadata"]["annotations"]["osfilter/reason"] == "spec.os.name"
        assert selector(cluster, pod("a", labels={"later": ""}, nodeSelector=LINUX)) == LINUX


def test_our_guess_stays_through_a_change_that_does_not_contradict_it(cluster, start_webhook):
    start_webhook(defaultOS="linux")
    with later_webhook(cluster, {"nodeSelector/pool": "a"}):
        assert selector(cluster, pod("a", labels={"later": ""})) == {**LINUX, "pool": "a"}


def test_a_later_runtime_class_is_refused_before_we_are_called_again(cluster, start_webhook):
    webhook = start_webhook(defaultOS="linux")
    scheduling = {"nodeSelector": WINDOWS}
    cluster.create(
        RUNTIME_CLASSES, [{"metadata": {"name": "hcs"}, "handler": "hcs", "scheduling": scheduling}]
    )
    with later_webhook(cluster, {"runtimeClassName": "hcs"}):
        before = webhook.metric("webhook_reviews_total")
        with pytest.raises(ApiError, match=r"conflict: runtimeClass\.scheduling"):
            cluster.try_pod(pod("a", labels={"later": ""}))
        assert webhook.metric("webhook_reviews_total") == before + 1


def test_what_the_chart_leaves_out(cluster, start_webhook):
    start_webhook()
    cluster.add_namespace("kube-system")
    assert selector(cluster, pod("iis", "windows")) == WINDOWS
    assert selector(cluster, pod("iis", "windows"), "kube-system") is None
    assert selector(cluster, pod("iis", "windows"), "osfilter") is None
    assert selector(cluster, pod("iis", "windows", labels={"osfilter/skip": ""})) is None


def test_the_documented_match_condition_leaves_a_compute_class_alone(cluster, start_webhook):
    docs = (ROOT / "docs/webhook.md").read_text()
    start_webhook(**yaml.safe_load(re.search(r"```yaml\n(matchConditions:.*?)```", docs, re.S)[1]))
    in_class, in_pool = {"cloud.google.com/compute-class": "a"}, {"pool": "a"}
    for own, wanted in [(None, LINUX), (in_pool, {**in_pool, **LINUX}), (in_class, in_class)]:
        assert selector(cluster, pod("a", "linux", nodeSelector=own)) == wanted
        agent = workload("DaemonSet", "a", "linux", nodeSelector=own)
        stored = cluster.call("POST", f"{DAEMON_SETS}?dryRun=All", agent)
        assert stored["spec"]["template"]["spec"]["nodeSelector"] == wanted


def warnings_on_creating(cluster, manifest):
    cluster.run("kubectl", "create", "-f", "-", stdin=json.dumps(manifest))
    return cluster.warnings


def test_a_conflict_is_warned_of_with_both_fields(cluster, start_webhook):
    start_webhook()
    warnings = warnings_on_creating(cluster, pod("iis", "windows", nodeSelector=LINUX))
    assert "spec.os.name" in warnings and "spec.nodeSelector" in warnings


def test_denying_conflicts_stops_a_deployments_pods(cluster, start_webhook):
    start_webhook(denyConflicts=True)
    cluster.start_controllers()
    with pytest.raises(ApiError, match="runs on no OS") as refusal:
        cluster.try_pod(pod("iis", "windows", nodeSelector=LINUX))
    assert refusal.value.status == 403

    cluster.create(DEPLOYMENTS, [workload("Deployment", "iis", "windows", nodeSelector=LINUX)])
    cluster.wait_for_event("FailedCreate", "runs on no OS")
    assert cluster.items(PODS) == []


def test_a_dry_run_warns_but_changes_and_refuses_nothing(cluster, start_webhook):
    webhook = start_webhook(dryRun=True, denyConflicts=True)
    assert "would set nodeSelector" in warnings_on_creating(cluster, pod("a", "windows"))
    assert "would deny" in warnings_on_creating(cluster, pod("b", "windows", nodeSelector=LINUX))
    assert [p["spec"].get("nodeSelector") for p in cluster.items(PODS)] == [None, LINUX]
    assert webhook.metric("webhook_reviews_total", outcome="patched") == 1


def test_pods_are_still_created_when_the_webhook_is_down(cluster, start_webhook):
    webhook = start_webhook()
    webhook.process.child.terminate()
    assert webhook.process.child.wait(60) == 0
    assert "nodeSelector" not in cluster.call("POST", PODS, pod("iis", "windows"))["spec"]


def test_the_certificate_is_replaced_while_it_serves(cluster, start_webhook):
    webhook = start_webhook()
    secret = render_chart(cluster)["Secret"]
    trust = {"op": "replace", "path": "/webhooks/0/clientConfig/caBundle"}
    cluster.call("PATCH", f"{WEBHOOKS}/osfilter", [{**trust, "value": secret["data"]["ca.crt"]}])
    wait_for("the old certificate to fail", lambda: not selector(cluster, pod("iis", "windows")))

    webhook.mount_secret(secret)
    webhook.process.wait_for("the new one", lambda: selector(cluster, pod("iis", "windows")))
