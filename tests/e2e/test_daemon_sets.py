"""DaemonSets, with the real controller and kubectl."""

import json

import pytest
from rig.cluster import ApiError
from rig.daemon_sets import AGENT, WAYS_TO_UPDATE, agent, kubectl, wait_for_pods_on
from rig.objects import (
    ARCH_LABEL,
    DAEMON_SETS,
    NODES,
    OS_LABEL,
    affinity,
    match,
    node_on,
    nodes,
    using,
)
from rig.servers import reading_from

each_way_to_update = pytest.mark.parametrize("command", WAYS_TO_UPDATE)


def pin(daemon_set):
    """The template's selector and annotations."""
    template = daemon_set["spec"]["template"]
    return template["spec"].get("nodeSelector", {}), template["metadata"].get("annotations", {})


def our_pin(os):
    return {OS_LABEL: os}, {"osfilter/added-os": os, "osfilter/reason": "spec.os.name"}


def test_its_pods_are_on_the_right_nodes_alone_and_follow_its_os(cluster, start_webhook):
    cluster.create(NODES, nodes(linux=2, windows=2))
    cluster.start_scheduler()
    cluster.start_controllers()

    # The control, made before there is a webhook.
    kubectl(cluster, "apply", agent("windows"))
    wait_for_pods_on(cluster, "linux-0", "linux-1", "windows-0", "windows-1")

    # As the runbook says, a restart pins a DaemonSet that was there first.
    start_webhook()
    cluster.run("kubectl", "rollout", "restart", "daemonset/agent")
    wait_for_pods_on(cluster, "windows-0", "windows-1")

    kubectl(cluster, "apply", agent("linux"))
    wait_for_pods_on(cluster, "linux-0", "linux-1")


@each_way_to_update
@pytest.mark.parametrize("own", [{}, {"nodeSelector": {"pool": "a"}}], ids=["bare", "in-a-pool"])
def test_the_pin_follows_the_manifest(cluster, start_webhook, command, own):
    start_webhook()
    for generation, os in enumerate(["windows", "linux", ""], start=1):
        selector, annotations = our_pin(os) if os else ({}, {})
        expected = {**selector, **own.get("nodeSelector", {})}, annotations
        # The same manifest a second time must not roll the pods.
        for _ in range(2):
            stored = kubectl(cluster, command, agent(os, **own))
            assert (pin(stored), stored["metadata"]["generation"]) == (expected, generation)


@each_way_to_update
def test_the_users_own_selector_takes_over_from_ours(cluster, start_webhook, command):
    start_webhook()
    kubectl(cluster, command, agent("windows"))
    stored = kubectl(cluster, command, agent(nodeSelector={OS_LABEL: "windows", "pool": "a"}))
    assert pin(stored)[0] == {OS_LABEL: "windows", "pool": "a"}


@each_way_to_update
def test_a_guess_stays_until_the_template_points_to_another_os(cluster, start_webhook, command):
    start_webhook(defaultOS="linux")
    pool = {"pool": "a"}
    assert pin(kubectl(cluster, command, agent()))[0] == {OS_LABEL: "linux"}
    assert pin(kubectl(cluster, command, agent(nodeSelector=pool)))[0] == {
        OS_LABEL: "linux",
        **pool,
    }
    assert "pool" in cluster.warnings
    assert pin(kubectl(cluster, command, agent(nodeSelector=pool, runtimeClassName="r"))) == (
        pool,
        {},
    )

    assert pin(kubectl(cluster, command, agent()))[0] == {OS_LABEL: "linux"}
    hint = [{"key": "os", "value": "windows", "effect": "NoSchedule"}]
    assert pin(kubectl(cluster, command, agent(tolerations=hint))) == ({}, {})


@each_way_to_update
def test_the_pin_goes_when_it_tolerates_virtual_nodes(cluster, start_webhook, command):
    start_webhook()
    assert pin(kubectl(cluster, command, agent("windows"))) == our_pin("windows")
    virtual = [{"key": "virtual-kubelet.io/provider", "operator": "Exists"}]
    assert pin(kubectl(cluster, command, agent("windows", tolerations=virtual))) == ({}, {})


def test_it_does_not_roll_when_only_its_own_annotations_change(cluster, start_webhook):
    cluster.create(DAEMON_SETS, [agent("windows")])
    webhook = start_webhook()
    stored = cluster.call("PATCH", AGENT, {"metadata": {"annotations": {"team": "a"}}})
    assert (pin(stored), stored["metadata"]["generation"]) == (({}, {}), 1)
    assert webhook.metric("webhook_reviews_total", cause="same-template") == 1


@each_way_to_update
def test_a_list_of_platforms_rolls_none_until_its_template_changes(
    cluster, start_webhook, registry, command
):
    own = {"pool": "a"}
    manifest = agent(containers=using(registry.push("agent", "linux/amd64")), nodeSelector=own)
    start_webhook(**reading_from(registry), platforms=["linux/amd64", "windows/amd64"])
    before = kubectl(cluster, command, manifest)
    assert pin(before)[0] == {**own, OS_LABEL: "linux"}

    start_webhook(**reading_from(registry), platforms=["linux/amd64", "linux/arm64"])
    manifest["metadata"]["labels"] = {"team": "a"}
    stored = kubectl(cluster, command, manifest)
    assert (stored["spec"], stored["metadata"]["generation"]) == (before["spec"], 1)

    manifest["spec"]["template"]["spec"]["hostname"] = "changed"
    excluded = {"osfilter/excluded": f"{ARCH_LABEL}=arm64"}
    assert pin(kubectl(cluster, command, manifest)) == (own, excluded)


@each_way_to_update
def test_one_with_terms_of_its_own_stays_as_a_local_diff_expects(
    cluster, start_webhook, registry, command
):
    cluster.create(NODES, [node_on(name, f"linux/{name}") for name in ("amd64", "arm64")])
    cluster.start_scheduler()
    cluster.start_controllers()
    webhook = start_webhook(**reading_from(registry), platforms=["nodes"])
    own = affinity([match("eks.amazonaws.com/compute-type", "NotIn", "fargate")])
    manifest = agent(containers=using(registry.push("amd64", "linux/amd64")), affinity=own)
    live = kubectl(cluster, command, manifest)
    said = "linux/arm64 nodes will run without this DaemonSet"
    assert said in cluster.warnings
    webhook.process.wait_for("the log", lambda: said in webhook.process.log())
    wait_for_pods_on(cluster, "amd64")

    # As Argo CD compares them.
    path = cluster.write("live.json", live)
    merged = cluster.run(
        "kubectl", "patch", "--local", f"-f{path}", "-ojson", "-p", json.dumps(manifest)
    )
    assert json.loads(merged)["spec"] == live["spec"]
    assert kubectl(cluster, command, manifest)["metadata"]["generation"] == 1

    both = registry.push("both", "linux/amd64", "linux/arm64")
    assert pin(kubectl(cluster, command, agent(containers=using(both), affinity=own))) == ({}, {})
    wait_for_pods_on(cluster, "amd64", "arm64")


def test_one_in_conflict_can_lose_its_finalizer(cluster, start_webhook):
    manifest = agent("windows", nodeSelector={OS_LABEL: "linux"})
    manifest["metadata"]["finalizers"] = ["example.com/hold"]
    cluster.create(DAEMON_SETS, [manifest])
    start_webhook(denyConflicts=True)

    with pytest.raises(ApiError, match="runs on no OS"):
        cluster.call("PATCH", AGENT, {"spec": {"template": {"spec": {"hostname": "a"}}}})
    cluster.call("PATCH", AGENT, {"metadata": {"labels": {"team": "a"}}})
    cluster.call("DELETE", AGENT)
    assert cluster.has(AGENT)
    cluster.call("PATCH", AGENT, {"metadata": {"finalizers": None}})
    assert not cluster.has(AGENT)
