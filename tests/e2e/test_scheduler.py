"""The scheduler with the plugin, as shipped. test_extender.py has the stock scheduler's control."""

import json
import os
import subprocess

import pytest
from rig.objects import (
    DAEMON_SETS,
    NODES,
    OS_LABEL,
    PODS,
    misplaced,
    node,
    nodes,
    os_of,
    pod,
    single_os_pods,
    workload,
)
from rig.preemption import evicted_for_a_windows_pod, fill_nodes
from rig.process import wait_for
from rig.scheduler import Scheduler, plugin_config, scheduler_program

pytestmark = pytest.mark.skipif(
    "OSFILTER_SCHEDULER" not in os.environ, reason="the plugin needs Kubernetes 1.34"
)

ATTEMPTS = "osfilter_scheduler_attempts_total"
REJECTIONS = "osfilter_scheduler_rejections_total"
MISMATCH = "node(s) didn't match the pod's spec.os.name"

# Above 100 nodes, PreFilter names the few that fit. Otherwise Filter rejects the rest.
both_sizes = pytest.mark.parametrize("linux", [4, 150], ids=["filtered", "named"])


def start(cluster, *flags, **args):
    return Scheduler(cluster).start(plugin_config(**args), *flags)


def test_it_is_built_for_this_cluster(cluster):
    version = subprocess.check_output([scheduler_program(), "--version"], text=True)
    assert version.startswith(f"Kubernetes v1.{cluster.minor}.")


def test_no_pod_is_misplaced(cluster):
    cluster.create(NODES, nodes(linux=10, windows=10))
    scheduler = start(cluster)
    limited = [pod(f"linux-limited-{i}", resources={"limits": {"cpu": "1"}}) for i in range(10)]
    assert misplaced(cluster.schedule(single_os_pods(100) + limited)) == []
    assert scheduler.metric(ATTEMPTS, outcome="some-fit") == 110
    assert scheduler.metric(REJECTIONS, reason="SysctlForbidden") == 20 * 10
    assert scheduler.metric("rest_client_requests_total") > 0


def test_pods_that_each_fill_a_node_are_not_misplaced(cluster):
    """From 1.35, the scheduler reuses one such pod's ranking for the next if they sign alike."""
    cluster.create(NODES, nodes(linux=8, windows=8))
    for i in range(16):
        system = ["linux", "windows"][i // 4 % 2]
        cluster.call("POST", PODS, pod(f"{system}-{i}", system, cpu="16"))
    config = plugin_config()
    no_default_spread = {"name": "PodTopologySpread", "args": {"defaultingType": "List"}}
    config["profiles"][0]["pluginConfig"].append(no_default_spread)
    scheduler = Scheduler(cluster).start(config)
    assert misplaced(cluster.wait_until_bound(*cluster.placements())) == []
    if cluster.minor >= 35:
        assert scheduler.metric("scheduler_batch_attempts_total", result="hint_used") > 0


def test_a_plain_pod_goes_anywhere(cluster):
    cluster.create(NODES, nodes(linux=2, windows=2))
    start(cluster)
    placed = cluster.schedule([pod(f"plain-{i}", cpu="4") for i in range(12)])
    assert set(map(os_of, placed.values())) == {"linux", "windows"}


def test_a_plain_pod_goes_to_the_default_os(cluster):
    spot = nodes(linux=1, windows=9)
    for one in spot:
        one["metadata"]["labels"]["spot"] = "true"
    cluster.create(NODES, spot)
    start(cluster, defaultOS="linux", neutralLabels=["spot"])
    pods = [pod(f"linux-{i}", nodeSelector={"spot": "true"} if i % 2 else {}) for i in range(20)]
    assert misplaced(cluster.schedule(pods)) == []


def test_a_dry_run_counts_and_logs_but_rejects_nothing(cluster):
    cluster.create(NODES, nodes(linux=3))
    scheduler = start(cluster, "--logging-format=json", dryRun=True)
    assert misplaced(cluster.schedule([pod("windows-0", "windows")])) == ["windows-0"]
    assert scheduler.metric(REJECTIONS, reason="PodOSNotSupported") == 3
    (line,) = [line for line in scheduler.process.log().splitlines() if "would reject" in line]
    assert json.loads(line)["pod"] == {"namespace": "default", "name": "windows-0"}
    assert json.loads(line)["reasons"] == f"3 {MISMATCH}"


def test_a_misspelled_arg_stops_it_from_starting(cluster):
    process = start(cluster, defaultOs="linux").process
    assert process.child.wait(120) != 0
    assert "defaultOs" in process.tail()


def test_3_windows_nodes_in_1000_are_found_at_the_first_attempt(cluster):
    assert "percentageOfNodesToScore" not in json.dumps(plugin_config())
    cluster.create(NODES, nodes(linux=997, windows=3))
    scheduler = start(cluster)
    assert misplaced(cluster.schedule([pod(f"windows-{i}", "windows") for i in range(20)])) == []
    assert scheduler.metric(ATTEMPTS) == 20
    assert cluster.events("FailedScheduling") == []


@both_sizes
def test_a_pod_whose_nodes_are_full_says_why_it_left_the_others(cluster, linux):
    cluster.create(NODES, nodes(linux=linux, windows=1))
    start(cluster)
    cluster.create(PODS, [pod("iis", "windows", cpu="17")])
    message = cluster.wait_for_event("FailedScheduling")
    assert "1 Insufficient cpu" in message
    assert f"{linux} {MISMATCH}" in message


@both_sizes
def test_a_windows_pod_evicts_on_windows_only(cluster, linux):
    tenants = fill_nodes(cluster, linux=linux, windows=1)
    start(cluster)
    assert evicted_for_a_windows_pod(cluster, tenants) == {"windows-0"}


@both_sizes
def test_a_nominated_node_is_judged_too(cluster, linux):
    cluster.create(NODES, nodes(linux=linux, windows=2))
    for name, nominated in {"wrong": "linux-0", "right": "windows-1"}.items():
        cluster.call("POST", PODS, pod(name, "windows"))
        cluster.call("PATCH", f"{PODS}/{name}/status", {"status": {"nominatedNodeName": nominated}})
    start(cluster)
    placed = cluster.wait_until_bound("wrong", "right")
    assert (os_of(placed["wrong"]), placed["right"]) == ("windows", "windows-1")


def test_a_daemon_sets_pod_for_a_wrong_node_waits_and_says_why(cluster):
    cluster.create(NODES, nodes(linux=101, windows=1))
    for name in ("linux-0", "windows-0"):
        cluster.call("PATCH", f"{NODES}/{name}", {"metadata": {"labels": {"agent": "yes"}}})
    start(cluster)
    cluster.start_controllers()
    agent = workload("DaemonSet", "agent", "windows", nodeSelector={"agent": "yes"})
    cluster.call("POST", DAEMON_SETS, agent)
    cluster.wait_for_event("FailedScheduling", f" 1 {MISMATCH}")
    wait_for("one to be bound", lambda: sorted(cluster.placements().values()) == ["", "windows-0"])


# ---- Pods that wait ----------------------------------------------------------------------------
# The scheduler's own retry comes after five minutes, and a test waits for two.


@pytest.fixture
def waiting(cluster):
    """A scheduler with three Linux nodes, which has just failed to place the Windows pod iis."""
    cluster.create(NODES, nodes(linux=3))
    scheduler = start(cluster)
    cluster.create(PODS, [pod("iis", "windows")])
    assert f"0/3 nodes are available: 3 {MISMATCH}." in cluster.wait_for_event("FailedScheduling")
    return scheduler


def test_a_pod_is_retried_when_a_right_node_joins_and_not_before(cluster, waiting):
    cluster.call("POST", NODES, node("linux-3", "linux"))
    cluster.schedule([pod("later", nodeSelector={"kubernetes.io/hostname": "linux-3"})])
    cluster.create(NODES, nodes(windows=1))
    assert cluster.wait_until_bound("iis") == {"iis": "windows-0"}
    assert waiting.metric(ATTEMPTS, outcome="none-fit") == 1


def test_a_node_that_is_replaced_under_its_name_is_judged_anew(cluster, waiting):
    cluster.call("DELETE", f"{NODES}/linux-1")
    cluster.call("POST", NODES, node("linux-1", "windows"))
    assert cluster.wait_until_bound("iis") == {"iis": "linux-1"}
    placed = cluster.schedule([pod(f"linux-{i}", "linux") for i in range(12)])
    assert set(placed.values()) == {"linux-0", "linux-2"}


def test_a_pod_is_retried_when_only_node_info_changes(cluster, waiting):
    status = {"status": {"nodeInfo": {"operatingSystem": "windows"}}}
    cluster.call("PATCH", f"{NODES}/linux-1/status", status)
    assert cluster.wait_until_bound("iis") == {"iis": "linux-1"}


def test_a_pod_is_retried_when_its_label_is_corrected(cluster):
    cluster.create(NODES, nodes(linux=1))
    start(cluster)
    cluster.create(PODS, [pod("web", labels={OS_LABEL: "windows"})])
    cluster.wait_for_event("FailedScheduling")
    cluster.call("PATCH", f"{PODS}/web", {"metadata": {"labels": {OS_LABEL: "linux"}}})
    assert cluster.wait_until_bound("web") == {"web": "linux-0"}
