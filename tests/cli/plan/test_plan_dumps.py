"""Dumps that are partial, overlap, or span two operating systems."""

import json

import pytest
from images import run
from plan_objects import (
    TOLERATES_ALL,
    container,
    daemon_pod,
    deployed,
    live_pod,
    node,
    requiring,
    spec_of,
    stored,
    workload,
)

ONE_CPU = spec_of(container("both:1", "1"))
MULTI_OS = spec_of(container("multi-os:1", "1"))
WINDOWS = "windows/amd64:10.0.20348"
NODES = [node("amd"), node("win", "windows", **{"node.kubernetes.io/windows-build": "10.0.20348"})]


@pytest.mark.parametrize("places", [("amd", "win"), ("win", "amd")])
@pytest.mark.parametrize("are_adjacent", [True, False])
def test_a_workload_that_runs_on_both_systems_is_in_both_plans(planner, places, are_adjacent):
    *owners, first, second = deployed("web", MULTI_OS, 2)
    first["spec"]["nodeName"], second["spec"]["nodeName"] = places
    objects = [*([*owners, first] if are_adjacent else [first, *owners]), second, *NODES]
    assert planner.workloads(objects)["web"]["state"] == "blocked"
    found = planner.workloads(objects, "--default-os=linux", to=WINDOWS)["web"]
    assert (found["state"], found["cpu_millis"]) == ("ready", 2000)


def test_a_daemon_set_with_a_pod_on_windows_is_still_missed(planner):
    agent = stored(workload("agent", MULTI_OS, "DaemonSet"))
    pods = [daemon_pod(agent, MULTI_OS, name) for name in ("win", "amd", "another")]
    found = planner.workloads([agent, *pods, *NODES])["agent"]
    assert (found["state"], found["pods"], found.get("selects_on")) == ("blocked", 3, None)


def test_one_pod_of_a_daemon_set_may_differ(planner):
    agent = stored(workload("agent", ONE_CPU, "DaemonSet"))
    pods = [daemon_pod(agent, ONE_CPU, "a"), daemon_pod(agent, spec_of("old-a:1"), "b")]
    assert planner.workloads([agent, *pods])["agent"]["blocked_by"] == ["r.example/old-a:1"]


def test_pods_whose_author_names_their_nodes_are_no_replicas(planner):
    owner = stored(workload("db", ONE_CPU, "StatefulSet"))
    pods = []
    for name in ("arm", "amd"):
        term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [name]}]}
        pods.append(live_pod(f"db-{name}", ONE_CPU | requiring(term), owner, node=name))
    nodes = [node("amd"), node("arm", arch="arm64")]
    assert planner.workloads([owner, pods[0], *nodes])["db"]["state"] == "ready"
    assert planner.workloads([owner, *pods, *nodes])["db"]["state"] == "pinned"


def test_a_manifest_is_no_replica_of_a_live_pod(planner):
    live = live_pod("live", ONE_CPU)
    written = {"kind": "Pod", "metadata": {"name": "written"}, "spec": live["spec"]}
    found = planner.workloads([live, written], "--images=false", "--platforms=linux/amd64")
    assert "pin" not in found["live"] and found["written"]["pin"]["by"] == "node-name"


def test_a_new_node_gets_the_tolerations_of_the_template(planner):
    agent = stored(workload("agent", ONE_CPU | TOLERATES_ALL, "DaemonSet"))
    older = daemon_pod(agent, ONE_CPU, "amd")
    assert not planner.workloads([agent, older])["agent"]["lacks_toleration"]
    assert planner.workloads([older])["agent"]["lacks_toleration"]


def test_replica_sets_stand_for_an_owner_that_the_dump_lacks(planner):
    deployment, *rest = deployed("web", ONE_CPU, 2)
    old = stored(workload("web-old", spec_of("absent:1"), "ReplicaSet", replicas=0), deployment)
    (found,) = planner.report([old, *rest])["workloads"]
    assert (found["kind"], found["name"], found["state"]) == ("Deployment", "web", "ready")


def test_a_pod_in_two_files_weighs_once(planner, tmp_path):
    objects = deployed("web", ONE_CPU, 3)
    for name, items in (("all", objects[:4]), ("pods", objects[2:])):
        (tmp_path / f"{name}.json").write_text(json.dumps({"kind": "List", "items": items}))
    done = run("plan", planner.mirror, "--to=linux/arm64", "-o", "json", ".", cwd=tmp_path)
    assert json.loads(done.stdout)["totals"]["ready"]["cpu_millis"] == 3000


def test_the_image_of_what_is_left_out_need_not_be_readable(planner):
    windows = workload("iis", spec_of("absent:1", os={"name": "windows"}))
    assert planner.report([windows, workload("web", ONE_CPU)])["left_out"] == 1


def test_a_template_for_another_system_weighs_nothing(planner):
    specs = (spec_of(container("w2022:1", "4")), ONE_CPU)
    groups = [{"template": {"spec": spec}} for spec in specs]
    custom = {"apiVersion": "a.example/v1", "kind": "Pool", "metadata": {"name": "mixed"}}
    found = planner.workloads([custom | {"spec": {"groups": groups}}])["mixed"]
    assert (found["state"], found["cpu_millis"]) == ("ready", 1000)
